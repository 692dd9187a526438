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
PLAIN_FACE, LATEST_LOOKS = 0.99, 200
ANSWERS_IF_ALSO_PLAIN = 3
"""A lamp's reflection passes for a logo too, whatever face it hides. So where the dice also show that face
in pips or as a numeral, so many answers must agree."""


class PlainFaces:
    """The faces in pips or numerals that the latest looks have shown, by their numbers."""

    def __init__(self) -> None:
        self.latest: tuple[int, ...] = ()

    def note(self, looks: Looks) -> None:
        faces = looks.evidence[looks.pose[:, Pose.SYMBOL] <= MAY_BE_A_SYMBOL, :NOTHING]
        self.latest = (*self.latest, *np.nonzero(np.exp(faces) > PLAIN_FACE)[1].tolist())[-LATEST_LOOKS:]


@dataclass(frozen=True)
class Logo:
    likenesses: Floats
    faces: np.ndarray
    """What each was said to stand for."""
    corrections: np.ndarray
    """The number of the correction that each is a look at."""

    @classmethod
    def among(cls, looks: Looks, answers: np.ndarray, corrections: int) -> Self | None:
        """From an equal number of looks at each of so many corrections."""
        if not (is_symbol := looks.pose[:, Pose.SYMBOL] > MAY_BE_A_SYMBOL).any():
            return None
        numbers = np.repeat(range(corrections), len(answers) // corrections)
        return cls(directions(looks.likeness[is_symbol]), answers[is_symbol], numbers[is_symbol])

    def applied(self, looks: Looks, plain: PlainFaces) -> Looks:
        """Dice with a symbol on every face need a lesson, so this waits for pips or numerals."""
        evidence, is_taught = looks.evidence.copy(), looks.is_taught.copy()
        for row in np.flatnonzero(looks.pose[:, Pose.SYMBOL] > MAY_BE_A_SYMBOL) if plain.latest else ():
            is_alike = self.likenesses @ directions(looks.likeness[[row]])[0] > SAME_LOGO
            answers = self.faces[is_alike]
            if len(set(answers)) != 1 or (*FACES["pips"], "")[face := answers[0]] not in LOGO_FACES:
                continue
            if face not in plain.latest or len(set(self.corrections[is_alike])) >= ANSWERS_IF_ALSO_PLAIN:
                evidence[row] = normalised(np.where(np.arange(evidence.shape[1]) == face, 0, FLOOR))
                is_taught[row] = True
        return replace(looks, evidence=evidence, is_taught=is_taught)
