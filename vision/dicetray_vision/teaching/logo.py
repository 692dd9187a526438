"""Ordinary dice with a logo in place of the 1 or the 6, which one answer teaches."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from dicetray_models import FACES, LOGO_FACES, Pose
from dicetray_vision.reading.classifier import (
    FLOOR,
    MAY_BE_A_SYMBOL,
    NOTHING,
    Floats,
    Looks,
    directions,
    normalised,
)

SAME_LOGO = 0.8
"""The cosine of two likenesses from which they are taken for one logo."""
PLAIN_FACE = 0.99


@dataclass
class Logo:
    likenesses: Floats
    faces: np.ndarray
    """What each was said to stand for."""
    _has_seen_a_plain_face: bool = False

    @classmethod
    def among(cls, corrections: Looks, answers: np.ndarray) -> Self | None:
        is_symbol = corrections.pose[:, Pose.SYMBOL] > MAY_BE_A_SYMBOL
        return (
            cls(directions(corrections.likeness[is_symbol]), answers[is_symbol]) if is_symbol.any() else None
        )

    def applied(self, looks: Looks) -> Looks:
        """Dice with a symbol on every face need a lesson, so this waits for pips or numerals."""
        is_symbol = looks.pose[:, Pose.SYMBOL] > MAY_BE_A_SYMBOL
        is_plain = ~is_symbol & (np.exp(looks.evidence[:, :NOTHING]).max(1) > PLAIN_FACE)
        self._has_seen_a_plain_face |= bool(is_plain.any())
        evidence, is_taught = looks.evidence.copy(), looks.is_taught.copy()
        for row in np.flatnonzero(is_symbol & self._has_seen_a_plain_face):
            answers = self.faces[self.likenesses @ directions(looks.likeness[[row]])[0] > SAME_LOGO]
            if len(set(answers)) == 1 and (*FACES["pips"], "")[answers[0]] in LOGO_FACES:
                evidence[row] = normalised(np.where(np.arange(evidence.shape[1]) == answers[0], 0, FLOOR))
                is_taught[row] = True
        return replace(looks, evidence=evidence, is_taught=is_taught)
