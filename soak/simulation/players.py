"""Seeded players with every bad habit. They keep their own score, to hold the tray to."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from dicetray_firmware.journal import Journal
from dicetray_firmware.table import Notice, Press, Question, Table, Tick
from dicetray_scorer import Bank, Game, Keep, Move, Pass, Throw
from dicetray_training.scenes.colours import Array, Rng
from dicetray_training.scenes.compose import Stock
from dicetray_training.scenes.scene import Pixels
from dicetray_vision import NO_DIE, Reader, Rest, Watcher
from soak.simulation.stage import Stage


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)
    delays: list[float] = field(default_factory=list)
    """From the last die's stopping to the score, for throws that needed no question."""


class Evening:
    """One game at one tray."""

    def __init__(self, rng: Rng, stock: Stock, game: Game, tally: Tally, number: int) -> None:
        self.number = number
        self.rng, self.game, self.tally = rng, game, tally
        self.table = Table(Journal(game))
        self.watcher = Watcher(Reader(game.dice.kind))
        self.stage = Stage(rng, stock, game.dice.kind, game.dice.count, self._film)
        self.thrown: list[tuple[str | None, int]] = []
        """Who threw, and how many."""
        self.log: list[str] = []
        self._true: dict[int, str] = {}
        self._seen: dict[int, tuple[Array, str]] = {}
        """Where each piece last lay in the picture, and its face."""
        self._last: list[int] = []
        self._faces: list[str] = []
        """What the dice of the last throw showed when they landed."""
        self._kept: list[int] = []
        self._owed: list[str] = []
        """The answers to "whose throw?" that skipped presses will call for."""
        self._late_press: str | None = None
        self._scored_at = 0.0

    def play(self, throws: int) -> None:
        if self._habit("dice lying at start-up", 0.4):
            self.stage.filming = False
            self.stage.launch([0, 1])
            self.stage.settle()
            self.stage.filming = True
        self.stage.wait(0.6)
        while len(self.thrown) < throws and not self.game.over:
            self._throw()
            if not (self.table.view().question is Question.WHOSE and self._habit("question ignored", 0.5)):
                self._answer()
                if not self._agree():
                    return
            self._fidget()
            if len(self.thrown) < throws:
                self._decide()
        self.stage.wait(1.2)
        self._answer()
        self._agree()

    def _habit(self, name: str, chance: float) -> bool:
        happens = self.rng.random() < chance
        if happens:
            self.tally.counts[f"habit: {name}"] += 1
            self.log.append(f"{self.stage.t:.2f} {name}")
        return happens

    def _film(self, t: float, frame: Pixels) -> None:
        stage = self.stage
        self._seen |= {
            n: (stage.scene.camera.project(stage.pieces[n].top), stage.face(n)) for n in stage.lying
        }
        self.watcher.expect(self.table.expected_counts)
        effects = self.table.handle(Tick(t))
        for sight in self.watcher.see(frame, t):
            if isinstance(sight, Rest):
                self._note(sight)
            effects += self.table.handle(sight)
        for notice in effects:
            if isinstance(notice, Notice):
                self.log.append(f"{t:.2f} tray: {notice.event} {notice.details.get('about', '')}")
                self._scored_at = t if notice.event == "throw" else self._scored_at

    def _note(self, rest: Rest) -> None:
        """What each die that the tray saw really shows, for answering it."""
        self._true |= {die.id: NO_DIE for die in rest.landed}
        for place, face in self._seen.values():
            nearest = min(rest.dice, key=lambda die: np.linalg.norm(place - die.centre), default=None)
            if nearest in rest.landed and np.linalg.norm(place - nearest.centre) < 0.6 * nearest.size:
                self._true[nearest.id] = face
        parts = {"landed": rest.landed, "lying": rest.lying, "lifted": rest.lifted}
        told = [
            f"{name} {' '.join(f'{d.face}#{d.id}' for d in dice)}" for name, dice in parts.items() if dice
        ]
        self.log.append(f"{rest.t:.2f} seen: {', '.join(told)}")

    def _press(self, button: str, held: bool = False) -> None:
        self.log.append(f"{self.stage.t:.2f} press {button}")
        self.table.handle(Press(self.stage.t, button, held))

    def _move(self, move: Move) -> None:
        self.log.append(f"{self.stage.t:.2f} TRUE {self.game.to_play}: {move}")
        self.game = self.game.play(move)

    def _throw(self) -> None:
        stage, count = self.stage, int(self.rng.choice([n for n in self.game.counts if n]))
        spare = [n for n in range(len(stage.pieces)) if n not in self._kept]
        self._clear([n for n in stage.lying if n not in self._kept])
        self._last = spare[:count]
        late = count > 1 and not self._late_press and self._habit("a die comes late", 0.08)
        self._seen = {}
        stage.launch(self._last[: count - late])
        if self._late_press:
            self._press(self._late_press)
            self._late_press = None
        if late:
            stage.settle()
            stage.wait(self.rng.uniform(0.05, 0.5))
            stage.launch(self._last[-1:])
        stage.settle()
        hurried = not self.game.in_turn and not self._owed and self._habit("dice scooped up at once", 0.1)
        if not hurried:
            stage.wait(0.3)
        if self._scored_at > stage.stopped - 0.3 and not late:
            self.tally.delays.append(self._scored_at - stage.stopped)
        faces = [stage.face(n) for n in self._last]
        if hurried and not self.game.play(Throw(tuple(faces))).in_turn:
            self._clear(list(stage.lying), hurried=True)
        elif self._scored_at < stage.stopped - 0.3:
            stage.wait(0.9)
            faces = self._throw_cocked_again()
        self._faces = faces
        self.thrown.append((self.game.to_play, count))
        self._move(Throw(tuple(faces)))

    def _throw_cocked_again(self) -> list[str]:
        stage = self.stage
        cocked = [n for n in self._last if stage.is_cocked(n)]
        if (
            self.table.view().question is Question.COCKED
            and len(cocked) == 1
            and self._habit("cocked die thrown again", 1)
        ):
            first = {n: stage.face(n) for n in self._last}
            self._clear(cocked)
            stage.launch(cocked)
            stage.settle()
            stage.wait(0.8)
            return list((first | {cocked[0]: stage.face(cocked[0])}).values())
        return [stage.face(n) for n in self._last]

    def _clear(self, numbers: list[int], hurried: bool = False) -> None:
        stage = self.stage
        if not numbers:
            return
        stage.filming = hurried or not self._habit("dice vanish in dropped frames", 0.08)
        stage.lift(numbers, hurried)
        if stage.filming and not hurried and self._habit("hand never leaves", 0.12):
            return
        stage.withdraw()
        stage.filming = True
        if len(numbers) > 2 and self._habit("dice on an open palm", 0.08):
            stage.rest_hand(palm_up=True)
        stage.wait(self.rng.uniform(0.1, 0.5))

    def _fidget(self) -> None:
        stage = self.stage
        if stage.lying and self._habit("table bumped", 0.07):
            stage.bump()
        elif self._habit("passing shadow", 0.05):
            stage.pass_shadow()
        elif self._habit("resting hand", 0.05):
            stage.rest_hand()
        elif self._habit("lamp switched", 0.05):
            stage.switch_lamp()
        else:
            return
        stage.wait(0.3)

    def _decide(self) -> None:
        game = self.game
        if not game.in_turn:
            self._kept = []
            return
        keeps = [keep for count in game.counts for keep in game.keeps(count)]
        if not keeps or (game.allows(Bank()) and self.rng.random() < 0.45):
            self._end_turn()
        else:
            self._keep(keeps[self.rng.integers(len(keeps))])

    def _end_turn(self) -> None:
        self._kept = []
        if not self.game.allows(Bank()):
            self._answer()
            self._press("bank", held=True)
            return self._move(Pass())
        if not self.game.play(Bank()).over and self._habit("BANK forgotten", 0.15):
            self._owed.append("bank")
        else:
            self._answer()
            if not self.game.play(Bank()).over and self._habit("BANK pressed as the next dice roll", 0.1):
                self._late_press = "bank"
            else:
                self.stage.wait(0.85)  # any sooner after answering with BANK, it would be a double tap
                self._press("bank")
                if self._habit("BANK tapped twice", 0.15):
                    self.stage.wait(0.15)
                    self._press("bank")
        return self._move(Bank())

    def _keep(self, faces: tuple[str, ...]) -> None:
        stage, kept, left = self.stage, [], list(faces)
        for number, face in zip(self._last, self._faces, strict=True):
            if face in left:
                left.remove(face)
                kept.append(number)
        preselected = sorted(faces) == sorted(self.game.preselected)
        self._move(Keep(faces))
        handful = self.game.dice.count in self.game.counts
        if preselected and not self._habit("KEEP skipped", 0.5):
            self._answer()
            self._press("keep")
        elif handful:
            self._owed.append("keep")
        self._kept = [] if handful else self._kept + kept
        if handful:
            return
        if self.game.dice.kind == "pips" and self._habit("kept dice taken out", 0.35):
            self._clear([n for n in self._kept if n in stage.lying])
        elif self._habit("kept dice slid aside", 0.4):
            for number in kept:
                stage.slide_aside(number)
            stage.withdraw()
        else:
            self._habit("kept dice left lying", 1)

    def _answer(self) -> None:
        """Truthfully, with the buttons."""
        for _ in range(6):
            question, held = self.table.view().question, self.table._turns.held
            if held is None or question in (None, Question.WHICH):
                return
            self.tally.counts[f"asked: {question}"] += 1
            self.stage.wait(0.85)
            if question is Question.WHOSE:
                self._press(self._owed.pop(0) if self._owed else "undo")
                continue
            missing = Counter(self._faces) - Counter(self._true.get(die.id, die.face) for die in held.dice)
            if question is Question.COUNT:
                for place, face in enumerate(list(missing.elements())[: 5 - len(held.dice)], len(held.dice)):
                    for _ in range(1 + self.game.dice.faces.index(face)):
                        self._press(str(place + 1))
            for place, die in enumerate(held.dice[:5]):
                guesses = die.guesses
                for _ in range(guesses.index(self._true.get(die.id, die.face))):
                    self._press(str(place + 1))
            self._press("keep")

    def _agree(self) -> bool:
        journal = self.table.journal
        moves = zip(journal.states, journal.entries[: journal.played], strict=False)
        scored = [
            (state.to_play, len(each.move.faces)) for state, each in moves if isinstance(each.move, Throw)
        ]
        if len(scored) != len(self.thrown):
            fault = "throw missed" if len(scored) < len(self.thrown) else "throw counted twice"
        elif [player for player, _ in scored] != [player for player, _ in self.thrown]:
            fault = "turn given to the wrong player"
        elif scored != self.thrown:
            fault = "dice miscounted"
        elif self.table.game.summary() != self.game.summary():
            fault = "wrong score"
        else:
            return True
        self.tally.counts[fault] += 1
        self.tally.faults.append("\n  ".join([f"{fault} in game {self.number}", *self.log[-18:]]))
        return False
