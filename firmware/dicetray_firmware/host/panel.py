"""The listener that drives the tray's own LEDs, buttons, buzzer and lamps."""

import math
from collections.abc import Callable
from contextlib import ExitStack
from typing import TypeVar

from dicetray_core.core import Update
from dicetray_core.settings import Settings
from dicetray_firmware.devices import DeviceError
from dicetray_firmware.devices.buttons import Buttons
from dicetray_firmware.devices.buzzer import Buzzer
from dicetray_firmware.devices.device import Device
from dicetray_firmware.devices.gpio import PinFactory
from dicetray_firmware.devices.light import Light
from dicetray_firmware.devices.matrix import Matrix, numbered_blocks
from dicetray_firmware.display.frames import render, render_asleep
from dicetray_firmware.display.tunes import tune_for
from dicetray_firmware.host.debouncer import Edge
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.host.sleep import Sleep
from dicetray_messages import message_of

RETRY_SECONDS = 2.0

Part = TypeVar("Part", bound=Device)


class Panel(Device):
    """LEDs, buttons, buzzer and light. A part that fails is reported, and the game goes on without it."""

    def __init__(
        self, loop: Loop, settings: Settings, pin_factory: PinFactory = None, spi: object = None
    ) -> None:
        self._loop = loop
        self._parts = ExitStack()
        self.sleep = Sleep(settings.sleep_minutes, loop.clock())

        def on_edge(button: str, down: bool) -> None:
            t, last = loop.clock(), button == str(len(settings.pins.dice))
            loop.post(Edge(t, button, down, ignored=self.sleep.asleep, last=last))
            self.sleep.note_activity(t)

        self._settings, self._spi = settings, spi
        self._test_pattern = False
        self._matrix: Matrix | None = None
        self._matrix_due = -math.inf
        self._parts.callback(self._close_matrix)
        self._buzzer = self._open("buzzer", lambda: Buzzer(settings, pin_factory))
        buttons = self._open("buttons", lambda: Buttons(settings, on_edge, pin_factory))
        self._light = self._open("light", lambda: Light(settings, pin_factory))
        for button in buttons.down if buttons else ():
            loop.post(Edge(loop.clock(), button, down=True, ignored=True))

    def close(self) -> None:
        self._parts.close()

    def adjust(self, settings: Settings, *, test_pattern: bool) -> None:
        """Take up a change of any setting but the pins. The test pattern takes the game's place."""
        if settings.display != self._settings.display:
            self._close_matrix()
        self._settings, self._test_pattern = settings, test_pattern
        self.sleep.minutes = settings.sleep_minutes

    def __call__(self, update: Update) -> None:
        preferences, view = self._loop.table.preferences, update.view
        in_use = self._loop.table.rolling or self._test_pattern or "setup" in view.troubles
        self.sleep.note_activity(update.t if in_use else max(view.changed_at, view.played_at))
        self.sleep.advance(update.t)
        asleep = self.sleep.asleep
        if self._light:
            self._light.switch(on=not asleep)
        if update.t >= self._matrix_due:
            try:
                self._matrix = self._matrix or Matrix(self._settings, self._spi, self._loop.clock)
                self._matrix.brightness(0 if asleep else preferences.brightness)
                if self._test_pattern:
                    self._matrix.show(numbered_blocks())
                else:
                    frame = render_asleep(update.t, view.language) if asleep else render(view, update.t)
                    self._matrix.show(frame)
                self._matrix.refresh()
                self._loop.report("LEDs", "")
            except DeviceError as error:
                self._close_matrix()
                self._matrix_due = update.t + RETRY_SECONDS
                self._loop.report("LEDs", message_of(error))
        if self._buzzer and preferences.sound and (tune := tune_for(update.effects)):
            self._buzzer.play(tune)

    def _close_matrix(self) -> None:
        if self._matrix:
            self._matrix.close()
        self._matrix = None

    def _open(self, part: str, device: Callable[[], Part]) -> Part | None:
        try:
            opened = device()
        except DeviceError as error:
            self._loop.report(part, message_of(error))
            return None
        self._parts.callback(opened.close)
        self._loop.report(part, "")
        return opened
