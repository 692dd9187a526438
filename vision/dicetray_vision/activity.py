"""Cheap signs of life in a frame: change, and hands. Both work on a thumbnail."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from dicetray_vision.closeups import resized
from dicetray_vision.finder import Spot
from dicetray_vision.reading import Picture

THUMBNAIL_PIXELS = 160 * 90
FURNITURE_AFTER = 30.0
"""Seconds for which a "hand" may lie unmoved before it is taken for part of the table."""

Mask = NDArray[np.bool_]
Thumbnail = NDArray[np.float32]


def thumbnail(frame: Picture) -> Thumbnail:
    height, width = frame.shape[:2]
    scale = min(1, math.sqrt(THUMBNAIL_PIXELS / (width * height)))
    return resized(frame, max(1, round(width * scale)), max(1, round(height * scale))).astype(np.float32)


def _median(values: np.ndarray) -> np.ndarray:
    return np.asarray(np.partition(values, values.shape[-1] // 2)[..., values.shape[-1] // 2])


def changed(before: Thumbnail, after: Thumbnail) -> Mask:
    """Where they differ by more than noise, once exposure, white balance and flicker are taken out."""
    gain = _median(((after[::6, ::6] + 4) / (before[::6, ::6] + 4)).reshape(-1, 3).T)
    difference = cv2.transform(
        cv2.absdiff(cv2.transform(before, np.diag(gain)), after), np.full((1, 3), 1 / 3)
    )
    return np.asarray(difference > min(7 + 5 * float(_median(difference[::4, ::4].ravel())), 30))


class Hands:
    """Where hands are. A skin-coloured table is none, since it was there all along."""

    def __init__(self, first: Thumbnail, frame_width: int, t: float) -> None:
        self._backdrop = first.copy()
        self._scale = first.shape[1] / frame_width
        self._since = t
        self.mask: Mask = np.zeros(first.shape[:2], bool)
        self._distance = np.full(first.shape[:2], np.inf, np.float32)

    @property
    def in_view(self) -> bool:
        return bool(self.mask.any())

    def update(self, small: Thumbnail, skin: Mask, t: float, quiet: bool) -> None:
        found = cv2.resize(skin.astype(np.uint8), small.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        if not quiet:
            self._since = t
        elif t - self._since > FURNITURE_AFTER or not self.in_view:
            keep = (found > 0) & (t - self._since <= FURNITURE_AFTER)
            self._backdrop = np.where(keep[..., None], self._backdrop, small)
        if found.any():
            found = cv2.morphologyEx(found * changed(self._backdrop, small), cv2.MORPH_OPEN, np.ones((3, 3)))
        self.mask = (found > 0) & (found.mean() > 0.004)
        self._distance[:] = cv2.distanceTransform((~self.mask).astype(np.uint8), cv2.DIST_L2, 3)

    def near(self, spot: Spot, edges: float) -> bool:
        height, width = self.mask.shape
        x, y = (
            min(max(int(at * self._scale), 0), side - 1) for at, side in ((spot.x, width), (spot.y, height))
        )
        return bool(self._distance[y, x] <= edges * spot.size * self._scale)

    def elsewhere(self, change: Mask) -> Mask:
        """The change that no hand explains."""
        return np.asarray(change & (self._distance > 0.12 * max(change.shape)))
