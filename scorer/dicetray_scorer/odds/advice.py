"""What the odds have to say about a position."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from typing import Self

from dicetray_messages import Message, plural, say, say_in, uncapital
from dicetray_scorer.dice import alike_in_words, counts_in_words
from dicetray_scorer.errors import listed
from dicetray_scorer.moves import Bank, Choice, Fill, Pass, Throw

SAME_TO_DIGITS = 13


class Measure(StrEnum):
    WIN = "win"
    POINTS = "points"
    SAFE = "safe"
    POT = "pot"
    CHIPS = "chips"
    ROUND = "round"
    COST = "cost"
    """Points, where the fewest win. The worth is their negative."""

    def says(self, worth: float) -> Message:
        worth = float(worth)  # Not every number of numpy's can be written as JSON.
        if self in (Measure.POINTS, Measure.COST):
            points = (-worth if self is Measure.COST else worth) + 0
            return plural(
                "{points:,.0f} point on average",
                "{points:,.0f} points on average",
                round(points),
                points=points,
            )
        if self is Measure.CHIPS:
            return say("{sign}{chips:.1f} chips on average", sign=format(worth, "+")[0], chips=abs(worth))
        return {
            Measure.WIN: say("{chance:.1%} to win", chance=worth),
            Measure.SAFE: say("{chance:.1%} not to pay", chance=worth),
            Measure.POT: say("{chance:.1%} to take the pot", chance=worth),
            Measure.ROUND: say("{chance:.1%} to win the round", chance=worth),
        }[self]


@dataclass(frozen=True)
class Option:
    move: Choice | Throw
    """A keep means throwing the rest. A throw has no faces."""
    worth: float
    throws: int = 0
    bust: float = 0.0

    def __str__(self) -> str:
        return in_words(self, "bank")


def in_words(option: Option, bank_word: str) -> str:
    """Each count has its noun, so that a face is never taken for one."""
    match option.move:
        case Bank():
            return uncapital(bank_word)
        case Pass():
            return say_in("move", "pass")
        case Fill(tiles, "shut"):
            return say("shut {tiles}", tiles=tiles.replace("_", " "))
        case Fill(choice, "choose"):
            return say("choose {choice}", choice=choice.replace("_", " "))
        case Fill():
            return str(option.move).replace("_", " ")
    dice = counts_in_words([int(option.throws)])
    if kept := [alike_in_words(tuple(alike)) for _, alike in groupby(sorted(option.move.faces))]:
        return say("keep {kept}, then throw {dice}", kept=listed(kept), dice=dice)
    return say("throw {dice}", dice=dice)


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

    def ranked_again(self, options: Iterable[Option], measure: Measure, *, exact: bool = True) -> Self:
        """The same moves by another measure. Between equals, this ranking decides."""
        by_move = {(option.move, option.throws): option for option in options}
        return self.ranking(
            (by_move[option.move, option.throws] for option in self.options), measure, exact=exact
        )

    def outranked_by(self, options: Iterable[Option], measure: Measure, *, exact: bool = True) -> Self:
        """As `ranked_again`, unless the other measure cannot tell the moves apart."""
        advice = self.ranked_again(options, measure, exact=exact)
        return advice if round(advice.best.worth - advice.options[-1].worth, SAME_TO_DIGITS) else self

    @property
    def best(self) -> Option:
        return self.options[0]


@dataclass(frozen=True)
class Chances:
    """Each seat's chance of winning."""

    shares: Mapping[str, float]
    exact: bool = True
