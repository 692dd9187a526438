"""The dice that players have vouched for tonight. One more that looks the same needs no question.

This never changes a face. It only takes the doubt from one that the reader has guessed by itself.
"""

from typing import NamedTuple

import numpy as np

from dicetray_vision.dice import Picture
from dicetray_vision.reading.classifier import Classifier, Floats
from dicetray_vision.teaching.adapter import traits, views

MOST_DICE, TURNS = 120, 8
ALIKE, MARGIN = 0.9, 0.05
"""Cosines of traits: the least for a die with that face, and by how much less for any other face.
Without the margin, one in a hundred of the dice that it lets pass is misread."""


class _Confirmed(NamedTuple):
    crop: Picture
    face: str
    traits: Floats


class ConfirmedDice:
    """Readers of any kind of dice may share it. One thread may change it while others ask it."""

    def __init__(self) -> None:
        self._dice: tuple[_Confirmed, ...] = ()

    def add(self, classifier: Classifier, crop: Picture, face: str) -> None:
        self.withdraw(crop)
        die = _Confirmed(crop, face, traits(classifier.look(views(crop, TURNS))))
        self._dice = (*self._dice, die)[-MOST_DICE:]

    def withdraw(self, crop: Picture) -> None:
        self._dice = tuple(each for each in self._dice if not np.array_equal(each.crop, crop))

    def vouch_for(self, classifier: Classifier, crop: Picture, face: str) -> bool:
        dice = self._dice
        if not (is_same := np.array([each.face == face for each in dice])).any():
            return False
        (seen,) = traits(classifier.look(views(crop, 1)))
        likenesses = np.array([(each.traits @ seen).max() for each in dice])
        return bool(likenesses[is_same].max() > max(ALIKE, likenesses[~is_same].max(initial=0) + MARGIN))
