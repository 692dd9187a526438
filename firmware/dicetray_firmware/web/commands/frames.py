"""Frames for `--camera phone`: one at a time from any program, and in batches from the page."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from itertools import accumulate, pairwise
from typing import Annotated

from aiohttp import web
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, Json

from dicetray_core.command_table import command
from dicetray_core.errors import Refusal
from dicetray_core.roles import Role
from dicetray_core.settings.calibration import Area
from dicetray_core.view.state import reading_of
from dicetray_firmware.checkup.aim import judge_aim
from dicetray_firmware.devices.jpeg import MOST_BYTES, FrameTooLarge, decode_frame
from dicetray_firmware.devices.phone import CameraTaken, FramesPiledUp, PhoneCamera, Sender
from dicetray_firmware.web.pairing import COOKIE
from dicetray_firmware.web.site import Site
from dicetray_scorer.messages import message_of, say
from dicetray_vision import Reader

PATIENCE_SECONDS = 30
MOST_IN_BATCH = 30
LATEST_SECONDS = 1e11
"""The limit on a frame's time. Any clock fits, and a float this large still tells frames apart."""

Seconds = Annotated[float, Field(gt=-LATEST_SECONDS, lt=LATEST_SECONDS)]


class About(BaseModel):
    """What the page says about itself, in the query, since the body holds pictures."""

    model_config = ConfigDict(strict=True, extra="forbid", defer_build=True)

    sender: str = Field(max_length=64)
    area: Annotated[Area, Field(min_length=3, max_length=64)] | None = None
    frames: list[tuple[Seconds, Annotated[int, Field(ge=0)]]] = Field([], max_length=MOST_IN_BATCH)
    """Each frame's time and its JPEG's length, which is 0 where nothing has changed."""
    degrees: FiniteFloat | None = None
    stop: bool = False


@command("POST /api/frame", Role.PLAYER, MOST_BYTES)
async def frame(site: Site, request: web.Request, content: bytes, about: Json[About] | None = None) -> object:
    if about is None:
        stamp, name = _seconds(request.query.get("t", "")), request.cookies.get(COOKIE) or request.remote
        with _phone(site) as phone:
            await _show(phone, Sender(name or "", may_pause=True), stamp, content)
        return await site.on_the_loop(lambda: site.loop.moment)
    with _phone(site) as phone:
        ends = [0, *accumulate(length for _, length in about.frames)]
        if ends[-1] != len(content):
            raise Refusal(400, say("the frames' lengths do not add up to the body's"))
        for (stamp, _), (start, end) in zip(about.frames, pairwise(ends), strict=True):
            await _show(phone, Sender(about.sender, area=about.area), stamp, content[start:end] or None)
        if about.stop:
            phone.release(about.sender)
        return {"has_picture": phone.has_picture}


@command("POST /page/aim", Role.PLAYER, MOST_BYTES)
async def aim(site: Site, content: bytes, about: Json[About]) -> object:
    """Judge how the phone is aimed. The dice in the picture are read, but do not count as a throw."""

    def judge() -> object:
        picture = decode_frame(content)
        dice = Reader(site.loop.moment.game.dice.kind, site.data, area=about.area).read(picture).dice
        return {
            "findings": [asdict(finding) for finding in judge_aim(picture, dice, about.degrees)],
            "dice": [reading_of(die, (picture.shape[1], picture.shape[0])) for die in dice],
        }

    with _phone(site) as phone:
        phone.claim(Sender(about.sender, area=about.area), aiming=True)
        return await asyncio.to_thread(judge)


@contextmanager
def _phone(site: Site) -> Iterator[PhoneCamera]:
    phone = site.cameras.camera
    if site.cameras.wanted != "phone":
        raise Refusal(
            409, say("the camera is not a phone: choose one on the page, or play with --camera phone")
        )
    if not isinstance(phone, PhoneCamera):
        raise Refusal(503, say("the tray is not taking frames just now"))
    try:
        yield phone
    except CameraTaken:
        raise Refusal(409, say("another device is the camera: stop it there first")) from None
    except FramesPiledUp:
        raise Refusal(429, say("too many frames are waiting: send each when the last is answered")) from None
    except FrameTooLarge as error:
        raise Refusal(413, message_of(error)) from None
    except TimeoutError:
        raise Refusal(503, say("the tray did not look at the frame in time")) from None


async def _show(phone: PhoneCamera, sender: Sender, stamp: float, jpeg: bytes | None) -> None:
    picture = None if jpeg is None else await asyncio.to_thread(decode_frame, jpeg)
    await asyncio.wait_for(asyncio.wrap_future(phone.submit(sender, stamp, picture)), PATIENCE_SECONDS)


def _seconds(text: str) -> float:
    try:
        if abs(seconds := float(text)) < LATEST_SECONDS:
            return seconds
    except ValueError:
        pass
    raise Refusal(400, say("give the frame's time in seconds, as in /api/frame?t=12.4"))
