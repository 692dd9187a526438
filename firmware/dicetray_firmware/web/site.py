"""What every route has to hand."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from aiohttp import web

from dicetray_firmware.appliance.parts import TrayParts
from dicetray_firmware.errors import DeviceError
from dicetray_firmware.table import Event
from dicetray_firmware.web.bodies import Refusal
from dicetray_firmware.web.doctor_run import DoctorRun
from dicetray_firmware.web.hub import Hub
from dicetray_firmware.web.invitations import Invitations
from dicetray_firmware.web.kiosk_pin import KioskPin
from dicetray_firmware.web.pairing import Pairing
from dicetray_firmware.web.state import Moment

PATIENCE_SECONDS = 10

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

    async def apply(self, event: Event, version: str | None = None) -> web.Response:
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

    def require_unlocked(self) -> None:
        if self.loop.table.preferences.kiosk:
            raise Refusal(403, "this tray is a kiosk: its games are set by its owner")


SITE = web.AppKey("site", Site)
