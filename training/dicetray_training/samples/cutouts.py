"""Real hands and real dice, cut out of their photos to be laid on other tables."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from dicetray_training.scenes import colours, floors
from dicetray_training.scenes.colours import Rng, between
from dicetray_training.scenes.scene import Pixels
from dicetray_vision.closeups import close_up

Mask = NDArray[np.float32]
CUT_EDGE, CUT_SPAN = 50, 2.4
"""A cut-out die's edge in pixels, and how many edges its picture spans."""
MOST_OVERLAP = 0.015
"""Of a face's area. Outlines are soft, so dice that touch overlap a little."""
ARM = 500
"""Pixels by which a hand's arm is lengthened, so that it always comes from outside the picture."""


@dataclass(frozen=True)
class Cutout:
    pixels: Pixels
    mask: Mask
    face: str = ""


def _largest_part(mask: np.ndarray) -> np.ndarray:
    outlines, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return np.asarray(max(outlines, key=cv2.contourArea))


def _filled(outline: np.ndarray, shape: tuple[int, ...]) -> Mask:
    inside = cv2.fillPoly(np.zeros(shape[:2], np.float32), [outline], 1)
    return np.asarray(cv2.GaussianBlur(inside, (3, 3), 0), np.float32)


def cut_hand(photo: Pixels) -> Cutout:
    """From a photo of a hand that reaches in from the left over green cloth."""
    redness = cv2.GaussianBlur(photo[..., 2].astype(np.float32) - photo[..., 1], (0, 0), 1)
    mask = _filled(_largest_part(redness > 14), photo.shape)
    pixels = np.pad(photo, ((0, 0), (ARM, 0), (0, 0)), "edge")
    pixels[:, :ARM] = cv2.resize(photo[:, 40:0:-1], (ARM, len(photo)))
    longer = np.pad(mask, ((0, 0), (ARM, 0)))
    longer[:, :ARM] = cv2.resize(mask[:, 40:0:-1], (ARM, len(photo)))
    return Cutout(pixels, longer)


def cut_die(photo: Pixels, x: float, y: float, size: float, face: str) -> Cutout:
    """The die whose top face has this middle and edge. It must touch no other."""
    side = int(CUT_EDGE * CUT_SPAN)
    pixels, middle = close_up(photo, x, y, size * CUT_SPAN, side), (side // 2,) * 2
    parts = np.full(pixels.shape[:2], cv2.GC_BGD, np.uint8)
    for edges, part in ((1.1, cv2.GC_PR_BGD), (0.7, cv2.GC_PR_FGD), (0.42, cv2.GC_FGD)):
        cv2.circle(parts, middle, int(edges * CUT_EDGE), part, cv2.FILLED)
    cv2.setRNGSeed(0)
    cv2.grabCut(pixels, parts, (0, 0, 0, 0), np.zeros((1, 65)), np.zeros((1, 65)), 1, cv2.GC_INIT_WITH_MASK)
    return Cutout(pixels, _filled(cv2.convexHull(_largest_part(parts & 1)), pixels.shape), face)


def placing(middle: Sequence[float], at: np.ndarray, zoom: float, turn: float, mirror: bool) -> np.ndarray:
    linear = zoom * np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    linear[:, 1] *= -1 if mirror else 1
    return np.column_stack([linear, at - linear @ np.array(middle)])


def laid(ground: Pixels, pixels: np.ndarray, mask: np.ndarray, shadow: np.ndarray) -> Pixels:
    """`shadow` is its offset right and down, its blur, and its depth."""
    moved = cv2.warpAffine(mask, np.array([[1, 0, shadow[0]], [0, 1, shadow[1]]]), mask.shape[::-1])
    soft = cv2.blur(moved, (2 * int(shadow[2]) + 1,) * 2)
    shaded = ground * (1 - np.float32(shadow[3]) * soft)[..., None]
    return np.asarray((shaded + (pixels - shaded) * mask[..., None]).clip(0, 255), np.uint8)


def dressed(rng: Rng, hand: Cutout) -> Pixels:
    """In another skin or a glove, and perhaps a sleeve. The photo's own shading stays."""
    own = np.array(cv2.mean(hand.pixels, (hand.mask > 0.9).astype(np.uint8))[:3])
    colour = colours.paint(rng) if rng.random() < 0.25 else colours.skin(rng)
    pixels = cv2.transform(hand.pixels, np.diag(255 * colour / own))
    if rng.random() < 0.4:
        cuff, cloth = ARM + int(rng.integers(-60, 60)), floors.pattern("weave", int(rng.integers(20)))
        folds = cv2.resize(cloth[..., rng.integers(2)], (cuff, len(pixels)))
        shades = 255 * colours.paint(rng) * np.linspace(1, rng.uniform(0.4, 0.9), 256)[:, None]
        pixels[:, :cuff] = shades.astype(np.uint8)[np.asarray(folds, np.uint8)]
    return np.asarray(pixels, np.uint8)


def with_hand(rng: Rng, picture: Pixels, hand: Cutout) -> tuple[Pixels, Mask]:
    """The picture with a hand over it, and where that hand is."""
    size, palm = picture.shape[1::-1], (ARM + 150, len(hand.pixels) / 2)
    zoom, at = between(rng, 0.5, 2.2), rng.uniform(-0.1, 1.1, 2) * size
    matrix = placing(palm, at, zoom, rng.uniform(0, 7), rng.random() < 0.5)
    pixels, mask = (cv2.warpAffine(layer, matrix, size) for layer in (dressed(rng, hand), hand.mask))
    if rng.random() < 0.35:  # It is moving.
        smear = (int(rng.integers(1, 16)), int(rng.integers(1, 5)))[:: rng.choice([-1, 1])]
        pixels, mask = cv2.blur(pixels, smear), cv2.blur(mask, smear)
    shadow = np.array([*rng.normal(0, 14 * zoom, 2), between(rng, 1, 14), rng.uniform(0, 0.6)])
    return laid(picture, pixels, mask, shadow), np.asarray(mask, np.float32)


def paste(
    picture: Pixels,
    die: Cutout,
    at: np.ndarray,
    edge: float,
    turn: float,
    shadow: np.ndarray,
    taken: Mask | None = None,
) -> bool:
    """Lays it on the picture and marks it in `taken`, unless it would cover what is marked there already."""
    left, top = (at - 2 * edge).clip(0).astype(int)
    part = np.s_[top : int(at[1] + 2 * edge), left : int(at[0] + 2 * edge)]
    middle, size = ((len(die.mask) - 1) / 2,) * 2, picture[part].shape[1::-1]
    matrix = placing(middle, at - (left, top), edge / CUT_EDGE, turn, mirror=False)
    mask = cv2.warpAffine(die.mask, matrix, size)
    if taken is not None and (taken[part] * mask).sum() > MOST_OVERLAP * edge**2:
        return False
    smooth = cv2.GaussianBlur(die.pixels, (0, 0), max(0.3, 0.4 * CUT_EDGE / edge))
    shaded = laid(picture[part], cv2.warpAffine(smooth, matrix, size), mask, shadow)
    if taken is not None:  # Its shadow falls on the table, and not on the dice beside it.
        others = (taken[part] * (1 - mask))[..., None]
        shaded = np.asarray(shaded + (picture[part] - shaded.astype(np.float32)) * others, np.uint8)
        taken[part] = np.maximum(taken[part], mask)
    picture[part] = shaded
    return True
