"""The settings of a running tray. A change is saved first, and then takes effect."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from dicetray_core.errors import DeviceError
from dicetray_core.settings import Settings, change_settings, load_settings
from dicetray_core.table import Effect, Preferences, Table
from dicetray_messages import message_of

_IN_THE_MENU = ("sound", "brightness", "hints")


def preferences_of(settings: Settings) -> Preferences:
    return Preferences(
        settings.sound,
        settings.brightness,
        settings.kiosk,
        settings.idle_minutes,
        settings.hints,
        len(settings.pins.dice),
        settings.language,
    )


class LiveSettings:
    """Any thread may read `current` and `faults`. The methods are for the core's thread."""

    def __init__(self, table: Table, data: Path) -> None:
        self.current = load_settings(data, warn=lambda _: None)
        self.faults: list[str] = []
        """The faults in the settings file. The entries that they name are ignored."""
        self.warnings: list[str] = []
        """The warnings that the players have not been shown yet."""
        self._table, self._data = table, data

    def reload(self) -> None:
        """Read the settings file again, and warn the players of each fault that is new."""
        faults: list[str] = []
        self.current = load_settings(self._data, faults.append)
        self._table.preferences = preferences_of(self.current)
        self.warnings += [fault for fault in faults if fault not in self.faults]
        self.faults = faults

    def change(self, changes: Mapping[str, object]) -> None:
        """Save and apply values with names like "camera.rotate". After a `DeviceError`, none has changed."""
        change_settings(self._data, changes)
        self.reload()

    def change_or_warn(self, changes: Mapping[str, object]) -> None:
        """Save a change that is in effect already. If that fails, warn: it still holds until a restart."""
        try:
            self.change(changes)
        except DeviceError as error:
            self.warnings.append(message_of(error))

    def follow(self, effects: Iterable[Effect]) -> None:
        """Save what is chosen in the button menu."""
        for chosen in effects:
            if isinstance(chosen, Preferences):
                names = [key for key in _IN_THE_MENU if getattr(chosen, key) != getattr(self.current, key)]
                if new := {name: getattr(chosen, name) for name in names}:
                    self.change_or_warn(new)
