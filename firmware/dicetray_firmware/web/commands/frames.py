"""Frames for `--camera phone`: one at a time from any program, and in batches from the page."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from aiohttp import web
from pydantic import Json

from dicetray_core.camera.aim import advice_on_aim
from dicetray_core.camera.sender import LATEST_SECONDS, About
from dicetray_core.command_table import command
from dicetray_core.errors import Refusal
from dicetray_core.roles import Role
from dicetray_firmware.devices.jpeg import MOST_BYTES, FrameTooLarge, decode_frame
from dicetray_firmware.devices.phone import CameraTaken, FramesPiledUp, PhoneCamera, Sender
from dicetray_firmware.web.pairing import COOKIE
from dicetray_firmware.web.site import Site
from dicetray_messages import message_of, say

PATIENCE_SECONDS = 30


@command("POST /api/frame", Role.PLAYER, MOST_BYTES)
async def frame(site: Site, request: web.Request, content: bytes, about: Json[About] | None = None) -> object:
    if about is None:
        stamp, name = _seconds(request.query.get("t", "")), request.cookies.get(COOKIE) or request.remote
        with _phone(site) as phone:
            await _show(phone, Sender(name or "", may_pause=True), stamp, content)
        return await site.on_the_loop(lambda: site.loop.moment)
    with _phone(site) as phone:
        for stamp, jpeg in about.frames_in(content):
            await _show(phone, Sender(about.sender, area=about.area), stamp, jpeg)
        if about.stop:
            phone.release(about.sender)
        return {"has_picture": phone.has_picture}


@command("POST /page/aim", Role.PLAYER, MOST_BYTES)
async def aim(site: Site, content: bytes, about: Json[About]) -> object:
    def judge() -> object:
        return advice_on_aim(decode_frame(content), about, site.loop.moment.game.dice.kind, site.data)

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
