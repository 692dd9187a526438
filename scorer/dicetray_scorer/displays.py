"""What some games give a table to show, besides the scores."""

from collections.abc import Mapping
from dataclasses import dataclass

from dicetray_messages import say, uncapital
from dicetray_scorer.moves import Fill
from dicetray_scorer.outcome import Cue, Score


@dataclass(frozen=True)
class Offer:
    """One of a list of choices, such as an empty box, with the points that it would come to."""

    move: Fill
    points: int
    title: str
    short: str
    bonus: int = 0
    """What it would earn besides."""

    @property
    def box(self) -> str:
        return self.move.box

    @property
    def score(self) -> Score:
        name = uncapital(self.title)
        if self.bonus:
            name = say("{box} + a bonus of {bonus}", box=name, bonus=self.bonus)
        return Score(self.points + self.bonus, name, Cue.BANK if self.points + self.bonus else None)


@dataclass(frozen=True)
class Tile:
    label: str
    is_open: bool = True


@dataclass(frozen=True)
class CardRow:
    name: str
    title: str
    short: str
    points: Mapping[str, int | None]
    """By seat. None is an empty box."""
    offer: int | None = None
    """What the player would get for it now, if they may fill it."""
    is_box: bool = True
    """False for a row that shows a sum or a bonus."""


@dataclass(frozen=True)
class Total:
    total: int
    thrown: int
    chance: float
