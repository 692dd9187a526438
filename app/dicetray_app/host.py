"""The core with no thread and no server. The worker calls in for each request, and for each tick."""

import re
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

import dicetray_core.commands  # noqa: F401
from dicetray_app import codec
from dicetray_app.filming import Filming
from dicetray_core.command_table import COMMANDS, Call, Command, File
from dicetray_core.core import FAULTS, Core, Update, refusal_for
from dicetray_core.errors import Refusal
from dicetray_core.games.catalogue import Catalogue
from dicetray_core.games.journal import Journal, Source
from dicetray_core.languages import as_json
from dicetray_core.listeners.coach import BaseCoach
from dicetray_core.listeners.solver import BaseSolver
from dicetray_core.listeners.tentative_file import TentativeFile
from dicetray_core.roles import Role
from dicetray_core.store import Store
from dicetray_core.table import Table, Tick
from dicetray_core.table.events import Coached, Trouble
from dicetray_core.view.calls import calls, event_for_a_page
from dicetray_core.view.moment import Moment
from dicetray_core.view.state import as_data, state_of
from dicetray_messages import say
from dicetray_scorer import Game, new_game

SolveApart = Callable[[bytes, Callable[[int], object], Callable[[bytes], object]], Callable[[], object]]
"""Solves a problem in another worker, with callbacks for progress and the table. Returns a stop function."""
_FULL = say("Not saving: this device is full. Free some room, or save a backup under More, History, Files")
_REFUSED = say(
    "Not saving: this browser refuses to store anything. "
    "Save a backup under More, History, Files; then let this site store data, and load it again"
)


class Answer(NamedTuple):
    status: int
    media_type: str
    name: str | None
    content: bytes


class _Solver(BaseSolver):
    def __init__(self, folder: Path, game: Game, changed: Callable[[], object], apart: SolveApart) -> None:
        super().__init__(folder, game, changed)
        problem = self.begin()
        self._stop = apart(problem, self.advance, self.finish) if problem else None

    def close(self) -> None:
        if self._stop:
            self._stop()


class App:
    def __init__(self, data: Path, apart: SolveApart, clock: Callable[[], float] = time.monotonic) -> None:
        store = Store(data)
        # The first game has no roll-off, so that a visitor's first handful is scored.
        journal = store.latest() or Journal(new_game("bones", ["P1", "P2"], roll_off=False))
        table = Table(journal, Source.TYPED, previous=store.latest(back=1), games=Catalogue(data).games)
        self.core = core = Core(table, store, clock)
        self._filming, self._is_coach_due = Filming(core), False
        self._coach = BaseCoach(
            core, lambda game: _Solver(data, game, self._wake_coach, apart), self._wake_coach
        )
        self._news: list[tuple[str, object]] = []
        self._shown: Moment | None = None
        core.listeners += [
            TentativeFile(table, data),
            self._filming.vision.follow,
            self._coach.follow,
            self._gather_news,
        ]
        core.reload = self._reload
        core.settings.reload()
        self.tick()

    def request(self, method: str, address: str, body: bytes) -> Answer:
        status = 200
        try:
            result = self._carry_out(method, address, body)
        except FAULTS as fault:
            refusal = refusal_for(fault)
            status, result = refusal.status, {"error": refusal.args[0]}
        if isinstance(result, File):
            return Answer(status, result.media_type, result.name, result.content)
        return Answer(status, "application/json", None, as_json(as_data(result), with_codes=True).encode())

    def tick(self) -> None:
        core = self.core
        self._filming.tick(core.clock())
        if self._is_coach_due:
            self._is_coach_due = False
            if coaching := self._coach.think():
                core.apply(Coached(core.clock(), coaching))
        core.apply(Tick(core.clock()))

    def news(self) -> list[tuple[str, str]]:
        """What the page has not been told yet, each with its kind, as in the tray's stream of events."""
        news, self._news = self._news, []
        if self.core.moment is not self._shown:
            self._shown = self.core.moment
            news.append(("state", state_of(self._shown)))
        return [(kind, as_json(each, with_codes=True)) for kind, each in news]

    def tell_of_saving(self, error: str) -> None:
        """Warn that saving fails. `error` is the name of the browser's error, or is empty if all is saved."""
        text = error and (_FULL if error == "QuotaExceededError" else _REFUSED)
        if text != self.core.table.troubles.get("browser", ""):
            self.core.apply(Trouble(self.core.clock(), "browser", text))

    def _carry_out(self, method: str, address: str, body: bytes) -> object:
        url = urlsplit(address)
        for command in (*self._filming.commands, *COMMANDS.values()):
            if command.method == method and (match := _pattern(command.path).fullmatch(url.path)):
                words = dict(parse_qsl(url.query)) | {k: unquote(v) for k, v in match.groupdict().items()}
                return self._run(command, words, body)
        raise Refusal(404, say("that needs a tray"))

    def _run(self, command: Command, words: dict[str, str], body: bytes) -> object:
        if command in self._filming.commands:
            return command.called(command.arguments(words, body))
        if len(body) > command.most_bytes:
            raise Refusal(413, say("the body is larger than {bytes:,} bytes", bytes=command.most_bytes))
        call = Call(self.core.clock(), command.name, command.arguments(words, body))
        return self.core.carry_out_at_once(call, Role.OWNER, codec=codec)

    def _gather_news(self, update: Update) -> None:
        self._news += [("message", event_for_a_page(notice)) for notice in update.notices]
        if call := update.notices and calls(update.notices, self.core.moment):
            self._news.append(("call", call))

    def _wake_coach(self) -> None:
        self._is_coach_due = True

    def _reload(self) -> None:
        self.core.settings.reload()
        self._filming.vision.reload()


@cache
def _pattern(route: str) -> re.Pattern[str]:
    """A route names its parts as in "/history/{id:[0-9]{1,18}}", or as in "/games/{file}" for any text."""
    part = re.compile(r"{(\w+)(?::((?:[^{}]|{[^{}]*})+))?}")
    return re.compile(part.sub(lambda found: f"(?P<{found[1]}>{found[2] or '[^/]+'})", route))
