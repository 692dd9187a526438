"""Filters for small pictures and masks. They are in numpy, because a browser has no OpenCV."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Levels = NDArray[np.float32]
GAUSSIAN = (1, 2, 1)


def _shifted(values: np.ndarray, count: int) -> list[np.ndarray]:
    """So many copies, each a row further on. Beyond an edge the rows are mirrored."""
    reach, last = count // 2, len(values) - 1
    padded = values.take(last - abs(last - abs(np.arange(-reach, last + 1 + reach))), 0, mode="clip")
    return [padded[first : first + len(values)] for first in range(count)]


def blurred(values: np.ndarray, weights: Sequence[int]) -> Levels:
    """The weighted mean of each pixel's neighbours, down and then across."""
    levels = np.asarray(values, np.float32)
    for _ in range(2):
        rows = zip(weights, _shifted(levels, len(weights)), strict=True)
        levels = np.asarray(sum(each if weight == 1 else weight * each for weight, each in rows)).swapaxes(
            0, 1
        )
    return levels / np.float32(sum(weights) ** 2)


def dilated(values: np.ndarray) -> np.ndarray:
    """The largest of each pixel and its eight neighbours."""
    for _ in range(2):
        above, level, below = _shifted(values, 3)
        values = np.maximum(np.maximum(above, level), below).T
    return values


def opened(mask: Mask) -> Mask:
    """Without specks and thin lines."""
    return dilated(~dilated(~mask))


def stretched(mask: Mask, shape: Sequence[int]) -> Mask:
    rows, columns = (np.arange(new) * old // new for old, new in zip(mask.shape, shape, strict=True))
    return np.asarray(mask[rows][:, columns])


def patches(mask: Mask) -> NDArray[np.intp]:
    """Numbers the connected patches from 1, and leaves 0 between them. Corners connect too."""
    stride = mask.shape[1] + 1
    in_one_row = np.hstack([mask, np.zeros((len(mask), 1), bool)]).ravel()
    starts, ends = np.flatnonzero(np.diff(in_one_row, prepend=False)).reshape(-1, 2).T
    # Each run of pixels touches a range of the runs in the next row, and joins their patch.
    firsts, lasts = np.searchsorted(ends, starts + stride), np.searchsorted(starts, ends + stride, "right")
    parents = list(range(len(starts)))

    def root(run: int) -> int:
        while parents[run] != run:
            parents[run] = parents[parents[run]]
            run = parents[run]
        return run

    for run, below in enumerate(map(range, firsts.tolist(), lasts.tolist())):
        for other in below:
            parents[root(other)] = root(run)
    _, numbers = np.unique([root(run) for run in range(len(parents))], return_inverse=True)
    numbered = np.zeros(mask.shape, np.intp)
    numbered[mask] = np.repeat(numbers + 1, ends - starts)
    return numbered


def distances(mask: Mask) -> Levels:
    """From each pixel to the nearest one of a mask that is not empty."""
    columns = np.flatnonzero(mask.any(0))
    rows, part = np.arange(len(mask), dtype=np.float32)[:, None], mask[:, columns]
    above = rows - np.maximum.accumulate(np.where(part, rows, -np.inf))
    below = np.minimum.accumulate(np.where(part, rows, np.inf)[::-1])[::-1] - rows
    across = (columns[:, None] - np.arange(mask.shape[1])).astype(np.float32)
    squares = np.square(np.minimum(above, below).T)[:, :, None] + np.square(across)[:, None]
    return np.asarray(np.sqrt(squares.min(0)), np.float32)


def correlations(picture: Levels, patch: Levels) -> Levels:
    """Of the patch with the picture, at each place where it fits. Each channel's mean is taken off both."""
    height, width, channels = patch.shape
    patch, picture = (each - each.reshape(-1, channels).mean(0) for each in (patch, picture))
    windows = sliding_window_view(picture.reshape(len(picture), -1), (height, width * channels))[
        :, ::channels
    ]
    products = np.einsum("yxij,ij->yx", windows, patch.reshape(height, -1))
    sums, squares = (_window_sums(each, height, width) for each in (picture, np.square(picture)))
    spreads = (squares - np.square(sums) / (height * width)).sum(2).clip(0)
    return np.asarray(products / (np.sqrt(spreads * np.square(patch).sum()) + 1e-3), np.float32)


def _window_sums(values: Levels, *sides: int) -> np.ndarray:
    for side in sides:
        totals = values.cumsum(0)
        values = totals[side - 1 :].copy()
        values[1:] -= totals[:-side]
        values = values.swapaxes(0, 1)
    return values
