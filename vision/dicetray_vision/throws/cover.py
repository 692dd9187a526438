"""What covers the table: a hand, a glove, a sleeve or a cup."""

from collections.abc import Callable, Sequence

import numpy as np

from dicetray_vision.dice import Picture
from dicetray_vision.filters import Mask, blurred, opened, patches, stretched
from dicetray_vision.reading.finder import Detection
from dicetray_vision.throws.activity import brightness, changed, relit

SMALLEST = 0.004
"""Of the picture. A patch that does not reach in from its edge must be five times this."""
OTHER_HUE, DARKEST = 0.13, 0.4
"""A shadow changes brightness but hardly hue, unless it leaves less than this share of the light."""
SAME_PATTERN = 0.6
"""The correlation from which a patch shows the same fine detail as before."""
PALM = 4
"""A hand covers more than this many dice, which their own long shadows do not."""
MOSTLY = 0.2
"""The share of a supposed hand that must differ from the bare table."""
CALM, RESTLESS, FURNITURE = 0.3, 1.5, 6.0
"""Seconds after which the view is taken as the bare table: if all is still, if only no hand is seen, and if
a supposed hand has not moved."""
VIEW_MOVED = 0.4
"""A supposed hand that covers this share of the picture and is calm comes from the camera's having moved."""


class Cover:
    """Only what is new can cover the table, so a table with the colour of skin is no hand."""

    def __init__(self, first: Picture, scale: float, t: float) -> None:
        self.backdrop, self._scale = first, scale
        self._earlier: Picture | None = None
        """The backdrop before its last large change, which may have been a hand that lay still."""
        self.mask: Mask = np.zeros(first.shape[:2], bool)
        self._new = self._dice = self._dice_then = self.mask
        self._taken = self._stirred = self._hand_moved = t

    def update(
        self, small: Picture, find: Callable[[Picture, Picture], Mask], dice: Sequence[Detection]
    ) -> None:
        """`find` runs the hand network, which is needed only when something new is in view."""
        rows, columns = np.ogrid[: len(small), : small.shape[1]]
        self._dice, self._new = np.zeros_like(self.mask), changed(self.backdrop, small)
        for die in dice:
            x, y, radius = (round(each * self._scale) for each in (die.x, die.y, 0.8 * die.size))
            self._dice |= (columns - x) ** 2 <= radius**2 - (rows - y) ** 2
        if self._earlier is not None and self._new.any():
            self._new &= changed(self._earlier, small)
        new = self._new & ~self._dice & ~self._dice_then
        was, self.mask = self.mask, np.zeros_like(new)
        if new.mean() > SMALLEST:
            seen = stretched(find(small, self.backdrop), new.shape)
            other_colour, shaded = _against(relit(self.backdrop, small), small)
            # The networks lose a hand now and then, but it has not gone until the table shows again.
            palm = PALM * max(((die.size * self._scale) ** 2 for die in dice), default=0)
            foreign = new & (other_colour | (was & ~shaded & (was.sum() > palm)))
            found = _without_dice(_mostly_new(seen & ~shaded, new) | _reaching_in(foreign), self._dice, palm)
            self.mask = found & (found.mean() > SMALLEST)

    def age(self, small: Picture, moving: Mask, t: float) -> None:
        """Takes the view as the bare table when it has been so for long enough."""
        self._stirred = t if moving.any() else self._stirred
        if not self.mask.any() or (moving & self.mask).mean() > SMALLEST / 4:
            self._hand_moved = t
        bare = not self.mask.any() and (t - self._stirred > CALM or t - self._taken > RESTLESS)
        if bare or t - self._hand_moved > (CALM if self.mask.mean() > VIEW_MOVED else FURNITURE):
            if self._new.mean() > 5 * SMALLEST:
                self._earlier = self.backdrop
            self.backdrop, self._dice_then, self._taken = small, self._dice, t
            self.mask = self._new = np.zeros_like(self.mask)


def _against(before: Picture, after: Picture) -> tuple[Mask, Mask]:
    """Where the colour has changed, and where the table's pattern still shows, as it does in a shadow."""
    then, now = (each + np.float32(10) for each in (before, after))
    light_then, light_now = brightness(then), brightness(now)
    hue = brightness(abs(now / light_now[..., None] - then / light_then[..., None]))
    one, other = (levels - blurred(levels, [1] * 3) for levels in map(np.log, (light_then, light_now)))
    both, first, second = (blurred(each, [1] * 7) for each in (one * other, one * one, other * other))
    shaded = both > SAME_PATTERN * np.sqrt(abs(first * second)) + 1e-5
    return (hue > OTHER_HUE) & (light_now > DARKEST * light_then), shaded


def _reaching_in(foreign: Mask) -> Mask:
    """Large patches of another colour, such as a sleeve or a cup, which the networks do not know."""
    parts = patches(opened(foreign))
    areas = np.bincount(parts.ravel())
    is_at_an_edge = areas > np.bincount(parts[2:-2, 2:-2].ravel(), None, len(areas))
    large = areas > SMALLEST * foreign.size * np.where(is_at_an_edge, 1, 5)
    return np.asarray(large[parts] & (parts > 0))


def _mostly_new(seen: Mask, new: Mask) -> Mask:
    """What the networks call a hand, where that is new; and all of it, if part is the floor's colour."""
    parts = patches(seen)
    share = np.bincount(parts.ravel(), new.ravel()) / np.bincount(parts.ravel()).clip(1)
    return opened(seen & (new | (share > MOSTLY)[parts]))


def _without_dice(found: Mask, dice: Mask, palm: float) -> Mask:
    """A patch on a die that is smaller than a palm is only the die and its shadow."""
    parts = patches(found)
    areas = np.bincount(parts.ravel())
    is_a_die = (areas < palm) & (np.bincount(parts[dice], None, len(areas)) > 0)
    return np.asarray(found & ~is_a_die[parts])
