"""Seeded players with every bad habit. They keep their own score, to hold the tray to."""

from dicetray_firmware.table import Question
from dicetray_scorer import Bank, Game, Keep, Move, Pass, Throw
from dicetray_training.scenes.colours import Array, Rng
from dicetray_training.scenes.compose import Stock
from dicetray_training.scenes.scene import Pixels
from soak.simulation.fingers import PAUSE, Fingers
from soak.simulation.stage import Stage
from soak.simulation.tally import MISCOUNTED, Tally, fault_of
from soak.simulation.tray import Tray


class Evening:
    """One game at one tray."""

    def __init__(self, rng: Rng, stock: Stock, game: Game, tally: Tally, number: int) -> None:
        self.number, self.game, self.tally = number, game, tally
        self.rng, staging = rng.spawn(2)
        self.tray = Tray(game)
        self.stage = Stage(staging, stock, game.dice.kind, game.dice.count + 1, self._film)
        self.thrown: list[tuple[str | None, int]] = []
        """Who threw, and how many."""
        self._fingers = Fingers(self.tray, self.stage, tally)
        self._places: dict[int, Array] = {}
        self._faces: dict[int, str] = {}
        """Of the pieces of the last throw."""
        self._kept: list[int] = []
        self._late_press: str | None = None

    def play(self, throws: int) -> None:
        stage = self.stage
        if self._habit("dice lying at start-up", 0.4):
            stage.filming = False
            stage.launch([0, 1])
            stage.settle()
            stage.filming = True
        stage.wait(0.6)
        while len(self.thrown) < throws and not self.game.over:
            self._throw()
            may_wait = self.tray.table.view().question in (Question.WHOSE, Question.FACES)
            if not (may_wait and self._habit("question ignored", 0.4)) and not self._agree():
                return
            self._fidget()
            if len(self.thrown) < throws:
                self._decide()
        stage.wait(1.2)
        self._agree()

    def _agree(self) -> bool:
        self._fingers.answer()
        if self.tray.throws == self.thrown:
            self._fingers.correct_misreading(
                any(map(self.stage.is_cocked, set(self._faces) & set(self.stage.lying)))
            )
        fault = fault_of(self.tray, self.game, self.thrown)
        if fault == "dice miscounted" and self.game.dice.kind == "astragali":
            self.tally.counts[MISCOUNTED] += 1
        elif fault:
            self.tally.counts[fault] += 1
            self.tally.faults.append("\n  ".join([f"{fault} in game {self.number}", *self.tray.log[-24:]]))
        return fault is None

    def _habit(self, name: str, chance: float) -> bool:
        happens = self.rng.random() < chance
        if happens:
            self.tally.counts[f"habit: {name}"] += 1
            self.tray.log.append(f"{self.stage.t:.2f} {name}")
        return happens

    def _film(self, t: float, frame: Pixels) -> None:
        self._places |= {piece: self.stage.in_picture(piece) for piece in self.stage.lying}
        self.tray.see(t, frame, self._places)

    def _move(self, move: Move) -> None:
        self.tray.log.append(f"{self.stage.t:.2f} TRUE {self.game.to_play}: {move}")
        self.game = self.game.play(move)

    # Throwing.

    def _throw(self) -> None:
        stage, tray = self.stage, self.tray
        count = int(self.rng.choice([n for n in self.game.counts if n]))
        spare = [n for n in range(len(stage.pieces)) if n not in self._kept]
        self._clear([n for n in stage.lying if n not in self._kept])
        orderly = not (
            self.game.in_turn or self._fingers.owed or self._late_press or tray.table.view().question
        )
        wrong = count + int(self.rng.choice([-1, 1]))
        if orderly and wrong and wrong not in self.game.counts and self._habit("too few or too many", 0.05):
            self._throw_in_vain(spare[:wrong])
        pieces, began = spare[:count], stage.t
        whole = self._roll_with_mishaps(pieces)
        faces = {piece: stage.face(piece) for piece in pieces}
        ends_turn = not self.game.play(Throw(tuple(faces.values()))).in_turn
        flat = not any(map(stage.is_cocked, pieces))
        hurried = orderly and ends_turn and flat and self._habit("dice scooped up at once", 0.1)
        stopped = stage.stopped
        if hurried:
            self._clear(list(stage.lying), hurried=True)
        else:
            stage.wait(0.3)
            while tray.scored_at < stopped - 0.3 and stage.t < stopped + 1.2:
                stage.wait(0.1)
        if whole and tray.asked_at < began < tray.scored_at:
            self.tally.delays.append(tray.scored_at - stopped)
        self._faces = faces if hurried else self._throw_cocked_again(faces)
        self._fingers.witness(self._faces)
        self.thrown.append((self.game.to_play, count))
        self.tally.throws += 1
        self._move(Throw(tuple(self._faces.values())))

    def _throw_in_vain(self, pieces: list[int]) -> None:
        self._roll(pieces)
        self.stage.wait(1.4)
        miscounted = self.game.dice.kind == "astragali" and len(self.tray.throws) > len(self.thrown)
        self.tally.counts[MISCOUNTED] += miscounted
        if miscounted or self.tray.table.view().question in (Question.FACES, Question.COCKED):
            self._fingers.press("undo")
        self._clear(pieces)

    def _roll(self, pieces: list[int], wedging: bool = False) -> None:
        self._places = {}
        self.stage.launch(pieces, wedging)
        if self._late_press:
            self._fingers.press(self._late_press)
            self._late_press = None
        self.stage.settle()

    def _roll_with_mishaps(self, pieces: list[int]) -> bool:
        """Whether they all landed together."""
        may_part = len(pieces) > 1 and not self._late_press
        if may_part and self._habit("a die comes late", 0.06):
            pause = self.rng.uniform(0.05, 0.5)
        elif may_part and self._habit("a die jumps out and is dropped back", 0.04):
            pause = self.rng.uniform(1.3, 2.5)
        else:
            self._roll(pieces, wedging=self.game.dice.kind != "astragali" and self.rng.random() < 0.08)
            return True
        self._roll(pieces[:-1])
        self.stage.wait(pause)
        self._roll(pieces[-1:])
        return False

    def _throw_cocked_again(self, faces: dict[int, str]) -> dict[int, str]:
        stage = self.stage
        cocked = [piece for piece in faces if stage.is_cocked(piece)]
        self.tally.counts["throws with a cocked die"] += bool(cocked)
        blinking = [self.tray.pieces.get(p.die or 0) for p in self.tray.table.view().places if p.blinking]
        asked = self.tray.table.view().question is Question.COCKED and blinking == cocked
        if not (asked and self._habit("cocked die thrown again", 0.6)):
            return faces
        self._clear(cocked)
        self._roll(cocked)
        stage.wait(1.2)
        return faces | {piece: stage.face(piece) for piece in cocked}

    def _clear(self, pieces: list[int], hurried: bool = False) -> None:
        stage = self.stage
        if not pieces:
            return
        stage.filming = hurried or not self._habit("dice vanish in dropped frames", 0.08)
        stage.lift(pieces, hurried)
        if stage.filming and not hurried and self._habit("hand never leaves", 0.12):
            return
        stage.withdraw()
        stage.filming = True
        if len(pieces) > 2 and self._habit("dice on an open palm", 0.08):
            stage.rest_hand(palm_up=True)
        stage.wait(self.rng.uniform(0.1, 0.5))

    # Between throws.

    def _fidget(self) -> None:
        stage = self.stage
        settled = not (self.tray.table.view().question or self.game.over)
        if stage.lying and self._habit("table bumped", 0.07):
            stage.bump()
        elif self._habit("passing shadow", 0.05):
            stage.pass_shadow()
        elif self._habit("resting hand", 0.05):
            stage.rest_hand()
        elif self._habit("lamp switched", 0.05):
            stage.switch_lamp()
        elif settled and self.game.allows(Bank()) and self._habit("BANK by mistake, then UNDO", 0.05):
            for button in ("bank", "undo"):
                stage.wait(PAUSE)
                self._fingers.press(button)
        elif settled and self._habit("UNDO by mistake, then Redo", 0.03):
            self._fingers.press("undo")
            self._fingers.press("undo", held=True)
            self._fingers.press("keep")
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
        fingers, self._kept = self._fingers, []
        if not self.game.allows(Bank()):
            fingers.answer()
            fingers.press("bank", held=True)
            return self._move(Pass())
        goes_on = not self.game.play(Bank()).over
        if goes_on and self._habit("BANK forgotten", 0.15):
            fingers.owed.append("bank")
            return self._move(Bank())
        fingers.answer()
        if goes_on and self._habit("BANK pressed as the next dice roll", 0.1):
            self._late_press = "bank"
        else:
            self.stage.wait(PAUSE)
            fingers.press("bank")
            if self._habit("BANK tapped twice", 0.15):
                self.stage.wait(0.15)
                fingers.press("bank")
        return self._move(Bank())

    def _keep(self, faces: tuple[str, ...]) -> None:
        stage, fingers, kept, left = self.stage, self._fingers, [], list(faces)
        for piece, face in self._faces.items():
            if face in left:
                left.remove(face)
                kept.append(piece)
        self._move(Keep(faces))
        handful = self.game.dice.count in self.game.counts
        if not self._habit("KEEP skipped", 0.6):
            fingers.answer()
            fingers.kept = list(faces)
            fingers.choose_kept()
            fingers.press("keep")
        elif handful:
            fingers.owed.append("keep")
        fingers.kept = list(faces)
        self._kept = [] if handful else self._kept + kept
        if handful:
            return
        if self._habit("kept dice taken out", 0.3):
            self._clear([piece for piece in self._kept if piece in stage.lying])
        elif self._habit("kept dice slid aside", 0.4):
            for piece in kept:
                stage.slide_aside(piece)
            stage.withdraw()
        else:
            self._habit("kept dice left lying", 1)
