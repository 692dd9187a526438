"""Each die is traced once for each pose that can be made out, and laid on the picture with its shadow."""

import copy
from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from dicetray_training.scenes.colours import Array, Rng
from dicetray_training.scenes.scene import Pixels, Scene
from dicetray_training.scenes.things import UPWARD, Piece

TUMBLING_POSES = 8
SAME_TURN, SAME_PLACE = 0.03, 12
"""Radians and millimetres within which a tracing still serves for a die at rest."""


@dataclass(frozen=True)
class Sprite:
    """It makes a patch of picture into `patch * kept / 255 + added`."""

    kept: Pixels
    added: Pixels
    corner: Array
    """From the die's middle, in pixels."""
    centre: Array
    axes: Array

    def smeared(self, by: Array) -> "Sprite":
        """As a shutter sees it while it moves by so many pixels."""
        reach = min(int(abs(by).max() / 2), 16)
        if reach < 1:
            return self
        tip = np.rint(by * reach / abs(by).max()).astype(int)
        streak = np.zeros((2 * reach + 1,) * 2, np.float32)
        cv2.line(streak, (reach - tip).tolist(), (reach + tip).tolist(), 1)
        kept, added = (
            cv2.filter2D(
                cv2.copyMakeBorder(layer, reach, reach, reach, reach, cv2.BORDER_CONSTANT, value=(rim,) * 3),
                -1,
                streak / streak.sum(),
            )
            for layer, rim in ((self.kept, 255), (self.added, 0))
        )
        return replace(
            self,
            kept=np.asarray(kept, np.uint8),
            added=np.asarray(added, np.uint8),
            corner=self.corner - reach,
        )

    def lay_on(self, picture: Pixels, at: Array) -> None:
        left, top = np.rint(at + self.corner).astype(int).tolist()
        height, width = self.kept.shape[:2]
        patch = picture[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
        if patch.size:
            part = np.s_[max(-top, 0) :, max(-left, 0) :]
            kept, added = (layer[part][: len(patch), : patch.shape[1]] for layer in (self.kept, self.added))
            patch[:] = cv2.add(cv2.multiply(patch, kept, scale=1 / 255), added)


class Sprites:
    def __init__(self, rng: Rng, scene: Scene, empty: Pixels) -> None:
        self._rng, self._scene, self._empty = rng, scene, empty
        self._traced: dict[int, Sprite] = {}
        self._tumbling = [self._traced_in_the_air(scene.pieces[0]) for _ in range(TUMBLING_POSES)]

    def of(self, number: int, piece: Piece, tumbling: bool, moving: bool) -> Sprite:
        """A die that tumbles too fast to follow is shown in any pose."""
        if tumbling:
            return self._tumbling[int(self._rng.integers(TUMBLING_POSES))]
        old, solid = self._traced.get(number), piece.solid
        if (
            old is None
            or abs(old.axes - solid["axes"]).max() > SAME_TURN * abs(old.axes).max() * (4 if moving else 1)
            or (not moving and np.linalg.norm(old.centre - solid["centre"]) > SAME_PLACE)
        ):
            self._traced[number] = self._trace(piece)
        return self._traced[number]

    def _traced_in_the_air(self, piece: Piece) -> Sprite:
        piece = copy.deepcopy(piece)
        piece.turn(Rotation.random(random_state=self._rng).as_matrix())
        piece.set_down(0, 0, self._rng.uniform(0, 6))
        return self._trace(piece)

    def _trace(self, piece: Piece) -> Sprite:
        camera, stage, points = self._scene.camera, self._scene.stage[0], piece.points()
        points = points[:: max(1, len(points) // 60)]
        shadows = [
            points - (lamp - points) * np.minimum(points[:, 2:], 2 * piece.size) / (lamp - points)[:, 2:]
            for lamp in stage["lamp_at"][stage["lamp_colour"][:, 1] > 0]
        ]
        seen = camera.project(np.vstack([points, *shadows, points * (1 - UPWARD)]))
        size = camera.width, camera.height
        left, top = np.clip(seen.min(0) - 5, 0, np.subtract(size, 2)).astype(int).tolist()
        right, bottom = np.clip(seen.max(0) + 6, (left + 2, top + 2), size).astype(int).tolist()
        window = camera.window((left + right - 1) / 2, (top + bottom - 1) / 2, right - left, bottom - top, 1)
        pixels, ids = replace(self._scene, pieces=[piece]).render(window)
        body = (ids == 0)[..., None]
        shade = cv2.divide(pixels, np.maximum(self._empty[top:bottom, left:right], 1), scale=255)
        centre = piece.solid["centre"].copy()
        corner = np.array([left, top]) - camera.project(centre)
        return Sprite(
            np.asarray(shade * ~body, np.uint8), pixels * body, corner, centre, piece.solid["axes"].copy()
        )
