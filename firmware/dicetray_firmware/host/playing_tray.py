"""How `calibrate`, `doctor` and `teach` reach a tray that is playing, and has the devices."""

import json
import threading
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self
from urllib.error import HTTPError

from dicetray_core.errors import DeviceError
from dicetray_core.files import write_safely
from dicetray_core.settings.camera_sources import is_fixed, public_name
from dicetray_core.store import database
from dicetray_firmware.devices.camera import Camera, Frame
from dicetray_vision import load_picture

FILE = ".address"
POLL_SECONDS = 0.05
PATIENCE_SECONDS = 20
ANSWER_SECONDS = 100


def leave_address(data: Path, url: str, key: str) -> None:
    with suppress(DeviceError):  # A full or read-only disk must not stop play.
        write_safely(data / FILE, json.dumps([url, key]), private=True)


@dataclass(frozen=True)
class PlayingTray:
    url: str
    key: str

    @classmethod
    def find(cls, data: Path) -> Self | None:
        with suppress(OSError, ValueError, TypeError):
            if (data / FILE).exists() and database.is_played_on(data):
                return cls(*json.loads((data / FILE).read_bytes()))
        return None

    def fetch(self, path: str, arguments: dict[str, object] | None = None) -> bytes:
        """GET a path, or POST to it if there are `arguments`."""
        body = None if arguments is None else json.dumps(arguments).encode()
        request = urllib.request.Request(self.url + path, body, {"Authorization": self.key})
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                request, timeout=ANSWER_SECONDS
            ) as answer:
                return bytes(answer.read())
        except HTTPError as refusal:
            raise DeviceError(f"the playing tray says: {json.load(refusal)['error']}") from None
        except OSError:
            raise DeviceError("the playing tray does not answer: restart it") from None

    def ask(self, path: str, arguments: dict[str, object] | None = None) -> Any:
        return json.loads(self.fetch(path, arguments))

    @contextmanager
    def watching(self, path: str) -> Iterator[None]:
        """Fetch `path` every second while a person thinks, or the tray would abandon the check."""
        done = threading.Event()

        def look() -> None:
            with suppress(DeviceError):
                while not done.wait(1):
                    self.fetch(path)

        threading.Thread(target=look, daemon=True).start()
        try:
            yield
        finally:
            done.set()

    @cached_property
    def fixed_source(self) -> str | None:
        """The tray's camera, if it is one that can be calibrated and taught."""
        source: str = self.ask("/page/cameras")["source"]
        return source if is_fixed(source) else None

    def has_camera(self, source: str) -> bool:
        return self.fixed_source == public_name(source)


class TraysCamera(Camera):
    """The pictures of a playing tray, which takes no throw from them until this is closed."""

    def __init__(self, tray: PlayingTray) -> None:
        self._tray, deadline = tray, time.monotonic() + PATIENCE_SECONDS
        while not self._hold(on=True):
            if time.monotonic() > deadline:
                raise DeviceError(
                    tray.ask("/api/state")["troubles"].get("camera", "the camera gives no picture")
                )
            time.sleep(POLL_SECONDS)

    def frames(self) -> Iterator[Frame]:
        while self._hold(on=True):
            yield time.monotonic(), load_picture(self._tray.fetch("/api/camera.jpg"))
            time.sleep(POLL_SECONDS)

    def close(self) -> None:
        self._hold(on=False)

    def _hold(self, *, on: bool) -> bool:
        return bool(self._tray.ask("/page/setup", {"part": "camera", "on": on})["ready"])


def tell_of_changes(data: Path) -> None:
    """Make a playing tray, if there is one, reload what was calibrated or taught."""
    if tray := PlayingTray.find(data):
        tray.ask("/page/reload", {})
