"""Something that might be a die, and the evidence about it so far."""

import math
from dataclasses import dataclass, field

import numpy as np

from dicetray_models import Pose
from dicetray_vision.reading.classifier import FLOOR, NOTHING, UNREADABLE, Floats, normalised
from dicetray_vision.reading.finder import Detection

SETTLED_BY_ONE, SETTLED_BY_MORE = 0.998, 0.99
"""If the only look, or each of several, gives one face this chance, more looks would change nothing."""
COCKED = 0.15
"""The chance from which a die is pointed to as cocked. A wrong score is far worse than a question."""
LONGEST_STEP = 0.3
"""The most that a look may move a detection, in die edges. The classifier was trained on no more."""
UNREAD = 0.4
"""The strength of an unreadable die beside a legible one. It must not give way to its own markings."""


def chance(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


@dataclass(eq=False)
class Candidate:
    detection: Detection
    looks: list[Floats] = field(default_factory=list)
    poses: list[Floats] = field(default_factory=list)
    chances: Floats = field(default_factory=lambda: np.zeros(0))
    """The classifier's, over all its looks: of each face, of nothing, and of a die that cannot be read."""
    pose: Floats = field(default_factory=lambda: np.zeros(0))
    colour: Floats = field(default_factory=lambda: np.zeros(3))
    """Of most of its face."""
    opinion: Floats | None = None
    """The expert's evidence, if it was asked. For the face and the lean, it weighs as all the looks."""
    opinion_of_pose: Floats = field(default_factory=lambda: np.zeros(len(Pose)))
    is_taught: bool = False
    """It is like a die that the tray was shown, of which the expert knows nothing."""
    was_overlooked: bool = False
    """The first search found other dice, but not this. Such a picture often has more that no search finds."""
    # The rest is the judge's verdict.
    die_logit: float = 0
    face_right: float = 0
    """If it is a die, the chance that its likeliest face is the right one."""
    cocked_chance: float = 0

    @property
    def is_die(self) -> float:
        return chance(self.die_logit)

    @property
    def confidence(self) -> float:
        return self.is_die * self.face_right

    @property
    def cocked(self) -> bool:
        return self.cocked_chance > COCKED

    @property
    def face(self) -> int:
        return int(self.chances[:NOTHING].argmax())

    @property
    def legibility(self) -> float:
        return float(self.chances[self.face])

    @property
    def some_die(self) -> float:
        """The classifier's own chance that this is a die, readable or not."""
        return 1 - float(self.chances[NOTHING])

    @property
    def strength(self) -> float:
        """Of two that overlap, the stronger is likelier to be the die."""
        return (self.legibility + UNREAD * float(self.chances[UNREADABLE])) * self.detection.score

    @property
    def settled(self) -> bool:
        enough = math.log(SETTLED_BY_MORE if len(self.looks) > 1 else SETTLED_BY_ONE)
        return all(look[self.face] > enough for look in self.looks)

    @property
    def off_centre(self) -> float:
        return float(np.linalg.norm(self.pose[: Pose.LEAN_X]))

    def add(self, evidence: Floats, pose: Floats) -> None:
        self.looks.append(evidence)
        self.poses.append(pose)
        self.pose = sum(self.poses[1:], self.poses[0]) / len(self.poses)
        self.chances = np.exp(self.evidence)

    @property
    def evidence(self) -> Floats:
        """Of the looks alone."""
        return normalised(sum(self.looks[1:], self.looks[0]) / len(self.looks))

    def add_opinion(self, evidence: Floats, pose: Floats) -> None:
        self.opinion, self.opinion_of_pose = evidence, pose
        lean, self.pose = slice(Pose.LEAN_X, Pose.COCKED), self.pose.copy()
        self.pose[lean] = (self.pose[lean] + pose[lean]) / 2
        self.chances = np.exp(
            normalised((np.maximum(self.evidence, FLOOR) + np.maximum(evidence, FLOOR)) / 2)
        )

    def centred(self) -> Detection:
        at, (x, y, size) = self.detection, self.pose[: Pose.LEAN_X].clip(-LONGEST_STEP, LONGEST_STEP).tolist()
        return Detection(at.x + x * at.size, at.y + y * at.size, at.size * math.exp(size), at.score)
