"""One turn, solved backwards from what banking is worth. Every figure of this family is built on it."""

import numpy as np

from dicetray_scorer.odds.arrays import Array
from dicetray_scorer.odds.push.throws import BANK, Throws


class Turn:
    """`values[dice, total, lane]` is the worth of throwing that many dice with that total, above a bust's.

    Each lane is a turn of its own, and `banks[total, lane]` is the worth of banking there. The last total
    stands for all beyond it. A total that is never filled in is one at which the player always banks.
    """

    def __init__(self, throws: Throws, banks: Array) -> None:
        totals, lanes = banks.shape
        self.values = np.zeros((throws.handful + 1, totals, lanes))
        self.values[BANK] = banks
        self._throws = throws
        self._rows = self.values.reshape(-1, lanes)
        self._choices = throws.left * totals + throws.gains
        self._limits = throws.left * totals + totals - 1

    def fill(self, total: int, lanes: int) -> None:
        """Work out one total in the first so many lanes. The higher totals must be there already."""
        (banking, *others), weights = self._throws.by_place
        worths = self._rows[np.minimum(self._choices + total, self._limits), :lanes]
        best = worths.take(banking, axis=0)
        for choices in others:
            with_so_many = best[: len(choices)]
            np.maximum(with_so_many, worths.take(choices, axis=0), out=with_so_many)
        self.values[1:, total, :lanes] = weights @ best

    def fill_single_lane(self, horizon: int) -> None:
        """Work out every total below `horizon`. With one lane, only the number of numpy calls counts."""
        choices, starts = self._throws.in_a_row
        values = self.values.ravel()
        for total in reversed(range(horizon if len(starts) else 0)):
            worths = values[np.minimum(self._choices + total, self._limits)]
            self.values[1:, total, 0] = self._throws.weights @ np.maximum.reduceat(worths[choices], starts)

    def worth(self, dice: int, total: int) -> float:
        """In the first lane."""
        return float(self.values[dice, min(total, self.values.shape[1] - 1), 0])


def solve_turn(throws: Throws, banks: Array, horizon: int) -> Turn:
    """A single turn, whose player always banks from the total `horizon` on."""
    turn = Turn(throws, banks[:, None])
    turn.fill_single_lane(horizon)
    return turn


def with_nudged_copies(gains: Array, nudge: float | Array) -> Array:
    """Worths for a `Turn` in which each lane is followed by a copy whose banks gain a little more.

    The two differ by the nudge times the chance of banking, which is the slope that Newton's method needs.
    A bank that is worse than a bust is never made, since a player may pass.
    """
    return np.stack([gains, gains + nudge], axis=-1).clip(min=0).reshape(*gains.shape[:-1], -1)
