"""Solved duels, kept by rule set. Whatever is missing or damaged is simply solved again."""

import hashlib
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np

from dicetray_scorer.games.bones_scoring import BonesRules
from dicetray_scorer.odds import Duel

VERSION = 1
MOST_FILES = 40


def load(folder: Path, rules: BonesRules, grain: int = 0) -> Duel | None:
    try:
        with _path(folder, rules, grain).open("rb") as file:
            wins = np.load(file)["wins"]
        duel = Duel(rules, grain, wins)
    except (OSError, ValueError, LookupError, EOFError, NotImplementedError, zipfile.BadZipFile):
        return None
    return duel if wins.shape == (duel.steps, duel.steps) else None


def save(folder: Path, duel: Duel, grain: int = 0) -> None:
    path = _path(folder, duel.rules, grain)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, prefix="duel-", delete=False) as draft:
            np.savez(draft, wins=duel.wins)
        Path(draft.name).replace(path)
        for old in sorted(path.parent.glob("duel-*"), key=lambda file: file.stat().st_mtime)[:-MOST_FILES]:
            old.unlink()


def _path(folder: Path, rules: BonesRules, grain: int) -> Path:
    settings = [(each.name, each.value) for each in replace(rules, roll_off=True).settings()]
    digest = hashlib.sha256(repr((settings, grain)).encode()).hexdigest()[:20]
    return folder / "odds" / f"duel-{VERSION}-{digest}.npz"
