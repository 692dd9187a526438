"""A watcher that remembers its last few throws. They stay in memory until a report is asked for."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass

import cv2

from dicetray_vision.closeups import resized
from dicetray_vision.dice import Picture
from dicetray_vision.reader import Reader
from dicetray_vision.reports.report import Report, Step
from dicetray_vision.sights import Rest, Sight
from dicetray_vision.throws.decision import Decision
from dicetray_vision.throws.follower import State
from dicetray_vision.throws.observation import Observation
from dicetray_vision.throws.watcher import Watcher

THROWS, MOST_STEPS = 4, 1500
JPEG_SIDE, JPEG_QUALITY = 400, 60


@dataclass(frozen=True)
class _Kept:
    step: Step
    jpeg: bytes | None
    at_rest: bool
    landed: bool


class Recorder(Watcher):
    def __init__(self, reader: Reader) -> None:
        super().__init__(reader)
        self._kept: deque[_Kept] = deque(maxlen=MOST_STEPS)

    @property
    def decision(self) -> Decision | None:
        """The latest."""
        return self._follower.decision if self._follower else None

    def report(self, notes: Mapping[str, str]) -> bytes:
        """Any thread may ask. It begins at a rest, since a replay knows nothing of what went before."""
        kept = list(self._kept.copy())
        throws = [at for at, each in enumerate(kept) if each.landed]
        since = throws[-THROWS - 1] if len(throws) > THROWS else 0
        kept = kept[
            next((at for at in range(since, len(kept)) if kept[at].at_rest or kept[at].step.begins), 0) :
        ]
        jpegs = {each.step.seen.t: each.jpeg for each in kept if each.jpeg}
        return Report([each.step for each in kept], jpegs).packed(notes)

    def _follow(self, seen: Observation, frame: Picture, begins: bool) -> list[Sight]:
        sights = super()._follow(seen, frame, begins)
        at_rest = self._follower is not None and self._follower.state is State.AT_REST
        landed, moved = any(isinstance(each, Rest) and each.landed for each in sights), any(seen.moving_bits)
        if moved or sights or not (at_rest and self._kept and self._kept[-1].at_rest):
            expected, bones = self._expected, self.reader.kind == "astragali"
            step = Step(seen.for_keeping(), expected.counts, bones, begins, expected.keepable)
            self._kept.append(_Kept(step, _small_jpeg(frame) if moved or landed else None, at_rest, landed))
        return sights


def _small_jpeg(frame: Picture) -> bytes:
    height, width = frame.shape[:2]
    scale = min(1, JPEG_SIDE / max(height, width))
    small = resized(frame, max(1, round(width * scale)), max(1, round(height * scale)))
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()
