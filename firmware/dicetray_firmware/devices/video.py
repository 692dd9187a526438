"""A film in place of a camera."""

import itertools
from collections.abc import Iterator
from pathlib import Path

from dicetray_core.camera.timeline import LONGEST_FILL_SECONDS, Timeline
from dicetray_firmware.devices.camera import Camera, Frame
from dicetray_firmware.devices.device import DeviceError
from dicetray_messages import message_of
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


def steady_frames(path: Path) -> Iterator[Frame]:
    """A film's frames, with copies where the recorder left out still ones, and then also at the end."""
    timeline, has_paused, t = Timeline(), False, 0.0
    for t, picture in video_frames(path):
        frames = timeline.add(t, picture, t, may_pause=True)
        has_paused |= len(frames) > 1
        yield from frames
    yield from timeline.add(t + LONGEST_FILL_SECONDS, None, t, may_pause=True) if has_paused else ()


def _decode(path: Path) -> Iterator[Frame]:
    try:
        yield from steady_frames(path)
    except VisionError as error:
        raise DeviceError(message_of(error)) from error
