"""Make the virtual tray's `empty_tray.png`: felt in a wooden tray. Drawing it would slow every start.

python firmware/tools/empty_tray.py
"""

from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from dicetray_firmware.devices.virtual import scene
from dicetray_firmware.devices.virtual.scene import CAMERA, FELT, FLOOR, HEIGHT, LIGHT, SCALE, WIDTH, Floats
from dicetray_vision import Picture

_RIM_HEIGHT, _RIM_WIDTH, _CORNER = 22.0, 12.0, 14.0
_WOOD = np.array([58, 98, 148], np.float32)
_TABLE = np.array([34, 31, 33], np.float32)


def draw() -> Picture:
    random = np.random.default_rng(0)

    def grain(*octaves: tuple[float, int, int]) -> Floats:
        total = np.zeros((HEIGHT, WIDTH), np.float32)
        for strength, columns, rows in octaves:
            coarse = strength * random.standard_normal((rows, columns), np.float32)
            total += cv2.resize(coarse, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)
        return total

    nap = grain((0.035, 800, 450), (0.012, 190, 110), (0.007, 20, 12))
    along, across = grain((0.055, 14, 330), (0.05, 5, 60)), grain((0.055, 580, 8), (0.05, 110, 3))

    x = (np.arange(WIDTH, dtype=np.float32)[None] - WIDTH / 2) / SCALE
    y = (np.arange(HEIGHT, dtype=np.float32)[:, None] - HEIGHT / 2) / SCALE
    nearer = float(1 - _RIM_HEIGHT / CAMERA[2])
    rim_x, rim_y = x * nearer, (y - float(CAMERA[1])) * nearer + float(CAMERA[1])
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
    mixed = cv2.transform(cv2.merge([w * lamp for w in weights]), np.column_stack([FELT, _WOOD, _TABLE]))
    return np.asarray(cv2.convertScaleAbs(mixed), np.uint8)


def _outside(x: NDArray[np.floating[Any]], y: NDArray[np.floating[Any]]) -> Floats:
    """The distance beyond the floor's edge; negative on the floor."""
    dx, dy = np.abs(x) - (FLOOR[0] - _CORNER), np.abs(y) - (FLOOR[1] - _CORNER)
    beyond = np.sqrt(np.maximum(dx, 0) ** 2 + np.maximum(dy, 0) ** 2)
    return np.asarray(beyond + np.minimum(np.maximum(dx, dy), 0) - _CORNER, np.float32)


def _step(distance: Floats, softness: float) -> Floats:
    ramp = np.clip(distance / softness + 0.5, 0, 1)
    return np.asarray(ramp * ramp * (3 - 2 * ramp), np.float32)


if __name__ == "__main__":
    cv2.imwrite(
        str(Path(scene.__file__).with_name("empty_tray.png")), draw(), [cv2.IMWRITE_PNG_COMPRESSION, 9]
    )
