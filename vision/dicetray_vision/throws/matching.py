"""Pairing the rows of a table of costs with its columns."""

import numpy as np

from dicetray_vision.reading.classifier import Floats


def cheapest_pairs(costs: Floats, limit: float) -> dict[int, int]:
    """The column of each row that has one left below the limit. The cheapest pairs are made first."""
    pairs: dict[int, int] = {}
    rows, columns = np.nonzero(costs < limit)
    for at in np.argsort(costs[rows, columns], kind="stable"):
        row, column = int(rows[at]), int(columns[at])
        if row not in pairs and column not in pairs.values():
            pairs[row] = column
    return pairs
