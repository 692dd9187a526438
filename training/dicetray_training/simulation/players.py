"""Seeded players with every bad habit. They keep their own score, to hold the tray to."""

import math

from dicetray_core.table import Question
from dicetray_scorer import Bank, Fill, Keep, Move, Pass, Throw
from dicetray_training.scenes.colours import Array, Rng
from dicetray_training.scenes.scene import Pixels
from dicetray_training.simulation.places import Props
from dicetray_training.simulation.presses import PAUSE, Presser
from dicetray_training.simulation.stage import Stage
from dicetray_training.simulation.tally import ASKED, HARMLESS, MISCOUNTED, TABLE, TRAY, Tally, fault_of
from dicetray_training.simulation.tray import Tray

RARE = 0.12
SLOW_EVERY, SLOW_RATE = 5, 5
"""One game in so many is filmed by a slow phone, at so many uneven frames a second."""
PATIENCE = 2.4
"""Seconds for which players wait for the tray to score a throw or ask about it."""


class Evening:
    """One game, in the tray or on a table."""

    def __init__(self, rng: Rng, props: Props, tray: Tray, number: int, mischief: float = 1) -> None:
        """The rarer habits are `mischief` times as common as usual."""
        self._mischief = mischief
        game = tray.table.game
        self.number, self.game, self.tray = number, game, tray
        self.rng, staging = rng.spawn(2)
        self.in_tray = bool(self.rng.random() < 0.6)
        self.tally = Tally(TRAY if self.in_tray else TABLE)
        self.stage = Stage(staging, props, game.dice.kind, game.dice.count + 1, self._film, self.in_tray)
        if number % SLOW_EVERY == SLOW_EVERY - 1:
            self.stage.rate, self.stage.is_uneven = SLOW_RATE, True
        self._cup = game.dice.kind != "astragali" and self.rng.random() < 0.12 * mischief
        self._lingers = self.rng.random() < 0.12 * mischief
        self.thrown: list[tuple[str | None, int]] = []
        """Who threw, and how many."""
        self._presser = Presser(self.tray, self.stage, self.tally)
        self._places: dict[int, Array] = {}
        self._faces: dict[int, str] = {}
        """Of the pieces of the last throw."""
        self._kept: list[int] = []
        self._kept_faces: dict[int, str] = {}
        self._late_press: str | None = None

    def play(self, throws: int) -> None:
        stage = self.stage
        if self._habit("dice lying at start-up", 0.4):
            stage.dark_until = math.inf
            stage.launch([0, 1])
            stage.settle()
            stage.dark_until = 0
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
        self._presser.answer()
        if self.tray.throws == self.thrown:
            self._presser.correct_misreading(
                any(map(self.stage.is_cocked, set(self._faces) & set(self.stage.lying)))
            )
        fault = fault_of(self.tray, self.game, self.thrown)
        if fault == "dice miscounted" and self.game.dice.kind == "astragali":
            self.tally.counts[MISCOUNTED] += 1
        elif fault:
            self.tally.counts[fault] += 1
            self.tally.counts[HARMLESS] += self.tray.table.game.prospects == self.game.prospects
            self.tally.faults.append(self._story(fault))
        return fault is None

    def _story(self, what: str) -> str:
        return "\n  ".join(
            [f"{what} in game {self.number}, {self.game.name} on {self.tally.place}", *self.tray.log[-24:]]
        )

    def _habit(self, name: str, chance: float) -> bool:
        happens = self.rng.random() < (chance * self._mischief if chance <= RARE else chance)
        if happens:
            self.tally.counts[f"habit: {name}"] += 1
            self.tray.log.append(f"{self.stage.t:.2f} {name}")
        return happens

    def _film(self, t: float, frame: Pixels) -> None:
        self._places |= {piece: self.stage.in_picture(piece) for piece in self.stage.lying}
        self.tray.see(t, frame, self._places)
        for die, piece in self.tray.pieces.items():
            self.tray.landings.setdefault(die, self.stage.landings[piece])

    def _move(self, move: Move) -> None:
        self.tray.log.append(f"{self.stage.t:.2f} TRUE {self.game.to_play}: {move}")
        self.game = self.game.play(move)

    # Throwing.

    def _throw(self) -> None:
        stage, tray = self.stage, self.tray
        count = int(self.rng.choice([n for n in self.game.counts if n]))
        spare = [n for n in range(len(stage.pieces)) if n not in self._kept]
        if not self._late_press and self._habit("the camera's link drops", 0.03):
            stage.dark_until = stage.t + self.rng.uniform(0.5, 3.5)
        self._clear([n for n in stage.lying if n not in self._kept])
        orderly = not (
            self.game.in_turn or self._presser.owed or self._late_press or tray.table.view().question
        )
        orderly &= stage.t > stage.dark_until
        wrong = count + int(self.rng.choice([-1, 1]))
        if orderly and wrong and wrong not in self.game.counts and self._habit("too few or too many", 0.05):
            self._throw_in_vain(spare[:wrong])
        pieces, began = spare[:count], stage.t
        whole = self._roll_with_mishaps(pieces)
        faces = {piece: stage.face(piece) for piece in pieces}
        ends_turn = not self.game.play(Throw(tuple(faces.values()))).in_turn
        flat = not any(map(stage.is_cocked, pieces))
        hurried = orderly and ends_turn and flat and self._habit("dice scooped up at once", 0.1)
        stopped, in_the_clear = stage.stopped, stage.dark_until < began
        if hurried:
            self._clear(list(stage.lying), hurried=True)
        else:
            in_the_clear &= self._wait_for_the_score(pieces)
        if whole and flat and tray.doubted_at > began:
            self.tally.counts[ASKED] += 1
            self.tally.questions.append(self._story("question"))
        if whole and in_the_clear and stage.rate == 30 and tray.asked_at < began < tray.scored_at:
            self.tally.delays.append(tray.scored_at - stopped)
        self._faces = faces if hurried else self._throw_cocked_again(faces)
        self._presser.witness(self._faces)
        self.thrown.append((self.game.to_play, count))
        self.tally.throws += 1
        self._move(Throw(tuple(self._faces.values())))

    def _wait_for_the_score(self, pieces: list[int]) -> bool:
        """Whether the dice were in plain view all along. Players lift a hand that hides one from them."""
        stage, since = self.stage, max(self.stage.stopped, self.stage.dark_until)
        stage.wait(max(0, since - stage.t) + 0.3)
        while max(self.tray.scored_at, self.tray.asked_at) < since - 0.3 and stage.t < since + PATIENCE:
            stage.wait(0.1)
        if hidden := any(map(stage.is_under_the_hand, pieces)):
            stage.wait(self.rng.uniform(0.01, 1))
            stage.withdraw()
            stage.wait(0.8)
        return not hidden

    def _throw_in_vain(self, pieces: list[int]) -> None:
        self._roll(pieces)
        self.stage.wait(1.4)
        miscounted = self.game.dice.kind == "astragali" and len(self.tray.throws) > len(self.thrown)
        self.tally.counts[MISCOUNTED] += miscounted
        if miscounted or self.tray.table.view().question in (Question.FACES, Question.COCKED):
            self._presser.press("undo")
        self._clear(pieces)

    def _roll(self, pieces: list[int], wedging: bool = False) -> None:
        self._places = {}
        self.stage.launch(pieces, wedging, self._lingers and self._habit("hand stays on the rim", 0.8))
        lying = [piece for piece in self.stage.lying if piece in self._kept]
        if lying and self._habit("table bumped by the thrower", 0.04):
            self.stage.jolt(lying)
        if self._late_press:
            self._presser.press(self._late_press)
            self._late_press = None
        self.stage.settle()

    def _roll_with_mishaps(self, pieces: list[int]) -> bool:
        """Whether they all landed together."""
        if self._cup and not self._late_press and self.stage.throw_from_a_cup(pieces):
            return self._habit("dice cup", 1)
        may_part = len(pieces) > 1 and not self._late_press
        if may_part and self._habit("a die comes late", 0.06):
            pause = self.rng.uniform(0.05, 0.5)
        elif may_part and self._habit("a die jumps out and is dropped back", 0.04):
            pause = self.rng.uniform(1.3, 2.5)
        else:
            may_lean = self.in_tray and self.game.dice.kind != "astragali"
            self._roll(pieces, wedging=may_lean and self.rng.random() < 0.08)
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
        outage = stage.dark_until
        unseen = not hurried and self._habit("dice vanish in dropped frames", 0.08)
        stage.dark_until = math.inf if unseen else outage
        stage.lift(pieces, hurried)
        if not (unseen or hurried) and self._habit("hand never leaves", 0.12):
            return
        stage.withdraw()
        stage.dark_until = outage
        if self._habit("dice on an open palm", 0.08):
            stage.rest_hand(holding=pieces[:3])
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
                self._presser.press(button)
        elif settled and self._habit("UNDO by mistake, then Redo", 0.03):
            self._presser.undo_and_redo()
        else:
            return
        stage.wait(0.3)

    def _decide(self) -> None:
        game = self.game
        if not game.in_turn:
            self._kept = []
            return
        keeps = [keep for count in game.counts for keep in game.keeps(count)]
        may_stop = game.allows(Bank()) or bool(game.offers)
        if game.counts and not keeps:
            self._kept = []
        elif not keeps or (may_stop and self.rng.random() < 0.45):
            self._end_turn()
        else:
            self._keep(keeps[self.rng.integers(len(keeps))])

    def _end_turn(self) -> None:
        presser, self._kept = self._presser, []
        if boxes := [move for move in self.game.moves() if isinstance(move, Fill)]:
            box = boxes[self.rng.integers(len(boxes))]
            presser.answer()
            self.stage.wait(PAUSE)
            self.tray.tap(self.stage.t, box)
            self._move(box)
            return self._decide()
        if not self.game.allows(Bank()):
            presser.answer()
            presser.press("bank", held=True)
            return self._move(Pass())
        goes_on = not self.game.play(Bank()).over
        if goes_on and self.game.dice.count > 1 and self._habit("BANK forgotten", 0.15):
            presser.owed.append("bank")
            return self._move(Bank())
        presser.answer()
        if goes_on and self._habit("BANK pressed as the next dice roll", 0.1):
            self._late_press = "bank"
        else:
            self.stage.wait(PAUSE)
            presser.press("bank")
            if self._habit("BANK tapped twice", 0.15):
                self.stage.wait(0.15)
                presser.press("bank")
        return self._move(Bank())

    def _keep(self, faces: tuple[str, ...]) -> None:
        stage, presser, kept, left = self.stage, self._presser, [], list(faces)
        if len(self.game.choosing) > len(self._faces):  # Dice that were kept may be thrown again.
            self._faces, self._kept = (
                {piece: self._kept_faces[piece] for piece in self._kept} | self._faces,
                [],
            )
        self._kept_faces |= self._faces
        for piece, face in self._faces.items():
            if face in left:
                left.remove(face)
                kept.append(piece)
        self._move(Keep(faces))
        handful = self.game.dice.count in self.game.counts
        has_choice = self.game.dice.count > 1 and self.game.has_choices
        if has_choice and not self._habit("KEEP skipped", 0.6):
            presser.answer()
            presser.kept = list(faces)
            presser.choose_kept()
            presser.press("keep")
        elif has_choice and handful:
            presser.owed.append("keep")
        presser.kept = list(faces)
        self._kept = [] if handful else self._kept + kept
        if handful:
            return
        if self._habit("kept dice taken out", 0.3):
            self._clear([piece for piece in self._kept if piece in stage.lying])
        elif self._habit("kept dice slid aside", 0.4):
            for piece in set(kept) & set(stage.lying):
                stage.slide_aside(piece)
            stage.withdraw()
        else:
            self._habit("kept dice left lying", 1)
