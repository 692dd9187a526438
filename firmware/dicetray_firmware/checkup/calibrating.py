"""A whole calibration: focus the lens, find the floor, judge the picture, and save the outline."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from dicetray_core.finding import Finding
from dicetray_core.settings import Settings
from dicetray_core.settings.calibration import Area, save_area
from dicetray_firmware.checkup import advice
from dicetray_firmware.checkup.floor import convex
from dicetray_firmware.devices.camera import Camera
from dicetray_firmware.devices.cameras import still_picture
from dicetray_firmware.devices.pi_camera import PiCamera
from dicetray_vision import Picture, Reader, Reading


@dataclass(frozen=True)
class Calibrated:
    picture: Picture
    reading: Reading
    area: Area | None
    findings: list[Finding]
    focus: float | None
    """The sharpest lens position, if the lens has a motor. The caller saves it in the settings."""


def calibrate_camera(
    camera: Camera,
    source: str,
    settings: Settings,
    data: Path,
    dice: str,
    corners: Area | None = None,
    tell: Callable[[str], object] = lambda _: None,
) -> Calibrated:
    """`corners` are the floor's, if a person gives them. Raises `DeviceError`."""
    outline = convex(corners) if corners else None
    picture, focus = still_picture(camera), None
    if isinstance(camera, PiCamera):
        tell("Focusing, for about ten seconds.")
        if (focus := advice.focus_lens(camera, settings.camera.focus)) is not None:
            picture = still_picture(camera)
    reading = Reader(dice, data).read(picture)
    found = advice.examine(picture, reading, outline)
    findings = [*found.findings, advice.check_flicker(camera)]
    if found.area:
        save_area(data, source, settings, found.area)
    return Calibrated(picture, reading, found.area, findings, focus)
