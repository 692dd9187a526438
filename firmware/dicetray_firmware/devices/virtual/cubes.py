"""Six-sided dice, ray-cast as rounded cubes."""

import functools
import itertools
import math

import cv2
import numpy as np

from dicetray_firmware.devices.virtual import scene
from dicetray_firmware.devices.virtual.motion import Pose
from dicetray_firmware.devices.virtual.scene import Floats, Layer

HALF = 8.0
SIDES = {
    "pips": ("2", "3", "1", "5", "4", "6"),
    "moguls": ("green", "blue", "black", "green", "blue", "double"),
}
"""The faces on +x, +y and +z, and then on the opposite sides."""

_EDGE_RADIUS = 1.9
_TEXELS = 192
_BODY = {"pips": (0.78, 0.89, 0.94), "moguls": (0.92, 0.92, 0.91)}
_INK = {"green": (0.07, 0.33, 0.01), "blue": (0.55, 0.10, 0.01)}
_BLACK = (0.012, 0.011, 0.011)
_CORNERS = np.array(list(itertools.product((-1, 1), repeat=3)), np.float32)
_PIPS = {
    "1": [(0, 0)],
    "2": [(-1, -1), (1, 1)],
    "3": [(-1, -1), (0, 0), (1, 1)],
    "4": [(-1, -1), (-1, 1), (1, -1), (1, 1)],
    "5": [(-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)],
    "6": [(-1, -1), (-1, 0), (-1, 1), (1, -1), (1, 0), (1, 1)],
}


def draw_cube(kind: str, face: str, pose: Pose, *, fine: bool) -> tuple[Layer, Layer]:
    """Return the die's shadow and its body. `fine` takes four rays a pixel, for a die at rest."""
    side = SIDES[kind].index(face)
    face_up = np.roll(np.eye(3), 2 - side % 3, axis=0)
    if side >= 3:
        face_up = _turn(1, math.pi) @ face_up
    tumble = _turn(2, pose.heading) @ _turn(1, -pose.roll) @ _turn(2, pose.yaw - pose.heading)
    rotation = (tumble @ face_up).astype(np.float32)
    height = (HALF - _EDGE_RADIUS) * float(np.abs(rotation[2]).sum()) + _EDGE_RADIUS
    centre = np.array([pose.x, pose.y, height + pose.lift], np.float32)
    corners = centre + _CORNERS @ rotation.T * HALF
    return _shadow(corners, pose.lift), _body(kind, centre, rotation, corners, 2 if fine else 1)


def _turn(axis: int, angle: float) -> Floats:
    return np.asarray(cv2.Rodrigues(np.eye(3)[axis] * angle)[0], np.float32)


def _shadow(corners: Floats, lift: float) -> Layer:
    beneath = scene.project(corners * np.array([1, 1, 0], np.float32))
    along_light = scene.project(corners - scene.LIGHT * (corners[:, 2:] / scene.LIGHT[2]))
    both = np.vstack([beneath, along_light])
    origin = both.min(axis=0).astype(int) - 14
    columns, rows = both.max(axis=0).astype(int) + 14 - origin
    masks = np.zeros((2, rows, columns), np.float32)
    for mask, outline in zip(masks, (along_light, beneath), strict=True):
        cv2.fillConvexPoly(mask, cv2.convexHull(np.round(outline - origin).astype(np.int32)), 1)
    return scene.cast_shadow(int(origin[0]), int(origin[1]), masks[0], masks[1], lift)


def _body(kind: str, centre: Floats, rotation: Floats, corners: Floats, samples: int) -> Layer:
    outline = scene.project(corners)
    left, top = (int(edge) - 2 for edge in outline.min(axis=0))
    columns, rows = (int(edge) + 3 for edge in outline.max(axis=0) - (left, top))

    # Rays from the camera through each pixel's spot on the floor, in the die's own axes.
    down, across = np.indices((rows * samples, columns * samples), np.float32).reshape(2, -1)
    x = ((across + 0.5) / samples + (left - scene.WIDTH / 2)) / scene.SCALE
    y = ((down + 0.5) / samples + (top - scene.HEIGHT / 2)) / scene.SCALE
    rays = rotation.T @ (np.stack([x, y, np.zeros_like(x)]) - scene.CAMERA[:, None])
    rays /= np.sqrt((rays * rays).sum(axis=0))
    rays[rays == 0] = 1e-9
    camera = (rotation.T @ (scene.CAMERA - centre))[:, None]

    # Meet the sharp cube exactly, then close in on the rounded one.
    middle, reach = -camera / rays, HALF / np.abs(rays)
    enters = (middle - reach).max(axis=0)
    hit = np.flatnonzero(enters < (middle + reach).min(axis=0))
    rays = rays.take(hit, axis=1)
    points = camera + rays * enters[hit]
    core = HALF - _EDGE_RADIUS
    for _ in range(3 * samples):
        normals = points - np.clip(points, -core, core)
        distance = np.sqrt((normals * normals).sum(axis=0))
        points += rays * (distance - _EDGE_RADIUS)
    cover = np.clip(1.2 - (distance - _EDGE_RADIUS) * 5, 0, 1)

    albedo, normals = _markings(kind, points, normals / distance)
    above_floor = rotation[2] @ points + centre[2]
    colours = scene.shade(rotation @ normals, albedo, 0.45, np.clip(0.55 + above_floor / 22, 0, 1))
    image = np.zeros((x.size, 4), np.float32)
    image[hit] = (np.vstack([colours, np.ones_like(cover)]) * cover).T
    patch = image.reshape(rows * samples, columns * samples, 4)
    if samples > 1:
        patch = np.asarray(cv2.resize(patch, (columns, rows), interpolation=cv2.INTER_AREA))
    patch = np.asarray(cv2.GaussianBlur(patch, (3, 3), 0.45 if samples > 1 else 0.8))
    return Layer(left, top, 1 - patch[..., 3], patch[..., :3])


def _markings(kind: str, points: Floats, normals: Floats) -> tuple[Floats, Floats]:
    """The colour at each point, and its normal bent by the drilled pips."""
    axis, each = np.abs(points).argmax(axis=0), np.arange(points.shape[1])
    first, second = (axis + 1) % 3, (axis + 2) % 3
    texel = np.clip((points / HALF + 1) * (_TEXELS / 2), 0, _TEXELS - 1).astype(np.intp)
    found = _textures(kind)[axis + 3 * (points[axis, each] < 0), texel[first, each], texel[second, each]].T
    normals[first, each] += found[3]
    normals[second, each] += found[4]
    return found[:3], normals / np.sqrt((normals * normals).sum(axis=0))


@functools.cache
def _textures(kind: str) -> Floats:
    """For each side and texel: blue, green, red, and the slope along both axes."""
    u, v = (np.indices((_TEXELS, _TEXELS), np.float32) + 0.5) * (2 / _TEXELS) - 1
    sides = []
    for face in SIDES[kind]:
        slope = np.zeros((2, _TEXELS, _TEXELS))
        if kind == "pips":
            inside = np.full_like(u, -1)
            for across, down in _PIPS[face]:
                offset = np.stack([u - 0.47 * across, v - 0.5 * down])
                depth = 0.19 - np.hypot(*offset)
                inside, slope = np.maximum(inside, depth), slope - 3.6 * offset * (depth > 0)
        else:
            inside = _symbol(face, u, v)
        inked = np.clip(inside * _TEXELS / 2 + 0.5, 0, 1)[..., None]
        colour = np.array(_BODY[kind]) * (1 - inked) + np.array(_INK.get(face, _BLACK)) * inked
        sides.append(np.dstack([colour, *slope]).astype(np.float32))
    return np.array(sides, np.float32)


def _symbol(face: str, u: Floats, v: Floats) -> Floats:
    """A field that is positive inside the face's ski-trail sign, and negative outside it."""
    if face == "green":
        inside = 0.56 - np.hypot(u, v)
    elif face == "blue":
        inside = 0.5 - np.maximum(np.abs(u), np.abs(v))
    elif face == "black":
        inside = 0.66 - np.abs(u) - np.abs(v)
    else:
        inside = 0.35 - np.abs(np.abs(u) - 0.38) - 0.62 * np.abs(v)
    return np.asarray(inside, np.float32)
