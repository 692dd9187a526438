"""Drawing batches. Most samples are easy and teach nothing, so hard ones are drawn more often."""

from collections.abc import Callable, Sequence

import numpy as np

from dicetray_training.scenes.colours import Rng

Batch = dict[str, np.ndarray]
EASIEST, HARDEST = 0.3, 3.0
"""The limits of a sample's weight, against its pool's mean. A wrong label would otherwise take over."""


class Sampler:
    def __init__(
        self,
        pools: Sequence[tuple[np.ndarray, int]],
        weights: np.ndarray,
        make: Callable[[Rng, np.ndarray], Batch],
    ) -> None:
        """Each pool is a mask over the samples, and how many of them go into a batch."""
        self._pools = [(np.flatnonzero(members), count) for members, count in pools if members.any()]
        self._weights, self._make = weights.astype(float), make
        self._losses = np.full(len(weights), np.nan)
        self._drawn = np.zeros(0, int)

    def batch(self, rng: Rng) -> Batch:
        self._drawn = np.concatenate([self._draw(rng, pool, count) for pool, count in self._pools])
        return self._make(rng, self._drawn)

    def record(self, losses: np.ndarray) -> None:
        """Takes the last batch's losses. Augmentation makes each noisy, so half of the earlier one stays."""
        self._losses[self._drawn] = np.nanmean([self._losses[self._drawn], losses], axis=0)

    def _draw(self, rng: Rng, pool: np.ndarray, count: int) -> np.ndarray:
        losses = self._losses[pool]
        mean = 1 if np.isnan(losses).all() else np.nanmean(losses)
        weights = np.nan_to_num(losses / mean, nan=HARDEST).clip(EASIEST, HARDEST) * self._weights[pool]
        return np.asarray(rng.choice(pool, count, p=weights / weights.sum()))
