"""One turn of Bones, solved backwards from what banking is worth. Every Bones figure is built on this."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicetray_scorer.games.bones import Bones
from dicetray_scorer.games.bones_scoring import BonesRules, legal_keeps
from dicetray_scorer.moves import Faces

Array = NDArray[Any]
HANDFUL = Bones.dice.count
BANK = 0
"""In place of a number of dice to throw."""
LONGEST_TURN = 60_000
"""In units. Beyond it the points are rounded to a coarser unit, and figures become estimates."""


@dataclass(frozen=True, eq=False)
class Throws:
    """Every throw under some rules, merged into kinds that offer the same choices. Points are in units."""

    unit: int
    exact: bool
    bust: tuple[float, ...]
    """The chance of one, with one to five dice."""
    plenty: int
    """With this much in a turn, no throw gains as much as it risks."""
    gains: Array
    left: Array
    """With `gains`: each kind's first choice, then the second of those that have two, and so on."""
    widths: tuple[int, ...]
    """How many kinds have a first choice, a second, and so on."""
    weights: Array
    """The chance of each kind, with one to five dice."""

    def units(self, points: int) -> int:
        """Rounded up."""
        return -(-points // self.unit)

    def spanning(self, units: int) -> "Throws":
        """These, or the same in a unit coarse enough for a turn of this length."""
        return _coarser(self, -(-units // LONGEST_TURN)) if units > LONGEST_TURN else self

    @property
    def biggest(self) -> int:
        return int(self.gains.max(initial=0))


class Turn:
    """`values[dice, total, lane]` is the worth of throwing that many dice with that total, above a bust's.

    Each lane is a turn of its own, and `banks[total, lane]` is the worth of banking there. The last total
    stands for all beyond it. A total that is never filled in is one at which the player always banks.
    """

    def __init__(self, throws: Throws, banks: Array) -> None:
        totals, lanes = banks.shape
        self.values = np.zeros((HANDFUL + 1, totals, lanes), banks.dtype)
        self.values[BANK] = banks
        self._throws = throws
        self._rows = self.values.reshape(-1, lanes)
        self._choices = throws.left * totals + throws.gains
        self._limits = throws.left * totals + totals - 1

    def fill(self, total: int, lanes: int | None = None) -> None:
        """Work out one total in the first so many lanes. The higher totals must be there already."""
        choices = self._rows[np.minimum(self._choices + total, self._limits), :lanes]
        start, *widths = self._throws.widths
        best = choices[:start]
        for width in widths:
            np.maximum(best[:width], choices[start : start + width], out=best[:width])
            start += width
        self.values[1:, total, :lanes] = (self._throws.weights @ best.view(float)).view(best.dtype)

    def worth(self, dice: int, total: int) -> float:
        """In the first lane."""
        return float(self.values[dice, min(total, self.values.shape[1] - 1), 0].real)


def solve_turn(throws: Throws, banks: Array, horizon: int) -> Turn:
    """A single turn, whose player always banks from the total `horizon` on."""
    turn = Turn(throws, banks[:, None])
    for total in reversed(range(horizon)):
        turn.fill(total)
    return turn


def counting_banks(gains: Array) -> Array:
    """Worths for a `Turn` whose values also carry the chance of banking, as their imaginary part.

    numpy orders complex numbers by their real part, so the chance follows each best choice. It is the slope
    that Newton's method needs. A bank that is worse than a bust is never made, since a player may pass.
    """
    return np.where(gains >= 0, gains + 1j, 0)


def dice_after(thrown: int, kept: int, rules: BonesRules) -> int:
    return thrown - kept or (HANDFUL if rules.hot_dice else 0)


@lru_cache(maxsize=16)
def throws_under(rules: BonesRules, grain: int = 0) -> Throws:
    """The unit divides `grain` as well as all points."""
    chances: Counter[tuple[int, tuple[tuple[int, int], ...]]] = Counter()
    for dice in range(1, HANDFUL + 1):
        for faces, ways in _distinct_throws(dice).items():
            chances[dice, _choices(faces, rules)] += ways
    kinds = sorted({choices for _, choices in chances if choices}, key=lambda each: (-len(each), each))
    weights = np.array([[chances[n, kind] / 6**n for kind in kinds] for n in range(1, HANDFUL + 1)])
    columns = [[kind[n] for kind in kinds if len(kind) > n] for n in range(max(map(len, kinds), default=1))]
    left, points = np.array([choice for column in columns for choice in column], np.int64).reshape(-1, 2).T
    bust = 1 - weights.sum(axis=1)
    plenty = math.ceil((weights @ points[: len(kinds)] / bust).max())
    unit = math.gcd(grain, *map(int, points)) or 1
    widths = tuple(map(len, columns))
    return Throws(unit, True, tuple(bust.tolist()), -(-plenty // unit), points // unit, left, widths, weights)


@lru_cache(maxsize=16)
def _coarser(throws: Throws, times: int) -> Throws:
    gains = np.maximum(1, np.rint(throws.gains / times)).astype(np.int64)
    return replace(
        throws, unit=throws.unit * times, exact=False, plenty=throws.plenty // times + 1, gains=gains
    )


@lru_cache
def _distinct_throws(dice: int) -> Counter[Faces]:
    return Counter(tuple(sorted(faces)) for faces in product(Bones.dice.faces, repeat=dice))


def _choices(faces: Faces, rules: BonesRules) -> tuple[tuple[int, int], ...]:
    """The dice to throw next and the points gained, banking first."""
    keeps = legal_keeps(faces, rules)
    if not keeps:
        return ()
    choices = {(dice_after(len(faces), len(keep), rules), score.points) for keep, score in keeps.items()}
    throwing = sorted(choice for choice in choices if choice[0])
    if not rules.final_round:  # Only with a last turn to come can it pay to stay short of the target.
        throwing = list(dict(throwing).items())
    return ((BANK, max(points for _, points in choices)), *throwing)
