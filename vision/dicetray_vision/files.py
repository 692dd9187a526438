"""Pictures and videos, as people really save them."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from dicetray_messages import say
from dicetray_vision.dice import Picture, VisionError

if TYPE_CHECKING:
    from av import VideoFrame
    from av.container import InputContainer

MOST_PIXELS = 120_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM", "AVIF", "HEIF")
VIDEO_SUFFIXES = re.compile(r"\.(mp4|m4v|mov|avi|mkv|webm|mpe?g|wmv|3gp|m?ts|h264|mjpe?g|ogv|flv)", re.I)


def _opened(path: Path) -> BinaryIO:
    try:
        if path.stat().st_size == 0 and not path.is_dir():
            raise VisionError(f"{path}: the file is empty")
        return path.open("rb")
    except OSError as error:
        raise VisionError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from None


@cache
def picture_formats() -> list[str]:
    """Those of `FORMATS` that this Pillow can open."""
    from pillow_heif import register_heif_opener  # It is loaded only when needed, to spare a Pi's memory.

    register_heif_opener()
    Image.init()
    return [known for known in FORMATS if known in Image.OPEN]


def load_picture(source: Path | str | bytes) -> Picture:
    """From a file or its bytes, upright and in 8 bits, whatever its EXIF rotation, depth or alpha."""
    name = say("the picture") if isinstance(source, bytes) else str(source)
    too_large = VisionError(
        say("{file}: more than {most} megapixels; scale it down", file=name, most=MOST_PIXELS // 10**6)
    )
    file = io.BytesIO(source) if isinstance(source, bytes) else _opened(Path(source))
    with file, warnings.catch_warnings(action="ignore"):
        try:
            image = Image.open(file, formats=picture_formats())
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            try:
                return _pixels(image)
            except OSError:
                file.seek(0)
                if (
                    image.format not in ("JPEG", "MPO")
                    or (picture := _without_end_marker(file.read())) is None
                ):
                    raise
                return picture
        except Image.DecompressionBombError:
            raise too_large from None
        except UnidentifiedImageError:
            raise VisionError(
                say("{file}: not a picture, or damaged; save it as JPEG or PNG", file=name)
            ) from None
        except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
            raise VisionError(say("{file}: the picture is damaged or cut short", file=name)) from None


def _pixels(image: Image.Image) -> Picture:
    ImageOps.exif_transpose(image, in_place=True)
    return np.asarray(cv2.cvtColor(np.asarray(_rgb(image)), cv2.COLOR_RGB2BGR), np.uint8)


def _without_end_marker(jpeg: bytes) -> Picture | None:
    """Some cameras leave it out. A JPEG is whole if it makes no difference what bytes are put after it."""
    one, other = (
        _pixels(Image.open(io.BytesIO(jpeg + 64 * filler + b"\xff\xd9"))) for filler in (b"\0", b"\xaa")
    )
    return one if np.array_equal(one, other) else None


def _rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        # Pillow would clip deep grey, which may use any part of its range.
        levels = np.nan_to_num(np.asarray(image, np.float32)).clip(0)
        image = Image.fromarray((levels * (255 / max(float(levels.max()), 1e-6))).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "grey"), image.convert("RGBA"))
    return image.convert("RGB")


def is_video(path: Path) -> bool:
    return bool(VIDEO_SUFFIXES.fullmatch(path.suffix))


def video_frames(path: Path | str) -> Iterator[tuple[float, Picture]]:
    """Each frame with its own time in seconds. A video that breaks off raises after its last good frame."""
    import av  # OpenCV's reader takes seconds to begin an HDR clip, and not every version turns one upright.

    _opened(Path(path)).close()
    # Before version 19, a title that is not UTF-8 stops PyAV unless it is given this, which 19 refuses.
    lenient: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
    try:
        container = av.open(str(Path(path).resolve()), **lenient)
        codec = container.streams.video[0].codec_context
        if codec.width * codec.height > MOST_PIXELS:
            raise VisionError(f"{path}: frames of more than {MOST_PIXELS // 10**6} megapixels; scale it down")
        decoded = _decoded(container)
        first = next(decoded)
    except (
        av.FFmpegError,
        IndexError,
        AttributeError,
        StopIteration,
    ):  # It has no video that can be decoded.
        raise VisionError(f"{path}: not a video, or damaged") from None
    return _timed(container, chain([first], decoded), first.time or 0, str(path))


def _decoded(container: "InputContainer") -> Iterator["VideoFrame"]:
    """A spoilt frame is passed over, as a player would."""
    from av import FFmpegError

    with suppress(FFmpegError):
        for packet in container.demux(container.streams.video[0]):
            with suppress(FFmpegError):
                yield from packet.decode()


def _seconds_of_picture(container: "InputContainer") -> float:
    """As the file promises, or 0. The file's own length is that of its sound, if that goes on for longer."""
    stream = container.streams.video[0]
    tagged = (value for key, value in stream.metadata.items() if key.upper().startswith("DURATION"))
    if clock := re.fullmatch(r"(\d+):(\d+):(\d+\.?\d*)", next(tagged, "")):
        return 3600 * int(clock[1]) + 60 * int(clock[2]) + float(clock[3])
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return 0 if container.streams.audio else (container.duration or 0) / 1e6


def _timed(
    container: "InputContainer", frames: Iterator["VideoFrame"], start: float, name: str
) -> Iterator[tuple[float, Picture]]:
    stream = container.streams.video[0]
    period = 1 / float(stream.average_rate or 30)
    promised = stream.frames or _seconds_of_picture(container) / period
    t, count = -period, 0
    with container:
        for frame in frames:
            stamp = (frame.time or 0) - start
            t, count = stamp if stamp > t else t + period, count + 1
            upright = np.rot90(frame.to_ndarray(format="bgr24"), round(frame.rotation / 90))
            yield t, np.ascontiguousarray(upright, np.uint8)
    # Either measure alone misleads: at a variable rate the count is only an estimate.
    if count < 0.9 * promised and t + 1 < 0.9 * promised * period:
        raise VisionError(f"{name}: the video is damaged or cut short after {t:.1f} s")
