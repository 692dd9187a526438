"""The buttons, each between its pin and ground."""

import logging
from collections.abc import Callable

from gpiozero import DigitalInputDevice

from dicetray_core.settings import Settings
from dicetray_firmware.devices.gpio import PinDevice, PinFactory
from dicetray_messages import say

BOUNCE_SECONDS = 0.02
"""lgpio drops any press shorter than this."""


class Buttons(PinDevice):
    """Calls `on_edge(name, down)`, which must only enqueue: all buttons share one thread."""

    def __init__(
        self, settings: Settings, on_edge: Callable[[str, bool], object], pin_factory: PinFactory = None
    ) -> None:
        self._on_edge = on_edge
        self._inputs = {}
        with self._claiming(say("the buttons"), settings, pin_factory) as factory:
            for name, pin in settings.pins.buttons.items():
                button = DigitalInputDevice(
                    pin, pull_up=True, bounce_time=BOUNCE_SECONDS, pin_factory=factory
                )
                self._inputs[name] = self._owned.enter_context(button)
                button.when_activated = self._reporter(name, down=True)
                button.when_deactivated = self._reporter(name, down=False)

    @property
    def down(self) -> list[str]:
        return [name for name, button in self._inputs.items() if button.is_active]

    def _reporter(self, name: str, *, down: bool) -> Callable[[], None]:
        def report() -> None:
            try:
                self._on_edge(name, down)
            except Exception:  # An exception would end lgpio's one thread, and with it every button.
                logging.getLogger(__name__).exception("a press of %s was lost", name)

        return report
