"""A Raspberry Pi camera module, through picamera2."""

import contextlib
import math
import os
import time
from typing import Any, cast

import cv2

from dicetray_core.settings import CameraSettings
from dicetray_firmware.devices.camera import RealCamera
from dicetray_firmware.devices.device import Clock, DeviceError
from dicetray_firmware.devices.exposure import Controls, ExposureLock
from dicetray_messages import say
from dicetray_vision import Picture

TIMEOUT_SECONDS = 2.0
PIXELS = 1152 * 648
FULL_VIEW_MODES = {"imx708": (2304, 1296), "imx219": (1640, 1232)}
"""The uncropped modes of Modules 3 and 2. By itself, picamera2 picks a faster one that crops the tray."""

_MANUAL = 0
_FLICKER_PERIOD_GIVEN = 1
_RIBBON = say("power off, then reseat the ribbon cable at both ends")


def has_pi_camera() -> bool:
    try:
        return bool(_modules(_picamera2()))
    except DeviceError:
        return False


class PiCamera(RealCamera):
    def __init__(self, settings: CameraSettings, clock: Clock = time.monotonic) -> None:
        super().__init__(settings.rotate, clock)
        self._settings = settings
        self._camera: Any = None
        self._lock = ExposureLock(0, 1.0)
        self.keeps_exposure = False
        """Set while the lamps are out, so that the exposure is still right when they come back."""

    def focus(self, position: float) -> bool:
        """Move the lens to one over the distance in metres. False if it has no motor, like Module 2's."""
        with self._driver:
            if self._camera is None or "LensPosition" not in self._camera.camera_controls:
                return False
            self._set({"LensPosition": position})
            return True

    def _capture(self) -> Picture | None:
        try:
            if self._camera is None:
                self._connect()
            (array,), metadata = self._camera.capture_arrays(["main"], wait=TIMEOUT_SECONDS)
            picture = self._to_picture(array)
            if not self.keeps_exposure:
                self._set(self._lock.see(self._clock(), picture, metadata))
        except TimeoutError as error:
            raise DeviceError(say("the camera stopped sending pictures: {fix}", fix=_RIBBON)) from error
        except (RuntimeError, IndexError, OSError) as error:
            cause = " ".join(str(error.__cause__ or error).split())
            if "busy" in cause.lower():
                raise DeviceError(say("the camera is busy: close the program that is using it")) from error
            raise DeviceError(say("the camera failed ({cause}): {fix}", cause=cause, fix=_RIBBON)) from error
        return picture if self._lock.ready else None

    def _connect(self) -> None:
        if not _modules(_picamera2()):
            raise DeviceError(say("no camera module found: {fix}", fix=_RIBBON))
        # This opens camera 0, which is a module: picamera2 numbers those before USB cameras.
        camera = self._camera = _opened(_picamera2())
        model = camera.camera_properties.get("Model", "")
        sensor: dict[str, Any] = {"output_size": tuple(camera.sensor_resolution)}
        for name, size in FULL_VIEW_MODES.items():
            if model.startswith(name):
                sensor = {"output_size": size, "bit_depth": 10}
        # "RGB888" arrays are blue, green, red, as OpenCV wants them.
        main = {"format": "RGB888", "size": frame_size(*sensor["output_size"])}
        camera.configure(camera.create_video_configuration(main=main, sensor=sensor, buffer_count=4))

        mains = self._settings.mains_hz
        period = round(1e6 / (2 * mains)) if mains else 0
        self._set({"AfMode": _MANUAL, "LensPosition": self._settings.focus})
        self._set({"ExposureValue": self._settings.exposure})
        if period:
            self._set({"AeFlickerMode": _FLICKER_PERIOD_GIVEN, "AeFlickerPeriod": period})
        self.keeps_exposure = False
        self._lock = ExposureLock(period, camera.camera_controls.get("AnalogueGain", (1.0,))[0])
        camera.start()

    def _set(self, controls: Controls) -> None:
        """Set only the controls that this module has, since any other would raise."""
        if controls:
            offered = self._camera.camera_controls
            self._camera.set_controls({name: value for name, value in controls.items() if name in offered})

    def _to_picture(self, array: Picture) -> Picture:
        if array.ndim == 3:
            return array
        # libcamera may overrule the format, as its virtual camera does. Rows then keep their padding.
        main = self._camera.camera_configuration()["main"]
        if main["format"] != "NV12":
            raise DeviceError(
                say("the camera gives {format} pictures, which the tray cannot read", format=main["format"])
            )
        return cast(Picture, cv2.cvtColor(array, cv2.COLOR_YUV2BGR_NV12)[:, : main["size"][0]])

    def _disconnect(self) -> None:
        camera, self._camera = self._camera, None
        if camera is not None:
            # After a time-out, `stop` hangs unless the capture is cancelled first.
            for step in (camera.cancel_all_and_flush, camera.stop, camera.close):
                with contextlib.suppress(RuntimeError, OSError):
                    step()


def _picamera2() -> Any:
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:ERROR")
    try:
        from picamera2 import Picamera2
    except ImportError as error:
        raise DeviceError(say("the Pi camera needs picamera2: run hardware/install.sh on the Pi")) from error
    except ValueError as error:
        raise DeviceError(
            say("picamera2 was built for another numpy than the one installed: run hardware/install.sh again")
        ) from error
    return Picamera2


def _opened(picamera2: Any) -> Any:
    """Open the camera, and clean up if that fails: each failed `Picamera2()` would leak a pipe."""
    camera = picamera2.__new__(picamera2)
    try:
        camera.__init__()
    except Exception:
        # On a half-made camera, `close` releases the device and then raises.
        with contextlib.suppress(Exception):
            camera.close()
        camera.is_open = False
        if hasattr(camera, "notifymeread") and not camera.notifymeread.closed:
            camera.notifymeread.close()
            os.close(camera.notifyme_w)
        raise
    return camera


def _modules(picamera2: Any) -> list[Any]:
    return [info for info in picamera2.global_camera_info() if "/usb" not in info["Id"]]


def frame_size(width: int, height: int) -> tuple[int, int]:
    """A size of about `PIXELS`, in even numbers and in the sensor's shape, since any other would crop."""
    scale = min(1.0, math.sqrt(PIXELS / (width * height)))
    return 2 * round(width * scale / 2), 2 * round(height * scale / 2)
