"""Carries out commands, takes in what the camera sees, and saves each move before it is shown."""

import inspect
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from dicetray_core.command_table import COMMANDS, Call, Done, Steps, advanced
from dicetray_core.errors import DeviceError, Refusal
from dicetray_core.games.presets import PresetError
from dicetray_core.live_settings import LiveSettings
from dicetray_core.roles import LOCKED, Role, require
from dicetray_core.settings.schema import InvalidSetting
from dicetray_core.store import DiskError, Store, StoreError
from dicetray_core.table import Effect, Event, Notice, Table, Tick, View
from dicetray_core.table.events import Reloaded, Said, Trouble
from dicetray_core.table.put_aside import way_back
from dicetray_core.view.moment import Moment
from dicetray_messages import message_of, say
from dicetray_scorer import IllegalMove, ScorerError
from dicetray_vision.dice import Die, Picture, VisionError
from dicetray_vision.teaching.tonight import TonightsDice

_STATUSES = {
    IllegalMove: 409,
    PresetError: 409,
    InvalidSetting: 400,
    ScorerError: 400,
    VisionError: 400,
    DeviceError: 507,
    DiskError: 507,
    StoreError: 409,
}
FAULTS: tuple[type[Exception], ...] = (Refusal, *_STATUSES)
"""All that a command may raise, short of a bug."""


def refusal_for(fault: Exception) -> Refusal:
    if isinstance(fault, Refusal):
        return fault
    return Refusal(
        next(code for kind, code in _STATUSES.items() if isinstance(fault, kind)), message_of(fault)
    )


@dataclass(frozen=True)
class Update:
    """The result of one event. Its moves are on disk before any listener sees it."""

    t: float
    view: View
    effects: Sequence[Effect]

    @property
    def notices(self) -> list[Notice]:
        return [effect for effect in self.effects if isinstance(effect, Notice)]

    @property
    def refusal(self) -> str | None:
        """Why the event changed nothing, if it was not legal."""
        return next((each.text for each in self.notices if each.event in ("refused", "ignored")), None)


Listener = Callable[[Update], object]
"""Called after every event and tick, so it must not wait for anything."""


class Seen(Protocol):
    """What was last seen through the camera."""

    picture: Picture | None
    dice: tuple[Die, ...]


class Core:
    """The core belongs to one thread. Any other may read `moment`, which is replaced but never changed."""

    def __init__(self, table: Table, store: Store, clock: Callable[[], float]) -> None:
        self.table, self.store, self.clock, self.data = table, store, clock, store.folder
        self.settings = LiveSettings(table, self.data)
        self.listeners: list[Listener] = []
        self.seen: Seen | None = None
        self.tonight = TonightsDice()
        """The camera's reader keeps it up, and photos are read with it too."""
        self.reload: Callable[[], object] = self.settings.reload
        """Reloads the data folder's files. A host with devices replaces this, to reload those too."""
        self._told_damage = ""
        self._run, self._versions = secrets.token_hex(4), 0
        self.moment = Moment.of(table, table.view()).with_history(table.journal, f"{self._run}-0")

    def carry_out(self, call: Call, role: Role, **given: object) -> Steps[object]:
        """Run a command, or raise one of `FAULTS`. A quick command runs straight after its version check."""
        command = COMMANDS[call.name]
        require(command.role, role)
        if call.arguments.get("version") not in (None, self.moment.version):
            raise Refusal(409, say("the game has moved on since this page was drawn: look again"))
        result = command.called({**call.arguments, **given, "core": self, "t": call.t, "role": role})
        if inspect.isgenerator(result):
            result = yield from result
        return self.play(result) if isinstance(result, Event) else result

    def carry_out_at_once(self, call: Call, role: Role, **given: object) -> object:
        """Run a command to its end, doing its slow work on this thread."""
        step = advanced(steps := self.carry_out(call, role, **given))
        while not isinstance(step, Done):
            step = advanced(steps, step())
        return step.result

    def play(self, event: Event) -> Moment:
        """Apply an event, and raise `Refusal` if it is not legal."""
        if reason := self.apply(event).refusal:
            raise Refusal(403 if reason == LOCKED else 409, reason)
        return self.moment

    def apply(self, event: Event) -> Update:
        table, store = self.table, self.store
        effects = self._follow_the_history(event.t)
        before = table.journal
        effects += table.handle(event)
        if table.journal is not before and not table.preferences.kiosk and (news := way_back(before)):
            effects += table.handle(Said(event.t, news, about="put_aside"))
        store.write(table.journal)
        if isinstance(event, Tick):
            store.tend(event.t)
        self.settings.follow(effects)
        for news_of_files in self._news_of_files(event.t):
            effects += table.handle(news_of_files)
        update = Update(table.now, table.view(), effects)
        self.take_moment(update.view)
        for listener in list(self.listeners):
            listener(update)
        store.mirror()  # The display need not wait for this copy, but the answer to a request does.
        return update

    def _news_of_files(self, t: float) -> list[Event]:
        warnings, self.settings.warnings, store = self.settings.warnings, [], self.store
        if store.damage != self._told_damage:
            warnings.append(store.damage)
            self._told_damage = store.damage
        news: list[Event] = [Said(t, text, warning=True) for text in warnings]
        if store.warning != self.table.troubles.get("store", ""):
            news.append(Trouble(t, "store", store.warning))
        return news

    def take_moment(self, view: View) -> None:
        moment = Moment.of(self.table, view)
        if (seen := self.seen) and (picture := seen.picture) is not None:
            moment = replace(moment, dice=seen.dice, picture_size=(picture.shape[1], picture.shape[0]))
        if moment != self.moment:
            self._versions += moment.meaning != self.moment.meaning
            self.moment = moment.with_history(self.table.journal, f"{self._run}-{self._versions}")

    def _follow_the_history(self, t: float) -> list[Effect]:
        """Reload the present and the previous game, if the history has extended or deleted them."""
        table, store, effects = self.table, self.store, list[Effect]()
        if store.changed_elsewhere():
            previous = table.previous and store.current(table.previous)
            if (journal := store.current(table.journal)) and journal is not table.journal:
                effects = table.handle(Reloaded(t, journal))
            table.previous = previous
        return effects
