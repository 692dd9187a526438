"""Weighing up everything in a picture that might be a die."""

import cmath
import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from dicetray_models import CLOSE_UP_PIXELS, CLOSE_UP_SPAN, Pose
from dicetray_vision.classifier import NOTHING, Floats, Looks, normalised
from dicetray_vision.closeups import close_up
from dicetray_vision.finder import CLEAR_SPOT, LIKELY_SPOT, Spot
from dicetray_vision.reading import Picture

# Turn, mirror and zoom. The turns are small, because from a low viewpoint "up" tells top from side.
VIEWS = (
    (0.0, False, 1.0),
    (0.3, True, 1.0),
    (-0.35, False, 0.92),
    (-0.15, True, 1.1),
    (0.2, False, 1.08),
    (0.05, True, 0.9),
)
BEYOND_DOUBT = math.log(0.995)
DISMISSED = 0.01
MOST_RETRIES = 6
RECENTRINGS = 2


@dataclass
class Candidate:
    spot: Spot
    looks: list[Floats] = field(default_factory=list)
    poses: list[Floats] = field(default_factory=list)
    chances: Floats = field(default_factory=lambda: np.zeros(0))
    """Of each face, of nothing, and of a die that cannot be read."""
    pose: Floats = field(default_factory=lambda: np.zeros(0))
    cocked: bool = False

    @property
    def is_die(self) -> float:
        return 1 - float(self.chances[NOTHING])

    @property
    def legible(self) -> float:
        return float(self.chances[:NOTHING].max())

    @property
    def settled(self) -> bool:
        """Every look agrees, so more would change nothing."""
        best = int(self.chances[:NOTHING].argmax())
        return len(self.looks) > 1 and all(look[best] > BEYOND_DOUBT for look in self.looks)

    def add(self, evidence: Floats, pose: Floats) -> None:
        self.looks.append(evidence)
        self.poses.append(pose)
        self.pose = sum(self.poses[1:], self.poses[0]) / len(self.poses)
        logits = sum(self.looks[1:], self.looks[0]) / len(self.looks)
        self.chances = np.exp(normalised(logits))
        score = min(self.spot.score, 0.9)
        self.weigh(1.5 * (math.log(score / (1 - score)) + 0.5))  # the finder's opinion counts too

    def weigh(self, log_odds: float) -> None:
        """Takes in other evidence that this is a die, or against it."""
        self.chances[NOTHING] *= math.exp(-log_odds)
        self.chances /= self.chances.sum()

    @property
    def astray(self) -> bool:
        return self.is_die > DISMISSED and bool(np.linalg.norm(self.pose[: Pose.LEAN_X]) > 0.16)

    def centred(self) -> Spot:
        spot, (x, y, size) = self.spot, self.pose[: Pose.LEAN_X].clip(-0.3, 0.3).tolist()
        return Spot(spot.x + x * spot.size, spot.y + y * spot.size, spot.size * math.exp(size), spot.score)


def survey(
    frames: Sequence[Picture], spots: Sequence[Spot], look: Callable[[Sequence[Picture]], Looks]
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

    candidates = _distinct(screened(spots))
    if unexplained := _unexplained(spots, candidates):
        retried = screened(_second_chances(unexplained, candidates))
        candidates = _distinct(candidates + [each for each in retried if each.legible > 0.7])
    examine([candidate for candidate in candidates if not candidate.settled], range(2, len(VIEWS)))
    _doubt_odd_sizes(candidates)
    return [candidate for candidate in candidates if candidate.is_die > DISMISSED]


def _unexplained(spots: Sequence[Spot], candidates: list[Candidate]) -> list[Spot]:
    """Where the finder thinks that there is a die, and the classifier has found none."""
    dice = [each.spot for each in candidates if each.is_die > 0.5]
    clear = [spot for spot in spots if spot.score > LIKELY_SPOT]
    return [spot for spot in clear if all(_apart(spot, die) > 0.65 for die in dice)][:MOST_RETRIES]


def _second_chances(spots: list[Spot], candidates: list[Candidate]) -> list[Spot]:
    """The finder may have been off centre or off scale, or have taken a large die's pips for dice."""
    dice = [each.spot for each in candidates if each.is_die > 0.9]
    tries = []
    for spot in spots:
        size = min(dice, key=spot.apart, default=spot).size
        shifts = ((0, 0), (0.25, 0), (-0.25, 0), (0, 0.25), (0, -0.25))
        tries += [Spot(spot.x + x * size, spot.y + y * size, size, CLEAR_SPOT) for x, y in shifts]
        pips = [other for other in spots if spot.apart(other) < 4.5]
        x, y = statistics.fmean(pip.x for pip in pips), statistics.fmean(pip.y for pip in pips)
        if len(pips) > 1:
            tries.append(Spot(x, y, 5 * spot.size, CLEAR_SPOT))
    return list(dict.fromkeys(tries))


def _apart(spot: Spot, other: Spot) -> float:
    """In edges of the larger."""
    return math.hypot(spot.x - other.x, spot.y - other.y) / max(spot.size, other.size)


def _view(picture: Picture, spot: Spot, view: int) -> Picture:
    turn, mirror, zoom = VIEWS[view]
    return close_up(picture, spot.x, spot.y, spot.size * CLOSE_UP_SPAN * zoom, CLOSE_UP_PIXELS, turn, mirror)


def _turned_back(pose: Floats, view: int) -> Floats:
    """With its lean in the picture's axes."""
    turn, mirror, _ = VIEWS[view]
    lean = complex(pose[Pose.LEAN_X] * (-1 if mirror else 1), pose[Pose.LEAN_Y]) * cmath.rect(1, turn)
    pose[Pose.LEAN_X], pose[Pose.LEAN_Y] = lean.real, lean.imag
    return pose


def _distinct(candidates: list[Candidate]) -> list[Candidate]:
    kept: list[Candidate] = []
    plain = [each.spot for each in candidates if each.legible > 0.95]
    candidates = [each for each in candidates if not _is_a_mat(each.spot, plain)]
    for candidate in sorted(candidates, key=lambda each: -each.legible * each.spot.score):
        if not any(_is_part_of(candidate, other) for other in kept):
            kept.append(candidate)
    return kept


def _is_part_of(candidate: Candidate, die: Candidate) -> bool:
    """Two top faces cannot overlap, and what is just beside one, doubtful or facing away, is a side."""
    apart = _apart(candidate.spot, die.spot)
    faces_away = np.linalg.norm((candidate.pose - die.pose)[Pose.LEAN_X : Pose.COCKED]) > 0.9
    return apart < (0.85 if faces_away else 0.52 if candidate.legible > 0.9 else 0.68)


def _is_a_mat(spot: Spot, dice: list[Spot]) -> bool:
    """Dice laid out on a mat look like the pips of a giant die."""
    return sum(die.size < 0.35 * spot.size and _apart(die, spot) < 0.6 for die in dice) > 1


def doubt_bone_ends(candidates: list[Candidate]) -> None:
    """One end of a bone can pass for another bone, though never for a clear one."""
    bones = [each.spot for each in candidates if each.legible > 0.95]
    for each in candidates:
        if each.legible < 0.9 and each.is_die > 0.5 and any(_apart(each.spot, bone) < 0.8 for bone in bones):
            each.chances *= 0.3 / each.is_die
            each.chances[NOTHING] = 0.7


def _doubt_odd_sizes(candidates: list[Candidate]) -> None:
    """Dice thrown together are much of a size, and specks and weaves are not."""
    sizes = [each.spot.size for each in candidates if each.settled]
    for candidate in candidates if sizes else ():
        if not 0.55 * min(sizes) < candidate.spot.size < 1.8 * max(sizes):
            candidate.weigh(-4)
