"""Turns a sender's frames, which may come late or pause, into a steady run of frames on our clock."""

import math

import numpy as np

from dicetray_vision.closeups import resized
from dicetray_vision.dice import Picture
from dicetray_vision.throws.activity import difference

REPEAT_SECONDS = 0.1
"""A pause is filled with copies of the last picture, this far apart."""
LONGEST_FILL_SECONDS = 2.5
"""This is longer than the watcher ever waits for a rest, so more copies would tell it nothing."""
PAUSE_SECONDS = 0.4
"""A silence shorter than this is taken for a delay in the network, and not for a pause."""
SUSPECT_PAUSE_SECONDS = 5.0
"""How long to distrust a silence that began amid movement: the dice may be in the air in the last frame."""
NEW_CLOCK_SECONDS = 2.0
"""When only late frames have come for this long, the sender has started its clock again."""
MOVING_SHARE = 0.002
"""If this share of the picture changes between two frames, which is about half a die, something moved."""


class Timeline:
    """The times of the frames that it returns only go forward. In every method, `now` is our clock."""

    def __init__(self) -> None:
        self.picture: Picture | None = None
        """The latest picture that was sent."""
        self._before: Picture | None = None
        self._stamp = self._t = -math.inf
        """The time of the latest frame, on the sender's clock and on ours."""
        self._given = -math.inf
        """Our time of the last frame or copy that was handed on."""
        self._arrived = -math.inf

    def add(
        self, stamp: float, picture: Picture | None, now: float, *, may_pause: bool
    ) -> list[tuple[float, Picture]]:
        """Return the frames to hand on for this one, with copies of the last to fill a pause.

        No `picture` means that nothing has changed up to `stamp`. If `may_pause`, a gap may mean that too.
        """
        step = stamp - self._stamp
        if step <= 0 and (step > -1 or now - self._arrived < NEW_CLOCK_SECONDS):
            return []
        t = self._t + step if 0 < step < math.inf else now
        t = max(t, self._given + min(abs(step), REPEAT_SECONDS))  # Copies may have run ahead of the sender.
        paused = picture is None or (may_pause and step > PAUSE_SECONDS and self._was_calm())
        frames = self._copies(t - REPEAT_SECONDS / 2) if paused else []
        # A last copy just before this frame keeps a long pause from being taken for an outage.
        if frames and frames[-1][0] < t - 2 * REPEAT_SECONDS:
            frames.append((t - REPEAT_SECONDS, frames[-1][1]))
        if picture is not None:
            self._before, self.picture = self.picture, picture
        if self.picture is None:
            return []
        self._stamp, self._t, self._given, self._arrived = stamp, t, t, now
        return [*frames, (t, self.picture)]

    def silence(self, now: float) -> list[tuple[float, Picture]]:
        """Return the copies that are due while a sender pauses, so that its last throw comes to rest."""
        silent = now - self._arrived
        if silent < PAUSE_SECONDS or (silent < SUSPECT_PAUSE_SECONDS and not self._was_calm()):
            return []
        return self._copies(self._t + silent)

    def _copies(self, until: float) -> list[tuple[float, Picture]]:
        if self.picture is None:
            return []
        count = min(until - self._given, LONGEST_FILL_SECONDS) / REPEAT_SECONDS
        times = [self._given + REPEAT_SECONDS * n for n in range(1, math.floor(count) + 1)]
        self._given = max([self._given, *times])
        return [(t, self.picture) for t in times]

    def _was_calm(self) -> bool:
        if self._before is None or self.picture is None:
            return True
        before, after = (resized(each, 160, 120) for each in (self._before, self.picture))
        return bool(np.mean(difference(before, after).max(axis=2) > 40) < MOVING_SHARE)
