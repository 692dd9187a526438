"""The doctor's checks that need no devices: files, the model, and what the Pi says of itself."""

import contextlib
import platform
import shutil
import sqlite3
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from dicetray_core.settings import Settings, SettingsError
from dicetray_core.settings.calibration import load_area
from dicetray_core.store import StoreError, checks, copies, database
from dicetray_firmware.checkup.finding import Finding
from dicetray_firmware.devices.device import board_model
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_firmware.devices.virtual.tray import CHANCES
from dicetray_vision import Reader, VisionError

LEAST_FREE_MB = 50
HOTTEST = 80
"""Degrees Celsius. From here up, a Pi slows itself down."""

_THERMAL = Path("/sys/class/thermal/thermal_zone0/temp")
_LOW_VOLTAGE_NOW, _LOW_VOLTAGE_EVER = 1, 1 << 16
_LIBRARIES = (
    "dicetray numpy opencv-python-headless onnxruntime picamera2 gpiozero lgpio luma.led_matrix pillow"
)


def check_calibration(data: Path, source: str, settings: Settings) -> Finding:
    try:
        area = load_area(data, source, settings)
    except SettingsError as error:
        return Finding("calibration", False, str(error))
    if area is None:
        return Finding("calibration", None, "none yet, so dice beside the tray count: calibrate it")
    return Finding("calibration", True, "the tray's edge is known")


def check_model(data: Path) -> Iterator[Finding]:
    """Read dice whose faces are known, and time it."""
    faces = ["1", "3", "4", "5", "6"]
    tray = VirtualTray(1, lambda: 0.0)
    tray.throw("pips", len(faces), faces=faces)
    picture, times = tray.frame_at(tray.still_from), []
    try:
        reader = Reader("pips")
        warnings = [warning for kind in CHANCES if (warning := Reader(kind, data).warning)]
    except VisionError as error:
        yield Finding("model", False, f"{error}: install dicetray again")
        return
    for _ in range(9):
        began = time.perf_counter()
        reading = reader.read(picture)
        times.append(1000 * (time.perf_counter() - began))
    if list(reading.faces) == faces:
        yield Finding("model", True, f"reads five drawn dice in {statistics.median(times):.1f} ms")
    else:
        words = f"read {' '.join(reading.faces) or 'nothing'} for {' '.join(faces)}: install dicetray again"
        yield Finding("model", False, words)
    for warning in warnings:
        yield Finding("taught dice", False, f"{warning}: teach them again")


def check_store(data: Path) -> Finding:
    path, games = data / database.FILE, 0
    try:
        tempfile.TemporaryFile(dir=data).close()
        copies.require_store(data)
        if path.exists():
            checks.check(path)
            with contextlib.closing(database.open_as_it_is(path)) as store:
                (games,) = store.execute("SELECT count(*) FROM games").fetchone()
    except OSError as error:
        return Finding(
            "store", False, f"cannot write in {data} ({error.strerror}): check its owner and the card"
        )
    except StoreError as error:
        return Finding("store", False, str(error))
    except (sqlite3.Error, UnicodeDecodeError) as error:
        fix = "restart the tray, which mends it from its own backup"
        again = "if this happens again, replace the card"
        return Finding("store", False, f"{path} is damaged ({error}): {fix}; {again}")
    free = shutil.disk_usage(data).free // 1_000_000
    if free < LEAST_FREE_MB:
        return Finding("store", False, f"only {free} MB are free: delete something from the card")
    return Finding("store", True, f"saved games: {games}, with {free:,} MB free in {data}")


def check_power() -> Finding:
    try:
        answer = subprocess.run(["vcgencmd", "get_throttled"], capture_output=True, text=True, timeout=5)
        flags = int(answer.stdout.partition("=")[2], 16)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return Finding("power", None, "not measured: that needs a Pi's vcgencmd")
    if flags & (_LOW_VOLTAGE_NOW | _LOW_VOLTAGE_EVER):
        when = "is too low" if flags & _LOW_VOLTAGE_NOW else "has dipped since power-on"
        return Finding(
            "power", False, f"the voltage {when}: use the Pi's own supply, and another for the LEDs"
        )
    return Finding("power", True, "no low voltage since power-on")


def check_temperature() -> Finding:
    try:
        degrees = int(_THERMAL.read_text()) / 1000
    except (OSError, ValueError):
        return Finding("temperature", None, "not measured: this machine has no sensor")
    if degrees >= HOTTEST:
        return Finding(
            "temperature", False, f"{degrees:.0f} °C slows the reading: fit a heat sink, or give it air"
        )
    return Finding("temperature", True, f"{degrees:.0f} °C")


def describe_system() -> list[str]:
    """For a bug report. It holds no names of players, pictures or network addresses."""
    lines = [
        board_model() or "not a Raspberry Pi",
        platform.platform(),
        f"Python {platform.python_version()}",
    ]
    with contextlib.suppress(OSError):
        lines.append(platform.freedesktop_os_release()["PRETTY_NAME"])
    for library in _LIBRARIES.split():
        try:
            lines.append(f"{library} {metadata.version(library)}")
        except metadata.PackageNotFoundError:
            lines.append(f"{library} not installed")
    return lines
