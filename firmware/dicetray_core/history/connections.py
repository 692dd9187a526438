"""Opening the saved games beside a playing tray, with any failure told in one line."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from dicetray_core.store import DiskError, Store, StoreError, copies, database, schema
from dicetray_core.store.errors import cause_of, is_damage
from dicetray_messages import message_of, say
from dicetray_scorer import ScorerError

_PATIENCE_SECONDS = 10


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """Read the store in one transaction, so that answers agree. A folder with no store reads as empty."""
    path = folder / database.FILE
    with _as_store_errors(path):
        copies.require_store(folder)
        if path.exists():
            _upgrade(folder)
        with closing(database.open_for_reading(path) if path.exists() else schema.in_memory()) as saved:
            saved.execute("BEGIN")
            yield saved


@contextmanager
def writing(folder: Path, *, leave_no_trace: bool = False) -> Iterator[sqlite3.Connection]:
    """Change the store, and then the mirror and the newest backup. `leave_no_trace` rewrites all three."""
    path = folder / database.FILE
    folder.mkdir(parents=True, exist_ok=True)
    with _as_store_errors(path), copies.locked(folder, _PATIENCE_SECONDS):
        copies.require_store(folder)
        with closing(database.open_for_writing(path)) as saved:
            saved.execute(f"PRAGMA busy_timeout = {1000 * _PATIENCE_SECONDS}")
            yield saved
            if leave_no_trace:  # Rebuilding the file wipes deleted text from the unused parts of pages.
                saved.execute("VACUUM")
            for backup in copies.followers(folder, time.time()):
                copies.update(saved, backup, afresh=leave_no_trace)
            saved.execute("PRAGMA busy_timeout = 1000")
            saved.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def mend(folder: Path, *, check_at_once: bool = False) -> str:
    """Rescue a damaged store as a tray does at its start, unless one is playing. Returns what it found."""
    if folder.is_dir():
        with suppress(OSError):
            if not database.is_played_on(folder):
                with Store(folder, check_at_once=check_at_once) as store:
                    return store.damage
    return ""


def _upgrade(folder: Path) -> None:
    """Upgrade the file itself where that can be done. Otherwise every query upgrades a copy in memory."""
    path = folder / database.FILE
    with closing(database.open_as_it_is(path)) as saved:
        is_old = database.version_of(saved, path) < schema.VERSION
    with suppress(OSError, sqlite3.Error):
        if is_old and not database.is_played_on(folder):  # An older tray could not save to the new format.
            database.open_for_writing(path).close()


@contextmanager
def _as_store_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except ScorerError as error:
        raise StoreError(say("that game cannot be replayed: {cause}", cause=message_of(error))) from None
    except TimeoutError:
        raise StoreError(say("the saved games are being changed already: try again in a moment")) from None
    except (sqlite3.Error, UnicodeDecodeError, OSError) as error:
        if is_damage(error):
            raise StoreError(
                say(
                    "cannot use {path}, which is damaged: start the tray anew, and it mends it",
                    path=str(path),
                )
            ) from None
        raise DiskError(
            say("cannot use {path}: {cause}", path=str(path), cause=cause_of(error, path))
        ) from None
