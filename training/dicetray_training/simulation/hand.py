"""The players' hand: photographs of a real one or tracings, in any skin, glove or sleeve, with a cup."""

from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from dicetray_training.samples.cutouts import ARM, Cutout, dressed, placing
from dicetray_training.scenes import colours, compose, things
from dicetray_training.scenes.colours import Array, Rng, between
from dicetray_training.scenes.scene import Camera, Pixels

MILLIMETRES = 0.75
"""For each pixel of a cut-out."""
PALM = ARM + 110
SHRINK = 3
"""The hand is drawn so many times coarser than the picture, which makes it that much quicker."""
POSES, TRACED_HANDS = 3, 6
CUP_RADIUS = 46.0


@dataclass(frozen=True)
class Reach:
    """How the hand is held. Lengths are in millimetres."""

    at: Array
    bearing: float = np.pi / 2
    height: float = 30
    pose: int = 0
    cup: bool = False

    @property
    def forward(self) -> Array:
        return np.array([np.cos(self.bearing), np.sin(self.bearing)])


@cache
def _traced(number: int, pose: int) -> Cutout:
    scene, coarse = compose.empty_tray(np.random.default_rng(number)), 3
    hand = things.hand(np.random.default_rng(number), np.array([0, 0, 40.0]), 0, (0.15, 0.6, 1.1)[pose])
    camera = Camera.aimed(2000, 0, 0, 2000 / MILLIMETRES / coarse, 840 // coarse, 240 // coarse)
    camera = replace(camera, middle=(PALM / coarse, camera.middle[1]))
    picture, ids = replace(scene, hand=hand, props=[]).render(camera)
    pixels, mask = (cv2.resize(layer, (840, 240)) for layer in (picture, (ids >= 0).astype(np.float32)))
    return Cutout(np.asarray(pixels, np.uint8), np.asarray(mask, np.float32))


class Hand:
    def __init__(self, rng: Rng, real: tuple[Cutout, ...], camera: Camera, light: float) -> None:
        self._camera = camera
        look, is_real = int(rng.integers(2**31)), bool(real) and rng.random() < 0.6
        self._poses = []
        for pose in range(POSES):
            hand = real[int(rng.integers(len(real)))] if is_real else _traced(look % TRACED_HANDS, pose)
            pixels = dressed(np.random.default_rng(look), hand) * hand.mask[..., None] * light
            layers = np.dstack([pixels, 255 * hand.mask]).clip(0, 255).astype(np.uint8)
            self._poses.append(cv2.resize(layers, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        self._size = rng.uniform(0.85, 1.15)
        self._cup = (255 * light * [colours.wood, colours.black, colours.hsv][rng.integers(3)](rng)).tolist()
        self._shadow = rng.normal(0, 0.35, 2), rng.uniform(0.15, 0.6), int(between(rng, 2, 12))

    def in_picture(self, reach: Reach) -> Array:
        return self._camera.project(np.array([*reach.at, reach.height]))

    def layers(self, reach: Reach, smear: Array) -> tuple[Pixels, Pixels]:
        """How much of the picture it leaves, with its shadow, and what it adds. `smear` is in pixels."""
        camera, at = self._camera, self.in_picture(reach)
        size = camera.width // SHRINK, camera.height // SHRINK
        scale = camera.pixels_per_mm(np.array([*reach.at, reach.height])) / SHRINK
        across, down = self.in_picture(replace(reach, at=reach.at + reach.forward)) - at
        cutout, zoom = self._poses[reach.pose], 2 * MILLIMETRES * scale * self._size
        matrix = placing((PALM / 2, len(cutout) / 2), at / SHRINK, zoom, np.arctan2(down, across), False)
        drawn = cv2.warpAffine(cutout, matrix, size)
        if reach.cup:
            cup = np.zeros_like(drawn)
            cv2.circle(
                cup, (at / SHRINK).astype(int).tolist(), int(CUP_RADIUS * scale), (*self._cup, 255), -1
            )
            drawn = np.where(drawn[..., 3:] > 128, drawn, cup)
        drawn = cv2.blur(drawn, (1 + abs(smear) / SHRINK).astype(int).tolist())
        (slant, depth, softness), alpha = self._shadow, cv2.extractChannel(drawn, 3)
        cast = np.column_stack([np.eye(2), slant * reach.height * scale])
        shadow = cv2.blur(cv2.warpAffine(alpha, cast, size, borderMode=cv2.BORDER_REPLICATE), (softness,) * 2)
        kept = cv2.multiply(255 - alpha, 255 - cv2.convertScaleAbs(shadow, alpha=depth), scale=1 / 255)
        return np.asarray(kept, np.uint8), np.asarray(cv2.cvtColor(drawn, cv2.COLOR_BGRA2BGR), np.uint8)
