"""The tray's own backups: two whole stores, updated in turn, so that a power cut can harm only one."""

import errno
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from dicetray_firmware.store import database, rows
from dicetray_firmware.store.errors import Damaged, is_damage
from dicetray_firmware.store.rows import StoredGame

FOLDER = "backups"
_MOST_COPIED_SINGLY = 200
"""With more games to copy than this, it is quicker to copy the whole file."""


def paths(folder: Path) -> list[Path]:
    return [folder / FOLDER / f"games-{number}.sqlite" for number in (1, 2)]


def existing(folder: Path) -> list[Path]:
    return [path for path in paths(folder) if path.is_file()]


def require_store(folder: Path) -> None:
    """Backups with no store beside them mean that the store was lost, and not that the tray is new."""
    if not (folder / database.FILE).exists() and (existing(folder) or (folder / database.SPARE).is_file()):
        raise Damaged("it has gone")


@contextmanager
def locked(folder: Path, patience_seconds: float = 0) -> Iterator[None]:
    """Hold this to `update`. Raises `TimeoutError` while another program does."""
    from filelock import FileLock

    with FileLock(folder / ".backing-up", timeout=patience_seconds):
        yield


def update(saved: sqlite3.Connection, path: Path, *, afresh: bool = False) -> None:
    """Raises `Damaged` only for the store: where it fails a checksum, or lacks what the backup has.

    So nothing bad is copied over a good backup. A damaged backup is made anew.
    """
    if not path.exists() and not saved.execute(f"SELECT id FROM games WHERE {rows.BEGUN}").fetchone():
        return
    path.parent.mkdir(exist_ok=True)
    with suppress(_BackupDamaged):
        if path.exists() and not afresh and _copy_changes(saved, path):
            return
    _copy_all(saved, path)


class _BackupDamaged(Exception):
    pass


@contextmanager
def _blaming_the_backup() -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, UnicodeDecodeError) as error:
        if is_damage(error) or isinstance(error, sqlite3.IntegrityError):
            raise _BackupDamaged from error
        raise


def _copy_changes(saved: sqlite3.Connection, path: Path) -> bool:
    """Copy the games that have changed. If too many have, copy none and return False."""
    with _blaming_the_backup():
        backup = database.open_for_writing(path, "DELETE")
    with closing(backup), saved:
        with _blaming_the_backup():
            held, known_deleted = _revisions(backup), rows.deleted(backup)
        saved.execute("BEGIN")
        wanted, deleted = _revisions(saved), rows.deleted(saved)
        for uid, revision in held.items():
            if revision > wanted.get(uid, -1) and uid not in deleted:
                with _blaming_the_backup():
                    header = rows.header_of(backup, uid)
                    if not header or header.checksum is None:
                        raise _BackupDamaged
                    is_begun = StoredGame.read(backup, header).moves
                if is_begun:
                    raise Damaged("it lacks games that the tray's own backup has")
        if (known_deleted - deleted) & wanted.keys():
            raise Damaged("it has games that were deleted")
        stale = [uid for uid, revision in wanted.items() if held.get(uid) != revision]
        if len(stale) > _MOST_COPIED_SINGLY:
            return False
        games = [StoredGame.read(saved, header) for uid in stale if (header := rows.header_of(saved, uid))]
        with _blaming_the_backup(), backup:
            for uid in deleted - known_deleted:
                rows.delete_for_good(backup, uid)
            for uid in held.keys() - wanted.keys():  # These never had a move.
                rows.remove(backup, uid)
            for game in games:
                if game.moves:
                    game.write(backup)
    return True


def _copy_all(saved: sqlite3.Connection, path: Path) -> None:
    (size,) = saved.execute(
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    ).fetchone()
    if shutil.disk_usage(path.parent).free < 2 * size:  # The store itself must have room to grow.
        raise OSError(errno.ENOSPC, "no room")
    draft = database.draft_of(saved, path)
    try:
        database.check(draft)
        database.put_in_place(draft, path)
    finally:
        database.remove(draft)


def _revisions(saved: sqlite3.Connection) -> dict[str, int]:
    revisions = dict(saved.execute("SELECT uid, revision FROM games"))
    if not all(isinstance(revision, int) for revision in revisions.values()):
        raise Damaged("a game's row is noise")
    return revisions
