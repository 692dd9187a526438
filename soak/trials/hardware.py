"""A Pi's parts, stood in for at the libraries' edge, each with a way to fail."""

import errno
import os
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from multiprocessing import Pipe
from types import SimpleNamespace
from typing import Concatenate, ParamSpec, TypeVar, cast
from unittest.mock import patch

from gpiozero.pins.mock import MockFactory, MockPWMPin

from dicetray_firmware.settings import Pins
from dicetray_firmware.store import Store
from dicetray_firmware.virtual import VirtualTray
from dicetray_vision import Picture

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Spi:
    def __init__(self) -> None:
        self.works, self.transfers = True, 0

    def open(self, *_: int) -> None: ...

    def close(self) -> None: ...

    def writebytes(self, _: list[int]) -> None:
        if not self.works:
            raise OSError(errno.EIO, os.strerror(errno.EIO))
        self.transfers += 1


class Webcam:
    """It looks down on a virtual tray, which the playing tray takes for a real one."""

    def __init__(self) -> None:
        self.tray = VirtualTray(seed=1)
        self.unplugged_at, self.frames = float("inf"), 0

    def set(self, *_: float) -> None: ...

    def release(self) -> None: ...

    def grab(self) -> bool:
        return time.monotonic() < self.unplugged_at

    def read(self) -> tuple[bool, Picture]:
        time.sleep(1 / 15)
        self.frames += 1
        return self.grab(), self.tray.frame_at(time.monotonic())


class FakeParts:
    """The stand-ins. They are made in the tray's process, and `FakeHardware` reaches them from outside."""

    def __init__(self) -> None:
        self.spi, self.webcam, self.pins = Spi(), Webcam(), MockFactory(pin_class=MockPWMPin)
        self._days = 0.0
        real_time = time.time

        def now() -> float:
            return real_time() + 86_400 * self._days

        sys.modules["spidev"] = SimpleNamespace(SpiDev=lambda: self.spi)  # type: ignore[assignment]
        for name, stand_in in {
            "cv2.VideoCapture": lambda *_: self.webcam,
            "time.time": now,
            "dicetray_firmware.store.Store": partial(Store, now=now),
            "dicetray_firmware.devices.device.board_model": lambda: "Raspberry Pi",
            "dicetray_firmware.devices.gpio._open_factory": lambda _: self.pins,
        }.items():
            patch(name, stand_in).start()

    def shift_clock(self, days: float) -> None:
        self._days = days

    def set_spi(self, *, works: bool) -> int:
        """Returns the transfers so far."""
        self.spi.works = works
        return self.spi.transfers

    def throw(self, faces: str, *, unplug: bool = False) -> None:
        tray = self.webcam.tray
        tray.throw("pips", len(faces), faces=faces)
        if unplug:
            self.webcam.unplugged_at = tray.still_from - 0.3

    def plug_camera(self) -> None:
        self.webcam.unplugged_at = float("inf")

    def await_camera(self) -> None:
        """Wait until the tray has had a good look at what lies there."""
        enough = self.webcam.frames + 20
        while self.webcam.frames < enough:
            time.sleep(0.05)

    def contact(self, button: str, *seconds: float) -> None:
        """Closed for the first time, open for the second, and so on. An odd number leaves it closed."""
        pin = self.pins.pin(Pins().buttons[button])
        for step, wait in enumerate(seconds):
            (pin.drive_high if step % 2 else pin.drive_low)()
            time.sleep(wait)

    def jam(self, button: str) -> None:
        """Hold a button down from before its pin is claimed, when the pull-up would otherwise lift it."""
        pin = self.pins.pin(Pins().buttons[button])
        pin.drive_high = lambda: None

    def free(self, button: str) -> None:
        pin = self.pins.pin(Pins().buttons[button])
        vars(pin).pop("drive_high", None)
        pin.drive_high()


class FakeHardware:
    """The handle on the parts from outside. Give `install` to `TrayProcess` as its `prepare`."""

    def __init__(self, first: Callable[[FakeParts], object] = lambda _: None) -> None:
        self._first = first
        self._here, self._there = Pipe()

    def install(self) -> None:
        parts = FakeParts()
        self._first(parts)

        def obey() -> None:
            while True:
                method, arguments, named = self._there.recv()
                self._there.send(method(parts, *arguments, **named))

        threading.Thread(target=obey, daemon=True).start()

    def do(
        self,
        method: Callable[Concatenate[FakeParts, Arguments], Result],
        *arguments: Arguments.args,
        **named: Arguments.kwargs,
    ) -> Result:
        self._here.send((method, arguments, named))
        assert self._here.poll(60), "the tray's process does not answer"
        return cast(Result, self._here.recv())
