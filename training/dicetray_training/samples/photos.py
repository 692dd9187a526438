"""Real photos as training samples. Their boxes are loose, so an earlier classifier centres each top face."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from dicetray_models import CLOSE_UP_PIXELS, CLOSE_UP_SPAN, Pose
from dicetray_training.labels import Labelled
from dicetray_training.samples.stored import STORED_PIXELS, STORED_SPAN, TRUE_DIE, View, false_leads, labelled
from dicetray_training.scenes.scene import Pixels
from dicetray_training.sources import pixels_of
from dicetray_vision.closeups import close_up
from dicetray_vision.reading.classifier import Classifier
from dicetray_vision.reading.finder import USUAL_PIXELS, Finder

# The sources draw boxes round the whole die, its top face, or its pips alone.
EDGES_PER_DIAGONAL = {"roboflow": 0.68, "penlington": 0.88}
WHOLE_DIE = 0.49
TRIES = ((0, 0), (0, -0.2), (0.2, -0.15), (-0.2, -0.15), (0, 0.15))
"""Where the top face may lie, in die edges from the box's middle."""
SCALES = (USUAL_PIXELS // 4, USUAL_PIXELS, 3 * USUAL_PIXELS)
CORRECTIONS = Path(__file__).with_name("corrections.json")
"""Model-labelled: for a picture, the true face of each wrongly labelled box by its number, or null to leave
out a picture with dice that have no box."""
UNKNOWN = "?"
"""A top face that cannot be read or placed. Nothing is learnt from that die, either way."""
TOO_SMALL_TO_TRUST = 24
"""Pixels along an edge, below which a label counts only if the classifier agrees with it."""


@dataclass(frozen=True)
class Photo:
    label: Labelled
    pixels: Pixels
    true_dice: np.ndarray
    faces: tuple[str, ...]

    @property
    def upright(self) -> bool:
        return self.label.view == "tilted"

    def views(self, finder: Finder) -> Iterator[View]:
        """At each scale at which a reading might look, if the dice are not too small there."""
        height, width = self.pixels.shape[:2]
        for scale in SCALES:
            zoom = np.sqrt(scale / (width * height))
            true_dice = self.true_dice.copy()
            true_dice["x"], true_dice["y"] = (
                (true_dice["x"] + 0.5) * zoom - 0.5,
                (true_dice["y"] + 0.5) * zoom - 0.5,
            )
            true_dice["size"] *= zoom
            if len(true_dice) and not 8 < np.median(true_dice["size"]) < 110:
                continue
            smaller = cv2.resize(self.pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
            pixels = np.asarray(smaller, np.uint8)
            decoys = tuple((lead.x, lead.y) for lead in false_leads(finder, pixels, true_dice, scale)[:6])
            no_hand = np.zeros((pixels.shape[0] // 4, pixels.shape[1] // 4), np.uint8)
            yield View(pixels, true_dice, no_hand, self.upright, posed=False, decoys=decoys)

    def close_up(self, x: float, y: float, size: float, face: str) -> np.ndarray:
        pixels = close_up(self.pixels, x, y, size * STORED_SPAN, STORED_PIXELS)
        return labelled(pixels, face, upright=self.upright)

    def close_ups(self) -> list[np.ndarray]:
        pairs = zip(self.true_dice, self.faces, strict=True)
        return [self.close_up(at["x"], at["y"], at["size"], face) for at, face in pairs if not at["hidden"]]

    def false_close_ups(self, finder: Finder) -> list[np.ndarray]:
        most = 2 if len(self.true_dice) else 6
        leads = [
            lead
            for scale in SCALES
            for lead in false_leads(finder, self.pixels, self.true_dice, scale)[:most]
        ]
        return [self.close_up(lead.x, lead.y, lead.size, "nothing") for lead in leads]


def corrected(picture: Labelled) -> Labelled | None:
    """None if the picture is best left out."""
    faces = json.loads(CORRECTIONS.read_bytes()).get(f"{picture.source}/{picture.path.stem}", {})
    if faces is None or len(picture.boxes) != len(picture.faces):
        return None
    boxes = tuple((*box[:4], faces.get(str(number), box[4])) for number, box in enumerate(picture.boxes))
    return replace(picture, boxes=boxes, faces=tuple(box[4] for box in boxes))


def _centred(pixels: Pixels, true_die: np.void, face: str, classifier: Classifier) -> np.ndarray | None:
    """Where the classifier sees this face, and how large."""
    x, y, size = (float(true_die[name]) for name in ("x", "y", "size"))
    for right, down in TRIES if face != UNKNOWN else ():
        at = np.array([x + right * size, y + down * size, size])
        for _ in range(2):
            looks = classifier.look([close_up(pixels, at[0], at[1], at[2] * CLOSE_UP_SPAN, CLOSE_UP_PIXELS)])
            pose = looks.pose[0, : Pose.LEAN_X].clip(-0.3, 0.3)
            at = np.array([*(at[:2] + pose[: Pose.SIZE] * at[2]), at[2] * np.exp(pose[Pose.SIZE])])
        agrees = np.exp(looks.evidence[0, classifier.faces.index(face)]) > 0.5
        if agrees and np.hypot(at[0] - x, at[1] - y) < 0.55 * size:
            return at
    return None


def load_photo(picture: Labelled, classifier: Classifier) -> Photo:
    corners = np.array([box[:4] for box in picture.boxes], float).reshape(-1, 2, 2)
    pixels, faces = pixels_of(picture), tuple(box[4] for box in picture.boxes)
    true_dice = np.zeros(len(faces), TRUE_DIE)
    true_dice["x"], true_dice["y"] = corners.mean(1).T - 0.5
    true_dice["size"] = np.hypot(*np.ptp(corners, axis=1).T) * EDGES_PER_DIAGONAL.get(
        picture.source, WHOLE_DIE
    )
    if picture.source == "penlington":  # It has one set of dice, and a box round a lone pip gives no size.
        telling = true_dice["size"][np.array(faces) != "1"]
        true_dice["size"] = np.median(telling) if len(telling) else 58
    for true_die, face in zip(true_dice, faces, strict=True):
        if (at := _centred(pixels, true_die, face, classifier)) is not None:
            true_die["x"], true_die["y"], true_die["size"] = at
        else:
            true_die["hidden"] = face == UNKNOWN or true_die["size"] < TOO_SMALL_TO_TRUST
    return Photo(picture, pixels, true_dice, faces)


def load_photos(pictures: Iterable[Labelled], classifier: Classifier) -> list[Photo]:
    return [load_photo(each, classifier) for each in map(corrected, pictures) if each]
