"""What the commands in `web/commands` are given to work with."""

import asyncio
import secrets
from collections.abc import Callable
from typing import TypeVar

from aiohttp import web

from dicetray_core.errors import Refusal
from dicetray_core.roles import Role
from dicetray_firmware.host.parts import TrayParts
from dicetray_firmware.web.addresses import is_loopback
from dicetray_firmware.web.doctor_run import DoctorRun
from dicetray_firmware.web.hub import Hub
from dicetray_firmware.web.invitations import Invitations
from dicetray_firmware.web.kiosk_pin import KioskPin
from dicetray_firmware.web.pairing import COOKIE, Pairing
from dicetray_messages import say

PATIENCE_SECONDS = 10
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Real-IP")

Result = TypeVar("Result")


class Site:
    def __init__(self, tray: TrayParts, hub: Hub, invitations: Invitations, url: str) -> None:
        self.tray, self.hub, self.invitations, self.url = tray, hub, invitations, url
        self.loop, self.data, self.cameras = tray.loop, tray.data, tray.cameras
        self.pairing = Pairing(tray.data, tray.signs)
        self.kiosk_pin = KioskPin(tray.data)
        self.owners_key = f"Bearer {secrets.token_urlsafe()}"
        """The command line's key, which gives the owner's role even in a kiosk.

        It is kept in the data folder, and whoever can read it there could change any file anyway.
        """
        self.doctor: DoctorRun | None = None
        """The doctor's latest run."""

    def role_of(self, request: web.Request) -> Role:
        """This machine itself counts as paired, unless the request came through a proxy on it."""
        key = request.headers.get("Authorization", "")
        if key.isascii() and secrets.compare_digest(key, self.owners_key):
            return Role.OWNER
        is_local = is_loopback(request.remote or "") and not any(
            name in request.headers for name in _PROXY_HEADERS
        )
        is_paired = is_local or self.pairing.knows(request.cookies.get(COOKIE, ""))
        return self.loop.table.role if is_paired else Role.WATCHER

    async def on_the_loop(self, work: Callable[[], Result]) -> Result:
        try:
            return await asyncio.wait_for(asyncio.wrap_future(self.loop.call(work)), PATIENCE_SECONDS)
        except TimeoutError:
            raise Refusal(503, say("the tray did not answer in time")) from None

    def require_devices(self) -> None:
        """Refuse what would close the camera while that would lose work, or cannot be done."""
        if self.loop.moment.teaching:
            raise Refusal(409, say("finish teaching first"))
        if self.cameras.camera and not self.cameras.camera.live:
            raise Refusal(409, say("a video is being played"))
