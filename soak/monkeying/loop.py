"""A tray's loop, store, displays and server on a clock that is moved by hand, checked after every event."""

import json
import random
import shutil
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from dicetray_core.core import Update
from dicetray_core.games.journal import Journal, Source
from dicetray_core.games.opponents import Opponents
from dicetray_core.games.presets import Setup, starters
from dicetray_core.games.roster import Roster
from dicetray_core.settings import change_settings
from dicetray_core.store import Store
from dicetray_core.store.summary import Summary
from dicetray_core.table import Effect, Event, Preferences, Press, Table, Tick, Typed, View
from dicetray_core.table.adjuster import latest_adjustment
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_firmware.display import words
from dicetray_firmware.display.frames import render
from dicetray_firmware.display.signs import Signboard
from dicetray_firmware.display.tunes import tune_for
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.host.parts import TrayParts
from dicetray_firmware.host.vision_worker import VisionWorker
from dicetray_firmware.web import WebServer
from dicetray_scorer import GAMES, Leave, Move
from dicetray_scorer.moves import Adjustment
from dicetray_vision import Die, Rest
from soak.monkeying.coverage import Coverage
from soak.monkeying.devices import CameraSetup, check_everything
from soak.monkeying.machine import Machine
from soak.monkeying.setups import playable_setup

_TAUGHT = Path(__file__).parents[2] / "tests/vision/samples/format-1"
_CAMERAS = {Source.REAL: "0", Source.VIRTUAL: "virtual", Source.TYPED: "none"}
"""Only the names: there is no `Tray` here to open one."""


class Snapshot(NamedTuple):
    """All that a refusal has to leave as it was."""

    moves: object
    turn: object
    dice: object


class CheckedLoop(Loop):
    def __init__(self, data: Path, rng: random.Random, coverage: Coverage, opened: ExitStack) -> None:
        self.coverage, self.data = coverage, data
        self.source = rng.choices(list(Source), [3, 1, 1])[0]
        self.now = 0.0
        self.steps: list[str] = []
        self.effects: list[Effect] = []
        """The effects that `RandomPlayers`, standing in for the vision worker, has yet to answer."""
        self.sign = ""
        self._summary = Summary()
        game = Setup.model_validate(playable_setup(rng)).start()
        table = Table(Journal(game), self.source, Preferences(kiosk=rng.random() < 0.15))
        table.opponents = Opponents(rng.getrandbits(32))
        table.presets = lambda: starters(data, lambda: GAMES)
        if rng.random() < 0.5:
            table.offer_games()
        if rng.random() < 0.3:
            shutil.copytree(_TAUGHT, data, dirs_exist_ok=True)
        self.worker = VisionWorker(VirtualTray(), table, data)
        """It is given a frame only to save a report. `RandomPlayers` sets its picture and its dice."""
        self.view: View = table.view()
        self.pressed_in_roll = False
        """Presses that wait for the dice are played ahead of a move or a pass, even one that is refused."""
        opened.enter_context(patch("dicetray_firmware.checkup.doctor.check_everything", check_everything))
        self._saved = opened.enter_context(Store(data))
        change_settings(data, {"kiosk": table.preferences.kiosk})
        super().__init__(table, self._saved, lambda: self.now)
        self.web = opened.enter_context(WebServer(port=0))
        signs = Signboard(self.clock, lambda text: setattr(self, "sign", text))
        parts = TrayParts(self, data, _CAMERAS[self.source], signs, Machine(data, self.clock))
        self.seen = self.worker
        self.listeners.append(opened.enter_context(closing(CameraSetup(parts))))
        self.web.serve(parts)

    def wait(self, seconds: float) -> None:
        self.now += seconds
        self.steps.append(f"{self.now:.2f}")
        self.step(0)

    def apply(self, event: Event) -> Update:
        """Every event comes through here, from the random players or from the server."""
        if not isinstance(event, Tick):
            self.steps.append(f"  {_described(event)}")
        before, shown = self.snapshot(), self.view
        overtaking = self.pressed_in_roll and (
            isinstance(event, Typed) or event == Press(event.t, "bank", True)
        )
        update = super().apply(event)
        self.pressed_in_roll = self.table.rolling and (self.pressed_in_roll or isinstance(event, Press))
        self._check_displays(update)
        if update.refusal:
            assert not isinstance(event, Rest | Tick), "nobody asked for what was refused"
            if not overtaking:
                self.require_unchanged(before)
        elif isinstance(event, Typed) and isinstance(event.move, Adjustment):
            self._check_adjustment(event.move, shown)
        # A replay is slow, and finds an earlier slip as well, so only every fourth plain move gets one.
        plain = update.notices and all(notice.event in ("throw", "keep", "bank") for notice in update.notices)
        if self.snapshot().moves != before.moves and not (plain and self.table.journal.played % 4):
            self._check_store()
        return update

    def snapshot(self) -> Snapshot:
        journal, view = self.table.journal, self.view
        return Snapshot(
            (journal, journal.played, journal.entries[-1:]),
            (view.question, view.waiting, view.points, self.table.preferences),
            None if view.prompt and view.prompt.title else view.places,
        )

    def require_unchanged(self, before: Snapshot) -> None:
        """A menu may close on a choice that is refused, and so uncover the dice."""
        now = self.snapshot()
        assert before in (now, now._replace(dice=None)), f"a refusal changed {before} to {now}"

    def _check_displays(self, update: Update) -> None:
        shown, self.view = self.view, update.view
        self.effects += update.effects
        self.steps += [f"    {notice.event} {dict(notice.details)}" for notice in update.notices]
        if update.effects or update.view != shown:
            self.coverage.watch(update, self.table)
            assert render(update.view, update.t + len(self.steps) % 97 / 10).any(), "the LEDs are dark"
            assert all(words.lines(update.view)), "the terminal has an empty line"
            tune_for(update.effects)
            json.dumps([dict(notice.details) for notice in update.notices])

    def _check_adjustment(self, move: Move, before: View) -> None:
        """Only a player's leaving may move the turn, a score or a throw in question."""
        now = self.view
        self.coverage.add("adjusted during", before.question)
        if isinstance(move, Leave):
            # The journal may end in a throw that was scored earlier and is still in question.
            assert latest_adjustment(self.table.turns) == move, "a throw was scored as a player left"
            return
        was = Roster.of(before.game)
        roster = was.after(move, now.game)
        player = before.game.to_play and roster.players.names[was.players.present[before.game.to_play]]
        scores = {
            roster.sides.names[was.sides.present[name]]: score for name, score in before.game.scores.items()
        }
        assert now.game.to_play == player, "the turn moved"
        assert now.game.scores.items() >= scores.items(), "a score changed"
        assert (now.question, now.waiting, now.points) == (before.question, before.waiting, before.points)

    def _check_store(self) -> None:
        saved, journal = self._saved.latest(), self.table.journal
        assert saved and saved.game == journal.game, "the store replays to another game"
        counted, afresh = self._summary.figures(journal, 0), Summary().figures(journal, 0)
        assert all(set(counted[table]) == set(afresh[table]) for table in afresh), "the figures have drifted"
        assert _moves(saved) == _moves(journal), "the store holds other moves"
        assert not self.table.troubles.get("store")
        self.coverage.add("checks", "the store replayed")


def _moves(journal: Journal) -> list[object]:
    return [(entry.move, entry.source, entry.inferred) for entry in journal.entries]


def _described(event: Event) -> str:
    if not isinstance(event, Rest):
        return repr(event)[:200]
    parts = {"landed": event.landed, "lying": event.lying, "lifted": event.lifted}
    return "Rest " + "; ".join(f"{name} {' '.join(map(_die, dice))}" for name, dice in parts.items() if dice)


def _die(die: Die) -> str:
    return f"#{die.id}:{die.face}{'' if die.sure else '?'}{'/' if die.cocked else ''}"
