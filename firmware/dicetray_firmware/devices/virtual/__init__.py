"""A tray with no hardware: drawn dice that the real model has to read, like any camera's."""

from dicetray_firmware.devices.virtual.tray import VirtualTray

__all__ = ["VirtualTray"]
