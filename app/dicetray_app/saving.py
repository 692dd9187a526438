"""The data folder is in memory, and the browser's database holds a copy of it in blocks.

Only the blocks that have changed are written. Finding them reads each changed file whole.
"""

import hashlib
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

BLOCK_BYTES = 32_768
_CLOCK_STEP_SECONDS = 0.2
"""A file this new may change again without its time changing, so it is always read afresh."""


class Block(NamedTuple):
    file: str
    number: int
    content: bytes | None
    """None for one that is to be deleted."""


@dataclass(frozen=True)
class _Copy:
    digests: tuple[bytes, ...] = ()
    status: object = None
    """The file's size and time, if they can be trusted to show a change."""


class SavedFolder:
    def __init__(self, folder: Path, blocks: Iterable[tuple[str, int, bytes]]) -> None:
        """Fills the folder with the database's blocks, which are in order."""
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        for name, _, content in blocks:
            (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
            with path.open("ab") as file:
                file.write(content)
        self._saved: dict[str, _Copy] = {}
        self.changes()
        self.confirm()

    def changes(self) -> list[Block]:
        """Return the blocks that the database lacks. They are returned again until `confirm` is called."""
        blocks: list[Block] = []
        self._offered: dict[str, _Copy] = {}
        for path in filter(_is_worth_saving, self._folder.rglob("*")):
            name, status = path.relative_to(self._folder).as_posix(), _status(path)
            copy = self._saved.get(name, _Copy())
            if not status or status != copy.status:
                content = path.read_bytes()
                parts = [content[at : at + BLOCK_BYTES] for at in range(0, len(content) or 1, BLOCK_BYTES)]
                before, copy = (
                    copy.digests,
                    _Copy(tuple(hashlib.sha1(each).digest() for each in parts), status),
                )
                changed = (n for n in range(len(parts)) if before[n : n + 1] != copy.digests[n : n + 1])
                blocks += [Block(name, number, parts[number]) for number in changed]
            self._offered[name] = copy
        for name, copy in self._saved.items():
            left = len(self._offered.get(name, _Copy()).digests)
            blocks += [Block(name, number, None) for number in range(left, len(copy.digests))]
        return blocks

    def confirm(self) -> None:
        """Note that the latest `changes` have reached the database."""
        self._saved = self._offered

    def forget_the_copy(self) -> None:
        """Note that the browser has emptied the database, so that every block is saved again."""
        self._saved = {}


def _is_worth_saving(path: Path) -> bool:
    """Locks, drafts and the index of SQLite's log are left out, since they are of no use after a restart."""
    return path.is_file() and not path.name.startswith(".") and not path.name.endswith("-shm")


def _status(path: Path) -> object:
    status = path.stat()
    is_settled = abs(time.time() - status.st_mtime) > _CLOCK_STEP_SECONDS
    return (status.st_ino, status.st_size, status.st_mtime_ns) if is_settled else None
