"""Hands for the hand network's examples: the same few in many skins, gloves, sleeves and poses."""

from collections.abc import Sequence

import cv2
import numpy as np

from dicetray_training.samples.augment import clouds
from dicetray_training.samples.cutouts import ARM, Cutout, Mask, dressed, placing
from dicetray_training.scenes import colours, floors
from dicetray_training.scenes.colours import Rng, between

SHRINK = 0.4
"""Hands are dressed once and kept this small, which is near the size at which they are drawn."""
PALM = SHRINK * (ARM + 150)
GLOVED, WITH_A_CUP, REACHING_IN = 0.25, 0.12, 0.55


def shrunk(layer: np.ndarray, zoom: float) -> np.ndarray:
    return np.asarray(cv2.resize(layer, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA))


def wardrobe(rng: Rng, hands: Sequence[Cutout], count: int) -> list[Cutout]:
    chosen = [hands[n] for n in rng.integers(len(hands), size=count)]
    small = [Cutout(shrunk(dressed(rng, hand), SHRINK), shrunk(hand.mask, SHRINK)) for hand in chosen]
    small = [_gloved(rng, hand) if rng.random() < GLOVED else hand for hand in small]
    return [_with_a_cup(rng, hand) if rng.random() < WITH_A_CUP else hand for hand in small]


def _gloved(rng: Rng, hand: Cutout) -> Cutout:
    """A glove is thicker than the hand, and hides its creases and nails. The thickest is a mitten."""
    thickness = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(between(rng, 2, 14)),) * 2)
    mask = np.asarray(cv2.dilate(hand.mask, thickness), np.float32)
    cloth = floors.pattern(str(rng.choice(["felt", "tweed", "weave"])), int(rng.integers(20)))[..., :1]
    knit = cv2.resize(cloth, mask.shape[::-1], interpolation=cv2.INTER_AREA) / 255
    shade = (1 - between(rng, 0.02, 0.6) * knit) * cv2.blur(mask, (9, 9)) ** rng.uniform(0, 1.2)
    return Cutout(np.asarray(255 * colours.paint(rng) * shade[..., None], np.uint8), mask)


def _with_a_cup(rng: Rng, hand: Cutout) -> Cutout:
    """It is under the hand, and seen from above or from its side."""
    middle, radius = np.array([PALM + rng.uniform(-15, 25), len(hand.mask) / 2]), rng.uniform(18, 30)
    half = rng.normal(0, 12, 2) * (rng.random() < 0.5)
    rim, foot = ((middle + way * half).astype(int).tolist() for way in (-1, 1))
    cup = cv2.line(np.zeros_like(hand.mask), rim, foot, 1, int(2 * radius))
    pixels = np.where(hand.mask[..., None] > 0.5, hand.pixels, 255 * colours.paint(rng))
    return Cutout(pixels.astype(np.uint8), np.maximum(hand.mask, cup))


def _placing(rng: Rng, hand: Cutout, zoom: float, side: int) -> np.ndarray:
    """Anywhere, or reaching in over an edge, so that perhaps only the fingertips show."""
    axis, mirror = len(hand.mask) / 2, rng.random() < 0.5
    if rng.random() > REACHING_IN:
        return placing((PALM, axis), rng.uniform(-0.03, 1.03, 2) * side, zoom, rng.uniform(0, 7), mirror)
    inward = rng.integers(4) * np.pi / 2
    turn, tip = inward + rng.normal(0, 0.45), np.flatnonzero(hand.mask.max(0) > 0.5)[-1]
    over = side * (complex(-0.5, rng.uniform(-0.45, 0.45)) * np.exp(1j * inward) + 0.5 + 0.5j)
    at = over + side * between(rng, 0.08, 0.8) * np.exp(1j * turn)
    return placing((tip, axis), np.array([at.real, at.imag]), zoom, turn, mirror)


def posed(rng: Rng, hand: Cutout, side: int) -> tuple[np.ndarray, Mask]:
    """In a square picture: bent, squeezed, and lit from one side as a rounded thing would be."""

    def cloud(cells: int) -> Mask:
        return np.asarray(clouds(rng, cells, (side, side)), np.float32)

    zoom, axis = between(rng, 0.35, 1.7), len(hand.mask) / 2
    (a, b, c), (d, e, f) = cv2.invertAffineTransform(_placing(rng, hand, zoom, side)).tolist()
    bend, narrow = rng.uniform(0, 6), between(rng, 0.85, 1.5)
    rows, columns = np.indices((side, side), np.float32)
    x = a * columns + b * rows + c + bend * cloud(3)
    y = (d * columns + e * rows + f - axis) * narrow + axis + bend * cloud(3)
    pixels, mask = (cv2.remap(layer, x, y, cv2.INTER_LINEAR) for layer in (hand.pixels, hand.mask))
    if rng.random() < 0.3:  # This takes off the photo's dark rim.
        pixels = cv2.dilate(pixels, np.ones((3, 3)))
    reach = 2 * int(zoom * rng.uniform(2, 9)) + 1
    slope = np.roll(cv2.blur(mask, (reach, reach)), rng.integers(-reach // 2, reach // 2 + 1, 2), (0, 1))
    light = (0.15 + 0.85 * slope) ** rng.uniform(0, 1.3) * rng.uniform(0.9, 1.25)
    light = light * np.exp(cloud(7) * rng.uniform(0, 0.25) + cloud(32) * between(rng, 0.01, 0.14))
    return pixels * light.astype(np.float32)[..., None], np.asarray(mask, np.float32)
