"""Setting the tray up: the LEDs' test pattern, calibration and the doctor."""

import asyncio
from dataclasses import asdict
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from dicetray_core.command_table import File, command
from dicetray_core.core import Core
from dicetray_core.errors import DeviceError, Refusal, SettingsError
from dicetray_core.roles import Role
from dicetray_core.settings.calibration import Area, forget_area, load_area
from dicetray_core.settings.camera_sources import is_fixed
from dicetray_core.view.state import reading_of
from dicetray_firmware.checkup.calibrating import calibrate_camera
from dicetray_firmware.checkup.report import report_text
from dicetray_firmware.checkup.software import describe_system
from dicetray_firmware.host.setup_mode import CameraPreview
from dicetray_firmware.web.doctor_run import DoctorRun
from dicetray_firmware.web.site import Site
from dicetray_messages import message_of, say

CALIBRATE_SECONDS = 90
Corners = Annotated[Area, Field(min_length=3, max_length=64)]
Kind = Literal["pips", "moguls", "astragali"]


@command("POST /page/setup", Role.OWNER)
async def setup(site: Site, *, part: Literal["camera", "leds"], on: bool) -> object:
    """Hold the camera or the LEDs in set-up. The page repeats this for as long as its dialog is open."""
    if part == "leds":
        site.tray.test_pattern.hold(on)
        return {}
    if on:
        site.require_devices()
        if not is_fixed(site.cameras.source):
            raise Refusal(409, say("only a Pi camera, a webcam or a stream is calibrated"))
    site.tray.camera_setup.hold(on)
    try:
        area = load_area(site.data, site.cameras.source, site.tray.settings.current)
    except SettingsError:  # The tray has warned of the damaged file, and calibrating replaces it.
        area = None
    return {"ready": _preview(site) is not None, "area": area}


@command("POST /page/calibrate", Role.OWNER)
async def calibrate(site: Site, *, corners: Corners | None = None, dice: Kind | None = None) -> object:
    if (preview := _preview(site)) is None or preview.busy:
        raise Refusal(409, say("the camera is not ready: try again in a moment"))
    work = partial(
        calibrate_camera,
        source=site.cameras.source,
        settings=site.tray.settings.current,
        data=site.data,
        dice=dice or site.loop.moment.view.game.dice.kind,
        corners=corners,
    )
    try:
        found = await asyncio.wait_for(asyncio.wrap_future(preview.call(work)), CALIBRATE_SECONDS)
    except TimeoutError:
        raise Refusal(503, say("the camera did not answer in time")) from None
    except DeviceError as error:
        raise Refusal(409, message_of(error)) from None
    if found.focus is not None:
        await site.on_the_loop(lambda: site.tray.settings.change({"camera.focus": found.focus}))
    height, width = found.picture.shape[:2]
    seen = [reading_of(die, (width, height)) for die in found.reading.dice]
    findings = [asdict(finding) for finding in found.findings]
    return {"area": found.area, "dice": seen, "findings": findings}


@command("POST /page/calibrate/forget", Role.OWNER)
async def forget_outline(site: Site) -> object:
    """This is allowed only during set-up, because the tray reloads its outline when set-up ends."""
    if _preview(site) is None:
        raise Refusal(409, say("the camera is not ready: try again in a moment"))
    forget_area(site.data)
    return {"area": None}


@command("GET /page/doctor", Role.OWNER)
async def findings(site: Site) -> object:
    if site.doctor is None:
        raise Refusal(404, say("the doctor has not been called"))
    site.doctor.watched.hold()
    report = site.doctor.report()
    system = [] if report["running"] else await asyncio.to_thread(describe_system)
    return {**report, "system": system}


@command("GET /page/doctor/report.txt", Role.OWNER)
async def doctors_report(site: Site) -> File:
    text = await asyncio.to_thread(report_text, site.data, site.doctor.findings if site.doctor else ())
    if appliance := site.tray.appliance:
        text += await asyncio.to_thread(appliance.report)
    return File(text.encode(), "text/plain; charset=utf-8", "dicetray-report.txt")


@command("POST /page/doctor", Role.OWNER)
async def doctor(
    site: Site, *, step: Literal["check", "guide", "stop", "yes", "no"], question: str = ""
) -> object:
    """Start, stop or answer the doctor. A yes or a no comes with the `question` that it answers."""
    running = site.doctor if site.doctor and site.doctor.running else None
    if step in ("check", "guide") and not running:
        site.require_devices()
        site.doctor = DoctorRun(site.tray, guided=step == "guide")
    elif step in ("yes", "no") and running:
        running.answer(question, step == "yes")
    elif step == "stop" and running:
        running.watched.hold(False)
    return {}


@command("POST /page/reload", Role.OWNER)
def reload(core: Core) -> None:
    """The command line calls this after it has changed the data folder."""
    core.reload()


def _preview(site: Site) -> CameraPreview | None:
    """The camera's preview, if it is running and has a picture."""
    vision = site.loop.seen
    return vision if isinstance(vision, CameraPreview) and vision.picture is not None else None
