"""Cameras, buttons, buzzer, light, LEDs and the terminal: small objects that close on leaving a `with`."""

from dicetray_firmware.devices.device import DeviceError, is_pi

__all__ = ["DeviceError", "is_pi"]
