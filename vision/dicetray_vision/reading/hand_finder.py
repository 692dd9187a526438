"""Where in a picture there is a hand, a glove or a sleeve."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dicetray_models import HANDS, HANDS_PIXELS
from dicetray_vision.dice import Picture
from dicetray_vision.filters import opened, patches, stretched
from dicetray_vision.reading.finder import scaled_to
from dicetray_vision.reading.runtime import load_model

FAINT, LIKELY = -2.0, 0.0
"""Logits. The network has seen one real hand and is unsure of others, so a faint patch counts as a whole
if any of it is likely."""


class HandFinder:
    def __init__(self, model: Path = HANDS) -> None:
        self._session = load_model(model, ["hand"])

    def find(self, picture: Picture, backdrop: Picture) -> NDArray[np.bool_]:
        """The backdrop is the same view a while ago."""
        pair = np.dstack([scaled_to(each, HANDS_PIXELS) for each in (picture, backdrop)])
        # So small a network may miss a plain hand one way up and see it the other, so it is shown both.
        upright, turned = self._session.run(None, {"pictures": np.stack([pair, pair[::-1, ::-1]])})[0]
        logits = (upright + turned[::-1, ::-1]) / 2
        faint = patches(logits > FAINT)
        return opened(stretched(np.isin(faint, faint[logits > LIKELY]), picture.shape[:2]))
