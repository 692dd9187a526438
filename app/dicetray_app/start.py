"""Puts the parts together, once the worker has fetched the models and the saved games."""

import gc
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from dicetray_app.host import App, SolveApart
from dicetray_app.inference import Session
from dicetray_app.saving import SavedFolder
from dicetray_models import CLASSIFIER
from dicetray_vision.reading import runtime

DATA = Path("/dicetray")


def begin(
    blocks: Iterable[tuple[str, int, bytes]], classifier: bytes, inference: Any, apart: SolveApart
) -> tuple[App, SavedFolder]:
    CLASSIFIER.write_bytes(classifier)  # What was taught is cached under this file's digest.
    runtime.open_session = lambda path, _: Session(inference, path)
    folder = SavedFolder(DATA, blocks)
    app = App(DATA, apart)
    gc.freeze()
    gc.enable()
    return app, folder
