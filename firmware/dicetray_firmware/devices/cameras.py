"""Choose a source of frames by the name that the user gives it."""

from pathlib import Path

import cv2

from dicetray_firmware.devices.camera import Camera, CameraLost
from dicetray_firmware.devices.device import DeviceError
from dicetray_firmware.devices.pi_camera import PiCamera, has_pi_camera
from dicetray_firmware.devices.video import Video
from dicetray_firmware.devices.webcam import Webcam
from dicetray_firmware.settings import Settings
from dicetray_firmware.virtual import VirtualTray
from dicetray_vision import Picture

__all__ = ["Camera", "CameraLost", "has_pi_camera", "open_camera", "still_picture"]

STILL_SECONDS = 0.4
PATIENCE_SECONDS = 10.0


def open_camera(source: str, settings: Settings) -> Camera:
    """Open "pi", "virtual", a webcam by its number, or a video by its path. Raises `DeviceError`.

    A Pi camera that is unplugged opens as lost, so that an appliance still boots into a game by button.
    """
    if source == "pi":
        return PiCamera(settings.camera)
    if source == "virtual":
        return VirtualTray()
    if source.isascii() and source.isdigit() and len(source) <= 3:
        return Webcam(int(source), settings.camera)
    return Video(Path(source))


def still_picture(camera: Camera) -> Picture:
    """The picture once nothing in it has moved for a moment; of a video, perhaps its last frame."""
    began = since = anchor = picture = None
    for seen in camera.frames():
        if isinstance(seen, CameraLost):
            raise DeviceError(seen.reason)
        t, picture = seen
        small = cv2.resize(picture, (96, 54), interpolation=cv2.INTER_AREA)
        began = t if began is None else began
        if since is None or anchor is None or cv2.absdiff(small, anchor).max() > 32:
            since, anchor = t, small
        if t - since >= STILL_SECONDS:
            return picture
        if t - began > PATIENCE_SECONDS:
            raise DeviceError("the picture never keeps still: take hands away, and steady the camera")
    if picture is None:
        raise DeviceError("the camera gave no picture")
    return picture
