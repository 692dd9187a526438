"""From the game to its viewers. The game only ever leaves word here; it waits for nobody."""

import asyncio
import json
import secrets
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import replace

import cv2
import numpy as np

from dicetray_core.games.journal import Source
from dicetray_core.table import View
from dicetray_core.table.put_aside import unfinished
from dicetray_core.view.frames import render
from dicetray_core.view.sheet import MOST_MOVES
from dicetray_core.view.state import Moment
from dicetray_firmware.host.loop import Loop, Update
from dicetray_firmware.host.parts import Seen
from dicetray_firmware.web.bodies import Refusal
from dicetray_vision import Picture

MOST_VIEWERS = 200
MOST_UNSENT = 500
QUIET_SECONDS = 5
"""A viewer that has had nothing for this long gets a ping, so that both ends notice a dead line."""
LED_SECONDS = 1 / 20
PICTURE_SECONDS = {Source.VIRTUAL: 1 / 60, Source.REAL: 1 / 8}
PICTURE_WIDTH = 1152

Message = tuple[str, str | bytes]
"""Its kind, and JSON or a JPEG."""


class Viewer:
    """It gets every event, but only the latest state, LED frame and picture, so a slow one just skips."""

    def __init__(self, kinds: frozenset[str]) -> None:
        self.kinds = kinds
        self._events: deque[Message] = deque()
        self._latest: dict[str, str | bytes] = {}
        self._news = asyncio.Event()
        self._closed = False

    def tell(self, kind: str, content: str | bytes) -> None:
        if kind not in self.kinds:
            return
        if kind != "event":
            self._latest[kind] = content
        elif len(self._events) < MOST_UNSENT:
            self._events.append((kind, content))
        else:
            self.close()
        self._news.set()

    def close(self) -> None:
        self._closed = True
        self._news.set()

    async def messages(self) -> AsyncIterator[Message]:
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
    """`follow` is a listener, on the loop's thread. `moment` is for any thread, the rest for the server's."""

    def __init__(self, loop: Loop, vision: Callable[[], Seen | None]) -> None:
        self._loop, self._vision = loop, vision
        self._run, self._changes = secrets.token_hex(4), 0
        self._meaning: object = None
        self._server: asyncio.AbstractEventLoop | None = None
        self._viewers: set[Viewer] = set()
        self._watched = asyncio.Event()
        self._shown: dict[str, str | bytes] = {}
        self.moment = self._with_history(self._catch(loop.table.view()))

    @property
    def picture(self) -> Picture | None:
        vision = self._vision()
        return vision.picture if vision else None

    def follow(self, update: Update) -> None:
        moment = self._catch(update.view)
        if moment != self.moment:
            self.moment = self._with_history(moment)
        elif not update.notices:
            return
        if self._server and self._viewers:
            with suppress(RuntimeError):  # The server has just closed.
                self._server.call_soon_threadsafe(self._publish, update)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._server = asyncio.get_running_loop()
        tasks = [asyncio.create_task(self._mirror_leds()), asyncio.create_task(self._mirror_camera())]
        yield
        self._server = None
        for task in tasks:
            task.cancel()
        for viewer in self._viewers:
            viewer.close()

    @contextmanager
    def viewer(self, *kinds: str) -> Iterator[Viewer]:
        """The kinds are "event", "state", "leds" and "picture"."""
        if len(self._viewers) >= MOST_VIEWERS:
            raise Refusal(429, f"at most {MOST_VIEWERS} can watch at once")
        viewer = Viewer(frozenset(kinds))
        self._viewers.add(viewer)
        self._watched.set()
        for kind, content in {"state": self.moment.text, **self._shown}.items():
            viewer.tell(kind, content)
        try:
            yield viewer
        finally:
            self._viewers.remove(viewer)
            if not self._viewers:
                self._watched.clear()

    def _catch(self, view: View) -> Moment:
        table, vision, picture = self._loop.table, self._vision(), self.picture
        return Moment(
            view,
            table.source,
            table.rolling,
            table.teaching,
            table.preferences.kiosk,
            table.journal.played > table.journal.sealed,
            table.can_redo,
            dice=vision.dice if vision else (),
            picture_size=None if picture is None else (picture.shape[1], picture.shape[0]),
            put_aside="" if table.preferences.kiosk or table.journal.played else unfinished(table.previous),
        )

    def _with_history(self, moment: Moment) -> Moment:
        journal, view = self._loop.table.journal, moment.view
        meaning: tuple[object, ...] = (
            journal,
            journal.played,
            view.game,
            view.places,
            view.question,
            view.prompt,
        )
        meaning += (view.offer, moment.put_aside and self._loop.table.previous)
        if meaning != self._meaning:
            self._meaning, self._changes = meaning, self._changes + 1
        first = max(0, journal.played - MOST_MOVES)
        moves = tuple(entry.move for entry in journal.entries[first : journal.played])
        version = f"{self._run}-{self._changes}"
        return replace(moment, version=version, states=tuple(journal.states[first:]), moves=moves)

    def _publish(self, update: Update) -> None:
        for notice in update.notices:
            self._tell("event", json.dumps({"event": notice.event, **notice.details}))
        self._tell("state", self.moment.text)

    def _tell(self, kind: str, content: str | bytes) -> None:
        for viewer in self._viewers:
            viewer.tell(kind, content)

    def _show(self, kind: str, content: str | bytes) -> None:
        if content != self._shown.get(kind):
            self._shown[kind] = content
            self._tell(kind, content)

    def _wanted(self, kind: str) -> bool:
        return any(kind in viewer.kinds for viewer in self._viewers)

    async def _mirror_leds(self) -> None:
        """Drawn afresh from the view, so that a pairing code on the real LEDs is never in it."""
        while await self._watched.wait():
            if self._wanted("leds"):
                frame = render(self.moment.view, self._loop.clock())
                self._show("leds", json.dumps(np.packbits(frame).tobytes().hex()))
            await asyncio.sleep(LED_SECONDS)

    async def _mirror_camera(self) -> None:
        sent = None
        while await self._watched.wait():
            picture, wanted = self.picture, self._wanted("picture")
            if picture is not None and picture is not sent and wanted:
                sent = picture
                self._show("picture", await asyncio.to_thread(jpeg, picture))
            await asyncio.sleep(PICTURE_SECONDS.get(self.moment.source, 0.1) if wanted else 0.1)


def jpeg(picture: Picture) -> bytes:
    scale = min(1, PICTURE_WIDTH / max(picture.shape))
    small = (
        cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) if scale < 1 else picture
    )
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()
