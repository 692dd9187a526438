"""Which of the outside data's real photos serve for what."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from dicetray_training.labels import Labelled, read_labels
from dicetray_training.scenes.floors import SIDE
from dicetray_training.scenes.scene import Pixels

FOLDERS = ("photos", "more-photos", "other-dice")
HANDS = "hands"
"""The source whose hands lie on a plain ground, so that they can be cut out."""
LEFT_OUT = "baylor"
"""It may be trained on, but is kept for testing: no other source for that has a plain die with numerals."""
RUN, RUNS_PER_HELD_OUT = 4, 6
"""Photos are held out in runs, because neighbours are often of the same scene."""
NEVER_SPLIT = "other-dice"
"""The sources in this folder are of so few dice that a part of one would test nothing."""


def real_labels(outside: Path) -> list[Labelled]:
    pictures = [picture for folder in FOLDERS for picture in read_labels(outside / folder)]
    return [replace(each, split="test") if each.source == LEFT_OUT else each for each in pictures]


def training_labels(outside: Path, held_out: bool = False) -> list[Labelled]:
    """The photos that train the networks, or the sixth that is held out from them to fit the judge."""
    seen: Counter[str] = Counter()
    chosen = []
    for picture in real_labels(outside):
        seen[picture.source] += 1
        is_sixth = seen[picture.source] // RUN % RUNS_PER_HELD_OUT == 1
        if (
            picture.split == "train"
            and (is_sixth and picture.path.parents[1].name != NEVER_SPLIT) == held_out
        ):
            chosen.append(picture)
    return chosen


def empty_tables(outside: Path, held_out: bool = False) -> list[Labelled]:
    return [each for each in training_labels(outside, held_out) if not each.faces and each.source != HANDS]


def hand_photos(outside: Path, held_out: bool = False) -> list[Labelled]:
    return [each for each in training_labels(outside, held_out) if each.source == HANDS]


def pixels_of(picture: Labelled) -> Pixels:
    return np.asarray(cv2.imread(str(picture.path)), np.uint8)


def backdrop(picture: Labelled) -> Pixels:
    """The photo's middle, as a floor for the tracer."""
    pixels = pixels_of(picture)
    side = min(pixels.shape[:2])
    top, left = ((length - side) // 2 for length in pixels.shape[:2])
    square = pixels[top : top + side, left : left + side]
    return np.asarray(cv2.resize(square, (SIDE, SIDE), interpolation=cv2.INTER_AREA), np.uint8)
