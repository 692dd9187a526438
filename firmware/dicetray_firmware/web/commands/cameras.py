"""Choosing the camera, and inviting a phone to be it."""

import asyncio

from dicetray_core.command_table import command
from dicetray_core.errors import Refusal
from dicetray_core.roles import Role
from dicetray_core.settings.camera_sources import public_name
from dicetray_firmware.devices.phone import PhoneCamera
from dicetray_firmware.web.site import Site
from dicetray_messages import say
from dicetray_scorer.errors import quoted


@command("GET /page/cameras", Role.OWNER)
async def cameras(site: Site) -> object:
    offered = await asyncio.to_thread(site.cameras.offered)
    return {"source": public_name(site.cameras.wanted), "offered": list(offered.items())}


@command("POST /page/cameras", Role.OWNER)
async def choose_camera(site: Site, *, source: str) -> object:
    """Only a source on offer is accepted, so that no page can make the tray open a file or an address."""
    if source not in await asyncio.to_thread(site.cameras.offered):
        raise Refusal(400, say("there is no camera {name}", name=quoted(source)))
    if site.cameras.camera and not site.cameras.camera.live:
        raise Refusal(409, say("a video is being played"))
    site.cameras.choose(source)
    return {"source": source}


@command("GET /page/invitation", Role.PLAYER)
async def invitation(site: Site) -> object:
    """The link in the answer pairs a device, so only a paired device may ask for it."""
    phone = site.cameras.camera
    if not isinstance(phone, PhoneCamera):
        return {"phone": False}
    link = site.invitations.link() if phone.vacant else None
    squares = site.invitations.qr_code(link).astype(int).tolist() if link else None
    return {"phone": True, "vacant": phone.vacant, "link": link, "squares": squares}
