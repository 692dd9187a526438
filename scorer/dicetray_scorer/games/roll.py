"""Just roll: the total of some ordinary dice, for a board game. It has no winner and no end."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

from dicetray_scorer.dice import FACES, Dice, check_count
from dicetray_scorer.displays import Total
from dicetray_scorer.game import Game
from dicetray_scorer.moves import Faces
from dicetray_scorer.options import Number
from dicetray_scorer.outcome import Score
from dicetray_scorer.rules import Declaration, Rules

MOST_DICE = 12
_ALIKE = {2: "double", 3: "triple"}


class RollRules(Rules):
    dice: int

    @property
    def handful(self) -> Dice:
        return replace(self.declared.dice, count=self.dice)


@dataclass(frozen=True, kw_only=True)
class Roll(Game):
    name = "roll"
    title = "Just roll"
    dice = Dice("pips", FACES["pips"], 2)
    defaults = RollRules(
        Declaration(name, "", dice, (Number("dice", 2, "how many are thrown", least=1, most=MOST_DICE),))
    )
    has_teams = True
    endless = True
    lengths = ("dice", tuple(range(1, MOST_DICE + 1)))

    rules: RollRules
    thrown: tuple[tuple[int, int], ...] = ()
    """Each total that has come up, and how often."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "dice", self.rules.handful)  # Here alone, their number is a setting.

    @classmethod
    def explain(cls, rules: RollRules) -> str:
        return (
            "Dice for a board game. Nobody wins, and it never ends.\n"
            f"Throw {rules.dice} {'die' if rules.dice == 1 else 'dice'}: the tray shows the total, "
            "names a double, and passes the turn on."
        )

    @property
    def totals(self) -> tuple[Total, ...]:
        ways, thrown = _ways(self.dice.count), dict(self.thrown)
        return tuple(
            Total(total, thrown.get(total, 0), count / ways.total()) for total, count in ways.items()
        )

    @classmethod
    def _score(cls, faces: Faces, rules: RollRules) -> Score:
        check_count(faces, range(1, MOST_DICE + 1))
        name = " + ".join(faces)
        if len(faces) > 1 and len(set(faces)) == 1:
            name = f"{_ALIKE.get(len(faces), 'all')} {faces[0]}s"
        return Score(sum(map(int, faces)), name if len(faces) > 1 else f"a {name}")

    def _throw(self, faces: Faces) -> Self:
        check_count(faces, self.counts)
        score, thrown = self._score(faces, self.rules), Counter(dict(self.thrown))
        thrown[score.points] += 1
        game = self._scored(score, faces)._with_seat(self.queue[0], score=score.points)
        return replace(game, thrown=tuple(sorted(thrown.items())))._end_turn()

    def _pass(self) -> Self:
        return self._scored(Score(0, "pass"))._end_turn()

    def _end_turn(self) -> Self:
        return replace(self._with_next_member(), queue=self._after(self.queue[0]))

    def _seated(self, name: str) -> Self:
        return replace(self, queue=self._from(self.queue[0]))

    def _unseated(self, name: str, before: Self) -> Self:
        return self


@cache
def _ways(dice: int) -> Counter[int]:
    """The number of ways to throw each total, from the lowest up."""
    if not dice:
        return Counter([0])
    ways: Counter[int] = Counter()
    for total, count in _ways(dice - 1).items():
        ways.update({total + int(face): count for face in FACES["pips"]})
    return ways
