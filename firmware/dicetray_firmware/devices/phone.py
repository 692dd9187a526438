"""A camera whose frames are sent to us: by the page on a phone, or by any program."""

import heapq
import math
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field

from dicetray_core.camera.sender import AIMING, SILENCE_SECONDS, Framing
from dicetray_core.camera.timeline import REPEAT_SECONDS, Timeline
from dicetray_core.settings.calibration import Area
from dicetray_firmware.devices.camera import Camera, CameraLost, Frame
from dicetray_messages import say
from dicetray_vision import Picture

CLAIM_SECONDS = 10.0
"""After this long a silence, another device may become the camera."""
MOST_WAITING = 30

WAITING = CameraLost(say("no phone is the camera yet: scan the QR code"))
SILENT = CameraLost(
    say("the phone has stopped sending: wake it, bring its page to the front, check its Wi-Fi")
)


class CameraTaken(Exception):
    """Another device is sending."""


class FramesPiledUp(Exception):
    """Frames are sent without waiting for answers, faster than they can be looked at."""


@dataclass(frozen=True)
class Sender:
    name: str
    may_pause: bool = False
    """True if the sender may go silent while the picture is still. Our page reports stillness instead."""
    area: Area | None = None


@dataclass(order=True)
class _Arrival:
    stamp: float
    picture: Picture | None = field(compare=False)
    looked_at: Future[None] = field(compare=False)


class PhoneCamera(Camera):
    """The web server's thread hands frames in, and the vision worker takes them. None is stored."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._waiting: list[_Arrival] = []
        self._sender: Sender | None = None
        self._heard = -math.inf
        self._timeline: Timeline | None = None
        """None while the sender is aiming."""
        self._has_aimed = False
        self._closed = False

    @property
    def vacant(self) -> bool:
        """Whether a new device would be accepted."""
        return self._sender is None or time.monotonic() - self._heard > CLAIM_SECONDS

    @property
    def has_picture(self) -> bool:
        timeline = self._timeline
        return timeline is not None and timeline.picture is not None

    def claim(self, sender: Sender, *, aiming: bool = False) -> None:
        """Make `sender` the camera. No throw counts while it is `aiming`, nor do the dice left from that."""
        with self._changed:
            if self._sender and self._sender.name != sender.name and not self.vacant:
                raise CameraTaken
            if aiming or sender != self._sender or self._timeline is None:
                self._drop_waiting()
                self._timeline = None if aiming else Timeline()
            self._sender, self._heard = sender, time.monotonic()
            self._has_aimed |= aiming

    def release(self, name: str) -> None:
        with self._changed:
            if self._sender and self._sender.name == name:
                self._drop_waiting()
                self._sender = self._timeline = None

    def submit(self, sender: Sender, stamp: float, picture: Picture | None) -> Future[None]:
        """Queue a frame, or with no `picture` a report of no change.

        The future is done once the frame has been looked at, or dropped as late.
        """
        looked_at: Future[None] = Future()
        # The future cannot be cancelled, so the frame still counts if its sender hangs up.
        looked_at.set_running_or_notify_cancel()
        with self._changed:
            self.claim(sender)
            if len(self._waiting) >= MOST_WAITING:
                raise FramesPiledUp
            heapq.heappush(self._waiting, _Arrival(stamp, picture, looked_at))
            if self._closed:
                self._drop_waiting()
            self._changed.notify()
        return looked_at

    def frames(self) -> Iterator[Frame | CameraLost]:
        followed: Timeline | None = None
        while not self._closed:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._closed, REPEAT_SECONDS)
                arrival = heapq.heappop(self._waiting) if self._waiting else None
                sender, timeline, now = self._sender, self._timeline, time.monotonic()
            if sender is None:
                yield WAITING
            elif arrival and timeline:
                if timeline is not followed:
                    followed, self.framing = timeline, Framing(sender.area, self._has_aimed)
                    self._has_aimed = False
                try:
                    yield from timeline.add(arrival.stamp, arrival.picture, now, may_pause=sender.may_pause)
                finally:
                    # The sender was waiting for this answer, so that time is no silence.
                    self._heard = time.monotonic()
                    arrival.looked_at.set_result(None)
            elif timeline and sender.may_pause:
                yield from timeline.silence(now)
            elif now - self._heard > (SILENCE_SECONDS if timeline else CLAIM_SECONDS):
                yield SILENT
            elif timeline is None:
                yield CameraLost(AIMING)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._drop_waiting()
            self._changed.notify()

    def _drop_waiting(self) -> None:
        while self._waiting:
            self._waiting.pop().looked_at.set_result(None)
