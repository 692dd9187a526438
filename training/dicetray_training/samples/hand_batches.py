"""Small whole pictures for the hand network: real hands, bent and relit, on tables that pass for skin."""

from collections.abc import Sequence

import cv2
import numpy as np

from dicetray_models import HANDS_STRIDE
from dicetray_training.samples.augment import recolour, sensor
from dicetray_training.samples.batches import Batch
from dicetray_training.samples.cutouts import ARM, Cutout, Mask, dressed, laid, placing
from dicetray_training.samples.stored import View
from dicetray_training.scenes import colours, floors
from dicetray_training.scenes.colours import Rng, between
from dicetray_training.scenes.scene import Pixels

SIDE = 96
SIZE = (SIDE, SIDE)
SHRINK = 0.4
"""Hands are dressed once and kept this small, which is near the size at which they are drawn."""
_Y, _X = np.mgrid[:SIDE, :SIDE].astype(np.float32)


def wardrobe(rng: Rng, hands: Sequence[Cutout], count: int) -> list[Cutout]:
    """The same few hands in many skins, gloves and sleeves."""
    chosen = [hands[n] for n in rng.integers(len(hands), size=count)]
    layers = [(dressed(rng, hand), hand.mask) for hand in chosen]
    small = [Cutout(_shrunk(pixels, SHRINK), _shrunk(mask, SHRINK)) for pixels, mask in layers]
    return [_gloved(rng, hand) if rng.random() < 0.25 else hand for hand in small]


def _gloved(rng: Rng, hand: Cutout) -> Cutout:
    """A glove is thicker than the hand, and hides its creases and nails. The thickest is a mitten."""
    thickness = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(between(rng, 2, 14)),) * 2)
    mask = np.asarray(cv2.dilate(hand.mask, thickness), np.float32)
    cloth = floors.pattern(str(rng.choice(["felt", "tweed", "weave"])), int(rng.integers(20)))[..., :1]
    knit = cv2.resize(cloth, mask.shape[::-1], interpolation=cv2.INTER_AREA) / 255
    shade = (1 - between(rng, 0.02, 0.6) * knit) * cv2.blur(mask, (9, 9)) ** rng.uniform(0, 1.2)
    return Cutout(np.asarray(255 * colours.paint(rng) * shade[..., None], np.uint8), mask)


def _with_long_shadows(rng: Rng, picture: Pixels) -> Pixels:
    """Under a low lamp, dice cast shadows that have the shape of fingers."""
    side, turn = int(between(rng, 3, 14)), rng.uniform(0, 7)
    cast = (side * between(rng, 1, 6) * np.array([np.cos(turn), np.sin(turn)])).astype(int)
    places, shadows = rng.integers(8, SIDE - 8, (rng.integers(1, 7), 2)), np.zeros(SIZE, np.float32)
    for place in places:
        cv2.line(shadows, place.tolist(), (place + cast).tolist(), 1, side)
    shade = 1 - rng.uniform(0.2, 0.8) * cv2.blur(shadows, (int(rng.integers(1, 5)),) * 2)
    picture, colour = np.asarray(picture * shade[..., None], np.uint8), (255 * colours.paint(rng)).tolist()
    for place in places:
        corners = cv2.boxPoints((place.tolist(), (side, side), rng.uniform(0, 90)))
        cv2.fillPoly(picture, [corners.astype(np.int32)], colour, cv2.LINE_AA)
    return picture


def _shrunk(layer: np.ndarray, zoom: float) -> np.ndarray:
    return np.asarray(cv2.resize(layer, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA))


def small_ground(view: View) -> Cutout:
    """A view as the hand network would see it, with the mask of any hand that was rendered in it."""
    pixels = _shrunk(view.pixels, 1.4 * SIDE / min(view.pixels.shape[:2]))
    return Cutout(pixels, np.asarray(cv2.resize(view.hand, pixels.shape[1::-1]) / 255, np.float32))


def _clouds(rng: Rng, cells: int) -> Mask:
    grid = rng.standard_normal((cells, cells), dtype=np.float32)
    return np.asarray(cv2.resize(grid, SIZE, interpolation=cv2.INTER_CUBIC), np.float32)


def _crop(rng: Rng, ground: Cutout) -> tuple[Pixels, Mask]:
    height, width = ground.mask.shape
    side = int(min(height, width) * rng.uniform(0.55, 1))
    top, left, quarters = (
        rng.integers(height - side + 1),
        rng.integers(width - side + 1),
        int(rng.integers(4)),
    )
    pixels, mask = (
        cv2.resize(np.rot90(layer[top : top + side, left : left + side], quarters), SIZE)
        for layer in (ground.pixels, ground.mask)
    )
    return np.asarray(pixels, np.uint8), np.asarray(mask, np.float32)


def _plain(rng: Rng) -> Pixels:
    """Smooth and unevenly lit, and as often as not the colour of skin."""
    colour = colours.skin(rng) if rng.random() < 0.5 else colours.paint(rng)
    light = np.exp(_clouds(rng, 2) * between(rng, 0.03, 0.35) + _clouds(rng, 7) * between(rng, 0.005, 0.08))
    return np.asarray((light[..., None] * (255 * colour).astype(np.float32)).clip(0, 255), np.uint8)


def _shape(rng: Rng) -> Mask:
    """A table's edge, a mat, a rim or a cup."""
    middle, turn = (
        rng.uniform(0, SIDE, 2).tolist(),
        rng.choice([0, 90, 180]) + rng.normal(0, rng.choice([3, 40])),
    )
    mask = np.zeros(SIZE, np.uint8)
    if rng.random() < 0.2:
        cv2.ellipse(mask, (middle, [between(rng, 14, 90)] * 2, 0), 255, cv2.FILLED, cv2.LINE_AA)
    else:
        corners = cv2.boxPoints((middle, (between(rng, 40, 300), between(rng, 10, 150)), turn))
        cv2.fillPoly(mask, [corners.astype(np.int32)], 255, cv2.LINE_AA)
    return np.asarray(mask / 255, np.float32)


def _posed(rng: Rng, hand: Cutout) -> tuple[np.ndarray, Mask]:
    """Bent, squeezed, and lit from one side as a rounded thing would be."""
    palm, zoom = (SHRINK * (ARM + 150), len(hand.mask) / 2), between(rng, 0.4, 1.7)
    matrix = placing(palm, rng.uniform(-0.03, 1.03, 2) * SIDE, zoom, rng.uniform(0, 7), rng.random() < 0.5)
    (a, b, c), (d, e, f) = cv2.invertAffineTransform(matrix).tolist()
    bend, narrow = rng.uniform(0, 6), between(rng, 0.85, 1.5)
    x = a * _X + b * _Y + c + bend * _clouds(rng, 3)
    y = (d * _X + e * _Y + f - palm[1]) * narrow + palm[1] + bend * _clouds(rng, 3)
    pixels, mask = (cv2.remap(layer, x, y, cv2.INTER_LINEAR) for layer in (hand.pixels, hand.mask))
    if rng.random() < 0.3:  # This takes off the photo's dark rim.
        pixels = cv2.dilate(pixels, np.ones((3, 3)))
    reach = 2 * int(zoom * rng.uniform(2, 9)) + 1
    slope = np.roll(cv2.blur(mask, (reach, reach)), rng.integers(-reach // 2, reach // 2 + 1, 2), (0, 1))
    light = (0.15 + 0.85 * slope) ** rng.uniform(0, 1.3) * rng.uniform(0.9, 1.25)
    light = light * np.exp(
        _clouds(rng, 7) * rng.uniform(0, 0.25) + _clouds(rng, 32) * between(rng, 0.01, 0.14)
    )
    return pixels * light.astype(np.float32)[..., None], np.asarray(mask, np.float32)


def _picture(
    rng: Rng, ground: Cutout, bare: Sequence[Cutout], hands: Sequence[Cutout]
) -> tuple[Pixels, Mask]:
    picture, truth = _crop(rng, ground)
    if not truth.any():
        picture = _plain(rng) if rng.random() < 0.25 else picture
        for _ in range(rng.choice(3, p=[0.45, 0.4, 0.15])):
            other = _plain(rng) if rng.random() < 0.55 else _crop(rng, bare[int(rng.integers(len(bare)))])[0]
            picture = laid(picture, other, _shape(rng), np.array([1, 1, 1, rng.uniform(0, 0.4)]))
        picture = _with_long_shadows(rng, picture) if rng.random() < 0.25 else picture
    for _ in range(rng.choice(3, p=[0.75, 0.25, 0] if truth.any() else [0.2, 0.7, 0.1])):
        pixels, mask = _posed(rng, hands[int(rng.integers(len(hands)))])
        shadow = np.array([*rng.normal(0, 9, 2), between(rng, 1, 7), rng.uniform(0, 0.7)])
        if rng.random() < 0.12:  # Only its shadow is in view.
            pixels = picture * np.float32(1 - shadow[3])
            picture = laid(picture, pixels, np.asarray(cv2.blur(mask, (5, 5))), np.zeros(4))
            continue
        for x, y in rng.integers(SIDE, size=(12 * (rng.random() < 0.4), 2)):  # It holds dice, or wears rings.
            pixels[y : y + 5, x : x + 5] = 255 * colours.paint(rng)
        if rng.random() < 0.3:  # It is moving.
            smear = (int(rng.integers(2, 8)), 1)[:: rng.choice([-1, 1])]
            pixels, mask = cv2.blur(pixels, smear), np.asarray(cv2.blur(mask, smear))
        picture, truth = laid(picture, pixels, mask, shadow), np.maximum(truth, mask)
    if rng.random() < 0.2:  # The light is dim.
        picture = np.asarray(cv2.convertScaleAbs(picture, alpha=rng.uniform(0.3, 0.7)), np.uint8)
    picture = sensor(
        rng, recolour(rng, picture, rng.random() < 0.2), rng.uniform(0, 0.6), between(rng, 0.3, 3)
    )
    cells = (SIDE // HANDS_STRIDE,) * 2
    return picture, np.asarray(cv2.resize(truth, cells, interpolation=cv2.INTER_AREA), np.float32)


def hand_batch(rng: Rng, grounds: Sequence[Cutout], bare: Sequence[Cutout], hands: Sequence[Cutout]) -> Batch:
    """A picture for each of `grounds`. Parts are covered with pieces of `bare`, which show no hand."""
    pictures, masks = zip(*(_picture(rng, ground, bare, hands) for ground in grounds), strict=True)
    return {"pictures": np.stack(pictures), "target": np.stack(masks)}
