"""Choose a source of frames by the name that the user gives it."""

from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path

import cv2

from dicetray_core.settings import Settings
from dicetray_core.settings.camera_sources import Kind, is_fixed, kind_of
from dicetray_firmware.devices.camera import Camera
from dicetray_firmware.devices.device import DeviceError, is_pi
from dicetray_firmware.devices.mjpeg import MjpegCamera
from dicetray_firmware.devices.pi_camera import PiCamera, has_pi_camera
from dicetray_firmware.devices.video import Video
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_firmware.devices.webcam import Webcam
from dicetray_messages import say
from dicetray_vision import Picture

__all__ = ["fixed_source", "has_pi_camera", "lit", "open_camera", "still_picture"]

STILL_SECONDS = 0.4
PATIENCE_SECONDS = 10.0


def open_camera(source: str, settings: Settings, *, keep_trying: bool = False) -> Camera:
    """Open a camera that needs no page, by its name for `--camera`. Raises `DeviceError`.

    A Pi camera that cannot be used opens as lost, so that an appliance still boots into a game by button.
    So does a stream that is down and, if `keep_trying`, a webcam.
    """
    match kind_of(source):
        case Kind.PI:
            return PiCamera(settings.camera)
        case Kind.VIRTUAL:
            return VirtualTray()
        case Kind.WEBCAM:
            return Webcam(int(source), settings.camera, keep_trying=keep_trying)
        case Kind.STREAM:
            return MjpegCamera(source, settings.camera.rotate)
        case Kind.PHONE:
            raise DeviceError("a phone is aimed and taught on the page: run dicetray play --camera phone")
        case Kind.NONE:
            raise DeviceError("this needs a camera: name one with --camera")
    return Video(Path(source))


def fixed_source(settings: Settings) -> str | None:
    """The camera that `calibrate`, `doctor` and `teach` use unless told: the settings', or else the Pi's."""
    source = settings.camera.source
    if source and is_fixed(source):
        return source
    return "pi" if is_pi() or has_pi_camera() else None


def lit(settings: Settings) -> AbstractContextManager[object]:
    """Switch the tray's light on for a `with` block, as it is in play, if there is one that works."""
    with suppress(DeviceError):
        if is_pi():
            from dicetray_firmware.devices.light import Light  # A PC starts sooner without gpiozero.

            return Light(settings)
    return nullcontext()


def still_picture(camera: Camera) -> Picture:
    """Wait until nothing has moved for a moment, and return that picture. A video may end first."""
    began = since = anchor = picture = None
    for t, picture in camera.frames_or_fail():
        small = cv2.resize(picture, (96, 54), interpolation=cv2.INTER_AREA)
        began = t if began is None else began
        if since is None or anchor is None or cv2.absdiff(small, anchor).max() > 32:
            since, anchor = t, small
        if t - since >= STILL_SECONDS:
            return picture
        if t - began > PATIENCE_SECONDS:
            raise DeviceError(say("the picture never keeps still: take hands away, and steady the camera"))
    if picture is None:
        raise DeviceError(say("the camera gave no picture"))
    return picture
