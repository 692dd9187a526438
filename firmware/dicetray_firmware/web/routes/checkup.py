"""Setting the tray up: the LEDs' test pattern, calibration and the doctor."""

import asyncio
from dataclasses import asdict
from functools import partial
from typing import Literal

from aiohttp import web
from pydantic import Field

from dicetray_core.errors import DeviceError, SettingsError
from dicetray_core.roles import Role
from dicetray_core.settings.calibration import Area, forget_area, load_area
from dicetray_core.settings.camera_sources import is_fixed
from dicetray_core.view.state import reading_of
from dicetray_firmware.checkup.calibrating import calibrate_camera
from dicetray_firmware.checkup.software import describe_system
from dicetray_firmware.host.setup_mode import CameraPreview
from dicetray_firmware.web.bodies import Body, Refusal, read_json
from dicetray_firmware.web.doctor_run import DoctorRun
from dicetray_firmware.web.routing import Routes
from dicetray_firmware.web.site import SITE, Site

routes = Routes()

CALIBRATE_SECONDS = 90
MOST_CORNERS = 64


class Hold(Body):
    part: Literal["camera", "leds"]
    on: bool


class Outline(Body):
    corners: Area | None = Field(None, min_length=3, max_length=MOST_CORNERS)


class DoctorStep(Body):
    step: Literal["check", "guide", "stop", "yes", "no"]
    question: str = ""
    """The one that is answered."""


@routes.post("/page/setup", Role.OWNER)
async def setup(request: web.Request) -> web.Response:
    """The page repeats this for as long as its dialog is open."""
    site, hold = request.app[SITE], await read_json(request, Hold)
    if hold.part == "leds":
        site.tray.test_pattern.hold(hold.on)
        return web.json_response({})
    if hold.on:
        _require_fixed_camera(site)
    site.tray.camera_setup.hold(hold.on)
    try:
        area = load_area(site.data, site.cameras.source, site.tray.settings.current)
    except SettingsError:  # The tray has warned of it, and calibrating replaces it.
        area = None
    return web.json_response({"ready": _preview(site) is not None, "area": area})


@routes.post("/page/calibrate", Role.OWNER)
async def calibrate(request: web.Request) -> web.Response:
    site, outline = request.app[SITE], await read_json(request, Outline)
    if (preview := _preview(site)) is None or preview.busy:
        raise Refusal(409, "the camera is not ready: try again in a moment")
    work = partial(
        calibrate_camera,
        source=site.cameras.source,
        settings=site.tray.settings.current,
        data=site.data,
        dice=site.hub.moment.view.game.dice.kind,
        corners=outline.corners,
    )
    try:
        found = await asyncio.wait_for(asyncio.wrap_future(preview.call(work)), CALIBRATE_SECONDS)
    except TimeoutError:
        raise Refusal(503, "the camera did not answer in time") from None
    except DeviceError as error:
        raise Refusal(409, str(error)) from None
    if found.focus is not None:
        await site.on_the_loop(lambda: site.tray.settings.change({"camera.focus": found.focus}))
    height, width = found.picture.shape[:2]
    dice = [reading_of(die, (width, height)) for die in found.reading.dice]
    findings = [asdict(finding) for finding in found.findings]
    return web.json_response({"area": found.area, "dice": dice, "findings": findings})


@routes.post("/page/calibrate/forget", Role.OWNER)
async def forget_outline(request: web.Request) -> web.Response:
    """Only during set-up, after which the tray reads its outline afresh."""
    site = request.app[SITE]
    await read_json(request, Body)
    if _preview(site) is None:
        raise Refusal(409, "the camera is not ready: try again in a moment")
    forget_area(site.data)
    return web.json_response({"area": None})


@routes.get("/page/doctor", Role.OWNER)
async def findings(request: web.Request) -> web.Response:
    site = request.app[SITE]
    if site.doctor is None:
        raise Refusal(404, "the doctor has not been called")
    site.doctor.watched.hold()
    report = site.doctor.report()
    system = [] if report["running"] else await asyncio.to_thread(describe_system)
    return web.json_response({**report, "system": system})


@routes.post("/page/doctor", Role.OWNER)
async def doctor(request: web.Request) -> web.Response:
    site, wanted = request.app[SITE], await read_json(request, DoctorStep)
    running = site.doctor if site.doctor and site.doctor.running else None
    if wanted.step in ("check", "guide") and not running:
        site.require_devices()
        site.doctor = DoctorRun(site.tray, guided=wanted.step == "guide")
    elif wanted.step in ("yes", "no") and running:
        running.answer(wanted.question, wanted.step == "yes")
    elif wanted.step == "stop" and running:
        running.watched.hold(False)
    return web.json_response({})


def _require_fixed_camera(site: Site) -> None:
    site.require_devices()
    if not is_fixed(site.cameras.source):
        raise Refusal(409, "only a Pi camera, a webcam or a stream is calibrated")


def _preview(site: Site) -> CameraPreview | None:
    """Once it has a picture."""
    vision = site.tray.vision
    return vision if isinstance(vision, CameraPreview) and vision.picture is not None else None
