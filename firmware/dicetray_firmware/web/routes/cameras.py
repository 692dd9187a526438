"""Choosing the camera, and inviting a phone to be it."""

import asyncio

from aiohttp import web

from dicetray_core.roles import Role
from dicetray_core.settings.camera_sources import public_name
from dicetray_firmware.devices.phone import PhoneCamera
from dicetray_firmware.web.bodies import Body, Refusal, read_json
from dicetray_firmware.web.routing import Routes
from dicetray_firmware.web.site import SITE
from dicetray_scorer.errors import quoted

routes = Routes()


class Choice(Body):
    source: str


@routes.get("/page/cameras", Role.OWNER)
async def cameras(request: web.Request) -> web.Response:
    site = request.app[SITE]
    offered = await asyncio.to_thread(site.cameras.offered)
    return web.json_response({"source": public_name(site.cameras.wanted), "offered": list(offered.items())})


@routes.post("/page/cameras", Role.OWNER)
async def choose(request: web.Request) -> web.Response:
    """Only among those offered, so that no page can make the tray open a file or an address."""
    site = request.app[SITE]
    choice = await read_json(request, Choice)
    if choice.source not in await asyncio.to_thread(site.cameras.offered):
        raise Refusal(400, f"there is no camera {quoted(choice.source)}")
    if site.cameras.camera and not site.cameras.camera.live:
        raise Refusal(409, "a video is being played")
    site.cameras.choose(choice.source)
    return web.json_response({"source": choice.source})


@routes.get("/page/invitation", Role.PLAYER)
async def invitation(request: web.Request) -> web.Response:
    """Its link pairs a device, so only one that is paired may see it."""
    site = request.app[SITE]
    phone = site.cameras.camera
    if not isinstance(phone, PhoneCamera):
        return web.json_response({"phone": False})
    link = site.invitations.link() if phone.vacant else None
    squares = site.invitations.qr_code(link).astype(int).tolist() if link else None
    return web.json_response({"phone": True, "vacant": phone.vacant, "link": link, "squares": squares})
