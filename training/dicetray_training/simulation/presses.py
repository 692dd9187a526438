"""Players at the buttons. They go by the display, and answer truthfully."""

from collections import Counter

from dicetray_core.table import Question, View
from dicetray_core.table.view import THROWN
from dicetray_training.simulation.stage import Stage
from dicetray_training.simulation.tally import MISREAD, UNNOTICED, Tally
from dicetray_training.simulation.tray import Tray
from dicetray_vision import NO_DIE

PAUSE = 0.85
"""Seconds before a press. Any sooner after BANK, another would be a double tap."""


class Presser:
    def __init__(self, tray: Tray, stage: Stage, tally: Tally) -> None:
        self._tray, self._stage, self._tally = tray, stage, tally
        self.owed: list[str] = []
        """The answers to "whose throw?" that skipped presses will call for."""
        self._whose = "undo"
        self.kept: list[str] = []
        """The faces of the last keep."""
        self._throws: list[list[str]] = []
        self._landings: list[set[int]] = []
        """The stage's numbers for the dice of each throw."""
        self._true: dict[int, str] = {}
        """What each thrown die really showed, by its id."""

    @property
    def _view(self) -> View:
        return self._tray.table.view()

    def press(self, button: str, held: bool = False) -> None:
        self._tray.press(self._stage.t, button, held)

    def undo_and_redo(self) -> None:
        """If UNDO took back an answer, the question is there again, and gets the same answer."""
        self.press("undo")
        if self._view.question is Question.WHOSE:
            self.press(self._whose)
        elif self._view.question:
            self.answer()
        else:
            self.press("undo", held=True)
            self.press("keep")

    def witness(self, faces: dict[int, str]) -> None:
        """Remember the throw just made: a face for each of its pieces."""
        self._throws.append(list(faces.values()))
        self._landings.append({self._stage.landings[piece] for piece in faces})
        for die, piece in self._tray.pieces.items():
            if die not in self._true and piece in faces:
                self._true[die] = faces[piece]

    def choose_kept(self) -> None:
        left, question = Counter(self.kept), self._view.question
        for number, place in enumerate(self._view.places):
            if number < len(self._view.game.choosing) and self._view.question is question:
                if place.kept != (left[place.face] > 0):
                    self.press(str(number + 1))
                left[place.face] -= 1

    def answer(self) -> None:
        for _ in range(6):
            question = self._view.question
            if question is None:
                return
            self._tally.counts[f"asked: {question}"] += 1
            self._stage.wait(PAUSE)
            if question is not self._view.question:
                continue
            if question is Question.WHOSE:
                is_after_a_miscount = not self._view.game.in_turn
                self._whose = "keep" if is_after_a_miscount else self.owed.pop(0) if self.owed else "undo"
                self.press(self._whose)
                continue
            if self._view.prompt and self._view.prompt.short == THROWN and not self._shows_a_throw():
                self.press("undo")
                continue
            if question is Question.WHICH:
                self.choose_kept()
            else:
                self._put_right(self._throws[min(len(self._tray.throws), len(self._throws) - 1)])
            if self._view.question:
                self.press("keep")

    def _shows_a_throw(self) -> bool:
        """Whether any die in question is of the first throw that the tray has yet to score."""
        shown = {self._tray.landings.get(place.die or 0) for place in self._view.places}
        return any(shown & each for each in self._landings[len(self._tray.throws) :][:1])

    def correct_misreading(self, cocked: bool) -> None:
        view = self._view
        shown = [place for place in view.places if not place.aside]
        if view.question or not view.game.dice.faces_matter:
            return
        if Counter(place.face for place in shown) != Counter(self._throws[-1]):
            self._tally.counts[UNNOTICED if cocked else MISREAD] += 1
            self.press("1", held=True)
            self._put_right(self._throws[-1])
            self.press("keep")

    def _put_right(self, faces: list[str]) -> None:
        wanted = [self._true.get(place.die or 0, NO_DIE) for place in self._view.places]
        missing = list((Counter(faces) - Counter(wanted)).elements())
        wanted = [missing.pop() if face == NO_DIE and missing else face for face in wanted] + missing
        for number, face in enumerate(wanted[:6]):
            for _ in range(8):
                if [place.face for place in self._view.places[number : number + 1]] == [face]:
                    break
                self.press(str(number + 1))
