"""Reading what can be read of a store or a backup, which may be damaged or of an older format."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from dicetray_core.store import database, rows, summary
from dicetray_core.store.checks import check
from dicetray_core.store.errors import UNREADABLE
from dicetray_core.store.rows import Header, MoveRow, StoredGame
from dicetray_core.store.upgrade import upgraded

MOST_GAMES = 1_000_000


class SalvageReader:
    """A reader that never raises on damage. Only a newer format raises, with `StoreError`."""

    def __init__(self, path: Path) -> None:
        self.is_sound = True
        try:
            check(path)
            self._database = database.open_as_it_is(path)
        except UNREADABLE:
            self.is_sound = False
            self._database = _open_damaged(path)
        self.unreadable = 0
        """The number of games whose header row was found, but makes no sense."""
        self.headers = list(upgraded(self._headers()))
        deleted = self.ask("SELECT uid FROM deleted")
        self.deleted = {uid for (uid,) in deleted if isinstance(uid, str)}

    def close(self) -> None:
        self._database.close()

    def game(self, header: Header) -> StoredGame:
        """The game, with its moves as far as they can be read. It has figures only if all of those can be."""
        moves, figures = [], {}
        with suppress(*UNREADABLE):
            for _, *row in self._database.execute("SELECT * FROM moves WHERE game_id = ?", [header.id]):
                moves.append(MoveRow._make(row))
        with suppress(*UNREADABLE):
            figures = summary.read(self._database, header.id)
            figures["results"] = [(*row, 0)[:5] for row in figures["results"]]  # Format 1 lacks the last.
        return StoredGame(header, moves, figures)

    def ask(self, question: str, *values: object) -> list[Any]:
        """The rows of a query, or none if they lie on a damaged page."""
        try:
            return self._database.execute(question, values).fetchall()
        except UNREADABLE:
            return []

    def _headers(self) -> Iterator[Header]:
        for row in self.ask("SELECT * FROM games") if self.is_sound else self._rows_one_by_one():
            try:
                yield Header.of(row)
            except UNREADABLE:
                self.unreadable += 1

    def _rows_one_by_one(self) -> Iterator[Any]:
        """Ask for each id in turn, because a scan of the table would end at the first bad page."""
        highest = self.ask("SELECT max(id) FROM games") + self.ask("SELECT seq FROM sqlite_sequence")
        last = max((number for (number,) in highest if isinstance(number, int)), default=0)
        for game_id in range(1, min(last, MOST_GAMES) + 1):
            yield from self.ask("SELECT * FROM games WHERE id = ?", game_id)


def legal_part(game: StoredGame) -> StoredGame | None:
    """The game up to the first move that is missing or not legal, with its figures worked out again."""
    try:
        journal = StoredGame(game.header._replace(played=0), [], {}).journal()
    except UNREADABLE:
        return None
    moves = []
    with suppress(*UNREADABLE):
        for move in game.moves:
            if move.number != journal.played:
                break
            journal.play(rows.entry_of(move))
            moves.append(move if rows.is_date(move.made_at) else move._replace(made_at=game.header.played_at))
    journal.rewind(max(0, game.header.played))
    header = game.header._replace(game=journal.game.name, revision=game.header.revision - 1)
    return StoredGame(header, moves, {}).with_journal(journal)


def _open_damaged(path: Path) -> sqlite3.Connection:
    """Open a damaged file without its write-ahead log, which might belong to another file."""
    damaged = sqlite3.connect(":memory:")
    with suppress(OSError, sqlite3.Error):
        damaged = sqlite3.connect(database.uri_of(path, "immutable=1"), uri=True)
        damaged.execute("PRAGMA writable_schema = ON")  # Without this, a truncated file gives no rows.
    return damaged
