"""What covers the table: a hand, a glove, a sleeve or a cup."""

from collections.abc import Callable, Iterable

import cv2
import numpy as np

from dicetray_vision.dice import Picture
from dicetray_vision.reading.finder import Detection
from dicetray_vision.throws.activity import changed, relit
from dicetray_vision.throws.observation import Mask

SMALLEST = 0.004
"""Of the picture. A patch that does not reach in from its edge must be five times this."""
OTHER_HUE, DARKEST = 0.13, 0.4
"""A shadow changes brightness but hardly hue, unless it leaves less than this share of the light."""
CALM, RESTLESS, FURNITURE = 0.3, 1.5, 6.0
"""Seconds after which the view is taken as the bare table: if all is still, if only no hand is seen, and if
a supposed hand has not moved."""
_SPECK = np.ones((3, 3), np.uint8)


class Cover:
    """Only what is new can cover the table, so a table with the colour of skin is no hand."""

    def __init__(self, first: Picture, scale: float, t: float) -> None:
        self.backdrop, self._scale = first, scale
        self.mask: Mask = np.zeros(first.shape[:2], bool)
        self.new = self._dice = self._dice_then = self.mask
        self._taken = self._stirred = self._hand_moved = t

    def update(self, small: Picture, find: Callable[[], Mask], dice: Iterable[Detection]) -> None:
        """`find` runs the hand network, which is needed only when something new is in view."""
        circles = np.zeros(small.shape[:2], np.uint8)
        for die in dice:
            middle = round(die.x * self._scale), round(die.y * self._scale)
            cv2.circle(circles, middle, round(0.8 * die.size * self._scale), 1, cv2.FILLED)
        self._dice, self.new = circles > 0, changed(self.backdrop, small)
        new = self.new & ~self._dice
        self.mask = np.zeros_like(new)
        if (new & ~self._dice_then).mean() > SMALLEST:
            seen = cv2.resize(find().astype(np.uint8), new.shape[::-1], interpolation=cv2.INTER_NEAREST)
            found = _mostly_new(seen, new) | self._reaching_in(small, new & ~self._dice_then)
            self.mask = found & (found.mean() > SMALLEST)

    def age(self, small: Picture, moving: Mask, t: float) -> None:
        """Takes the view as the bare table when it has been so for long enough."""
        self._stirred = t if moving.any() else self._stirred
        if not self.mask.any() or (moving & self.mask).mean() > SMALLEST / 4:
            self._hand_moved = t
        bare = not self.mask.any() and (t - self._stirred > CALM or t - self._taken > RESTLESS)
        if bare or t - self._hand_moved > FURNITURE:
            self.backdrop, self._dice_then, self._taken = small, self._dice, t
            self.mask = self.new = np.zeros_like(self.mask)

    def _reaching_in(self, small: Picture, new: Mask) -> Mask:
        now, then = (each + np.float32(10) for each in (small, relit(self.backdrop, small)))
        light_now, light_then = (cv2.transform(each, np.ones((1, 3))) for each in (now, then))
        hue = cv2.transform(abs(now / light_now[..., None] - then / light_then[..., None]), np.ones((1, 3)))
        foreign = (new & (hue > OTHER_HUE) & (light_now > DARKEST * light_then)).astype(np.uint8)
        _, parts, facts, _ = cv2.connectedComponentsWithStats(
            cv2.morphologyEx(foreign, cv2.MORPH_OPEN, _SPECK)
        )
        left, top, across, down, area = facts.T
        margin = np.minimum.reduce([left, top, new.shape[1] - left - across, len(new) - top - down])
        large = area > SMALLEST * new.size * np.where(margin < 2, 1, 5)
        return np.asarray(large[parts] & (parts > 0))


def _mostly_new(seen: np.ndarray, new: Mask) -> Mask:
    """What the networks call a hand, where that is new; and all of it, if part is the floor's colour."""
    count, parts = cv2.connectedComponents(seen)
    share = np.bincount(parts.ravel(), new.ravel(), count) / np.bincount(parts.ravel(), None, count).clip(1)
    return np.asarray(cv2.morphologyEx(seen * (new | (share > 0.2)[parts]), cv2.MORPH_OPEN, _SPECK) > 0)
