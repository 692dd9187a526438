"""Where in a picture there may be dice."""

import math
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np

from dicetray_models import FINDER, FINDER_MULTIPLE, FINDER_STRIDE, FINDER_UNIT, Map
from dicetray_vision.closeups import resized
from dicetray_vision.dice import Picture
from dicetray_vision.filters import dilated
from dicetray_vision.reading.runtime import load_model

USUAL_PIXELS = 320 * 256
FAINT_DETECTION, LIKELY_DETECTION, CLEAR_DETECTION = 0.18, 0.25, 0.35
BEST_SIZES = (11, 36)
"""The die edges, in its own pixels, that the finder is best at."""
LARGEST_FOUND = 60
"""From this edge up, it begins to miss dice."""
TOUCHING = 1.4
"""Die edges between the middles of two dice that may be touching."""
ODD_SIZE = 1.2
"""What seems so many times larger or smaller than the other dice may be two of them, or a part of one."""
MOST_DETECTIONS = 100
LONGEST_SIDE = 1600
DIMMEST_HIGHLIGHT, MOST_GAIN = 180, 4


@dataclass(frozen=True)
class Detection:
    """The middle of a top face and the die's edge, in the picture's pixels."""

    x: float
    y: float
    size: float
    score: float

    def apart(self, other: "Detection") -> float:
        """In die edges."""
        return 2 * math.hypot(self.x - other.x, self.y - other.y) / (self.size + other.size)

    def is_about(self, size: float) -> bool:
        return 1 / ODD_SIZE < self.size / size < ODD_SIZE

    def off(self, other: "Detection") -> float:
        """As `apart`, but in edges of the larger: for when one may be only a part of the other."""
        return math.hypot(self.x - other.x, self.y - other.y) / max(self.size, other.size)


@dataclass(frozen=True)
class Finding:
    detections: list[Detection]
    """The likeliest first."""
    scale: float
    """How much the picture was shrunk."""

    @property
    def is_crowded(self) -> bool:
        """Small dice touch. The finder runs such dice together, and loses still smaller ones beside them."""
        likely = [each for each in self.detections if each.score > LIKELY_DETECTION]
        return any(
            one.size * self.scale < 2 * BEST_SIZES[0] and one.apart(other) < TOUCHING
            for one, other in combinations(likely, 2)
        )

    def better_scales(self, bones: bool) -> list[int]:
        """After a look at the usual scale, the others that are worth one, in pixels."""
        sizes = [
            detection.size * self.scale for detection in self.detections if detection.score > CLEAR_DETECTION
        ]
        smallest, largest = min(sizes, default=0), max(sizes, default=math.inf)
        if bones and smallest >= BEST_SIZES[0]:  # seen any larger, a bone's two ends pass for two bones
            return [USUAL_PIXELS // (4 if largest > BEST_SIZES[1] else 2)]
        is_crowded = self.is_crowded
        wanted = {
            3 * USUAL_PIXELS: is_crowded or smallest < BEST_SIZES[0] or len(sizes) < 2,
            6 * USUAL_PIXELS: is_crowded,
            USUAL_PIXELS // 4: largest > LARGEST_FOUND,
        }
        return [pixels for pixels, is_wanted in wanted.items() if is_wanted]


def pixels_for(picture: Picture, die_size: float) -> int:
    """The scale at which to look for dice of this size, which is 0 if it is not known."""
    if not die_size:
        return USUAL_PIXELS
    height, width = picture.shape[:2]
    least, most = (width * height * (1.25 * size / die_size) ** 2 for size in BEST_SIZES)
    return int(min(max(USUAL_PIXELS, least), most, 3 * USUAL_PIXELS))


def distinct(detections: list[Detection]) -> list[Detection]:
    """The likeliest first, without those that repeat one."""
    ranked = sorted(detections, key=lambda detection: -detection.score)
    x, y, size = np.reshape([(each.x, each.y, each.size) for each in ranked], (-1, 3)).T
    ratio = size / size[:, None]
    repeats = (np.hypot(x - x[:, None], y - y[:, None]) <= 0.2 * (size + size[:, None])) & (ratio > 0.6)
    repeats &= ratio < 1.7
    kept, is_repeat = [], np.zeros(len(ranked), bool)
    for number, detection in enumerate(ranked):
        if not is_repeat[number]:
            kept.append(detection)
            is_repeat |= repeats[number]
    return kept[:MOST_DETECTIONS]


def scaled_to(picture: Picture, pixels: int) -> Picture:
    """To about this many pixels, with sides that the networks can halve often enough."""
    height, width = picture.shape[:2]
    scale = min(math.sqrt(pixels / (width * height)), LONGEST_SIDE / max(width, height))
    across, down = (
        max(1, round(side * scale / FINDER_MULTIPLE)) * FINDER_MULTIPLE for side in (width, height)
    )
    return resized(picture, across, down)


def _brightened(picture: Picture) -> Picture:
    """As a camera's automatic gain would, since the finder knows dice by their contrast."""
    gain = min(DIMMEST_HIGHLIGHT / (float(picture[::2, ::2].max()) + 1), MOST_GAIN)
    return (picture * np.float32(gain) + 0.5).clip(0, 255).astype(np.uint8) if gain > 1 else picture


class Finder:
    def __init__(self, model: Path = FINDER, threads: int | None = None) -> None:
        self._session = load_model(model, ["maps"], threads)

    def find(self, picture: Picture, bones: bool, least: float, pixels: int = USUAL_PIXELS) -> Finding:
        """Looks at the picture scaled to about this many pixels, for whatever scores at least `least`."""
        height, width = picture.shape[:2]
        small = _brightened(scaled_to(picture, pixels))
        down, across = small.shape[:2]
        maps = self._session.run(None, {"pictures": small[None]})[0][0]
        heat = maps[Map.BONE if bones else Map.CUBE]
        rows, columns = np.nonzero((heat > math.log(least / (1 - least))) & (heat >= dilated(heat)))
        cell_width, cell_height = FINDER_STRIDE * width / across, FINDER_STRIDE * height / down
        scale = FINDER_STRIDE / math.sqrt(cell_width * cell_height)
        detections: list[Detection] = []
        for peak in np.argsort(-heat[rows, columns], kind="stable")[: 3 * MOST_DETECTIONS]:
            row, column = int(rows[peak]), int(columns[peak])
            cell = maps[:, row, column].tolist()
            detection = Detection(
                (column + 0.5 + cell[Map.X]) * cell_width - 0.5,
                (row + 0.5 + cell[Map.Y]) * cell_height - 0.5,
                FINDER_UNIT * math.exp(cell[Map.SIZE]) / scale,
                1 / (1 + math.exp(-heat[row, column])),
            )
            detections.append(detection)
        return Finding(distinct(detections), scale)
