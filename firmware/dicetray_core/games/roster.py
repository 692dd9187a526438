"""Who is who in a game, as players join, leave and change their names.

Each seat has a number for the whole game. A name would not do: it may be given up, and taken by another.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from dicetray_scorer import Game, Move, Rename
from dicetray_scorer.moves import Adjustment

NAMESAKE = "#"
"""The mark in a key like "Ann#2", for someone whose name another has taken. No name may contain it."""


@dataclass(frozen=True)
class Register:
    names: tuple[str, ...]
    """For each number, the latest name that it had."""
    present: Mapping[str, int]
    """The number of each name that is still in the game, in seating order."""

    def followed_by(self, now: Sequence[str], *, renamed: bool = False) -> Self:
        known = dict(zip(now, self.present.values(), strict=True)) if renamed else self.present
        names, present = dict(enumerate(self.names)), {}
        for name in now:
            present[name] = known.get(name, len(names))
            names[present[name]] = name
        return type(self)(tuple(names.values()), present)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """For each number, its name made unique. Whoever is still at the table has the plain one."""
        keys, seen = {}, Counter[str]()
        for number in (*self.present.values(), *reversed(range(len(self.names)))):
            if number not in keys:
                name = self.names[number]
                seen[name.casefold()] += 1
                keys[number] = (
                    name if seen[name.casefold()] == 1 else f"{name}{NAMESAKE}{seen[name.casefold()]}"
                )
        return tuple(keys[number] for number in range(len(self.names)))


@dataclass(frozen=True)
class Roster:
    players: Register
    sides: Register
    """The sides are whatever has a score: the teams, or else the players."""

    @classmethod
    def of(cls, game: Game) -> Self:
        nobody = Register((), {})
        return cls(nobody.followed_by(game.members), nobody.followed_by(list(game.scores)))

    def after(self, move: Move, game: Game) -> Self:
        """The roster after a move, which led to `game`."""
        if not isinstance(move, Adjustment):
            return self
        renamed = isinstance(move, Rename)
        return type(self)(
            self.players.followed_by(game.members, renamed=renamed),
            self.sides.followed_by(list(game.scores), renamed=renamed),
        )


def rosters(states: Sequence[Game], moves: Sequence[Move]) -> list[Roster]:
    """The roster in each state. `states[n]` is the game before `moves[n]`."""
    found = [Roster.of(states[0])]
    for move, after in zip(moves, states[1:], strict=False):
        found.append(found[-1].after(move, after))
    return found
