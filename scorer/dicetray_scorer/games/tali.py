"""Tali: the Roman game in which ones and sixes feed a pot that a Venus empties."""

from dataclasses import dataclass, replace
from typing import Self

from dicetray_scorer.dice import check_count
from dicetray_scorer.games.knucklebones import FOUR_BONES, SideRules
from dicetray_scorer.moves import Faces
from dicetray_scorer.outcome import Cue, Score
from dicetray_scorer.rounds import ChipGame
from dicetray_scorer.rules import number


@dataclass(frozen=True)
class TaliRules(SideRules):
    rounds: int = number(10, "the most rounds played", least=1)
    chips: int = number(20, "each player's chips at the start", least=1)


@dataclass(frozen=True, kw_only=True)
class Tali(ChipGame):
    """A throw's points are the chips that it costs."""

    name = "tali"
    dice = FOUR_BONES
    defaults = TaliRules()
    lengths = ("rounds", (3, 5, 10, 20))

    rules: TaliRules

    @classmethod
    def explain(cls, rules: TaliRules) -> str:
        return "\n".join(
            [
                f"Four knucklebones, and {rules.chips} chips each. {rules.explain_sides()}",
                "Every one and every six that you throw costs a chip, unless the four sides all differ: "
                "that is a Venus, and wins the pot.",
                f"Running out of chips puts you out. The richest after {rules.rounds} rounds wins.",
            ]
        )

    @property
    def chances(self) -> dict[str, float]:
        return self.rules.side_chances()

    @classmethod
    def _score(cls, faces: Faces, rules: TaliRules) -> Score:
        check_count(faces, [cls.dice.count])
        if len(set(faces)) == cls.dice.count:
            return Score(0, "Venus", Cue.VENUS)
        return Score(sum(value in (1, 6) for value in rules.numbers(faces)), "chips to pay")

    def _begin(self) -> Self:
        return super()._begin()._deal(self.rules.chips)

    def _throw(self, faces: Faces) -> Self:
        score, player = self._score(faces, self.rules), self.queue[0]
        game = self._scored(score, faces)
        game = game._take_pot(player) if score.cue is Cue.VENUS else game._pay([player], score.points)
        if game.seat(player).score:
            return game._end_turn(score.points)
        return replace(game, queue=game.queue[1:])._telling(f"{player} is out")._carry_on()

    def _settle(self) -> Self:
        return self._next_round(self.rules.rounds)
