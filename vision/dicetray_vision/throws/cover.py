"""What covers the table: a hand, a glove, a sleeve or a cup."""

from collections.abc import Sequence

import numpy as np

from dicetray_vision.dice import Picture
from dicetray_vision.filters import Mask, patches
from dicetray_vision.reading.finder import Detection
from dicetray_vision.reading.hand_finder import HandFinder
from dicetray_vision.throws.observation import near

SMALLEST = 0.004
"""Of the picture."""
DIE_AND_SHADOW = 4
"""Their area, in faces."""
CALM, RESTLESS, FURNITURE = 0.3, 1.5, 6.0
"""Seconds after which the view is taken as the bare table: if all is still, if only no hand is seen, and if
a supposed hand has not moved."""
VIEW_MOVED = 0.4
"""A supposed hand that covers this share of the picture and is calm comes from the camera's having moved."""


class Cover:
    """Only what is new can cover the table, so the hand network is also shown the table as it was."""

    def __init__(self, first: Picture, scale: float, t: float) -> None:
        self.backdrop, self._scale = first, scale
        self.mask: Mask = np.zeros(first.shape[:2], bool)
        self._taken = self._stirred = self._hand_moved = t

    def update(self, small: Picture, finder: HandFinder, dice: Sequence[Detection]) -> None:
        found = finder.find(small, self.backdrop)
        if dice and found.any():
            found = self._without(dice, found)
        self.mask = found & (found.mean() > SMALLEST)

    def age(self, small: Picture, moving: Mask, t: float) -> None:
        """Takes the view as the bare table when it has been so for long enough."""
        self._stirred = t if moving.any() else self._stirred
        if not self.mask.any() or (moving & self.mask).mean() > SMALLEST / 4:
            self._hand_moved = t
        bare = not self.mask.any() and (t - self._stirred > CALM or t - self._taken > RESTLESS)
        if bare or t - self._hand_moved > (CALM if self.mask.mean() > VIEW_MOVED else FURNITURE):
            self.backdrop, self.mask, self._taken = small, np.zeros_like(self.mask), t

    def _without(self, dice: Sequence[Detection], found: Mask) -> Mask:
        """A die of the colour of skin may pass for a fingertip, but is no hand if it is all of the patch."""
        parts = patches(found)
        for die in dice:
            part = parts == parts[near(die, 0, self._scale)].max(initial=0)
            if part.sum() < DIE_AND_SHADOW * (die.size * self._scale) ** 2:
                found = found & ~part
        return found
