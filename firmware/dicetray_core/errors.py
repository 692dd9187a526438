"""Faults that the owner can mend. Each message is one line that names the cause and, if known, the fix."""


class DeviceError(Exception):
    """A device cannot be used."""


class SettingsError(DeviceError):
    """The settings, or another small file in the data folder, cannot be read or stored."""
