"""Loading and saving the settings in a data folder."""

import shutil
from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path

from dicetray_core.errors import SettingsError
from dicetray_core.files import read_if_present, write_safely
from dicetray_core.settings.document import Document, Garbled
from dicetray_core.settings.schema import InvalidSetting, Settings, by_name, changed, validated
from dicetray_messages import joined, message_of, say

SETTINGS_FILE = "settings.toml"
VERSION = 1
MAX_BYTES = 20_000


def load_settings(data_dir: Path, warn: Callable[[str], object] | None = None) -> Settings:
    """The settings in a data folder, or the defaults if it has none.

    A fault raises `SettingsError`. Given `warn`, each is told to it instead, and only the entries at fault
    fall back to their defaults: one slip of the keyboard should not stop play, or unlock a kiosk.
    """
    path = data_dir / SETTINGS_FILE

    def report(fault: str, *, is_fatal: bool = True) -> None:
        if warn is None:
            raise SettingsError(fault)
        warn(
            say("{fault}; using the defaults", fault=fault)
            if is_fatal
            else say("{fault} (ignored)", fault=fault)
        )

    try:
        settings, faults = _settings_in(_open(path))
    except Garbled as error:
        report(say("{path} is not valid TOML: {cause}", path=str(path), cause=message_of(error)))
    except SettingsError as error:
        report(message_of(error))
    else:
        for fault in faults:
            report(joined(": ", [str(path), fault]), is_fatal=False)
        return settings
    return Settings()


def change_settings(data_dir: Path, changes: Mapping[str, object]) -> Settings:
    """Write these values, by names like "camera.rotate", and leave the rest of the file as it is.

    Raises `InvalidSetting` for a wrong value, and `SettingsError` if the file cannot be changed.
    """
    path, content = data_dir / SETTINGS_FILE, b""
    try:
        document, garbled = _open(path), False
    except Garbled:
        document, garbled = Document(b""), True
    wanted = changed(_settings_in(document)[0], changes)
    values = {name: by_name(wanted)[name] for name in changes}
    for name, value in (values if "version" in document.entries else {"version": VERSION} | values).items():
        document = Document(content := document.changed(name, value))
    # Faulty lines nearby can hide the new entry, or turn valid beside it, so the result is read back.
    if _settings_in(document)[0] != wanted:
        raise SettingsError(
            say(
                "{path} has faults in the way of this change, and is left as it is: mend them", path=str(path)
            )
        )
    if len(content) > MAX_BYTES:
        raise SettingsError(say("{path} would be larger than {most:,} bytes", path=str(path), most=MAX_BYTES))
    if garbled:
        _keep_copy(path)
    if content:
        write_safely(path, content)
    return wanted


def settings_from(raw: bytes, path: Path) -> Settings:
    """The sound entries of a settings file from elsewhere. Raises `Garbled` or `SettingsError`."""
    return _settings_in(_document(raw, path))[0]


def _open(path: Path) -> Document:
    """Raises `Garbled`, or `SettingsError` for a newer or unreadable file, which is never replaced."""
    return _document(read_if_present(path, MAX_BYTES + 1) or b"", path)


def _document(raw: bytes, path: Path) -> Document:
    if len(raw) > MAX_BYTES:
        raise Garbled(say("it is larger than {most:,} bytes", most=MAX_BYTES))
    document = Document(raw)
    if (version := document.entries.get("version", VERSION)) not in (VERSION, str(VERSION)):
        parts = {"path": str(path), "version": ascii(version), "known": VERSION}
        raise SettingsError(
            say("{path} has format version {version}, and this dicetray reads {known}", **parts)
        )
    return document


def _settings_in(document: Document) -> tuple[Settings, list[str]]:
    """The settings with every faulty entry left out, and a message for each fault."""
    entries = {
        key: dict(value) if isinstance(value, dict) else value
        for key, value in document.entries.items()
        if key != "version"
    }
    faults: list[str] = [
        say("line {line_number} is not valid TOML, or repeats a setting", line_number=number)
        for number in document.slips
    ]
    while True:
        try:
            return validated(entries), faults
        except InvalidSetting as fault:
            faults.append(message_of(fault))
            match fault.place:
                case ("web", str(key), int(index)) if isinstance(items := entries["web"][key], list):
                    entries["web"][key] = items[:index] + items[index + 1 :]
                case (str(section), str(key), *_):
                    del entries[section][key]
                case _:
                    del entries[str(fault.place[0])]


def _keep_copy(path: Path) -> None:
    copies = (path.with_suffix(f".damaged{f'-{number}' if number > 1 else ''}.toml") for number in count(1))
    try:
        shutil.copy(path, next(copy for copy in copies if not copy.exists()))
    except OSError as error:
        raise SettingsError(
            say("{path} is damaged, and cannot be set aside: {cause}", path=str(path), cause=error.strerror)
        ) from error
