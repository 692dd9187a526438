"""What every source of frames offers, and what the real cameras share: coming back after being lost."""

import threading
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from dicetray_core.camera.sender import Framing
from dicetray_firmware.devices.device import Clock, Device, DeviceError
from dicetray_messages import message_of
from dicetray_vision import Picture

RETRY_SECONDS = 1.0
STUCK_SECONDS = 20.0

Frame = tuple[float, Picture]


@dataclass(frozen=True)
class CameraLost:
    reason: str


def rotated(picture: Picture, degrees: int) -> Picture:
    """Turn a picture clockwise, by a multiple of 90 degrees."""
    return np.ascontiguousarray(np.rot90(picture, -(degrees // 90)))


class Camera(Device):
    live = True
    """False for a video, whose times are its own. Live times are those of `time.monotonic`."""
    framing: Framing | None = None
    """How the latest frame was aimed. Frames that were aimed differently cannot be compared."""

    @abstractmethod
    def frames(self) -> Iterator[Frame | CameraLost]:
        """Frames keep coming until the end of a video, or until `close`, which another thread may call."""

    def frames_or_fail(self) -> Iterator[Frame]:
        """Like `frames`, but a lost camera raises `DeviceError`."""
        for seen in self.frames():
            if isinstance(seen, CameraLost):
                raise DeviceError(seen.reason)
            yield seen

    @property
    def stuck(self) -> bool:
        """Whether a call into the driver is hanging, which only a restart can help."""
        return False


class RealCamera(Camera):
    """A camera on a cable. One thread at a time talks to the driver, so `close` never waits for it."""

    def __init__(self, rotate: int, clock: Clock) -> None:
        self._rotate = rotate
        self._clock = clock
        self._closed = threading.Event()
        self._driver = threading.Lock()
        self._in_driver_since: float | None = None

    @abstractmethod
    def _capture(self) -> Picture | None:
        """The next picture, connecting first if need be; None while warming up. Raises `DeviceError`."""

    @abstractmethod
    def _disconnect(self) -> None: ...

    def frames(self) -> Iterator[Frame | CameraLost]:
        while not self._closed.is_set():
            seen = self._next()
            if self._closed.is_set():
                self.close()  # Finish a `close` that came while this thread was in the driver.
            elif isinstance(seen, CameraLost):
                yield seen
                self._closed.wait(RETRY_SECONDS)
            elif seen is not None:
                yield self._clock(), rotated(seen, self._rotate)

    def _next(self) -> Picture | CameraLost | None:
        with self._driver:
            self._in_driver_since = self._clock()
            try:
                return self._capture()
            except DeviceError as error:
                self._disconnect()
                return CameraLost(message_of(error))
            finally:
                self._in_driver_since = None

    @property
    def stuck(self) -> bool:
        since = self._in_driver_since
        return since is not None and self._clock() - since > STUCK_SECONDS

    def close(self) -> None:
        self._closed.set()
        if self._driver.acquire(blocking=False):
            try:
                self._disconnect()
            finally:
                self._driver.release()
