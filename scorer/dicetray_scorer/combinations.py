"""A line of a definition that scores: the dice that it needs, and what they pay."""

import re
from dataclasses import dataclass
from enum import StrEnum

from dicetray_messages import Message, joined, say
from dicetray_scorer.conditions import Condition, Occasion
from dicetray_scorer.errors import listed
from dicetray_scorer.moves import Faces
from dicetray_scorer.options import LARGEST, Option, whole_number
from dicetray_scorer.outcome import Effect
from dicetray_scorer.patterns import Pattern, Values


class Basis(StrEnum):
    """How points are worked out. The first three follow a number."""

    FLAT = "flat"
    FACE = "x face"
    DIE = "per die"
    SUM = "sum"
    ALL = "sum of all"
    REST = "sum of the rest"


SUMS = (Basis.SUM, Basis.ALL, Basis.REST)
_AFTER_NUMBER = re.compile(r"(.*?) ?(?:(flat)|((?:[x×*]|times) ?(?:the )?face)|(per die))?")


@dataclass(frozen=True)
class Points:
    amount: int = 1
    basis: Basis = Basis.SUM

    @classmethod
    def parse(cls, text: str, plain: Basis = Basis.FLAT) -> "Points":
        """A number alone has the basis `plain`. Raises `ValueError`."""
        if text in SUMS:
            return cls(1, Basis(text))
        if not (parts := _AFTER_NUMBER.fullmatch(text)):
            raise ValueError(text)
        basis = Basis.FLAT if parts[2] else Basis.FACE if parts[3] else Basis.DIE if parts[4] else plain
        return cls(whole_number(parts[1]), basis)

    def __str__(self) -> str:
        return self.basis.value if self.basis in SUMS else f"{self.amount} {self.basis}"

    @property
    def in_words(self) -> str:
        return {
            Basis.FLAT: str(self.amount),
            Basis.FACE: say("{points} times the face", points=self.amount),
            Basis.DIE: say("{points} a die", points=self.amount),
            Basis.SUM: say("their sum"),
            Basis.ALL: say("the sum of all the dice"),
            Basis.REST: say("the sum of the other dice"),
        }[self.basis]

    def pay(self, dice: Faces, hand: Faces, values: Values) -> int:
        """The points for `dice`, which are those of `hand` that fit the pattern."""
        fitting, whole = (sum(values[face] for face in faces) for faces in (dice, hand))
        match self.basis:
            case Basis.FLAT:
                return self.amount if dice else 0
            case Basis.FACE:
                return self.amount * values[dice[0]] if dice else 0
            case Basis.DIE:
                return self.amount * len(dice)
            case Basis.SUM:
                return fitting
            case Basis.ALL:
                return whole
            case Basis.REST:
                return whole - fitting


@dataclass(frozen=True)
class PointsOption(Option):
    """The setting for a combination's points. Its value is a number while the basis stays `plain`."""

    plain: Basis = Basis.FLAT
    sums: tuple[Basis, ...] = SUMS

    @classmethod
    def of_line(cls, line: "Combination", sums: tuple[Basis, ...]) -> "PointsOption":
        points, about = line.points, line.needs
        if points.basis in SUMS:
            return cls(line.name, str(points), about, Basis.FLAT, sums, own_title=line.title)
        if points.basis is Basis.FACE:
            about = say("{dice}, times their face", dice=about)
        elif points.basis is Basis.DIE:
            about = say("{dice}, for each die", dice=about)
        return cls(line.name, points.amount, about, points.basis, sums, own_title=line.title)

    def points(self, value: int | str) -> Points:
        return Points.parse(str(value), self.plain)

    @property
    def _wanted(self) -> Message:
        others = listed((f'"{each}"' for each in ("100 flat", "100 x face", "100 per die", *self.sums)), "or")
        return say("a whole number from 0 to {most:,}, or as in {examples}", most=LARGEST, examples=others)

    def _parse(self, text: str) -> int | str:
        points = self.points(text)
        if points.basis in SUMS and points.basis not in self.sums:
            raise ValueError(text)
        return points.amount if points.basis is self.plain else str(points)


@dataclass(frozen=True)
class Combination:
    name: str
    table: str
    """The heading that it stands under, or its style."""
    pattern: Pattern
    points: Points
    label: str
    """Its name as words."""
    own_title: str = ""
    short: str = ""
    effect: Effect | None = None
    fanfare: bool = False
    conditions: tuple[Condition, ...] = ()
    rank: int = 0
    boxes: tuple[str, ...] = ()
    """Those of a scorecard that it adds its points to."""

    @property
    def title(self) -> str:
        return self.own_title or self.label

    @property
    def needs(self) -> Message:
        dice = "" if self.conditions and self.pattern.text == "anything" else self.pattern.text
        if "every round" in dice:
            before, _, after = dice.partition("every round")
            dice = joined("", [before, say("each die with the round's number"), after])
        return joined(", ", [dice, *(each.in_words for each in self.conditions)])

    @property
    def in_words(self) -> Message:
        line = say(
            "{title} ({dice}), {points}", title=self.title, dice=self.needs, points=self.points.in_words
        )
        if not self.effect:
            return line
        return {
            Effect.WINS_GAME: say("{line}, and it wins the game", line=line),
            Effect.WINS_ROUND: say("{line}, and it wins the round", line=line),
            Effect.LOSES_ROUND: say("{line}, and it loses the round", line=line),
            Effect.CANNOT_WIN: say("{line}, and it cannot win", line=line),
            Effect.DOUBLE_STAKE: say("{line}, and it wins a second stake", line=line),
            Effect.TAKES_POT: say("{line}, and it takes the pot", line=line),
        }[self.effect]

    def matches(self, hand: Faces, values: Values, occasion: Occasion) -> list[Faces]:
        """The dice that fit, for each way in which some do."""
        total = sum(values[face] for face in hand) if self.conditions else 0
        if not all(condition.holds(total, occasion) for condition in self.conditions):
            return []
        return list(self.pattern.matches(hand, values, occasion.round))

    def pay(self, hand: Faces, values: Values, occasion: Occasion) -> int | None:
        """The most that some of these dice make, or None if none fit."""
        return max(
            (self.points.pay(dice, hand, values) for dice in self.matches(hand, values, occasion)),
            default=None,
        )
