"""The cheapest sign of life in a frame: change in its thumbnail."""

import math

import numpy as np

from dicetray_vision.closeups import resized
from dicetray_vision.dice import Picture
from dicetray_vision.filters import Mask

THUMBNAIL_PIXELS = 128 * 72
LEAST_CHANGE, MOST_NOISE = 8, 30
"""Grey levels. What counts as change rises from the first to the second with the picture's noise."""


def thumbnail(frame: Picture) -> Picture:
    """Each pixel is the mean of 16 of the frame's, which is nearly as clean as the mean of them all."""
    height, width = frame.shape[:2]
    scale = min(1, math.sqrt(THUMBNAIL_PIXELS / (width * height)))
    return resized(frame, max(1, round(width * scale)), max(1, round(height * scale)), samples=4)


def _quantile(values: np.ndarray, share: float) -> np.ndarray:
    """Several times quicker than numpy's own, which a still tray would feel."""
    rank = int(share * values.shape[-1])
    return np.asarray(np.partition(values, rank)[..., rank])


def relit(before: Picture, after: Picture) -> Picture:
    """The earlier picture with the later one's exposure, white balance and flicker."""
    gain = _quantile(((after[::6, ::6] + 4.0) / (before[::6, ::6] + 4.0)).reshape(-1, 3).T, 0.5)
    tables = (gain[:, None] * (np.arange(256) + 4) - 3.5).clip(0, 255).astype(np.uint8)
    return np.stack([table.take(before[..., channel]) for channel, table in enumerate(tables)], 2)


def brightness(picture: np.ndarray) -> np.ndarray:
    """The sum of the channels. Numpy's own sum is slow along so short an axis."""
    return np.asarray(picture[..., 0].astype(np.float32) + picture[..., 1] + picture[..., 2])


def difference(one: Picture, other: Picture) -> Picture:
    return np.asarray(np.maximum(one, other) - np.minimum(one, other))


def changed(before: Picture, after: Picture) -> Mask:
    """Where they differ by more than light and noise."""
    if before is after:
        return np.zeros(after.shape[:2], bool)
    change = np.rint(brightness(difference(before, after)) / 3)
    if change.max() > LEAST_CHANGE:  # A still tray is spared this.
        change = np.rint(brightness(difference(relit(before, after), after)) / 3)
    noise = float(_quantile(change[::4, ::4].ravel(), 0.25))
    return np.asarray(change > min(LEAST_CHANGE + 5 * noise, MOST_NOISE))
