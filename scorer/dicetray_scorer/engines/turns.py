"""Turns that go round the table, for players or teams, after a roll-off."""

from dataclasses import dataclass, replace
from typing import Self

from dicetray_scorer.dice import check_count
from dicetray_scorer.errors import listed
from dicetray_scorer.game import Game
from dicetray_scorer.moves import Faces
from dicetray_scorer.outcome import Score
from dicetray_scorer.seats import Renaming, leaders, rekeyed


@dataclass(frozen=True, kw_only=True)
class TurnGame(Game):
    """The game ends when `queue` runs out, and the highest total wins."""

    has_teams = True

    roll_off: tuple[tuple[str, int], ...] | None = None
    """The dice thrown so far, while the roll-off lasts."""

    @property
    def rolling_off(self) -> bool:
        return self.roll_off is not None

    @property
    def phase(self) -> str:
        return "roll-off" if self.rolling_off else ""

    def _begin(self) -> Self:
        return replace(self, roll_off=()) if self.rules.roll_off and len(self.seats) > 1 else self

    def _roll(self, faces: Faces) -> Self:
        check_count(faces, [1])
        # Faces that are not numbers rank in their order, since all of them may count the same.
        return self._rolled(Score(self.dice.faces.index(faces[0]) + 1, "roll-off"), faces)

    def _rolled(self, score: Score, faces: Faces = ()) -> Self:
        rolls = (*(self.roll_off or ()), (self.queue[0], score.points))
        return replace(self._scored(score, faces), roll_off=rolls, queue=self.queue[1:])._advance()

    def _hand_over(self, queue: tuple[str, ...]) -> Self:
        return replace(self._with_next_member(), queue=queue)._advance()

    def _advance(self) -> Self:
        if self.roll_off is not None and len(self.queue) + len(self.roll_off) == 1:
            starter = (self.queue or tuple(dict(self.roll_off)))[0]
            return replace(self, roll_off=None, queue=self._from(starter))._with_news(f"{starter} starts")
        if self.queue:
            return self
        if self.roll_off is not None:
            tied = leaders(dict(self.roll_off))
            game = replace(self, roll_off=(), queue=tied)
            return (
                game._advance() if len(tied) == 1 else game._with_news(f"{listed(tied)} tie, and throw again")
            )
        return replace(self, winners=leaders(self.scores))

    def _seated(self, name: str) -> Self:
        if self.rolling_off:
            return replace(self, queue=(*self.queue, name))
        return replace(
            self, queue=tuple(seat for seat in self._from(self.queue[0]) if seat in (*self.queue, name))
        )

    def _renamed(self, called: Renaming) -> Self:
        return replace(super()._renamed(called), roll_off=self.roll_off and rekeyed(self.roll_off, called))

    def _unseated(self, name: str, before: Self) -> Self:
        rolls = self.roll_off and tuple(roll for roll in self.roll_off if roll[0] != name)
        return replace(self, roll_off=rolls)._advance()


def explain_start(roll_off: bool) -> str:
    return "One die each picks the starter." if roll_off else "The first seat starts."
