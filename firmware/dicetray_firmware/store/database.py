"""The database file: its format, opening it, and setting it aside."""

import itertools
import sqlite3
from contextlib import ExitStack
from pathlib import Path

FILE = "games.sqlite"
LOCK = ".playing"
VERSION = 1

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


def open_for_writing(path: Path) -> sqlite3.Connection:
    with ExitStack() as on_failure:
        # The loop may run on another thread than the one that opened the store, but only it writes.
        database = sqlite3.connect(path, timeout=0.5, check_same_thread=False)
        on_failure.callback(database.close)
        version = _version(database, path)
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = FULL")
        database.execute("PRAGMA foreign_keys = ON")
        if not version:
            database.executescript(_SCHEMA)
        on_failure.pop_all()
    return database


def open_for_reading(path: Path) -> sqlite3.Connection:
    """This works beside a playing tray, and on a read-only disk."""
    try:
        return _open_uri(path, "mode=ro")
    except sqlite3.OperationalError:  # A read-only folder has no room for the log's index.
        return _open_uri(path, "immutable=1")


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


def set_aside(path: Path) -> Path:
    """Rename the file and its log, never over an earlier one."""
    names = (path.with_suffix(f".damaged-{number}.sqlite") for number in itertools.count(1))
    aside = next(name for name in names if not name.exists())
    for ending in ("-wal", "-shm", ""):
        if (part := Path(f"{path}{ending}")).exists():
            part.rename(f"{aside}{ending}")
    return aside


def _open_uri(path: Path, query: str) -> sqlite3.Connection:
    with ExitStack() as on_failure:
        database = sqlite3.connect(f"{path.resolve().as_uri()}?{query}", uri=True)
        on_failure.callback(database.close)
        _version(database, path)
        on_failure.pop_all()
    return database


def _version(database: sqlite3.Connection, path: Path) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        raise StoreError(
            f"{path} has format {version}, newer than this dicetray's {VERSION}: upgrade dicetray"
        )
    return version
