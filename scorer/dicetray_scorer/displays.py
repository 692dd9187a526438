"""What some games give a table to show, besides the scores."""

from collections.abc import Mapping
from dataclasses import dataclass

from dicetray_scorer.moves import Fill


@dataclass(frozen=True)
class Offer:
    """An empty box, with what the dice would pay there."""

    box: str
    points: int
    bonus: int
    """What filling it would earn besides."""
    title: str
    short: str

    @property
    def move(self) -> Fill:
        return Fill(self.box)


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
