"""Pictures between the page and the worker. They never leave the device, so they are not compressed."""

import struct

import numpy as np

from dicetray_core.command_table import File
from dicetray_vision.dice import Picture

_SIZE = struct.Struct("<II")
_BMP_HEADER = struct.Struct("<2sI4xIIiiHH24x")


def photo(content: bytes) -> Picture:
    """From what `packed` in `static/host.js` makes: the width, the height, and then the pixels."""
    width, height = _SIZE.unpack_from(content)
    return np.frombuffer(content, np.uint8, offset=_SIZE.size).reshape(height, width, 3)


def file(picture: Picture) -> File:
    """A BMP, which is a header and then the pixels, with rows of a multiple of four bytes."""
    height, width = picture.shape[:2]
    rows, start = np.pad(picture.reshape(height, -1), ((0, 0), (0, -3 * width % 4))), _BMP_HEADER.size
    header = _BMP_HEADER.pack(b"BM", start + rows.size, start, 40, width, -height, 1, 24)
    return File(header + rows.tobytes(), "image/bmp")
