"""What every route has to hand."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from aiohttp import web

from dicetray_core.errors import DeviceError
from dicetray_core.roles import LOCKED, Role
from dicetray_core.table import Event
from dicetray_core.table.events import PlayersEvent
from dicetray_core.table.permissions import role_for
from dicetray_core.view.state import Moment
from dicetray_firmware.host.parts import TrayParts
from dicetray_firmware.web.addresses import is_loopback
from dicetray_firmware.web.bodies import Refusal
from dicetray_firmware.web.doctor_run import DoctorRun
from dicetray_firmware.web.hub import Hub
from dicetray_firmware.web.invitations import Invitations
from dicetray_firmware.web.kiosk_pin import KioskPin
from dicetray_firmware.web.pairing import COOKIE, Pairing

PATIENCE_SECONDS = 10
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Real-IP")

Result = TypeVar("Result")


class Site:
    def __init__(self, tray: TrayParts, hub: Hub, invitations: Invitations) -> None:
        self.tray, self.hub, self.invitations = tray, hub, invitations
        self.loop, self.data, self.cameras = tray.loop, tray.data, tray.cameras
        self.pairing = Pairing(tray.data, tray.signs)
        self.kiosk_pin = KioskPin(tray.data)
        self.doctor: DoctorRun | None = None
        """The latest."""
        self.reading_photo = asyncio.Lock()
        self.restoring = asyncio.Lock()

    @property
    def now(self) -> float:
        return self.loop.clock()

    def role_of(self, request: web.Request) -> Role:
        """This machine itself counts as paired, unless the request came through a proxy on it."""
        local = is_loopback(request.remote or "") and not any(
            name in request.headers for name in _PROXY_HEADERS
        )
        paired = local or self.pairing.knows(request.cookies.get(COOKIE, ""))
        return self.loop.table.role if paired else Role.WATCHER

    async def apply(self, event: Event, version: str | None = None) -> web.Response:
        if isinstance(event, PlayersEvent):  # The table would refuse it too, but as a move that is not legal.
            require(role_for(event), self.loop.table.role)
        return await self.change(lambda: self.loop.apply(event).refusal, version)

    async def change(self, work: Callable[[], str | None], version: str | None = None) -> web.Response:
        """Answer with the new state once `work` is done and saved, unless it returns why it cannot be.

        It runs on the loop's thread. Nothing can come between it and the check that `version` is still
        the state's.
        """

        def checked() -> Moment | str:
            if version not in (None, self.hub.moment.version):
                return "the game has moved on since this page was drawn: look again"
            return work() or self.hub.moment

        result = await self.on_the_loop(checked)
        if isinstance(result, str):
            raise Refusal(409, result)
        return web.json_response(text=result.text)

    async def on_the_loop(self, work: Callable[[], Result]) -> Result:
        """Have the loop's thread do `work`. A `DeviceError` is raised here, and does not stop the game."""

        def caught() -> Result | DeviceError:
            try:
                return work()
            except DeviceError as error:
                return error

        try:
            result = await asyncio.wait_for(asyncio.wrap_future(self.loop.call(caught)), PATIENCE_SECONDS)
        except TimeoutError:
            raise Refusal(503, "the tray did not answer in time") from None
        if isinstance(result, DeviceError):
            raise result
        return result

    def require_devices(self) -> None:
        """Refuse what would close the camera while that would lose work, or cannot be done."""
        if self.hub.moment.teaching:
            raise Refusal(409, "finish teaching first")
        if self.cameras.camera and not self.cameras.camera.live:
            raise Refusal(409, "a video is being played")


def require(needed: Role, held: Role) -> None:
    if held < needed:
        unpaired = "pair this device first, with the code on the tray's display"
        raise Refusal(403, unpaired if held is Role.WATCHER else LOCKED)


SITE = web.AppKey("site", Site)
