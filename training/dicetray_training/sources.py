"""Which of the outside data's real photos serve for what."""

from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from dicetray_training.labels import Labelled, read_labels
from dicetray_training.scenes.floors import SIDE
from dicetray_training.scenes.scene import Pixels

FOLDERS = ("photos", "more-photos")
HANDS = "hands"
"""The source whose hands lie on a plain ground, so that they can be cut out."""
RUN, RUNS_PER_HELD_OUT = 4, 6
"""Photos are held out in runs, because neighbours are often of the same scene."""


def real_labels(outside: Path) -> list[Labelled]:
    return [picture for folder in FOLDERS for picture in read_labels(outside / folder)]


def training_labels(outside: Path, held_out: bool = False) -> list[Labelled]:
    """The photos that train the two networks, or the sixth that is held out from them to fit the judge."""
    seen: Counter[str] = Counter()
    chosen = []
    for picture in real_labels(outside):
        seen[picture.source] += 1
        if picture.split == "train" and (seen[picture.source] // RUN % RUNS_PER_HELD_OUT == 1) == held_out:
            chosen.append(picture)
    return chosen


def pixels_of(picture: Labelled) -> Pixels:
    return np.asarray(cv2.imread(str(picture.path)), np.uint8)


def backdrop(picture: Labelled) -> Pixels:
    """The photo's middle, as a floor for the tracer."""
    pixels = pixels_of(picture)
    side = min(pixels.shape[:2])
    top, left = ((length - side) // 2 for length in pixels.shape[:2])
    square = pixels[top : top + side, left : left + side]
    return np.asarray(cv2.resize(square, (SIDE, SIDE), interpolation=cv2.INTER_AREA), np.uint8)
