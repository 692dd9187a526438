"""Augmented batches with their targets, in numpy."""

from collections.abc import Sequence

import cv2
import numpy as np

from dicetray_models import CLOSE_UP_PIXELS, CLOSE_UP_SPAN, FACES, FINDER_STRIDE, FINDER_UNIT, Map, Pose
from dicetray_training.samples.augment import degrade, recolour
from dicetray_training.samples.cutouts import Cutout, with_hand
from dicetray_training.samples.stored import CLASSES, STORED_PIXELS, STORED_SPAN, View
from dicetray_training.scenes.colours import Rng, between
from dicetray_training.scenes.scene import Pixels
from dicetray_vision.closeups import close_up

WINDOW = 160
WITH_A_HAND = 0.2
IGNORE = -100
Batch = dict[str, np.ndarray]


def _answer(kind: str, face: str, bone: bool) -> int:
    """What the head for `kind` should say of a close-up of this class."""
    faces = FACES[kind]
    nothing, unreadable = len(faces), len(faces) + 1
    if face in faces:
        return faces.index(face)
    if face == "nothing" or (bone and kind != "astragali"):
        return nothing
    if (kind, face) in (("pips", "green"), ("moguls", "1")):  # a large green pip is both
        return IGNORE
    return unreadable


_ANSWERS = np.array(
    [[[_answer(kind, face, bone) for kind in FACES] for bone in (False, True)] for face in CLASSES]
)
_COLOURED = {CLASSES.index(face) for face in FACES["moguls"]}


def _squeezed(rng: Rng, picture: Pixels) -> Pixels:
    share = rng.uniform(0.75, 1)
    matrix = np.array([[1, 0, 0], [0, share, (1 - share) * (CLOSE_UP_PIXELS - 1) / 2]])
    return np.asarray(
        cv2.warpAffine(picture, matrix, picture.shape[:2], borderMode=cv2.BORDER_REFLECT), np.uint8
    )


def _close_up(rng: Rng, sample: np.void) -> tuple[Pixels, list[float]]:
    label, edge = sample["label"], STORED_PIXELS / STORED_SPAN
    turn = rng.normal(0, 0.22) if label["upright"] else rng.uniform(0, 2 * np.pi)
    glyph = label["face"] == CLASSES.index("glyph")
    mirror = rng.random() < 0.5 and not glyph
    zoom = np.exp(np.clip(rng.normal(0, 0.12), -0.3, 0.3))
    shift = np.clip(rng.normal(0, 0.075 if label["posed"] else 0.04, 2), -0.2, 0.2)
    if label["bone"] and rng.random() < 0.15:  # It must lead from one end of a bone to the whole of it.
        zoom, shift = np.exp(rng.uniform(-0.55, 0)), rng.uniform(-0.3, 0.3, 2)
    pixels = sample["pixels"]
    if rng.random() < 0.04:  # at the picture's edge
        cut = int(STORED_PIXELS / 2 + edge * rng.uniform(0.5, 0.9))
        pixels = pixels.copy()
        side = np.rot90(pixels, int(rng.integers(4)))
        side[cut:] = side[cut]
    x, y = (STORED_PIXELS - 1) / 2 + shift * edge
    picture = close_up(pixels, x, y, edge * CLOSE_UP_SPAN * zoom, CLOSE_UP_PIXELS, turn, mirror)
    if not label["posed"] and not label["upright"] and rng.random() < 0.3:  # The photo is taken aslant.
        picture = _squeezed(rng, picture)
    picture = recolour(rng, picture, any_hue=label["face"] not in _COLOURED)
    picture = degrade(rng, picture, 1.3 if not label["posed"] else 2.0 if label["bone"] else 2.6)
    back = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]]) * [
        [-1 if mirror else 1],
        [1],
    ]
    return picture, [
        *(back @ -shift / zoom),
        -np.log(zoom),
        *(back @ label["lean"]),
        label["cocked"],
        label["held"],
    ]


def close_up_batch(rng: Rng, samples: np.ndarray) -> Batch:
    pictures, poses = zip(*(_close_up(rng, sample) for sample in samples), strict=True)
    labels = samples["label"]
    return {
        "pictures": np.stack(pictures),
        "answers": _ANSWERS[labels["face"], labels["bone"].astype(int)],
        "glyph": np.where(labels["face"] == CLASSES.index("glyph"), labels["glyph"], IGNORE).astype(np.int64),
        "pose": np.array(poses, np.float32).reshape(-1, len(Pose)),
        "posed": labels["posed"].astype(np.float32),
        "is_die": (labels["face"] != CLASSES.index("nothing")).astype(np.float32),
    }


def _framing(rng: Rng, view: View) -> np.ndarray:
    """The affine map from a view to a training window, which usually holds a die or a decoy."""
    height, width = view.pixels.shape[:2]
    zoom = between(rng, 0.8, 1.25) if view.posed else between(rng, 0.65, 1.4)
    turn = rng.normal(0, 0.1) if view.upright else rng.integers(4) * np.pi / 2 + rng.normal(0, 0.15)
    middle = rng.uniform(0.2, 0.8, 2) * (width, height)
    places = [*view.true_dice[["x", "y"]].tolist(), *view.decoys]
    if places and rng.random() < 0.8:
        middle = places[rng.integers(len(places))] + rng.uniform(-0.35, 0.35, 2) * WINDOW / zoom
    middle = middle.clip(0.35 * WINDOW, np.array([width, height]) - 0.35 * WINDOW)
    linear = zoom * np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    linear[0] *= rng.choice([-1, 1])
    return np.column_stack([linear, WINDOW / 2 - linear @ middle])


def _window(rng: Rng, view: View, hands: Sequence[Cutout]) -> tuple[Pixels, np.ndarray, np.ndarray]:
    """A picture, its target maps, and the weight of each of their cells."""
    cells = WINDOW // FINDER_STRIDE
    matrix = _framing(rng, view)
    zoom = float(np.hypot(*matrix[0, :2]))
    border = rng.integers(0, 200, 3).tolist()
    picture = np.asarray(cv2.warpAffine(view.pixels, matrix, (WINDOW, WINDOW), borderValue=border), np.uint8)
    target, weight = np.zeros((2, len(Map), cells, cells), np.float32)
    target[Map.HAND] = cv2.warpAffine(view.hand, matrix / (1, 1, FINDER_STRIDE), (cells, cells)) / 255
    covered = np.zeros((cells, cells), np.float32)
    if hands and rng.random() < WITH_A_HAND:
        picture, mask = with_hand(rng, picture, hands[int(rng.integers(len(hands)))])
        covered = np.asarray(cv2.resize(mask, (cells, cells), interpolation=cv2.INTER_AREA), np.float32)
        target[Map.HAND] = np.maximum(target[Map.HAND], covered)
    weight[: Map.X] = 1
    rows, columns = np.ogrid[:cells, :cells]
    for true_die in view.true_dice:
        x, y = (matrix @ (true_die["x"], true_die["y"], 1) + 0.5) / FINDER_STRIDE - 0.5
        size = true_die["size"] * zoom / FINDER_STRIDE
        if not (-size < x < cells + size and -size < y < cells + size):
            continue
        apart = (columns - x) ** 2 + (rows - y) ** 2
        under_hand = float(covered[apart <= max(apart.min(), (0.6 * size) ** 2)].mean())
        if under_hand > 0.9:
            continue
        if true_die["hidden"] or under_hand > 0.4 or not (-0.5 < x < cells - 0.5 and -0.5 < y < cells - 0.5):
            weight[: Map.HAND, apart < (0.6 * size) ** 2] = 0
            continue
        bell = np.exp((apart.min() - apart) / (2 * max(0.5, 0.16 * size) ** 2))
        layer = Map.BONE if true_die["bone"] else Map.CUBE
        mine = (bell > target[: Map.HAND].max(0)) & (bell > 0.1)
        target[layer] = np.maximum(target[layer], bell)
        weight[: Map.HAND, bell > 0.02] *= min(1, 2.5 / bell.sum()) ** 0.75  # or large dice would dominate
        scale = np.log(size * FINDER_STRIDE / FINDER_UNIT)
        for index, value in ((Map.X, x - columns), (Map.Y, y - rows), (Map.SIZE, scale)):
            np.copyto(target[index], value, where=mine)
            trust = (1 if view.posed else 0.15) / (1 if index == Map.SIZE else max(1.5, size / 2))
            np.copyto(weight[index], trust * bell / bell.sum(), where=mine)
    return degrade(rng, recolour(rng, picture, any_hue=rng.random() < 0.5), 1.2), target, weight


def window_batch(rng: Rng, views: Sequence[View], hands: Sequence[Cutout] = ()) -> Batch:
    pictures, targets, weights = zip(*(_window(rng, view, hands) for view in views), strict=True)
    return {"pictures": np.stack(pictures), "target": np.stack(targets), "weight": np.stack(weights)}
