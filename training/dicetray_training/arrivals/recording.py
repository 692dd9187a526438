"""Simulated games are filmed and observed once, and then replayed in a small part of that time."""

import pickle
from dataclasses import dataclass
from functools import partial
from multiprocessing.pool import Pool
from pathlib import Path

from tqdm import tqdm

from dicetray_training.simulation.evenings import THROWS_PER_GAME, evening
from dicetray_training.simulation.oracle import Moment, ToldWatcher

MISCHIEF = 2.5
"""The model learns from the awkward moments, so there are more of them than at the soak's table."""


@dataclass(frozen=True)
class Recording:
    bones: bool
    moments: list[Moment]


def _record(outside: Path, folder: Path, seed: int, number: int) -> None:
    game = evening(outside, seed, number, MISCHIEF)
    watcher = game.tray.watcher = ToldWatcher(game.tray.watcher.reader, game.stage)
    game.play(THROWS_PER_GAME)
    part = folder / f"{seed}-{number}.part"
    part.write_bytes(pickle.dumps(Recording(watcher.reader.kind == "astragali", watcher.moments)))
    part.replace(part.with_suffix(".pickle"))


def recordings(pool: Pool, outside: Path, folder: Path, seed: int, games: int) -> list[Path]:
    """Those that the folder holds already are kept, so an interrupted run resumes."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{seed}-{number}.pickle" for number in range(games)]
    missing = [number for number, path in enumerate(paths) if not path.exists()]
    list(tqdm(pool.imap(partial(_record, outside, folder, seed), missing), "recording", len(missing)))
    return paths


def load(path: Path) -> Recording:
    recording: Recording = pickle.loads(path.read_bytes())
    return recording
