"""A film in place of a camera."""

import itertools
from collections.abc import Iterator
from pathlib import Path

from dicetray_firmware.devices.camera import Camera, Frame
from dicetray_firmware.devices.device import DeviceError
from dicetray_vision import VisionError, video_frames


class Video(Camera):
    live = False

    def __init__(self, path: Path) -> None:
        self._closed = False
        frames = _decode(path)
        # Decoding one frame now refuses a bad file before a game is begun.
        self._frames = itertools.chain(list(itertools.islice(frames, 1)), frames)

    def frames(self) -> Iterator[Frame]:
        return itertools.takewhile(lambda _: not self._closed, self._frames)

    def close(self) -> None:
        self._closed = True


def _decode(path: Path) -> Iterator[Frame]:
    try:
        yield from video_frames(path)
    except VisionError as error:
        raise DeviceError(str(error)) from error
