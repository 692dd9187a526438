"""What a turn's result is worth in its round, when each later player also plays for that round alone.

A lane stands for the hand to beat so far, by its level. One more lane stands for there being none yet.
"""

from bisect import bisect_left
from functools import cached_property, lru_cache

import numpy as np

from dicetray_scorer.odds.arrays import Array
from dicetray_scorer.odds.tree import Tree
from dicetray_scorer.outcome import Effect
from dicetray_scorer.turn import Turn

_TIE_BREAK = 1e-8
"""Between moves that are equally good for the round, a player takes the one with the better hands."""
_BEYOND = {Effect.WINS_GAME: 2, Effect.WINS_ROUND: 1, Effect.LOSES_ROUND: -1, Effect.CANNOT_WIN: -1}


class Ranking:
    """The results of a turn, from the worst to the best."""

    def __init__(self, opening: Turn) -> None:
        self.tree = tree = Tree(opening)
        self.sign: int = opening.rules.rank(1)[0]
        """-1 where the fewest points win, or else 1."""
        self.gains = self.sign * tree.points
        self.levels = sorted({result.rank for result in tree.results})
        self.level = np.array([self.level_of(result.rank) for result in tree.results])
        self.lanes = np.arange(len(self.levels) + 1)
        self.beyond = np.array(
            [_BEYOND.get(result.effect, 0) if result.effect else 0 for result in tree.results]
        )
        """Above 0 for a result that wins whatever its rank, and below for one that loses."""
        self.standing = np.where(self.beyond, self.beyond * len(self.levels), self.level)

    @cached_property
    def chances(self) -> Array:
        """Of each result, in a turn that is played for the best points."""
        return self.tree.endings(self.gains)[:, 0]

    @property
    def mean_and_variance(self) -> tuple[float, float]:
        mean = float(self.chances @ self.tree.points)
        return mean, float(self.chances @ (self.tree.points - mean) ** 2)

    def level_of(self, rank: tuple[int, ...]) -> int:
        return bisect_left(self.levels, rank)

    def tie_broken(self, worths: Array) -> Array:
        """The same worths, with a trace added to the better hands."""
        ranks = np.unique(self.standing, return_inverse=True)[1]
        return np.asarray(worths + _TIE_BREAK * ((self.beyond > 0) + ranks / (100 * len(ranks)))[:, None])

    def endings(self, worths: Array) -> Array:
        return self.tree.endings(self.tie_broken(worths))


ranking_of = lru_cache(maxsize=32)(Ranking)


@lru_cache(maxsize=64)
def safety(hands: Ranking, later: int, last_chips: bool) -> Array:
    """The chance not to pay as the lowest, by result and lane, with so many players still to come.

    `last_chips` means that all are on their last chip and all hands so far tie, so that perhaps nobody pays.
    """
    outright, lowest_pays = _after(hands, later, last_chips)
    is_lowest, beyond = hands.level[:, None] <= hands.lanes, hands.beyond[:, None]
    return np.where(beyond, beyond > 0, 1 - outright - is_lowest * lowest_pays)


@lru_cache(maxsize=64)
def best_chance(hands: Ranking, later: int, ties_count: bool) -> Array:
    """The chance to have the best hand, by result and lane, with so many players still to come."""
    leads = hands.level[:, None] + ties_count > np.r_[hands.lanes[:-1], -1]
    chances = leads * _unmatched(hands, later, ties_count)[hands.level, None]
    return np.where(hands.beyond[:, None], hands.beyond[:, None] > 0, chances)


def _after(hands: Ranking, later: int, last_chips: bool) -> Array:
    """`_ending`, by the hand that has just been made and the lane before it."""
    level, lanes = hands.level[:, None], hands.lanes
    lowest = np.minimum(level, lanes)
    if not last_chips:
        return _ending(hands, later, False)[:, lowest]
    tied = (level == lanes) | (lanes == lanes[-1])
    return np.where(tied, _ending(hands, later, True)[:, lowest], _ending(hands, later, False)[:, lowest])


@lru_cache(maxsize=128)
def _ending(hands: Ranking, to_play: int, last_chips: bool) -> Array:
    """By lane: the chance that someone will win outright, and that the lowest hand so far pays as such."""
    if not to_play:
        return np.outer([0.0, not last_chips], np.ones(len(hands.lanes)))
    finals = hands.endings(safety(hands, to_play - 1, last_chips))
    outright, lowest_pays = _after(hands, to_play - 1, last_chips) * finals * (hands.beyond == 0)[:, None]
    still_lowest = hands.level[:, None] >= hands.lanes
    return np.array(
        [(hands.beyond > 0) @ finals + outright.sum(axis=0), (lowest_pays * still_lowest).sum(axis=0)]
    )


@lru_cache(maxsize=64)
def _unmatched(hands: Ranking, to_play: int, ties_count: bool) -> Array:
    """By lane: the chance that the best hand so far holds against all who are still to play."""
    if not to_play:
        return np.ones(len(hands.lanes))
    finals = hands.endings(best_chance(hands, to_play - 1, ties_count))
    falls_short = hands.standing[:, None] < hands.lanes + ties_count
    return np.asarray((finals * falls_short).sum(axis=0) * _unmatched(hands, to_play - 1, ties_count))
