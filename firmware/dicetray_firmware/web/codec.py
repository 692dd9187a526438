"""Pictures on their way over the network: photos as people save them, and JPEGs for the page."""

import io
import warnings
from contextlib import suppress

import cv2
from PIL import Image

from dicetray_core.command_table import File
from dicetray_core.errors import Refusal
from dicetray_messages import say
from dicetray_vision import Picture, load_picture
from dicetray_vision.files import picture_formats

LONGEST_SIDE, PICTURE_WIDTH = 1600, 1152
MOST_PIXELS = 6_000_000
"""The limit on a decoded photo, to spare a Pi's memory. A JPEG can be decoded at an eighth of its width."""
MOST_HEIC_PIXELS = 25_000_000
"""HEIC has a higher limit: a phone's photos are this large, and cannot be decoded at a smaller size."""


def photo(content: bytes) -> Picture:
    return load_picture(_reduced(content))


def file(picture: Picture) -> File:
    return File(jpeg(picture), "image/jpeg")


def jpeg(picture: Picture) -> bytes:
    scale = min(1, PICTURE_WIDTH / max(picture.shape))
    small = (
        cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) if scale < 1 else picture
    )
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()


def _reduced(photo: bytes) -> bytes:
    most = MOST_PIXELS // 10**6
    too_large = Refusal(413, say("more than {most} megapixels: scale it down, or send a JPEG", most=most))
    # A damaged picture is passed on unchanged, so that `load_picture` says what is wrong with it.
    with suppress(OSError, ValueError, SyntaxError, EOFError), warnings.catch_warnings(action="ignore"):
        try:
            image = Image.open(io.BytesIO(photo), formats=picture_formats())
        except Image.DecompressionBombError:
            raise too_large from None
        if image.width * image.height > MOST_PIXELS:
            shrink = next((n for n in (2, 4) if image.width * image.height <= MOST_PIXELS * n * n), 8)
            image.draft("RGB", (image.width // shrink or 1, image.height // shrink or 1))
            if image.width * image.height > (MOST_HEIC_PIXELS if image.format == "HEIF" else MOST_PIXELS):
                raise too_large
            image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            image.save(smaller := io.BytesIO(), "JPEG", quality=95, exif=image.getexif())
            return smaller.getvalue()
    return photo
