"""Scaling a picture, and cutting a die out of it. This is in numpy, because a browser has no OpenCV."""

import math
from functools import lru_cache

import numpy as np

from dicetray_vision.dice import Picture

EXAMPLE_PIXELS = 96
EXAMPLE_SPAN = 2.7
"""Die edges across the crop that is kept for teaching: room to turn it any way."""
LONGEST_STEP = 1.5
"""In pixels. Samples that are further apart would skip too much."""
MOST_SAMPLES = 8
"""Along each side of a new pixel."""
_CHANNELS = np.arange(3)


def close_up(
    picture: Picture, x: float, y: float, span: float, pixels: int, turn: float = 0, mirror: bool = False
) -> Picture:
    """The square `span` wide round (x, y), turned by some radians and drawn `pixels` wide.

    Beyond its edges, the picture goes on as it ends.
    """
    samples = min(math.ceil(span / pixels / LONGEST_STEP), MOST_SAMPLES)
    steps = _sampled(span, pixels, samples) - np.float32(span / 2)
    if samples > 1 and not (turn or mirror):
        return _Grid(x + 0.5 + steps, y + 0.5 + steps, picture.shape).means(picture)
    across, down = (-steps if mirror else steps)[:, None, None], steps[:, None, None, :, None]
    cos, sin = math.cos(turn), math.sin(turn)
    xs = ((float(x) + cos * across) - sin * down).clip(0, picture.shape[1] - 1).reshape(samples**2, -1)
    ys = ((float(y) + sin * across) + cos * down).clip(0, picture.shape[0] - 1).reshape(samples**2, -1)
    channels = _averaged(picture, xs, ys) if samples > 1 else _interpolated(picture, xs[0], ys[0])
    return np.stack([each.astype(np.uint8) for each in channels], 1).reshape(pixels, pixels, 3)


def resized(picture: Picture, width: int, height: int, samples: int = 0) -> Picture:
    """Each pixel is the mean of `samples` × `samples`. By default they are enough to skip hardly any."""
    if picture.shape[:2] == (height, width):
        return picture
    samples = min(samples or max(3, round(picture.shape[1] / width)), MOST_SAMPLES)
    return _whole_grid(picture.shape, width, height, samples).means(picture)


def _sampled(length: float, pixels: int, samples: int) -> np.ndarray:
    """A row of places for each sample of a pixel. They span at least one old pixel, and so interpolate."""
    step = length / pixels
    offsets = ((np.arange(samples) + 0.5) / samples - 0.5) * max(step, 1)
    return np.asarray((np.arange(pixels) + 0.5) * step + offsets[:, None], np.float32)


class _Grid:
    """Samples in whole rows and columns, which are several times quicker to take than turned ones."""

    def __init__(self, xs: np.ndarray, ys: np.ndarray, shape: tuple[int, ...]) -> None:
        columns = 3 * xs.astype(np.intp).clip(0, shape[1] - 1)
        self._rows = ys.astype(np.intp).clip(0, shape[0] - 1)
        self._part = slice(columns.min(), columns.max() + 3)
        self._places = (columns[..., None] - self._part.start + _CHANNELS).reshape(len(columns), -1)

    def means(self, picture: Picture) -> Picture:
        levels, count = picture.reshape(len(picture), -1), len(self._rows) * len(self._places)
        down = levels[self._rows[0], self._part].astype(np.uint16)
        for rows in self._rows[1:]:
            down += levels[rows, self._part]
        sums = down.take(self._places[0], 1) + np.uint16(count // 2)
        for places in self._places[1:]:
            sums += down.take(places, 1)
        sums //= count
        return np.asarray(sums, np.uint8).reshape(len(sums), -1, 3)


@lru_cache(maxsize=8)
def _whole_grid(shape: tuple[int, ...], width: int, height: int, samples: int) -> _Grid:
    return _Grid(_sampled(shape[1], width, samples), _sampled(shape[0], height, samples), shape)


def _averaged(picture: Picture, xs: np.ndarray, ys: np.ndarray) -> list[np.ndarray]:
    """Each row of `xs` and `ys` has one sample for every new pixel."""
    places = (ys + 0.5).astype(np.int32) * picture.shape[1] + (xs + 0.5).astype(np.int32)
    return [(each.sum(0, np.uint16) + len(xs) // 2) // len(xs) for each in _channels_at(picture, places)]


def _interpolated(picture: Picture, x: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
    """A corner that lies beyond the picture has no weight."""
    left, top, width = np.floor(x), np.floor(y), picture.shape[1]
    corners = top.astype(np.intp) * width + left.astype(np.intp) + [[0], [1], [width], [width + 1]]
    right, down = x - left, y - top
    weights = np.stack([(1 - right) * (1 - down), right * (1 - down), (1 - right) * down, right * down])
    return [(each * weights).sum(0) + 0.5 for each in _channels_at(picture, corners)]


def _channels_at(picture: Picture, places: np.ndarray) -> list[np.ndarray]:
    levels, firsts = picture.ravel(), (3 * places).astype(np.intp, copy=False)
    return [levels[channel:].take(firsts, mode="clip") for channel in _CHANNELS]
