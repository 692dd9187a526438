"""Moguls: three dice with ski-run symbols, where the worst hand of a round pays."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

from dicetray_scorer.dice import Dice, check_count, check_keep, shares, within
from dicetray_scorer.errors import IllegalMove, listed
from dicetray_scorer.moves import Faces
from dicetray_scorer.outcome import Cue, Score
from dicetray_scorer.rounds import ChipGame
from dicetray_scorer.rules import Rules, choice, number, row

FACES = ("green", "blue", "black", "double")
STYLES = ("points", "poker")
POKER_HANDS = (
    "Magic Carpet",
    "no combination",
    "pair of greens",
    "pair of blues",
    "pair of blacks",
    "pair of doubles",
    "low straight",
    "high straight",
    "three blues",
    "three blacks",
    "Mogul",
)
"""From worst to best. A hand's points are its place here."""


@dataclass(frozen=True)
class MogulsRules(Rules):
    style: str = choice(STYLES, "how hands are compared: points or poker")
    chips: int = number(3, "each player's chips at the start", least=1)
    green: int = number(1, "a green circle, in points style")
    blue: int = number(3, "a blue square, in points style")
    black: int = number(5, "a black diamond, in points style")
    double: int = number(10, "a double diamond, in points style")
    faces: tuple[str, ...] = row(
        ("green", "green", "blue", "blue", "black", "double"),
        "a die's six sides, as the virtual tray assumes",
    )


def _poker_hand(hand: Faces) -> str:
    face, count = Counter(hand).most_common(1)[0]
    if count == 3:
        return {"green": "Magic Carpet", "double": "Mogul"}.get(face, f"three {face}s")
    if count == 2:
        return f"pair of {face}s"
    (missing,) = set(FACES) - set(hand)
    return {"double": "low straight", "green": "high straight"}.get(missing, "no combination")


@dataclass(frozen=True, kw_only=True)
class Moguls(ChipGame):
    name = "moguls"
    dice = Dice("moguls", FACES, 3)
    defaults = MogulsRules()
    styles = STYLES
    lengths = ("chips", (1, 2, 3, 5, 10))

    rules: MogulsRules
    hand: Faces = ()
    """The turn's first throw, until the turn ends."""
    kept: Faces | None = None

    @classmethod
    def explain(cls, rules: MogulsRules) -> str:
        if rules.style == "points":
            values = listed(f"{face} {getattr(rules, face)}" for face in FACES)
            hands = f"Add the dice up: {values}. Any three alike but greens make a Mogul."
        else:
            hands = (
                f"Best hand first: {', '.join(reversed(POKER_HANDS[1:]))}. A Mogul is three doubles; "
                "the low straight lacks a double, and the high one a green. Equal pairs tie."
            )
        return "\n".join(
            [
                f"Three dice, and {rules.chips} chips each. Seat the newest skier first.",
                "Throw, then either stand with BANK or throw any of the dice one more time.",
                hands,
                "The worst hand of the round costs a chip, as does tying with it. A Mogul stops the round "
                "and costs all the others a chip. Finishing on three greens, the Magic Carpet, stops it at "
                "your own expense.",
                "Outlast the others to win.",
                f"Virtual dice are assumed to have the sides {', '.join(rules.faces)}.",
            ]
        )

    @property
    def in_turn(self) -> bool:
        return bool(self.hand)

    @property
    def turn_points(self) -> int:
        return self._score(self.hand, self.rules).points if self.hand else 0

    @property
    def counts(self) -> tuple[int, ...]:
        return (1, 2, 3) if self.choosing else (self.dice.count - len(self.kept or ()),)

    @property
    def choosing(self) -> Faces:
        return self.hand if self.kept is None else ()

    def keeps(self, count: int, lying: Faces = ()) -> list[Faces]:
        if count not in self.counts:
            return []
        keeps = sorted(set(combinations(sorted(self.choosing), self.dice.count - count)))
        return [keep for keep in keeps if within(lying, keep) or within(keep, lying)] or keeps

    @property
    def par(self) -> int:
        return min(points for _, points in self.results) + 1 if self.results and not self.over else 0

    @property
    def chances(self) -> dict[str, float]:
        return shares({face: self.rules.faces.count(face) for face in FACES})

    @classmethod
    def _score(cls, faces: Faces, rules: MogulsRules) -> Score:
        check_count(faces, [cls.dice.count])
        name = _poker_hand(faces)
        if rules.style == "poker":
            points = POKER_HANDS.index(name)
        else:
            points = sum(getattr(rules, face) for face in faces)
            if name != "Magic Carpet":
                name = "Mogul" if len(set(faces)) == 1 else " + ".join(sorted(faces, key=FACES.index))
        return Score(points, name, {"Mogul": Cue.MOGUL, "Magic Carpet": Cue.MAGIC_CARPET}.get(name))

    def _begin(self) -> Self:
        return super()._begin()._deal(self.rules.chips)

    def _throw(self, faces: Faces) -> Self:
        if self.choosing:
            raise IllegalMove("keep or bank before throwing again")
        check_count(faces, self.counts)
        hand = faces + (self.kept or ())
        score = self._score(hand, self.rules)
        if self.hand or score.cue is Cue.MOGUL:
            return self._stand(hand)
        if score.cue is Cue.MAGIC_CARPET:
            score = Score(score.points, "three greens")  # not yet: they may be thrown again
        return replace(self, hand=hand)._scored(score, hand)

    def _keep(self, faces: Faces) -> Self:
        if not self.hand:
            raise IllegalMove("there is nothing to keep: throw first")
        if self.kept is not None:
            raise IllegalMove("the dice are kept already: throw or bank")
        check_keep(faces, self.hand)
        if len(faces) == self.dice.count:
            raise IllegalMove("to keep all three, bank")
        return replace(self, kept=faces)

    def _bank(self) -> Self:
        if not self.hand:
            raise IllegalMove("there is no hand to stand on: throw first")
        return self._stand(self.hand)

    def _stand(self, hand: Faces) -> Self:
        score, player = self._score(hand, self.rules), self.queue[0]
        game = replace(self, hand=(), kept=None)._scored(score, hand)
        if score.cue is Cue.MOGUL:
            return game._charge([name for name in self._in_round if name != player])
        if score.cue is Cue.MAGIC_CARPET:
            return game._charge([player])
        return game._end_turn(score.points)

    def _settle(self) -> Self:
        if len(self.results) < 2:
            return self._next_round()  # the others left
        worst = min(points for _, points in self.results)
        return self._charge([name for name, points in self.results if points == worst])

    def _charge(self, names: list[str]) -> Self:
        paid = self._pay(names, 1)
        if not names or not any(paid.seat(name).score for name in self._in_round):
            return self._telling("Nobody pays")._next_round()
        return paid._telling(f"{listed(names)} {'pays' if len(names) == 1 else 'pay'}")._next_round()

    def _unseated(self, name: str, before: Self) -> Self:
        game = replace(self, hand=(), kept=None) if name == before.queue[0] else self
        return ChipGame._unseated(game, name, before)
