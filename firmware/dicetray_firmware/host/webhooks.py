"""Posts every event to the owner's other programs, from a thread of its own."""

import asyncio
import math
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from dicetray_core.core import Update
from dicetray_scorer.messages import say

if TYPE_CHECKING:  # aiohttp is slow to import, and most trays that play a video never need it.
    import aiohttp

MOST_WAITING = 1000
"""The most events that wait for one address. Past that, the oldest are dropped."""
ANSWER_SECONDS = 5.0
RETRY_SECONDS = 2.0
STALE_SECONDS = 60.0
"""An address that fails is not sent events older than this, or its return would replay an evening."""
CLOSING_SECONDS = 2.0

Message = Mapping[str, object]


class Webhooks:
    """A listener. Each address has its own queue, so it gets events in order and holds up no other."""

    def __init__(self, addresses: Callable[[], Sequence[str]]) -> None:
        """`addresses` gives those in the settings now."""
        self._addresses = addresses
        self._events: asyncio.AbstractEventLoop | None = None
        self._receivers: dict[str, _Receiver] = {}

    def __call__(self, update: Update) -> None:
        addresses = self._addresses()
        if update.notices and (addresses or self._events):
            state = update.view.game.summary()
            messages = [{"event": each.event, **each.details, "state": state} for each in update.notices]
            self._events = self._events or _start_thread()
            self._events.call_soon_threadsafe(self._hand_out, addresses, messages)

    def outcome(self, address: str) -> str | None:
        """Why the latest event did not arrive; empty if it did, and None before the first. For any thread."""
        receiver = self._receivers.get(address)
        return receiver.fault if receiver else None

    def close(self) -> None:
        """Stop the thread, after giving the waiting events a moment to go out."""
        if events := self._events:
            asyncio.run_coroutine_threadsafe(self._finish(), events).result()
            events.call_soon_threadsafe(events.stop)

    def _hand_out(self, addresses: Sequence[str], messages: list[dict[str, object]]) -> None:
        for removed in self._receivers.keys() - addresses:
            self._receivers.pop(removed).task.cancel()
        for address in addresses:
            if address not in self._receivers:
                self._receivers[address] = _Receiver(address)
            for message in messages:
                self._receivers[address].put(message)

    async def _finish(self) -> None:
        receivers = self._receivers.values()
        with suppress(TimeoutError):
            async with asyncio.timeout(CLOSING_SECONDS):
                for receiver in receivers:
                    await receiver.waiting.join()
        for receiver in receivers:
            receiver.task.cancel()
        await asyncio.gather(*(receiver.task for receiver in receivers), return_exceptions=True)


class _Receiver:
    def __init__(self, address: str) -> None:
        self.fault: str | None = None
        self.waiting: asyncio.Queue[tuple[float, Message]] = asyncio.Queue(MOST_WAITING)
        self.task = asyncio.create_task(self._run(address))

    def put(self, message: Message) -> None:
        if self.waiting.full():
            self.waiting.get_nowait()
            self.waiting.task_done()
        self.waiting.put_nowait((time.monotonic(), message))

    async def _run(self, address: str) -> None:
        import aiohttp

        # Each event gets a new connection, since a kept one that the other end has closed would lose it.
        connector, timeout = aiohttp.TCPConnector(force_close=True), aiohttp.ClientTimeout(ANSWER_SECONDS)
        async with aiohttp.ClientSession(connector=connector, timeout=timeout) as session:
            while True:
                made_at, message = await self.waiting.get()
                while time.monotonic() - made_at < (STALE_SECONDS if self.fault else math.inf):
                    if await self._post(session, address, message):
                        break
                    await asyncio.sleep(RETRY_SECONDS)
                self.waiting.task_done()

    async def _post(self, session: "aiohttp.ClientSession", address: str, message: Message) -> bool:
        """False if no connection was made. Only then is it safe to try again: no event may arrive twice."""
        import aiohttp

        try:
            async with session.post(address, json=message, allow_redirects=False) as response:
                status = response.status
                self.fault = "" if status < 300 else say("it answers with status {status}", status=status)
        except aiohttp.ClientConnectorCertificateError:
            self.fault = say("its certificate is not trusted")
        except aiohttp.ClientConnectorError:
            self.fault = say("it cannot be reached")
            return False
        except TimeoutError:
            self.fault = say("it gives no answer within {seconds:.0f} seconds", seconds=ANSWER_SECONDS)
        except (aiohttp.ClientError, ValueError):
            self.fault = say("it gives no proper answer")
        return True


def _start_thread() -> asyncio.AbstractEventLoop:
    events = asyncio.new_event_loop()

    def run() -> None:
        events.run_forever()
        events.close()

    threading.Thread(target=run, name="webhooks", daemon=True).start()
    return events
