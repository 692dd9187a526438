"""Stand-ins for what the page's set-up and doctor use, so that the monkey opens no real device."""

import threading
import time
from collections.abc import Generator, Iterator
from functools import cache
from itertools import count
from pathlib import Path

from dicetray_core.core import Update
from dicetray_core.finding import Finding
from dicetray_firmware.checkup.hardware import Person
from dicetray_firmware.devices.camera import Camera, Frame
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_firmware.host.parts import TrayParts
from dicetray_firmware.host.setup_mode import CameraPreview
from dicetray_vision import Picture

QUESTION = "Are the LEDs lit?"
POLL_SECONDS = 0.01
_FRAME_SECONDS = 0.1


@cache
def five_dice() -> Picture:
    tray = VirtualTray(1, lambda: 0.0)
    tray.throw("pips", 5)
    return tray.frame_at(9)


def check_everything(data: Path, source: str | None, person: Person | None) -> Generator[Finding, None, None]:
    """In place of the doctor's own, which would open the camera and, on a Pi, drive the pins."""
    yield Finding("camera", None, "there is none")
    if person:
        yield Finding("LEDs", person.confirms(QUESTION), "as you answered")


class StillCamera(Camera):
    def __init__(self) -> None:
        self._closed = threading.Event()

    def frames(self) -> Iterator[Frame]:
        for number in count():
            yield number * _FRAME_SECONDS, five_dice()
            if self._closed.wait(POLL_SECONDS):
                return

    def close(self) -> None:
        self._closed.set()


class CameraSetup:
    """A listener. As `Tray` does, it puts a preview in the vision worker's place during set-up."""

    def __init__(self, parts: TrayParts) -> None:
        self._parts, self._worker = parts, parts.loop.seen
        self._previewing: tuple[Camera, threading.Thread] | None = None

    def __call__(self, _: Update) -> None:
        if not self._parts.camera_setup.held:
            self.close()
        elif not self._previewing:
            self._parts.loop.seen = preview = CameraPreview(camera := StillCamera())
            thread = threading.Thread(target=preview.run, args=[self._parts.loop], daemon=True)
            thread.start()
            self._previewing = camera, thread
            while preview.picture is None and thread.is_alive():
                time.sleep(POLL_SECONDS)

    def close(self) -> None:
        if self._previewing:
            camera, thread = self._previewing
            camera.close()
            thread.join()
            self._parts.loop.seen, self._previewing = self._worker, None
