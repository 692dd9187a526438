"""Films the table as a middling camera would: it smears, sways, flickers, and chases the exposure."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import cv2
import numpy as np

from dicetray_training.samples.cutouts import Cutout
from dicetray_training.scenes.colours import Array, Rng, between
from dicetray_training.scenes.scene import Pixels, Scene
from dicetray_training.scenes.things import Piece
from dicetray_training.simulation.hand import SHRINK, Hand, Reach
from dicetray_training.simulation.sprites import Sprites

NOISE_MARGIN = 64


@dataclass(frozen=True)
class InView:
    piece: Piece
    tumbling: bool = False
    on_palm: bool = False


class Film:
    def __init__(self, rng: Rng, scene: Scene, real_hands: tuple[Cutout, ...], on_a_stand: bool) -> None:
        self._rng, self._camera = rng, scene.camera
        self._empty = replace(scene, pieces=[]).render()[0]
        self._sprites = Sprites(rng, scene, self._empty)
        self._hand = Hand(
            rng, real_hands, scene.camera, min(1, np.sqrt(scene.exposure) * rng.uniform(0.7, 1.1))
        )
        self._shutter = between(rng, 0.004, 0.033)
        height, width = self._empty.shape[:2]
        noise = rng.uniform(1, 4) * rng.standard_normal(
            (height + NOISE_MARGIN, width + NOISE_MARGIN, 3), np.float32
        )
        self._noise = [np.rint(side * noise).clip(0).astype(np.uint8) for side in (1, -1)]
        self._flicker = rng.choice([0, 0.04], p=[0.7, 0.3])
        self._chase = between(rng, 0.1, 0.8) if rng.random() < 0.4 else None
        """Seconds in which exposure and white balance follow the picture."""
        self._sway = on_a_stand * rng.choice([0, rng.uniform(1, 7)])
        self._drift = on_a_stand * (rng.random() < 0.2) * rng.uniform(3, 10)
        self._phases = rng.uniform(0, 7, 2)
        self._leaning = rng.random() < 0.05
        """Someone's shadow wanders over the table all evening."""
        self._gain, self._t, self._before = np.ones(3), 0.0, dict[int, Array]()
        self.jolted = -np.inf
        self.shift = np.zeros(2)
        self.hand: Reach | None = None
        self.shadow: float | None = None
        """How far across the picture a passer-by's shadow has come."""
        self.lamp = np.ones(3)

    def frame(self, t: float, dice: Mapping[int, InView]) -> Pixels:
        passed, self._t = t - self._t, t
        places = {number: self._camera.project(each.piece.solid["centre"]) for number, each in dice.items()}
        places |= {-1: self._hand.in_picture(self.hand)} if self.hand else {}
        steps = {number: at - self._before.get(number, at) for number, at in places.items()}
        smears = {number: step * min(1, self._shutter / passed) for number, step in steps.items()}
        self._before, picture = places, self._empty.copy()

        def draw_dice(on_palm: bool) -> None:
            for number, each in sorted(dice.items(), key=lambda item: item[1].piece.solid["centre"][2]):
                if each.on_palm == on_palm:
                    sprite = self._sprites.of(
                        number, each.piece, each.tumbling, abs(steps[number]).max() > 0.3
                    )
                    sprite.smeared(smears[number]).lay_on(picture, places[number])

        draw_dice(on_palm=False)
        self._shade_and_cover(picture, smears.get(-1, np.zeros(2)))
        draw_dice(on_palm=True)
        return self._captured(picture, passed)

    def _shade_and_cover(self, picture: Pixels, smear: Array) -> None:
        height, width = picture.shape[:2]
        kept: np.ndarray | None = None
        shadow = 0.2 + 0.25 * np.sin(1.3 * self._t) if self._leaning and self.shadow is None else self.shadow
        if shadow is not None:
            kept = np.full((height // SHRINK, width // SHRINK), 255, np.uint8)
            cv2.ellipse(
                kept, (int(shadow * width / SHRINK), len(kept) // 2), (45, height), 20, 0, 360, 140, -1
            )
            kept = cv2.blur(kept, (7, 7))
        if self.hand:
            beside, added = self._hand.layers(self.hand, smear)
            kept = beside if kept is None else cv2.multiply(kept, beside, scale=1 / 255)
        if kept is not None:
            light = cv2.cvtColor(cv2.resize(kept, (width, height)), cv2.COLOR_GRAY2BGR)
            cv2.multiply(picture, light, picture, scale=1 / 255)
        if self.hand:
            cv2.add(picture, cv2.resize(added, (width, height)), picture)

    def _captured(self, lit: Pixels, passed: float) -> Pixels:
        height, width = lit.shape[:2]
        picture, t = cv2.GaussianBlur(lit, (3, 3), 0.5), self._t
        swing = self._sway * np.exp(-2.5 * (t - self.jolted)) * np.sin(np.array([19, 24]) * t + self._phases)
        self.shift = swing + self._drift * np.sin(np.array([0.9, 1.4]) * t + self._phases)
        if abs(self.shift).max() > 0.1:
            moved = np.column_stack([np.eye(2), self.shift])
            picture = cv2.warpAffine(picture, moved, (width, height), borderMode=cv2.BORDER_REPLICATE)
        if self._chase:
            usual, now = (each[::16, ::16].mean((0, 1)) + 10 for each in (self._empty, lit))
            wanted = np.sqrt(usual / now * usual.mean() / now.mean() / self.lamp)
            self._gain += (wanted - self._gain) * min(1, passed / self._chase)
        gain = self._gain * self.lamp * (1 + self._flicker * self._rng.uniform(-1, 1))
        if abs(gain - 1).max() > 0.004:
            picture = cv2.transform(picture, np.diag(gain))
        top, left = self._rng.integers(NOISE_MARGIN, size=2)
        up, down = (noise[top : top + height, left : left + width] for noise in self._noise)
        return np.asarray(cv2.subtract(cv2.add(picture, up), down), np.uint8)
