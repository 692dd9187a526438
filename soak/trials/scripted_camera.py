"""A tray in a bar, on a simulated clock: people throw and press, and a phone follows the page."""

import random
import socket
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from itertools import cycle

from gpiozero.pins.mock import MockFactory, MockPWMPin

from dicetray_core.settings import Settings
from dicetray_core.table import Question, Start
from dicetray_firmware.devices.camera import Camera, Frame
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.host.panel import Panel
from dicetray_scorer import Bank, Keep, new_game
from soak.trials.hardware import Spi
from soak.trials.process import fetch

MOVING_SECONDS, IDLE_SECONDS = 1 / 10, 12.0
"""The time between frames. A camera gives 30 a second throughout, which would take all day to draw."""
THROW_SECONDS = 72.0
STUCK_SECONDS = 900.0
CORRECT_EVERY = 3
GAMES = (
    new_game("bones", "Ann, Bo", target=2000),
    new_game("moguls", "Ann, Bo, Cy", chips=2),
    new_game("bones", "Ann, Hard Bot", target=2000),
    new_game("astragali", "Ann, Bo", rounds=3),
)


class ScriptedCamera(Camera):
    """The tray takes it for a video. `script` says what happens in it."""

    live = False

    def __init__(self, loop: Loop, port: int, script: Callable[["ScriptedCamera"], Iterator[Frame]]) -> None:
        self.now = self._thrown_at = 0.0
        self.throws = self.games = self.corrections = self.page_messages = 0
        self.throw_seconds: list[float] = []
        """The CPU time of each throw of five pipped dice, from the hand to the LEDs."""
        self.loop, self._port, self._script = loop, port, script
        self._rng, self._games = random.Random(0), cycle(GAMES)
        self._tray = VirtualTray(0, lambda: self.now)
        self._pins = MockFactory(pin_class=MockPWMPin)

    def frames(self) -> Iterator[Frame]:
        with Panel(self.loop, Settings(), self._pins, Spi()) as panel:
            self.loop.listeners.append(panel)
            yield from self._script(self)
            self.loop.listeners.remove(panel)

    def close(self) -> None: ...

    def play_until(self, t: float) -> Iterator[Frame]:
        with self._phone():
            while self.now < t:
                yield from self._act()
                assert self.now < self._thrown_at + STUCK_SECONDS, f"play is stuck: {self.loop.table.view()}"
                yield from self._fetch("/api/state")
        for path in ("/", "/api/history", "/api/history/results.csv", "/api/camera.jpg"):
            yield from self._fetch(path)
        for pin in self._pins.pins.values():
            pin.clear_states()  # A mock pin remembers every change.

    def _fetch(self, path: str) -> Iterator[Frame]:
        """The script runs on the loop's thread, which answers requests only between frames."""
        with ThreadPoolExecutor(1) as visitor:
            answer = visitor.submit(fetch, self._port, path)
            while wait([answer], timeout=0.005).not_done:
                yield from self._wait(MOVING_SECONDS, MOVING_SECONDS)
            answer.result()

    def _act(self) -> Iterator[Frame]:
        view = self.loop.table.view()
        game = view.game
        if game.over:
            self.games += 1
            self.loop.post(Start(self.now, next(self._games)))
            yield from self._wait(IDLE_SECONDS, IDLE_SECONDS)
        elif view.computer_plays:
            yield from self._wait(3, 3)
        elif view.question:
            yield from self._press("keep" if view.question in (Question.FACES, Question.COCKED) else "undo")
        elif game.in_turn and game.allows(Bank()) and (self._rng.random() < 0.7 or not game.counts):
            yield from self._press("bank")
        elif game.choosing and game.allows(Keep(game.preselected)):
            yield from self._press("keep")
        elif game.choosing or not game.counts:
            yield from self._press("bank", seconds=1)
        else:
            yield from self._throw(game.dice.kind, max(game.counts))

    def _throw(self, kind: str, count: int) -> Iterator[Frame]:
        began, cpu = self.now, time.thread_time()
        self._thrown_at = began
        self._tray.throw(kind, count)
        yield from self._wait(self._tray.still_from + 0.8 - self.now, MOVING_SECONDS)
        self.throws += 1
        if (kind, count) == ("pips", 5):
            self.throw_seconds.append(time.thread_time() - cpu)
        if self.throws % CORRECT_EVERY == 0:
            yield from self._correct()
        yield from self._wait(began + THROW_SECONDS - self.now, IDLE_SECONDS)

    def _correct(self) -> Iterator[Frame]:
        """Step a die round to the face that it had, which the tray learns from all the same."""
        self.corrections += 1
        yield from self._press("1", seconds=1)
        for _ in self.loop.table.game.dice.faces:
            yield from self._press("1")
        yield from self._press("keep")

    def _press(self, button: str, seconds: float = 0.1) -> Iterator[Frame]:
        pin = self._pins.pin(Settings().pins.buttons[button])
        pin.drive_low()
        yield from self._wait(seconds, seconds)
        pin.drive_high()
        yield from self._wait(0.9, 0.9)

    def _wait(self, seconds: float, step: float) -> Iterator[Frame]:
        for _ in range(round(seconds / step)):
            self.now += step
            yield self.now, self._tray.frame_at(self.now)

    @contextmanager
    def _phone(self) -> Iterator[None]:
        def follow() -> None:
            with page.getresponse() as stream:
                while stream.read1():
                    self.page_messages += 1

        with closing(HTTPConnection("127.0.0.1", self._port)) as page, ThreadPoolExecutor(1) as phone:
            page.request("GET", "/api/events?page=camera")
            line, following = page.sock, phone.submit(follow)
            try:
                yield
                assert not following.done(), f"the page lost its connection: {following.exception()}"
            finally:
                with suppress(OSError):
                    line.shutdown(socket.SHUT_RDWR)
