"""What a move comes to."""

from dataclasses import dataclass
from enum import StrEnum

from dicetray_scorer.moves import Faces


class Cue(StrEnum):
    """A moment worth a tune."""

    BANK = "bank"
    BUST = "bust"
    HOT_DICE = "hot dice"
    MOGUL = "mogul"
    MAGIC_CARPET = "magic carpet"
    VENUS = "venus"


@dataclass(frozen=True)
class Score:
    points: int
    name: str
    """What the points are for."""
    cue: Cue | None = None

    def __str__(self) -> str:
        return f"{self.name} = {self.points}"


@dataclass(frozen=True)
class Outcome:
    """What the latest throw, keep, bank or pass came to."""

    player: str
    score: Score
    hand: Faces = ()
    """The dice that it is about, those kept from earlier throws of the turn among them."""
    news: str = ""
    """What followed from it, such as who pays."""

    def __str__(self) -> str:
        return f"{self.player}: {self.score}" + (f". {self.news}" if self.news else "")
