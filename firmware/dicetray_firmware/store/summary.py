"""The rows that let the history answer at once: a game's results, turns and faces."""

import sqlite3
from collections import Counter
from dataclasses import dataclass, replace
from types import UnionType

from dicetray_firmware.journal import Entry, Journal, Source
from dicetray_firmware.renames import LaterNames, later_names
from dicetray_scorer import Bank, Cue, Fill, Leave, Pass, Rename, Throw

_POINTS = int | bytes
_COLUMNS: dict[str, tuple[type | UnionType, ...]] = {
    "results": (str, str | None, _POINTS, int, int),
    "turns": (str, int, int, _POINTS | None),
    "faces": (str, str, int),
}
"""The types of each table's columns, after the game's id."""

Figures = dict[str, list[tuple[object, ...]]]
"""The rows of each table, without the game's id."""


@dataclass(frozen=True)
class _Turn:
    player: str
    points: int
    bust: bool


@dataclass(frozen=True)
class _MoveFigures:
    """What one move adds."""

    entry: Entry
    players: tuple[str, ...]
    turns: tuple[_Turn, ...]
    faces: tuple[str, ...]


class Summary:
    """One game's figures. Only new moves are counted, so that a long game saves as fast as a short one."""

    def __init__(self) -> None:
        self._moves: list[_MoveFigures] = []
        self._counted_from = 0
        self._players: Counter[str] = Counter()
        self._turns: Counter[_Turn] = Counter()
        self._faces: Counter[str] = Counter()

    def figures(self, journal: Journal, counted_from: int) -> Figures:
        self._count(journal, counted_from)
        game = journal.game
        ranked = not (game.low_is_good or game.endless)
        return {
            "results": _results(journal) if game.over else [],
            "turns": [self._turns_of(player, ranked=ranked) for player in self._players],
            "faces": [(game.dice.kind, face, count) for face, count in self._faces.items()],
        }

    def _turns_of(self, player: str, *, ranked: bool) -> tuple[object, ...]:
        theirs = {turn: count for turn, count in self._turns.items() if turn.player == player}
        busts = sum(count for turn, count in theirs.items() if turn.bust)
        best = _stored(max(turn.points for turn in theirs)) if theirs and ranked else None
        return player, sum(theirs.values()), busts, best

    def _count(self, journal: Journal, counted_from: int) -> None:
        moves = self._moves
        most = journal.played if counted_from == self._counted_from else 0
        while moves and (len(moves) > most or moves[-1].entry is not journal.entries[len(moves) - 1]):
            counted = moves.pop()
            if isinstance(
                counted.entry.move, Rename
            ):  # Two players' figures may have merged, so count afresh.
                most = 0
            self._players -= Counter(counted.players)
            self._turns -= Counter(counted.turns)
            self._faces -= Counter(counted.faces)
        if not moves:
            self._players, self._turns = Counter(), Counter()
        self._counted_from = counted_from
        for number in range(len(moves), journal.played):
            if isinstance(journal.entries[number].move, Rename):
                self._rename(LaterNames().before_rename(*journal.states[number : number + 2]))
            moves.append(counted := _figures_of(journal, number, counts_faces=number >= counted_from))
            self._players.update(counted.players)
            self._turns.update(counted.turns)
            self._faces.update(counted.faces)

    def _rename(self, called: LaterNames) -> None:
        """All that a player has done in this game goes under the new name."""
        self._players = Counter(map(called.player, self._players.elements()))
        self._turns = Counter(
            replace(turn, player=called.player(turn.player)) for turn in self._turns.elements()
        )


def read(saved: sqlite3.Connection, game_id: int) -> Figures:
    return {
        table: [row[1:] for row in saved.execute(f"SELECT * FROM {table} WHERE game_id = ?", [game_id])]
        for table in _COLUMNS
    }


def write(saved: sqlite3.Connection, game_id: int, figures: Figures, known: Figures | None = None) -> None:
    """Write only the tables that differ, since every page that is written must be synced.

    `known` are the figures that are there, to save reading them.
    """
    for table, there in (known or read(saved, game_id)).items():
        wanted = figures.get(table, [])
        if set(wanted) != set(there):
            saved.execute(f"DELETE FROM {table} WHERE game_id = ?", [game_id])
            saved.executemany(
                f"INSERT INTO {table} VALUES ({game_id:d}{', ?' * len(_COLUMNS[table])})", wanted
            )


def is_plausible(figures: Figures, *, begun: bool, over: bool) -> bool:
    """Whether figures from a damaged file have the present format's shape, and fit their game."""
    typed = all(
        len(row) == len(types) and all(map(isinstance, row, types))
        for table, types in _COLUMNS.items()
        for row in figures.get(table, ())
    )
    return typed and (bool(figures.get("turns")), bool(figures.get("results"))) == (begun, over)


def points_of(stored: int | bytes) -> int:
    return int(stored)


def _stored(points: int) -> int | bytes:
    """House rules can pass SQLite's 64 bits. It sorts bytes above all numbers, and padded digits in order."""
    return points if abs(points) < 2**63 else b"%060d" % points


def _results(journal: Journal) -> list[tuple[object, ...]]:
    """A player who left has the score that they left with."""
    end, moves = journal.game, journal.record().moves
    names = later_names(journal.states, moves)
    results: dict[str, tuple[object, ...]] = {}
    for number in (*(number for number, move in enumerate(moves) if isinstance(move, Leave)), len(moves)):
        game, called = journal.states[number], names[number]
        for seat in game.seats:
            team, won = (
                called.side(seat.name) if seat.is_team else None,
                game is end and seat.name in end.winners,
            )
            for member in map(called.player, seat.members):
                results[member.casefold()] = (member, team, _stored(seat.score), won, game is not end)
    return list(results.values())


def _figures_of(journal: Journal, number: int, *, counts_faces: bool) -> _MoveFigures:
    entry, before, after = journal.entries[number], journal.states[number], journal.states[number + 1]
    move, last = entry.move, after.last
    ended = isinstance(move, Throw | Bank | Fill | Pass) and not after.in_turn and not before.rolling_off
    real = counts_faces and entry.source is Source.REAL and after.dice.faces_matter
    seated = after.members if isinstance(move, Rename) else (*before.members, *after.members)
    return _MoveFigures(
        entry,
        seated if not number or after.seats is not before.seats else (),
        (_Turn(last.player, last.score.points, last.score.cue is Cue.BUST),)
        if ended and last and last is not before.last
        else (),
        move.faces if real and isinstance(move, Throw) else (),
    )
