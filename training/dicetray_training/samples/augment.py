"""What cameras do to a picture: colour casts, exposure, blur, sharpening, noise and compression."""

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
