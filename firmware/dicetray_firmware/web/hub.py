"""Passes the game's news to its viewers. The loop only hands news over, and never waits for a viewer."""

import asyncio
import base64
import json
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

import numpy as np

from dicetray_core.core import Update
from dicetray_core.errors import Refusal
from dicetray_core.games.journal import Source
from dicetray_core.languages import as_json
from dicetray_core.view.calls import calls, event_for_a_page
from dicetray_core.view.moment import Moment
from dicetray_core.view.state import state_of
from dicetray_firmware.display.frames import render
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.web.codec import jpeg
from dicetray_messages import say
from dicetray_vision import Picture

MOST_VIEWERS = 200
MOST_UNSENT = 500
QUIET_SECONDS = 5
"""A viewer that has had nothing for this long gets a ping, so that both ends notice a dead line."""
PICTURE_SECONDS = {Source.VIRTUAL: 1 / 60, Source.REAL: 1 / 8}

News = tuple[str, str]
"""The kind of news, and its JSON."""
FOR_PROGRAMS = frozenset({"event", "state"})
FOR_PAGES = FOR_PROGRAMS | {"call", "leds"}
_NEVER_SKIPPED = ("event", "call")


class Viewer:
    """One client's queue. It keeps every event, but only the latest state, LED frame and picture."""

    def __init__(self, kinds: frozenset[str]) -> None:
        self.kinds, self.with_codes = kinds, kinds >= FOR_PAGES
        self._events: deque[News] = deque()
        self._latest: dict[str, str] = {}
        self._news = asyncio.Event()
        self._closed = False

    def tell(self, kind: str, content: str) -> None:
        if kind not in self.kinds:
            return
        if kind not in _NEVER_SKIPPED:
            self._latest[kind] = content
        elif len(self._events) < MOST_UNSENT:
            self._events.append((kind, content))
        else:
            self.close()
        self._news.set()

    def close(self) -> None:
        self._closed = True
        self._news.set()

    async def messages(self) -> AsyncIterator[News]:
        while not self._closed:
            if self._events:
                yield self._events.popleft()
            elif self._latest:
                kind = next(iter(self._latest))
                yield kind, self._latest.pop(kind)
            else:
                self._news.clear()
                try:
                    async with asyncio.timeout(QUIET_SECONDS):
                        await self._news.wait()
                except TimeoutError:
                    yield "ping", "{}"


class Hub:
    """`follow` is a listener, on the loop's thread. The rest is for the server's."""

    def __init__(self, loop: Loop) -> None:
        self._loop, self._followed = loop, loop.moment
        self._server: asyncio.AbstractEventLoop | None = None
        self._viewers: set[Viewer] = set()
        self._shown: dict[str, str] = {}

    @property
    def picture(self) -> Picture | None:
        seen = self._loop.seen
        return seen.picture if seen else None

    def follow(self, update: Update) -> None:
        before, self._followed = self._followed, self._loop.moment
        if self._server and self._viewers:
            with suppress(RuntimeError):  # The server has just closed.
                self._server.call_soon_threadsafe(self._publish, update, before, self._followed)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._server = asyncio.get_running_loop()
        mirroring = asyncio.create_task(self._mirror_camera())
        yield
        self._server = None
        mirroring.cancel()
        for viewer in self._viewers:
            viewer.close()

    @contextmanager
    def viewer(self, kinds: frozenset[str]) -> Iterator[Viewer]:
        if len(self._viewers) >= MOST_VIEWERS:
            raise Refusal(429, say("at most {most} can watch at once", most=MOST_VIEWERS))
        viewer = Viewer(kinds)
        self._viewers.add(viewer)
        viewer.tell("state", as_json(state_of(self._loop.moment), with_codes=viewer.with_codes))
        for kind, content in self._shown.items():
            viewer.tell(kind, content)
        try:
            yield viewer
        finally:
            self._viewers.remove(viewer)

    def _publish(self, update: Update, before: Moment, moment: Moment) -> None:
        for notice in update.notices:
            self._tell("event", {"event": notice.event, **notice.details}, event_for_a_page(notice))
        if self._wanted("call") and (call := calls(update.notices, moment)):
            self._tell("call", call)
        if update.notices or moment is not before:
            self._tell("state", state_of(moment))
        if self._wanted("leds"):
            # The frame is drawn afresh, so that a pairing code on the real LEDs is never sent.
            self._show("leds", np.packbits(render(update.view, update.t)).tobytes().hex())

    def _tell(self, kind: str, data: object, for_pages: object = None) -> None:
        forms = {each.with_codes for each in self._viewers}
        texts = {coded: as_json(for_pages or data if coded else data, with_codes=coded) for coded in forms}
        for viewer in self._viewers:
            viewer.tell(kind, texts[viewer.with_codes])

    def _show(self, kind: str, text: str) -> None:
        if (content := json.dumps(text)) != self._shown.get(kind):
            self._shown[kind] = content
            for viewer in self._viewers:
                viewer.tell(kind, content)

    def _wanted(self, kind: str) -> bool:
        return any(kind in viewer.kinds for viewer in self._viewers)

    async def _mirror_camera(self) -> None:
        sent = None
        while True:
            picture, wanted = self.picture, self._wanted("picture")
            if picture is not None and picture is not sent and wanted:
                sent = picture
                self._show("picture", base64.b64encode(await asyncio.to_thread(jpeg, picture)).decode())
            await asyncio.sleep(PICTURE_SECONDS.get(self._loop.moment.source, 0.1) if wanted else 0.1)
