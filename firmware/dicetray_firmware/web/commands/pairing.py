"""Pairing a device on the home network, and unpairing it."""

from dataclasses import asdict

from aiohttp import web

from dicetray_core.command_table import command
from dicetray_core.errors import Refusal
from dicetray_core.roles import Role
from dicetray_firmware.web.invitations import CODE_LENGTH
from dicetray_firmware.web.pairing import CODE_SECONDS, COOKIE, DIGITS, digest
from dicetray_firmware.web.site import Site
from dicetray_messages import say

_YEAR_SECONDS = 365 * 24 * 3600


@command("POST /api/pairing", Role.WATCHER)
async def show_code(site: Site) -> object:
    site.pairing.show_code()
    return {"digits": DIGITS, "seconds": CODE_SECONDS}


@command("POST /api/pair", Role.WATCHER)
async def pair(site: Site, request: web.Request, *, code: str) -> object:
    user_agent = request.headers.get("User-Agent", "")
    if len(code) != CODE_LENGTH:
        token = site.pairing.redeem(code, user_agent)
    elif site.invitations.redeem(code):
        token = site.pairing.admit(user_agent)
    else:
        raise Refusal(403, say("that QR code has been used, or is too old: scan the one that is shown now"))
    response = web.json_response({"paired": True})
    response.set_cookie(COOKIE, token, max_age=_YEAR_SECONDS, httponly=True, samesite="Strict")
    return response


@command("GET /page/devices", Role.OWNER)
async def devices(site: Site, request: web.Request) -> object:
    """A device's `id` is the digest of its token, which lets nobody in."""
    own = digest(request.cookies.get(COOKIE, ""))
    known = site.pairing.devices.items()
    return [{"id": key, "this": key == own, **asdict(device), "name": device.title} for key, device in known]


@command("POST /page/devices/remove", Role.OWNER)
async def unpair(site: Site, *, ids: list[str]) -> None:
    site.pairing.unpair(ids)
