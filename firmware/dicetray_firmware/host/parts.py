"""Where a running tray and its page meet. The tray knows the server only by these two classes."""

from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from dicetray_core.view.signs import Signboard
from dicetray_firmware.host.camera_choice import CameraChoice
from dicetray_firmware.host.live_settings import LiveSettings
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.host.setup_mode import Lease
from dicetray_firmware.host.webhooks import Webhooks
from dicetray_vision import Die, Picture


class Seen(Protocol):
    """What was last seen through the camera."""

    picture: Picture | None
    dice: tuple[Die, ...]


class TrayParts:
    """All of a tray that its page may use."""

    def __init__(self, loop: Loop, data: Path, source: str, signs: Signboard) -> None:
        self.loop, self.data, self.signs = loop, data, signs
        self.cameras = CameraChoice(source)
        self.settings = LiveSettings(loop, data)
        self.webhooks = Webhooks(lambda: self.settings.current.web.webhooks)
        self.vision: Seen | None = None
        """The vision worker, or during `camera_setup` a preview."""
        self.camera_setup = Lease(lambda: loop.clock())
        self.test_pattern = Lease(lambda: loop.clock())

    def reload(self) -> None:
        """Take up the settings, the calibration and the taught dice as they are on disk now."""
        source = self.settings.current.camera.source
        self.settings.reload()
        restored = self.settings.current.camera.source
        self.cameras.use(restored if restored and restored != source else self.cameras.wanted)


class Invitations(Protocol):
    def link(self) -> str | None: ...
    def qr_code(self, link: str) -> NDArray[np.bool_]: ...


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
