"""Solved tables, kept by the problem that they solve. Whatever is missing or damaged is solved again."""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dicetray_scorer.odds import Duel
from dicetray_scorer.odds.advisors import Solution
from dicetray_scorer.odds.reports import AnySolution

VERSION = 2
MOST_FILES = 40
MOST_BYTES = 100_000_000
_FORMAT_1_GAME = "bones"
_FORMAT_1_SETTINGS = (
    *("target", "on_board", "roll_off", "hot_dice", "final_round"),
    *("one", "five", "triple", "four_kind", "five_kind", "straight", "triple_ones"),
)


def load(folder: Path, solution: Solution) -> bool:
    """Fill in its table, if a sound one has been saved."""
    for path in _paths(folder, solution):
        with suppress(Exception), path.open("rb") as file:  # numpy raises many kinds on a damaged file.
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
    """Whether a file has been saved for it. One that is there and does not load is damaged."""
    return any(path.exists() for path in _paths(folder, solution))


def save(folder: Path, solution: Solution) -> None:
    path = _paths(folder, solution)[0]
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}.npz")
        try:
            np.savez(draft, table=solution.table)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        _trim(path)


def _trim(newest: Path) -> None:
    # By a clock that has been put back, the newest file would seem the oldest.
    others = (file for file in newest.parent.glob("*.npz") if file != newest)
    size = newest.stat().st_size
    for count, file in enumerate(sorted(others, key=lambda file: -file.stat().st_mtime), start=2):
        size += file.stat().st_size
        if count > MOST_FILES or size > MOST_BYTES:
            file.unlink()


def _paths(folder: Path, solution: Solution) -> list[Path]:
    problem = json.dumps(solution.problem, default=lambda array: array.round(12).tolist())
    digest = hashlib.sha256(problem.encode()).hexdigest()[:20]
    names = [f"{type(solution).__name__.lower()}-{VERSION}-{digest}.npz", _format_1_name(solution)]
    return [folder / "odds" / name for name in names if name]


def _format_1_name(solution: Solution) -> str:
    """The first format knew only Bones, and went by its settings. For any other table this is empty."""
    if not isinstance(solution, Duel) or solution.rules.game_name != _FORMAT_1_GAME:
        return ""
    settings = {each.name: each for each in solution.rules.changed({"roll_off": True}).settings()}
    known = [(name, settings.pop(name).value) for name in _FORMAT_1_SETTINGS]
    if any(each.value != each.default for each in settings.values()):
        return ""
    return f"duel-1-{hashlib.sha256(repr((known, solution.grain)).encode()).hexdigest()[:20]}.npz"
