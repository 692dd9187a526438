"""Every throw under some rules, as plain tables of chances, points and dice left."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, zip_longest

import numpy as np

from dicetray_scorer.moves import Faces
from dicetray_scorer.odds.arrays import Array
from dicetray_scorer.odds.rerolls import throw_chances
from dicetray_scorer.turns.push_rules import PushRules

BANK = 0
"""In place of a number of dice to throw."""
LONGEST_TURN = 60_000
"""In units. Beyond it the points are rounded to a coarser unit, and figures become estimates."""
_MOST_ROUNDING = 0.01
"""The share of a throw's points, on average, that `Throws.rounded` may add or take away."""
_LEAST_RISK = 0.01
"""Stands in for the risk of a throw that cannot bust, so that a turn has a greatest length."""

Choices = tuple[tuple[int, int], ...]
"""The dice to throw next and the points gained, banking first."""


@dataclass(frozen=True, eq=False)
class Throws:
    """Throws that offer the same choices are merged into one kind. Points are in units."""

    unit: int
    exact: bool
    bust: tuple[float, ...]
    """The chance of one, with one die, two, and so on."""
    stop_at: int
    """With this much in a turn, no throw gains as much as it risks."""
    gains: Array
    left: Array
    """With `gains`, every choice that a throw can offer: the points, and the dice to throw next or `BANK`."""
    kinds: tuple[tuple[int, ...], ...]
    """The choices of each kind of throw, by their places. Banking comes first."""
    weights: Array
    """The chance of each kind, by the number of dice."""

    def units(self, points: int) -> int:
        """Rounded up."""
        return -(-points // self.unit)

    def spanning(self, units: int, longest: int = LONGEST_TURN) -> "Throws":
        """These, or the same in a unit so coarse that a turn of this length is at most `longest`."""
        return _coarser(self, -(-units // longest)) if units > longest else self

    def rounded(self, longest: int) -> "Throws":
        """These in the coarsest unit that hardly changes them, such as 50 where a 1 scores 101.

        A throw counts for at most `longest` units here, or one huge prize would hide the error in the rest.
        """
        chances, gains = self.weights.sum(axis=0), np.minimum(self.banked, longest)
        times = np.arange(1, longest + 1)[:, None]
        errors = abs(np.maximum(1, np.rint(gains / times)) * times - gains) @ chances
        coarsest = int(times[errors <= _MOST_ROUNDING * (gains @ chances)].max())
        return _coarser(self, coarsest) if coarsest > 1 else self

    @property
    def handful(self) -> int:
        return len(self.bust)

    @cached_property
    def biggest(self) -> int:
        return int(self.gains.max(initial=0))

    @cached_property
    def banked(self) -> Array:
        """What banking gains, by kind."""
        return np.asarray(self.gains[[kind[0] for kind in self.kinds]])

    @cached_property
    def in_a_row(self) -> tuple[Array, Array]:
        """The choices of all kinds end to end, and where each kind begins."""
        return np.array([*chain(*self.kinds)], int), np.cumsum([0, *map(len, self.kinds)])[:-1]

    @cached_property
    def by_place(self) -> tuple[list[Array], Array]:
        """The first choice of each kind, the second of each that has one, and so on; and their `weights`.

        The kinds with the most choices come first, so that each array stands for the first so many kinds.
        """
        order = sorted(range(len(self.kinds)), key=lambda kind: -len(self.kinds[kind]))
        places = zip_longest(*(self.kinds[kind] for kind in order))
        choices = [np.array([each for each in place if each is not None]) for place in places]
        return choices, self.weights[:, order].copy()


@lru_cache(maxsize=16)
def throws_under(rules: PushRules, grain: int = 0) -> Throws:
    """The unit divides `grain` as well as all points."""
    handful = rules.handful
    chances: dict[Choices, Array] = defaultdict(lambda: np.zeros(handful.count))
    for dice in range(1, handful.count + 1):
        for faces, chance in throw_chances(rules, dice).items():
            chances[_choices(faces, rules)][dice - 1] += chance
    bust = chances.pop((), np.zeros(handful.count))
    place = {choice: place for place, choice in enumerate(sorted({*chain(*chances)}))}
    kinds = tuple(tuple(map(place.__getitem__, choices)) for choices in chances)
    weights = np.reshape(list(chances.values()), (-1, handful.count)).T.copy()
    left, points = np.array(list(place), np.int64).reshape(-1, 2).T
    mean_gains = weights @ points[[kind[0] for kind in kinds]]
    stop_at = math.ceil((mean_gains / np.where(bust, bust, _LEAST_RISK)).max())
    unit = math.gcd(grain, *map(int, points)) or 1
    return Throws(unit, True, tuple(bust.tolist()), -(-stop_at // unit), points // unit, left, kinds, weights)


@lru_cache(maxsize=16)
def _coarser(throws: Throws, times: int) -> Throws:
    gains = np.maximum(1, np.rint(throws.gains / times)).astype(np.int64)
    return replace(
        throws, unit=throws.unit * times, exact=False, stop_at=throws.stop_at // times + 1, gains=gains
    )


def _choices(faces: Faces, rules: PushRules) -> Choices:
    keeps = rules.keeps(faces)
    if not keeps:
        return ()
    choices = {(rules.dice_after(len(faces), len(keep)), score.points) for keep, score in keeps.items()}
    throwing = sorted(choice for choice in choices if choice[0])
    if not (rules.final_round or rules.exact_target):  # Only under these can it pay to make fewer points.
        throwing = list(dict(throwing).items())
    return ((BANK, max(points for _, points in choices)), *throwing)
