"""Whether a place in the picture still looks as it did."""

from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from dicetray_vision.closeups import close_up
from dicetray_vision.finder import Spot
from dicetray_vision.reading import Picture

PATCH, SLACK, SPAN = 24, 2, 1.3
ALIKE = 0.9


class Stamp:
    """How a place looked, to tell whether it still does. Light and a shaky camera change nothing."""

    def __init__(self, frame: Picture, spot: Spot) -> None:
        self.spot = spot
        self._patch = _cut(frame, spot, PATCH)

    def matches(self, frame: Picture, at: Spot | None = None, least: float = ALIKE) -> bool:
        """`at` asks whether another place now looks so."""
        spot = replace(at, size=self.spot.size) if at else self.spot
        around = _cut(frame, spot, PATCH + 2 * SLACK)
        return bool(cv2.matchTemplate(around, self._patch, cv2.TM_CCOEFF_NORMED).max() > least)


def one_creeps(before: Picture, after: Picture, spots: Iterable[Spot]) -> bool:
    """Too slowly for a stamp to tell, as a bone does before it topples. A shaky camera moves them all."""
    likeness = [
        cv2.matchTemplate(_cut(before, spot, PATCH), _cut(after, spot, PATCH), cv2.TM_CCOEFF_NORMED).item()
        for spot in spots
    ]
    return bool(min(likeness) < 0.95 and max(likeness) > 0.99)


def _cut(frame: Picture, spot: Spot, pixels: int) -> np.ndarray:
    patch = close_up(frame, spot.x, spot.y, spot.size * SPAN * pixels / PATCH, pixels)
    return cv2.GaussianBlur(patch, (3, 3), 0)
