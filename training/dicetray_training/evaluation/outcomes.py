"""Reading the exams, comparing each reading with the truth, and drawing those that were misread."""

import math
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import click
import cv2
import numpy as np
from tqdm import tqdm

from dicetray_training.evaluation.exams import UNREADABLE, Exam, TrueDie
from dicetray_vision import Die, Picture, Reader, Reading, VisionError, draw_reading, load_picture

TILE, COLUMNS, MOST_TILES = 400, 5, 40
SAME_PLACE = 0.7
"""In die edges."""


@dataclass(frozen=True)
class Outcome:
    exam: Exam
    reading: Reading
    ms: float

    @cached_property
    def found(self) -> dict[TrueDie, Die]:
        """What was read at each true die's place. The nearest pairs are made first."""
        pairs = [
            (math.dist((true.x, true.y), die.centre) / true.size, true, number)
            for true in self.exam.dice
            for number, die in enumerate(self.reading.dice)
            if 0.5 < die.size / true.size < 2.5
        ]
        matched: dict[TrueDie, int] = {}
        for apart, true, number in sorted(pairs, key=lambda pair: pair[0]):
            if apart < SAME_PLACE and true not in matched and number not in matched.values():
                matched[true] = number
        return {true: self.reading.dice[number] for true, number in matched.items()}

    @property
    def _matched(self) -> int:
        """Without places, a lost die and a phantom in one picture cancel."""
        return len(self.found) if self.exam.dice else min(len(self.exam.faces), len(self.reading.dice))

    @property
    def lost(self) -> int:
        return len(self.exam.faces) - self._matched

    @property
    def phantoms(self) -> int:
        return len(self.reading.dice) - self._matched

    @property
    def exact(self) -> bool:
        """Every die is there and right, and no other. One that cannot be read must bring a question."""
        legible = Counter(face for face in self.exam.faces if face != UNREADABLE)
        if UNREADABLE in self.exam.faces and self.reading.sure:
            return False
        return not (self.lost or self.phantoms or legible - Counter(self.reading.faces))

    @property
    def wrong_while_sure(self) -> bool:
        return self.reading.sure and not self.exact


def outcomes(exams: Sequence[Exam], models: Path, data: Path | None = None) -> list[Outcome]:
    reader_of, results = cache(lambda kind: Reader(kind, data, _models=models)), []
    for exam in tqdm(exams, "reading", leave=False, disable=None):
        reader = reader_of(exam.kind)
        try:
            pixels = load_picture(exam.path)
        except VisionError as error:
            click.echo(f"left out: {error}", err=True)
            continue
        began = time.process_time()
        reading = reader.read(pixels)
        ms = (time.process_time() - began) * 1000
        dice = tuple(replace(die, crop=None) for die in reading.dice)
        results.append(Outcome(exam, replace(reading, dice=dice), ms))
    return results


def _tile(result: Outcome) -> Picture:
    picture = draw_reading(load_picture(result.exam.path), result.reading)
    scale = TILE / max(picture.shape[:2])
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)[:TILE, :TILE]
    tile = np.zeros((TILE + 40, TILE, 3), np.uint8)
    tile[40 : 40 + small.shape[0], : small.shape[1]] = small
    truth, read = Counter(result.exam.faces), Counter(result.reading.faces)
    missed, extra = (" ".join(faces.elements()) or "-" for faces in (truth - read, read - truth))
    fault = f"missed {missed}, extra {extra}"
    name = "/".join(result.exam.path.parts[-2:])[-40:] + " SURE" * result.reading.sure
    for line, text in enumerate((name, fault)):
        cv2.putText(
            tile, text, (2, 15 + 18 * line), cv2.FONT_HERSHEY_SIMPLEX, 0.45, (255, 255, 255), 1, cv2.LINE_AA
        )
    return tile


def contact_sheet(results: Sequence[Outcome], path: Path) -> None:
    tiles = [_tile(result) for result in results[:MOST_TILES]]
    tiles += [np.zeros((TILE + 40, TILE, 3), np.uint8)] * (-len(tiles) % COLUMNS if tiles else COLUMNS)
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(
        str(path), np.vstack([np.hstack(tiles[n : n + COLUMNS]) for n in range(0, len(tiles), COLUMNS)])
    )
