"""Opening the saved games beside a playing tray, with any failure told in one line."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from dicetray_firmware.journal import Journal
from dicetray_firmware.store import StoreError, database, rows
from dicetray_scorer import Record, ScorerError

_PATIENCE_MS = 10_000


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    path = folder / database.FILE
    with _told_plainly(path), closing(database.open_for_reading(path)) as saved:
        yield saved


@contextmanager
def writing(folder: Path) -> Iterator[sqlite3.Connection]:
    path = folder / database.FILE
    folder.mkdir(parents=True, exist_ok=True)
    with _told_plainly(path), closing(database.open_for_writing(path)) as saved:
        saved.execute(f"PRAGMA busy_timeout = {_PATIENCE_MS}")
        saved.execute("PRAGMA secure_delete = ON")
        yield saved
        saved.execute("PRAGMA busy_timeout = 100")
        saved.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def whole_journal(saved: sqlite3.Connection, game_id: int) -> tuple[Journal, int]:
    """A game with even its undone moves played, and how many of them stand."""
    setup, played = saved.execute("SELECT setup, played FROM games WHERE id = ?", [game_id]).fetchone()
    record = Record.parse(setup)
    journal = Journal(record.start)
    rows.replay_moves(saved, game_id, journal)
    if record.moves or not 0 <= played <= journal.played:
        raise sqlite3.DatabaseError(f"game {game_id} is damaged")
    return journal, played


@contextmanager
def _told_plainly(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, ScorerError) as error:
        raise StoreError(f"cannot use {path}: {error}") from None
