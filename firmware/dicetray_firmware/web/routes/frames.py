"""Frames for `--camera phone`: one at a time from any program, and in batches from the page."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from itertools import accumulate, pairwise
from typing import Annotated

from aiohttp import web
from pydantic import Field, FiniteFloat

from dicetray_core.roles import Role
from dicetray_core.settings.calibration import Area
from dicetray_core.view.state import reading_of
from dicetray_firmware.checkup.aim import judge_aim
from dicetray_firmware.devices.jpeg import MOST_BYTES, FrameTooLarge, decode_frame
from dicetray_firmware.devices.phone import CameraTaken, FramesPiledUp, PhoneCamera, Sender
from dicetray_firmware.web.bodies import Body, Refusal, parse_json, read_bytes, read_json
from dicetray_firmware.web.pairing import COOKIE
from dicetray_firmware.web.routing import Routes
from dicetray_firmware.web.site import SITE, Site
from dicetray_vision import Reader

routes = Routes()

PATIENCE_SECONDS = 30
MOST_IN_BATCH = 30
LATEST_SECONDS = 1e11
"""Room for any clock, while a frame can still be told from the next."""

Seconds = Annotated[float, Field(gt=-LATEST_SECONDS, lt=LATEST_SECONDS)]


class Shot(Body):
    """What the page says about itself. Where the body holds pictures, it is in the query's `about`."""

    sender: str = Field(max_length=64)
    area: Annotated[Area, Field(min_length=3, max_length=64)] | None = None

    @property
    def as_sender(self) -> Sender:
        return Sender(self.sender, area=self.area)


class Batch(Shot):
    frames: list[tuple[Seconds, Annotated[int, Field(ge=0)]]] = Field(max_length=MOST_IN_BATCH)
    """Each one's time and its JPEG's length, which is 0 where nothing has changed."""


class Preview(Shot):
    degrees: FiniteFloat | None = None


@routes.post("/api/frame", Role.PLAYER)
async def frame(request: web.Request) -> web.Response:
    site, stamp = request.app[SITE], _seconds(request.query.get("t", ""))
    sender = Sender(request.cookies.get(COOKIE) or request.remote or "", may_pause=True)
    with _phone(site) as phone:
        await _show(phone, sender, stamp, await read_bytes(request, MOST_BYTES))
    return await site.change(lambda: None)


@routes.post("/page/frames", Role.PLAYER)
async def frames(request: web.Request) -> web.Response:
    batch = parse_json(request.query.get("about", ""), Batch)
    with _phone(request.app[SITE]) as phone:
        body = await read_bytes(request, MOST_BYTES)
        ends = [0, *accumulate(length for _, length in batch.frames)]
        if ends[-1] != len(body):
            raise Refusal(400, "the frames' lengths do not add up to the body's")
        for (stamp, _), (start, end) in zip(batch.frames, pairwise(ends), strict=True):
            await _show(phone, batch.as_sender, stamp, body[start:end] or None)
        return web.json_response({"has_picture": phone.has_picture})


@routes.post("/page/aim", Role.PLAYER)
async def aim(request: web.Request) -> web.Response:
    """The picture is judged and read, and counts for nothing."""
    site, preview = request.app[SITE], parse_json(request.query.get("about", ""), Preview)

    def judge(jpeg: bytes) -> dict[str, object]:
        picture, kind = decode_frame(jpeg), site.hub.moment.view.game.dice.kind
        dice = Reader(kind, site.data, area=preview.area).read(picture).dice
        return {
            "findings": [asdict(finding) for finding in judge_aim(picture, dice, preview.degrees)],
            "dice": [reading_of(die, (picture.shape[1], picture.shape[0])) for die in dice],
        }

    with _phone(site) as phone:
        phone.claim(preview.as_sender, aiming=True)
        return web.json_response(await asyncio.to_thread(judge, await read_bytes(request, MOST_BYTES)))


@routes.post("/page/frames/stop", Role.PLAYER)
async def stop(request: web.Request) -> web.Response:
    shot = await read_json(request, Shot)
    with _phone(request.app[SITE]) as phone:
        phone.release(shot.sender)
    return web.json_response({})


@contextmanager
def _phone(site: Site) -> Iterator[PhoneCamera]:
    phone = site.cameras.camera
    if site.cameras.wanted != "phone":
        raise Refusal(409, "the camera is not a phone: choose one on the page, or play with --camera phone")
    if not isinstance(phone, PhoneCamera):
        raise Refusal(503, "the tray is not taking frames just now")
    try:
        yield phone
    except CameraTaken:
        raise Refusal(409, "another device is the camera: stop it there first") from None
    except FramesPiledUp:
        raise Refusal(429, "too many frames are waiting: send each when the last is answered") from None
    except FrameTooLarge as error:
        raise Refusal(413, str(error)) from None
    except TimeoutError:
        raise Refusal(503, "the tray did not look at the frame in time") from None


async def _show(phone: PhoneCamera, sender: Sender, stamp: float, jpeg: bytes | None) -> None:
    picture = None if jpeg is None else await asyncio.to_thread(decode_frame, jpeg)
    await asyncio.wait_for(asyncio.wrap_future(phone.submit(sender, stamp, picture)), PATIENCE_SECONDS)


def _seconds(text: str) -> float:
    try:
        if abs(seconds := float(text)) < LATEST_SECONDS:
            return seconds
    except ValueError:
        pass
    raise Refusal(400, "give the frame's time in seconds, as in /api/frame?t=12.4")
