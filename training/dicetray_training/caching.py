"""Cached work is filed under a digest of the code that made it, so that it cannot outlive a change."""

import hashlib
from functools import cache
from pathlib import Path

from hardware.cad.dimensions import Dimensions

HERE = Path(__file__).parent
SCENE_MAKERS = ("scenes/*.py", "samples/augment.py")


def fingerprint(*files: Path, more: object = "") -> str:
    digest = hashlib.sha256(repr(more).encode())
    for file in files:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:12]


@cache
def scene_cache(work: Path) -> Path:
    """The folder for all that is made from today's scene maker and today's tray."""
    files = sorted(file for pattern in SCENE_MAKERS for file in HERE.glob(pattern))
    folder = work / f"scenes-{fingerprint(*files, more=Dimensions())}"
    folder.mkdir(parents=True, exist_ok=True)
    return folder
