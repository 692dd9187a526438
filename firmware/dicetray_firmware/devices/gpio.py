"""The Pi's pins, through gpiozero and lgpio, the one backend that serves both Pi 4 and Pi 5."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

from dicetray_core.settings import Settings
from dicetray_firmware.devices.device import Device, DeviceError
from dicetray_messages import message_of, say

PinFactory = Any

HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
_DEVICES = Path("/dev")


class PinDevice(Device):
    """A device on the pins. All share one pin factory by default, because closing one frees every pin."""

    _shared: ClassVar[PinFactory] = None
    _users: ClassVar[int] = 0

    @contextlib.contextmanager
    def _claiming(self, what: str, settings: Settings, factory: PinFactory) -> Iterator[PinFactory]:
        self._owned = contextlib.ExitStack()
        if factory is None:
            if not PinDevice._users:
                PinDevice._shared = _open_factory(settings.pins.chip)
            PinDevice._users += 1
            factory = PinDevice._shared
            self._owned.callback(self._leave_factory)
        try:
            yield factory
        except Exception as error:  # lgpio's errors share no base with gpiozero's.
            self.close()
            parts = {"part": what, "cause": str(error)}
            # Translators: {part} is "the buttons", "the buzzer" or "the light".
            fault = say(
                "cannot use the pins of {part} ({cause}): stop any other program that uses them", **parts
            )
            raise DeviceError(fault) from error

    def close(self) -> None:
        self._owned.close()

    @staticmethod
    def _leave_factory() -> None:
        PinDevice._users -= 1
        if not PinDevice._users:
            PinDevice._shared.close()


def _open_factory(chip: int | None) -> PinFactory:
    # Importing lgpio makes a pipe in the working directory, which may be read-only.
    with tempfile.TemporaryDirectory() as writable, contextlib.chdir(writable):
        try:
            import lgpio
        except ImportError as error:
            raise DeviceError(say("the pins need lgpio: run hardware/install.sh on the Pi")) from error
    if not hasattr(lgpio, "gpiochip_open"):
        raise DeviceError(say("pip's lgpio is an empty module: uninstall it, and use apt's python3-lgpio"))
    from gpiozero.pins.lgpio import LGPIOFactory

    chip = _header_chip(lgpio) if chip is None else chip
    try:
        return LGPIOFactory(chip=chip)
    except Exception as error:
        raise DeviceError(
            say(
                "cannot open /dev/gpiochip{chip} ({cause}): check chip under [pins]",
                chip=chip,
                cause=message_of(error),
            )
        ) from error


def _header_chip(lgpio: Any) -> int:
    """Find the chip of the Pi's header by its label, because its number changes between kernels."""
    for node in sorted(_DEVICES.glob("gpiochip[0-9]*")):
        number = int(node.name.removeprefix("gpiochip"))
        with contextlib.suppress(lgpio.error):
            handle = lgpio.gpiochip_open(number)
            try:
                *_, label = lgpio.gpio_get_chip_info(handle)
            finally:
                lgpio.gpiochip_close(handle)
            if label in HEADER_LABELS:
                return number
    raise DeviceError(
        say("cannot find the Pi's pins: add this user to the group 'gpio', or set chip under [pins]")
    )
