"""Labelled pictures for the two networks, and how they are taken from a scene."""

from dataclasses import dataclass

import cv2
import numpy as np

from dicetray_models import FACES
from dicetray_training.scenes.colours import Array, Rng, between
from dicetray_training.scenes.scene import Camera, Pixels, Scene
from dicetray_training.scenes.things import Piece
from dicetray_vision.reading.finder import Detection, Finder, distinct

STORED_PIXELS = 80
STORED_SPAN = 2.3
"""Close-ups are kept wider than the classifier sees them, to leave room for shifting and turning."""

CLASSES = (*(face for faces in FACES.values() for face in faces), "nothing", "unreadable", "glyph")
LABEL = np.dtype(
    [
        ("face", "i2"),  # index into CLASSES
        ("glyph", "i2"),
        ("bone", "?"),
        ("cocked", "?"),
        ("held", "?"),
        ("posed", "?"),  # its place, size and lean are exact, which a photo's are not
        ("upright", "?"),  # seen from so low that turning the picture would hide which face is on top
        ("lean", "f4", 2),
    ]
)
CLOSE_UP = np.dtype([("label", LABEL), ("pixels", "u1", (STORED_PIXELS, STORED_PIXELS, 3))])
TRUE_DIE = np.dtype([("x", "f4"), ("y", "f4"), ("size", "f4"), ("bone", "?"), ("hidden", "?")])


@dataclass(frozen=True)
class View:
    """A whole picture, for the finder."""

    pixels: Pixels
    true_dice: np.ndarray
    hand: Pixels
    upright: bool
    posed: bool
    decoys: tuple[tuple[float, float], ...] = ()
    """Places that an earlier finder took for dice."""


def _lean(piece: Piece, camera: Camera) -> Array:
    sight = piece.top - camera.eye
    shift = camera.project(piece.top + piece.up) - camera.project(piece.top)
    sine = np.linalg.norm(np.cross(piece.up, sight / np.linalg.norm(sight)))
    return np.asarray(shift / (np.linalg.norm(shift) + 1e-9) * sine)


def _visible(piece: Piece, number: int, camera: Camera, ids: np.ndarray) -> float:
    """The share of its top face that shows."""
    flat = [axis for axis in piece.solid["axes"] if abs(axis @ piece.up) < 0.7][:2]
    reach = piece.size * (0.15 if piece.is_bone else 0.3)
    if piece.is_bone:
        flat = [np.array([1.0, 0, 0]), np.array([0, 1.0, 0])]
    points = [piece.top + reach * (a * flat[0] + b * flat[1]) for a in (-1, 0, 1) for b in (-1, 0, 1)]
    x, y = np.rint(camera.project(np.array(points))).astype(int).T
    return float(np.mean(ids[y.clip(0, camera.height - 1), x.clip(0, camera.width - 1)] == number))


def true_dice_of(scene: Scene) -> np.ndarray:
    camera = scene.camera
    rows = [
        (*camera.project(piece.top), piece.size * camera.pixels_per_mm(piece.top), piece.is_bone, False)
        for piece in scene.pieces
    ]
    return np.array(rows, TRUE_DIE)


def _is_low(camera: Camera) -> bool:
    return bool(camera.axes[2, 2] > -np.cos(np.radians(24)))


def view_of(scene: Scene) -> View:
    pixels, ids = scene.render()
    true_dice = true_dice_of(scene)
    true_dice["hidden"] = [
        _visible(piece, n, scene.camera, ids) < 0.4 for n, piece in enumerate(scene.pieces)
    ]
    hand = (ids >= len(scene.pieces)) & (ids < len(scene.pieces) + len(scene.hand))
    small = cv2.resize(hand.astype(np.uint8) * 255, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    return View(pixels, true_dice, np.asarray(small, np.uint8), _is_low(scene.camera), posed=True)


def _window(scene: Scene, x: float, y: float, size: float) -> Camera:
    return scene.camera.window(x, y, STORED_PIXELS, STORED_PIXELS, STORED_PIXELS / STORED_SPAN / size)


def labelled(pixels: Pixels, face: str, **facts: object) -> np.ndarray:
    sample = np.zeros(1, CLOSE_UP)
    sample["pixels"] = pixels
    for name, value in {"face": CLASSES.index(face), **facts}.items():
        sample["label"][name] = value
    return sample


def close_ups_of(rng: Rng, scene: Scene, most: int) -> list[np.ndarray]:
    """Of up to `most` pieces, the rare cocked and held ones first."""
    true_dice, samples = true_dice_of(scene), []
    order = sorted(
        rng.permutation(len(true_dice)), key=lambda n: not (scene.pieces[n].cocked or scene.pieces[n].held)
    )
    for number in order[:most]:
        piece, true_die = scene.pieces[number], true_dice[number]
        lean = _lean(piece, scene.camera)
        if np.linalg.norm(lean) > np.sin(np.radians(50 if piece.is_bone else 64)):
            continue
        camera = _window(scene, true_die["x"], true_die["y"], true_die["size"])
        pixels, ids = scene.render(camera)
        visible = _visible(piece, number, camera, ids)
        if visible < 0.4:
            continue
        on_end = piece.is_bone and piece.cocked
        face = "unreadable" if visible < 0.85 or on_end else "glyph" if piece.kind == "glyphs" else piece.face
        glyph = int(piece.face) if face == "glyph" else 0
        upright = _is_low(scene.camera) and np.linalg.norm(lean) > 0.55
        facts = {"bone": piece.is_bone, "cocked": piece.cocked, "held": piece.held, "upright": upright}
        samples.append(labelled(pixels, face, glyph=glyph, lean=lean, posed=True, **facts))
    return samples


def is_clear_of(true_dice: np.ndarray, x: float, y: float, size: float) -> bool:
    """A close-up here would be of no die: it is beside them all, or of a pip or a heap."""
    apart = np.hypot(true_dice["x"] - x, true_dice["y"] - y) / true_dice["size"]
    wrong_scale = abs(np.log(true_dice["size"] / size)) > 0.75
    return bool(((apart > 0.52) | wrong_scale).all())


def decoy(scene: Scene, x: float, y: float, size: float) -> list[np.ndarray]:
    if not is_clear_of(true_dice_of(scene), x, y, size):
        return []
    return [labelled(scene.render(_window(scene, x, y, size))[0], "nothing", upright=_is_low(scene.camera))]


def random_decoy(rng: Rng, scene: Scene) -> list[np.ndarray]:
    """Clutter at the size at which it is most like a die, a finger, the gap beside a die or bare floor."""
    camera, size = scene.camera, between(rng, 11, 28)
    small = [solid for solid in scene.props + scene.hand if solid["reach"] < 45]
    if small and rng.random() < 0.85:
        weights = np.array([1 + 2 * (solid["look"] >= 0) for solid in small])  # Marks are what mislead.
        thing = small[rng.choice(len(small), p=weights / weights.sum())]
        long, wide, high = thing["half"]
        end = thing["axes"][0] * (long - wide) * rng.choice([-1, 1])
        place = thing["centre"] + end + (0, 0, min(high, wide)) + rng.normal(0, 0.7, 3)
        size = 2 * wide * between(rng, 0.8, 1.2)
    elif scene.pieces and rng.random() < 0.6:
        piece = scene.pieces[rng.integers(len(scene.pieces))]
        place = piece.top + rng.normal(0, 0.7 * piece.size, 3) * (1, 1, 0)
    else:
        place = camera.floor_at(rng.uniform(0, camera.width), rng.uniform(0, camera.height))
    scale = camera.pixels_per_mm(place)
    x, y = camera.project(place)
    return decoy(scene, x, y, size * scale) if scale > 0 else []


def false_leads(finder: Finder, pixels: Pixels, true_dice: np.ndarray, scale: int) -> list[Detection]:
    """Where a finder sees a die that is not there: the best lessons in what is no die."""
    leads = [lead for bones in (False, True) for lead in finder.find(pixels, bones, 0.12, scale).detections]
    return [lead for lead in distinct(leads) if is_clear_of(true_dice, lead.x, lead.y, lead.size)]
