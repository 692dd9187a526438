"""The game in a terminal, with the keys beneath it, or the QR code while a phone is wanted."""

from dicetray_core.core import Update
from dicetray_firmware.devices.phone import PhoneCamera
from dicetray_firmware.devices.terminal import Terminal
from dicetray_firmware.display import words
from dicetray_firmware.display.frames import render
from dicetray_firmware.host.camera_choice import CameraChoice
from dicetray_firmware.host.outputs import draw_game
from dicetray_firmware.host.parts import PageServer
from dicetray_firmware.host.presses import KEYS_HELP


class Console:
    """A listener that draws each update in the terminal."""

    def __init__(
        self, terminal: Terminal, cameras: CameraChoice, web: PageServer | None, *, live: bool
    ) -> None:
        self._terminal, self._cameras, self._web, self._live = terminal, cameras, web, live

    def __call__(self, update: Update) -> None:
        camera, web = self._cameras.camera, self._web
        page = [f"The page is at {web.url}"] if web else []
        throw = ["SPACE throws the dice that are due."] if self._cameras.source == "virtual" else []
        footer = ["", *page, *throw, *KEYS_HELP] if self._live else page
        link = web.invitations.link() if web and isinstance(camera, PhoneCamera) and camera.vacant else None
        if not (web and link):
            draw_game(self._terminal, update, footer)
            return
        invitation = [
            f"Scan this, or open {link}",
            "The phone will warn you: choose Advanced or Show Details, and go on.",
            f"Listening on {web.phone_reach}. {page[0]}",
        ]
        lines = [*invitation, *words.lines(update.view), *KEYS_HELP]
        self._terminal.show(render(update.view, update.t), lines, web.invitations.qr_code(link))
