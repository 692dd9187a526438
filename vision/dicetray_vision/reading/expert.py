"""A second opinion on a close-up, from a network that is twenty times as slow as the classifier."""

from pathlib import Path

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

    def opinion(self, close_up: Picture) -> tuple[Floats, Floats]:
        """Evidence and pose, as the classifier's. One at a time, since a batch shares its rounding."""
        session = load_model(self._model, [*FACES, "pose"])  # A tray that is never in doubt need not load it.
        logits, pose = session.run([self._kind, "pose"], {"pictures": close_up[None]})
        return normalised(logits[0]), pose[0]
