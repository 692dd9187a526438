"""Record the README's animation and screenshot: `make pictures`.

The page, the server, the game and the model are the real ones. Only two things are staged: the faces that
the virtual tray draws, and the clock, which is stepped so that a slow machine drops no frames.
"""

import io
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from chromium import chromium
from PIL import Image
from playwright.sync_api import Page

from dicetray_core.games.journal import Journal, Source
from dicetray_core.store import Store
from dicetray_core.table import Start, Table, Typed
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_firmware.display.frames import render
from dicetray_firmware.display.signs import Signboard
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.host.parts import TrayParts
from dicetray_firmware.host.vision_worker import VisionWorker
from dicetray_firmware.web import WebServer
from dicetray_scorer import Game, new_game, parse_move

FRAME_MS = 40
TOAST_MS = 8000
"""Long enough for the page's notice about the game that was put aside to fade."""
MOST_BYTES = 1_500_000
PLAYERS = ["Ann", "Bo", "Cy"]
BONES_SO_FAR = (
    "throw 4 4 4 1 2; bank; throw 2 3 4 6 6; throw 1 2 3 4 5; bank; throw 1 5 2 3 3; bank; "
    "throw 6 6 6 2 3; bank; throw 1 2 2 3 4; throw 2 3 4 6; throw 2 2 2 5 3; bank; "
    "throw 5 5 5 5 2; bank; throw 3 3 3 1 2; bank; throw 1 1 4 6 3; bank; throw 1 5 4 4 6; bank; "
    "throw 1 1 1 2 3; bank"
)
MOGULS_SO_FAR = "throw green blue black; bank; throw blue blue double; bank; throw black black blue; bank"
ASTRAGALI_SO_FAR = (
    "throw flat flat concave convex; throw flat concave concave sinuous; throw convex convex flat concave; "
    "throw flat flat flat concave; throw sinuous flat concave concave"
)


class _StagedTray(VirtualTray):
    next_faces: Sequence[str] = ()

    def throw(self, kind: str, count: int, **options: Any) -> None:
        super().throw(kind, count, **options, faces=self.next_faces)


class Film:
    def __init__(self, page: Page, web: WebServer, store: Store, data: Path) -> None:
        self.frames: list[Image.Image] = []
        self.durations: list[int] = []
        self._page, self._now = page, 0.0
        self._shown: object = None
        self._tray = _StagedTray(5, lambda: self._now)
        self._loop = Loop(
            Table(Journal(new_game("bones", PLAYERS)), Source.VIRTUAL), store, lambda: self._now
        )
        self._vision = VisionWorker(self._tray, self._loop.table, data)
        self._loop.listeners.append(self._vision.follow)
        parts = TrayParts(self._loop, data, "virtual", Signboard(self._loop.clock))
        self._loop.seen = self._vision
        web.serve(parts)
        page.clock.install(time=0)
        page.goto(web.url)
        page.clock.pause_at(5)

    def cut_to(self, game: Game, moves: str) -> None:
        self._loop.apply(Start(self._now, game))
        for move in moves.split("; "):
            self._loop.apply(Typed(self._now, parse_move(move)))
        for _ in range(3000 // FRAME_MS):
            self._step()
        self._page.wait_for_timeout(2000)
        self._page.clock.run_for(TOAST_MS)
        self.hold(0.4)

    def press(self, key: str) -> None:
        self._page.keyboard.press(key)
        self._loop.step(patience=5)

    def throw(self, faces: str) -> None:
        self._tray.next_faces = faces.split()
        self.press("Space")
        self._record(lambda: self._loop.table.rolling)
        if self._loop.table.view().question:
            self.hold(1)
            self.press("k")
        read = [place.face for place in self._loop.table.view().places if not place.aside]
        if read != faces.split():
            raise SystemExit(f"{faces} was read as {' '.join(read)}")

    def hold(self, seconds: float) -> None:
        until = self._now + seconds
        self._record(lambda: self._now < until)

    def _step(self) -> None:
        self._now += FRAME_MS / 1000
        for event in self._vision.look(self._now, self._tray.frame_at(self._now)):
            self._loop.apply(event)
        self._loop.step(0)

    def _record(self, going: Callable[[], bool]) -> None:
        while going():
            self._step()
            self._page.clock.run_for(FRAME_MS)
            view = self._loop.table.view()
            picture = self._tray.frame_at(self._now)
            showing = (picture.tobytes(), view, render(view, self._now).tobytes(), self._loop.table.rolling)
            if showing == self._shown:
                self.durations[-1] += FRAME_MS
                continue
            self._shown = showing
            self._page.wait_for_timeout(200)
            shot = self._page.screenshot(animations="disabled")
            self.frames.append(Image.open(io.BytesIO(shot)))
            self.durations.append(FRAME_MS)


def main(folder: Path) -> None:
    with (
        TemporaryDirectory() as data,
        Store(Path(data)) as store,
        WebServer(port=0) as web,
        chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": 1280, "height": 720}, color_scheme="dark")
        film = Film(page, web, store, Path(data))
        film.cut_to(new_game("bones", PLAYERS, roll_off=False, target=5000), BONES_SO_FAR)
        film.throw("6 2 6 6 4")
        film.hold(1.4)
        page.emulate_media(color_scheme="light")
        page.wait_for_timeout(500)
        page.screenshot(path=folder / "page.jpg", quality=90, animations="disabled")
        page.emulate_media(color_scheme="dark")
        film.throw("1 5")
        film.hold(1.4)
        film.press("b")
        film.hold(1.4)
        film.cut_to(new_game("moguls", PLAYERS), MOGULS_SO_FAR)
        film.throw("blue double black")
        film.hold(1.4)
        film.cut_to(new_game("astragali", PLAYERS), ASTRAGALI_SO_FAR)
        film.throw("flat convex sinuous concave")
        film.hold(2)
    first, *rest = film.frames
    path = folder / "playing.webp"
    first.save(
        path, save_all=True, append_images=rest, duration=film.durations, quality=86, minimize_size=True
    )
    size = path.stat().st_size
    print(f"{path}: {len(film.frames)} frames, {sum(film.durations) / 1000:.0f} s, {size / 1e6:.2f} MB")
    if size > MOST_BYTES:
        raise SystemExit("that is too large for a README")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
