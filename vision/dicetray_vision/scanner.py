"""The two models at work on one kind of dice: the steps that a `Reader` and a `Watcher` share."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from dicetray_models import CLASSIFIER, FINDER
from dicetray_vision.candidate import Candidate
from dicetray_vision.classifier import UNREADABLE, Classifier, Looks
from dicetray_vision.closeups import close_up
from dicetray_vision.examples import EXAMPLE_PIXELS, EXAMPLE_SPAN
from dicetray_vision.finder import USUAL_PIXELS, Finder, Finding, Spot, distinct
from dicetray_vision.leaning import mark_cocked
from dicetray_vision.memory import Memory
from dicetray_vision.reading import NO_DIE, Die, Picture
from dicetray_vision.sifting import doubt_bone_ends
from dicetray_vision.survey import survey

FAINTEST_SPOT = 0.18
SURE = 0.95
"""A die is read without asking from this confidence up."""


class Scanner:
    def __init__(self, kind: str, area: Sequence[tuple[float, float]] | None, models: Path) -> None:
        self.classifier = Classifier(kind, models / CLASSIFIER.name)
        self.memory = Memory()
        self._finder = Finder(models / FINDER.name)
        self._bones = kind == "astragali"
        self._area = np.array(area, np.float32) if area else None

    def find(self, picture: Picture, pixels: int) -> Finding:
        finding = self._finder.find(picture, self._bones, FAINTEST_SPOT, pixels)
        return replace(finding, spots=self.in_tray(finding.spots, picture))

    def in_tray(self, spots: list[Spot], picture: Picture) -> list[Spot]:
        if self._area is None:
            return spots
        outline = self._area * np.array(picture.shape[1::-1], np.float32)
        return [
            spot for spot in spots if cv2.pointPolygonTest(outline, (spot.x, spot.y), True) > -0.3 * spot.size
        ]

    def search(self, picture: Picture) -> list[Spot]:
        """At the usual scale, and at any other that what is found there calls for."""
        finding = self.find(picture, USUAL_PIXELS)
        scales = finding.better_scales(self._bones)
        return distinct(finding.spots + [spot for each in scales for spot in self.find(picture, each).spots])

    def survey(
        self, frames: Sequence[Picture], spots: list[Spot], flat: Sequence[Candidate] = ()
    ) -> list[Candidate]:
        candidates = survey(frames, spots, self._look, self._bones)
        if self._bones:  # they rest at all sorts of angles, so none is called cocked
            doubt_bone_ends(candidates)
        else:
            mark_cocked(candidates, frames[-1], flat)
        return candidates

    def die(self, candidate: Candidate, picture: Picture) -> Die:
        spot, names = candidate.spot, (*self.classifier.faces, NO_DIE)
        face, *others = (names[n] for n in np.argsort(-candidate.chances[:UNREADABLE], kind="stable"))
        if face == NO_DIE:
            face, others[0] = others[0], face
        confidence = candidate.legible
        half = spot.size * 0.62
        return Die(
            face,
            confidence,
            (spot.x - half, spot.y - half, spot.x + half, spot.y + half),
            sure=confidence >= SURE and not _cut_off(spot, picture),
            cocked=candidate.cocked,
            guesses=(face, *others),
            crop=close_up(picture, spot.x, spot.y, spot.size * EXAMPLE_SPAN, EXAMPLE_PIXELS),
        )

    def _look(self, close_ups: Sequence[Picture]) -> Looks:
        return self.memory.applied(self.classifier.look(close_ups))


def _cut_off(spot: Spot, picture: Picture) -> bool:
    """Some pips may be outside the picture."""
    height, width = picture.shape[:2]
    return min(spot.x, spot.y, width - spot.x, height - spot.y) < 0.38 * spot.size
