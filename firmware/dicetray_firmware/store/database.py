"""The database file: its format, opening it, and what its failures mean."""

import os
import shutil
import sqlite3
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path

FILE = "games.sqlite"
SPARE = "games.spare.sqlite"
LOCK = ".playing"
VERSION = 1
PAGE = 4096
MOST_CHECKED_BYTES = 20_000_000
"""Checking a larger file would hold up a Pi's start, so its damage is found only when it is met."""
UNREADABLE = (sqlite3.Error, ValueError, TypeError, AttributeError, OverflowError)
"""All but the first come of rows that no longer make a game."""
_HIGHEST_VERSION = 0xFFFF
"""Any other number is noise."""

_SCHEMA = f"""
BEGIN;
CREATE TABLE games (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    game TEXT NOT NULL,
    setup TEXT NOT NULL,      -- a record without moves, naming every setting
    played INTEGER NOT NULL,  -- moves from this number on were undone
    over INTEGER NOT NULL,
    recency INTEGER NOT NULL, -- the highest is on the table; a Pi's clock cannot be trusted to order games
    started_at REAL NOT NULL, -- seconds since 1970
    played_at REAL NOT NULL,
    counted_from INTEGER NOT NULL -- earlier moves were thrown with another set of dice
);
CREATE INDEX games_by_recency ON games (recency);
CREATE TABLE moves (
    game_id INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    number INTEGER NOT NULL,
    line TEXT NOT NULL,       -- as in a record, so a throw lists only the newly thrown dice
    player TEXT,              -- whose turn it was
    source TEXT NOT NULL,     -- real, typed or virtual
    inferred INTEGER NOT NULL,
    made_at REAL NOT NULL,
    PRIMARY KEY (game_id, number)
) WITHOUT ROWID;
CREATE TABLE results (        -- of finished games, a row for each player; a team's members share a score
    game_id INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    player TEXT NOT NULL,
    team TEXT,
    score INTEGER NOT NULL,
    won INTEGER NOT NULL,
    PRIMARY KEY (game_id, player)
) WITHOUT ROWID;
CREATE TABLE turns (          -- a row for everyone who was in a game that has begun
    game_id INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    player TEXT NOT NULL,
    taken INTEGER NOT NULL,
    busts INTEGER NOT NULL,
    best INTEGER,
    PRIMARY KEY (game_id, player)
) WITHOUT ROWID;
CREATE TABLE faces (          -- how the present set of real dice fell
    game_id INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    kind TEXT NOT NULL,
    face TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (kind, face, game_id)
) WITHOUT ROWID;
CREATE INDEX faces_by_game ON faces (game_id);
PRAGMA user_version = {VERSION};
COMMIT;
"""


class StoreError(Exception):
    """The saved games cannot be used as asked. The message is one line, fit for the user."""


def in_memory() -> sqlite3.Connection:
    """An empty store."""
    database = sqlite3.connect(":memory:", check_same_thread=False)
    database.executescript(f"PRAGMA page_size = {PAGE}; {_SCHEMA}")
    return database


def draft_of(database: sqlite3.Connection, path: Path) -> Path:
    """A synced copy beside `path`, to be renamed, so that a power cut never leaves half a store there."""
    draft = path.with_name(f".{path.name}.new")
    try:
        with draft.open("wb") as file:
            file.write(database.serialize())
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        draft.unlink(missing_ok=True)
        raise
    return draft


def open_for_writing(path: Path) -> sqlite3.Connection:
    if not path.exists():
        for ending in ("-wal", "-shm"):  # A deleted file's log would spoil the new one.
            Path(f"{path}{ending}").unlink(missing_ok=True)
        with closing(in_memory()) as empty:
            draft_of(empty, path).replace(path)
    with ExitStack() as on_failure:
        # The loop may run on another thread than the one that opened the store, but only it writes.
        database = sqlite3.connect(path, timeout=0.5, check_same_thread=False)
        on_failure.callback(database.close)
        _check_version(database, path)
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = FULL")
        database.execute("PRAGMA foreign_keys = ON")
        on_failure.pop_all()
    return database


def open_for_reading(path: Path) -> sqlite3.Connection:
    """This works beside a playing tray, and on a disk that is full or read-only."""
    try:
        return _open_uri(path, "mode=ro")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
            raise
    # There is no room for the log's index. Held alone, a log is indexed in memory.
    with suppress(sqlite3.OperationalError):
        if Path(f"{path}-wal").exists():
            return _open_uri(path, "mode=ro&vfs=unix-none", "PRAGMA locking_mode = EXCLUSIVE")
    return _open_uri(path, "immutable=1")


def check_pages(database: sqlite3.Connection, path: Path) -> None:
    if path.stat().st_size <= MOST_CHECKED_BYTES:
        (verdict,) = database.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise sqlite3.DatabaseError(verdict)


def is_played_on(folder: Path) -> bool:
    from filelock import FileLock, Timeout

    try:
        with FileLock(folder / LOCK, timeout=0):
            return False
    except Timeout:
        return True


def is_damage(error: Exception) -> bool:
    """As opposed to a disk that is full, read-only or failing."""
    if isinstance(error, OSError):
        return False
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    return code in (
        sqlite3.SQLITE_CORRUPT,
        sqlite3.SQLITE_NOTADB,
        sqlite3.SQLITE_ERROR,
        sqlite3.SQLITE_CONSTRAINT,
    )


def cause_of(error: Exception, folder: Path) -> str:
    """SQLite calls most of these an I/O error, or a file that it cannot open."""
    may_write = partial(os.access, mode=os.W_OK, effective_ids=os.access in os.supports_effective_ids)
    with suppress(OSError):
        if any(each.exists() and not may_write(each) for each in (folder, folder / FILE)):
            return "the folder is read-only"
        if shutil.disk_usage(folder).free < 100_000:
            return "the disk is full"
    return str(getattr(error, "strerror", None) or error)


def _open_uri(path: Path, query: str, first: str = "") -> sqlite3.Connection:
    with ExitStack() as on_failure:
        database = sqlite3.connect(f"{path.resolve().as_uri()}?{query}", uri=True)
        on_failure.callback(database.close)
        database.execute(first)
        _check_version(database, path)
        on_failure.pop_all()
    return database


def _check_version(database: sqlite3.Connection, path: Path) -> None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if not 0 < version <= _HIGHEST_VERSION:
        raise sqlite3.DatabaseError("it is empty, or holds no saved games")
    if version > VERSION:
        raise StoreError(
            f"{path} has format {version}, newer than this dicetray's {VERSION}: upgrade dicetray"
        )
