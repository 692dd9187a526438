"""What a move comes to."""

from dataclasses import dataclass
from enum import StrEnum

from dicetray_messages import Message, joined, say, say_in, term
from dicetray_scorer.moves import Faces


class Cue(StrEnum):
    """A moment worth a tune."""

    BANK = "bank"
    BUST = "bust"
    HOT_DICE = "hot dice"
    MOGUL = "mogul"
    MAGIC_CARPET = "magic carpet"
    VENUS = "venus"

    @property
    def text(self) -> Message:
        return term("cue", self.value)


class Effect(StrEnum):
    """What a hand does besides scoring."""

    WINS_GAME = "wins the game"
    WINS_ROUND = "wins the round"
    LOSES_ROUND = "loses the round"
    CANNOT_WIN = "cannot win"
    DOUBLE_STAKE = "wins a second stake"
    TAKES_POT = "takes the pot"


@dataclass(frozen=True)
class Score:
    points: int
    name: str
    """What the points are for."""
    cue: Cue | None = None

    @property
    def text(self) -> Message:
        return say("{name} = {points}", name=self.name, points=self.points)

    def __str__(self) -> str:
        return self.text


PASSED = Score(0, say_in("score", "pass"))


@dataclass(frozen=True)
class Result:
    """Of a whole turn."""

    score: Score
    """What it pays."""
    rank: tuple[int, ...]
    """How it compares with others. The greater is the better."""
    effect: Effect | None = None


@dataclass(frozen=True)
class Outcome:
    """What the latest throw, keep, bank or pass came to."""

    player: str
    score: Score
    hand: Faces = ()
    """The dice that it is about, those kept from earlier throws of the turn among them."""
    news: str = ""
    """What followed from it, such as who pays."""

    @property
    def text(self) -> Message:
        return joined(". ", [say("{player}: {score}", player=self.player, score=self.score.text), self.news])

    def __str__(self) -> str:
        return self.text
