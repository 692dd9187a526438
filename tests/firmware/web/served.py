"""A whole tray on a thread, with its server on a free port of loopback."""

import http.client
import json
import threading
import time
from contextlib import ExitStack
from pathlib import Path

from dicetray_core.games.catalogue import Catalogue
from dicetray_core.games.journal import Journal
from dicetray_core.store import Store
from dicetray_core.table import Table
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_firmware.host.camera_choice import dice_source
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.host.tray import Tray
from dicetray_firmware.web import WebError, WebServer
from dicetray_scorer import new_game

SAMPLES = Path(__file__).parent / "samples"
PHONE = {"X-Forwarded-For": "a phone"}
"""The tests stay on loopback, where a request through a proxy counts as another device's."""


class SteppedTray(VirtualTray):
    """A virtual tray with a clock of its own, which moves a step with each frame.

    So a throw takes no longer than it takes to draw and read, and a busy machine misses none of it.
    """

    STEP_SECONDS = 1 / 15

    def __init__(self, seed):
        self._now, self._stopped = time.monotonic(), threading.Event()
        super().__init__(seed, self.clock)

    def clock(self):
        return self._now

    def frames(self):
        while not self._stopped.wait(0 if self._now < self.still_from + 1 else self.STEP_SECONDS):
            self._now += self.STEP_SECONDS
            yield self._now, self.frame_at(self._now)

    def close(self):
        self._stopped.set()


def _listening(port):
    try:
        return WebServer("127.0.0.1", port)
    except WebError:
        return WebServer("127.0.0.1", 0)


class Served:
    def __init__(self, data, source="none", camera=None, journal=None, port=0, appliance=None):
        """It takes any free port, unless the one that is named is free."""
        with ExitStack() as stack:
            journal = journal or Journal(new_game("bones", "Ann, Bo", roll_off=False))
            table = Table(journal, dice_source(source), games=Catalogue(data).games)
            clock = camera.clock if isinstance(camera, SteppedTray) else time.monotonic
            self.loop = Loop(table, stack.enter_context(Store(data)), clock)
            self.web = stack.enter_context(_listening(port))
            tray = Tray(self.loop, source, data, draw=False, web=self.web, appliance=appliance)
            thread = threading.Thread(target=tray.run, args=[camera])
            thread.start()
            stack.callback(thread.join)
            stack.callback(self.loop.stop)
            self.loop.call(lambda: None).result(60)
            self.close = stack.pop_all().close

    def open(self, path, body=None, headers=None):
        """A POST if there is a body."""
        connection = http.client.HTTPConnection("127.0.0.1", self.web.port, timeout=30)
        sent = json.dumps(body) if isinstance(body, dict) else body
        connection.request(
            "GET" if body is None else "POST", path, sent, {"Connection": "close", **(headers or {})}
        )
        return connection.getresponse()

    def ask(self, path, body=None, headers=None):
        with self.open(path, body, headers) as response:
            return response.status, json.load(response)

    def post(self, path, **body):
        status, answer = self.ask(path if path.startswith("/") else f"/api/{path}", body)
        assert status == 200, answer
        return answer

    def play(self, *moves):
        return [self.post("move", move=move) for move in moves][-1]

    @property
    def state(self):
        return self.ask("/api/state")[1]
