"""Compiled distance fields and ray tests for the tracer's solids."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
from numpy.typing import NDArray

from dicetray_training.scenes.polyhedra import COUNTS, FRAMES, INRADII

Floats = NDArray[np.float32]
Vec = tuple[float, float, float]
Function = TypeVar("Function", bound=Callable[..., Any])

BOX, DISC, BONE, POLYHEDRON = range(4)
"""The shapes from `POLYHEDRON` up are those of `polyhedra`, in its order."""
VOXEL = 0.5
FAR = 1e6

SOLID = np.dtype(
    [
        ("shape", "i4"),
        ("centre", "f8", 3),
        ("axes", "f8", (3, 3)),  # world to local; a bone's also stretches and mirrors
        ("reach", "f8"),  # radius of a sphere that holds it
        ("half", "f8", 3),
        ("bevel", "f8"),
        ("ball", "f8"),  # corners are cut by a sphere of this radius
        ("colour", "f8", 3),
        ("stain", "f8", 3),
        ("mottle", "f8"),
        ("grain", "f8"),
        ("dirt", "f8"),
        ("gloss", "f8"),
        ("polish", "f8"),
        ("metal", "f8"),
        ("gilt", "f8"),  # how metallic its ink is
        ("clear", "f8"),
        ("wax", "f8"),  # how far light wraps round it
        ("look", "i4"),  # index of its decals or its bone's field; -1 for neither
    ]
)


def compiled(function: Function) -> Function:
    # Nothing here allocates, and reference counting would triple the time.
    jitted: Function = numba.njit(cache=True, fastmath=True, error_model="numpy", _nrt=False)(function)
    return jitted


@compiled
def vec(row: Any) -> Vec:
    return float(row[0]), float(row[1]), float(row[2])


@compiled
def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@compiled
def along(a: Vec, b: Vec, t: float) -> Vec:
    return a[0] + b[0] * t, a[1] + b[1] * t, a[2] + b[2] * t


@compiled
def scaled(a: Vec, k: float) -> Vec:
    return a[0] * k, a[1] * k, a[2] * k


@compiled
def times(a: Vec, b: Vec) -> Vec:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@compiled
def mix(a: Vec, b: Vec, k: float) -> Vec:
    return along(scaled(a, 1 - k), b, k)


@compiled
def unit(a: Vec) -> Vec:
    return scaled(a, 1 / math.sqrt(dot(a, a) + 1e-12))


@compiled
def clamp(x: float) -> float:
    return min(max(x, 0.0), 1.0)


@compiled
def inward(solid: Any, v: Vec) -> Vec:
    m = solid.axes
    return (
        m[0, 0] * v[0] + m[0, 1] * v[1] + m[0, 2] * v[2],
        m[1, 0] * v[0] + m[1, 1] * v[1] + m[1, 2] * v[2],
        m[2, 0] * v[0] + m[2, 1] * v[1] + m[2, 2] * v[2],
    )


@compiled
def outward(solid: Any, normal: Vec) -> Vec:
    m = solid.axes
    x, y, z = normal
    return unit(
        (
            m[0, 0] * x + m[1, 0] * y + m[2, 0] * z,
            m[0, 1] * x + m[1, 1] * y + m[2, 1] * z,
            m[0, 2] * x + m[1, 2] * y + m[2, 2] * z,
        )
    )


@compiled
def local(solid: Any, point: Vec) -> Vec:
    return inward(solid, along(point, vec(solid.centre), -1.0))


@compiled
def trilinear(grids: Floats, n: int, x: float, y: float, z: float) -> float:
    i, j, k = int(x), int(y), int(z)
    x, y, z = x - i, y - j, z - k
    total = 0.0
    for a in range(2):
        for b in range(2):
            column = grids[n, i + a, j + b, k] * (1 - z) + grids[n, i + a, j + b, k + 1] * z
            total += column * (x if a else 1 - x) * (y if b else 1 - y)
    return total


@compiled
def outermost(shape: int, p: Vec) -> tuple[int, float, float]:
    """The face of a polyhedron towards which a point lies farthest, how far, and how far towards the next."""
    face, first, second = 0, -FAR, -FAR
    for each in range(COUNTS[shape]):
        height = dot(vec(FRAMES[shape, each, 0]), p)
        if height > first:
            face, first, second = each, height, first
        elif height > second:
            second = height
    return face, first, second


@compiled
def distance(solid: Any, fields: Floats, p: Vec) -> float:
    """From a point in the solid's own frame to its surface."""
    if solid.shape == BONE:
        x = p[0] / VOXEL + fields.shape[1] / 2
        y = p[1] / VOXEL + fields.shape[2] / 2
        z = p[2] / VOXEL + fields.shape[3] / 2
        u = min(max(x, 0.0), fields.shape[1] - 1.01)
        v = min(max(y, 0.0), fields.shape[2] - 1.01)
        w = min(max(z, 0.0), fields.shape[3] - 1.01)
        beyond = math.sqrt((x - u) ** 2 + (y - v) ** 2 + (z - w) ** 2)
        return trilinear(fields, solid.look, u, v, w) + VOXEL * beyond
    bevel: float = solid.bevel
    if solid.shape >= POLYHEDRON:
        _, first, second = outermost(solid.shape - POLYHEDRON, p)
        rounding = max(bevel - first + second, 0.0) ** 2 / (4 * bevel)
        return float(first + rounding - solid.half[0] * INRADII[solid.shape - POLYHEDRON])
    if solid.shape == DISC:
        x, y = math.sqrt(p[0] * p[0] + p[1] * p[1]) - solid.half[0] + bevel, -FAR
    else:
        x, y = abs(p[0]) - solid.half[0] + bevel, abs(p[1]) - solid.half[1] + bevel
    z = abs(p[2]) - solid.half[2] + bevel
    outside = math.sqrt(max(x, 0.0) ** 2 + max(y, 0.0) ** 2 + max(z, 0.0) ** 2)
    box, ball = outside + min(max(x, y, z), 0.0) - bevel, math.sqrt(dot(p, p)) - float(solid.ball)
    blend = 0.1 + 0.5 * min(bevel, 2.0)  # tumbled dice have no sharp rim
    return max(box, ball) + max(blend - abs(box - ball), 0.0) ** 2 / (4 * blend)


@compiled
def gradient(solid: Any, fields: Floats, p: Vec) -> Vec:
    step = 0.22 if solid.shape == BONE else 0.12
    total = (0.0, 0.0, 0.0)
    for corner in ((1.0, -1.0, -1.0), (-1.0, -1.0, 1.0), (-1.0, 1.0, -1.0), (1.0, 1.0, 1.0)):
        total = along(total, corner, distance(solid, fields, along(p, corner, step)))
    return unit(total)


@compiled
def span(solid: Any, origin: Vec, ray: Vec, margin: float) -> tuple[float, float]:
    """Where a local ray enters and leaves the solid's bounding box, grown by the margin."""
    enter, leave = 0.0, FAR
    for axis in range(3):
        pace = 1 / (ray[axis] + 1e-9)
        middle, half = -origin[axis] * pace, (solid.half[axis] + margin) * abs(pace)
        enter, leave = max(enter, middle - half), min(leave, middle + half)
    return enter, leave


@compiled
def passes(solid: Any, origin: Vec, ray: Vec, margin: float) -> bool:
    to = along(vec(solid.centre), origin, -1.0)
    ahead = max(dot(to, ray), 0.0)
    return bool(dot(to, to) - ahead * ahead < (solid.reach + margin) ** 2)


@compiled
def first_hit(solids: Any, fields: Floats, origin: Vec, ray: Vec, limit: float) -> tuple[int, float]:
    found = -1
    for index in range(len(solids)):
        solid = solids[index]
        if not passes(solid, origin, ray, 0.0):
            continue
        start, way = local(solid, origin), inward(solid, ray)
        t, leave = span(solid, start, way, 0.0)
        for _ in range(40):
            if t > min(leave, limit):
                break
            gap = distance(solid, fields, along(start, way, t))
            if gap < 0.04:
                found, limit = index, t
                break
            t += gap
    return found, limit


@compiled
def daylight(solids: Any, fields: Floats, point: Vec, ray: Vec, softness: float, own: int) -> float:
    """How much of a lamp of this angular size is seen from the point."""
    seen = 1.0
    margin = 1 + 22 * softness
    for index in range(len(solids)):
        solid = solids[index]
        if (index == own and solid.shape != BONE) or not passes(solid, point, ray, margin):
            continue
        start, way = local(solid, point), inward(solid, ray)
        t, leave = span(solid, start, way, margin)
        t, least = max(t, 0.8), 1.0
        while t < leave and least > -1:
            gap = distance(solid, fields, along(start, way, t))
            least = min(least, gap / min(softness * t, margin))
            t += max(abs(gap), 0.7 + 0.07 * min(t, 40.0))
        least = clamp(0.5 + 0.5 * least)
        seen *= 1 - (1 - least * least * (3 - 2 * least)) * (1 - 0.6 * solid.clear)
    return seen


@compiled
def openness(solids: Any, fields: Floats, point: Vec, normal: Vec, own: int) -> float:
    """Ambient occlusion: 1 in the open, less in hollows and beside other things."""
    result = 1.0
    for index in range(len(solids)):
        solid = solids[index]
        to = along(vec(solid.centre), point, -1.0)
        if (index == own and solid.shape != BONE) or dot(to, to) > (solid.reach + 14) ** 2:
            continue
        start, way = local(solid, point), inward(solid, normal)
        if max(abs(start[0]) - solid.half[0], abs(start[1]) - solid.half[1]) > 14:
            continue
        shut = 0.0
        for height in (1.5, 4.5, 11.0):
            shut += clamp(1 - distance(solid, fields, along(start, way, height)) / height) / 3
        result *= 1 - min((1.5 if index == own else 0.85) * shut, 0.9)
    return result
