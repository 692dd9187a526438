"""Puts the parts together, once the worker has fetched the models and the saved games."""

import gc
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import filelock

from dicetray_app.host import App, SolveApart
from dicetray_app.inference import Session
from dicetray_app.saving import SavedFolder
from dicetray_models import CLASSIFIER
from dicetray_vision.reading import runtime

DATA = Path("/dicetray")


def begin(
    blocks: Iterable[tuple[str, int, bytes]], classifier: bytes, inference: Any, apart: SolveApart
) -> tuple[App, SavedFolder]:
    # Under Pyodide `flock` never refuses, so the history would not know that a game is on the table. A soft
    # lock is a file's mere presence, and none outlives the tab because hidden files are not saved.
    filelock.FileLock = filelock.SoftFileLock
    CLASSIFIER.write_bytes(classifier)  # The cache of taught dice is named by this file's digest.
    runtime.open_session = lambda path, _: Session(inference, path)
    folder = SavedFolder(DATA, blocks)
    app = App(DATA, apart)
    gc.freeze()
    gc.enable()
    return app, folder
