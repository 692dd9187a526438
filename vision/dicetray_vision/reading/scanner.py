"""The models at work on one kind of dice: the steps that a `Reader` and a `Watcher` share."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from dicetray_models import CLASSIFIER, EXPERT, FINDER, HANDS, JUDGE, LOGO_FACES, Pose
from dicetray_vision.closeups import EXAMPLE_PIXELS, EXAMPLE_SPAN, close_up
from dicetray_vision.dice import NO_DIE, Die, Picture
from dicetray_vision.reading.candidate import Candidate
from dicetray_vision.reading.classifier import MAY_BE_A_SYMBOL, UNREADABLE, Classifier, Looks
from dicetray_vision.reading.context import facts
from dicetray_vision.reading.expert import Expert
from dicetray_vision.reading.finder import (
    CLEAR_DETECTION,
    FAINT_DETECTION,
    LIKELY_DETECTION,
    Detection,
    Finder,
    Finding,
)
from dicetray_vision.reading.hand_finder import HandFinder
from dicetray_vision.reading.judge import SURE, Judge
from dicetray_vision.reading.search import SAME_DIE, Search
from dicetray_vision.reading.survey import OVERLAP, survey, view_of, without_repeats

IN_DOUBT, MOST_CONSULTED = (0.01, 0.98), 6
"""The expert is asked about so many things that are likelier than the first to be dice, and whose
confidence is below the second."""
MAY_BE_COCKED, MAY_BE_COCKED_IN_A_PHOTO = 0.04, 0.08
"""It is also asked about dice from these chances of being cocked, since it sees a lean better. A photo has
no earlier flat dice to compare with, so at the first it would need the expert more often than not."""
MOST_FOUND_LATER = 5
FILLS = 0.75
"""The edge of a die that fills the picture, as a share of the shorter side."""
OVER_THE_EDGE = 0.3
"""Die edges by which a die may lie outside the tray's outline: its top is nearer the lens than the floor."""
CUT_OFF = 0.4
"""Die edges from the picture's border within which a pip may be out of view, however the die is turned."""
SMALLEST_SURE = 18
"""Pixels along an edge, below which a die cannot be told from a speck of print."""
PLAIN_SIDE = 0.9
"""Below this, the networks' own doubt stands for a bone, since the judge has met only the shapes that they
learnt. So it does for a watched die, which is read again while in doubt and could pass by chance."""
LIKELY, VOUCHED_FOR = 0.5, 0.99
"""From the first confidence, a face gets the second if players have vouched for one like it."""
HALF_BOX = 0.62
"""Die edges from a die's middle to the side of its box, which must hold it however it is turned."""


class Scanner:
    def __init__(self, kind: str, area: Sequence[tuple[float, float]] | None, models: Path) -> None:
        self.classifier = Classifier(kind, models / CLASSIFIER.name)
        self.adapt: Callable[[Looks], Looks] = lambda looks: looks
        """Applies what the tray has been taught."""
        self.is_vouched_for: Callable[[Picture, str], bool] = lambda crop, face: False
        """Whether players have said of a die like this one that it shows this face."""
        self.hand_finder = HandFinder(models / HANDS.name)
        self._finder = Finder(models / FINDER.name)
        self._expert = Expert(kind, models / EXPERT.name)
        self._judge = Judge(models / JUDGE.name)
        self.bones = kind == "astragali"
        self._area = np.array(area, np.float32) if area else None

    def find(self, picture: Picture, pixels: int, least: float = FAINT_DETECTION) -> Finding:
        finding = self._finder.find(picture, self.bones, least, pixels)
        return replace(finding, detections=self.in_tray(finding.detections, picture))

    def in_tray(self, detections: list[Detection], picture: Picture) -> list[Detection]:
        if self._area is None:
            return detections
        outline = self._area @ np.array([picture.shape[1], 1j * len(picture)])
        return [
            detection
            for detection in detections
            if _beyond(outline, complex(detection.x, detection.y)) < OVER_THE_EDGE * detection.size
        ]

    def search(self, picture: Picture) -> Search:
        return Search(partial(self.find, picture), self.bones)

    def scan(self, picture: Picture) -> list[Candidate]:
        """All that one picture shows. A finder that was wrong about one thing may have missed another."""
        search = self.search(picture)
        judged = partial(self.survey, [picture], may_be_cocked=MAY_BE_COCKED_IN_A_PHOTO)
        candidates = judged(search.first())
        dice = [each for each in candidates if each.is_die > 0.5]
        if self.bones:
            more = search.between([each.detection for each in dice])
        elif dice and not any(map(_misled_the_finder, candidates)):
            more = []
        else:
            beside = [at for at in search.second() if all(at.off(die.detection) > OVERLAP for die in dice)]
            # Almost any picture, taken whole, may pass for a Moguls square.
            whole = [_filling(picture)] if not dice and self.classifier.kind == "pips" else []
            more = beside[:MOST_FOUND_LATER] + whole
        if not more:
            return candidates
        everything = judged(more, known=candidates)
        for candidate in everything:
            is_new = all(candidate.detection.off(die.detection) > SAME_DIE for die in dice)
            candidate.was_overlooked = bool(dice) and candidate not in candidates and is_new
        return everything

    def survey(
        self,
        frames: Sequence[Picture],
        detections: list[Detection],
        flat: Sequence[Candidate] = (),
        known: Sequence[Candidate] = (),
        may_be_cocked: float = MAY_BE_COCKED,
    ) -> list[Candidate]:
        """Judged, the strongest first.

        `flat` are dice that the same camera has seen lying flat before. `known` have had their looks, and
        are judged again with the new ones.
        """
        candidates = without_repeats([*known, *self.look_at(frames, detections)], self.bones)
        self._decide(candidates, frames[-1].shape, flat)
        doubtful = [each for each in candidates if _is_in_doubt(each, may_be_cocked) and each not in known]
        if self.consult(frames[-1], sorted(doubtful, key=lambda each: -each.is_die)):
            self._decide(candidates, frames[-1].shape, flat)
        return candidates

    def _decide(self, candidates: list[Candidate], shape: tuple[int, ...], flat: Sequence[Candidate]) -> None:
        if candidates:
            self._judge.decide(candidates, facts(candidates, shape, self.bones))
        if candidates and flat:
            given = facts(candidates, shape, self.bones, flat)
            self._judge.decide_if_cocked(candidates, given, not self.bones)

    def look_at(self, frames: Sequence[Picture], detections: list[Detection]) -> list[Candidate]:
        return survey(frames, detections, lambda views: self.adapt(self.classifier.look(views)), self.bones)

    def consult(self, picture: Picture, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Gives those that the expert was asked about."""
        asked = [each for each in candidates if not each.is_taught][:MOST_CONSULTED]
        if not (asked and self._expert.is_at_hand):
            return []
        opinions = self._expert.opinions([view_of(picture, each.detection) for each in asked])
        for candidate, opinion in zip(asked, opinions, strict=True):
            candidate.add_opinion(*opinion)
        return asked

    def die(self, candidate: Candidate, picture: Picture, given_a_die: bool = False) -> Die:
        """If `given_a_die`, its confidence is of the face alone, and the caller decides whether it is one."""
        detection, names = candidate.detection, (*self.classifier.faces, NO_DIE)
        face, *others = (names[n] for n in np.argsort(-candidate.chances[:UNREADABLE], kind="stable"))
        if face == NO_DIE:
            face, others[0] = others[0], face
        is_symbol = candidate.pose[Pose.SYMBOL] > MAY_BE_A_SYMBOL
        is_logo = self.classifier.kind == "pips" and is_symbol and not candidate.is_taught
        if is_logo and candidate.legibility < 0.5:
            face, *others = dict.fromkeys((*LOGO_FACES, face, *others))
        confidence = candidate.face_right if given_a_die else candidate.confidence
        if (self.bones or given_a_die) and candidate.legibility < PLAIN_SIDE:
            confidence = min(confidence, candidate.legibility)
        crop = close_up(picture, detection.x, detection.y, detection.size * EXAMPLE_SPAN, EXAMPLE_PIXELS)
        if LIKELY < confidence < SURE and self.is_vouched_for(crop, face):
            confidence = VOUCHED_FOR * (1 if given_a_die else candidate.is_die)
        is_plain = detection.size >= SMALLEST_SURE and not _cut_off(detection, picture)
        half = detection.size * HALF_BOX
        return Die(
            face,
            confidence,
            (detection.x - half, detection.y - half, detection.x + half, detection.y + half),
            sure=confidence >= SURE and is_plain and not candidate.was_overlooked,
            cocked=candidate.cocked,
            guesses=(face, *others),
            logo=bool(is_logo),
            crop=crop,
        )


def _is_in_doubt(candidate: Candidate, may_be_cocked: float) -> bool:
    """Where the finder sees a die clearly, the classifier alone cannot say that there is none."""
    least, most = IN_DOUBT
    may_be_a_die = candidate.is_die > least or candidate.detection.score > CLEAR_DETECTION
    return may_be_a_die and (candidate.confidence < most or candidate.cocked_chance > may_be_cocked)


def _misled_the_finder(candidate: Candidate) -> bool:
    if candidate.is_die > 0.5:
        return candidate.detection.score < CLEAR_DETECTION
    return candidate.detection.score > LIKELY_DETECTION or candidate.is_die > IN_DOUBT[0]


def _filling(picture: Picture) -> Detection:
    """A die that fills the picture has no table round it, without which the finder does not see it."""
    height, width = picture.shape[:2]
    return Detection(width / 2, height / 2, FILLS * min(height, width), CLEAR_DETECTION)


def _cut_off(detection: Detection, picture: Picture) -> bool:
    height, width = picture.shape[:2]
    return min(detection.x, detection.y, width - detection.x, height - detection.y) < CUT_OFF * detection.size


def _beyond(outline: np.ndarray, place: complex) -> float:
    """How far a place lies outside a polygon, or 0. The corners are complex numbers."""
    starts, ends = outline - place, np.roll(outline, -1) - place
    if abs(np.angle(ends * starts.conj()).sum()) > np.pi:  # The outline winds round it.
        return 0
    sides = ends - starts
    along = (-(starts * sides.conj()).real / (abs(sides) ** 2 + 1e-9)).clip(0, 1)
    return float(abs(starts + along * sides).min())
