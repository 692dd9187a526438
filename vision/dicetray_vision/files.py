"""Pictures and videos, as people really save them."""

import io
import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from dicetray_vision.reading import Picture, VisionError

MOST_PIXELS = 50_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM", "AVIF")
VIDEO_SUFFIXES = re.compile(r"\.(mp4|m4v|mov|avi|mkv|webm|mpe?g|wmv|3gp|m?ts|h264|mjpe?g|ogv|flv)", re.I)


def _opened(path: Path) -> BinaryIO:
    try:
        if path.stat().st_size == 0 and not path.is_dir():
            raise VisionError(f"{path}: the file is empty")
        return path.open("rb")
    except OSError as error:
        raise VisionError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from None


def load_picture(source: Path | str | bytes) -> Picture:
    """From a file or its bytes, upright and in 8 bits, whatever its EXIF rotation, depth or alpha."""
    name = "the picture" if isinstance(source, bytes) else str(source)
    too_large = VisionError(f"{name}: more than {MOST_PIXELS // 10**6} megapixels; scale it down")
    Image.init()
    file = io.BytesIO(source) if isinstance(source, bytes) else _opened(Path(source))
    with file, warnings.catch_warnings(action="ignore"):
        try:
            image = Image.open(file, formats=[known for known in FORMATS if known in Image.OPEN])
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            ImageOps.exif_transpose(image, in_place=True)
            return np.asarray(cv2.cvtColor(np.asarray(_rgb(image)), cv2.COLOR_RGB2BGR), np.uint8)
        except Image.DecompressionBombError:
            raise too_large from None
        except UnidentifiedImageError:
            raise VisionError(f"{name}: not a picture, or damaged; save it as JPEG or PNG") from None
        except (OSError, ValueError, SyntaxError, EOFError):
            raise VisionError(f"{name}: the picture is damaged or cut short") from None


def _rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(
        ("I", "F")
    ):  # deep grey, which Pillow would clip; it may use any part of its range
        levels = np.nan_to_num(np.asarray(image, np.float32)).clip(0)
        image = Image.fromarray((levels * (255 / max(float(levels.max()), 1e-6))).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "grey"), image.convert("RGBA"))
    return image.convert("RGB")


def is_video(path: Path) -> bool:
    return bool(VIDEO_SUFFIXES.fullmatch(path.suffix))


def video_frames(path: Path | str) -> Iterator[tuple[float, Picture]]:
    """Each frame with its own time in seconds. A video that breaks off raises after its last good frame."""
    _opened(Path(path)).close()
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # our one line says it better
    getattr(cv2.utils, "logging", cv2).setLogLevel(0)  # where it is depends on the version
    capture = cv2.VideoCapture(str(Path(path).resolve()), cv2.CAP_FFMPEG)
    if capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT) > MOST_PIXELS:
        raise VisionError(f"{path}: frames of more than {MOST_PIXELS // 10**6} megapixels; scale it down")
    found, frame = capture.read()
    if not found:
        raise VisionError(f"{path}: not a video, or damaged")
    return _frames(capture, np.asarray(frame, np.uint8), str(path))


def _frames(capture: cv2.VideoCapture, frame: Picture, name: str) -> Iterator[tuple[float, Picture]]:
    rate = capture.get(cv2.CAP_PROP_FPS)
    period = 1 / rate if 0.5 < rate < 1000 else 1 / 30
    promised = capture.get(cv2.CAP_PROP_FRAME_COUNT)
    t, count = max(capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, 0), 1
    try:
        while True:
            yield t, frame
            found, following = capture.read()
            if not found:
                break
            stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            t, frame, count = stamp if stamp > t else t + period, np.asarray(following, np.uint8), count + 1
    finally:
        capture.release()
    # Either measure alone misleads: at a variable rate the count is only an estimate.
    if count < 0.9 * promised and t + 1 < 0.9 * promised * period:
        raise VisionError(f"{name}: the video is damaged or cut short after {t:.1f} s")
