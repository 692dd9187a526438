"""Taking close looks at everything in a picture that might be a die."""

import cmath
import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from dicetray_models import CLOSE_UP_PIXELS, CLOSE_UP_SPAN, Pose
from dicetray_vision.closeups import close_up
from dicetray_vision.dice import Picture
from dicetray_vision.reading.candidate import Candidate
from dicetray_vision.reading.classifier import Floats, Looks
from dicetray_vision.reading.finder import CLEAR_DETECTION, FAINT_DETECTION, LIKELY_DETECTION, Detection

# Turn and zoom. The turns are small, because from a low viewpoint "up" tells top from side.
VIEWS = ((0.0, 1.0), (0.3, 1.0), (-0.35, 0.92), (-0.15, 1.1))
ROUNDS = (range(1, 2), range(2, len(VIEWS)))
"""The further views that a candidate gets for as long as it is not settled."""
PROMISING = 0.1
"""The faintest detections are dropped unless their first look gives them this chance of being a die."""
DISMISSED = 0.002
"""An unlikely detection gets no more looks once they give it less chance than this of being a die."""
ASTRAY, RECENTRINGS = 0.16, 2
"""A look from more die edges off centre than this misleads, so it is taken again."""
OTHER_SIZES, MOST_RESIZED = (0.55, 1.8), 12
"""The finder may take a die's shadow for part of it, or a pip for all of it. So where it is fairly sure and
the classifier sees no die, the place gets a look at these multiples of the size too."""
STEPS = 64
"""Of a close-up's place along a die's edge, and of its size as that doubles."""
OVERLAP = 0.5
"""Two top faces cannot be nearer than this many edges."""
END_OF_A_BONE = 0.75
"""What is found only faintly within so many edges of a bone is its other end. Bones that touch are clear."""
SMALL_PART = 0.35
"""Something this small beside another is a pip on it or a die on a mat, and the judge says which."""


def survey(
    frames: Sequence[Picture],
    detections: Sequence[Detection],
    look: Callable[[Sequence[Picture]], Looks],
    bones: bool,
) -> list[Candidate]:
    """Looks once at each detection, and more at doubtful ones, spread over frames of the same still dice."""

    def examine(candidates: list[Candidate], views: range) -> list[Candidate]:
        if jobs := [(candidate, view) for candidate in candidates for view in views]:
            close_ups = [
                view_of(frames[-1 - view % len(frames)], each.detection, view) for each, view in jobs
            ]
            looks = look(close_ups)
            for row, (candidate, view) in enumerate(jobs):
                candidate.add(looks.evidence[row], _turned_back(looks.pose[row], view))
                candidate.is_taught |= bool(looks.is_taught[row])
                candidate.colour = candidate.colour if view else _face_colour(close_ups[row])
        return candidates

    candidates = examine([Candidate(each) for each in detections], range(1))
    candidates = [e for e in candidates if e.detection.score > FAINT_DETECTION or e.some_die > PROMISING]
    rejected = [
        each for each in candidates if each.some_die < 0.5 and each.detection.score > LIKELY_DETECTION
    ]
    resized = [
        Candidate(replace(each.detection, size=each.detection.size * factor))
        for each in rejected[:MOST_RESIZED]
        for factor in OTHER_SIZES
    ]
    candidates += [each for each in examine(resized, range(1)) if each.some_die > 0.5]
    for _ in range(RECENTRINGS):
        astray = [each for each in candidates if _might_be_a_die(each) and each.off_centre > ASTRAY]
        centred = examine([Candidate(each.centred()) for each in astray], range(1))
        candidates = [each for each in candidates if each not in astray] + centred
    for candidate in filter(_might_be_a_die, candidates):
        candidate.detection = candidate.centred()
    candidates = without_repeats(candidates, bones)
    for views in ROUNDS:
        examine([each for each in candidates if not each.settled and _worth_more(each)], views)
    return candidates


def _face_colour(picture: Picture) -> Floats:
    """The median, which leaves out the pips."""
    reach = round(0.4 * CLOSE_UP_PIXELS / CLOSE_UP_SPAN)
    middle = slice(CLOSE_UP_PIXELS // 2 - reach, CLOSE_UP_PIXELS // 2 + reach, 3)
    levels = np.sort(picture[middle, middle].reshape(-1, 3), axis=0)
    return np.asarray(levels[len(levels) // 2], float)


def _might_be_a_die(candidate: Candidate) -> bool:
    return candidate.some_die > DISMISSED


def _worth_more(candidate: Candidate) -> bool:
    """Either network may be the one that is wrong."""
    return _might_be_a_die(candidate) or candidate.detection.score > LIKELY_DETECTION


def without_repeats(candidates: list[Candidate], bones: bool) -> list[Candidate]:
    """The strongest first."""
    kept: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda each: -each.strength):
        if not any(_repeats(candidate.detection, other.detection, bones) for other in kept):
            kept.append(candidate)
    return kept


def _repeats(one: Detection, other: Detection, bones: bool) -> bool:
    is_an_end = bones and min(one.score, other.score) < CLEAR_DETECTION and one.apart(other) < END_OF_A_BONE
    return (is_an_end or one.off(other) < OVERLAP) and SMALL_PART < one.size / other.size < 1 / SMALL_PART


def view_of(picture: Picture, detection: Detection, view: int = 0) -> Picture:
    """Its place is rounded, so that every processor cuts out the very same pixels.

    A single level in one pixel would change how the quantised classifier rounds everything after it.
    """
    turn, zoom = VIEWS[view]
    size = 2 ** (round(math.log2(detection.size) * STEPS) / STEPS)
    x, y = (round(each / size * STEPS) * size / STEPS for each in (detection.x, detection.y))
    return close_up(picture, x, y, size * CLOSE_UP_SPAN * zoom, CLOSE_UP_PIXELS, turn)


def _turned_back(pose: Floats, view: int) -> Floats:
    """With its lean in the picture's axes."""
    lean = complex(pose[Pose.LEAN_X], pose[Pose.LEAN_Y]) * cmath.rect(1, VIEWS[view][0])
    pose[Pose.LEAN_X], pose[Pose.LEAN_Y] = lean.real, lean.imag
    return pose
