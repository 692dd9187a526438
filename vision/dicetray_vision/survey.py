"""Weighing up everything in a picture that might be a die."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from dicetray_models import CLOSE_UP_PIXELS, CLOSE_UP_SPAN, Pose
from dicetray_vision.classifier import NOTHING, Floats, Looks, normalised
from dicetray_vision.closeups import close_up
from dicetray_vision.finder import Spot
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
TEMPERATURE = 1.0
"""Fitted on generated scenes and the `tune` photos, so that confidence means what it says."""
BEYOND_DOUBT = math.log(0.999)
DISMISSED = 0.01


@dataclass
class Candidate:
    spot: Spot
    looks: list[Floats] = field(default_factory=list)
    poses: list[Floats] = field(default_factory=list)
    chances: Floats = field(default_factory=lambda: np.zeros(0))
    """Of each face, of nothing, and of a die that cannot be read."""
    pose: Floats = field(default_factory=lambda: np.zeros(0))

    @property
    def is_die(self) -> float:
        return 1 - float(self.chances[NOTHING])

    @property
    def settled(self) -> bool:
        """Every look agrees, so more would change nothing."""
        best = int(self.chances[:NOTHING].argmax())
        return len(self.looks) > 1 and all(look[best] > BEYOND_DOUBT for look in self.looks)

    def add(self, evidence: Floats, pose: Floats) -> None:
        self.looks.append(evidence)
        self.poses.append(pose)
        self.pose = sum(self.poses[1:], self.poses[0]) / len(self.poses)
        logits = sum(self.looks[1:], self.looks[0]) / (len(self.looks) * TEMPERATURE)
        self.chances = np.exp(normalised(logits))
        score = min(self.spot.score, 0.9)
        self.weigh(1.5 * (math.log(score / (1 - score)) + 0.5))  # the finder's opinion counts too

    def weigh(self, log_odds: float) -> None:
        """Takes in other evidence that this is a die, or against it."""
        self.chances[NOTHING] *= math.exp(-log_odds)
        self.chances /= self.chances.sum()

    def recentre(self) -> None:
        spot, (x, y, size) = self.spot, self.pose[: Pose.LEAN_X].clip(-0.3, 0.3).tolist()
        self.spot = Spot(
            spot.x + x * spot.size, spot.y + y * spot.size, spot.size * math.exp(size), spot.score
        )


def survey(
    frames: Sequence[Picture], spots: Sequence[Spot], look: Callable[[Sequence[Picture]], Looks]
) -> list[Candidate]:
    """Looks twice at each spot, and more at doubtful ones, spread over frames of the same still dice."""

    def examine(candidates: list[Candidate], views: range) -> None:
        jobs = [(candidate, view) for candidate in candidates for view in views]
        if not jobs:
            return
        looks = look([_view(frames[-1 - view % len(frames)], each.spot, view) for each, view in jobs])
        for (candidate, _), evidence, pose in zip(jobs, looks.evidence, looks.pose, strict=True):
            candidate.add(evidence, pose)

    candidates = [Candidate(spot) for spot in spots]
    examine(candidates, range(1))
    candidates = [candidate for candidate in candidates if candidate.is_die > DISMISSED / 10]
    for candidate in candidates:
        candidate.recentre()
    examine(candidates, range(1, 2))
    candidates = _distinct(candidates)
    examine([candidate for candidate in candidates if not candidate.settled], range(2, len(VIEWS)))
    _doubt_odd_sizes(candidates)
    return [candidate for candidate in candidates if candidate.is_die > DISMISSED]


def _view(picture: Picture, spot: Spot, view: int) -> Picture:
    turn, mirror, zoom = VIEWS[view]
    return close_up(picture, spot.x, spot.y, spot.size * CLOSE_UP_SPAN * zoom, CLOSE_UP_PIXELS, turn, mirror)


def _distinct(candidates: list[Candidate]) -> list[Candidate]:
    kept: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda each: -each.is_die * each.spot.score):
        if not any(_is_part_of(candidate.spot, other.spot) for other in kept):
            kept.append(candidate)
    return kept


def _is_part_of(spot: Spot, clearer: Spot) -> bool:
    """Two top faces cannot overlap, and a faint spot just beside a clear one is that die's side."""
    apart = math.hypot(spot.x - clearer.x, spot.y - clearer.y) / max(spot.size, clearer.size)
    return apart < (0.75 if spot.score < 0.4 * clearer.score else 0.52)


def _doubt_odd_sizes(candidates: list[Candidate]) -> None:
    """Dice thrown together are much of a size, and specks and weaves are not."""
    sizes = [each.spot.size for each in candidates if each.settled]
    for candidate in candidates if sizes else ():
        if not 0.55 * min(sizes) < candidate.spot.size < 1.8 * max(sizes):
            candidate.weigh(-4)
