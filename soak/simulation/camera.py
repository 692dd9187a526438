"""Films the tray: only what moved is traced again, and the hand is a traced cut-out."""

import copy
from dataclasses import replace

import cv2
import numpy as np

from dicetray_training.augment import sensor
from dicetray_training.scenes import things
from dicetray_training.scenes.colours import Array, Rng
from dicetray_training.scenes.scene import Pixels, Scene
from dicetray_training.scenes.things import Piece

HAND_HEIGHT = 42.0


class Film:
    def __init__(self, rng: Rng, scene: Scene) -> None:
        self._rng, self._scene = rng, replace(scene, pieces=[])
        self._picture = self._scene.render()[0]
        self._drawn: dict[int, Array] = {}
        self._hands = {palm: self._cut_out(scene.pieces[:3] if palm else []) for palm in (False, True)}
        self._noise, self._flicker = rng.uniform(1, 4), rng.choice([0, 0.04])
        self.hand: Array | None = None
        """Where the palm is, in millimetres."""
        self.palm_up = False
        self.shadow: float | None = None
        """How far across the picture a passer-by's shadow has come."""
        self.gain = np.ones(3)

    def _cut_out(self, held: list[Piece]) -> tuple[Pixels, Pixels]:
        at = np.array([0, 0, HAND_HEIGHT])
        hand = things.hand(
            np.random.default_rng(self._scene.floor[0, 0]), at, np.pi / 2, -0.3 if held else 0.6
        )
        held = copy.deepcopy(held)
        for place, piece in enumerate(held):
            things.lay(self._rng, piece)
            x, y, _ = things.yaw(2.1 * place)[:, 0] * piece.size
            piece.set_down(x, y, HAND_HEIGHT + hand[0]["half"][2] - 1)
        camera = self._scene.camera
        view = camera.window(camera.width / 2, camera.height, camera.width // 2, 2 * camera.height, 1)
        picture, ids = replace(self._scene, pieces=held, hand=hand, props=[]).render(view)
        return picture, (ids >= 0).astype(np.uint8) * 255

    def frame(self, lying: dict[int, Piece]) -> Pixels:
        self._redraw(lying)
        picture: np.ndarray = self._picture
        height, width = picture.shape[:2]
        shade = np.zeros((height // 8, width // 8), np.uint8)
        if self.shadow is not None:
            cv2.ellipse(
                shade, (int(self.shadow * width / 8), height // 16), (14, height), 20, 0, 360, 130, -1
            )
        if self.hand is not None:
            x, y = self._scene.camera.project(np.array([*self.hand, HAND_HEIGHT]))
            move = np.array([[1, 0, round(x - width / 4)], [0, 1, round(y - height / 2)]], float)
            hand, mask = (
                cv2.warpAffine(part, move, (width, height), flags=cv2.INTER_NEAREST)
                for part in self._hands[self.palm_up]
            )
            shade = np.maximum(
                shade, np.roll(mask[::8, ::8][: height // 8, : width // 8], (2, 4), (0, 1)) // 3
            )
        if shade.any():
            light = cv2.resize(255 - cv2.blur(shade, (3, 3)), (width, height))
            picture = cv2.multiply(picture, cv2.merge([light] * 3), scale=1 / 255)
        if self.hand is not None:
            picture = cv2.copyTo(hand, mask, picture.copy())
        picture = cv2.transform(picture, np.diag(self.gain * (1 + self._flicker * self._rng.uniform(-1, 1))))
        return sensor(self._rng, np.asarray(picture, np.uint8), blur=0.5, noise=self._noise)

    def _redraw(self, lying: dict[int, Piece]) -> None:
        now = {number: piece.points()[:8] for number, piece in lying.items()}
        self._scene.pieces = list(lying.values())
        stale = []
        for number in {*now, *self._drawn}:
            old, new = self._drawn.get(number), now.get(number)
            if old is None or new is None or abs(old[:-1] - new).max() > 0.05:
                stale += [] if old is None else [self._drawn.pop(number)[-1]]
                if new is not None:
                    self._drawn[number] = np.vstack([new, lying[number].solid["centre"]])
                    stale.append(self._drawn[number][-1])
        if stale:
            self._scene.redraw(self._picture, np.array(stale), 15 if len(self._scene.fields) == 1 else 20)
