"""Reading the text files that users name, and writing any file safely."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from boltons.fileutils import atomic_save

from dicetray_core.errors import SettingsError
from dicetray_messages import joined, message_of, say
from dicetray_scorer import ScorerError

MAX_BYTES = 10_000_000

Parsed = TypeVar("Parsed")


class FileError(ScorerError):
    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(joined(": ", [str(path), reason]))
        self.reason = reason


def parse_file(path: Path, parse: Callable[[bytes], Parsed]) -> Parsed:
    """Read and parse a file. Any fault in either step is raised as a `FileError`."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise ScorerError(say("too large: the limit is {most} MB", most=MAX_BYTES // 1_000_000))
        return parse(data)
    except OSError as error:
        raise FileError(path, error.strerror or message_of(error)) from None
    except ScorerError as error:
        raise FileError(path, message_of(error)) from None


def read_if_present(path: Path, most_bytes: int) -> bytes | None:
    """The start of a file, or None if there is no such file. Any other failure is a `SettingsError`."""
    try:
        with path.open("rb") as file:
            return file.read(most_bytes)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise SettingsError(
            say("cannot read {path}: {cause}", path=str(path), cause=error.strerror)
        ) from error


def too_new(path: Path, version: int, known: int) -> str:
    parts = {"path": str(path), "version": version, "known": known}
    return say("{path} has format {version}, newer than this dicetray's {known}: upgrade dicetray", **parts)


def write_safely(path: Path, content: str | bytes, *, private: bool = False) -> None:
    """A power cut leaves either the old file or the new one. Only its owner may read a `private` one."""
    target = Path(os.path.realpath(path))  # The owner may have linked it to a file of their own.
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with atomic_save(str(target), overwrite_part=True, file_perms=0o600 if private else None) as file:
            file.write(content.encode() if isinstance(content, str) else content)
    except OSError as error:
        raise SettingsError(
            say("cannot write {path}: {cause}", path=str(path), cause=error.strerror)
        ) from error
