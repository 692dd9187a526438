"""Faults that a person can mend. Each message is one line that names the cause and, if known, the fix."""


class DeviceError(Exception):
    """A device cannot be used."""


class SettingsError(DeviceError):
    """The settings, or another small file in the data folder, cannot be read or stored."""


class Refusal(Exception):
    """A command was refused, and changed nothing. The status is an HTTP code, even without a server."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


def uncapitalised(message: str) -> str:
    """A library's message, made fit to follow a colon."""
    return message[0].lower() + message[1:]
