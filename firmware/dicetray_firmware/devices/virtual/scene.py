"""The camera, the light and the empty tray. Millimetres: x right, y toward the players, z up."""

import functools
from dataclasses import dataclass
from importlib import resources

import cv2
import numpy as np
from numpy.typing import NDArray

from dicetray_vision import Picture

Floats = NDArray[np.float32]

WIDTH, HEIGHT = 1152, 648
SCALE = 3.4
"""Pixels a millimetre on the floor."""
CAMERA = np.array([0, 55, 310], np.float32)
"""The camera stands a little toward the players, so that dice show a side."""
LIGHT = np.array([-0.42, -0.38, 0.824], np.float32)
FLOOR = (142.0, 71.0)
"""Half the floor's length and half its width."""
FELT = np.array([74, 108, 30], np.float32)


@dataclass(frozen=True)
class Layer:
    """A patch to lay over the frame, which is multiplied by `transparency` and has `colour` added."""

    left: int
    top: int
    transparency: Floats
    colour: Floats | float = 0.0

    def lay_on(self, frame: Picture) -> None:
        rows, columns = self.transparency.shape
        x0, y0 = max(self.left, 0), max(self.top, 0)
        x1, y1 = min(self.left + columns, WIDTH), min(self.top + rows, HEIGHT)
        if x0 < x1 and y0 < y1:
            part = np.s_[y0 - self.top : y1 - self.top, x0 - self.left : x1 - self.left]
            colour = self.colour[part] if isinstance(self.colour, np.ndarray) else self.colour
            mixed = frame[y0:y1, x0:x1] * self.transparency[part][..., None] + colour
            frame[y0:y1, x0:x1] = cv2.convertScaleAbs(mixed)


def project(points: Floats) -> Floats:
    """Points (…, 3) to pixels (…, 2)."""
    on_floor = CAMERA[:2] + (points[..., :2] - CAMERA[:2]) * (CAMERA[2] / (CAMERA[2] - points[..., 2:]))
    return np.asarray(on_floor * SCALE + (WIDTH / 2, HEIGHT / 2), np.float32)


def shade(normals: Floats, albedo: Floats, gloss: float, openness: Floats) -> Floats:
    """Pixel values (3, n) of a surface with normals (3, n) and linear albedo; `openness` dims hollows."""
    up = normals[2]
    direct = np.maximum(LIGHT @ normals, 0)
    halfway = LIGHT + np.array([0, 0.15, 1], np.float32)
    glint = np.maximum(halfway / np.linalg.norm(halfway) @ normals, 0) ** 90
    from_felt = (FELT[:, None] / 255) ** 2 * (0.5 * (1 - up))
    light = (0.17 + 0.19 * up + from_felt + 0.72 * direct) * openness
    return np.asarray(255 * np.sqrt(np.clip(albedo * light + gloss * glint, 0, 1)), np.float32)


def cast_shadow(left: int, top: int, cast: Floats, footprint: Floats, lift: float) -> Layer:
    """A soft shadow from two masks: the outline along the light, and what lies right beneath."""
    soft = cv2.blur(cv2.blur(cast, (11, 11)), (11 + 2 * min(int(lift / 6), 4),) * 2)
    close = cv2.blur(cv2.blur(footprint, (11, 11)), (11, 11))
    transparency = (1 - soft * (0.42 / (1 + lift / 60))) * (1 - close * (0.6 / (1 + lift / 4)))
    return Layer(left, top, np.asarray(transparency, np.float32))


@functools.cache
def empty_tray() -> Picture:
    return load_png("empty_tray.png")


def load_png(name: str) -> Picture:
    """One of this package's pictures, which the scripts in `firmware/tools` make."""
    encoded = np.frombuffer(resources.files(__package__).joinpath(name).read_bytes(), np.uint8)
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_UNCHANGED), np.uint8)
