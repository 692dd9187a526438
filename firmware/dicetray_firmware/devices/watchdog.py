"""Tell systemd that the tray is up and alive. Away from systemd, nothing is sent."""

import contextlib
import math
import os
import socket
import time

from dicetray_firmware.devices.camera import Camera
from dicetray_firmware.devices.device import Clock

FEED_SECONDS = 2.0


class Watchdog:
    def __init__(self, clock: Clock = time.monotonic) -> None:
        self._clock = clock
        self._fed = -math.inf
        self._address = os.environ.get("NOTIFY_SOCKET", "")

    def feed(self, camera: Camera | None = None) -> None:
        """Call on every tick of the main loop. The first call also ends the service's start-up.

        While the camera's driver hangs nothing is sent, so systemd restarts the tray.
        """
        if self._clock() - self._fed >= FEED_SECONDS and not (camera and camera.stuck):
            self._fed = self._clock()
            self._notify(b"READY=1\nWATCHDOG=1")

    def _notify(self, message: bytes) -> None:
        if self._address:
            address = "\0" + self._address[1:] if self._address.startswith("@") else self._address
            with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
                systemd.setblocking(False)
                systemd.sendto(message, address)
