"""Sets of dice with symbols that the model has never seen, to measure teaching."""

import copy
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np

from dicetray_models import FACES
from dicetray_training.evaluation.throws import photograph
from dicetray_training.scenes import compose
from dicetray_training.scenes.decals import GLYPHS
from dicetray_training.scenes.designs import LOGO, strangers_die
from dicetray_training.scenes.lettering import Fonts
from dicetray_training.scenes.scene import Pixels
from dicetray_vision import Die, Reader, Teacher

SETS, THROWS, CONFIRMED_ROUNDS = 12, 10, 4


class StrangeSet:
    """Five dice in one tray. Each new symbol stands for one of the faces 1 to 6."""

    def __init__(self, seed: int, width: int = 1152) -> None:
        self._rng = np.random.default_rng([4, seed])
        self._tray = compose.empty_tray(self._rng, width)
        stock = compose.Stock(glyphs=range(GLYPHS, 2 * GLYPHS))
        self._dice = compose.dice_set(self._rng, self._tray, stock, "glyphs", 5)
        for die in self._dice:
            die.faces = FACES["pips"]
        self.empty = self._tray.render()[0]

    def throw(self, face: str | None = None, count: int = 5) -> tuple[Pixels, tuple[str, ...]]:
        scene = replace(self._tray, pieces=[])
        compose.scatter(self._rng, scene, self._dice[:count], 0.15, compose.TRAY, face)
        return photograph(self._rng, scene, self.empty), tuple(die.face for die in scene.pieces)

    def showings(self) -> list[tuple[Pixels, str]]:
        """Five of each face."""
        return [(self.throw(face, count=1)[0], face) for face in FACES["pips"] for _ in range(5)]


class LogoSet(StrangeSet):
    """Ordinary dice with a logo for the 1, in the one typeface that training never puts on a die."""

    def __init__(self, seed: int, width: int = 1152) -> None:
        super().__init__(seed, width)
        makes = (strangers_die(self._rng, Fonts(), self._tray, 16, "pips") for _ in count())
        first = next(die for die in makes if die.faces[0] == LOGO)
        first.faces = ("1", *first.faces[1:])
        self._dice = [copy.deepcopy(first) for _ in self._dice]


class NumeralSet(StrangeSet):
    """Dice with numerals on all faces, in that same typeface."""

    def __init__(self, seed: int, width: int = 1152) -> None:
        super().__init__(seed, width)
        makes = (strangers_die(self._rng, Fonts(), self._tray, 16, "numerals") for _ in count())
        first = next(die for die in makes if LOGO not in die.faces)
        self._dice = [copy.deepcopy(first) for _ in self._dice]


def dice_right(reader: Reader, throws: list[tuple[Pixels, tuple[str, ...]]]) -> float:
    """The share of dice read right. A die that is missed or imagined counts as wrong."""
    pairs = [(Counter(reader.read(picture).faces), Counter(faces)) for picture, faces in throws]
    right = sum((read & truth).total() for read, truth in pairs)
    return right / sum(max(read.total(), truth.total()) for read, truth in pairs)


def _taught(showings: list[tuple[Pixels, str]]) -> Reader:
    with tempfile.TemporaryDirectory() as folder:
        teacher = Teacher("pips", Path(folder))
        for picture, face in showings:
            teacher.show(picture, face)
        teacher.finish()
        return Reader("pips", Path(folder))


def _sure(reader: Reader, pictures: list[Pixels]) -> int:
    return sum(die.sure for picture in pictures for die in reader.read(picture).dice)


def teaching_figures(seed: int) -> Iterator[str]:
    """With the shipped weights."""
    rows = []
    for number in range(SETS):
        dice, skipped = StrangeSet(100 * seed + number), FACES["pips"][number % 6]
        showings, exam = dice.showings(), [dice.throw() for _ in range(THROWS)]
        untaught = [dice.throw(skipped)[0] for _ in range(2)]
        partly = _taught([each for each in showings if each[1] != skipped])
        fully, pictures = _taught(showings), [picture for picture, _ in exam]
        right = dice_right(Reader(), exam), dice_right(fully, exam)
        rows.append((*right, _sure(fully, pictures), _sure(Reader(), untaught), _sure(partly, untaught)))
    before, after, sure, sure_untaught, sure_skipped = np.array(rows).T
    yield f"Teaching {SETS} sets of new symbols, five showings a face, {5 * THROWS} dice each:"
    sure_share = sure.mean() / 5 / THROWS
    yield f"{before.mean():.1%} right before, {after.mean():.1%} after, and {sure_share:.1%} sure"
    skipped_sure = f"{sure_untaught.sum():.0f} are sure before the lesson and {sure_skipped.sum():.0f} after"
    yield f"Of {10 * SETS} dice that show a face which was skipped, {skipped_sure}"


def _after_one_answer(dice: StrangeSet) -> tuple[int, int]:
    """Tells the tray that one die shows a 1, and counts the sure 1s among ten such and ten others."""
    with tempfile.TemporaryDirectory() as folder:
        reader = Reader("pips", Path(folder))
        for die in reader.read(dice.throw("1", count=1)[0]).dice[:1]:
            reader.learn(die, "1")
        others, ones = (
            sum(
                die.sure and die.face == "1"
                for face in faces
                for die in reader.read(dice.throw(face)[0]).dice
            )
            for faces in ("25", "11")
        )
    return ones, others


def logo_figures(seed: int) -> Iterator[str]:
    for name, make in (("a logo for the 1", LogoSet), ("a symbol on every face", StrangeSet)):
        ones, others = np.sum(
            [_after_one_answer(make(100 * seed + number)) for number in range(SETS)], axis=0
        )
        yield f"With {name}, after one answer: {ones} of {10 * SETS} 1s are sure, and {others} others as 1s"


def _with_and_without_confirming(dice: StrangeSet) -> list[tuple[int, int, int, int]]:
    """For each throw, the unsure and the surely wrong dice; then both if unsure dice have been confirmed."""
    plain, confirming, rows = Reader(), Reader(), []
    for face in FACES["pips"] * CONFIRMED_ROUNDS:
        picture = dice.throw(face)[0]
        without, read = (reader.read(picture).dice for reader in (plain, confirming))
        rows.append((*_unsure_and_wrong(without, face), *_unsure_and_wrong(read, face)))
        for die in (each for each in read if not each.sure):
            confirming.confirm(die, face)
    return rows


def _unsure_and_wrong(dice: tuple[Die, ...], face: str) -> tuple[int, int]:
    return sum(not die.sure for die in dice), sum(die.sure and die.face != face for die in dice)


def confirming_figures(seed: int) -> Iterator[str]:
    sets = (NumeralSet(100 * seed + number) for number in range(SETS))
    rows = [row for dice in sets for row in _with_and_without_confirming(dice)]
    asked, wrong, asked_after, wrong_after = np.sum(rows, axis=0)
    yield f"Of {5 * len(rows)} dice with numerals, {asked} are unsure and {wrong} surely wrong"
    yield f"If players confirm those as they come, {asked_after} are unsure and {wrong_after} surely wrong"
