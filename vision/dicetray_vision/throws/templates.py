"""Whether a thing still looks as it did, and where it has drifted to."""

import cv2
import numpy as np

from dicetray_vision.closeups import close_up
from dicetray_vision.dice import Picture
from dicetray_vision.reading.finder import Detection

PATCH, SLACK = 24, 4
SPAN = 1.3
"""Die edges across the patch."""
ALIKE = 0.9
"""The correlation from which two patches show the same thing. Brightness and contrast do not change it."""
MAYBE_SHADED = 0.5
"""From this correlation up, the difference may be the edge of a shadow."""


class Template:
    def __init__(self, frame: Picture, at: Detection) -> None:
        self.at = at
        self._patch = _cut(frame, at, PATCH)

    def follow(self, frame: Picture) -> float:
        """How alike the best match near its place is. If that is `ALIKE`, it moves there."""
        around = _cut(frame, self.at, PATCH + 2 * SLACK)
        _, likeness, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(around, self._patch, cv2.TM_CCOEFF_NORMED))
        if MAYBE_SHADED < likeness < ALIKE:
            details = cv2.matchTemplate(
                _detail(around), _detail(self._patch)[2:-2, 2:-2], cv2.TM_CCOEFF_NORMED
            )
            _, likeness, _, (x, y) = cv2.minMaxLoc(details[2:-2, 2:-2])
        if likeness > ALIKE:
            pixel = self.at.size * SPAN / PATCH
            self.move((x - SLACK) * pixel, (y - SLACK) * pixel)
        return likeness

    def move(self, right: float, down: float) -> None:
        self.at = Detection(self.at.x + right, self.at.y + down, self.at.size, self.at.score)


def _cut(frame: Picture, at: Detection, pixels: int) -> np.ndarray:
    return cv2.GaussianBlur(close_up(frame, at.x, at.y, at.size * SPAN * pixels / PATCH, pixels), (3, 3), 0)


def _detail(patch: np.ndarray) -> np.ndarray:
    """Each pixel against its surroundings, which a shadow darkens alike."""
    levels = np.log(patch + np.float32(8))
    return np.asarray(levels - cv2.blur(levels, (5, 5)))
