"""Pictures to dice."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from dicetray_models import CLASSIFIER, FINDER
from dicetray_vision.classifier import UNREADABLE, Classifier, Looks
from dicetray_vision.closeups import close_up
from dicetray_vision.examples import EXAMPLE_PIXELS, EXAMPLE_SPAN, Example, Shelf
from dicetray_vision.finder import USUAL_PIXELS, Finder, Finding, Spot, distinct
from dicetray_vision.leaning import mark_cocked
from dicetray_vision.memory import Memory, recall
from dicetray_vision.reading import NO_DIE, Die, Picture, Reading, VisionError
from dicetray_vision.survey import Candidate, doubt_bone_ends, survey

FAINTEST_SPOT = 0.18
SURE = 0.95
"""A die is read without asking from this confidence up."""
MAYBE = 0.1
"""Something this likely to be a die spoils a reading's `sure`."""


class Reader:
    """Reads one kind of dice: "pips", "moguls" or "astragali".

    `data` is the tray's data folder, which holds what it has been taught. `area` is the tray's outline,
    as fractions of the picture's width and height; dice outside it do not count.
    """

    def __init__(
        self,
        kind: str = "pips",
        data: Path | None = None,
        *,
        area: Sequence[tuple[float, float]] | None = None,
        _models: Path = FINDER.parent,
    ) -> None:
        self._classifier = Classifier(kind, _models / CLASSIFIER.name)
        self._finder = Finder(_models / FINDER.name)
        self._area = np.array(area, np.float32) if area else None
        self._shelf = Shelf(Path(data), kind) if data else None
        self.kind, self.faces = kind, self._classifier.faces
        self._memory = recall(self._shelf, self._classifier) if self._shelf else Memory()
        self.warning = self._shelf.warning if self._shelf else None

    def read(self, picture: Picture) -> Reading:
        candidates = self._candidates(picture)
        dice = [self._die(each, picture) for each in candidates if each.is_die > 0.5]
        missed = any(MAYBE < each.is_die <= 0.5 for each in candidates)
        sure = not missed and all(die.sure and not die.cocked for die in dice)
        return Reading(tuple(sorted(dice, key=lambda die: die.centre)), sure)

    def learn(self, die: Die, face: str) -> None:
        """Remembers that this die showed `face`, or was `NO_DIE`."""
        if face != NO_DIE:
            self._classifier.check(face)
        if self._shelf and die.crop is not None:
            self._shelf.add([Example(die.crop, face, corrected=True)])
            self._memory = recall(self._shelf, self._classifier)

    def _candidates(self, picture: Picture) -> list[Candidate]:
        if picture.dtype != np.uint8 or picture.ndim != 3 or picture.shape[2] != 3 or not picture.size:
            raise VisionError(
                f"a picture must be height × width × 3 of uint8, not {picture.shape} of {picture.dtype}"
            )
        finding = self._find(picture, USUAL_PIXELS)
        scales = finding.better_scales(self.kind == "astragali")
        again = [spot for pixels in scales for spot in self._find(picture, pixels).spots]
        return self._survey([picture], distinct(finding.spots + again))

    def _survey(
        self, frames: Sequence[Picture], spots: list[Spot], flat: Sequence[Candidate] = ()
    ) -> list[Candidate]:
        candidates = survey(frames, spots, self._look)
        if self.kind == "astragali":  # they rest at all sorts of angles, so none is called cocked
            doubt_bone_ends(candidates)
        else:
            mark_cocked(candidates, frames[-1], flat)
        return candidates

    def _find(self, picture: Picture, pixels: int) -> Finding:
        finding = self._finder.find(picture, self.kind == "astragali", FAINTEST_SPOT, pixels)
        if self._area is None:
            return finding
        outline = self._area * np.array(picture.shape[1::-1], np.float32)
        inside = [
            spot
            for spot in finding.spots
            if cv2.pointPolygonTest(outline, (spot.x, spot.y), True) > -0.3 * spot.size
        ]
        return replace(finding, spots=inside)

    def _look(self, close_ups: Sequence[Picture]) -> Looks:
        return self._memory.applied(self._classifier.look(close_ups))

    def _die(self, candidate: Candidate, picture: Picture) -> Die:
        spot, chances = candidate.spot, candidate.chances
        face, *others = ((*self.faces, NO_DIE)[n] for n in np.argsort(-chances[:UNREADABLE], kind="stable"))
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


def _cut_off(spot: Spot, picture: Picture) -> bool:
    """Some pips may be outside the picture."""
    height, width = picture.shape[:2]
    return min(spot.x, spot.y, width - spot.x, height - spot.y) < 0.38 * spot.size
