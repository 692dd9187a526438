"""What a close-up shows."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dicetray_models import CLASSIFIER, FACES
from dicetray_vision.dice import Picture, VisionError
from dicetray_vision.reading.runtime import load_model

Floats = NDArray[np.floating]

NOTHING, UNREADABLE = -2, -1
"""The two classes after a kind's faces."""
FLOOR = -8.0
"""Evidence is cut off here, so that a lesson or the judge can overrule the most confident mistake."""
MAY_BE_A_SYMBOL = -2.0
"""For `Pose.SYMBOL`. Plain faces lie far below it, and many logos only just above."""


def normalised(logits: Floats) -> Floats:
    """As logarithms of chances that sum to one along the last axis."""
    return np.asarray(logits - np.logaddexp.reduce(logits, axis=-1, keepdims=True))


def directions(rows: Floats) -> Floats:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6))


@dataclass(frozen=True)
class Looks:
    """A row for each close-up."""

    evidence: Floats
    pose: Floats
    features: Floats
    likeness: Floats
    is_taught: NDArray[np.bool_]

    def rows(self, chosen: np.ndarray) -> "Looks":
        return Looks(*(getattr(self, each.name)[chosen] for each in fields(self)))


class Classifier:
    def __init__(self, kind: str, model: Path = CLASSIFIER) -> None:
        if kind not in FACES:
            raise VisionError(f"there are no dice called {kind!r}: choose from {', '.join(FACES)}")
        self.kind, self.faces, self.model = kind, FACES[kind], model
        self._session = load_model(model, [*FACES, "pose", "features", "likeness"])

    def check(self, face: str) -> None:
        if face not in self.faces:
            raise VisionError(f"{face!r} is not a face of these dice: choose from {', '.join(self.faces)}")

    def look(self, close_ups: Sequence[Picture]) -> Looks:
        outputs = [self.kind, "pose", "features", "likeness"]
        batches = [
            self._session.run(outputs, {"pictures": np.stack(close_ups[n : n + 16])})
            for n in range(0, len(close_ups), 16)  # onnxruntime never gives back a large batch's memory
        ]
        logits, pose, features, likeness = (np.concatenate(parts) for parts in zip(*batches, strict=True))
        return Looks(normalised(logits), pose, features, likeness, np.zeros(len(logits), bool))
