"""Explaining a rest from the last one: which of the new things were thrown, and which dice the others are."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dicetray_vision.reading.classifier import Floats
from dicetray_vision.throws.evidence import FIRST_DIE, NOTHING, THROWN
from dicetray_vision.throws.expectation import Expectation
from dicetray_vision.throws.matching import cheapest_pairs

UNEXPECTED = 3.5
"""The cost of a count that the game does not allow, which is about one throw in thirty."""
NOT_KEPT = 2.5
"""The cost of taking a die for moved by hand if it cannot be kept. Such a die is picked up to be thrown."""
CLEAR_CHANCE = 0.85
"""The chance from which an explanation is scored without a question. The costs are fitted to games in which
awkward habits are 2.5 times as common as usual, so at an ordinary table this is about 0.93."""
SHARPER = 1.7
"""The power that makes such chances into those of an ordinary table."""
SETTLED = 0.0005
"""A thing that costs less than this as thrown is not weighed any further."""
MOST_OPEN = 7
"""So many things are tried both as thrown and as not, in every combination."""
EVEN = 1.0
"""About the cost at which a thing is as likely thrown as not."""
HIGHEST_COST, NEGLIGIBLE = 50, 1e-6


@dataclass(frozen=True)
class Explanation:
    columns: tuple[int, ...]
    """The column of costs that each new thing is taken for."""
    landed: frozenset[int]
    """The rows of the new things that make up the throw."""
    chance: float
    is_expected: bool = True

    @property
    def evidence(self) -> float:
        """Its weight at an ordinary table, whatever the game expects."""
        surprise = math.exp(UNEXPECTED * (not self.is_expected))
        return float(self.chance**SHARPER * surprise)

    @property
    def is_clear(self) -> bool:
        return self.chance >= CLEAR_CHANCE


def explain(
    costs: Floats, faces: Sequence[str | None], expected: Expectation, not_kept: Sequence[int]
) -> list[Explanation]:
    """The likeliest first. A face is None for a thing that was there all along, and so is in no throw.

    `not_kept` are the columns of the missing dice that a hand may have taken, and that cannot be kept.
    They and `expected` are all the say that the game has in what was thrown.
    Explanations that give the same faces are the same throw, so the likeliest stands for them all.
    """
    costs = costs.clip(0, HIGHEST_COST)
    costs[:, not_kept] += NOT_KEPT
    thrown = costs[:, THROWN]
    # The closest calls are left open, and each of the others is taken at its word.
    doubtful = sorted(np.flatnonzero(thrown > SETTLED).tolist(), key=lambda row: abs(thrown[row] - EVEN))
    open_rows, never = doubtful[:MOST_OPEN], [row for row in doubtful[MOST_OPEN:] if thrown[row] > EVEN]
    weights, ways = _weights(np.exp(-costs[open_rows].astype(float))), []
    for subset in np.flatnonzero(weights > NEGLIGIBLE * weights.max()):
        columns = _assigned(costs, [row for bit, row in enumerate(open_rows) if subset >> bit & 1] + never)
        landed = frozenset(row for row, face in enumerate(faces) if face and columns[row] == THROWN)
        is_expected = not (landed and expected.refuses(len(landed)))
        chance = weights[subset] * math.exp(-UNEXPECTED * (not is_expected))
        ways.append(Explanation(tuple(columns.tolist()), landed, float(chance), is_expected))
    throws: dict[frozenset[tuple[str | None, int]], list[Explanation]] = {}
    for way in sorted(ways, key=lambda each: -each.chance):
        throws.setdefault(frozenset(Counter(faces[row] for row in way.landed).items()), []).append(way)
    total = sum(way.chance for way in ways)
    merged = [replace(same[0], chance=sum(way.chance for way in same) / total) for same in throws.values()]
    return sorted(merged, key=lambda each: -each.chance)


def _weights(chances: Floats) -> Floats:
    """Of each subset of the things being the ones that were not thrown. A subset is the bits of its index.

    It is the sum over all the ways to take them for nothing or for missing dice, and no die for two.
    """
    bits, subsets = 1 << np.arange(len(chances)), np.arange(2 ** len(chances))[:, None]
    has = subsets & bits > 0
    unthrown = np.where(has, chances[:, NOTHING], 1).prod(1)
    for die in chances.T[FIRST_DIE:]:
        unthrown = unthrown + (has * unthrown[subsets ^ bits] * die).sum(1)
    return np.asarray(unthrown * np.where(has, 1, chances[:, THROWN]).prod(1))


def _assigned(costs: Floats, unthrown: list[int]) -> np.ndarray:
    """Each missing die can be only one of the new things."""
    columns = np.full(len(costs), THROWN)
    columns[unthrown] = NOTHING
    for row, die in cheapest_pairs(costs[unthrown, FIRST_DIE:] - costs[unthrown, NOTHING, None], 0).items():
        columns[unthrown[row]] = FIRST_DIE + die
    return columns


def in_doubt(ranked: Sequence[Explanation]) -> frozenset[int]:
    """The things to ask about, if the runner-up is close."""
    best = ranked[0]
    if best.is_clear:
        return frozenset()
    return best.landed - ranked[1].landed or ranked[1].landed - best.landed
