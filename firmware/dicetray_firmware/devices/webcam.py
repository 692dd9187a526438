"""A USB or built-in camera, through OpenCV."""

import os
import sys
import threading
import time
from functools import reduce
from pathlib import Path
from typing import Any, cast

import cv2

from dicetray_core.settings import CameraSettings
from dicetray_firmware.devices.camera import RealCamera
from dicetray_firmware.devices.device import Clock, DeviceError, is_pi
from dicetray_firmware.devices.terminal import log
from dicetray_messages import say
from dicetray_scorer.errors import listed
from dicetray_vision import Picture

WARM_UP_FRAMES = 15
"""These first frames are skipped: they are dark, so dice that lay there all along would seem to arrive."""
SLOW_SECONDS = 1.5

_LINUX = sys.platform == "linux"
_DEVICES = Path("/dev")
_BACKEND = {"win32": cv2.CAP_MSMF, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)


def list_webcams() -> dict[int, str]:
    """The webcams' names, by number. On Linux each takes two numbers, and only the first gives pictures."""
    from cv2_enumerate_cameras import enumerate_cameras

    # A Pi's own image processors are listed as cameras too. They are left out by their lack of a USB vendor.
    found = [each for each in enumerate_cameras(_BACKEND) if each.vid is not None or not is_pi()]
    return dict(sorted((each.index, each.name) for each in found))


class Webcam(RealCamera):
    def __init__(
        self,
        number: int,
        settings: CameraSettings,
        clock: Clock = time.monotonic,
        *,
        keep_trying: bool = False,
    ) -> None:
        """If `keep_trying`, a webcam that cannot be opened is no error: it counts as lost, and is retried."""
        super().__init__(settings.rotate, clock)
        self._number = number
        self._stream = None if keep_trying else self._connect_with_notice()

    def _connect_with_notice(self) -> cv2.VideoCapture:
        notice = threading.Timer(
            SLOW_SECONDS, log, [f"opening webcam {self._number}, which can take a while"]
        )
        notice.start()
        try:
            return self._connect()
        finally:
            notice.cancel()

    def _connect(self) -> cv2.VideoCapture:
        _silence_opencv()
        stream = cv2.VideoCapture(self._number, cv2.CAP_V4L2 if _LINUX else cv2.CAP_ANY)
        # Ask for MJPEG, since USB 2 carries only ten uncompressed frames of this size a second.
        stream.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        stream.set(cv2.CAP_PROP_FRAME_WIDTH, 1280)
        stream.set(cv2.CAP_PROP_FRAME_HEIGHT, 720)
        stream.set(cv2.CAP_PROP_BUFFERSIZE, 2)
        # A busy webcam may open, and fail only when it is asked for a frame.
        if not all(stream.grab() for _ in range(WARM_UP_FRAMES)):
            stream.release()
            raise DeviceError(self._why_not())
        return stream

    def _why_not(self) -> str:
        number = self._number
        if number not in (webcams := list_webcams()):
            if not webcams:
                return say("there is no webcam {number}: plug it in", number=number)
            others = reduce(
                lambda some, last: listed([some, last], "or"),
                (f"{each} ({label})" for each, label in webcams.items()),
            )
            return say(
                "there is no webcam {number}: plug it in, or choose {others}", number=number, others=others
            )
        if not _LINUX:
            return say(
                "webcam {number} is busy in another program, "
                "or this terminal is not allowed to use the camera",
                number=number,
            )
        if not os.access(_DEVICES / f"video{number}", os.R_OK | os.W_OK):
            return say(
                "no permission to use webcam {number}: add this user to the group 'video'", number=number
            )
        return say(
            "webcam {number} is busy or gives no picture: close the program that is using it", number=number
        )

    def _capture(self) -> Picture:
        if self._stream is None:
            self._stream = self._connect()
        try:
            delivered, picture = self._stream.read()
        except cv2.error:  # A frame cut short by a pulled plug fails in the JPEG decoder.
            delivered = False
        if not delivered:
            raise DeviceError(
                say("webcam {number} stopped sending pictures: check its cable", number=self._number)
            )
        return cast(Picture, picture)

    def _disconnect(self) -> None:
        if self._stream is not None:
            self._stream.release()
            self._stream = None


def _silence_opencv() -> None:
    """OpenCV's warnings would bury our one-line error. `setLogLevel` moved between OpenCV 4 and 5."""
    home: Any = getattr(cv2.utils, "logging", cv2)
    home.setLogLevel(0)
