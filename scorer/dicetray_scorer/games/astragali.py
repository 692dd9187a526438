"""Astragali: four knucklebones, thrown once a round for points."""

from dataclasses import dataclass, replace
from typing import Self

from dicetray_scorer.errors import IllegalMove
from dicetray_scorer.games.knucklebones import FOUR_BONES, ThrowRules
from dicetray_scorer.moves import Faces
from dicetray_scorer.outcome import Score
from dicetray_scorer.rounds import RoundGame
from dicetray_scorer.rules import number
from dicetray_scorer.seats import leaders

MOST_CATCH_UP = 1000


@dataclass(frozen=True)
class AstragaliRules(ThrowRules):
    rounds: int = number(5, "throws for each player", least=1)


@dataclass(frozen=True, kw_only=True)
class Astragali(RoundGame):
    name = "astragali"
    dice = FOUR_BONES
    defaults = AstragaliRules()
    lengths = ("rounds", (3, 5, 7, 10))

    rules: AstragaliRules
    best_throws: tuple[tuple[str, int], ...] = ()

    @classmethod
    def explain(cls, rules: AstragaliRules) -> str:
        return "\n".join(
            [
                f"Four knucklebones, and {rules.rounds} rounds of one throw each. The lead moves a seat on.",
                rules.explain_throws(),
                "The top total wins. A tie goes to the better single throw, and after that to sudden death.",
            ]
        )

    @property
    def status(self) -> dict[str, int]:
        return {"round": self.round}

    @property
    def phase(self) -> str:
        return "sudden death" if self._sudden_death else ""

    @property
    def chances(self) -> dict[str, float]:
        return self.rules.side_chances()

    @property
    def _sudden_death(self) -> bool:
        return self.round > self.rules.rounds

    @classmethod
    def _score(cls, faces: Faces, rules: AstragaliRules) -> Score:
        return rules.score(faces)

    def _throw(self, faces: Faces) -> Self:
        score, player = self.rules.score(faces), self.queue[0]
        game = self._scored(score, faces)
        if not self._sudden_death:
            best = dict(self.best_throws)
            best[player] = max(score.points, best.get(player, 0))
            game = replace(game._add(player, score.points), best_throws=tuple(best.items()))
        return game._end_turn(score.points)

    def _settle(self) -> Self:
        if self.round < self.rules.rounds:
            return self._new_round(self._next_order[0], self.scores)
        if self._sudden_death:
            tied = leaders(dict(self.results))
        else:
            tied = leaders({name: dict(self.best_throws)[name] for name in leaders(self.scores)})
        if len(tied) == 1:
            return replace(self, winners=tied)
        return self._new_round(self._next_order[0], tied)

    def _seated(self, name: str) -> Self:
        if self._sudden_death or self.round > MOST_CATCH_UP:
            raise IllegalMove("it is too late to join this game")
        return replace(self, queue=self.queue + (name,) * self.round)

    def _carry_on(self) -> Self:
        remaining = self.queue + tuple(dict(self.results))
        if self._sudden_death and len(remaining) == 1:
            return replace(self, winners=remaining)
        best_throws = tuple(best for best in self.best_throws if best[0] in self.scores)
        return RoundGame._carry_on(replace(self, best_throws=best_throws))
