"""Every hand under some rules, as plain tables."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from dicetray_scorer.engines.hands import Effect, HandRules
from dicetray_scorer.odds.arrays import Array
from dicetray_scorer.odds.rerolls import Rerolls, rerolls_of, sides_of
from dicetray_scorer.outcome import Score


@dataclass(frozen=True, eq=False)
class HandTable:
    rerolls: Rerolls
    throws: int
    scores: tuple[Score, ...]
    effects: tuple[Effect | None, ...]
    levels: Array
    """The distinct points, rising."""
    level: Array
    """Each hand's place among them."""

    @property
    def points(self) -> Array:
        return np.asarray(self.levels[self.level])

    def having(self, effect: Effect | None) -> Array:
        """For each hand, whether it has this effect."""
        return self._masks[effect]

    @cached_property
    def _masks(self) -> dict[Effect | None, Array]:
        return {effect: np.array([each is effect for each in self.effects]) for effect in (None, *Effect)}

    def standing(self) -> Array:
        """Each hand's points, but for those that win or lose a round outright, which go beyond the rest."""
        wins, loses = self.having(Effect.WINS_ROUND), self.having(Effect.LOSES_ROUND)
        return np.where(wins, self.levels[-1] + 1, np.where(loses, self.levels[0] - 1, self.points))

    def first_throws(self) -> dict[Score, float]:
        """The chance of each score in a single throw. The best comes first."""
        chances: dict[Score, float] = defaultdict(float)
        for row in np.argsort(-self.standing(), kind="stable"):
            chances[self.scores[row]] += float(self.rerolls.first_throw[row])
        return dict(chances)


@lru_cache(maxsize=8)
def hands_under(rules: HandRules) -> HandTable:
    rerolls = rerolls_of(sides_of(rules), rules.handful.count)
    partial_keeps = rerolls.keeps[: -len(rerolls.hands)]
    if barred := frozenset(keep for keep in partial_keeps if not rules.may_keep(keep)):
        rerolls = rerolls_of(sides_of(rules), rules.handful.count, barred)
    scores = tuple(map(rules.score, rerolls.hands))
    levels, level = np.unique([score.points for score in scores], return_inverse=True)
    return HandTable(rerolls, rules.throws, scores, tuple(map(rules.effect, rerolls.hands)), levels, level)
