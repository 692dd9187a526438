"""The dice that players have vouched for tonight. One more that looks the same needs no question.

This never changes a face. It only takes the doubt from one that the reader has guessed by itself.
"""

from collections import deque

import numpy as np

from dicetray_vision.dice import Picture
from dicetray_vision.reading.classifier import Classifier, Floats
from dicetray_vision.teaching.adapter import traits, views
from dicetray_vision.teaching.examples import Example

MOST_DICE, TURNS = 120, 8
ALIKE, MARGIN = 0.9, 0.05
"""Cosines of traits: the least for a die with that face, and by how much less for any other face.
Without the margin, one in a hundred of the dice that it lets pass is misread."""


class ConfirmedDice:
    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier
        self._dice: deque[tuple[Example, Floats]] = deque(maxlen=MOST_DICE)

    def add(self, crop: Picture, face: str) -> None:
        self.withdraw(crop)
        self._dice.append((Example(crop, face, corrected=True), self._traits(crop, TURNS)))

    def withdraw(self, crop: Picture) -> None:
        self._dice = deque((each for each in self._dice if not each[0].corrects(crop)), MOST_DICE)

    def vouch_for(self, crop: Picture, face: str) -> bool:
        if all(example.face != face for example, _ in self._dice):
            return False
        seen = self._traits(crop, 1)[0]
        likenesses = np.array([(known @ seen).max() for _, known in self._dice])
        is_same = np.array([example.face == face for example, _ in self._dice])
        return bool(likenesses[is_same].max() > max(ALIKE, likenesses[~is_same].max(initial=0) + MARGIN))

    def _traits(self, crop: Picture, turns: int) -> Floats:
        return traits(self._classifier.look(views(crop, turns)))
