"""Where in a picture there may be dice, and hands."""

import math
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from dicetray_models import FINDER, FINDER_MULTIPLE, FINDER_STRIDE, FINDER_UNIT, Map
from dicetray_vision.closeups import resized
from dicetray_vision.reading import Picture
from dicetray_vision.runtime import load_model

USUAL_PIXELS = 320 * 256
MOST_SPOTS = 100
LONGEST_SIDE = 1600


@dataclass(frozen=True)
class Spot:
    """The middle of a top face and the die's edge, in the picture's pixels."""

    x: float
    y: float
    size: float
    score: float

    def apart(self, other: "Spot") -> float:
        """In die edges."""
        return 2 * math.hypot(self.x - other.x, self.y - other.y) / (self.size + other.size)


@dataclass(frozen=True)
class Finding:
    spots: list[Spot]
    """The likeliest first."""
    hand: NDArray[np.bool_]
    """A coarse mask of the whole picture."""
    scale: float
    """How much the picture was shrunk."""


class Finder:
    def __init__(self, model: Path = FINDER, threads: int | None = None) -> None:
        self._session = load_model(model, ["maps"], threads)

    def find(self, picture: Picture, bones: bool, least: float, pixels: int = USUAL_PIXELS) -> Finding:
        """Looks at the picture scaled to about this many pixels, for spots that score at least `least`."""
        height, width = picture.shape[:2]
        scale = min(math.sqrt(pixels / (width * height)), LONGEST_SIDE / max(width, height))
        across, down = (
            max(1, round(side * scale / FINDER_MULTIPLE)) * FINDER_MULTIPLE for side in (width, height)
        )
        maps = self._session.run(None, {"pictures": resized(picture, across, down)[None]})[0][0]
        heat = maps[Map.BONE if bones else Map.CUBE]
        rows, columns = np.nonzero(
            (heat > math.log(least / (1 - least))) & (heat >= cv2.dilate(heat, np.ones((3, 3))))
        )
        cell_width, cell_height = FINDER_STRIDE * width / across, FINDER_STRIDE * height / down
        scale = FINDER_STRIDE / math.sqrt(cell_width * cell_height)
        spots: list[Spot] = []
        for peak in np.argsort(-heat[rows, columns], kind="stable")[: 3 * MOST_SPOTS]:
            row, column = int(rows[peak]), int(columns[peak])
            cell = maps[:, row, column].tolist()
            spot = Spot(
                (column + 0.5 + cell[Map.X]) * cell_width - 0.5,
                (row + 0.5 + cell[Map.Y]) * cell_height - 0.5,
                FINDER_UNIT * math.exp(cell[Map.SIZE]) / scale,
                1 / (1 + math.exp(-heat[row, column])),
            )
            if all(spot.apart(other) > 0.4 for other in spots):
                spots.append(spot)
        return Finding(spots[:MOST_SPOTS], maps[Map.HAND] > 0, scale)
