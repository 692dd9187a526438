"""Make the virtual tray's `bones.png` from a scan of a sheep's knucklebone.

    python firmware/tools/bone_views.py talus.ply

The scan is specimen LBOAWK001 of M. Vuillien, P. Garberi and co-authors (CEPAM, CNRS), CC0, from
https://github.com/manonvuillien/Astragalus-Sheep-GMM-3D, in millimetres with its long axis along y.
"""

import sys
from pathlib import Path

import cv2
import numpy as np
import trimesh

from dicetray_firmware.devices.virtual import bones
from dicetray_firmware.devices.virtual.motion import Pose
from dicetray_firmware.devices.virtual.scene import Floats
from dicetray_firmware.web.page_files import STATIC

UP = {
    "concave": (0.03, 0.42, 0.91),
    "sinuous": (0.99, 0.00, -0.11),
    "flat": (0.00, -0.34, -0.94),
    "convex": (-0.99, 0.15, 0.09),
}
USUAL_SIZE = 0.84
"""The scan is scaled by this, since the scanned bone is larger than most."""
FINE = 2 * bones.VIEW_PIXELS


def view(points: Floats, normals: Floats, up: Floats) -> Floats:
    """Looking down along `up`: the normal's x and y, the openness and the cover, each from 0 to 1."""
    up = up / np.linalg.norm(up)
    right = np.cross([0, 1, 0], up)
    right /= np.linalg.norm(right)
    axes = np.array([right, np.cross(right, up), up])
    x, y, z = axes @ points.T
    x, y = x - (x.min() + x.max()) / 2, y - (y.min() + y.max()) / 2
    column, row = ((np.array([x, y]) / bones.VIEW_MM + 0.5) * FINE).astype(int)
    height = np.full((FINE, FINE), -99.0)
    np.maximum.at(height, (row, column), z)
    seen = z == height[row, column]
    image = np.zeros((FINE, FINE, 4), np.float32)
    image[row[seen], column[seen], :2] = normals[seen] @ axes[:2].T
    image[..., 2], image[..., 3] = openness(height), 1
    image[height == -99] = 0
    halved = cv2.resize(cv2.medianBlur(image, 3), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    small = np.asarray(halved, np.float32)
    small[..., :3] /= np.maximum(small[..., 3:], 1e-6)
    small[..., :2] = (small[..., :2] + 1) / 2
    return small


def openness(height: Floats) -> Floats:
    """How much of the sky each pixel sees: low in pits, but not on a mere slope."""
    hidden = []
    for angle in np.linspace(0, np.pi, 8, endpoint=False):
        horizons = []
        for way in (angle, angle + np.pi):
            slopes = [
                (np.roll(height, (round(r * np.sin(way)), round(r * np.cos(way))), (0, 1)) - height)
                / (r * bones.VIEW_MM / FINE)
                for r in (4, 8, 14, 22, 34, 50)
            ]
            horizons.append(np.arctan(np.max(slopes, axis=0)))
        hidden.append(np.maximum(horizons[0] + horizons[1], 0) / np.pi)
    return np.asarray(np.clip(1 - 1.5 * np.mean(hidden, axis=0), 0, 1), np.float32)


def portrait(face: str) -> np.ndarray:
    """The bone alone with this side up, as large as its views allow: blue, green, red and opacity."""
    _, body = bones.draw_bone(face, Pose(0, 0, 0, lift=40))
    cover = 1 - body.transparency[..., None]
    return np.asarray(
        cv2.convertScaleAbs(np.dstack([body.colour / cover.clip(min=0.01), 255 * cover])), np.uint8
    )


def main(scan: str) -> None:
    mesh = trimesh.load_mesh(scan)
    weights = np.random.default_rng(0).dirichlet((1, 1, 1), (len(mesh.faces), 24))
    points = (weights @ mesh.vertices[mesh.faces]).reshape(-1, 3) * USUAL_SIZE
    normals = (weights @ mesh.vertex_normals[mesh.faces]).reshape(-1, 3)
    ups = np.array([UP[side] for side in bones.SIDES])
    steps = np.arange(bones.VIEWS_A_SIDE) / bones.VIEWS_A_SIDE
    rows = [
        np.hstack([view(points, normals, up + (following - up) * step) for step in steps])
        for up, following in zip(ups, np.roll(ups, -1, axis=0), strict=True)
    ]
    sheet = np.round(np.vstack(rows) * 85).astype(np.uint8) * 3  # Fewer levels make a smaller file.
    cv2.imwrite(str(Path(bones.__file__).with_suffix(".png")), sheet, [cv2.IMWRITE_PNG_COMPRESSION, 9])
    for side in bones.SIDES:
        cv2.imwrite(str(STATIC / f"{side}.png"), portrait(side))


if __name__ == "__main__":
    main(sys.argv[1])
