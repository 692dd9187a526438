"""The camera, the light and the empty tray. Millimetres: x right, y toward the players, z up."""

import functools
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from dicetray_vision import Picture

Floats = NDArray[np.float32]

WIDTH, HEIGHT = 1152, 648
SCALE = 3.4
"""Pixels a millimetre on the floor."""
EYE = np.array([0, 55, 310], np.float32)
"""A little toward the players, so that dice show a side."""
LIGHT = np.array([-0.42, -0.38, 0.824], np.float32)
FLOOR = (142.0, 71.0)
"""Half its length and half its width."""

_RIM_HEIGHT, _RIM_WIDTH, _CORNER = 22.0, 12.0, 14.0
_STRIP_ROWS = 24
_FELT = np.array([74, 108, 30], np.float32)
_WOOD = np.array([58, 98, 148], np.float32)
_TABLE = np.array([34, 31, 33], np.float32)


@dataclass(frozen=True)
class Layer:
    """A patch to lay over the frame: what is beneath it is multiplied by `through`, and `colour` added."""

    left: int
    top: int
    through: Floats
    colour: Floats | float = 0.0

    def lay_on(self, frame: Picture) -> None:
        rows, columns = self.through.shape
        x0, y0 = max(self.left, 0), max(self.top, 0)
        x1, y1 = min(self.left + columns, WIDTH), min(self.top + rows, HEIGHT)
        if x0 < x1 and y0 < y1:
            part = np.s_[y0 - self.top : y1 - self.top, x0 - self.left : x1 - self.left]
            colour = self.colour[part] if isinstance(self.colour, np.ndarray) else self.colour
            mixed = frame[y0:y1, x0:x1] * self.through[part][..., None] + colour
            frame[y0:y1, x0:x1] = cv2.convertScaleAbs(mixed)


def project(points: Floats) -> Floats:
    """Points (…, 3) to pixels (…, 2)."""
    on_floor = EYE[:2] + (points[..., :2] - EYE[:2]) * (EYE[2] / (EYE[2] - points[..., 2:]))
    return np.asarray(on_floor * SCALE + (WIDTH / 2, HEIGHT / 2), np.float32)


def shade(normals: Floats, albedo: Floats, gloss: float, openness: Floats) -> Floats:
    """Pixel values (3, n) of a surface with normals (3, n) and linear albedo; `openness` dims hollows."""
    up = normals[2]
    direct = np.maximum(LIGHT @ normals, 0)
    halfway = LIGHT + np.array([0, 0.15, 1], np.float32)
    glint = np.maximum(halfway / np.linalg.norm(halfway) @ normals, 0) ** 90
    from_felt = (_FELT[:, None] / 255) ** 2 * (0.5 * (1 - up))
    light = (0.17 + 0.19 * up + from_felt + 0.72 * direct) * openness
    return np.asarray(255 * np.sqrt(np.clip(albedo * light + gloss * glint, 0, 1)), np.float32)


def cast_shadow(left: int, top: int, cast: Floats, footprint: Floats, lift: float) -> Layer:
    """A soft shadow from two masks: the outline along the light, and what lies right beneath."""
    soft = cv2.blur(cv2.blur(cast, (11, 11)), (11 + 2 * min(int(lift / 6), 4),) * 2)
    close = cv2.blur(cv2.blur(footprint, (11, 11)), (11, 11))
    through = (1 - soft * (0.42 / (1 + lift / 60))) * (1 - close * (0.6 / (1 + lift / 4)))
    return Layer(left, top, np.asarray(through, np.float32))


@functools.cache
def empty_tray() -> Picture:
    """Felt in a wooden tray."""
    random = np.random.default_rng(0)

    def grain(*octaves: tuple[float, int, int]) -> Floats:
        total = np.zeros((HEIGHT, WIDTH), np.float32)
        for strength, columns, rows in octaves:
            coarse = strength * random.standard_normal((rows, columns), np.float32)
            total += cv2.resize(coarse, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)
        return total

    felt = grain((0.035, 800, 450), (0.012, 190, 110), (0.007, 20, 12))
    along, across = grain((0.055, 14, 330), (0.05, 5, 60)), grain((0.055, 580, 8), (0.05, 110, 3))
    # A strip at a time: the whole picture's workings would take 70 MB, which the process never gives back.
    strips = (slice(top, top + _STRIP_ROWS) for top in range(0, HEIGHT, _STRIP_ROWS))
    return np.vstack([_strip(rows, felt[rows], along[rows], across[rows]) for rows in strips])


def _strip(rows: slice, nap: Floats, along: Floats, across: Floats) -> Picture:
    x = (np.arange(WIDTH, dtype=np.float32)[None] - WIDTH / 2) / SCALE
    y = (np.arange(HEIGHT, dtype=np.float32)[rows, None] - HEIGHT / 2) / SCALE
    nearer = float(1 - _RIM_HEIGHT / EYE[2])
    rim_x, rim_y = x * nearer, (y - float(EYE[1])) * nearer + float(EYE[1])
    floor, rim = _outside(x, y), _outside(rim_x, rim_y)

    reach = _RIM_HEIGHT * 0.7 / float(LIGHT[2])
    walls_shadow = _step(_outside(x + float(LIGHT[0]) * reach, y + float(LIGHT[1]) * reach), 7)
    felt = (1 + nap) * (1 - 0.3 * walls_shadow) * (1 - 0.4 * np.exp(np.minimum(floor, 0) / 4))

    # Four mitred boards, each with its grain along its length.
    mitre = np.abs(rim_x) - FLOOR[0] - (np.abs(rim_y) - FLOOR[1])
    wood = (1 + np.where(mitre > 0, across, along)) * (1 - 0.3 * np.exp(-np.abs(mitre) * 4))
    outward_y, outward_x = np.gradient(rim * SCALE)
    facing = outward_x * float(LIGHT[0]) + outward_y * float(LIGHT[1])
    rounding = np.clip(2 * rim / _RIM_WIDTH - 1, -1, 1) ** 5
    wall = wood * (0.52 - 0.3 * facing) * (0.6 + 0.4 * floor / np.maximum(floor - rim, 1e-3).clip(min=floor))
    top = wood * (1 + 0.55 * facing * rounding - 0.2 * rounding**2)
    table = 1 - 0.7 * np.exp(-np.maximum(rim - _RIM_WIDTH, 0) / 4)

    on_wood, on_top, on_table = _step(floor, 0.5), _step(rim, 0.5), _step(rim - _RIM_WIDTH, 0.5)
    on_wood = np.maximum(on_wood, on_top)
    weights = [
        felt * (1 - on_wood),
        (wall + (top - wall) * on_top) * on_wood * (1 - on_table),
        table * on_table,
    ]
    lamp = 1.08 - ((x + 30) ** 2 + (y + 15) ** 2) / 170_000
    mixed = cv2.transform(cv2.merge([w * lamp for w in weights]), np.column_stack([_FELT, _WOOD, _TABLE]))
    return np.asarray(cv2.convertScaleAbs(mixed), np.uint8)


def _outside(x: NDArray[np.floating[Any]], y: NDArray[np.floating[Any]]) -> Floats:
    """The distance beyond the floor's edge; negative on the floor."""
    dx, dy = np.abs(x) - (FLOOR[0] - _CORNER), np.abs(y) - (FLOOR[1] - _CORNER)
    beyond = np.sqrt(np.maximum(dx, 0) ** 2 + np.maximum(dy, 0) ** 2)
    return np.asarray(beyond + np.minimum(np.maximum(dx, dy), 0) - _CORNER, np.float32)


def _step(distance: Floats, softness: float) -> Floats:
    ramp = np.clip(distance / softness + 0.5, 0, 1)
    return np.asarray(ramp * ramp * (3 - 2 * ramp), np.float32)
