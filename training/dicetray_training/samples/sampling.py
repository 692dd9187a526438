"""Drawing samples, so that each sort of them has its share of the examples."""

from collections.abc import Sequence

import numpy as np

from dicetray_training.scenes.colours import Rng

Batch = dict[str, np.ndarray]


def drawn(rng: Rng, pools: Sequence[tuple[np.ndarray, int]], weights: np.ndarray, count: int) -> np.ndarray:
    """Each pool is a mask over the samples, with its share. Within a pool they are drawn by weight."""
    chances = np.zeros(len(weights))
    for members, share in pools:
        chances[members] += share * weights[members] / weights[members].sum()
    return np.asarray(rng.choice(len(weights), count, p=chances / chances.sum()))
