"""Sets of dice with symbols that the model has never seen, to measure teaching."""

import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from dicetray_models import FACES
from dicetray_training.evaluation.throws import photograph
from dicetray_training.scenes import compose
from dicetray_training.scenes.decals import GLYPHS
from dicetray_training.scenes.scene import Pixels
from dicetray_vision import Reader, Teacher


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

    def show(self, teacher: Teacher) -> None:
        """Five showings of each face."""
        for face in FACES["pips"]:
            for _ in range(5):
                teacher.show(self.throw(face, count=1)[0], face)


def dice_right(reader: Reader, throws: list[tuple[Pixels, tuple[str, ...]]]) -> float:
    """The share of dice read right. A die that is missed or imagined counts as wrong."""
    pairs = [(Counter(reader.read(picture).faces), Counter(faces)) for picture, faces in throws]
    right = sum((read & truth).total() for read, truth in pairs)
    return right / sum(max(read.total(), truth.total()) for read, truth in pairs)


def before_and_after(seed: int, throws: int = 20) -> tuple[float, float]:
    dice = StrangeSet(seed)
    with tempfile.TemporaryDirectory() as folder:
        teacher = Teacher("pips", Path(folder))
        dice.show(teacher)
        teacher.finish()
        exam = [dice.throw() for _ in range(throws)]
        return dice_right(Reader("pips"), exam), dice_right(Reader("pips", Path(folder)), exam)
