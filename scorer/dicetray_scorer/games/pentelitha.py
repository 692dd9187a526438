"""Pentelitha: jacks with five knucklebones. The tray sees only those that were not caught."""

from dataclasses import dataclass, replace
from typing import Self

from dicetray_scorer.definitions.builder import CHANCES
from dicetray_scorer.dice import FACES, Dice, check_count
from dicetray_scorer.game import Game
from dicetray_scorer.moves import Faces
from dicetray_scorer.options import Number
from dicetray_scorer.outcome import Cue, Score
from dicetray_scorer.rules import Declaration, Rules


@dataclass(frozen=True, kw_only=True)
class Pentelitha(Game):
    name = "pentelitha"
    title = "Pentelitha"
    dice = Dice("astragali", FACES["astragali"], 5, faces_matter=False)
    defaults = Rules(
        Declaration(name, "", dice, (CHANCES, Number("target", 25, "the catches that win", least=1)))
    )
    lengths = ("target", (10, 15, 25, 50))
    bank_word = "Caught all"

    @classmethod
    def explain(cls, rules: Rules) -> str:
        return "\n".join(
            [
                "Five knucklebones. Flip them up above the tray, and turn your hand over to catch them.",
                "Each one caught is a point, which the tray works out from those that drop: with no camera, "
                "enter those. If none drops, press BANK, which on the page is Caught all.",
                f"Reaching {rules.target} wins.",
            ]
        )

    @property
    def counts(self) -> tuple[int, ...]:
        return tuple(range(1, self.dice.count + 1))

    @classmethod
    def _score(cls, faces: Faces, rules: Rules) -> Score:
        check_count(faces, range(cls.dice.count + 1))
        caught = cls.dice.count - len(faces)
        return Score(caught, f"{caught} caught") if faces else Score(caught, "clean catch", Cue.BANK)

    def _throw(self, faces: Faces) -> Self:
        score, player = self._score(faces, self.rules), self.queue[0]
        game = self._scored(score, faces)._add(player, score.points)
        if game.seat(player).score >= self.rules.target:
            return replace(game, winners=(player,))
        return replace(game, queue=self._after(player))

    def _bank(self) -> Self:
        return self._throw(())

    def _with_new_length(self, before: Self) -> Self:
        self._require_target_ahead()
        return self

    def _seated(self, name: str) -> Self:
        return replace(self, queue=self._from(self.queue[0]))

    def _unseated(self, name: str, before: Self) -> Self:
        return self
