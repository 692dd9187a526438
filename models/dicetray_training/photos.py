"""Training samples from the real photos whose split is `train`."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from dicetray_training.labels import Labelled, read_labels
from dicetray_training.samples import SPOT, STORED_PIXELS, STORED_SPAN, View, labelled
from dicetray_training.scenes.floors import SIDE
from dicetray_training.scenes.scene import Pixels
from dicetray_vision.closeups import close_up

# The sources draw boxes round the whole die, its top face, or its pips alone.
EDGES_PER_DIAGONAL = {"byler": 0.47, "roboflow": 0.68, "penlington": 0.88}


@dataclass(frozen=True)
class Photo:
    pixels: Pixels
    spots: np.ndarray
    faces: tuple[str, ...]
    upright: bool

    def view(self) -> View:
        pixels = np.asarray(
            cv2.resize(self.pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8
        )
        spots = self.spots.copy()
        for name in ("x", "y", "size"):
            spots[name] /= 2
        no_hand = np.zeros((pixels.shape[0] // 4, pixels.shape[1] // 4), np.uint8)
        return View(pixels, spots, no_hand, self.upright, posed=False)

    def close_up(self, x: float, y: float, size: float, face: str) -> np.ndarray:
        pixels = close_up(self.pixels, x, y, size * STORED_SPAN, STORED_PIXELS)
        return labelled(pixels, face, upright=self.upright)

    def close_ups(self) -> list[np.ndarray]:
        pairs = zip(self.spots, self.faces, strict=True)
        return [self.close_up(spot["x"], spot["y"], spot["size"], face) for spot, face in pairs]

    def backdrop(self) -> Pixels:
        """The table with its dice painted out, to lay other dice on."""
        small = cv2.resize(self.pixels, None, fx=0.125, fy=0.125, interpolation=cv2.INTER_AREA)
        mask = np.zeros(self.pixels.shape[:2], np.uint8)
        for spot in self.spots:
            cv2.circle(mask, (int(spot["x"]), int(spot["y"])), int(spot["size"] * 1.7), 255, -1)
        size = mask.shape[::-1]
        filled = cv2.resize(
            cv2.inpaint(small, cv2.resize(mask, small.shape[1::-1]), 3, cv2.INPAINT_TELEA), size
        )
        bare = np.where(mask[..., None] > 0, filled, self.pixels)
        return np.asarray(cv2.resize(bare, (SIDE, SIDE), interpolation=cv2.INTER_AREA), np.uint8)


def _photo(picture: Labelled) -> Photo:
    corners = np.array([box[:4] for box in picture.boxes], float).reshape(-1, 2, 2)
    faces = tuple(box[4] for box in picture.boxes)
    spots = np.zeros(len(faces), SPOT)
    spots["x"], spots["y"] = corners.mean(1).T - 0.5
    spots["size"] = np.hypot(*np.ptp(corners, axis=1).T) * EDGES_PER_DIAGONAL[picture.source]
    if picture.source == "penlington":  # one set of dice, and a box round a lone pip says nothing of size
        telling = spots["size"][np.array(faces) != "1"]
        spots["size"] = np.median(telling) if len(telling) else 58
    return Photo(np.asarray(cv2.imread(str(picture.path)), np.uint8), spots, faces, picture.view == "tilted")


def training_photos(outside: Path) -> list[Photo]:
    pictures = read_labels(outside / "photos")
    return [_photo(p) for p in pictures if p.split == "train" and len(p.boxes) == len(p.faces)]
