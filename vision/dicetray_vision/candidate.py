"""Something that might be a die, and the evidence about it so far."""

import math
from dataclasses import dataclass, field

import numpy as np

from dicetray_models import Pose
from dicetray_vision.classifier import NOTHING, Floats, normalised
from dicetray_vision.finder import Spot

BEYOND_DOUBT = math.log(0.995)
DISMISSED = 0.01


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
