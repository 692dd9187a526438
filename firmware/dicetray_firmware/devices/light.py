"""The lamps beside the tray."""

from gpiozero import DigitalOutputDevice

from dicetray_core.settings import Settings
from dicetray_core.settings.schema import LIGHT
from dicetray_firmware.devices.gpio import PinDevice, PinFactory


class Light(PinDevice):
    """The light is on once opened. It is never dimmed: PWM would put bands in the camera's picture."""

    def __init__(self, settings: Settings, pin_factory: PinFactory = None) -> None:
        with self._claiming(LIGHT, settings, pin_factory) as factory:
            switch = DigitalOutputDevice(settings.pins.light, initial_value=True, pin_factory=factory)
            self._switch = self._owned.enter_context(switch)
            self._owned.callback(switch.off)

    def switch(self, *, on: bool) -> None:
        if on != self._switch.is_active:
            self._switch.toggle()
