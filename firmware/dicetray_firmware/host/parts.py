"""What a running tray and its web server know of each other: `TrayParts` and `PageServer`."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from dicetray_firmware.devices.device import Leds
from dicetray_firmware.display.signs import Signboard
from dicetray_firmware.host.camera_choice import CameraChoice
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.host.setup_mode import Lease
from dicetray_firmware.host.webhooks import Webhooks

if TYPE_CHECKING:
    from dicetray_firmware.system.appliance import Appliance


class TrayParts:
    """All of a tray that its page may use."""

    def __init__(
        self, loop: Loop, data: Path, source: str, signs: Signboard, appliance: "Appliance | None" = None
    ) -> None:
        self.loop, self.data, self.signs, self.appliance = loop, data, signs, appliance
        self.cameras = CameraChoice(source)
        self.settings = loop.settings
        loop.reload = self.reload
        self.webhooks = Webhooks(lambda: self.settings.current.web.webhooks)
        self.camera_setup = Lease(lambda: loop.clock())
        self.test_pattern = Lease(lambda: loop.clock())
        self.devices_wanted, self.devices_closed = threading.Event(), threading.Event()
        """The doctor sets the first event while it needs the devices, and then waits for the second."""

    def reload(self) -> None:
        """Take up the settings, the calibration and the taught dice as they are on disk now."""
        source = self.settings.current.camera.source
        self.settings.reload()
        restored = self.settings.current.camera.source
        self.cameras.use(restored if restored and restored != source else self.cameras.wanted)


class Invitations(Protocol):
    def link(self) -> str | None: ...
    def qr_code(self, link: str) -> Leds: ...


class PageServer(Protocol):
    url: str
    public: bool

    @property
    def invitations(self) -> Invitations: ...
    @property
    def phone_reach(self) -> str: ...
    def urls(self) -> list[str]: ...
    def admit_phones(self, data: Path) -> None: ...
    def serve(self, tray: TrayParts) -> None: ...
