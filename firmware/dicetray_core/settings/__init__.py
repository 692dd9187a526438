"""The tray's own settings: one validated TOML file in the data folder, which people may edit by hand."""

from dicetray_core.errors import SettingsError
from dicetray_core.settings.schema import CameraSettings, Display, Pins, Settings, WebSettings
from dicetray_core.settings.storage import SETTINGS_FILE, change_settings, load_settings

__all__ = [
    "SETTINGS_FILE",
    "CameraSettings",
    "Display",
    "Pins",
    "Settings",
    "SettingsError",
    "WebSettings",
    "change_settings",
    "load_settings",
]
