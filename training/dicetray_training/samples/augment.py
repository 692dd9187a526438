"""What light and cameras do to a picture: shade, colour casts, blur, sharpening, noise and compression."""

from collections.abc import Sequence

import cv2
import numpy as np

from dicetray_training.scenes.colours import Rng, between
from dicetray_training.scenes.scene import Pixels

_LEVELS = np.arange(256, dtype=np.float32) / 255
_GREY = np.tile([0.2, 0.5, 0.3], (3, 1))
_NOISE = np.random.default_rng(0).normal(0, 1, (1400, 1400, 3)).astype(np.float32)


def recolour(rng: Rng, picture: Pixels, any_hue: bool) -> Pixels:
    """`any_hue` is for pictures whose label does not depend on colour."""
    matrix = np.eye(3)
    if any_hue and rng.random() < 0.35:
        matrix = matrix[rng.permutation(3)]
    saturation = 0 if rng.random() < (0.06 if any_hue else 0.015) else rng.uniform(0.6, 1.25)
    matrix = (saturation * np.eye(3) + (1 - saturation) * _GREY) @ matrix
    matrix *= np.exp(rng.normal(0, 0.06, (3, 1))) * between(rng, 0.7, 1.25)
    matrix *= np.clip(130 / (picture[::4, ::4].max() + 1.0), 1, 3) ** rng.random()  # automatic gain
    haze = rng.uniform(-0.08, 0.2) * (rng.random() < 0.4)
    curve = _LEVELS ** between(rng, 0.7, 1.45)
    curve += rng.uniform(-0.3, 0.8) * (curve * curve * (3 - 2 * curve) - curve)
    table = np.clip((haze + (1 - haze) * curve) * 255, 0, 255).astype(np.uint8)
    return np.asarray(cv2.LUT(cv2.transform(picture, matrix), table), np.uint8)


def sensor(
    rng: Rng, picture: Pixels, blur: float, noise: float, sharpen: float = 0, quality: int | None = None
) -> Pixels:
    result: np.ndarray = picture
    height, width = picture.shape[:2]
    if blur > 0.3:
        result = cv2.GaussianBlur(result, (0, 0), blur, sigmaY=blur * between(rng, 0.7, 1.4))
    if sharpen:
        result = cv2.addWeighted(result, 1 + sharpen, cv2.blur(result, (3, 3)), -sharpen, 0)
    if noise > 0.7:
        y, x = rng.integers(len(_NOISE) - height), rng.integers(len(_NOISE) - width)
        result = cv2.addWeighted(result, 1, _NOISE[y : y + height, x : x + width], noise, 0, dtype=cv2.CV_8U)
    if quality:
        packed = cv2.imencode(".jpg", result, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
        result = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
    return result


def degrade(rng: Rng, picture: Pixels, coarsest: float) -> Pixels:
    """As if taken with up to `coarsest` times larger pixels by a middling camera."""
    size = picture.shape[1::-1]
    coarse = between(rng, 1, coarsest) if rng.random() < 0.5 else 1
    if coarse > 1.1:
        smooth = cv2.GaussianBlur(picture, (0, 0), 0.3 * coarse)
        picture = np.asarray(cv2.resize(smooth, None, fx=1 / coarse, fy=1 / coarse), np.uint8)
    quality = int(rng.integers(45 if coarse > 1.6 else 30, 95)) if rng.random() < 0.45 else None
    noise = between(rng, 0.4, 1.5 + float(picture[::4, ::4].std()) / 6)
    blur = rng.uniform(0, 1.2) * (rng.random() < 0.5) / coarse
    picture = sensor(rng, picture, blur, noise, rng.uniform(0.3, 1.3) * (rng.random() < 0.25), quality)
    return np.asarray(cv2.resize(picture, size), np.uint8)


def clouds(rng: Rng, cells: int, size: Sequence[int]) -> np.ndarray:
    """Smooth noise of about unit spread, with so many features across."""
    grid = rng.standard_normal((cells, cells), dtype=np.float32)
    return np.asarray(cv2.resize(grid, size, interpolation=cv2.INTER_CUBIC))


def _times(picture: Pixels, gain: np.ndarray) -> Pixels:
    return np.asarray(cv2.multiply(picture, cv2.merge([gain] * 3), dtype=cv2.CV_8U), np.uint8)


def unevenly_lit(rng: Rng, picture: Pixels) -> Pixels:
    """With soft patches of light, the edge of a hard shadow, or a veil of glare."""
    patches = clouds(rng, int(rng.integers(2, 6)), picture.shape[1::-1])
    match rng.integers(3):
        case 0:
            return _times(picture, np.exp(np.float32(rng.uniform(0.1, 0.35)) * patches))
        case 1:
            shade = np.clip(np.float32(between(rng, 1, 12)) * patches, 0, 1)
            return _times(picture, 1 - np.float32(rng.uniform(0.2, 0.65)) * shade)
        case _:
            return 255 - _times(255 - picture, 1 - np.float32(rng.uniform(0.1, 0.5)) * patches.clip(0, 1))


def textured(rng: Rng, picture: Pixels, photos: Sequence[Pixels]) -> Pixels:
    """With the fine detail of a real photo, so that a clean surface is no sign of a die or a bone."""
    photo, (height, width) = photos[int(rng.integers(len(photos)))], picture.shape[:2]
    top, left = rng.integers(len(photo) - max(height, width), size=2)
    grey = photo[top : top + height, left : left + width, 1].astype(np.float32)
    detail = grey - cv2.blur(grey, (int(rng.integers(3, 12)),) * 2)
    return _times(picture, 1 + np.float32(between(rng, 0.02, 0.11)) * np.tanh(detail / (detail.std() + 0.5)))


def dimmed(rng: Rng, picture: Pixels) -> Pixels:
    return np.asarray(cv2.convertScaleAbs(picture, alpha=between(rng, 0.2, 0.7)), np.uint8)


def smeared(rng: Rng, picture: Pixels, x: float, y: float, size: float, length: float, alone: bool) -> Pixels:
    """As if the die at this place slid and spun by `length` edges while the shutter was open.

    Unless it moved `alone`, the camera did, and all round it is smeared too.
    """
    way, spin = rng.uniform(0, 7), rng.normal(0, 35 * length) * alone
    total, steps = np.zeros(picture.shape, np.float32), int(np.clip(length * size / 1.5, 3, 16))
    for moment in np.linspace(-0.5, 0.5, steps):
        matrix = cv2.getRotationMatrix2D((float(x), float(y)), moment * spin, 1)
        matrix[:, 2] += moment * length * size * np.array([np.cos(way), np.sin(way)])
        cv2.accumulate(
            cv2.warpAffine(picture, matrix, picture.shape[1::-1], borderMode=cv2.BORDER_REFLECT), total
        )
    rows, columns = np.ogrid[: len(picture), : picture.shape[1]]
    inside = (
        (4 * (1.1 + length / 2 - np.hypot(columns - x, rows - y) / size)).clip(0, 1) if alone else np.ones(1)
    )
    return np.asarray(picture + (total / steps - picture) * inside[..., None], np.uint8)
