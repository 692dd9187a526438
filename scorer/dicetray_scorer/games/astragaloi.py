"""Astragaloi: a Greek wager on the best throw of each round."""

from dataclasses import dataclass, replace
from typing import Self

from dicetray_scorer.games.knucklebones import FOUR_BONES, ThrowRules
from dicetray_scorer.moves import Faces
from dicetray_scorer.outcome import Cue, Score
from dicetray_scorer.rounds import ChipGame
from dicetray_scorer.rules import number
from dicetray_scorer.seats import leaders, omit


@dataclass(frozen=True)
class AstragaloiRules(ThrowRules):
    rounds: int = number(10, "the most rounds played", least=1)
    chips: int = number(10, "each player's chips at the start", least=1)
    stake: int = number(1, "what each puts in the pot for a round", least=1)


@dataclass(frozen=True, kw_only=True)
class Astragaloi(ChipGame):
    name = "astragaloi"
    dice = FOUR_BONES
    defaults = AstragaloiRules()
    lengths = ("rounds", (3, 5, 10, 20))

    rules: AstragaloiRules
    staked_round: int = 0
    venuses: tuple[str, ...] = ()
    """Who has thrown one in the round that was last staked."""

    @classmethod
    def explain(cls, rules: AstragaloiRules) -> str:
        return "\n".join(
            [
                f"Four knucklebones, and {rules.chips} chips each. A throw costs {rules.stake}.",
                rules.explain_throws(),
                "The pot goes to the best throw, or stays if that is shared. Winning with a Venus collects a "
                "second stake from the others.",
                f"Running out of chips puts you out. The richest after {rules.rounds} rounds wins.",
            ]
        )

    @property
    def chances(self) -> dict[str, float]:
        return self.rules.side_chances()

    @classmethod
    def _score(cls, faces: Faces, rules: AstragaloiRules) -> Score:
        return rules.score(faces)

    def _begin(self) -> Self:
        return super()._begin()._deal(self.rules.chips)

    def _throw(self, faces: Faces) -> Self:
        score = self.rules.score(faces)
        game = self._scored(score, faces)
        if not self._round_begun:
            game = replace(game._pay(self.queue, self.rules.stake), staked_round=self.round, venuses=())
        if score.cue is Cue.VENUS:
            game = replace(game, venuses=(*game.venuses, self.queue[0]))
        return game._end_turn(score.points)

    @property
    def _round_begun(self) -> bool:
        return self.staked_round == self.round

    def _settle(self) -> Self:
        best = leaders(dict(self.results)) if self.results else ()
        if len(best) != 1:
            return self._telling("The pot stays")._next_round(self.rules.rounds)
        game = self._pay(omit(self._in_round, best[0]), self.rules.stake) if best[0] in self.venuses else self
        return game._take_pot(best[0])._next_round(self.rules.rounds)
