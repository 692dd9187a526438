"""After a long idle the lamps go out and the LEDs rest, until there is a press or something moves."""

import math
from collections.abc import Iterator

import cv2

from dicetray_firmware.devices.camera import Camera, CameraLost, Frame
from dicetray_firmware.devices.pi_camera import PiCamera

SETTLE_SECONDS = 1.0
"""Frames this soon after the lamps are switched may still show the light as it was."""
MOTION = 24
"""The change in a pixel value, from one small frame to the next, that wakes the tray."""


class Sleep:
    """The panel calls `advance` on the loop's thread. Any thread may `note_activity` and read `asleep`."""

    def __init__(self, minutes: float, now: float) -> None:
        """With 0 minutes it never sleeps."""
        self.asleep = False
        self.minutes = minutes
        self._active_at = now
        self._switched_at = -math.inf

    def note_activity(self, t: float) -> None:
        self._active_at = max(self._active_at, t)

    def advance(self, t: float) -> None:
        if self.asleep != (t - self._active_at >= (60 * self.minutes or math.inf)):
            self._switched_at, self.asleep = t, not self.asleep

    def lit_frames(self, camera: Camera) -> Iterator[Frame | CameraLost]:
        """Leave out the frames taken in the dark, where dice would seem to vanish and come back as a throw.

        Dice that were really thrown meanwhile are counted from the first lit frames.
        """
        before = None
        for seen in camera.frames():
            if isinstance(seen, CameraLost):
                yield seen
                continue
            t, picture = seen
            asleep, settling = self.asleep, t - self._switched_at < SETTLE_SECONDS
            if isinstance(camera, PiCamera):
                camera.keeps_exposure = asleep or settling
            if settling:
                before = None
            elif not asleep:
                yield seen
            else:
                small = cv2.resize(picture, (96, 54), interpolation=cv2.INTER_AREA)
                if before is not None and cv2.absdiff(small, before).max() > MOTION:
                    self.note_activity(t)
                before = small
