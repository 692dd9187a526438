"""Where the tray's floor lies in a camera's picture, as `dicetray calibrate` found it."""

import json
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from dicetray_firmware.settings import MAX_BYTES, Settings, SettingsError, write_safely

CALIBRATION_FILE = "calibration.json"

Fraction = Annotated[float, Field(ge=0, le=1)]
Area = tuple[tuple[Fraction, Fraction], ...]
"""An outline, as fractions (x, y) of the frame."""


class _Calibration(BaseModel):
    version: Literal[1]
    camera: str
    rotate: int
    area: Annotated[Area, Field(min_length=3)]


def load_area(data_dir: Path, source: str, settings: Settings) -> Area | None:
    """The tray's outline, if it was found with this camera turned this way. Raises `SettingsError`."""
    path = data_dir / CALIBRATION_FILE
    try:
        with path.open("rb") as file:
            stored = _Calibration.model_validate_json(file.read(MAX_BYTES))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise SettingsError(f"cannot read {path}: {error.strerror}") from error
    except ValidationError as error:
        raise SettingsError(f"{path} is damaged or of a newer format: run dicetray calibrate") from error
    return stored.area if (stored.camera, stored.rotate) == (source, settings.camera.rotate) else None


def save_area(data_dir: Path, source: str, settings: Settings, area: Area) -> None:
    stored = _Calibration(version=1, camera=source, rotate=settings.camera.rotate, area=area)
    write_safely(data_dir / CALIBRATION_FILE, json.dumps(stored.model_dump()) + "\n")
