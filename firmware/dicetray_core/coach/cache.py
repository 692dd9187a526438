"""Solved tables, kept by the problem that they solve. Whatever is missing or damaged is solved again."""

import hashlib
import io
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dicetray_core.errors import SettingsError
from dicetray_core.files import write_safely
from dicetray_scorer.odds.advisors import Solution
from dicetray_scorer.odds.reports import AnySolution

VERSION = 2
MOST_FILES = 40
MOST_BYTES = 100_000_000


def load(folder: Path, solution: Solution) -> bool:
    """Fill in the solution's table from its file, and return whether there was a sound one."""
    with suppress(Exception), _path(folder, solution).open("rb") as file:  # numpy raises many kinds.
        (table,) = np.load(file).values()
        if table.shape == solution.table.shape:
            solution.table[...] = table
            return True
    return False


@dataclass(frozen=True)
class Cache:
    folder: Path
    progress: Callable[[float], object]

    def load(self, solution: Solution) -> bool:
        return load(self.folder, solution)

    def solved(self, solution: AnySolution) -> AnySolution:
        if not self.load(solution):
            save(self.folder, solution.solve(self.progress))
        return solution


def holds(folder: Path, solution: Solution) -> bool:
    """Whether the solution has a file. If it has one and `load` fails, the file is damaged."""
    return _path(folder, solution).exists()


def save(folder: Path, solution: Solution) -> None:
    path, content = _path(folder, solution), io.BytesIO()
    np.savez(content, table=solution.table)
    with suppress(OSError, SettingsError):
        write_safely(path, content.getvalue())
        _trim(path)


def _trim(newest: Path) -> None:
    # The newest file is never deleted, though it would seem the oldest after the clock was put back.
    others = (file for file in newest.parent.glob("*.npz") if file != newest)
    size = newest.stat().st_size
    for count, file in enumerate(sorted(others, key=lambda file: -file.stat().st_mtime), start=2):
        size += file.stat().st_size
        if count > MOST_FILES or size > MOST_BYTES:
            file.unlink()


def _path(folder: Path, solution: Solution) -> Path:
    problem = json.dumps(solution.problem, default=lambda array: array.round(12).tolist())
    digest = hashlib.sha256(problem.encode()).hexdigest()[:20]
    return folder / "odds" / f"{type(solution).__name__.lower()}-{VERSION}-{digest}.npz"
