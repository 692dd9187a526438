"""What is known of tonight's dice: those that players have vouched for, and the faces that show plainly.

None of it is saved, and it never changes a face.
"""

from typing import NamedTuple

import numpy as np

from dicetray_vision.dice import Die, Picture
from dicetray_vision.reading.classifier import Classifier, Floats
from dicetray_vision.teaching.adapter import traits, views
from dicetray_vision.teaching.logo import PlainFaces

MOST_DICE, TURNS = 120, 8
ALIKE, MARGIN = 0.9, 0.05
"""Cosines of traits: the least for a die with that face, and by how much less for any other face.
Without the margin, one in a hundred of the dice that it lets pass is misread."""


class _Confirmed(NamedTuple):
    crop: Picture
    face: str
    traits: Floats
    was_guessed: bool
    """If not, the answer may be a slip of the finger. It then speaks against other faces, but for none."""


class TonightsDice:
    """Readers of any kind of dice may share it. One thread may change it while others ask it."""

    def __init__(self) -> None:
        self.plain_faces = PlainFaces()
        self._confirmed: tuple[_Confirmed, ...] = ()

    def confirm(self, classifier: Classifier, die: Die, face: str) -> None:
        if (crop := die.crop) is None:
            return
        self.withdraw(crop)
        looks = traits(classifier.look(views(crop, TURNS)))
        confirmed = _Confirmed(crop, face, looks, was_guessed=die.guesses[:1] == (face,))
        self._confirmed = (*self._confirmed, confirmed)[-MOST_DICE:]

    def withdraw(self, crop: Picture) -> None:
        self._confirmed = tuple(each for each in self._confirmed if not np.array_equal(each.crop, crop))

    def vouch_for(self, classifier: Classifier, crop: Picture, face: str) -> bool:
        """Whether it looks just like a die that was rightly guessed to show this face."""
        confirmed = self._confirmed
        if not (same := [each for each in confirmed if each.face == face and each.was_guessed]):
            return False
        others = [each for each in confirmed if each.face != face]
        (seen,) = traits(classifier.look(views(crop, 1)))
        likeness, rival = (max(((e.traits @ seen).max() for e in dice), default=0) for dice in (same, others))
        return bool(likeness > max(ALIKE, rival + MARGIN))
