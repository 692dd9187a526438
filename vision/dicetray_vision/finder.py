"""Where in a picture there may be dice, and hands."""

import math
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from dicetray_models import FINDER, FINDER_MULTIPLE, FINDER_STRIDE, FINDER_UNIT, Map
from dicetray_vision.closeups import resized
from dicetray_vision.reading import Picture
from dicetray_vision.runtime import load_model

USUAL_PIXELS = 320 * 256
LIKELY_SPOT, CLEAR_SPOT = 0.25, 0.35
BEST_SIZES = (11, 36)
"""The die edges, in its own pixels, that the finder is best at."""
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

    def off(self, other: "Spot") -> float:
        """As `apart`, but in edges of the larger: for when one may be only a part of the other."""
        return math.hypot(self.x - other.x, self.y - other.y) / max(self.size, other.size)


@dataclass(frozen=True)
class Finding:
    spots: list[Spot]
    """The likeliest first."""
    hand: NDArray[np.bool_]
    """A coarse mask of the whole picture."""
    scale: float
    """How much the picture was shrunk."""

    def better_scales(self, bones: bool) -> list[int]:
        """After a look at the usual scale, the others that are worth one, in pixels."""
        sizes = [spot.size * self.scale for spot in self.spots if spot.score > CLEAR_SPOT]
        smallest, largest = min(sizes, default=0), max(sizes, default=math.inf)
        if bones and smallest >= BEST_SIZES[0]:  # seen any larger, a bone's two ends pass for two bones
            return [USUAL_PIXELS // (4 if largest > BEST_SIZES[1] else 2)]
        likely = [spot for spot in self.spots if spot.score > LIKELY_SPOT]
        touching = (a for a, b in combinations(likely, 2) if a.apart(b) < 1.4)
        crowded = any(spot.size * self.scale < 2 * BEST_SIZES[0] for spot in touching)
        larger = [3 * USUAL_PIXELS] if smallest < BEST_SIZES[0] or crowded or len(sizes) < 2 else []
        return larger + ([USUAL_PIXELS // 4] if largest > BEST_SIZES[1] else [])


def pixels_for(picture: Picture, die_size: float) -> int:
    """The scale at which to look for dice of a size that is known."""
    height, width = picture.shape[:2]
    least, most = (width * height * (1.25 * size / die_size) ** 2 for size in BEST_SIZES)
    return int(min(max(USUAL_PIXELS, least), most, 3 * USUAL_PIXELS))


def distinct(spots: list[Spot]) -> list[Spot]:
    """The likeliest first, without those that repeat one."""
    kept: list[Spot] = []
    for spot in sorted(spots, key=lambda spot: -spot.score):
        if all(spot.apart(other) > 0.4 or not 0.6 < spot.size / other.size < 1.7 for other in kept):
            kept.append(spot)
    return kept[:MOST_SPOTS]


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
            spots.append(spot)
        return Finding(distinct(spots), maps[Map.HAND] > 0, scale)
