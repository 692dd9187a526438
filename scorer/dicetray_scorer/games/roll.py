"""Just roll: the total of some ordinary dice, for a board game. It has no winner and no end."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

from dicetray_messages import Message, joined, say, say_in
from dicetray_scorer.dice import FACES, Dice, alike_in_words, check_count, counts_in_words, pips
from dicetray_scorer.displays import Total
from dicetray_scorer.game import Game
from dicetray_scorer.moves import Choice, Faces, Pass
from dicetray_scorer.options import Number
from dicetray_scorer.outcome import PASSED, Score
from dicetray_scorer.rules import Rules
from dicetray_scorer.turn import Turn

MOST_DICE = 40
_MOST_LISTED = 6
_DICE = Number("dice", 2, say("how many are thrown; any is however many land"), 1, MOST_DICE, none_word="any")
_HITS_ON = Number("hits_on", None, say("count the dice that show this or more"), 1, 6, none_word="off")


class RollRules(Rules):
    dice: int | None
    hits_on: int | None

    @property
    def handful(self) -> Dice:
        return pips(self.dice or MOST_DICE)


@dataclass(frozen=True)
class OneThrow(Turn):
    @classmethod
    def worth(cls, faces: Faces, rules: Rules) -> Score:
        check_count(faces, range(1, MOST_DICE + 1))
        if rules.dice is None or len(faces) > _MOST_LISTED:
            name = joined(", ", (f"{count} × {face}" for face, count in sorted(Counter(faces).items())))
        elif len(set(faces)) > 1:
            name = joined(" + ", faces)
        else:
            name = {
                1: alike_in_words(faces[:1]),
                2: say("double {face}s", face=faces[0]),
                3: say("triple {face}s", face=faces[0]),
            }.get(len(faces), say("all {face}s", face=faces[0]))
        if rules.hits_on:
            return Score(sum(int(face) >= rules.hits_on for face in faces), say("hits in {dice}", dice=name))
        return Score(sum(map(int, faces)), name)

    @property
    def counts(self) -> tuple[int, ...]:
        return (self.rules.dice,) if self.rules.dice else tuple(range(1, MOST_DICE + 1))

    def thrown(self, faces: Faces) -> Self:
        return replace(self, hand=faces).ending(self.worth(faces, self.rules))

    def choices(self) -> Mapping[Choice, Self]:
        return {Pass(): self.ending(PASSED)}


@dataclass(frozen=True, kw_only=True)
class Roll(Game):
    name = "roll"
    title = say_in("title", "Just roll")
    summary_line = say_in("summary", "Totals for a board game, or hits for a war game")
    dice = pips(2)
    options = (_DICE, _HITS_ON)
    rules_type = RollRules
    turn_type = OneThrow
    endless = True
    lengths = ("dice", tuple(range(1, 13)))

    rules: RollRules
    thrown: tuple[tuple[int, int], ...] = ()
    """Each total that has come up, and how often."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "dice", self.rules.handful)  # Here alone, their number is a setting.

    @classmethod
    def rule_lines(cls, rules: RollRules) -> list[Message]:
        shown = say("how many show {face} or more", face=rules.hits_on) if rules.hits_on else say("the total")
        if rules.dice:
            turn = say(
                "Throw {dice}: the tray shows {score}, names a double, and passes the turn on.",
                dice=counts_in_words([rules.dice]),
                score=shown,
            )
        else:
            turn = say(
                "Throw up to {most} dice: the tray shows {score}, counts each face, and passes the turn on. "
                "Dice that are picked out and thrown again, with the rest left lying, replace themselves.",
                most=MOST_DICE,
                score=shown,
            )
        return [say("Dice for a board game. Nobody wins, and it never ends."), turn]

    @property
    def takes_any_count(self) -> bool:
        return self.rules.dice is None

    @property
    def tally(self) -> dict[str, int]:
        shown = (
            self.last.hand if self.last and (self.takes_any_count or self.dice.count > _MOST_LISTED) else ()
        )
        return {face: shown.count(face) for face in self.dice.faces if shown}

    @property
    def totals(self) -> tuple[Total, ...]:
        ways, thrown = (
            _ways(self.rules.dice, self.rules.hits_on) if self.rules.dice else Counter(),
            dict(self.thrown),
        )
        return tuple(
            Total(total, thrown.get(total, 0), count / ways.total()) for total, count in sorted(ways.items())
        )

    def _ended(self, turn: Turn) -> Self:
        game = replace(self, queue=self._after(self.queue[0]))
        if not turn.hand:
            return game
        thrown = Counter(dict(self.thrown)) + Counter([turn.made_points])
        return replace(
            game._with_seat(self.queue[0], score=turn.made_points), thrown=tuple(sorted(thrown.items()))
        )


@cache
def _ways(dice: int, hits_on: int | None) -> Counter[int]:
    """The number of ways to throw each score."""
    if not dice:
        return Counter([0])
    ways: Counter[int] = Counter()
    for total, count in _ways(dice - 1, hits_on).items():
        for face in map(int, FACES["pips"]):
            ways[total + (face >= hits_on if hits_on else face)] += count
    return ways
