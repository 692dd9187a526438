"""Posts every event to the owner's other programs."""

import asyncio
import math
import queue
import threading
import time
from collections.abc import Callable, Mapping, Sequence

from dicetray_core.core import Update
from dicetray_messages import say

MOST_WAITING = 1000
"""The most events that wait for one address. Past that, the oldest are dropped."""
ANSWER_SECONDS = 5.0
RETRY_SECONDS = 2.0
STALE_SECONDS = 60.0
"""An address that fails is not sent events older than this, or its return would replay an evening."""
CLOSING_SECONDS = 2.0

Message = Mapping[str, object]


class Webhooks:
    """A listener. Each address has its own thread, so it gets events in order and holds up no other."""

    def __init__(self, addresses: Callable[[], Sequence[str]]) -> None:
        """`addresses` gives those in the settings now."""
        self._addresses = addresses
        self._receivers: dict[str, _Receiver] = {}

    def __call__(self, update: Update) -> None:
        addresses = self._addresses()
        for removed in self._receivers.keys() - addresses:
            self._receivers.pop(removed).close(deadline=time.monotonic())
        for notice in update.notices if addresses else ():
            message = {"event": notice.event, **notice.details, "state": update.view.game.summary()}
            for address in addresses:
                if address not in self._receivers:
                    self._receivers[address] = _Receiver(address)
                self._receivers[address].put(message)

    def outcome(self, address: str) -> str | None:
        """Why the latest event did not arrive; empty if it did, and None before the first. For any thread."""
        receiver = self._receivers.get(address)
        return receiver.fault if receiver else None

    def close(self) -> None:
        """Stop posting, after giving the waiting events a moment to go out."""
        deadline = time.monotonic() + CLOSING_SECONDS
        for receiver in self._receivers.values():
            receiver.close(deadline)


class _Receiver:
    def __init__(self, address: str) -> None:
        self.fault: str | None = None
        self._address, self._closed = address, False
        self._waiting: queue.SimpleQueue[tuple[float, Message] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="webhook", daemon=True)
        self._thread.start()

    def put(self, message: Message) -> None:
        if self._waiting.qsize() >= MOST_WAITING:
            self._waiting.get()
        self._waiting.put((time.monotonic(), message))

    def close(self, deadline: float) -> None:
        """Events that have not gone out by the `deadline` are dropped."""
        self._waiting.put(None)
        self._thread.join(deadline - time.monotonic())
        self._closed = True

    def _run(self) -> None:
        for made_at, message in iter(self._waiting.get, None):
            while not self._closed and time.monotonic() - made_at < (
                STALE_SECONDS if self.fault else math.inf
            ):
                if asyncio.run(self._post(message)):
                    break
                time.sleep(RETRY_SECONDS)

    async def _post(self, message: Message) -> bool:
        """False if no connection was made. Only then is it safe to try again: no event may arrive twice."""
        import aiohttp  # It is slow to import, and most trays that play a video never need it.

        timeout = aiohttp.ClientTimeout(ANSWER_SECONDS)
        try:
            # Each event gets a new connection, since a kept one that the other end has closed would lose it.
            async with aiohttp.request(
                "POST", self._address, json=message, allow_redirects=False, timeout=timeout
            ) as response:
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
