import re
from dataclasses import asdict
from functools import partial
from pathlib import Path

import click
import cv2

from dicetray_core.finding import Finding
from dicetray_core.settings import change_settings, load_settings
from dicetray_core.settings.calibration import Area
from dicetray_firmware.checkup.calibrating import Calibrated, calibrate_camera
from dicetray_firmware.checkup.floor import in_pixels
from dicetray_firmware.cli.options import camera_option, data_option, dice_option, json_option, print_json
from dicetray_firmware.devices.cameras import fixed_source, lit, open_camera
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_firmware.host.playing_tray import PlayingTray, TraysCamera, tell_of_changes
from dicetray_vision import Reader, draw_reading


def _corners(_: click.Context, __: click.Parameter, text: str | None) -> Area | None:
    if text is None:
        return None
    try:
        numbers = [float(number) / 100 for number in re.split(r"[\s,;%]+", text.strip(" %"))]
        corners = tuple(zip(numbers[0::2], numbers[1::2], strict=True))
    except ValueError:
        corners = ()
    if not 3 <= len(corners) <= 64 or not all(0 <= share <= 1 for corner in corners for share in corner):
        raise click.BadParameter('give x,y of each corner in percent, like "20,5 80,5 80,95 20,95"')
    return corners


@click.command()
@camera_option
@dice_option
@click.option(
    "--corners",
    metavar='"X,Y ..."',
    callback=_corners,
    help="The floor's corners in percent from the picture's top left, if its edge cannot be found.",
)
@click.option(
    "--picture",
    "picture_file",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Save what the camera sees, with the edge drawn on it, as a JPEG or PNG.",
)
@data_option
@json_option
def calibrate(
    camera: str | None,
    dice: str,
    corners: Area | None,
    picture_file: Path | None,
    data: Path,
    as_json: bool,
) -> int:
    """Find the tray's edge, and check focus, light and die size.

    Spread five dice in the tray first. Afterwards, dice beside the tray do not count. A game in progress
    pauses meanwhile. The status is 1 if something needs fixing.

    \b
    Example:
      dicetray calibrate --camera 0 --picture tray.jpg
    """
    tray = PlayingTray.find(data)
    if not (source := camera or (tray and tray.fixed_source) or fixed_source(load_settings(data))):
        raise click.UsageError("there is no Pi camera: give --camera 0 for a webcam, or --camera virtual")
    if tray and tray.has_camera(source):
        found = _by_the_tray(tray, data, dice, corners)
    else:
        found = _by_itself(source, data, dice, corners)
    picture, findings = found.picture, found.findings

    if as_json:
        print_json({"area": found.area, "findings": [asdict(finding) for finding in findings]})
    else:
        click.echo("\n".join(map(str, findings)))
        click.echo("The tray's edge is saved." if found.area else "No edge was saved.")
    if picture_file:
        drawn = draw_reading(picture, found.reading)
        if found.area:
            cv2.polylines(drawn, [in_pixels(found.area, picture)], True, (255, 255, 0), 2, cv2.LINE_AA)
        encoded = cv2.imencode(".png" if picture_file.suffix.lower() == ".png" else ".jpg", drawn)[1]
        picture_file.write_bytes(encoded.tobytes())
    return int(any(finding.ok is False for finding in findings))


def _by_itself(source: str, data: Path, dice: str, corners: Area | None) -> Calibrated:
    settings = load_settings(data)
    with lit(settings), open_camera(source, settings) as lens:
        if isinstance(lens, VirtualTray):
            lens.throw(dice, 5)
            lens.wait_until_still()
        found = calibrate_camera(lens, source, settings, data, dice, corners, partial(click.echo, err=True))
    if found.focus is not None:
        change_settings(data, {"camera.focus": found.focus})
    tell_of_changes(data)
    return found


def _by_the_tray(tray: PlayingTray, data: Path, dice: str, corners: Area | None) -> Calibrated:
    with TraysCamera(tray) as lens:
        _, picture = next(lens.frames())
        found = tray.ask("/page/calibrate", {"corners": corners, "dice": dice})
    findings = [Finding(**each) for each in found["findings"]]
    return Calibrated(picture, Reader(dice, data).read(picture), found["area"], findings, None)
