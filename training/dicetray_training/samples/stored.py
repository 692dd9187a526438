"""The forms in which labelled pictures are kept for the networks."""

from dataclasses import dataclass

import numpy as np

from dicetray_models import FACES
from dicetray_training.scenes.scene import Pixels
from dicetray_vision.closeups import EXAMPLE_PIXELS, EXAMPLE_SPAN, close_up
from dicetray_vision.reading.finder import Detection, Finder, distinct

EDGE = EXAMPLE_PIXELS / EXAMPLE_SPAN
"""A die's edge in a stored close-up, in pixels. It is kept as a taught die is, with room to turn it."""
FAINTEST_LEAD = 0.04

CLASSES = (*(face for faces in FACES.values() for face in faces), "nothing", "unreadable", "symbol")
LABEL = np.dtype(
    [
        ("face", "i2"),  # index into CLASSES
        ("symbol", "i2"),  # which one, or -1
        ("bone", "?"),
        ("lettered", "?"),  # a mirror would change what it says
        ("cocked", "?"),
        ("held", "?"),
        ("centred", "?"),  # its place and size are close to the truth, which a photo's box is not
        ("rendered", "?"),  # its lean is known too
        ("upright", "?"),  # seen from so low that turning the picture would hide which face is on top
        ("lean", "f4", 2),
        ("weight", "f4"),  # how often it is drawn, against others of its pool
    ]
)
CLOSE_UP = np.dtype([("label", LABEL), ("pixels", "u1", (EXAMPLE_PIXELS, EXAMPLE_PIXELS, 3))])
TRUE_DIE = np.dtype([("x", "f4"), ("y", "f4"), ("size", "f4"), ("bone", "?"), ("hidden", "?")])
STEEP = 0.55
"""The sine of the lean from which a close-up is `upright`."""


@dataclass(frozen=True)
class View:
    """A whole picture, for the finder."""

    pixels: Pixels
    true_dice: np.ndarray
    upright: bool
    rendered: bool
    decoys: tuple[tuple[float, float], ...] = ()
    """Places that an earlier finder took for dice."""
    weight: float = 1


def labelled(pixels: Pixels, face: str, **facts: object) -> np.ndarray:
    sample = np.zeros(1, CLOSE_UP)
    sample["pixels"] = pixels
    for name, value in {"face": CLASSES.index(face), "symbol": -1, "weight": 1, **facts}.items():
        sample["label"][name] = value
    return sample


def cropped(picture: Pixels, x: float, y: float, size: float) -> Pixels:
    return close_up(picture, x, y, size * EXAMPLE_SPAN, EXAMPLE_PIXELS)


def is_clear_of(true_dice: np.ndarray, x: float, y: float, size: float) -> bool:
    """A close-up here would be of no die: it is beside them all, or of a pip or a heap."""
    apart = np.hypot(true_dice["x"] - x, true_dice["y"] - y) / true_dice["size"]
    wrong_scale = abs(np.log(true_dice["size"] / size)) > 0.75
    return bool(((apart > np.where(true_dice["hidden"], 0.9, 0.52)) | wrong_scale).all())


def false_leads(finder: Finder, pixels: Pixels, true_dice: np.ndarray, scale: int) -> list[Detection]:
    """Where a finder sees a die that is not there: the best lessons in what is no die."""
    leads = [
        lead
        for bones in (False, True)
        for lead in finder.find(pixels, bones, FAINTEST_LEAD, scale).detections
    ]
    return [lead for lead in distinct(leads) if is_clear_of(true_dice, lead.x, lead.y, lead.size)]
