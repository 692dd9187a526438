"""Pairing a device on the home network, and unpairing it."""

from dataclasses import asdict

from aiohttp import web

from dicetray_core.roles import Role
from dicetray_firmware.web.bodies import Body, Refusal, read_json
from dicetray_firmware.web.invitations import CODE_LENGTH
from dicetray_firmware.web.pairing import CODE_SECONDS, COOKIE, DIGITS, digest
from dicetray_firmware.web.routing import Routes
from dicetray_firmware.web.site import SITE

routes = Routes()

_YEAR_SECONDS = 365 * 24 * 3600


class Code(Body):
    code: str


class Devices(Body):
    ids: list[str]


@routes.post("/api/pairing", Role.WATCHER)
async def show_code(request: web.Request) -> web.Response:
    await read_json(request, Body)
    request.app[SITE].pairing.show_code()
    return web.json_response({"digits": DIGITS, "seconds": CODE_SECONDS})


@routes.post("/api/pair", Role.WATCHER)
async def pair(request: web.Request) -> web.Response:
    site, code = request.app[SITE], (await read_json(request, Code)).code
    user_agent = request.headers.get("User-Agent", "")
    if len(code) != CODE_LENGTH:
        token = site.pairing.redeem(code, user_agent)
    elif site.invitations.redeem(code):
        token = site.pairing.admit(user_agent)
    else:
        raise Refusal(403, "that QR code has been used, or is too old: scan the one that is shown now")
    response = web.json_response({"paired": True})
    response.set_cookie(COOKIE, token, max_age=_YEAR_SECONDS, httponly=True, samesite="Strict")
    return response


@routes.get("/page/devices", Role.OWNER)
async def devices(request: web.Request) -> web.Response:
    """A device's `id` is the digest of its token, which lets nobody in."""
    site, own = request.app[SITE], digest(request.cookies.get(COOKIE, ""))
    known = site.pairing.devices.items()
    return web.json_response([{"id": key, "this": key == own, **asdict(device)} for key, device in known])


@routes.post("/page/devices/remove", Role.OWNER)
async def unpair(request: web.Request) -> web.Response:
    site = request.app[SITE]
    site.pairing.unpair((await read_json(request, Devices)).ids)
    return web.json_response({})
