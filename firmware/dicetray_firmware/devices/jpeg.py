"""Frames that arrive over a network, as JPEGs."""

import io
import warnings
from typing import cast

import cv2
from PIL import Image

from dicetray_messages import say
from dicetray_vision import Picture, VisionError, load_picture

MOST_BYTES = 4_000_000
MOST_PIXELS = 9_000_000
"""A little more than 4K."""
LONGEST_SIDE = 1920
"""Larger frames are scaled down to this, since they would only be slower to read."""


class FrameTooLarge(VisionError):
    pass


def decode_frame(jpeg: bytes) -> Picture:
    """Raises `VisionError`, and does so before decoding if the header shows the frame to be too large."""
    too_large = FrameTooLarge(
        say("the frame has more than {most} megapixels: scale it down", most=MOST_PIXELS // 10**6)
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            width, height = Image.open(io.BytesIO(jpeg), formats=["JPEG"]).size
    except Image.DecompressionBombError:
        raise too_large from None
    except OSError:
        raise VisionError(say("the frame is not a JPEG")) from None
    if width * height > MOST_PIXELS:
        raise too_large
    picture, scale = load_picture(jpeg), LONGEST_SIDE / max(width, height)
    if scale >= 1:
        return picture
    size = [max(1, round(side * scale)) for side in picture.shape[1::-1]]
    return cast(Picture, cv2.resize(picture, size, interpolation=cv2.INTER_AREA))
