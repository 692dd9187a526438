"""A lit scene, and the cameras that take its picture."""

from dataclasses import dataclass, field, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from dicetray_training.scenes.colours import Array, Rng, between
from dicetray_training.scenes.floors import Pattern
from dicetray_training.scenes.geometry import SOLID, Floats
from dicetray_training.scenes.things import UPWARD, Piece, Solid
from dicetray_training.scenes.tracer import STAGE, trace

Pixels = NDArray[np.uint8]
NO_FIELDS = np.zeros((1, 2, 2, 2), np.float32)


@dataclass(frozen=True)
class Camera:
    eye: Array
    axes: Array
    """Rows: right, down, forward."""
    focal: float
    width: int
    height: int
    middle: tuple[float, float]

    @staticmethod
    def aimed(distance: float, tilt: float, roll: float, focal: float, width: int, height: int) -> "Camera":
        forward = np.array([0, np.sin(tilt), -np.cos(tilt)])
        level = np.array([1.0, 0, 0])
        right = level * np.cos(roll) + np.cross(forward, level) * np.sin(roll)
        axes = np.stack([right, np.cross(forward, right), forward])
        return Camera(-forward * distance, axes, focal, width, height, ((width - 1) / 2, (height - 1) / 2))

    def project(self, points: Array) -> Array:
        seen = (points - self.eye) @ self.axes.T
        return np.asarray(seen[..., :2] / seen[..., 2:] * self.focal + self.middle)

    def pixels_per_mm(self, point: Array) -> float:
        return float(self.focal / ((point - self.eye) @ self.axes[2]))

    def ray(self, x: float, y: float) -> Array:
        return np.asarray(
            np.array([x - self.middle[0], y - self.middle[1], self.focal]) @ self.axes / self.focal
        )

    def floor_at(self, x: float, y: float) -> Array:
        ray = self.ray(x, y)
        return np.asarray(self.eye + ray * self.eye[2] / max(-ray[2], 0.15))

    def window(self, x: float, y: float, width: int, height: int, zoom: float) -> "Camera":
        """The part of this view round (x, y), magnified."""
        middle = (
            (self.middle[0] - x) * zoom + (width - 1) / 2,
            (self.middle[1] - y) * zoom + (height - 1) / 2,
        )
        return replace(self, focal=self.focal * zoom, width=width, height=height, middle=middle)


@dataclass
class Scene:
    stage: Any
    floor: Pattern
    camera: Camera
    exposure: float
    shoulder: float
    """0 clips highlights as a webcam does; more rolls them off as a phone does."""
    fields: Floats = field(default_factory=lambda: NO_FIELDS)
    decals: Floats = field(default_factory=lambda: np.zeros((0, 6, 64, 64, 6), np.float32))
    pieces: list[Piece] = field(default_factory=list)
    hand: list[Solid] = field(default_factory=list)
    props: list[Solid] = field(default_factory=list)

    def add_decals(self, decals: Floats) -> int:
        self.decals = np.concatenate([self.decals, decals[None]])
        return len(self.decals) - 1

    def render(self, camera: Camera | None = None) -> tuple[Pixels, NDArray[np.int16]]:
        """The picture, and what each pixel shows: -1 for the floor, then pieces, hand and props in order."""
        camera = camera or self.camera
        solids = np.array([piece.solid for piece in self.pieces] + self.hand + self.props, SOLID)
        near = np.flatnonzero(_may_show(solids, camera))
        view = np.stack([camera.eye, camera.ray(0, 0), *(camera.axes[:2] / camera.focal)])
        light = np.empty((camera.height, camera.width, 3), np.float32)
        ids = np.empty((camera.height, camera.width), np.int16)
        trace(self.stage, solids[near], self.fields, self.decals, self.floor, view, light, ids)
        light *= self.exposure
        light *= (1 + self.shoulder) / (1 + self.shoulder * light)
        picture = cv2.convertScaleAbs(cv2.sqrt(np.clip(light, 0, 1)), alpha=255)
        return np.asarray(picture, np.uint8), np.append(near, -1).astype(np.int16)[ids]

    def redraw(self, picture: Pixels, centres: Array, reach: float) -> None:
        """Brings a picture up to date round things at these places and their shadows: far less work."""
        camera, lamps = self.camera, self.stage[0]["lamp_at"][self.stage[0]["lamp_colour"][:, 1] > 0]
        boxes: list[Array] = []
        for centre in centres:
            top = centre + 0.7 * reach * UPWARD
            shadows = top - (lamps - top) * top[2] / (lamps[:, 2:] - top[2])
            points = camera.project(np.vstack([top, centre * (1, 1, 0), shadows]))
            margin = (reach + 6) * camera.pixels_per_mm(top)
            boxes.append(np.array([points.min(0) - margin, points.max(0) + margin]))
        for box in _merged(boxes):
            (left, above), (right, below) = box.clip(0, (camera.width, camera.height)).astype(int).tolist()
            if right > left and below > above:
                middle = (left + right - 1) / 2, (above + below - 1) / 2
                picture[above:below, left:right] = self.render(
                    camera.window(*middle, right - left, below - above, 1)
                )[0]


def _merged(boxes: list[Array]) -> list[Array]:
    """Overlapping boxes are joined where that saves pixels."""
    merged: list[Array] = []
    for box in boxes:
        for number, other in enumerate(merged):
            both = np.array([np.minimum(box[0], other[0]), np.maximum(box[1], other[1])])
            if np.ptp(both, axis=0).prod() < np.ptp(box, axis=0).prod() + np.ptp(other, axis=0).prod():
                merged[number] = both
                break
        else:
            merged.append(box)
    return merged


def _may_show(solids: Any, camera: Camera) -> NDArray[np.bool_]:
    """Those in view, or near enough to cast a shadow into it."""
    ray = camera.ray(camera.width / 2, camera.height / 2)
    to = solids["centre"] - camera.eye
    aside = np.linalg.norm(np.cross(to, ray / np.linalg.norm(ray)), axis=1)
    cone = np.linalg.norm(to, axis=1) * np.hypot(camera.width, camera.height) / 2 / camera.focal
    return np.asarray(aside < cone + solids["reach"] + 15 + 1.5 * solids["centre"][:, 2])


def light(rng: Rng, floor_colours: Array, span: float, harsh: bool) -> Any:
    """Lamps, sky and the floor's finish, for a view about `span` across."""
    stages = np.zeros(1, STAGE)
    stage = stages[0]
    warmth, green = rng.normal(0.05, 0.25 if harsh else 0.15), rng.normal(0, 0.08)
    if harsh and rng.random() < 0.1:
        warmth, green = rng.normal(0, 0.6), rng.normal(0, 0.35)
    tint = np.exp([-warmth, green, warmth])
    tint /= tint.mean()
    sky = between(rng, 0.04 if harsh else 0.15, 0.95 if harsh else 0.7)
    sky = rng.uniform(0.8, 1) if harsh and rng.random() < 0.1 else sky  # hardly a shadow
    shares = (1 - sky) * (np.array([1, 0]) if rng.random() < 0.6 else rng.dirichlet([3, 2]))
    for lamp, share in enumerate(shares):
        slant, bearing = np.radians(rng.uniform(0, 68 if harsh else 55)), rng.uniform(0, 7)
        way = np.array([np.sin(slant) * np.cos(bearing), np.sin(slant) * np.sin(bearing), np.cos(slant)])
        stage["lamp_at"][lamp] = way * max(span, 200) * between(rng, 1 if harsh else 1.4, 6)
        stage["lamp_colour"][lamp] = tint * np.exp(rng.normal(0, 0.07, 3)) * share / way[2] ** 0.7
        stage["lamp_size"][lamp] = between(rng, 0.03, 0.5)
    stage["sky"] = tint * sky * np.exp(rng.normal(0, 0.1) * np.array([1, 0, -1]))
    stage["occlusion"] = rng.uniform(0.15 if harsh else 0.6, 1)
    stage["windows"] = between(rng, 0.3, 3 if harsh else 1) * (rng.random() < 0.5)
    edge, angle = rng.uniform(0, 7, 2)
    depth = rng.uniform(0.5, 1) * (rng.random() < (0.3 if harsh else 0.1))
    stage["shade"] = np.cos(edge), np.sin(edge), rng.uniform(-0.4, 0.1) * span, between(rng, 3, 60), depth
    turned = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    stage["floor_map"] = np.column_stack([turned / between(rng, 110, 650), rng.random(2)])
    stage["floor_colours"] = floor_colours
    stage["floor_gloss"] = between(rng, 0.05, 1.2) * (harsh and rng.random() < 0.3)
    stage["floor_polish"] = between(rng, 15, 300)
    return stages
