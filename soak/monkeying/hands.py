"""What people do at the tray, and what its camera and coach would then report."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from dicetray_firmware.coach.coaching import coach
from dicetray_firmware.journal import Source
from dicetray_firmware.table import BUTTONS, Press, Toss, Typed
from dicetray_firmware.table.events import Coached, Shown, Teach, ThrowDice, Trouble, UndoAdjustment
from dicetray_scorer import parse_move
from dicetray_vision import NO_DIE, Die, Rest, Rolling
from soak.monkeying.bench import Bench
from soak.monkeying.setups import adjustment_line, handful, move_line

_PICTURE = np.zeros((90, 160, 3), np.uint8)


class Hands:
    def __init__(self, bench: Bench, luck: random.Random) -> None:
        self._bench, self._luck = bench, luck
        self._ids = count(1)
        self._tossed: ThrowDice | None = None
        self._kind = bench.table.game.dice.kind
        self._die_buttons = luck.choice([5, 6])

    def press(self) -> None:
        self._push(self._luck.choice(self._buttons), held=self._luck.random() < 0.15)

    def press_likely(self) -> None:
        """Without some sense, most of the time would go on refusals."""
        view = self._bench.view
        if self._bench.table.teaching:
            self.browse()
        elif view.question or view.game.over:
            self._push(self._luck.choice(["keep", "keep", "bank" if view.question == "whose" else "undo"]))
        elif view.computer_plays:
            for _ in range(self._luck.randrange(4)):
                self._bench.wait(1.5)
            self.press()
        elif view.game.in_turn:
            self._push(self._luck.choice(["keep", "bank", "bank", "2"]))
        else:
            self._push(self._luck.choice(["undo", "bank"]))

    def browse(self) -> None:
        """Random presses alone would seldom get far down the menu, or to the end of a lesson."""
        if self._bench.table.teaching:
            while self._bench.table.teaching and self._luck.random() < 0.95:
                self._push(self._luck.choice(["keep", "keep", "keep", "bank"]))
                self._bench.wait(1)
                self.do_jobs()
        elif self._luck.random() < 0.25 or self._in_menu:
            if not self._in_menu:
                self._push("undo", held=True)
            while self._in_menu and self._luck.random() < 0.9:
                button = self._luck.choice("15")
                for _ in range(self._luck.randrange(8)):
                    self._push(button)
                self._push("keep")
        else:
            self._push("undo")

    def type(self) -> None:
        self._bench.apply(Typed(self._bench.now, parse_move(move_line(self._bench.table.game, self._luck))))

    def adjust(self) -> None:
        self._bench.apply(
            Typed(self._bench.now, parse_move(adjustment_line(self._bench.table.game, self._luck)))
        )
        if self._luck.random() < 0.3:
            self._bench.apply(UndoAdjustment(self._bench.now))

    def throw(self) -> None:
        bench, luck = self._bench, self._luck
        if bench.source is Source.TYPED:
            self.enter(len(handful(bench.table.game, luck)), most_steps=3)
        elif bench.source is Source.VIRTUAL:
            bench.apply(Toss(bench.now))
        else:
            bench.apply(Rolling(bench.now))
            for _ in range(luck.choices([0, 1, 2], [8, 1.5, 0.5])[0]):
                self.press()
            leaving = luck.choice([0, 0, 0.4])
            lifted = [die for die in bench.seen.dice if luck.random() >= leaving]
            self._rest(map(self._die, handful(bench.table.game, luck)), lifted)

    def enter(self, dice: int, most_steps: int = 1) -> None:
        """By button. Holding the last one moves it on to the next die."""
        for place in range(dice):
            button = BUTTONS[min(place, self._die_buttons - 1)]
            if place >= self._die_buttons:
                self._push(button, held=True)
            for _ in range(self._luck.randint(1, most_steps)):
                self._push(button)
        self._push("keep")

    def throw_cleanly(self, dice: int) -> None:
        faces = self._luck.choices(self._bench.table.game.dice.faces, k=dice)
        self._bench.apply(Rolling(self._bench.now))
        self._rest(
            [replace(self._die(face), sure=True, cocked=False) for face in faces], self._bench.seen.dice
        )

    def fumble(self) -> None:
        bench, luck = self._bench, self._luck
        lying, faces = bench.seen.dice, bench.table.game.dice.faces
        if bench.source is not Source.REAL:
            bench.apply(Toss(bench.now))
            return
        match luck.choices(["lift", "add", "rethrow", "bump", "hover", "camera"], [3, 4, 2, 2, 1, 0.3])[0]:
            case "lift":
                self._rest([], [die for die in lying if luck.random() < 0.5])
            case "add":
                self._rest([self._die(luck.choice(faces))])
            case "rethrow":
                cocked = [die for die in lying if die.cocked]
                self._rest([self._die(luck.choice(faces)) for _ in cocked], cocked)
            case "bump":
                bench.seen.dice = tuple(
                    replace(self._die(luck.choice([die.face, *faces[:1]])), id=die.id) for die in lying
                )
                self._rest([])
            case "hover":
                bench.apply(Rolling(bench.now))
            case "camera":
                bench.apply(Trouble(bench.now, "camera", luck.choice(["The camera is gone", "", ""])))

    def do_jobs(self) -> None:
        """Answer as the vision worker and the coach would, and sometimes as late."""
        bench, luck = self._bench, self._luck
        effects, bench.effects = bench.effects, []
        if self._kind != bench.table.game.dice.kind:
            self._kind, bench.seen.dice = bench.table.game.dice.kind, ()
        for effect in effects:
            if isinstance(effect, Teach) and effect.step == "show":
                bench.apply(Shown(bench.now, luck.choice([0, 3, 5, 5])))
            elif isinstance(effect, ThrowDice):
                self._tossed = effect
                self._rest([], [die for die in bench.seen.dice if die.id not in effect.leave])
                bench.apply(Rolling(bench.now))
        if self._tossed and luck.random() < 0.7:
            tossed, self._tossed = self._tossed, None
            self._rest(
                map(self._die, luck.choices(bench.table.game.dice.faces, k=luck.choice(tossed.counts)))
            )
        if effects and bench.table.preferences.hints and luck.random() < 0.2:
            journal = bench.table.journal
            bench.apply(Coached(bench.now, coach(journal.states, journal.record().moves, None)))

    @property
    def _buttons(self) -> list[str]:
        return [button for button in BUTTONS if not button.isdigit() or int(button) <= self._die_buttons]

    @property
    def _in_menu(self) -> bool:
        prompt = self._bench.view.prompt
        return bool(prompt and prompt.title) and not self._bench.table.teaching

    def _push(self, button: str, *, held: bool = False) -> None:
        self._bench.apply(Press(self._bench.now, button, held, last=button == str(self._die_buttons)))

    def _rest(self, landed: Iterable[Die], lifted: Sequence[Die] = ()) -> None:
        seen = self._bench.seen
        lying = tuple(die for die in seen.dice if die not in lifted)
        rest = Rest(self._bench.now, tuple(sorted(landed, key=lambda die: die.centre)), lying, tuple(lifted))
        seen.picture, seen.dice = _PICTURE, rest.dice
        self._bench.apply(rest)

    def _die(self, face: str) -> Die:
        luck = self._luck
        others = [other for other in (*self._bench.table.game.dice.faces, NO_DIE) if other != face]
        luck.shuffle(others)
        sure, cocked, left = luck.random() > 0.03, luck.random() < 0.015, luck.randrange(150)
        box = (left, 0, left + 10, 10)
        return Die(face, 1 if sure else 0.6, box, sure, cocked, (face, *others), next(self._ids), _PICTURE)
