"""Getting the games out of a damaged file, which is then kept beside a sound one."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from dicetray_firmware.journal import Journal
from dicetray_firmware.store import database, rows, summary
from dicetray_firmware.store.saved_game import SavedGame
from dicetray_scorer import replay

MOST_KEPT = 10
"""Damaged files. After that, each takes the place of the last."""
MOST_GAMES = 1_000_000
_RESUMABLE = 2
"""The game on the table and the one before it, which are checked move by move."""
_HEADER = 100
_SCHEMA = "SELECT name, sql FROM sqlite_master ORDER BY name"


class Rescue:
    """`games` is a sound store in memory, with all that could be read."""

    def __init__(self, path: Path, spare: tuple[Journal, SavedGame] | None) -> None:
        self._path = path
        self.games = database.in_memory()
        self._is_whole: dict[int, bool] = {}
        """By id, of the games that have any move left."""
        with closing(_patched(path.read_bytes())) as damaged:
            latest_first = sorted(_games(damaged), key=lambda game: -game["recency"])
            for place, game in enumerate(latest_first):
                with suppress(*database.UNREADABLE), self.games:
                    self._copy(damaged, game, replayed=place < _RESUMABLE)
        if spare:
            self._add(*spare)

    def put_in_place(self) -> str:
        """Returns the news, for the players."""
        path = self._path
        draft = database.draft_of(self.games, path)
        names = [path.with_suffix(f".damaged-{number + 1}.sqlite") for number in range(MOST_KEPT)]
        aside = next((name for name in names if not name.exists()), names[-1])
        for ending in ("-wal", "-shm"):
            with suppress(FileNotFoundError):
                Path(f"{path}{ending}").replace(f"{aside}{ending}")
        try:
            aside.hardlink_to(path)  # So that there is no moment without a store.
        except OSError:
            path.replace(aside)
        draft.replace(path)
        self.games.close()
        whole = sum(self._is_whole.values())
        in_part = f", and {len(self._is_whole) - whole} in part" if whole < len(self._is_whole) else ""
        return f"The saved games were damaged: {whole} rescued{in_part}. The file is kept as {aside}"

    def _copy(self, damaged: sqlite3.Connection, game: sqlite3.Row, *, replayed: bool) -> None:
        self._insert("games", game)
        read_all = True
        for table in ("moves", *summary.TABLES):
            try:
                for row in damaged.execute(f"SELECT * FROM {table} WHERE game_id = ?", [game["id"]]):
                    self._insert(table, row)
            except database.UNREADABLE:
                read_all = False
        played = self._replay(game) if replayed or not read_all else game["played"]
        if played:
            self._is_whole[game["id"]] = played == game["played"]

    def _add(self, journal: Journal, spare: SavedGame) -> None:
        """Unless as much of it is here already: after a power cut, the spare may be some moves behind."""
        here = _attempt(self.games, "SELECT played FROM games WHERE id = ?", spare.id)
        if journal.played > (here[0][0] if here else 0) and not self._is_whole.get(spare.id):
            spare.write(self.games, journal, spare.started_at)
            self._is_whole[spare.id] = True

    def _replay(self, game: sqlite3.Row) -> int:
        """Cut it short at the first move that is missing or not legal. Returns how many stand played."""
        journal, game_id = Journal(replay(game["setup"])), game["id"]
        with suppress(*database.UNREADABLE):
            rows.replay_moves(self.games, game_id, journal)
        journal.rewind(game["played"])
        self.games.execute(
            "DELETE FROM moves WHERE game_id = ? AND number >= ?", [game_id, len(journal.entries)]
        )
        self.games.execute(
            "UPDATE games SET played = ?, over = ? WHERE id = ?", [journal.played, journal.game.over, game_id]
        )
        rows.summarise(self.games, game_id, journal)
        return journal.played

    def _insert(self, table: str, row: sqlite3.Row) -> None:
        self.games.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", tuple(row))


def _patched(content: bytes) -> sqlite3.Connection:
    """SQLite reads nothing of a file whose first page is spoilt, or tells of another length.

    That page holds only the header and the schema, so an empty store's will do in its place. The file's own
    schema is better while it can be read, because a VACUUM moves the tables.
    """
    with closing(database.in_memory()) as empty:
        sound, schema = empty.serialize(), empty.execute(_SCHEMA).fetchall()
    pages = bytearray(content + bytes(-len(content) % database.PAGE))
    for replaced in (_HEADER, database.PAGE):
        pages[:replaced] = sound[:replaced]
        pages[28:32] = (len(pages) // database.PAGE).to_bytes(4)
        damaged = sqlite3.connect(":memory:")
        damaged.deserialize(pages)
        damaged.execute("PRAGMA writable_schema = ON")  # Or one table cut off would hide the others.
        if replaced == database.PAGE or _attempt(damaged, _SCHEMA) == schema:
            break
        damaged.close()
    damaged.row_factory = sqlite3.Row
    return damaged


def _games(damaged: sqlite3.Connection) -> Iterator[sqlite3.Row]:
    """One by one, because a scan would end at the first bad page."""
    highest = _attempt(damaged, "SELECT max(id) FROM games") + _attempt(
        damaged, "SELECT seq FROM sqlite_sequence"
    )
    last = max((number for (number,) in highest if isinstance(number, int)), default=0)
    for game_id in range(1, min(last, MOST_GAMES) + 1):
        for game in _attempt(damaged, "SELECT * FROM games WHERE id = ?", game_id):
            if isinstance(game["recency"], int):
                yield game


def _attempt(damaged: sqlite3.Connection, question: str, *values: object) -> list[Any]:
    try:
        return damaged.execute(question, values).fetchall()
    except database.UNREADABLE:
        return []
