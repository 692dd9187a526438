"""The settings of a push-your-luck game, and what its dice are worth."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from dicetray_messages import Message, joined, plural, say, say_in
from dicetray_scorer.combinations import Basis, Combination
from dicetray_scorer.conditions import Occasion
from dicetray_scorer.dice import alike_in_words, number_in_words, selections, without
from dicetray_scorer.errors import ScorerError
from dicetray_scorer.moves import Faces
from dicetray_scorer.outcome import Cue, Score
from dicetray_scorer.patterns import Pattern
from dicetray_scorer.rules import Rules, cached_method

BUST = Score(0, say_in("score", "bust"), Cue.BUST)
_TRIPLE = 3
_USUAL_TRIPLE_POINTS = 100
_LONGEST_GAP_CHECKED = 100_000
"""In the units that all scores share. Further than this from an exact target, there is taken to be a way."""


class _Part(NamedTuple):
    points: int
    dice: Faces
    combination: Combination


class PushRules(Rules):
    target: int
    on_board: int
    roll_off: bool
    hot_dice: bool
    final_round: bool
    bust_penalty: int
    bust_run: int
    exact_target: bool
    triple_ones: int | None = None
    bust_on: Pattern | None = None

    def keeps(self, faces: Faces) -> Mapping[Faces, Score]:
        """Each choice among `faces` in which every die scores, its faces sorted. The best comes first."""
        return self._keeps(tuple(sorted(faces)))

    def best_keep(self, faces: Faces) -> tuple[Faces, Score]:
        return next(iter(self.keeps(faces).items()), ((), BUST))

    def dice_after(self, thrown: int, kept: int) -> int:
        return thrown - kept or (self.handful.count if self.hot_dice else 0)

    def can_make(self, points: int) -> bool:
        """Whether some turns can add up to exactly this."""
        unit, sums = self._sums
        steps, rest = divmod(points, unit)
        return points >= 0 and not rest and (steps > _LONGEST_GAP_CHECKED or bool(sums >> steps & 1))

    def explain_turn(self) -> list[Message]:
        values = [_explain_points(each) for each in self.combinations if each.points.amount]
        values += [say("{points} for three 1s", points=self.triple_ones)] if self.triple_ones else []
        lines = [say("Points come from one throw at a time: {values}.", values=joined("; ", values))]
        if self.handful.count > 1:
            aside = say(
                "Set at least one scoring die aside and throw the others, or bank what the turn has made."
            )
            lines += [joined(" ", [aside, say("If a throw scores nothing, so does the whole turn.")])]
            lines.append(self._explain_hot_dice())
        elif self.hot_dice:
            lines.append(say("Throw again, or bank what the turn has made."))
        else:
            lines.append(say("Throw once, and bank."))
        if self.bust_on:
            lines.append(say("A throw that shows {dice} ends the turn with nothing.", dice=self.bust_on.text))
        if cost := self.bust_penalty:
            lines.append(
                plural(
                    "Busting costs {points}.",
                    "Busting {count} times running costs {points}.",
                    self.bust_run,
                    points=cost,
                )
            )
        return lines

    def _explain_hot_dice(self) -> Message:
        number = number_in_words(self.handful.count)
        dice = say_in("dice", "both") if number == "two" else say_in("dice", "all {number}", number=number)
        if self.hot_dice:
            return say(
                "Once {dice} have scored, you may risk the lot on {number} fresh dice.",
                dice=dice,
                number=number,
            )
        return say("Once {dice} have scored, no throw is left.", dice=dice)

    def check_ending(self) -> None:
        dice = self.handful
        if not any(map(self.keeps, dice.throws())):
            raise ScorerError(say("this game can never end, because no throw scores"))
        most, may_bust = self._turn_limits()
        if most < self.on_board:
            raise ScorerError(
                say(
                    "this game can never end: on_board is {points}, but no turn passes {most}",
                    points=self.on_board,
                    most=most,
                )
            )
        if most == math.inf and not may_bust:
            raise ScorerError(say("a turn need never end, because no throw is a bust"))
        if self.exact_target:
            self.check_exact_target()

    def check_exact_target(self) -> None:
        if self.on_board > self.target:
            raise ScorerError(
                say("this game can never end: with exact_target, on_board may not pass the target")
            )
        if not self.can_make(self.target):
            reason = say(
                "this game can never end, because no scores add up to exactly {target}", target=self.target
            )
            raise ScorerError(reason)

    def _turn_limits(self) -> tuple[float, bool]:
        """The most that a turn can make, and whether it can bust."""
        most: dict[int, float] = {0: math.inf if self.hot_dice else 0}
        may_bust = {0: False}
        for count in range(1, self.handful.count + 1):
            throws = [self.keeps(throw) for throw in self.handful.throws(count)]
            steps = {(count - len(keep), score.points) for keeps in throws for keep, score in keeps.items()}
            most[count] = max((points + most[left] for left, points in steps), default=0)
            may_bust[count] = not all(throws) or any(may_bust[left] for left, _ in steps)
        return most[self.handful.count], may_bust[self.handful.count]

    @cached_property
    def _sums(self) -> tuple[int, int]:
        """A unit, and a bit for each number of units that turns of one throw add up to."""
        banks = {self.best_keep(throw)[1].points for throw in self.handful.throws()} - {0}
        unit, sums = math.gcd(*banks) or 1, 1
        for bank in banks:
            step = bank // unit
            while step <= _LONGEST_GAP_CHECKED:
                sums = (sums | sums << step) & ((2 << _LONGEST_GAP_CHECKED) - 1)
                step *= 2
        return unit, sums

    @cached_method
    def _keeps(self, throw: Faces) -> Mapping[Faces, Score]:
        if self.bust_on and self.bust_on.fits(self.named(throw), self.face_values):
            return {}
        choices = sorted(keep for size in range(len(throw)) for keep in selections(throw, size + 1))
        scored = [(keep, self._described(keep)) for keep in choices if self._best_split(keep)]
        return dict(sorted(scored, key=lambda each: (-each[1].points, -len(each[0]))))

    @cached_method
    def _best_split(self, keep: Faces) -> tuple[_Part, ...]:
        """The best-paid way to part these dice into combinations, or nothing if a die would be left over."""
        splits: list[tuple[_Part, ...]] = [(part,) for part in self._as_one(keep)]
        for size in range(1, len(keep) // 2 + 1):
            for some in selections(keep, size):
                others = without(keep, some)
                if self._best_split(some) and self._best_split(others):
                    splits.append(self._best_split(some) + self._best_split(others))
        return max(splits, key=lambda split: sum(part.points for part in split), default=())

    def _as_one(self, keep: Faces) -> list[_Part]:
        """The combinations that use all of these dice."""
        hand = self.named(keep)
        parts = (
            _Part(self._points(combination, dice), dice, combination)
            for combination in self.combinations
            if combination.pattern.may_take(len(keep))
            for dice in combination.matches(hand, self.face_values, Occasion())
            if len(dice) == len(keep)
        )
        return [part for part in parts if part.points]

    def _points(self, combination: Combination, dice: Faces) -> int:
        size, points = combination.pattern.set_size, combination.points
        if self.triple_ones is not None and dice[0] == "1":
            if size == _TRIPLE:
                return self.triple_ones
            if size > _TRIPLE and points.basis is Basis.FACE:
                triples = (
                    each.points.amount for each in self.combinations if each.pattern.set_size == _TRIPLE
                )
                return self.triple_ones * points.amount // (next(triples) or _USUAL_TRIPLE_POINTS)
        return points.pay(dice, dice, self.face_values)

    @cached_method
    def _described(self, keep: Faces) -> Score:
        """Dice of one face that score in the same way are named together, as in "two 5s"."""
        named: list[tuple[int, str]] = []
        alike: dict[tuple[str, str], list[_Part]] = {}
        for part in sorted(self._best_split(keep), key=lambda part: part.dice):
            if len(set(part.dice)) == 1 and not part.combination.own_title:
                alike.setdefault((part.dice[0], part.combination.name), []).append(part)
            else:
                named.append((part.points, part.combination.title))
        for group in alike.values():
            dice = tuple(face for part in group for face in part.dice)
            name = self.face_in_words(dice[0]) if self.declared.face_names else ""
            named.append((sum(part.points for part in group), alike_in_words(dice, name)))
        named.sort(key=lambda each: -each[0])
        return Score(sum(points for points, _ in named), joined(" + ", (name for _, name in named)))


def _explain_points(combination: Combination) -> Message:
    dice, points = combination.needs, combination.points
    if dice == "anything" and points.basis is Basis.SUM:
        return say("each die counts its face")
    if " " in dice or dice == "anything":
        return say("{points} for {dice}", points=points.in_words, dice=dice)
    return say("{points} for each {face}", points=points.in_words, face=dice)
