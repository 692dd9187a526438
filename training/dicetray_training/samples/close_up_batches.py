"""Augmented close-ups with their answers, for the classifier."""

from collections.abc import Sequence

import cv2
import numpy as np

from dicetray_models import CLOSE_UP_PIXELS, CLOSE_UP_SPAN, FACES, Pose
from dicetray_training.samples import augment
from dicetray_training.samples.sampling import Batch, drawn
from dicetray_training.samples.stored import CLASSES, EDGE
from dicetray_training.scenes.colours import Rng, between
from dicetray_training.scenes.scene import Pixels
from dicetray_vision.closeups import EXAMPLE_PIXELS, close_up

IGNORE = -100
FAINTEST = 4.5
"""Grey levels of spread in a close-up's middle. A die that is fainter would teach that bare cloth is one."""
NOTHING, UNREADABLE, SYMBOL = (CLASSES.index(name) for name in ("nothing", "unreadable", "symbol"))
_COLOURED = {CLASSES.index(face) for face in FACES["moguls"]}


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


ANSWERS = np.array(
    [[[_answer(kind, face, bone) for kind in FACES] for bone in (False, True)] for face in CLASSES]
)


def _framing(rng: Rng, label: np.void) -> tuple[float, np.ndarray]:
    """The zoom, and the shift in die edges. Now and then they are large, so that it learns to lead back."""
    if label["centred"] and rng.random() < 0.15:
        least = -0.55 if label["bone"] else -0.4  # A finder may take one end of a bone for the whole.
        return np.exp(rng.uniform(least, 0.35)), rng.uniform(-0.28, 0.28, 2)
    shift = rng.normal(0, 0.065 if label["centred"] else 0.04, 2).clip(-0.2, 0.2)
    return np.exp(np.clip(rng.normal(0, 0.11), -0.3, 0.3)), shift


def _bent(rng: Rng, picture: Pixels, label: np.void) -> Pixels:
    """Bones are all warps of one scan, so they are bent further. A photo may be taken more aslant."""
    side = len(picture)
    y, x = np.indices((side, side), np.float32)
    if label["bone"] or label["face"] == NOTHING:
        reach = np.float32(rng.uniform(0, 0.018 * side))
        x, y = (axis + reach * augment.clouds(rng, int(rng.integers(3, 8)), (side, side)) for axis in (x, y))
    elif not label["rendered"] and not label["upright"]:
        y = (y - (side - 1) / 2) / np.float32(rng.uniform(0.75, 1)) + np.float32((side - 1) / 2)
    else:
        return picture
    return np.asarray(cv2.remap(picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT), np.uint8)


def _cut_off(rng: Rng, picture: Pixels, middle: np.ndarray, beyond: float) -> Pixels:
    """As at a picture's edge, which lies so many pixels from the die's middle."""
    axis, flipped = int(rng.integers(2)), rng.random() < 0.5
    result = picture.copy()
    side = result.swapaxes(0, 1) if axis == 0 else result
    side, at = (side[::-1], len(side) - 1 - middle[axis]) if flipped else (side, middle[axis])
    cut = int(np.clip(at + beyond, 1, len(side) - 1))
    side[cut:] = side[cut]
    return result


def augmented(rng: Rng, sample: np.void, photos: Sequence[Pixels]) -> tuple[Pixels, int, list[float]]:
    """A close-up, its class, and its pose."""
    span, side = CLOSE_UP_SPAN, CLOSE_UP_PIXELS
    label = sample["label"]
    face, (zoom, shift) = int(label["face"]), _framing(rng, label)
    stays_upright = label["upright"] and not (
        label["rendered"] and np.hypot(*label["lean"]) < 0.66 * rng.uniform(0.7, 1.05)
    )
    turn = rng.normal(0, 0.22) if stays_upright else rng.uniform(0, 2 * np.pi)
    mirror = rng.random() < 0.5 and not label["lettered"]
    x, y = (EXAMPLE_PIXELS - 1) / 2 + shift * EDGE
    picture = close_up(sample["pixels"], x, y, EDGE * span * zoom, side, turn, mirror)
    back = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    back[0] *= -1 if mirror else 1
    edge, spoilt = side / span / zoom, False
    middle = (side - 1) / 2 + back @ -shift * edge

    if rng.random() < (0.6 if label["bone"] else 0.3):
        picture = _bent(rng, picture, label)
    if rng.random() < (0.6 if label["bone"] else 0.2 * label["rendered"]):
        picture = augment.textured(rng, picture, photos)
    if rng.random() < 0.3:
        picture = augment.unevenly_lit(rng, picture)
    if rng.random() < 0.09:
        spoilt = rng.random() < 0.35
        length = between(rng, 0.38, 1.1) if spoilt else rng.uniform(0.05, 0.2)
        picture = augment.smeared(rng, picture, middle[0], middle[1], edge, length, rng.random() < 0.6)
    picture = augment.recolour(rng, picture, any_hue=face not in _COLOURED)
    picture = augment.dimmed(rng, picture) if rng.random() < 0.08 and picture.mean() > 70 else picture
    picture = augment.degrade(rng, picture, edge / (14 if label["rendered"] and not label["bone"] else 20))
    if rng.random() < 0.07:
        is_whole = rng.random() < 0.5
        picture = _cut_off(
            rng, picture, middle, edge * (rng.uniform(0.55, 0.9) if is_whole else rng.uniform(-0.25, 0.25))
        )
        spoilt |= not is_whole

    face = UNREADABLE if spoilt and face != NOTHING else face
    flags = [label["cocked"], label["held"], face == SYMBOL]
    return picture, face, [*(back @ -shift / zoom), -np.log(zoom), *(back @ label["lean"]), *flags]


def _is_plain(picture: Pixels) -> bool:
    third = len(picture) // 3
    return bool(cv2.meanStdDev(cv2.blur(picture[third:-third, third:-third], (3, 3)))[1].max() < FAINTEST)


def _pools(labels: np.ndarray) -> list[tuple[np.ndarray, int]]:
    face, rendered, bone = labels["face"], labels["rendered"], labels["bone"]
    cube = rendered & ~bone & (face != NOTHING)
    return [
        (cube & (face != SYMBOL) & (face != UNREADABLE), 42),
        (cube & (face == SYMBOL), 9),
        (cube & (face == UNREADABLE), 7),
        (bone, 22),
        (labels["cocked"], 6),
        (rendered & (face == NOTHING), 14),
        (~rendered & (face != NOTHING), 15),
        (~rendered & (face == NOTHING), 13),
    ]


def chosen(rng: Rng, samples: np.ndarray, count: int) -> np.ndarray:
    return samples.take(drawn(rng, _pools(samples["label"]), samples["label"]["weight"], count))


def close_up_batch(rng: Rng, samples: np.ndarray, photos: Sequence[Pixels]) -> Batch:
    """`photos` lend their textures."""
    pictures, classes, poses = zip(*(augmented(rng, each, photos) for each in samples), strict=True)
    labels, faces = samples["label"], np.array(classes)
    known = np.zeros((len(samples), len(Pose)), np.float32)
    known[:, : Pose.LEAN_X] = labels["centred"][:, None] * np.where(labels["rendered"], 1, 0.5)[:, None]
    known[:, Pose.LEAN_X : Pose.COCKED] = labels["rendered"][:, None]
    known[:, Pose.COCKED :] = 1
    shows = (faces == NOTHING) | [not _is_plain(picture) for picture in pictures]
    return {
        "pictures": np.stack(pictures),
        "answers": np.where(shows[:, None], ANSWERS[faces, labels["bone"].astype(int)], IGNORE),
        "symbol": np.where((faces == SYMBOL) & (labels["symbol"] >= 0), labels["symbol"], IGNORE).astype(
            np.int64
        ),
        "lettered": labels["lettered"].copy(),
        "pose": np.array(poses, np.float32),
        "known": known * (shows & (faces != NOTHING))[:, None],
    }
