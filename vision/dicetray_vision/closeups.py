"""Cutting a die out of a picture."""

import math

import cv2
import numpy as np

from dicetray_vision.dice import Picture

EXAMPLE_PIXELS = 96
EXAMPLE_SPAN = 2.7
"""Die edges across the crop that is kept for teaching: room to turn it any way."""


def close_up(
    picture: Picture, x: float, y: float, span: float, pixels: int, turn: float = 0, mirror: bool = False
) -> Picture:
    """The square `span` wide round (x, y), turned by some radians and drawn `pixels` wide."""
    step = span / pixels
    while step > 1.6 and min(picture.shape[:2]) > 3:  # warping alone would skip pixels
        reach = 0.75 * step * pixels
        left = int(min(max(x - reach, 0), picture.shape[1] - 4))
        top = int(min(max(y - reach, 0), picture.shape[0] - 4))
        part = picture[top : max(int(y + reach), top + 4), left : max(int(x + reach), left + 4)]
        picture = halved(part)
        x, y, step = (x - left - 0.5) / 2, (y - top - 0.5) / 2, step / 2
    cos, sin, flip = step * math.cos(turn), step * math.sin(turn), -1 if mirror else 1
    middle = (pixels - 1) / 2
    matrix = np.array(
        [
            [cos * flip, -sin, x - middle * (cos * flip - sin)],
            [sin * flip, cos, y - middle * (sin * flip + cos)],
        ]
    )
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    warped = cv2.warpAffine(picture, matrix, (pixels, pixels), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(warped, np.uint8)


def halved(picture: Picture) -> Picture:
    height, width = picture.shape[0] // 2, picture.shape[1] // 2
    even = picture[: 2 * height, : 2 * width]
    return np.asarray(cv2.resize(even, (width, height), interpolation=cv2.INTER_LINEAR), np.uint8)


def resized(picture: Picture, width: int, height: int) -> Picture:
    """Nearly as clean as area averaging, and several times faster."""
    while picture.shape[1] > 1.7 * width and min(picture.shape[:2]) > 1:
        picture = halved(picture)
    return np.asarray(cv2.resize(picture, (width, height), interpolation=cv2.INTER_LINEAR), np.uint8)
