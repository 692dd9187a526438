"""The cheapest sign of life in a frame: change in its thumbnail."""

import math

import cv2
import numpy as np

from dicetray_vision.closeups import halved
from dicetray_vision.dice import Picture
from dicetray_vision.throws.observation import Mask

THUMBNAIL_PIXELS = 128 * 72
LEAST_CHANGE, MOST_NOISE = 8, 30
"""Grey levels. What counts as change rises from the first to the second with the picture's noise."""
_MEAN = np.full((1, 3), 1 / 3)


def thumbnail(frame: Picture) -> Picture:
    """Each pixel is the mean of 16 of the frame's, which is nearly as clean as the mean of them all."""
    height, width = frame.shape[:2]
    scale = min(1, math.sqrt(THUMBNAIL_PIXELS / (width * height)))
    size = 2 * max(1, round(width * scale)), 2 * max(1, round(height * scale))
    return halved(np.asarray(cv2.resize(frame, size), np.uint8))


def _quantile(values: np.ndarray, share: float) -> np.ndarray:
    """Several times quicker than numpy's own, which a still tray would feel."""
    rank = int(share * values.shape[-1])
    return np.asarray(np.partition(values, rank)[..., rank])


def relit(before: Picture, after: Picture) -> Picture:
    """The earlier picture with the later one's exposure, white balance and flicker."""
    gain = _quantile(((after[::6, ::6] + 4.0) / (before[::6, ::6] + 4.0)).reshape(-1, 3).T, 0.5)
    return np.asarray(cv2.transform(before, np.column_stack([np.diag(gain), 4 * (gain - 1)])), np.uint8)


def changed(before: Picture, after: Picture) -> Mask:
    """Where they differ by more than light and noise."""
    difference = cv2.transform(cv2.absdiff(before, after), _MEAN)
    if difference.max() > LEAST_CHANGE:  # A still tray is spared this.
        difference = cv2.transform(cv2.absdiff(relit(before, after), after), _MEAN)
    noise = float(_quantile(difference[::4, ::4].ravel(), 0.25))
    return np.asarray(difference > min(LEAST_CHANGE + 5 * noise, MOST_NOISE))
