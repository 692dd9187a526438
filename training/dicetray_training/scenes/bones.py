"""Distance fields of 67 sheep's knucklebones, warped from one scan by their landmarks.

The data is by M. Vuillien, P. Garberi and co-authors (CEPAM, CNRS), CC0.
"""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import trimesh
from scipy import ndimage
from scipy.interpolate import RBFInterpolator
from scipy.spatial import KDTree

from dicetray_training.caching import fingerprint
from dicetray_training.scenes.colours import Array
from dicetray_training.scenes.geometry import VOXEL, Floats

GRID = np.array([72, 92, 72])
UP = {
    "concave": (0.03, 0.42, 0.91),
    "flat": (0.0, -0.34, -0.94),
    "sinuous": (0.99, 0.0, -0.11),
    "convex": (-0.99, 0.15, 0.09),
}
TRAINING_SHEEP = [sheep for sheep in range(67) if sheep % 5 != 4]
LEFT_OUT_SHEEP = [sheep for sheep in range(67) if sheep % 5 == 4]


@dataclass(frozen=True)
class BoneShapes:
    fields: Floats
    outlines: Floats
    """For each sheep, points on its bone's surface."""


def _aligned(points: Array, target: Array) -> Array:
    """Procrustes with scaling, and a mirror for a bone of the other leg."""
    points, middle = points - points.mean(0), target.mean(0)
    u, spread, vt = np.linalg.svd(points.T @ (target - middle))
    return np.asarray(points @ u @ vt * spread.sum() / (points**2).sum() + middle)


def _build(folder: Path) -> BoneShapes:
    mesh = trimesh.load(folder / "talus.ply")
    middle = mesh.bounds.mean(0)
    vertices, normals = mesh.vertices - middle, mesh.vertex_normals * np.sign(mesh.volume)
    with (folder / "landmarks.csv").open(newline="") as file:
        rows = [np.array(row[2:], float).reshape(-1, 3) for row in list(csv.reader(file))[1:]]
    base = rows[0] - middle

    cells = np.indices(tuple(GRID)).reshape(3, -1).T
    points = (cells - GRID / 2) * VOXEL
    gaps, nearest = KDTree(vertices, leafsize=64, compact_nodes=False).query(points, eps=0.03)
    above = np.einsum("ij,ij->i", points - vertices[nearest], normals[nearest])
    scan = np.where(gaps < 1, above, gaps * np.sign(above)).reshape(GRID)

    coarse = np.stack(np.meshgrid(*(np.linspace(0, n - 1, 16) for n in GRID), indexing="ij"), -1)
    coarse = (coarse.reshape(-1, 3) - GRID / 2) * VOXEL
    fields, outlines = [], []
    for row in rows:
        landmarks = _aligned(row, base)
        back = RBFInterpolator(landmarks, base, kernel="linear", degree=1, smoothing=0.3)(coarse)
        back = back.T.reshape(3, 16, 16, 16) / VOXEL + GRID[:, None, None, None] / 2
        places = [ndimage.zoom(axis, GRID / 16, order=1) for axis in back]
        field = ndimage.map_coordinates(scan, places, order=1, mode="nearest").astype(np.float32)
        surface = points[abs(field.ravel()) < 0.15]
        fields.append(field)
        outlines.append(surface[np.linspace(0, len(surface) - 1, 1500).astype(int)])
    return BoneShapes(np.stack(fields), np.stack(outlines).astype(np.float32))


def load_bones(folder: Path, cache: Path) -> BoneShapes:
    path = cache / f"bones-{fingerprint(Path(__file__))}.npz"
    if not path.exists():
        bone_shapes = _build(folder)
        cache.mkdir(parents=True, exist_ok=True)
        np.savez(path.with_suffix(".part.npz"), fields=bone_shapes.fields, outlines=bone_shapes.outlines)
        path.with_suffix(".part.npz").rename(path)
    with np.load(path) as saved:
        return BoneShapes(saved["fields"], saved["outlines"])
