"""What the odds have to say about a position."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from dicetray_scorer.moves import Bank, Keep, Pass

SAME_TO_DIGITS = 13


class Measure(StrEnum):
    WIN = "win"
    POINTS = "points"
    SAFE = "safe"

    def says(self, worth: float) -> str:
        if self is Measure.POINTS:
            return f"{worth:,.0f} points on average"
        return f"{worth:.1%} {'to win' if self is Measure.WIN else 'not to pay'}"


@dataclass(frozen=True)
class Option:
    move: Keep | Bank | Pass
    """A keep means throwing the rest."""
    worth: float
    throws: int = 0
    bust: float = 0.0

    def __str__(self) -> str:
        if not isinstance(self.move, Keep):
            return str(self.move)
        return f"{self.move} and throw {self.throws}" if self.move.faces else f"throw all {self.throws}"


@dataclass(frozen=True)
class Advice:
    options: tuple[Option, ...]
    """The best comes first."""
    measure: Measure
    exact: bool = True

    @classmethod
    def ranking(cls, options: Iterable[Option], measure: Measure, *, exact: bool = True) -> Self:
        """Options of equal worth stay in their order."""
        return cls(
            tuple(sorted(options, key=lambda option: -round(option.worth, SAME_TO_DIGITS))), measure, exact
        )

    @property
    def best(self) -> Option:
        return self.options[0]


@dataclass(frozen=True)
class Chances:
    """Of winning, for each seat."""

    shares: Mapping[str, float]
    exact: bool = True
