"""A turn in which any dice may be kept and the rest thrown again, solved from what each hand is worth.

`Tree` gives the same, but this is five times as fast, and a scorecard has up to a million such turns.
"""

import math
from collections import Counter
from functools import lru_cache

import numpy as np

from dicetray_scorer.moves import Faces
from dicetray_scorer.odds.advice import SAME_TO_DIGITS
from dicetray_scorer.odds.arrays import Array
from dicetray_scorer.rules import Rules


class Rerolls:
    """Worths have a row for each hand or keep, and a column, or lane, for each turn that is solved at once.

    Faces are always sorted. The keeps rise in size, so that they end with the hands: to keep all is to stand.
    """

    def __init__(self, rules: Rules) -> None:
        count = rules.handful.count
        by_size = [list(throw_chances(rules, size)) for size in range(count + 1)]
        self.hands = by_size[-1]
        self.keeps = [keep for keeps in by_size for keep in keeps]
        self.row_of_hand = {hand: row for row, hand in enumerate(self.hands)}
        self.row_of_keep = {keep: row for row, keep in enumerate(self.keeps)}
        self._sizes = [slice(self.row_of_keep[each[0]], self.row_of_keep[each[-1]] + 1) for each in by_size]
        self._one_fewer = [np.array([self._without_one(keep) for keep in keeps]).T for keeps in by_size[1:]]
        one_more = np.zeros((len(self.keeps) - len(self.hands), len(self.keeps)))
        for row, keep in enumerate(self.keeps[: len(one_more)]):
            for face, chance in rules.face_chances.items():
                one_more[row, self.row_of_keep[tuple(sorted((*keep, face)))]] = chance
        self._one_more = [one_more[self._sizes[size], self._sizes[size + 1]].copy() for size in range(count)]
        self.first_throw = np.array([*throw_chances(rules, count).values()])

    def after_keeping(self, hands: Array) -> Array:
        """The mean worth of each keep, when the other dice are thrown for the last time, one by one."""
        keeps = np.empty((len(self.keeps), hands.shape[1]))
        keeps[self._sizes[-1]] = hands
        for size in reversed(range(len(self._one_more))):
            np.matmul(self._one_more[size], keeps[self._sizes[size + 1]], out=keeps[self._sizes[size]])
        return keeps

    def with_throws_left(self, hands: Array, throws: int, cost: float = 0) -> Array:
        """The worth of each hand, when the player may throw so many more times, each at this cost."""
        for _ in range(throws):
            best = self.after_keeping(hands)
            if cost:
                best[: -len(hands)] -= cost
            # The best keep among some dice is all of them, or the best among all but one.
            for rows, smaller in zip(self._sizes[1:], self._one_fewer, strict=True):
                for without_one in smaller:
                    np.maximum(best[rows], best[without_one], out=best[rows])
            hands = best[self._sizes[-1]]
        return hands

    def turn(self, hands: Array, throws: int) -> Array:
        """The mean worth of a whole turn, in each lane."""
        return np.asarray(self.first_throw @ self.with_throws_left(hands, throws - 1))

    def choices(self, hands: Array, throws: int, cost: float) -> dict[Faces, float]:
        """The worth of each keep with so many throws left, given that of each final hand in a single lane."""
        keeps = self.after_keeping(self.with_throws_left(hands[:, None], throws - 1, cost)) - cost
        return dict(zip(self.keeps, keeps[:, 0].tolist(), strict=True))

    def final_hands(self, hands: Array, throws: int) -> Array:
        """The chance of ending with each hand, for a player who plays for these worths."""
        from_keeps = self.after_keeping(np.eye(len(hands))).T
        chances = self.first_throw[:, None].repeat(hands.shape[1], axis=1)
        for left in reversed(range(1, throws)):
            keeps = np.zeros((len(self.keeps), hands.shape[1]))
            np.add.at(keeps, (self._best_keeps(hands, left), np.arange(hands.shape[1])), chances)
            chances = from_keeps @ keeps
        return chances

    def _best_keeps(self, hands: Array, throws: int) -> Array:
        """The row of the best keep, by hand and lane. Fewer dice are kept only if that is worth more."""
        best = self.after_keeping(self.with_throws_left(hands, throws - 1))
        best[self._sizes[-1]] = with_tie_break(hands)
        best = best.round(SAME_TO_DIGITS)
        chosen = np.arange(len(self.keeps))[:, None].repeat(hands.shape[1], axis=1)
        for rows, smaller in zip(self._sizes[1:], self._one_fewer, strict=True):
            for without_one in smaller:
                better = best[without_one] > best[rows]
                np.copyto(best[rows], best[without_one], where=better)
                np.copyto(chosen[rows], chosen[without_one], where=better)
        return chosen[self._sizes[-1]]

    def _without_one(self, keep: Faces) -> list[int]:
        return [self.row_of_keep[keep[:place] + keep[place + 1 :]] for place in range(len(keep))]


def with_tie_break(standing: Array) -> Array:
    """The worth of standing and a trace more, so that nobody throws for nothing while they have a chance."""
    return np.asarray(standing + 1e-7 * abs(standing))


@lru_cache(maxsize=64)
def throw_chances(rules: Rules, count: int) -> dict[Faces, float]:
    """Every throw of so many dice, sorted, with the chance of its faces in any order."""
    chances = rules.face_chances
    return {
        throw: math.factorial(count)
        * math.prod(chances[face] ** n / math.factorial(n) for face, n in Counter(throw).items())
        for throw in rules.handful.throws(count)
    }
