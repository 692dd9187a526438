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

from dicetray_core.finding import Finding
from dicetray_core.settings import Settings, SettingsError
from dicetray_core.settings.calibration import load_area
from dicetray_core.store import StoreError, checks, copies, database
from dicetray_firmware.devices.device import board_model
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_firmware.devices.virtual.tray import CHANCES
from dicetray_messages import message_of, say, say_in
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
    check = say_in("check", "calibration")
    try:
        area = load_area(data, source, settings)
    except SettingsError as error:
        return Finding(check, False, message_of(error))
    if area is None:
        return Finding(check, None, say("none yet, so dice beside the tray count: calibrate it"))
    return Finding(check, True, say("the tray's edge is known"))


def check_model(data: Path) -> Iterator[Finding]:
    """Read dice whose faces are known, and time it."""
    # Translators: the neural network that reads the dice.
    check, faces = say_in("check", "model"), ["1", "3", "4", "5", "6"]
    tray = VirtualTray(1, lambda: 0.0)
    tray.throw("pips", len(faces), faces=faces)
    picture, times = tray.frame_at(tray.still_from), []
    try:
        reader = Reader("pips")
        warnings = [warning for kind in CHANCES if (warning := Reader(kind, data).warning)]
    except VisionError as error:
        yield Finding(check, False, say("{cause}: install dicetray again", cause=message_of(error)))
        return
    for _ in range(9):
        began = time.perf_counter()
        reading = reader.read(picture)
        times.append(1000 * (time.perf_counter() - began))
    if list(reading.faces) == faces:
        yield Finding(
            check, True, say("reads five drawn dice in {time:.1f} ms", time=statistics.median(times))
        )
    else:
        read = " ".join(reading.faces) or say("nothing")
        words = say("read {read} for {faces}: install dicetray again", read=read, faces=" ".join(faces))
        yield Finding(check, False, words)
    for warning in warnings:
        yield Finding(say_in("check", "taught dice"), False, say("{cause}: teach them again", cause=warning))


def check_store(data: Path) -> Finding:
    # Translators: the file of saved games.
    check, path, games = say_in("check", "store"), data / database.FILE, 0
    try:
        tempfile.TemporaryFile(dir=data).close()
        copies.require_store(data)
        if path.exists():
            checks.check(path)
            with contextlib.closing(database.open_as_it_is(path)) as store:
                (games,) = store.execute("SELECT count(*) FROM games").fetchone()
    except OSError as error:
        parts = {"folder": str(data), "cause": error.strerror}
        return Finding(
            check, False, say("cannot write in {folder} ({cause}): check its owner and the card", **parts)
        )
    except StoreError as error:
        return Finding(check, False, message_of(error))
    except (sqlite3.Error, UnicodeDecodeError) as error:
        words = say(
            "{path} is damaged ({cause}): restart the tray, which mends it from its own backup; "
            "if this happens again, replace the card",
            path=str(path),
            cause=message_of(error),
        )
        return Finding(check, False, words)
    free = shutil.disk_usage(data).free // 1_000_000
    if free < LEAST_FREE_MB:
        return Finding(
            check, False, say("only {free} MB are free: delete something from the card", free=free)
        )
    words = say(
        "saved games: {games}, with {free:,} MB free in {folder}", games=games, free=free, folder=str(data)
    )
    return Finding(check, True, words)


def check_power() -> Finding:
    check = say_in("check", "power")
    try:
        answer = subprocess.run(["vcgencmd", "get_throttled"], capture_output=True, text=True, timeout=5)
        flags = int(answer.stdout.partition("=")[2], 16)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return Finding(check, None, say("not measured: that needs a Pi's vcgencmd"))
    if flags & _LOW_VOLTAGE_NOW:
        words = say("the voltage is too low: use the Pi's own supply, and another for the LEDs")
        return Finding(check, False, words)
    if flags & _LOW_VOLTAGE_EVER:
        words = say(
            "the voltage has dipped since power-on: use the Pi's own supply, and another for the LEDs"
        )
        return Finding(check, False, words)
    return Finding(check, True, say("no low voltage since power-on"))


def check_temperature() -> Finding:
    check = say_in("check", "temperature")
    try:
        degrees = int(_THERMAL.read_text()) / 1000
    except (OSError, ValueError):
        return Finding(check, None, say("not measured: this machine has no sensor"))
    if degrees >= HOTTEST:
        words = say("{degrees:.0f} °C slows the reading: fit a heat sink, or give it air", degrees=degrees)
        return Finding(check, False, words)
    return Finding(check, True, say("{degrees:.0f} °C", degrees=degrees))


def describe_system() -> list[str]:
    """Describe the machine for a bug report, with no players' names, pictures or network addresses."""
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
