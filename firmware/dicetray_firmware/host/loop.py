"""The one loop that runs the core. Other threads only put stamped commands and sightings on its queue."""

import queue
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from dicetray_core.command_table import Call
from dicetray_core.core import FAULTS, Core
from dicetray_core.errors import Refusal
from dicetray_core.store import Store
from dicetray_core.table import Event, Table, Tick
from dicetray_core.table.events import Said, Trouble
from dicetray_firmware.host.debouncer import Debouncer, Edge

TICK_SECONDS = 0.04
Result = TypeVar("Result")


@dataclass(frozen=True)
class _Work:
    t: float
    work: Callable[[], object]
    answer: Future[Any]


class Loop(Core):
    """`post`, `tell`, `call` and `stop` are for any thread. The rest is for the one that runs the loop."""

    def __init__(self, table: Table, store: Store, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__(table, store, clock)
        self.stopped = False
        self._debouncer = Debouncer()
        self._queue: queue.SimpleQueue[Call | Event | Edge | _Work] = queue.SimpleQueue()
        self._failure: BaseException | None = None

    def post(self, item: Call | Event | Edge) -> None:
        self._queue.put(item)

    def tell(self, text: str, *, warning: bool = False) -> None:
        self.post(Said(self.clock(), text, warning))

    def report(self, part: str, trouble: str) -> None:
        """Post a part's trouble only if it has changed, or a listener would wake the loop without end."""
        if trouble != self.table.troubles.get(part, ""):
            self.post(Trouble(self.clock(), part, trouble))

    def call(self, work: Callable[[], Result]) -> Future[Result]:
        """Have the loop's thread do `work`. One of the core's `FAULTS` is passed on, and stops nothing."""
        answer: Future[Result] = Future()
        self._queue.put(_Work(self.clock(), work, answer))
        return answer

    def stop(self, failure: BaseException | None = None) -> None:
        """End the loop. A worker that has failed passes its exception, which `step` then raises."""
        self._failure = self._failure or failure
        self.stopped = True

    def step(self, patience: float = TICK_SECONDS) -> None:
        """Wait this long at most for something, take all that has come in time order, and tick."""
        batch = []
        with suppress(queue.Empty):
            batch.append(self._queue.get(timeout=patience))
            while True:
                batch.append(self._queue.get_nowait())
        for item in sorted(batch, key=lambda each: each.t):
            self.take(item)
        now = self.clock()
        for hold in self._debouncer.holds(now):
            self.take(hold)
        if (fault := self._debouncer.fault(now)) != self.table.troubles.get("button", ""):
            self.apply(Trouble(now, "button", fault))
        self.apply(Tick(now))
        if self._failure:
            raise self._failure

    def take(self, item: Call | Event | Edge | _Work) -> None:
        match item:
            case Edge():
                for each in self._debouncer.edge(item):
                    self.take(each)
            case Call():
                # The table has already shown the reason, and a button needs no answer.
                with suppress(Refusal):
                    self.carry_out_at_once(item, self.table.role)
            case _Work(_, work, answer):
                try:
                    if answer.set_running_or_notify_cancel():
                        answer.set_result(work())
                except FAULTS as fault:
                    answer.set_exception(fault)
            case _:
                self.apply(item)
