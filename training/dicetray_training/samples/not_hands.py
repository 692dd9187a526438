"""What comes and goes on a table, and must not be taken for a hand: dice, and shadows."""

import cv2
import numpy as np

from dicetray_training.samples.augment import clouds
from dicetray_training.samples.cutouts import laid
from dicetray_training.scenes import colours
from dicetray_training.scenes.colours import Rng, between
from dicetray_training.scenes.scene import Pixels


def _shaded(rng: Rng, picture: Pixels, shadow: np.ndarray, darkest: float, tint: float) -> Pixels:
    """What light is left has bounced off the room and the dice, so it has their colour."""
    left = (between(rng, darkest, 0.8) ** np.exp(rng.normal(0, tint, 3))).astype(np.float32)
    return np.asarray(picture * (1 - (1 - left) * shadow[..., None]), np.uint8)


def with_dice(rng: Rng, picture: Pixels, middle: np.ndarray, side: int) -> Pixels:
    """Under a low lamp, dice cast shadows that have the shape of fingers, and often come from the edge."""
    turn, shadows = rng.uniform(0, 7), np.zeros(picture.shape[:2], np.float32)
    cast = (side * between(rng, 0.3, 5) * np.array([np.cos(turn), np.sin(turn)])).astype(int)
    places = rng.normal(middle, side * between(rng, 0.8, 4), (rng.integers(1, 7), 2)).astype(int)
    for place in places:
        cv2.line(shadows, place.tolist(), (place + cast).tolist(), 1, int(side * rng.uniform(0.9, 1.3)))
    picture = _shaded(rng, picture, cv2.blur(shadows, (int(rng.integers(1, 5)),) * 2), 0.06, 0.12)
    colour = 255 * (colours.skin(rng) if rng.random() < 0.4 else colours.paint(rng))
    smear = (int(rng.integers(1, side + 3)), 1)[:: rng.choice([-1, 1])] if rng.random() < 0.3 else (1, 1)
    for place in places:
        picture = with_a_die(rng, picture, place, side, colour, smear)
    return picture


def with_a_die(
    rng: Rng, picture: Pixels, place: np.ndarray, side: int, colour: np.ndarray, smear: tuple[int, ...]
) -> Pixels:
    """At this size a rounded square with dots will do."""
    size = picture.shape[:2]
    corners = cv2.boxPoints((place.tolist(), (side, side * rng.uniform(1, 1.25)), rng.uniform(0, 180)))
    square = cv2.fillPoly(np.zeros(size, np.float32), [corners.astype(np.int32)], 1)
    rounded = (4 * cv2.blur(square, (1 + int(side * rng.uniform(0, 0.5)),) * 2) - 1.5).clip(0, 1)
    light = np.exp(rng.uniform(0, 0.3) * clouds(rng, 2 + len(picture) // side, size)).astype(np.float32)
    radius = round(side * rng.uniform(0.06, 0.12))
    for pip in place + rng.uniform(-0.3, 0.3, (rng.integers(7), 2)) * side:
        cv2.circle(light, pip.astype(int).tolist(), radius, 0.15 if colour.mean() > 90 else 4, -1)
    pixels = colour.astype(np.float32) * cv2.blur(light, smear)[..., None]
    return laid(picture, pixels, cv2.blur(rounded, smear), np.zeros(4))


def under_a_shadow(rng: Rng, now: Pixels, before: Pixels) -> tuple[Pixels, Pixels]:
    """Someone leans over the table or walks past it, so that their shadow has moved, come or gone."""
    side = len(now)
    middle, axes = rng.uniform(0, side, 2), side * np.array([between(rng, 0.15, 0.8), between(rng, 0.6, 4)])
    turn, blur = rng.uniform(0, 180), (int(between(rng, 1, 16)),) * 2
    shadows = []
    for at in rng.permutation([middle, rng.normal(middle, side * between(rng, 0.03, 1.5))]):
        shadow = cv2.ellipse(np.zeros((side, side), np.float32), (at.tolist(), axes.tolist(), turn), 1, -1)
        shadows.append(cv2.blur(shadow, blur))
    both = _shaded(rng, np.vstack([now, before]), np.vstack(shadows), 0.3, 0.1)
    return both[:side], both[side:]
