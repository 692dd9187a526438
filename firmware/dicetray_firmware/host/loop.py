"""The one loop that owns the game. Other threads only put stamped events on its queue."""

import queue
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from dicetray_core.store import Store
from dicetray_core.table import Effect, Event, Notice, Table, Tick, View
from dicetray_core.table.events import Reloaded, Resume, Said, Trouble
from dicetray_core.table.put_aside import way_back
from dicetray_firmware.host.debouncer import Debouncer, Edge

TICK_SECONDS = 0.04
Result = TypeVar("Result")


@dataclass(frozen=True)
class Update:
    """What one event came to. By the time that anyone sees this, its moves are on disk."""

    t: float
    view: View
    effects: Sequence[Effect]

    @property
    def notices(self) -> list[Notice]:
        return [effect for effect in self.effects if isinstance(effect, Notice)]

    @property
    def refusal(self) -> str | None:
        """Why the event changed nothing, if it was not legal."""
        refusals = (notice for notice in self.notices if notice.event in ("refused", "ignored"))
        return next((str(notice.details["text"]) for notice in refusals), None)


Listener = Callable[[Update], object]
"""Called on the loop's thread after every event and tick, so it must not wait for anything."""


@dataclass(frozen=True)
class _Call:
    t: float
    work: Callable[[], object]


class Loop:
    """`post`, `request`, `call` and `stop` are for any thread. The rest is for the one that runs the loop."""

    def __init__(self, table: Table, store: Store, clock: Callable[[], float] = time.monotonic) -> None:
        self.table = table
        self.clock = clock
        self.listeners: list[Listener] = []
        self.stopped = False
        self.store = store
        self._debouncer = Debouncer()
        self._queue: queue.SimpleQueue[tuple[Event | Edge | _Call, Future[Any] | None]] = queue.SimpleQueue()
        self._failure: BaseException | None = None
        self._told_damage = ""

    def post(self, event: Event | Edge) -> None:
        self._queue.put((event, None))

    def request(self, event: Event) -> Future[Update]:
        """Post an event, and get its result once it has been applied and saved."""
        answer: Future[Update] = Future()
        self._queue.put((event, answer))
        return answer

    def call(self, work: Callable[[], Result]) -> Future[Result]:
        """Have the loop's thread do `work`, which can so look at the game and `apply` events in one go."""
        answer: Future[Result] = Future()
        self._queue.put((_Call(self.clock(), work), answer))
        return answer

    def stop(self, failure: BaseException | None = None) -> None:
        """A worker that fails passes its exception, which `step` then raises."""
        self._failure = self._failure or failure
        self.stopped = True

    def step(self, patience: float = TICK_SECONDS) -> None:
        """Wait this long at most for events, apply all that have come in time order, and tick."""
        batch = []
        with suppress(queue.Empty):
            batch.append(self._queue.get(timeout=patience))
            while True:
                batch.append(self._queue.get_nowait())
        for event, answer in sorted(batch, key=lambda item: item[0].t):
            if answer is not None and not answer.set_running_or_notify_cancel():
                continue
            if isinstance(event, _Call):
                assert answer is not None
                answer.set_result(event.work())
                continue
            for each in self._debouncer.edge(event) if isinstance(event, Edge) else [event]:
                update = self.apply(each)
                if answer is not None:
                    answer.set_result(update)
        now = self.clock()
        for hold in self._debouncer.holds(now):
            self.apply(hold)
        if (fault := self._debouncer.fault(now)) != self.table.troubles.get("button", ""):
            self.apply(Trouble(now, "button", fault))
        self.apply(Tick(now))
        if self._failure:
            raise self._failure

    def apply(self, event: Event) -> Update:
        effects = self._follow_the_history(event.t)
        before = self.table.journal
        effects += self.table.handle(event)
        journal, store = self.table.journal, self.store
        if journal is not before and not self.table.preferences.kiosk and (news := way_back(before)):
            effects += self.table.handle(Said(event.t, news))
        store.save(journal)
        if isinstance(event, Tick):
            store.tend(event.t)
        if store.damage != self._told_damage:
            self._told_damage = store.damage
            effects += self.table.handle(Said(event.t, store.damage, warning=True))
        if store.warning != self.table.troubles.get("store", ""):
            effects += self.table.handle(Trouble(event.t, "store", store.warning))
        update = Update(self.table.now, self.table.view(), effects)
        for listener in list(self.listeners):
            listener(update)
        return update

    def resume(self, game_id: int) -> Update:
        """Put a saved game back on the table. Raises `StoreError` if it is finished, or there is none."""
        now = self.clock()
        update = self.apply(Tick(now))
        journal = self.store.unfinished(game_id)
        return update if journal is self.table.journal else self.apply(Resume(now, journal))

    def _follow_the_history(self, t: float) -> list[Effect]:
        """A restore may have extended either game that the table holds, and the earlier may be deleted."""
        table, store, effects = self.table, self.store, list[Effect]()
        if store.changed_elsewhere():
            previous = table.previous and store.current(table.previous)
            if (journal := store.current(table.journal)) and journal is not table.journal:
                effects = table.handle(Reloaded(t, journal))
            table.previous = previous
        return effects
