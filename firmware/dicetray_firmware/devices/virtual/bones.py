"""Knucklebones, lit from pictures of a real one as it rolls about its long axis.

`bones.png` was made from a scan by M. Vuillien, P. Garberi and co-authors (CEPAM, CNRS), which is CC0:
https://github.com/manonvuillien/Astragalus-Sheep-GMM-3D
"""

import functools
import math

import cv2
import numpy as np

from dicetray_firmware.devices.virtual import scene
from dicetray_firmware.devices.virtual.motion import Pose
from dicetray_firmware.devices.virtual.scene import Floats, Layer
from dicetray_vision import Picture

SIDES = ("concave", "sinuous", "flat", "convex")
"""The sides in the order of rolling. Each has a row of views in `bones.png`, the first of them at rest."""
VIEWS_A_SIDE = 6
VIEW_PIXELS = 144
VIEW_MM = 36.0

_HEIGHT = 9.0
_IVORY = np.array([[0.56], [0.76], [0.88]], np.float32)
_STAIN = np.array([[0.16], [0.33], [0.52]], np.float32)


def draw_bone(face: str, pose: Pose) -> tuple[Layer, Layer]:
    """Return the bone's shadow and its body."""
    views = _views()
    number = round(SIDES.index(face) * VIEWS_A_SIDE + pose.roll / math.tau * len(views)) % len(views)
    view = views[number].astype(np.float32) / 255
    view[..., :2] = 2 * view[..., :2] - 1
    view[..., :3] *= view[..., 3:]
    centre = np.array([pose.x, pose.y, _HEIGHT + pose.lift], np.float32)
    zoom = scene.SCALE * VIEW_MM / VIEW_PIXELS * float(scene.CAMERA[2] / (scene.CAMERA[2] - centre[2]))
    size = round(VIEW_PIXELS * zoom)
    middle = (VIEW_PIXELS / 2, VIEW_PIXELS / 2)
    turn = np.asarray(cv2.getRotationMatrix2D(middle, -math.degrees(pose.yaw), zoom), float)
    turn[:, 2] += (size - VIEW_PIXELS) / 2
    patch = cv2.warpAffine(view, turn, (size, size))
    cover = np.asarray(patch[..., 3], np.float32)

    solid = cover > 0.01
    along, across, openness = patch[solid][:, :3].T / cover[solid]
    sine, cosine = math.sin(pose.yaw), math.cos(pose.yaw)
    up = np.sqrt(np.maximum(1 - along**2 - across**2, 0))
    normals = np.stack([along * cosine - across * sine, along * sine + across * cosine, up])
    albedo = _IVORY + (_STAIN - _IVORY) * np.clip(1.3 * (1 - openness), 0, 1)
    colour = np.zeros((size, size, 3), np.float32)
    colour[solid] = (scene.shade(normals, albedo, 0.07, 0.4 + 0.6 * openness) * cover[solid]).T
    left, top = (round(float(edge) - size / 2) for edge in scene.project(centre))
    return _shadow(centre, cover, pose.lift), Layer(left, top, 1 - cover, colour)


def _shadow(centre: Floats, cover: Floats, lift: float) -> Layer:
    size, margin = len(cover), 14
    dx, dy = (round(float(shift)) for shift in -scene.LIGHT[:2] / scene.LIGHT[2] * centre[2] * scene.SCALE)
    cast, footprint = np.zeros((2, size + dy + 2 * margin, size + dx + 2 * margin), np.float32)
    cast[margin + dy : -margin, margin + dx : -margin] = cover
    footprint[margin : margin + size, margin : margin + size] = cover
    beneath = scene.project(centre * np.array([1, 1, 0], np.float32))
    left, top = (round(float(edge) - size / 2) - margin for edge in beneath)
    return scene.cast_shadow(left, top, cast, footprint, lift)


@functools.cache
def _views() -> Picture:
    """For each view and pixel: the normal's x and y, the openness and the cover."""
    sheet = scene.load_png("bones.png")
    tiles = sheet.reshape(len(SIDES), VIEW_PIXELS, VIEWS_A_SIDE, VIEW_PIXELS, 4).swapaxes(1, 2)
    return np.asarray(tiles.reshape(-1, VIEW_PIXELS, VIEW_PIXELS, 4), np.uint8)
