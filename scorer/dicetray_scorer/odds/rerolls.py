"""A turn in which any dice may be kept and the rest thrown again, solved from what each hand is worth.

`Tree` gives the same, but this is five times as fast, and a scorecard has up to a million such turns.
"""

import math
from collections import Counter
from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np

from dicetray_scorer.moves import Faces
from dicetray_scorer.odds.advice import SAME_TO_DIGITS
from dicetray_scorer.odds.arrays import Array
from dicetray_scorer.rules import Rules

Sides = tuple[tuple[str, float], ...]
"""Each face of a die, with its chance."""


class Rerolls:
    """Worths have a row for each hand or keep, and a column, or lane, for each turn that is solved at once.

    Faces are always sorted. The keeps rise in size, so that they end with the hands: to keep all is to stand.
    """

    def __init__(self, sides: Sides, count: int) -> None:
        faces = sorted(face for face, _ in sides)
        by_size = [list(combinations_with_replacement(faces, size)) for size in range(count + 1)]
        self.hands = by_size[-1]
        self.keeps = [keep for keeps in by_size for keep in keeps]
        self.row_of_hand = {hand: row for row, hand in enumerate(self.hands)}
        self.row_of_keep = {keep: row for row, keep in enumerate(self.keeps)}
        self._sizes = [slice(self.row_of_keep[each[0]], self.row_of_keep[each[-1]] + 1) for each in by_size]
        self._one_fewer = [np.array([self._without_one(keep) for keep in keeps]).T for keeps in by_size[1:]]
        one_more = np.zeros((len(self.keeps) - len(self.hands), len(self.keeps)))
        for row, keep in enumerate(self.keeps[: len(one_more)]):
            for face, chance in sides:
                one_more[row, self.row_of_keep[tuple(sorted((*keep, face)))]] = chance
        self._one_more = [one_more[self._sizes[size], self._sizes[size + 1]].copy() for size in range(count)]
        self.first_throw = np.array([chance_of(hand, sides) for hand in self.hands])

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
        lanes = np.arange(hands.shape[1])
        chances = np.zeros((len(self.keeps), len(lanes)))
        chances[0] = 1
        for left in reversed(range(throws)):
            thrown = self._thrown(chances)
            chances = np.zeros_like(chances)
            if left:
                np.add.at(chances, (self._best_keeps(hands, left), lanes), thrown)
        return thrown

    def _thrown(self, keeps: Array) -> Array:
        """The chance of each hand, from that of each keep."""
        chances = keeps[self._sizes[0]]
        for one_more, rows in zip(self._one_more, self._sizes[1:], strict=True):
            chances = one_more.T @ chances + keeps[rows]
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


rerolls_of = lru_cache(maxsize=8)(Rerolls)


def with_tie_break(standing: Array) -> Array:
    """The worth of standing and a trace more, so that nobody throws for nothing while they have a chance."""
    return np.asarray(standing + 1e-7 * abs(standing))


@lru_cache(maxsize=32)
def sides_of(rules: Rules) -> Sides:
    return tuple(rules.face_chances.items())


def chance_of(throw: Faces, sides: Sides) -> float:
    """The chance of throwing these faces, in any order."""
    chances, counts = dict(sides), Counter(throw).items()
    return math.factorial(len(throw)) * math.prod(
        chances[face] ** n / math.factorial(n) for face, n in counts
    )
