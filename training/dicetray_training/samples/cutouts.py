"""Real hands and real dice, cut out of their photos and laid on other tables."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from dicetray_training.samples.stored import CLASSES, STORED_PIXELS, STORED_SPAN, TRUE_DIE, View, labelled
from dicetray_training.scenes import colours, floors
from dicetray_training.scenes.colours import Rng, between
from dicetray_training.scenes.scene import Pixels
from dicetray_vision.closeups import close_up

Mask = NDArray[np.float32]
EDGE = STORED_PIXELS / STORED_SPAN
"""A die's edge in a stored close-up, in pixels."""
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


def cut_die(sample: np.void) -> Cutout:
    """From the close-up of a die that lies alone."""
    pixels, middle = np.ascontiguousarray(sample["pixels"]), (STORED_PIXELS // 2,) * 2
    parts = np.full(pixels.shape[:2], cv2.GC_BGD, np.uint8)
    for edges, part in ((1.1, cv2.GC_PR_BGD), (0.7, cv2.GC_PR_FGD), (0.5, cv2.GC_FGD)):
        cv2.circle(parts, middle, int(edges * EDGE), part, cv2.FILLED)
    cv2.setRNGSeed(0)
    cv2.grabCut(pixels, parts, (0, 0, 0, 0), np.zeros((1, 65)), np.zeros((1, 65)), 1, cv2.GC_INIT_WITH_MASK)
    outline = cv2.convexHull(_largest_part(parts & 1))
    return Cutout(pixels, _filled(outline, pixels.shape), CLASSES[sample["label"]["face"]])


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


def collage(rng: Rng, table: Pixels, dice: Sequence[Cutout]) -> tuple[View, list[np.ndarray]]:
    """Real dice on a real table, as a view of half its size and a close-up of each die."""
    size, picture = table.shape[1::-1], table
    edge = between(rng, 24, 70)
    light = np.clip(table.mean((0, 1)) / 120, 0.3, 1.2) ** rng.uniform(0, 0.8)
    shadow = np.array(
        [*rng.normal(0, 0.15 * edge, 2), edge * between(rng, 0.04, 0.25), rng.uniform(0.2, 0.7)]
    )
    places: list[np.ndarray] = []
    faces = []
    for at in rng.uniform(edge, np.subtract(size, edge), (rng.integers(2, 7), 2)):
        if all(np.linalg.norm(at - other) > 1.6 * edge for other in places):
            die, middle = dice[int(rng.integers(len(dice)))], ((STORED_PIXELS - 1) / 2,) * 2
            matrix = placing(middle, at, edge / EDGE, rng.normal(0, 0.2), mirror=False)
            lit = cv2.transform(die.pixels, np.diag(light))
            pixels, mask = (cv2.warpAffine(layer, matrix, size) for layer in (lit, die.mask))
            picture = laid(picture, pixels, mask, shadow)
            places.append(at)
            faces.append(die.face)
    true_dice = np.array([(x / 2 - 0.25, y / 2 - 0.25, edge / 2, False, False) for x, y in places], TRUE_DIE)
    half = np.asarray(cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8)
    no_hand = np.zeros((half.shape[0] // 4, half.shape[1] // 4), np.uint8)
    close_ups = [
        labelled(close_up(picture, x, y, edge * STORED_SPAN, STORED_PIXELS), face, upright=True)
        for (x, y), face in zip(places, faces, strict=True)
    ]
    return View(half, true_dice, no_hand, upright=True, posed=False), close_ups
