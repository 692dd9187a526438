"""Pairs of small pictures for the hand network: a table now, and as it was a while ago."""

from collections.abc import Sequence

import cv2
import numpy as np

from dicetray_models import HANDS_STRIDE
from dicetray_training.labels import Labelled
from dicetray_training.samples.augment import dimmed, recolour, sensor, unevenly_lit
from dicetray_training.samples.cutouts import Cutout, Mask, laid, placing
from dicetray_training.samples.not_hands import under_a_shadow, with_a_die, with_dice
from dicetray_training.samples.sampling import Batch, drawn
from dicetray_training.samples.small_hands import posed, shrunk
from dicetray_training.scenes import colours
from dicetray_training.scenes.colours import Rng, between
from dicetray_training.scenes.scene import Pixels
from dicetray_training.sources import pixels_of

SIDE = 96
SIZE = (SIDE, SIDE)
Frames = Sequence[Cutout]
"""Of one table. The first two have no hand."""


def real_ground(photo: Labelled) -> Frames:
    """A photo with no hand, and the same with its dice painted out, so that real dice are new in it."""
    pixels = pixels_of(photo)
    zoom = 1.5 * SIDE / min(pixels.shape[:2])
    pixels = shrunk(pixels, zoom)
    dice = np.zeros(pixels.shape[:2], np.uint8)
    for left, top, right, bottom in (zoom * np.array(box[:4]) for box in photo.boxes):
        cv2.circle(dice, (int(left + right) // 2, int(top + bottom) // 2), int(1.2 * (right - left)), 1, -1)
    bare = np.asarray(cv2.inpaint(pixels, dice, 2, cv2.INPAINT_TELEA), np.uint8)
    return [Cutout(each, np.zeros(dice.shape, np.float32)) for each in (pixels, bare)]


def _is_a_photo(frames: Frames) -> bool:
    """A rendered scene also has frames with a hand."""
    return len(frames) == 2


def _framed(rng: Rng, now: Cutout, before: Cutout) -> tuple[Pixels, Pixels, Mask]:
    """The same part of both, unless the camera is held in a hand and has drifted."""
    height, width = now.mask.shape
    side = min(height, width) * rng.uniform(0.6, 1)
    middle = np.array([rng.uniform(side / 2, length - side / 2) for length in (width, height)])
    turn, mirror = rng.integers(4) * np.pi / 2, rng.random() < 0.5
    drift = between(rng, 0.2, 24) * (rng.random() < 0.5)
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


def _somewhere_on(rng: Rng, mask: np.ndarray) -> np.ndarray:
    places = np.argwhere(mask >= mask.max() / 2)
    return np.asarray(places[rng.integers(len(places)), ::-1])


def _with_a_hand(rng: Rng, now: Pixels, before: Pixels, hand: Cutout) -> tuple[Pixels, Pixels, Mask]:
    """Both pictures, and where the hand is in the first."""
    pixels, mask = posed(rng, hand, SIDE)
    shadow = np.array([*rng.normal(0, 9, 2), between(rng, 1, 7), rng.uniform(0, 0.75)])
    if rng.random() < 0.12:  # Only its shadow is in view, in the colour of what other light there is.
        pixels = now * ((1 - shadow[3]) * np.exp(rng.normal(0, 0.06, 3))).astype(np.float32)
        soft = np.asarray(cv2.blur(mask, (int(between(rng, 2, 15)),) * 2))
        return laid(now, pixels, soft, np.zeros(4)), before, np.zeros_like(mask)
    if mask.any() and rng.random() < 0.1:  # It has nearly the table's colour.
        own = np.average(pixels, (0, 1), np.dstack([mask] * 3)) + 1
        pixels *= (now.mean((0, 1)) / own * np.exp(rng.normal(0, 0.25) + rng.normal(0, 0.08, 3))).clip(0, 6)
    pixels *= between(rng, 0.25, 1) if rng.random() < 0.2 else 1
    die_side = int(between(rng, 3, 12))
    if rng.random() < 0.35:  # It has just let go of dice, or comes for them.
        now = with_dice(rng, now, _somewhere_on(rng, mask), die_side)
    if rng.random() < 0.12:  # It was there before, and has moved a little.
        moved = np.column_stack([np.eye(2), rng.uniform(2, 9, 2) * rng.choice([-1, 1], 2)])
        then, where = (
            cv2.warpAffine(each, moved, SIZE, borderMode=cv2.BORDER_REPLICATE) for each in (pixels, mask)
        )
        before = laid(before, then, where, shadow)
    if rng.random() < 0.35:  # It shows dice on its palm.
        colour, pixels = 255 * colours.paint(rng), pixels.clip(0, 255).astype(np.uint8)
        depth = cv2.distanceTransform((mask > 0.5).astype(np.uint8), cv2.DIST_L2, 3)
        for place in rng.normal(_somewhere_on(rng, depth**3), 0.8 * die_side, (rng.integers(1, 6), 2)):
            pixels = with_a_die(rng, pixels, place, die_side, colour, (1, 1))
    if rng.random() < 0.4:  # It is moving.
        smear = (int(rng.integers(2, 20)), int(between(rng, 1, 14)))[:: rng.choice([-1, 1])]
        pixels, mask = cv2.blur(pixels, smear), np.asarray(cv2.blur(mask, smear))
    return laid(now, pixels, mask, shadow), before, mask


def _tables(rng: Rng, frames: Frames) -> tuple[Pixels, Pixels, Mask]:
    """Now and before, with other dice, and where the scene's own hand is now."""
    # What has been painted out of a photo looks like a blurred hand, so it serves only as a backdrop.
    now = 0 if _is_a_photo(frames) else int(rng.integers(len(frames)))
    others = [n for n in range(len(frames)) if n != now and (n < 2 or rng.random() < 0.2)]
    picture, backdrop, truth = _framed(rng, frames[now], frames[rng.choice(others)])
    if _is_a_photo(frames) and rng.random() < 0.15:  # Everything in it is new, and none of that is a hand.
        backdrop = np.asarray(cv2.medianBlur(backdrop, 2 * int(rng.integers(8, 30)) + 1), np.uint8)
    side = int(between(rng, 3, 30))
    if not truth.any() and rng.random() < 0.3:
        picture = with_dice(rng, picture, rng.uniform(0, SIDE, 2), side)
    if rng.random() < 0.15:
        backdrop = with_dice(rng, backdrop, rng.uniform(0, SIDE, 2), side)
    return picture, backdrop, truth


def _pair(rng: Rng, frames: Frames, hands: Sequence[Cutout]) -> tuple[Pixels, Mask]:
    """The picture and its backdrop as six channels, and where a hand is in the picture."""
    picture, backdrop, truth = _tables(rng, frames)
    first, *others = (hands[n] for n in rng.integers(len(hands), size=3))
    if rng.random() < 0.15:
        backdrop = _with_a_hand(rng, backdrop, backdrop, first)[0]
    if rng.random() < 0.02:  # What has not changed is part of the table, even if it looks like a hand.
        picture, truth = backdrop, np.zeros_like(truth)
    is_shaded, is_over_the_hand = rng.random() < 0.2, rng.random() < 0.5
    if is_shaded and not is_over_the_hand:
        picture, backdrop = under_a_shadow(rng, picture, backdrop)
    for hand in others[: rng.choice(3, p=[0.85, 0.15, 0] if truth.any() else [0.32, 0.62, 0.06])]:
        picture, backdrop, mask = _with_a_hand(rng, picture, backdrop, hand)
        truth = np.maximum(truth, mask)
    if is_shaded and is_over_the_hand:
        picture, backdrop = under_a_shadow(rng, picture, backdrop)
    cells = (SIDE // HANDS_STRIDE,) * 2
    small = np.asarray(cv2.resize(truth, cells, interpolation=cv2.INTER_AREA), np.float32)
    return _filmed(rng, picture, backdrop), small


def _filmed(rng: Rng, picture: Pixels, backdrop: Pixels) -> Pixels:
    if rng.random() < 0.3:  # The camera's exposure answers whatever came into view, or a lamp is switched.
        gain = np.exp(between(rng, 0.7, 3.5) * (rng.normal(0, 0.15) + rng.normal(0, 0.04, 3)))
        picture = np.asarray(cv2.transform(picture, np.diag(gain.clip(0.35, 2.2))), np.uint8)
    both = np.vstack([unevenly_lit(rng, picture) if rng.random() < 0.15 else picture, backdrop])
    both = recolour(rng, dimmed(rng, both) if rng.random() < 0.2 else both, rng.random() < 0.3)
    both = sensor(rng, both, rng.uniform(0, 0.6), between(rng, 0.3, 3))
    return np.dstack([both[:SIDE], both[SIDE:]])


def hand_batch(rng: Rng, scenes: Sequence[Frames], count: int, hands: Sequence[Cutout]) -> Batch:
    """Pairs from the scenes' frames, with some of `hands` laid over them."""
    is_photo = np.array([_is_a_photo(frames) for frames in scenes])
    chosen = drawn(rng, [(~is_photo, 20), (is_photo, 12)], np.ones(len(scenes)), count)
    pictures, masks = zip(*(_pair(rng, scenes[n], hands) for n in chosen), strict=True)
    return {"pictures": np.stack(pictures), "target": np.stack(masks, dtype=np.float16)}
