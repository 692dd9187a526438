"""Reading what can be read of a store or a backup, which may be damaged or of an older format."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from dicetray_firmware.store import database, rows, schema, summary
from dicetray_firmware.store.errors import UNREADABLE
from dicetray_firmware.store.rows import Header, MoveRow, StoredGame
from dicetray_firmware.store.upgrade import upgraded

MOST_GAMES = 1_000_000
_HEADER_BYTES = 100
_PAGE_COUNT = slice(28, 32)


class SalvageReader:
    """Damage never makes it raise. Only a newer format does, with `StoreError`."""

    def __init__(self, path: Path) -> None:
        self.is_sound = self._has_own_schema = True
        try:
            database.check(path)
            self._database = database.open_as_it_is(path)
        except UNREADABLE:
            self.is_sound = False
            self._database = self._patched(path)
        self.unreadable = 0
        """The number of games whose header row was found, but makes no sense."""
        self.headers = list(upgraded(self._headers()))
        # Under another file's schema, this table's page might be any other's.
        deleted = self.ask("SELECT uid FROM deleted") if self._has_own_schema else []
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
                self.unreadable += self._has_own_schema  # Or it may be some other program's row.

    def _rows_one_by_one(self) -> Iterator[Any]:
        """Ask for each id in turn, because a scan of the table would end at the first bad page."""
        highest = self.ask("SELECT max(id) FROM games") + self.ask("SELECT seq FROM sqlite_sequence")
        last = max((number for (number,) in highest if isinstance(number, int)), default=0)
        for game_id in range(1, min(last, MOST_GAMES) + 1):
            yield from self.ask("SELECT * FROM games WHERE id = ?", game_id)

    def _patched(self, path: Path) -> sqlite3.Connection:
        """SQLite reads nothing of a file whose first page is spoilt, or tells of another length.

        That page holds only the header and the schema, so an empty store's will do in its place. The file's
        own schema is better while it can be read, because a VACUUM moves the tables.
        """
        pages = bytearray()
        with suppress(OSError):
            pages += path.read_bytes()
        pages += bytes(-len(pages) % schema.PAGE)
        with closing(schema.in_memory()) as empty:
            sound = empty.serialize()
        damaged = _with_start(pages, sound[:_HEADER_BYTES])
        with suppress(*UNREADABLE):
            if schema.has_format(damaged, 2) or (schema.has_format(damaged, 1) and _lacks_format_2(damaged)):
                return damaged
        damaged.close()
        self._has_own_schema = False
        return _with_start(pages, sound[: schema.PAGE])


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


def _lacks_format_2(damaged: sqlite3.Connection) -> bool:
    return not damaged.execute("SELECT name FROM sqlite_master WHERE name = 'deleted'").fetchall()


def _with_start(pages: bytearray, start: bytes) -> sqlite3.Connection:
    pages[: len(start)] = start
    pages[_PAGE_COUNT] = (len(pages) // schema.PAGE).to_bytes(4)
    damaged = sqlite3.connect(":memory:")
    damaged.deserialize(pages)
    damaged.execute("PRAGMA writable_schema = ON")  # Or one table cut off would hide the others.
    return damaged
