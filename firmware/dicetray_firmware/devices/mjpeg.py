"""A network camera or a webcam app, through its MJPEG stream."""

import http.client
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain

from dicetray_core.settings.camera_sources import StreamAddress
from dicetray_firmware.devices import camera
from dicetray_firmware.devices.camera import Camera, CameraLost, Frame, rotated
from dicetray_firmware.devices.device import DeviceError
from dicetray_firmware.devices.jpeg import MOST_BYTES, decode_frame
from dicetray_firmware.devices.stream_login import LoginRefused, open_stream
from dicetray_messages import message_of, say
from dicetray_vision import VisionError

LONGEST_PAUSE_SECONDS = 30.0
MOST_WAITING = 6
"""If the reader is slower than the stream, older frames are dropped, so that the score never lags."""
STALL_SECONDS, BACKLOG_SECONDS = 1.0, 0.3
"""After a silence of the first length, only the last frame to arrive within the second is used."""
MOST_BROKEN = 10
"""Frames in a row that cannot be decoded, before the camera counts as lost."""

_START, _CHUNK_BYTES = b"\xff\xd8\xff", 1 << 16


class MjpegCamera(Camera):
    """A thread stamps each frame as it arrives, and reconnects unless the login is refused."""

    def __init__(self, source: str, rotate: int = 0) -> None:
        self._address, self._rotate = StreamAddress(source), rotate
        self._waiting: deque[tuple[float, bytes] | CameraLost] = deque(maxlen=MOST_WAITING)
        self._changed = threading.Condition()
        self._closed = threading.Event()
        threading.Thread(target=self._receive, name="stream", daemon=True).start()

    def frames(self) -> Iterator[Frame | CameraLost]:
        broken = 0
        for arrival in self._arrivals():
            if isinstance(arrival, CameraLost):
                yield arrival
                continue
            try:
                picture, broken = decode_frame(arrival[1]), 0
            except VisionError as error:
                if (broken := broken + 1) >= MOST_BROKEN:
                    parts = {"address": str(self._address), "cause": message_of(error)}
                    yield CameraLost(
                        say("the camera at {address} sends nothing that can be used ({cause})", **parts)
                    )
            else:
                yield arrival[0], rotated(picture, self._rotate)

    def _arrivals(self) -> Iterator[tuple[float, bytes] | CameraLost]:
        latest = math.inf
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._closed.is_set())
                if self._closed.is_set():
                    return
                arrival = self._waiting.popleft()
            if not isinstance(arrival, CameraLost) and arrival[0] - latest > STALL_SECONDS:
                # Old frames now come all at once, which would look like dice that jump about in no time.
                self._closed.wait(BACKLOG_SECONDS)
                with self._changed:
                    *_, arrival = arrival, *self._waiting
                    self._waiting.clear()
            latest = math.inf if isinstance(arrival, CameraLost) else arrival[0]
            yield arrival

    def close(self) -> None:
        with self._changed:
            self._closed.set()
            self._changed.notify_all()

    def _receive(self) -> None:
        pause = camera.RETRY_SECONDS
        while not self._closed.is_set():
            try:
                cause, pause = self._receive_until_failure(), camera.RETRY_SECONDS
            except LoginRefused as refusal:
                self._put(CameraLost(message_of(refusal)))
                return
            # The camera answers but gives no stream, so ask less and less often.
            except DeviceError as error:
                cause, pause = message_of(error), min(2 * pause, LONGEST_PAUSE_SECONDS)
            self._put(CameraLost(cause))
            self._closed.wait(pause)

    def _receive_until_failure(self) -> str:
        """Queue frames until the stream fails, then say so in our words: a library's may show the login."""
        with suppress(OSError, ValueError, http.client.HTTPException), open_stream(self._address) as response:
            for jpeg in split_jpegs(response.read1, str(self._address)):
                if self._closed.is_set():
                    break
                self._put((time.monotonic(), jpeg))
        return say(
            "the camera at {address} is not sending: check that it is on, and on this network. Trying again",
            address=str(self._address),
        )

    def _put(self, arrival: tuple[float, bytes] | CameraLost) -> None:
        with self._changed:
            self._waiting.append(arrival)
            self._changed.notify()


def split_jpegs(read: Callable[[int], bytes], address: str) -> Iterator[bytes]:
    """Split a stream with FFmpeg's parser, since cameras disagree on how to write boundaries and lengths."""
    from av import CodecContext

    parser, pending = CodecContext.create("mjpeg", "r"), 0
    # The parser yields a frame when the next one begins, so an empty chunk at the end flushes the last.
    for chunk in chain(iter(partial(read, _CHUNK_BYTES), b""), [b""]):
        pending += len(chunk)
        for packet in parser.parse(chunk):
            _, start, rest = bytes(packet).partition(_START)
            pending = 0
            yield start + rest
        if pending > MOST_BYTES:
            raise DeviceError(
                say(
                    "the camera at {address} sends no JPEG within {most} MB: choose MJPEG, at a smaller size",
                    address=address,
                    most=MOST_BYTES // 10**6,
                )
            )
