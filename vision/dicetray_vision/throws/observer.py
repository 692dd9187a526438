"""Frames to observations. This is the only part of finding throws that runs the networks."""

import math
from dataclasses import replace

import numpy as np

from dicetray_vision.dice import Picture
from dicetray_vision.filters import Mask
from dicetray_vision.reading.finder import CLEAR_DETECTION, pixels_for
from dicetray_vision.reading.scanner import Scanner
from dicetray_vision.throws.activity import changed, difference, thumbnail
from dicetray_vision.throws.cover import Cover
from dicetray_vision.throws.known import READ_AGAIN_FOR, SETTLED
from dicetray_vision.throws.missed import missed_dice
from dicetray_vision.throws.observation import Observation, packed
from dicetray_vision.throws.past import Past
from dicetray_vision.throws.things import Things

# All in seconds.
AWAKE = 3.0  # Observations go on for this long after the last movement.
GLANCE = 4.0  # The finder looks at a table on which nothing seems to happen.
BREAK = 0.5  # No camera is this slow.
SEARCH_AGAIN, SEARCH_ANYWAY = 0.3, 1.0  # After a search: when things stop moving, and if they never do.

LAMP_SWITCHED_ON = 3
"""So many times brighter, the picture shows things that were there in the dark."""


class Observer:
    """For one unbroken run of frames of the same size."""

    def __init__(self, frame: Picture, t: float) -> None:
        self._small, self._frame = thumbnail(frame), frame
        self._latest = frame, self._small
        self._scale = self._small.shape[1] / frame.shape[1]
        self._cover, self._past = Cover(self._small, self._scale, t), Past(frame, self._small, t)
        self._before: Observation | None = None
        self._things = Things()
        self.t = self._stirred = self._dice_moved = self._searched = self._searched_still = t
        self._found, self._stale_for = -math.inf, 0.0

    def see(self, frame: Picture, t: float, scanner: Scanner) -> list[Observation]:
        """None while all is still. The frame's own comes last, after any second one of the frame before."""
        if frame is not self._latest[0] or frame.flags.writeable:  # A sender's pause repeats one frame.
            self._latest = frame, thumbnail(frame)
        small, elapsed, self.t = self._latest[1], t - self.t, t
        # After a break, a camera may send its last picture once more. The next one then spans the break.
        gap = elapsed + self._stale_for
        self._stale_for = elapsed if elapsed > BREAK and self._repeats(small) else 0
        moving = changed(self._small, small)
        moving &= np.count_nonzero(moving) > 1
        self._stirred = t if moving.any() else self._stirred
        if t - self._stirred > AWAKE and t - self._found < GLANCE:
            return []
        lit = bool(small.mean() > LAMP_SWITCHED_ON * (self._cover.backdrop.mean() + 4))
        is_first = lit or self._found == -math.inf
        if lit:
            self._cover, self._past = Cover(small, self._scale, t), Past(frame, small, t)
        unchanged = t - max(self._stirred, self._dice_moved) > READ_AGAIN_FOR and t - self._found < GLANCE
        shift, lost = ((0.0, 0.0), False) if unchanged else self._things.follow(frame, moving, self._scale)
        if is_first or lost or moving.any() or t - self._found >= GLANCE:
            self._find(frame, small, scanner, everywhere=is_first)
        seen = Observation(
            t,
            (),
            (len(small), small.shape[1]),
            self._scale,
            packed(self._cover.mask),
            packed(moving),
            shift,
            gap,
            self._repeats(small),
            is_first,
        )
        late = self._read_late(scanner, seen)
        self._past.small = small
        self._things.forget(seen)
        if self._is_time_to_search(moving):
            self._search(frame, scanner, seen)
        self._things.read([frame] if any(shift) else [self._frame, frame], scanner, seen, self._past)
        self._cover.age(small, moving, t)
        self._past.age(frame, self._stirred, t)
        self._small, self._frame = small, frame
        self._before = replace(seen, things=self._things.showing)
        return [*late, self._before]

    def _repeats(self, small: Picture) -> bool:
        return bool(difference(small, self._small).max() < 2)

    def _find(self, frame: Picture, small: Picture, scanner: Scanner, everywhere: bool) -> None:
        self._found = self.t
        if everywhere:
            detections = scanner.search(frame).first()
        else:
            detections = scanner.find(frame, pixels_for(frame, self._things.die_size)).detections
        if any(each.score > CLEAR_DETECTION for each in self._things.add(frame, detections, self.t)):
            self._dice_moved = self.t
        self._cover.update(small, scanner.hand_finder, self._things.dice)

    def _is_time_to_search(self, moving: Mask) -> bool:
        """The finder may have seen none of the dice, so the end of any movement calls for a search.

        One that was made while they rolled does not put that off, since they may be scooped up at once.
        """
        is_still = not moving.any()
        has_stopped = self._dice_moved < self.t and (self._dice_moved >= self._searched or is_still)
        waited = self.t - (self._searched_still if is_still and has_stopped else self._searched)
        is_due = waited >= (SEARCH_AGAIN if has_stopped else SEARCH_ANYWAY)
        return is_due and self._searched <= max(self._stirred, self._dice_moved)

    def _search(self, frame: Picture, scanner: Scanner, seen: Observation) -> None:
        self._searched, things = self.t, self._things
        self._searched_still = self._searched_still if any(seen.moving_bits) else self.t
        news = self._past.news(self.t)
        for found in missed_dice(frame, scanner, seen, news, things.settled, things.die_size):
            if things.add_missed(frame, found, self.t):
                self._dice_moved = self.t

    def _read_late(self, scanner: Scanner, seen: Observation) -> list[Observation]:
        """A slow camera may show dice at rest only once before a hand takes them. They are read after all."""
        if not (self._before and seen.gap > SETTLED):
            return []
        looks = self._things.read_taken(self._frame, scanner, self._before, seen, self._past)
        return [self._before.again(looks)] if looks else []
