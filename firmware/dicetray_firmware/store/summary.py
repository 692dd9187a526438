"""The rows that let the history answer at once: a game's results, turns and faces."""

import sqlite3
from collections import Counter
from dataclasses import dataclass

from dicetray_firmware.journal import Entry, Journal, Source
from dicetray_scorer import Bank, Cue, Pass, Throw

TABLES = ("results", "turns", "faces")
_LOW_IS_GOOD = ("tali",)


@dataclass(frozen=True)
class _Turn:
    player: str
    points: int
    bust: bool


@dataclass(frozen=True)
class _Share:
    """What one move adds."""

    entry: Entry
    players: tuple[str, ...]
    turns: tuple[_Turn, ...]
    faces: tuple[str, ...]


class Summary:
    """Of one game. It counts only what has changed, so that a long game saves as fast as a short one."""

    def __init__(self) -> None:
        self._shares: list[_Share] = []
        self._counted_from = 0
        self._players: Counter[str] = Counter()
        self._turns: Counter[_Turn] = Counter()
        self._faces: Counter[str] = Counter()

    def write(self, saved: sqlite3.Connection, game_id: int, journal: Journal) -> None:
        (counted_from,) = saved.execute("SELECT counted_from FROM games WHERE id = ?", [game_id]).fetchone()
        self._count(journal, counted_from)
        game = journal.game
        results: list[tuple[object, ...]] = [
            (member, seat.name if seat.is_team else None, seat.score, seat.name in game.winners)
            for seat in (game.seats if game.over else ())
            for member in seat.members
        ]
        turns = [self._turns_of(player, ranked=game.name not in _LOW_IS_GOOD) for player in self._players]
        faces: list[tuple[object, ...]] = [
            (game.dice.kind, face, count) for face, count in self._faces.items()
        ]
        for table, rows in zip(TABLES, (results, turns, faces), strict=True):
            saved.execute(f"DELETE FROM {table} WHERE game_id = ?", [game_id])
            for row in rows:
                saved.execute(f"INSERT INTO {table} VALUES (?{', ?' * len(row)})", [game_id, *row])

    def _turns_of(self, player: str, *, ranked: bool) -> tuple[object, ...]:
        theirs = {turn: count for turn, count in self._turns.items() if turn.player == player}
        busts = sum(count for turn, count in theirs.items() if turn.bust)
        return (
            player,
            sum(theirs.values()),
            busts,
            max((turn.points for turn in theirs if ranked), default=None),
        )

    def _count(self, journal: Journal, counted_from: int) -> None:
        shares = self._shares
        most = journal.played if counted_from == self._counted_from else 0
        while shares and (len(shares) > most or shares[-1].entry is not journal.entries[len(shares) - 1]):
            share = shares.pop()
            self._players -= Counter(share.players)
            self._turns -= Counter(share.turns)
            self._faces -= Counter(share.faces)
        self._counted_from = counted_from
        for number in range(len(shares), journal.played):
            shares.append(share := _share_of(journal, number, counts_faces=number >= counted_from))
            self._players.update(share.players)
            self._turns.update(share.turns)
            self._faces.update(share.faces)


def _share_of(journal: Journal, number: int, *, counts_faces: bool) -> _Share:
    entry, before, after = journal.entries[number], journal.states[number], journal.states[number + 1]
    move, last = entry.move, after.last
    ended = isinstance(move, Throw | Bank | Pass) and not after.in_turn and before.phase != "roll-off"
    real = counts_faces and entry.source is Source.REAL and after.dice.faces_matter
    return _Share(
        entry,
        (*before.members, *after.members) if not number or after.seats is not before.seats else (),
        (_Turn(last.player, last.score.points, last.score.cue is Cue.BUST),)
        if ended and last and last is not before.last
        else (),
        move.faces if real and isinstance(move, Throw) else (),
    )
