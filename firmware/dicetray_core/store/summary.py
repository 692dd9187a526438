"""The rows that let the history answer at once: a game's results, turns and faces.

A player is filed under their key in the game's roster, which is their name unless another has taken it.
"""

import sqlite3
from collections import Counter
from dataclasses import dataclass
from types import UnionType

from dicetray_core.games.journal import Entry, Journal, Source
from dicetray_core.games.roster import Roster
from dicetray_scorer import Bank, Cue, Fill, Leave, Pass, Throw

_POINTS = int | bytes
_COLUMNS: dict[str, tuple[type | UnionType, ...]] = {
    "results": (str, str | None, _POINTS, int, int),
    "turns": (str, int, int, _POINTS | None),
    "faces": (str, str, int),
}
"""The types of each table's columns, after the game's id."""
_KEY_COLUMNS = {"results": 1, "turns": 1, "faces": 2}
"""So many of them, from the first, tell a game's rows apart."""

Figures = dict[str, list[tuple[object, ...]]]
"""The rows of each table, without the game's id."""


@dataclass(frozen=True)
class _Turn:
    player: int
    """The player's number in the roster."""
    points: int
    bust: bool


@dataclass(frozen=True)
class _MoveFigures:
    """What one move adds."""

    entry: Entry
    roster: Roster
    """The roster after the move."""
    turns: tuple[_Turn, ...]
    faces: tuple[str, ...]


class Summary:
    """One game's figures. Only new moves are counted, so that a long game saves as fast as a short one."""

    def __init__(self) -> None:
        self._moves: list[_MoveFigures] = []
        self._counted_from = 0
        self._turns: Counter[_Turn] = Counter()
        self._faces: Counter[str] = Counter()

    def figures(self, journal: Journal, counted_from: int) -> Figures:
        self._count(journal, counted_from)
        game = journal.game
        ranked = not (game.low_is_good or game.endless)
        players = self._moves[-1].roster.players.keys if self._moves else ()
        return {
            "results": self._results(journal) if game.over else [],
            "turns": [(key, *self._turns_of(player, ranked=ranked)) for player, key in enumerate(players)],
            "faces": [(game.dice.kind, face, count) for face, count in self._faces.items()],
        }

    def _results(self, journal: Journal) -> list[tuple[object, ...]]:
        """A row for each player. A player who left has the score that they left with."""
        end, last = journal.game, self._moves[-1].roster
        leavings = (n for n, move in enumerate(self._moves) if isinstance(move.entry.move, Leave))
        results: dict[str, tuple[object, ...]] = {}
        for number in (*leavings, journal.played):
            game, roster = journal.states[number], self._roster_before(journal, number)
            for seat in game.seats:
                team = last.sides.names[roster.sides.present[seat.name]] if seat.is_team else None
                won = game is end and seat.name in end.winners
                for key in (last.players.keys[roster.players.present[member]] for member in seat.members):
                    results[key] = (key, team, _stored(seat.score), won, game is not end)
        return list(results.values())

    def _roster_before(self, journal: Journal, number: int) -> Roster:
        return self._moves[number - 1].roster if number else Roster.of(journal.states[0])

    def _turns_of(self, player: int, *, ranked: bool) -> tuple[object, ...]:
        theirs = {turn: count for turn, count in self._turns.items() if turn.player == player}
        busts = sum(count for turn, count in theirs.items() if turn.bust)
        best = _stored(max(turn.points for turn in theirs)) if theirs and ranked else None
        return sum(theirs.values()), busts, best

    def _count(self, journal: Journal, counted_from: int) -> None:
        moves = self._moves
        most = journal.played if counted_from == self._counted_from else 0
        while moves and (len(moves) > most or moves[-1].entry is not journal.entries[len(moves) - 1]):
            counted = moves.pop()
            self._turns -= Counter(counted.turns)
            self._faces -= Counter(counted.faces)
        self._counted_from = counted_from
        for number in range(len(moves), journal.played):
            roster = self._roster_before(journal, number)
            moves.append(counted := _figures_of(journal, number, roster, counts_faces=number >= counted_from))
            self._turns.update(counted.turns)
            self._faces.update(counted.faces)


def read(saved: sqlite3.Connection, game_id: int) -> Figures:
    return {
        table: [row[1:] for row in saved.execute(f"SELECT * FROM {table} WHERE game_id = ?", [game_id])]
        for table in _COLUMNS
    }


def write(saved: sqlite3.Connection, game_id: int, figures: Figures, known: Figures | None = None) -> None:
    """Write only the rows that differ, since every page that is written must be synced.

    `known` are the figures that are there, to save reading them.
    """
    for table, there in (known or read(saved, game_id)).items():
        wanted, key = figures.get(table, []), slice(_KEY_COLUMNS[table])
        if {row[key] for row in there} - {row[key] for row in wanted}:
            saved.execute(f"DELETE FROM {table} WHERE game_id = ?", [game_id])
        else:
            wanted = [row for row in wanted if row not in there]
        if wanted:
            saved.executemany(
                f"REPLACE INTO {table} VALUES ({game_id:d}{', ?' * len(_COLUMNS[table])})", wanted
            )


def is_plausible(figures: Figures, *, begun: bool, over: bool) -> bool:
    """Whether figures from a damaged file have the present format's shape, and fit their game."""
    typed = all(
        len(row) == len(types) and all(map(isinstance, row, types))
        for table, types in _COLUMNS.items()
        for row in figures.get(table, ())
    )
    return typed and (bool(figures.get("turns")), bool(figures.get("results"))) == (begun, over)


def _stored(points: int) -> int | bytes:
    """Store a score beyond 64 bits as padded digits, which SQLite sorts in order and above all numbers."""
    return points if abs(points) < 2**63 else b"%060d" % points


def _figures_of(journal: Journal, number: int, roster: Roster, *, counts_faces: bool) -> _MoveFigures:
    entry, before, after = journal.entries[number], journal.states[number], journal.states[number + 1]
    move, last = entry.move, after.last
    ended = isinstance(move, Throw | Bank | Fill | Pass) and not after.in_turn and not before.rolling_off
    real = counts_faces and entry.source is Source.REAL and after.dice.faces_matter
    return _MoveFigures(
        entry,
        roster.after(move, after),
        (_Turn(roster.players.present[last.player], last.score.points, last.score.cue is Cue.BUST),)
        if ended and last and last is not before.last
        else (),
        move.faces if real and isinstance(move, Throw) else (),
    )
