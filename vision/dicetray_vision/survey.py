"""Taking close looks at everything in a picture that might be a die."""

import cmath
import statistics
from collections.abc import Callable, Sequence

from dicetray_models import CLOSE_UP_PIXELS, CLOSE_UP_SPAN, Pose
from dicetray_vision.candidate import DISMISSED, Candidate
from dicetray_vision.classifier import Floats, Looks
from dicetray_vision.closeups import close_up
from dicetray_vision.finder import CLEAR_SPOT, LIKELY_SPOT, Spot
from dicetray_vision.reading import Picture
from dicetray_vision.sifting import doubt_odd_sizes, usual_size, with_whole_bones, without_repeats

# Turn, mirror and zoom. The turns are small, because from a low viewpoint "up" tells top from side.
VIEWS = (
    (0.0, False, 1.0),
    (0.3, True, 1.0),
    (-0.35, False, 0.92),
    (-0.15, True, 1.1),
    (0.2, False, 1.08),
    (0.05, True, 0.9),
)
SHIFTS = ((0, 0), (0.25, 0), (-0.25, 0), (0, 0.25), (0, -0.25))
MOST_RETRIES = 6
RECENTRINGS = 2


def survey(
    frames: Sequence[Picture], spots: Sequence[Spot], look: Callable[[Sequence[Picture]], Looks], bones: bool
) -> list[Candidate]:
    """Looks twice at each spot, and more at doubtful ones, spread over frames of the same still dice."""

    def examine(candidates: list[Candidate], views: range) -> None:
        jobs = [(candidate, view) for candidate in candidates for view in views]
        if not jobs:
            return
        looks = look([_view(frames[-1 - view % len(frames)], each.spot, view) for each, view in jobs])
        for (candidate, view), evidence, pose in zip(jobs, looks.evidence, looks.pose, strict=True):
            candidate.add(evidence, _turned_back(pose, view))

    def screened(spots: Sequence[Spot]) -> list[Candidate]:
        candidates = [Candidate(spot) for spot in spots]
        examine(candidates, range(1))
        candidates = [candidate for candidate in candidates if candidate.is_die > DISMISSED / 10]
        for _ in range(RECENTRINGS):  # a look from well off centre misleads, so it is taken again
            astray = [Candidate(each.centred()) for each in candidates if each.astray]
            examine(astray, range(1))
            candidates = [each for each in candidates if not each.astray] + astray
        for candidate in candidates:
            candidate.spot = candidate.centred()
        examine(candidates, range(1, 2))
        return candidates

    candidates = without_repeats(screened(spots))
    if unexplained := _unexplained(spots, candidates):
        retried = screened(_second_chances(unexplained, candidates))
        candidates = without_repeats(candidates + [each for each in retried if each.legible > 0.7])
    if bones:
        candidates = with_whole_bones(candidates, screened(_wider_looks(candidates)))
    examine([candidate for candidate in candidates if not candidate.settled], range(2, len(VIEWS)))
    doubt_odd_sizes(candidates)
    return [candidate for candidate in candidates if candidate.is_die > DISMISSED]


def _around(spot: Spot, size: float, score: float) -> list[Spot]:
    return [Spot(spot.x + x * size, spot.y + y * size, size, score) for x, y in SHIFTS]


def _unexplained(spots: Sequence[Spot], candidates: list[Candidate]) -> list[Spot]:
    """Where the finder thinks that there is a die, and the classifier has found none."""
    dice = [each.spot for each in candidates if each.is_die > 0.5]
    clear = [spot for spot in spots if spot.score > LIKELY_SPOT]
    return [spot for spot in clear if all(spot.off(die) > 0.65 for die in dice)][:MOST_RETRIES]


def _second_chances(spots: list[Spot], candidates: list[Candidate]) -> list[Spot]:
    """The finder may have been off centre or off scale, or have taken a large die's pips for dice."""
    dice = [each.spot for each in candidates if each.is_die > 0.9]
    tries = []
    for spot in spots:
        tries += _around(spot, min(dice, key=spot.apart, default=spot).size, CLEAR_SPOT)
        pips = [other for other in spots if spot.apart(other) < 4.5]
        x, y = statistics.fmean(pip.x for pip in pips), statistics.fmean(pip.y for pip in pips)
        if len(pips) > 1:
            tries.append(Spot(x, y, 5 * spot.size, CLEAR_SPOT))
    return list(dict.fromkeys(tries))


def _wider_looks(candidates: list[Candidate]) -> list[Spot]:
    """One end of a bone passes for a small bone, so a small one is looked at again at the others' size."""
    usual, bones = usual_size(candidates), [each for each in candidates if each.is_die > 0.3]
    small = [each.spot for each in bones if each.spot.size < (0.82 if each.settled else 0.97) * usual]
    return [wider for spot in small[:MOST_RETRIES] for wider in _around(spot, usual, spot.score)]


def _view(picture: Picture, spot: Spot, view: int) -> Picture:
    turn, mirror, zoom = VIEWS[view]
    return close_up(picture, spot.x, spot.y, spot.size * CLOSE_UP_SPAN * zoom, CLOSE_UP_PIXELS, turn, mirror)


def _turned_back(pose: Floats, view: int) -> Floats:
    """With its lean in the picture's axes."""
    turn, mirror, _ = VIEWS[view]
    lean = complex(pose[Pose.LEAN_X] * (-1 if mirror else 1), pose[Pose.LEAN_Y]) * cmath.rect(1, turn)
    pose[Pose.LEAN_X], pose[Pose.LEAN_Y] = lean.real, lean.imag
    return pose
