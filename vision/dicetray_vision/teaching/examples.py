"""Taught dice on disk. Pictures are kept, not weights, so that a newer model can learn from them again."""

import io
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count, takewhile
from pathlib import Path

import numpy as np
from boltons.fileutils import atomic_save

from dicetray_messages import say
from dicetray_models import FACES
from dicetray_vision.closeups import EXAMPLE_PIXELS
from dicetray_vision.dice import NO_DIE, Picture, VisionError

VERSION = 1
MOST_CORRECTIONS = 100
DAMAGED = (ValueError, KeyError, TypeError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class Example:
    crop: Picture
    face: str
    corrected: bool = False
    """From a correction in play, not from a lesson."""
    step: int = 0
    """Examples added together share a step, and are undone together."""

    def corrects(self, crop: Picture) -> bool:
        return self.corrected and np.array_equal(self.crop, crop)


class ExampleStore:
    """The examples of one kind of dice, in `taught/KIND.npz` in the data folder."""

    def __init__(self, data: Path, kind: str) -> None:
        self.path = data / "taught" / f"{kind}.npz"
        self.warning: str | None = None
        self._faces = {*FACES[kind], NO_DIE}

    def load(self) -> list[Example]:
        try:
            raw = self.path.read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            raise VisionError(
                say(
                    "cannot read the taught dice in {file}: {cause}",
                    file=str(self.path),
                    cause=error.strerror,
                )
            ) from None
        try:
            saved = dict(np.load(io.BytesIO(raw)))
            version = int(saved["version"])
            if version <= VERSION:
                return self._examples(saved)
        except (OSError, *DAMAGED):
            self._set_aside()
            return []
        raise VisionError(
            say(
                "{file} was taught by a newer dicetray (format {version}): upgrade this one",
                file=str(self.path),
                version=version,
            )
        )

    def add(self, new: Sequence[Example]) -> None:
        """A correction replaces an earlier one of the same picture."""
        corrected = [each for each in new if each.corrected]
        examples = [each for each in self.load() if not any(each.corrects(one.crop) for one in corrected)]
        step = examples[-1].step + 1 if examples else 0
        examples += [replace(example, step=step) for example in new]
        oldest = {
            example.step for example in [each for each in examples if each.corrected][:-MOST_CORRECTIONS]
        }
        self._save([example for example in examples if example.step not in oldest])

    def withdraw(self, crop: Picture) -> bool:
        """Forgets the correction of this picture, and says whether there was one."""
        examples = self.load()
        others = [each for each in examples if not each.corrects(crop)]
        if is_found := len(others) < len(examples):
            self._save(others)
        return is_found

    def undo(self) -> bool:
        """Forgets the last lesson, or all the corrections made since it."""
        examples = self.load()
        if not examples:
            return False
        self._save(examples[: -len(last_step(examples))])
        return True

    def _examples(self, saved: dict[str, np.ndarray]) -> list[Example]:
        crops, faces = saved["crops"], saved["faces"].tolist()
        if crops.shape[1:] != (EXAMPLE_PIXELS, EXAMPLE_PIXELS, 3) or not set(faces) <= self._faces:
            raise ValueError
        rows = zip(
            crops.astype(np.uint8), faces, saved["corrected"].tolist(), saved["steps"].tolist(), strict=True
        )
        return [Example(*row) for row in rows]

    def _save(self, examples: Sequence[Example]) -> None:
        crops = np.array([example.crop for example in examples], np.uint8)
        try:
            write_arrays(
                self.path,
                version=np.array(VERSION),
                crops=crops.reshape(-1, EXAMPLE_PIXELS, EXAMPLE_PIXELS, 3),
                faces=np.array([example.face for example in examples], str),
                corrected=np.array([example.corrected for example in examples], bool),
                steps=np.array([example.step for example in examples], np.int64),
            )
        except OSError as error:
            raise VisionError(
                say(
                    "cannot save the taught dice in {file}: {cause}",
                    file=str(self.path),
                    cause=error.strerror,
                )
            ) from None

    def _set_aside(self) -> None:
        aside = next(path for n in count(1) if not (path := self.path.with_suffix(f".damaged-{n}")).exists())
        try:
            self.path.rename(aside)
            self.warning = say(
                "the taught dice were damaged and are set aside as {file}: teach them again", file=str(aside)
            )
        except OSError:
            self.warning = say("the taught dice in {file} are damaged, and are not used", file=str(self.path))


def last_step(examples: Sequence[Example]) -> list[Example]:
    """What `undo` would forget, latest first."""

    def goes_too(example: Example) -> bool:
        return example.corrected if examples[-1].corrected else example.step == examples[-1].step

    return list(takewhile(goes_too, reversed(examples)))


def write_arrays(path: Path, **arrays: np.ndarray) -> None:
    """All or nothing, even in a power cut."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_save(str(path), overwrite_part=True) as file:
        np.savez(file, **arrays)  # type: ignore[arg-type,unused-ignore]
