"""What people do at the tray, and what its camera and coach would then report."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from dicetray_core.coach.coaching import coach
from dicetray_core.core import Update
from dicetray_core.games.journal import Source
from dicetray_core.table import BUTTONS, Press, Toss, Typed
from dicetray_core.table.events import (
    Coached,
    Report,
    Said,
    Shown,
    Teach,
    ThrowDice,
    Trouble,
    UndoAdjustment,
)
from dicetray_firmware.host.fault_reports import saved_reports
from dicetray_scorer import parse_move, replay
from dicetray_vision import NO_DIE, Die, Rest, Rolling
from soak.monkeying.loop import CheckedLoop
from soak.monkeying.reports import game_in_report
from soak.monkeying.setups import adjustment_line, handful, move_line

_PICTURE = np.zeros((90, 160, 3), np.uint8)


class RandomPlayers:
    def __init__(self, loop: CheckedLoop, rng: random.Random) -> None:
        self._loop, self._rng = loop, rng
        self._ids = count(1)
        self._tossed: ThrowDice | None = None
        self._kind = loop.table.game.dice.kind
        self._die_buttons = rng.choice([5, 6])

    def press(self) -> None:
        self._push(self._rng.choice(self._buttons), held=self._rng.random() < 0.15)

    def press_likely(self) -> None:
        """Without some sense, most of the time would go on refusals."""
        view = self._loop.view
        if self._loop.table.teaching:
            self.browse()
        elif view.question or view.game.over:
            self._push(self._rng.choice(["keep", "keep", "bank" if view.question == "whose" else "undo"]))
        elif view.computer_plays:
            for _ in range(self._rng.randrange(4)):
                self._loop.wait(1.5)
            self.press()
        elif view.game.in_turn:
            self._push(self._rng.choice(["keep", "bank", "bank", "2"]))
        else:
            self._push(self._rng.choice(["undo", "bank"]))

    def browse(self) -> None:
        """Random presses alone would seldom get far down the menu, or to the end of a lesson."""
        if self._loop.table.teaching:
            while self._loop.table.teaching and self._rng.random() < 0.95:
                self._push(self._rng.choice(["keep", "keep", "keep", "bank"]))
                self._loop.wait(1)
                self.do_jobs()
        elif self._rng.random() < 0.25 or self._in_menu:
            if not self._in_menu:
                self._push("undo", held=True)
            while self._in_menu and self._rng.random() < 0.9:
                button = self._rng.choice("15")
                for _ in range(self._rng.randrange(8)):
                    self._push(button)
                self._push("keep")
        else:
            self._push("undo")

    def type(self) -> None:
        self._loop.apply(Typed(self._loop.now, parse_move(move_line(self._loop.table.game, self._rng))))

    def adjust(self) -> None:
        self._loop.apply(Typed(self._loop.now, parse_move(adjustment_line(self._loop.table.game, self._rng))))
        if self._rng.random() < 0.3:
            self._loop.apply(UndoAdjustment(self._loop.now))

    def throw(self) -> None:
        loop, rng = self._loop, self._rng
        if loop.source is Source.TYPED:
            self.enter(len(handful(loop.table.game, rng)), most_steps=3)
        elif loop.source is Source.VIRTUAL:
            loop.apply(Toss(loop.now))
        else:
            loop.apply(Rolling(loop.now))
            for _ in range(rng.choices([0, 1, 2], [8, 1.5, 0.5])[0]):
                self.press()
            leaving = rng.choice([0, 0, 0.4])
            lifted = [die for die in loop.worker.dice if rng.random() >= leaving]
            self._rest(map(self._die, handful(loop.table.game, rng)), lifted)

    def enter(self, dice: int, most_steps: int = 1) -> None:
        """Enter a throw by button. Holding the last one moves it on to the next die."""
        for place in range(dice):
            button = BUTTONS[min(place, self._die_buttons - 1)]
            if place >= self._die_buttons:
                self._push(button, held=True)
            for _ in range(self._rng.randint(1, most_steps)):
                self._push(button)
        self._push("keep")

    def throw_cleanly(self, dice: int) -> None:
        faces = self._rng.choices(self._loop.table.game.dice.faces, k=dice)
        self._loop.apply(Rolling(self._loop.now))
        self._rest(
            [replace(self._die(face), sure=True, cocked=False) for face in faces], self._loop.worker.dice
        )

    def mishandle(self) -> None:
        loop, rng = self._loop, self._rng
        lying, faces = loop.worker.dice, loop.table.game.dice.faces
        if loop.source is not Source.REAL:
            loop.apply(Toss(loop.now))
            return
        match rng.choices(["lift", "add", "rethrow", "bump", "hover", "camera"], [3, 4, 2, 2, 1, 0.3])[0]:
            case "lift":
                self._rest([], [die for die in lying if rng.random() < 0.5])
            case "add":
                self._rest([self._die(rng.choice(faces))])
            case "rethrow":
                cocked = [die for die in lying if die.cocked]
                self._rest([self._die(rng.choice(faces)) for _ in cocked], cocked)
            case "bump":
                loop.worker.dice = tuple(
                    replace(self._die(rng.choice([die.face, *faces[:1]])), id=die.id) for die in lying
                )
                self._rest([])
            case "hover":
                loop.apply(Rolling(loop.now))
            case "camera":
                loop.apply(Trouble(loop.now, "camera", rng.choice(["The camera is gone", "", ""])))

    def do_jobs(self) -> None:
        """Answer as the vision worker and the coach would, and sometimes as late."""
        loop, rng = self._loop, self._rng
        effects, loop.effects = loop.effects, []
        if self._kind != loop.table.game.dice.kind:
            self._kind, loop.worker.dice = loop.table.game.dice.kind, ()
        for effect in effects:
            if isinstance(effect, Teach) and effect.step == "show":
                loop.apply(Shown(loop.now, rng.choice([0, 3, 5, 5])))
            elif isinstance(effect, Report):
                self._save_report(effect)
            elif isinstance(effect, ThrowDice):
                self._tossed = effect
                self._rest([], [die for die in loop.worker.dice if die.id not in effect.leave])
                loop.apply(Rolling(loop.now))
        if self._tossed and rng.random() < 0.7:
            tossed, self._tossed = self._tossed, None
            self._rest(map(self._die, rng.choices(loop.table.game.dice.faces, k=rng.choice(tossed.counts))))
        if effects and loop.table.preferences.hints and rng.random() < 0.2:
            journal = loop.table.journal
            loop.apply(Coached(loop.now, coach(journal.states, journal.record().moves, None)))

    def _save_report(self, job: Report) -> None:
        """The real vision worker does this job, but what it sees in the blank picture is left out."""
        loop = self._loop
        # With no picture yet, the worker does not take this one for a lost camera's return.
        lying, loop.worker.picture = loop.worker.dice, None
        loop.worker.follow(Update(loop.now, loop.view, [job]))
        (said,) = (event for event in loop.worker.look(loop.now, _PICTURE) if isinstance(event, Said))
        loop.worker.dice = lying
        assert not said.warning, said
        assert game_in_report(saved_reports(loop.data)[0].read_bytes()) == replay(job.record)
        loop.coverage.add("reports", "saved from the menu")
        loop.apply(said)

    @property
    def _buttons(self) -> list[str]:
        return [button for button in BUTTONS if not button.isdigit() or int(button) <= self._die_buttons]

    @property
    def _in_menu(self) -> bool:
        prompt = self._loop.view.prompt
        return bool(prompt and prompt.title) and not self._loop.table.teaching

    def _push(self, button: str, *, held: bool = False) -> None:
        self._loop.apply(Press(self._loop.now, button, held, last=button == str(self._die_buttons)))

    def _rest(self, landed: Iterable[Die], lifted: Sequence[Die] = ()) -> None:
        seen = self._loop.worker
        lying = tuple(die for die in seen.dice if die not in lifted)
        rest = Rest(self._loop.now, tuple(sorted(landed, key=lambda die: die.centre)), lying, tuple(lifted))
        seen.picture, seen.dice = _PICTURE, rest.dice
        self._loop.apply(rest)

    def _die(self, face: str) -> Die:
        rng = self._rng
        others = [other for other in (*self._loop.table.game.dice.faces, NO_DIE) if other != face]
        rng.shuffle(others)
        sure, cocked, left = rng.random() > 0.03, rng.random() < 0.015, rng.randrange(150)
        box = (left, 0, left + 10, 10)
        return Die(face, 1 if sure else 0.6, box, sure, cocked, (face, *others), next(self._ids), _PICTURE)
