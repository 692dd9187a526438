"""A second opinion on a close-up, from a network that is fifty times as slow as the classifier."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dicetray_models import FACES
from dicetray_vision.dice import Picture
from dicetray_vision.reading.classifier import Floats, normalised
from dicetray_vision.reading.runtime import load_model


class Expert:
    def __init__(self, kind: str, model: Path) -> None:
        self._kind, self._model = kind, model

    @property
    def is_at_hand(self) -> bool:
        """The app for phones fetches this model last, and reads without it until then."""
        return self._model.exists()

    def opinions(self, close_ups: Sequence[Picture]) -> list[tuple[Floats, Floats]]:
        """Evidence and pose, as the classifier's. A batch has the weights unpacked only once."""
        session = load_model(self._model, [*FACES, "pose"])  # A tray that is never in doubt need not load it.
        logits, poses = session.run([self._kind, "pose"], {"pictures": np.stack(close_ups)})
        return [(normalised(each), pose) for each, pose in zip(logits, poses, strict=True)]
