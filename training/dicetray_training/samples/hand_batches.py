"""Pairs of small pictures for the hand network: a table now, and as it was a while ago."""

from collections.abc import Sequence

import cv2
import numpy as np

from dicetray_models import HANDS_STRIDE
from dicetray_training.samples.augment import clouds, dimmed, recolour, sensor, unevenly_lit
from dicetray_training.samples.cutouts import ARM, Cutout, Mask, dressed, laid, placing
from dicetray_training.samples.sampling import Batch, drawn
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
    """Under a low lamp, dice cast shadows that have the shape of fingers, and often come from the edge."""
    side, turn = int(rng.uniform(3, 12) if rng.random() < 0.4 else rng.uniform(12, 30)), rng.uniform(0, 7)
    cast = (side * rng.uniform(0.3, 5) * np.array([np.cos(turn), np.sin(turn)])).astype(int)
    places = rng.normal(rng.uniform(0, SIDE, 2), side * between(rng, 1, 4), (rng.integers(1, 7), 2))
    places, shadows = places.astype(int), np.zeros(SIZE, np.float32)
    for place in places:
        cv2.line(shadows, place.tolist(), (place + cast).tolist(), 1, int(side * rng.uniform(0.9, 1.3)))
    # What light is left has bounced off the room and the dice, so it has their colour.
    left = between(rng, 0.04, 0.8) ** np.exp(rng.normal(0, 0.2, 3))
    soft = cv2.blur(shadows, (int(rng.integers(1, 5)),) * 2)[..., None]
    picture = np.asarray(picture * (1 - (1 - left) * soft), np.uint8)
    colour = 255 * (colours.skin(rng) if rng.random() < 0.4 else colours.paint(rng))
    for place in places:
        picture = _with_a_die(rng, picture, place, side, colour)
    return picture


def _with_a_die(rng: Rng, picture: Pixels, place: np.ndarray, side: int, colour: np.ndarray) -> Pixels:
    """At this size a rounded square with dots will do."""
    corners = cv2.boxPoints((place.tolist(), (side, side * rng.uniform(1, 1.25)), rng.uniform(0, 180)))
    square = cv2.fillPoly(np.zeros(SIZE, np.float32), [corners.astype(np.int32)], 1)
    rounded = (4 * cv2.blur(square, (1 + int(side * rng.uniform(0, 0.5)),) * 2) - 1.5).clip(0, 1)
    light = np.exp(rng.uniform(0, 0.3) * _clouds(rng, 2 + SIDE // side))
    radius = round(side * rng.uniform(0.06, 0.12))
    for pip in place + rng.uniform(-0.3, 0.3, (rng.integers(7), 2)) * side:
        cv2.circle(light, pip.astype(int).tolist(), radius, 0.15 if colour.mean() > 90 else 4, -1)
    return laid(picture, colour * light[..., None], rounded, np.zeros(4))


def _shrunk(layer: np.ndarray, zoom: float) -> np.ndarray:
    return np.asarray(cv2.resize(layer, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA))


def real_ground(photo: Pixels) -> list[Cutout]:
    """A photo with no hand in it, as a scene of one frame."""
    pixels = _shrunk(photo, 1.5 * SIDE / min(photo.shape[:2]))
    return [Cutout(pixels, np.zeros(pixels.shape[:2], np.float32))]


def _clouds(rng: Rng, cells: int) -> Mask:
    return np.asarray(clouds(rng, cells, SIZE), np.float32)


def _framed(rng: Rng, now: Cutout, before: Cutout) -> tuple[Pixels, Pixels, Mask]:
    """The same part of both, unless the camera is held in a hand and has drifted."""
    height, width = now.mask.shape
    side = min(height, width) * rng.uniform(0.6, 1)
    middle = np.array([rng.uniform(side / 2, length - side / 2) for length in (width, height)])
    turn, mirror = rng.integers(4) * np.pi / 2, rng.random() < 0.5
    drift = between(rng, 0.2, 12) * (rng.random() < 0.45)
    at, off = np.full(2, SIDE / 2), rng.normal(0, drift, 4)
    own = placing(middle.tolist(), at, SIDE / side, turn, mirror)
    drifted = placing(
        middle.tolist(), at + off[:2], SIDE / side * np.exp(off[2] / 150), turn + off[3] / 150, mirror
    )
    picture, backdrop, mask = (
        np.asarray(cv2.warpAffine(layer, matrix, SIZE, borderMode=cv2.BORDER_REFLECT))
        for layer, matrix in ((now.pixels, own), (before.pixels, drifted), (now.mask, own))
    )
    return np.asarray(picture, np.uint8), np.asarray(backdrop, np.uint8), np.asarray(mask, np.float32)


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


def _with_a_hand(rng: Rng, picture: Pixels, hands: Sequence[Cutout]) -> tuple[Pixels, Mask]:
    pixels, mask = _posed(rng, hands[int(rng.integers(len(hands)))])
    shadow = np.array([*rng.normal(0, 9, 2), between(rng, 1, 7), rng.uniform(0, 0.75)])
    if rng.random() < 0.2:  # Only its shadow is in view, in the colour of what other light there is.
        pixels = picture * ((1 - shadow[3]) * np.exp(rng.normal(0, 0.06, 3))).astype(np.float32)
        soft = np.asarray(cv2.blur(mask, (int(between(rng, 2, 15)),) * 2))
        return laid(picture, pixels, soft, np.zeros(4)), np.zeros_like(mask)
    for x, y in rng.integers(SIDE, size=(12 * (rng.random() < 0.4), 2)):  # It holds dice, or wears rings.
        pixels[y : y + 5, x : x + 5] = 255 * colours.paint(rng)
    if rng.random() < 0.3:  # It is moving.
        smear = (int(rng.integers(2, 10)), 1)[:: rng.choice([-1, 1])]
        pixels, mask = cv2.blur(pixels, smear), np.asarray(cv2.blur(mask, smear))
    return laid(picture, pixels, mask, shadow), mask


def _pair(rng: Rng, frames: Sequence[Cutout], hands: Sequence[Cutout]) -> tuple[Pixels, Mask]:
    """The picture and its backdrop as six channels, and where a hand is in the picture."""
    now = int(rng.integers(len(frames)))
    others = [n for n in range(len(frames)) if n != now and (n < 2 or rng.random() < 0.2)] or [now]
    picture, backdrop, truth = _framed(rng, frames[now], frames[rng.choice(others)])
    if len(frames) == 1 and rng.random() < 0.3:  # So the photo's real dice and real shadows are new.
        backdrop = np.asarray(cv2.medianBlur(backdrop, 2 * int(rng.integers(8, 30)) + 1), np.uint8)
    if not truth.any() and rng.random() < (0.6 if len(frames) == 1 else 0.2):
        picture = _with_long_shadows(rng, picture)
        backdrop = _with_long_shadows(rng, backdrop) if rng.random() < 0.4 else backdrop
    for _ in range(rng.choice(3, p=[0.8, 0.2, 0] if truth.any() else [0.35, 0.58, 0.07])):
        picture, mask = _with_a_hand(rng, picture, hands)
        truth = np.maximum(truth, mask)
    if rng.random() < 0.15:
        backdrop = _with_a_hand(rng, backdrop, hands)[0]
    if rng.random() < 0.3:  # The camera's automatic exposure answers whatever came into view.
        gain = np.exp(rng.normal(0, 0.15) + rng.normal(0, 0.04, 3))
        picture = np.asarray(cv2.transform(picture, np.diag(gain)), np.uint8)
    both = np.vstack([unevenly_lit(rng, picture) if rng.random() < 0.15 else picture, backdrop])
    both = recolour(rng, dimmed(rng, both) if rng.random() < 0.2 else both, rng.random() < 0.3)
    both = sensor(rng, both, rng.uniform(0, 0.6), between(rng, 0.3, 3))
    cells = (SIDE // HANDS_STRIDE,) * 2
    small = np.asarray(cv2.resize(truth, cells, interpolation=cv2.INTER_AREA), np.float32)
    return np.dstack([both[:SIDE], both[SIDE:]]), small


def hand_batch(rng: Rng, scenes: Sequence[Sequence[Cutout]], count: int, hands: Sequence[Cutout]) -> Batch:
    """Pairs from the scenes' frames, with some of `hands` laid over them."""
    is_photo = np.array([len(frames) == 1 for frames in scenes])
    chosen = drawn(rng, [(~is_photo, 20), (is_photo, 12)], np.ones(len(scenes)), count)
    pictures, masks = zip(*(_pair(rng, scenes[n], hands) for n in chosen), strict=True)
    return {"pictures": np.stack(pictures), "target": np.stack(masks, dtype=np.float16)}
