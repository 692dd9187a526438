"""The shapes of a d4, d8, d10, d12 and d20, with their corners on the unit sphere or within it."""

from itertools import product

import numpy as np
from scipy.spatial import ConvexHull

from dicetray_training.scenes.colours import Array

GOLDEN = (1 + 5**0.5) / 2
MOST_FACES = 20


def _cyclic(a: float, b: float) -> list[Array]:
    return [
        np.roll([0, a * one, b * other], n) for one, other in product((-1, 1), repeat=2) for n in range(3)
    ]


def _trapezohedron() -> list[Array]:
    rise = (1 - np.cos(np.pi / 5)) / (1 + np.cos(np.pi / 5))  # Only this height leaves the kites flat.
    waist = [np.array([np.cos(n * np.pi / 5), np.sin(n * np.pi / 5), rise * (-1) ** n]) for n in range(10)]
    return [*waist, np.array([0, 0, 1]), np.array([0, 0, -1])]


_CUBE = [np.array(corner, float) for corner in product((-1, 1), repeat=3)]
_CORNERS = (
    [corner for corner in _CUBE if corner.prod() > 0],
    [*np.eye(3), *-np.eye(3)],
    _trapezohedron(),
    _CUBE + _cyclic(1 / GOLDEN, GOLDEN),
    _cyclic(1, GOLDEN),
)
CORNERS = tuple(np.array(each) / np.linalg.norm(each, axis=1).max() for each in _CORNERS)


def _faces(corners: Array) -> tuple[Array, float]:
    """For each face its normal, its right, its up and its middle; and how far faces are from the centre."""
    planes = np.unique(ConvexHull(corners).equations.round(6) + 0.0, axis=0)
    frames = np.zeros((MOST_FACES, 4, 3))
    for frame, normal, offset in zip(frames, planes[:, :3], planes[:, 3], strict=False):
        own = corners[abs(corners @ normal + offset) < 1e-4]
        spokes = own - own.mean(0)
        up = spokes[np.linalg.norm(spokes, axis=1).argmax()]
        up /= np.linalg.norm(up)
        frame[:] = normal, np.cross(up, normal), up, own.mean(0)
    return frames, -float(planes[0, 3])


FRAMES = np.array([_faces(each)[0] for each in CORNERS])
INRADII = np.array([_faces(each)[1] for each in CORNERS])
COUNTS = FRAMES[:, :, 0].any(2).sum(1)
DECAL_REACH = np.array([0.75, 0.48, 0.44, 0.52, 0.36])
"""From a face's middle to the edge of its decal."""
CUBES_EDGE = np.array([1.05, 1.2, 1.3, 1.5, 1.45])
"""The edge of the cube that fills a close-up as well."""
