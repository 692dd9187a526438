"""A turn with nothing to choose, in which the player throws until something happens."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from dicetray_messages import say
from dicetray_scorer.conditions import Occasion
from dicetray_scorer.game import Game
from dicetray_scorer.moves import Faces
from dicetray_scorer.outcome import Result, Score
from dicetray_scorer.turn import Turn

NO_HAND = Result(Score(0, say("no hand")), (-1,))


class Until(StrEnum):
    A_HAND = "a line fits"
    NOTHING = "nothing scores"
    NO_DICE = "no dice are left"


@dataclass(frozen=True)
class RunTurn(Turn):
    gone: int = 0
    """How many dice have left the turn."""
    occasion: Occasion = Occasion(throw=0)  # noqa: RUF009
    enough: int | None = None
    """The points that end the turn, because they win."""

    @classmethod
    def opening(cls, game: Game) -> Self:
        occasion = Occasion(game.rules.round_that_counts(game.status.get("round", 1)), throw=0)
        return cls(game.rules, occasion=occasion, enough=game.enough)

    def under(self, game: Game) -> Self:
        return replace(self, rules=game.rules, enough=game.enough)

    @property
    def counts(self) -> tuple[int, ...]:
        return (self.rules.handful.count - self.gone,)

    @property
    def throws_left(self) -> int | None:
        return (self.rules.throws and self.rules.throws - self.occasion.throw) or None

    def thrown(self, faces: Faces) -> Self:
        rules, until = self.rules, self.rules.throw_until
        occasion = self.occasion._replace(throw=self.occasion.throw + 1)
        result = rules.judged(faces, occasion, otherwise=NO_HAND if until is Until.A_HAND else None)
        if occasion.throw == 1:
            occasion = occasion._replace(first=rules.first_that_counts(faces))
        gone = self.gone + len(rules.dice_fitting(rules.leave, faces) if rules.leave else ())
        points = self.points + result.score.points
        turn = replace(self, hand=faces, score=result.score, points=points, gone=gone, occasion=occasion)
        stops = {Until.A_HAND: result is not NO_HAND, Until.NOTHING: not result.score.points}.get(until)
        wins = self.enough is not None and points >= self.enough
        if not (stops or wins or result.effect or turn.counts == (0,) or occasion.throw == rules.throws):
            return turn
        if not self.points:
            return replace(turn, result=result)
        return turn.ending(Score(points, say("in all")), effect=result.effect)

    def essence(self) -> Turn:
        throw = self.occasion.throw if self.rules.counts_throws else min(self.occasion.throw, 1)
        return replace(self, hand=(), score=None, occasion=self.occasion._replace(throw=throw))
