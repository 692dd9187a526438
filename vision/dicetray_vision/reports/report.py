"""A fault report: a ZIP file of the last few throws, which replays what the tray decided."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from pydantic import ConfigDict, TypeAdapter

from dicetray_vision.dice import Picture, VisionError
from dicetray_vision.files import load_picture
from dicetray_vision.sights import Sight
from dicetray_vision.throws.decision import Decision
from dicetray_vision.throws.expectation import Expectation
from dicetray_vision.throws.follower import Follower
from dicetray_vision.throws.observation import Observation

OBSERVATIONS = "observations.json"
MOST_BYTES = 64 * 2**20
"""Unpacked. A real report has a few megabytes."""


@dataclass(frozen=True)
class Step:
    seen: Observation
    expected: frozenset[int]
    bones: bool
    begins: bool
    """The watcher started afresh here."""
    keepable: tuple[str, ...] | None = None


@dataclass(frozen=True)
class _Contents:
    version: Literal[1]
    steps: list[Step]


_JSON = TypeAdapter(
    tuple[_Contents],
    config=ConfigDict(arbitrary_types_allowed=True, ser_json_bytes="base64", val_json_bytes="base64"),
)


@dataclass(frozen=True)
class Report:
    steps: Sequence[Step]
    jpegs: Mapping[float, bytes]
    """By their time."""

    def packed(self, notes: Mapping[str, str]) -> bytes:
        """`notes` are text files by name, such as the game's record."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(OBSERVATIONS, _JSON.dump_json((_Contents(1, list(self.steps)),)))
            for name, text in notes.items():
                archive.writestr(name, text)
            for t, jpeg in self.jpegs.items():
                archive.writestr(f"frames/{t:012.3f}.jpg", jpeg, zipfile.ZIP_STORED)
        return packed.getvalue()

    @staticmethod
    def read(path: Path) -> "Report":
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(each.file_size for each in archive.infolist()) > MOST_BYTES:
                    raise VisionError(f"{path}: too large for a fault report")
                (contents,) = _JSON.validate_json(archive.read(OBSERVATIONS))
                frames = [name for name in archive.namelist() if fnmatch(name, "frames/*.jpg")]
                return Report(contents.steps, {float(Path(name).stem): archive.read(name) for name in frames})
        except (zipfile.BadZipFile, zlib.error, KeyError, ValueError):
            raise VisionError(f"{path}: not a fault report that this version can read") from None

    def replay(self) -> Iterator[tuple[Sight, Decision | None]]:
        """What the tray reported, and why. The dice that lie in the first step are no throw."""
        follower = None
        for step in self.steps:
            seen = step.seen if follower else replace(step.seen, is_first=True)
            if follower is None or step.begins:
                follower = Follower(seen, step.bones)
            sights = follower.see(seen, Expectation(step.expected, step.keepable))
            yield from ((sight, follower.decision) for sight in sights)

    def picture(self, seen: Observation) -> Picture:
        """The nearest that was kept, enlarged to the size of the frame that was observed."""
        nearest = min(self.jpegs, key=lambda t: abs(t - seen.t), default=None)
        small = np.zeros((1, 1, 3), np.uint8) if nearest is None else load_picture(self.jpegs[nearest])
        return np.asarray(
            cv2.resize(small, [round(side / seen.scale) for side in seen.shape[::-1]]), np.uint8
        )
