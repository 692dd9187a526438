"""A Pi's parts, stood in for at the libraries' edge, each with a way to fail."""

import errno
import math
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from multiprocessing import Pipe
from pathlib import Path
from types import SimpleNamespace
from typing import cast
from unittest.mock import patch

from gpiozero.pins.mock import MockFactory, MockPWMPin

from dicetray_core.settings import Pins
from dicetray_core.store import Store
from dicetray_core.table import Table
from dicetray_firmware.devices.device import Clock
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_firmware.devices.webcam import Webcam
from dicetray_firmware.host.loop import Loop
from dicetray_vision import Picture
from soak.trials.process import PATIENCE_SECONDS
from soak.trials.trial import Trial, playing

FRAME_SECONDS = 1 / 15
LOOK_SECONDS = 20 * FRAME_SECONDS
"""Long enough for the tray to have a good look at what lies still."""


class Spi:
    def __init__(self) -> None:
        self.works, self.transfers = True, 0

    def open(self, *_: int) -> None: ...

    def close(self) -> None: ...

    def writebytes(self, _: list[int]) -> None:
        if not self.works:
            raise OSError(errno.EIO, os.strerror(errno.EIO))
        self.transfers += 1


class FakeWebcam:
    """It looks down on a virtual tray, which the playing tray takes for a real one."""

    def __init__(self, clock: Clock, stopped: Callable[[], bool]) -> None:
        self.tray = VirtualTray(1, clock)
        self.unplugged_at = math.inf
        self._clock, self._stopped, self._in_use = clock, stopped, False
        self._wanted, self._delivered = threading.Event(), threading.Semaphore(0)

    def set(self, *_: float) -> None:
        self._in_use = True

    def release(self) -> None: ...

    def grab(self) -> bool:
        return self._clock() < self.unplugged_at

    def read(self) -> tuple[bool, Picture | None]:
        self._wanted.set()
        while self.grab() and not self._stopped():
            if self._delivered.acquire(timeout=FRAME_SECONDS):
                return True, self.tray.frame_at(self._clock())
        self._wanted.clear()
        return False, None

    def deliver(self) -> None:
        """Give the tray one frame, and return when it has finished with it and asks for the next."""
        if self._in_use and self.grab():
            assert self._wanted.wait(PATIENCE_SECONDS), "the tray asks for no frame"
            self._wanted.clear()
            self._delivered.release()
            assert self._wanted.wait(PATIENCE_SECONDS), "the tray does not finish with a frame"


class FakeParts:
    """The stand-ins. They are made in the tray's process, and `on_a_pi` reaches them from outside.

    The tray's clock is one of them, and moves only in `wait`. So a busy machine cannot stretch a tap into
    a hold, or drop the frames of a throw.
    """

    def __init__(self) -> None:
        self._seconds = 0.0
        self._loop: Loop
        self.spi, self.pins = Spi(), MockFactory(pin_class=MockPWMPin)
        self.webcam = FakeWebcam(self._clock, lambda: self._loop.stopped)
        self._days = 0.0
        real_time = time.time

        def now() -> float:
            return real_time() + 86_400 * self._days

        sys.modules["spidev"] = SimpleNamespace(SpiDev=lambda: self.spi)  # type: ignore[assignment]
        for name, stand_in in {
            "cv2.VideoCapture": lambda *_: self.webcam,
            "time.time": now,
            "dicetray_firmware.host.loop.Loop": self._make_loop,
            "dicetray_firmware.devices.cameras.Webcam": partial(Webcam, clock=self._clock),
            "dicetray_core.store.Store": partial(Store, now=now),
            "dicetray_firmware.devices.device.board_model": lambda: "Raspberry Pi",
            "dicetray_firmware.devices.gpio._open_factory": lambda _: self.pins,
        }.items():
            patch(name, stand_in).start()

    def wait(self, seconds: float) -> None:
        """Let time pass, a frame at a time. The tray has dealt with all of it when this returns."""
        self._await_tick()
        steps = math.ceil(seconds / FRAME_SECONDS)
        for _ in range(steps):
            self._seconds += seconds / steps
            self.webcam.deliver()
            self._await_tick()

    def shift_clock(self, days: float) -> None:
        self._days = days

    def set_spi(self, *, works: bool) -> int:
        """Returns the transfers so far."""
        self.spi.works = works
        return self.spi.transfers

    def throw(self, faces: str, *, unplug: bool = False) -> None:
        """The tray gets a good look at what lies there, both before and after."""
        self.wait(LOOK_SECONDS)
        tray = self.webcam.tray
        tray.throw("pips", len(faces), faces=faces)
        if unplug:
            self.webcam.unplugged_at = tray.still_from - 0.3
        self.wait(tray.still_from + LOOK_SECONDS - self._clock())

    def plug_camera(self) -> None:
        self.webcam.unplugged_at = math.inf
        self.wait(LOOK_SECONDS)

    def contact(self, button: str, *seconds: float) -> None:
        """Closed for the first time, open for the second, and so on. An odd number leaves it closed."""
        pin = self.pins.pin(Pins().buttons[button])
        for step, wait in enumerate(seconds):
            (pin.drive_high if step % 2 else pin.drive_low)()
            self.wait(wait)

    def jam(self, button: str) -> None:
        """Hold a button down from before its pin is claimed, when the pull-up would otherwise lift it."""
        pin = self.pins.pin(Pins().buttons[button])
        pin.drive_high = lambda: None

    def free(self, button: str) -> None:
        pin = self.pins.pin(Pins().buttons[button])
        vars(pin).pop("drive_high", None)
        pin.drive_high()

    def _clock(self) -> float:
        return self._seconds

    def _make_loop(self, table: Table, store: Store, _real_clock: Clock) -> Loop:
        self._loop = Loop(table, store, self._clock)
        return self._loop

    def _await_tick(self) -> None:
        """The loop ticks after each batch of calls, so one tick falls between these two."""
        for _ in range(2):
            self._loop.call(bool).result(PATIENCE_SECONDS)


@contextmanager
def on_a_pi(
    data: Path, camera: str = "none", first: Callable[[FakeParts], object] = lambda _: None
) -> Iterator[tuple[Trial, FakeParts]]:
    """A tray that is `playing` on the stand-ins. `first` is done to them before it starts."""
    here, there = Pipe()

    def install() -> None:
        first(parts := FakeParts())
        threading.Thread(target=obey, args=[parts], daemon=True).start()

    def obey(parts: FakeParts) -> None:
        while True:
            method, arguments, named = there.recv()
            try:
                there.send(getattr(parts, method)(*arguments, **named))
            except Exception as fault:  # It is raised again in the trial.
                there.send(fault)

    def call(method: str, *arguments: object, **named: object) -> object:
        here.send((method, arguments, named))
        assert here.poll(4 * PATIENCE_SECONDS), "the tray's process does not answer"
        if isinstance(answer := here.recv(), Exception):
            raise answer
        return answer

    remote = SimpleNamespace(**{method: partial(call, method) for method in vars(FakeParts)})
    with playing(data, camera, install) as tray:
        yield tray, cast(FakeParts, remote)
