"""Lend the camera, pins and LEDs of a playing tray to `calibrate`, `doctor` or `teach`.

Two locks in the data folder do it. Whoever uses the devices holds one; whoever wants them holds the other.
The tray sees that, closes everything, waits, and starts again from its store. The system drops a dead
process's locks, so a borrower that is killed gives the devices back too. A command borrows with

    with borrow_camera(data, source, settings) as camera:
        picture = still_picture(camera)

and the tray then resumes its game with fresh settings, calibration and taught dice.
"""

import contextlib
import math
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from dicetray_core.settings import Settings
from dicetray_firmware.devices.camera import Camera
from dicetray_firmware.devices.cameras import open_camera
from dicetray_firmware.devices.device import DeviceError, is_pi

POLL_SECONDS = 0.25
HANDOVER_SECONDS = 20.0


class DeviceLock:
    """The tray's side."""

    def __init__(self, data_dir: Path) -> None:
        self._in_use, self._wanted = _locks(data_dir)
        self._looked = -math.inf
        self._asked = False

    def asked(self) -> bool:
        """Whether to close the devices and leave `holding`. Cheap enough for every tick."""
        if not self._asked and time.monotonic() - self._looked >= POLL_SECONDS:
            self._looked = time.monotonic()
            self._asked = _is_held(self._wanted)
        return self._asked

    @contextlib.contextmanager
    def holding(self, meanwhile: Callable[[], object]) -> Iterator[None]:
        """Wait, calling `meanwhile` now and then, until no borrower is left; then hold the devices.

        If `meanwhile` answers true, the wait is given up.
        """
        while _is_held(self._wanted) and not meanwhile():
            time.sleep(POLL_SECONDS)
        self._asked = False
        with contextlib.ExitStack() as held:
            # A second tray is for the store to refuse, and a read-only folder must not stop play.
            with contextlib.suppress(OSError):
                held.enter_context(self._in_use.acquire(timeout=POLL_SECONDS))
            yield


@contextlib.contextmanager
def borrow_devices(data_dir: Path) -> Iterator[None]:
    """Have the devices and the data folder to ourselves, whether or not a tray is playing on it."""
    in_use, wanted = _locks(data_dir)
    with contextlib.ExitStack() as held:
        try:
            data_dir.mkdir(parents=True, exist_ok=True)
            held.enter_context(wanted.acquire(timeout=1))
            held.enter_context(in_use.acquire(timeout=HANDOVER_SECONDS))
        except Timeout as error:
            if wanted.is_locked:
                raise DeviceError("the running tray does not hand over its devices: restart it") from error
            raise DeviceError("another calibrate, doctor or teach is using the tray: let it end") from error
        except OSError as error:
            raise DeviceError(f"cannot use the data folder {data_dir}: {error.strerror}") from error
        yield


@contextlib.contextmanager
def borrow_camera(data_dir: Path, source: str, settings: Settings) -> Iterator[Camera]:
    """The camera, with the tray's light on as it is in play. Raises `DeviceError`."""
    with borrow_devices(data_dir), lit(settings), open_camera(source, settings) as camera:
        yield camera


def lit(settings: Settings) -> contextlib.AbstractContextManager[object]:
    """The tray's light, where there is one that works."""
    with contextlib.suppress(DeviceError):
        if is_pi():
            from dicetray_firmware.devices.light import Light  # A PC starts sooner without gpiozero.

            return Light(settings)
    return contextlib.nullcontext()


def _locks(data_dir: Path) -> tuple[FileLock, FileLock]:
    return FileLock(data_dir / ".devices-in-use"), FileLock(data_dir / ".devices-wanted")


def _is_held(lock: FileLock) -> bool:
    try:
        with lock.acquire(blocking=False):
            return False
    except Timeout:
        return True
    except OSError:
        return False
