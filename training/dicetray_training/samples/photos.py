"""Real photos with their top faces placed. Boxes are loose or absent, so the networks place them."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from dicetray_models import CLASSIFIER, FINDER, Pose
from dicetray_training.labels import Labelled
from dicetray_training.samples.stored import TRUE_DIE, is_clear_of
from dicetray_training.scenes.scene import Pixels
from dicetray_training.sources import pixels_of
from dicetray_vision.reading.classifier import NOTHING, Classifier, Floats
from dicetray_vision.reading.finder import USUAL_PIXELS, Detection, Finder, distinct
from dicetray_vision.reading.survey import view_of

# The sources draw boxes round the whole die, its top face, or its pips alone.
EDGES_PER_DIAGONAL = {"roboflow": 0.68, "penlington": 0.88, "patterson": 0.42}
WHOLE_DIE = 0.49
TIGHT_CROPS = "patterson"
"""This source's pictures are their own boxes."""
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
class Place:
    x: float
    y: float
    size: float
    lean: float = 1
    chances: Floats | None = None
    """The classifier's, if it chose this place."""


@dataclass(frozen=True)
class Photo:
    label: Labelled
    pixels: Pixels
    places: tuple[Place, ...]
    faces: tuple[str, ...]

    @property
    def true_dice(self) -> np.ndarray:
        pairs = zip(self.places, self.faces, strict=True)
        return np.array([(at.x, at.y, at.size, False, face == UNKNOWN) for at, face in pairs], TRUE_DIE)


def corrected(picture: Labelled) -> Labelled | None:
    """None if the picture is best left out."""
    faces = json.loads(CORRECTIONS.read_bytes()).get(f"{picture.source}/{picture.path.stem}", {})
    if faces is None or len(picture.boxes) not in (0, len(picture.faces)):
        return None
    boxes = tuple((*box[:4], faces.get(str(number), box[4])) for number, box in enumerate(picture.boxes))
    return replace(picture, boxes=boxes, faces=tuple(box[4] for box in boxes) or picture.faces)


class Placer:
    def __init__(self, models: Path) -> None:
        self.finder = Finder(models / FINDER.name, threads=1)
        self._classifier = Classifier("pips", models / CLASSIFIER.name)

    def photos(self, pictures: Iterable[Labelled]) -> list[Photo]:
        """Without those whose dice cannot be placed yet."""
        placed = (self._photo(each) for each in map(corrected, pictures) if each)
        return [photo for photo in placed if photo]

    def _photo(self, picture: Labelled) -> Photo | None:
        pixels = pixels_of(picture)
        if picture.source == TIGHT_CROPS:
            picture = replace(picture, boxes=((0, 0, pixels.shape[1], pixels.shape[0], picture.faces[0]),))
        if not picture.faces:
            return Photo(picture, pixels, (), ())
        found = self._found(pixels)
        photo = self._by_boxes(picture, pixels) if picture.boxes else self._by_faces(picture, pixels, found)
        if photo is None:
            return None
        # Sources leave out dice that the picture's edge cuts, and those without boxes any that lie about.
        extra = [
            at
            for at in found
            if is_clear_of(photo.true_dice, at.x, at.y, at.size)
            and (not picture.boxes or _is_cut(at, pixels))
        ]
        return replace(photo, places=(*photo.places, *extra), faces=photo.faces + (UNKNOWN,) * len(extra))

    def _centred(self, pixels: Pixels, x: float, y: float, size: float) -> Place:
        for _ in range(2):
            looks = self._classifier.look([view_of(pixels, Detection(x, y, size, 1))])
            right, down, larger = looks.pose[0, : Pose.LEAN_X].clip(-0.3, 0.3).tolist()
            x, y, size = x + right * size, y + down * size, size * np.exp(larger)
        lean = float(np.linalg.norm(looks.pose[0, Pose.LEAN_X : Pose.COCKED]))
        return Place(x, y, size, lean, np.exp(looks.evidence[0]))

    def _found(self, pixels: Pixels) -> list[Place]:
        """What both networks take for dice, the likeliest first."""
        leads = [lead for scale in SCALES for lead in self.finder.find(pixels, False, 0.15, scale).detections]
        places: list[Place] = []
        for lead in distinct(leads):
            at = self._centred(pixels, lead.x, lead.y, lead.size)
            repeats = any(np.hypot(at.x - other.x, at.y - other.y) < 0.6 * other.size for other in places)
            if at.chances is not None and at.chances[NOTHING] < 0.5 and not repeats:
                places.append(at)
        return places

    def _chance(self, at: Place, face: str) -> float:
        return 0 if at.chances is None else float(at.chances[self._classifier.faces.index(face)])

    def _by_faces(self, picture: Labelled, pixels: Pixels, found: list[Place]) -> Photo | None:
        """A lone die without pips needs no agreement, or the hard ones would never be learnt."""
        if picture.shapes:
            whole = [at for at in found if not _is_cut(at, pixels)]
            face = picture.faces[0] if picture.shapes == ("d6",) else "unreadable"
            return Photo(picture, pixels, (max(whole, key=lambda at: at.size),), (face,)) if whole else None
        places: list[Place] = []
        for face in picture.faces:
            free = [at for at in found if not any(at is taken for taken in places)]
            if not (agreeing := [at for at in free if self._chance(at, face) > 0.3]):
                return None
            places.append(agreeing[0])
        return Photo(picture, pixels, tuple(places), picture.faces)

    def _by_boxes(self, picture: Labelled, pixels: Pixels) -> Photo:
        corners = np.array([box[:4] for box in picture.boxes], float).reshape(-1, 2, 2)
        sizes = np.hypot(*np.ptp(corners, axis=1).T) * EDGES_PER_DIAGONAL.get(picture.source, WHOLE_DIE)
        faces = [box[4] for box in picture.boxes]
        if (
            picture.source == "penlington"
        ):  # It has one set of dice, and a box round a lone pip gives no size.
            telling = sizes[np.array(faces) != "1"]
            sizes[:] = np.median(telling) if len(telling) else 58
        places = [
            self._in_box(pixels, Place(x, y, size), face)
            for (x, y), size, face in zip(corners.mean(1) - 0.5, sizes, faces, strict=True)
        ]
        trusted = [at.chances is not None or at.size >= TOO_SMALL_TO_TRUST for at in places]
        known = (face if trust else UNKNOWN for face, trust in zip(faces, trusted, strict=True))
        return Photo(picture, pixels, tuple(places), tuple(known))

    def _in_box(self, pixels: Pixels, box: Place, face: str) -> Place:
        """Where the classifier sees this face, or else the box itself."""
        for right, down in TRIES if face != UNKNOWN else ():
            at = self._centred(pixels, box.x + right * box.size, box.y + down * box.size, box.size)
            if self._chance(at, face) > 0.5 and np.hypot(at.x - box.x, at.y - box.y) < 0.55 * box.size:
                return at
        return box


def _is_cut(at: Place, pixels: Pixels) -> bool:
    return bool(min(at.x, at.y, pixels.shape[1] - at.x, pixels.shape[0] - at.y) < 0.7 * at.size)
