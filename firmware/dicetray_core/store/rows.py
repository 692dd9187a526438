"""One game's rows: reading, checking and writing them whole, and replaying them."""

import secrets
import sqlite3
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, NamedTuple, Self

from dicetray_core.games.journal import Entry, Journal, Source
from dicetray_core.store import summary
from dicetray_core.store.errors import Damaged
from dicetray_messages import say
from dicetray_scorer import Record, parse_move

LATEST_FIRST = "ORDER BY recency DESC, listed_at DESC"
"""The game on the table, and then those before it. Restored games have no recency, so they come last."""
LARGEST_ID = 2**63 - 1
BEGUN = "EXISTS (SELECT * FROM moves WHERE game_id = games.id)"
INSTANT = 1e-3
"""The seconds added to a game's `listed_at` to put it after another, where the clock does not."""
_YEAR_3000 = 32_503_680_000


class Header(NamedTuple):
    """A row of `games`. Format 1 lacks the last four columns."""

    id: int
    game: str
    setup: str
    played: int
    over: int
    recency: int
    started_at: float
    played_at: float
    counted_from: int
    uid: str = ""
    revision: int = 0
    listed_at: float = 0.0
    checksum: int | None = None

    @classmethod
    def of(cls, row: Sequence[Any]) -> Self:
        header = cls(*row)
        typed = all(map(isinstance, header, cls.__annotations__.values()))
        if not (typed and all(map(is_date, (header.started_at, header.played_at, header.listed_at)))):
            raise Damaged(say("the row of game {id} is noise", id=header.id))
        return header

    def with_checksum(self, moves_sum: int) -> Self:
        """The header with a checksum of the moves and of every column that decides how the game stands."""
        text = f"{self.uid} {self.game} {self.played} {self.over:d} {self.started_at!r} {self.setup}"
        return self._replace(checksum=zlib.crc32(text.encode(), moves_sum))


class MoveRow(NamedTuple):
    """A row of `moves`, without the game's id."""

    number: int
    line: str
    player: str | None
    source: str
    inferred: int
    made_at: float

    @classmethod
    def of(cls, journal: Journal, number: int, made_at: float) -> Self:
        entry = journal.entries[number]
        player = journal.states[number].to_play if number < journal.played else None
        return cls(number, str(entry.move), player, entry.source.value, int(entry.inferred), made_at)


@dataclass(frozen=True)
class StoredGame:
    """All of a game's rows. They can be copied from file to file without a replay, ten times as fast."""

    header: Header
    moves: list[MoveRow]
    figures: summary.Figures

    @classmethod
    def read(cls, saved: sqlite3.Connection, header: Header) -> Self:
        game = cls(header, moves_of(saved, header.id), summary.read(saved, header.id))
        if not game.is_whole:
            raise Damaged(say("game {id} is not as it was saved", id=header.id))
        return game

    @property
    def is_whole(self) -> bool:
        header, moves = self.header, self.moves
        in_order = all(move.number == number for number, move in enumerate(moves))
        dated = all(is_date(move.made_at) for move in moves)
        unchanged = header.checksum is None or header == header.with_checksum(sum_of(moves))
        return in_order and dated and unchanged and 0 <= header.played <= len(moves)

    def journal(self, *, undone_too: bool = False) -> Journal:
        journal = Journal(Record.parse(self.header.setup).start)
        for move in self.moves:
            journal.play(entry_of(move))
        journal.rewind(len(self.moves) if undone_too else self.header.played)
        return journal

    def with_journal(self, journal: Journal) -> "StoredGame":
        """The next revision of this game, with the journal's moves. Each keeps its stored time."""
        times = [move.made_at for move in self.moves[: len(journal.entries)]]
        moves = [MoveRow.of(journal, number, made_at) for number, made_at in enumerate(times)]
        header = self.header._replace(
            setup=setup_of(journal),
            played=journal.played,
            over=journal.game.over,
            counted_from=max(0, min(self.header.counted_from, len(moves))),
            revision=self.header.revision + 1,
        )
        figures = summary.Summary().figures(journal, header.counted_from)
        return StoredGame(header.with_checksum(sum_of(moves)), moves, figures)

    def write(self, saved: sqlite3.Connection) -> None:
        """Write its rows, in place of any earlier revision. Moves that are there already stay as they are."""
        there, same = header_of(saved, self.header.uid), 0
        if there and there.id == self.header.id:
            pairs = zip(moves_of(saved, there.id), self.moves, strict=False)
            game_id, same = there.id, sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
            update_header(saved, self.header)
        else:
            remove(saved, self.header.uid)
            game_id = add_header(saved, self.header)
        replace_moves(saved, game_id, same, self.moves[same:])
        summary.write(saved, game_id, self.figures)


def new_uid() -> str:
    return secrets.token_hex(8)


def setup_of(journal: Journal) -> str:
    return Record(journal.states[0]).text(every_setting=True)


def entry_of(move: MoveRow) -> Entry:
    return Entry(parse_move(move.line), Source(move.source), bool(move.inferred))


def headers(saved: sqlite3.Connection, clause: str = "", *values: object) -> list[Header]:
    return [Header.of(row) for row in saved.execute(f"SELECT * FROM games {clause}", values).fetchall()]


def header_of(saved: sqlite3.Connection, uid: str) -> Header | None:
    return next(iter(headers(saved, "WHERE uid = ?", uid)), None)


def moves_of(saved: sqlite3.Connection, game_id: int) -> list[MoveRow]:
    question = f"SELECT {', '.join(MoveRow._fields)} FROM moves WHERE game_id = ?"
    return list(map(MoveRow._make, saved.execute(f"{question} ORDER BY number", [game_id])))


def deleted(saved: sqlite3.Connection) -> set[str]:
    return {uid for (uid,) in saved.execute("SELECT uid FROM deleted")}


def sum_of(moves: Iterable[MoveRow], earlier: int = 0) -> int:
    return zlib.crc32("".join(f"{move.line}{move.source}{move.inferred}" for move in moves).encode(), earlier)


def stored_sum(saved: sqlite3.Connection, game_id: int) -> int:
    """The `sum_of` a game's moves. SQLite joins their text many times faster than Python reads them."""
    (text,) = saved.execute(
        "SELECT CAST(group_concat(line || source || inferred, '') AS BLOB) FROM moves WHERE game_id = ?",
        [game_id],
    ).fetchone()
    return zlib.crc32(text or b"")


def add_header(saved: sqlite3.Connection, header: Header) -> int:
    """Insert a header, and return its id. It gets a new id if it had none, or if another game has it."""
    is_free = header.id and not saved.execute("SELECT id FROM games WHERE id = ?", [header.id]).fetchall()
    row = (header.id if is_free else None, *header[1:])
    added = saved.execute(f"INSERT INTO games VALUES ({', '.join('?' * len(row))})", row).lastrowid
    assert added is not None
    return added


def update_header(
    saved: sqlite3.Connection, header: Header, columns: Sequence[str] = Header._fields[1:]
) -> None:
    changes = ", ".join(f"{column} = :{column}" for column in columns)
    saved.execute(f"UPDATE games SET {changes} WHERE id = :id", header._asdict())


def replace_moves(saved: sqlite3.Connection, game_id: int, first: int, moves: Iterable[MoveRow]) -> None:
    saved.execute("DELETE FROM moves WHERE game_id = ? AND number >= ?", [game_id, first])
    saved.executemany(f"INSERT INTO moves VALUES ({game_id:d}, ?, ?, ?, ?, ?, ?)", moves)


def remove(saved: sqlite3.Connection, uid: str) -> None:
    """Delete a game. Its rows in the other tables go too, if the connection enforces foreign keys."""
    saved.execute("DELETE FROM games WHERE uid = ?", [uid])


def delete_for_good(saved: sqlite3.Connection, uid: str) -> None:
    remove(saved, uid)
    saved.execute("INSERT INTO deleted VALUES (?)", [uid])


def is_date(seconds: object) -> bool:
    return isinstance(seconds, float) and 0 <= seconds < _YEAR_3000
