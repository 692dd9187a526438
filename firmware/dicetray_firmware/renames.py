"""What the players of earlier turns are called now, so that a renamed player keeps their past."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self, TypeVar

from dicetray_scorer import Game, Move, Rename

Figure = TypeVar("Figure")


@dataclass(frozen=True)
class LaterNames:
    """It holds only the names that have changed."""

    players: Mapping[str, str] = field(default_factory=dict)
    sides: Mapping[str, str] = field(default_factory=dict)
    """Of players or teams: whatever has a score."""

    def player(self, name: str) -> str:
        return self.players.get(name, name)

    def side(self, name: str) -> str:
        return self.sides.get(name, name)

    def by_side(self, figures: Mapping[str, Figure]) -> dict[str, Figure]:
        """A side that took the name of one that had left comes last, and so prevails."""
        return {self.side(name): figures[name] for name in sorted(figures, key=self.sides.__contains__)}

    def before_rename(self, before: Game, after: Game) -> Self:
        players = zip(before.members, after.members, strict=True)
        sides = zip(before.scores, after.scores, strict=True)
        return type(self)(
            {**self.players, **{old: self.player(new) for old, new in players if old != new}},
            {**self.sides, **{old: self.side(new) for old, new in sides if old != new}},
        )


def later_names(states: Sequence[Game], moves: Sequence[Move]) -> list[LaterNames]:
    """One for each state. `states[n]` is the game before `moves[n]`."""
    names = [LaterNames()]
    for number in reversed(range(len(moves))):
        renames = isinstance(moves[number], Rename)
        names.append(names[-1].before_rename(*states[number : number + 2]) if renames else names[-1])
    return names[::-1]
