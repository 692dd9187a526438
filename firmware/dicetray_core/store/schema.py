"""The tables of a store. A new one is made by the same steps that upgrade an old one."""

import sqlite3
from contextlib import closing
from functools import cache

VERSION = 2
PAGE = 4096

_FORMAT_1 = """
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
"""

FORMAT_2 = (
    # The uid is the same in every copy of a game, whereas its id may be another game's in another file.
    "ALTER TABLE games ADD uid TEXT NOT NULL DEFAULT ''",
    # The revision rises with every change, so the copy with the highest is the newest.
    "ALTER TABLE games ADD revision INTEGER NOT NULL DEFAULT 0",
    # A date that never runs backwards on one tray. The history is in this order.
    "ALTER TABLE games ADD listed_at REAL NOT NULL DEFAULT 0",
    "ALTER TABLE games ADD checksum INTEGER",
    # The player left before the end, with this score.
    "ALTER TABLE results ADD gone INTEGER NOT NULL DEFAULT 0",
    # Without this the tray would take a deleted game for a lost one, and fetch it from its own backup.
    "CREATE TABLE deleted (uid TEXT NOT NULL)",
    "CREATE INDEX games_by_uid ON games (uid)",
    "CREATE INDEX games_by_date ON games (listed_at)",
    "PRAGMA user_version = 2",
)


def in_memory(version: int = VERSION) -> sqlite3.Connection:
    """An empty store."""
    database = sqlite3.connect(":memory:", check_same_thread=False)
    database.executescript(f"PRAGMA page_size = {PAGE}; {_FORMAT_1} PRAGMA user_version = 1;")
    for step in FORMAT_2 if version > 1 else ():
        database.execute(step)
    return database


def has_format(database: sqlite3.Connection, version: int) -> bool:
    """Whether the database has every table and column of that format. It may have more, as a backup does."""
    return _columns_in(version) <= _columns(database)


@cache
def _columns_in(version: int) -> frozenset[tuple[str, int, str]]:
    with closing(in_memory(version)) as empty:
        return _columns(empty)


def _columns(database: sqlite3.Connection) -> frozenset[tuple[str, int, str]]:
    return frozenset(
        database.execute(
            "SELECT part.name, cid, field.name FROM sqlite_master part, pragma_table_info(part.name) field"
            " WHERE part.type = 'table'"
        )
    )
