"""Where the tray's floor lies in a camera's picture, as `dicetray calibrate` found it."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from dicetray_core.files import read_if_present, too_new, write_safely
from dicetray_core.settings import Settings, SettingsError
from dicetray_core.settings.camera_sources import public_name
from dicetray_core.settings.storage import MAX_BYTES
from dicetray_messages import say

CALIBRATION_FILE = "calibration.json"
VERSION = 1

Fraction = Annotated[float, Field(ge=0, le=1)]
Area = tuple[tuple[Fraction, Fraction], ...]
"""An outline, as fractions (x, y) of the frame."""


class _Versioned(BaseModel):
    version: int


class _Calibration(_Versioned):
    camera: str
    rotate: int
    area: Annotated[Area, Field(min_length=3)]


def load_area(data_dir: Path, source: str, settings: Settings) -> Area | None:
    """The tray's outline, if it was found with this camera turned this way. Raises `SettingsError`."""
    path = data_dir / CALIBRATION_FILE
    try:
        stored = _read(path)
    except ValidationError as error:
        raise SettingsError(
            say("{path} is damaged: calibrate on the page, or run dicetray calibrate", path=str(path))
        ) from error
    fits = stored and (stored.camera, stored.rotate) == (public_name(source), settings.camera.rotate)
    return stored.area if stored and fits else None


def save_area(data_dir: Path, source: str, settings: Settings, area: Area) -> None:
    """Save the tray's outline. It replaces a damaged file, but never one of a newer format."""
    path = data_dir / CALIBRATION_FILE
    with suppress(ValidationError):
        _read(path)
    stored = _Calibration(
        version=VERSION, camera=public_name(source), rotate=settings.camera.rotate, area=area
    )
    write_safely(path, json.dumps(stored.model_dump()) + "\n")


def forget_area(data_dir: Path) -> None:
    """Delete the calibration, so that the whole picture counts. A file of a newer format is left alone."""
    path = data_dir / CALIBRATION_FILE
    with suppress(ValidationError):
        _read(path)
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise SettingsError(
            say("cannot delete {path}: {cause}", path=str(path), cause=error.strerror)
        ) from error


def is_calibration(content: bytes) -> bool:
    """Whether `load_area` could read a file with this content."""
    with suppress(ValidationError):
        return _Calibration.model_validate_json(content).version <= VERSION
    return False


def _read(path: Path) -> _Calibration | None:
    if (content := read_if_present(path, MAX_BYTES)) is None:
        return None
    if (version := _Versioned.model_validate_json(content).version) > VERSION:
        raise SettingsError(too_new(path, version, VERSION))
    return _Calibration.model_validate_json(content)
