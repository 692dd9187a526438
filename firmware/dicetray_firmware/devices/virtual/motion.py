"""How a die flies in, rolls to a stop and is taken out. The end is chosen first and the path led up to it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dicetray_firmware.devices.virtual.scene import FLOOR

LEAVE_SECONDS = 0.35

_HAND_X, _LANDING_X = 215.0, 100.0
_DROP = 55.0
_ROLL_RADIUS = 15.0
_LEAST_X_GAP = 5.0
"""Dice rest at least this far apart sideways, so that their order from left to right is plain."""


@dataclass(frozen=True)
class Pose:
    x: float
    y: float
    yaw: float
    lift: float = 0.0
    roll: float = 0.0
    """Radians still to be rolled, along `heading`, before the chosen face is up."""
    heading: float = 0.0


@dataclass(frozen=True)
class Trajectory:
    start: tuple[float, float]
    rest: Pose
    thrown: float
    stops: float
    spin: float
    bend: float
    taken: float = math.inf

    def pose(self, t: float) -> Pose | None:
        """None while it is out of the picture."""
        if not self.thrown <= t < self.taken + LEAVE_SECONDS:
            return None
        if t > self.taken:
            gone = (t - self.taken) / LEAVE_SECONDS
            x, y = self.rest.x * (1 - 0.5 * gone**2), self.rest.y + (135 - self.rest.y) * gone**2
            return replace(self.rest, x=x, y=y, lift=60 * math.sqrt(gone), roll=0.6 * gone)
        return self.rest if t >= self.stops else self._rolling((self.stops - t) / (self.stops - self.thrown))

    def _rolling(self, time_left: float) -> Pose:
        # The linear part leaves some speed at the end, since a real die drops onto its last face.
        left = 0.8 * time_left**2 + 0.2 * time_left
        dx, dy = self.rest.x - self.start[0], self.rest.y - self.start[1]
        x, y = self.rest.x - dx * left, self.rest.y - dy * left + self.bend * left * (1 - left) * 4
        landed = 1 - (_HAND_X - _LANDING_X) / abs(dx)
        if left > landed:
            lift = _DROP * (1 - ((1 - left) / (1 - landed)) ** 2)
        else:
            lift = 16 * landed * (left / landed) ** 2 * abs(math.sin(3 * math.pi * left / landed))
        roll = left * math.hypot(dx, dy) / _ROLL_RADIUS
        return Pose(x, y, self.rest.yaw + self.spin * left, lift, roll, math.atan2(dy, dx))


def plan_throw(
    random: np.random.Generator, t: float, count: int, size: float, lying: Sequence[Trajectory]
) -> list[Trajectory]:
    """Paths for a handful, from one side. `size` is the distance at which two dice cannot touch."""
    direction = random.choice([-1.0, 1.0])
    for _ in range(50):
        paths = list(lying)
        for _ in range(count):
            if path := _clearest_path(random, t, direction, size, paths):
                paths.append(path)
        if len(paths) == len(lying) + count:
            return paths[len(lying) :]
    raise ValueError("the virtual tray has no room for so many dice")


def _clearest_path(
    random: np.random.Generator, t: float, direction: float, size: float, others: Sequence[Trajectory]
) -> Trajectory | None:
    best, most_clearance = None, 0.0
    reach_x, reach_y = FLOOR[0] - size / 2 - 10, FLOOR[1] - size / 2 - 8
    for _ in range(40):
        x, y = direction * random.uniform(20 - _LANDING_X, reach_x), random.uniform(-reach_y, reach_y)
        if any(
            math.hypot(x - other.rest.x, y - other.rest.y) < size or abs(x - other.rest.x) < _LEAST_X_GAP
            for other in others
        ):
            continue
        thrown = t + random.uniform(0, 0.15)
        path = Trajectory(
            start=(-direction * _HAND_X, float(np.clip(0.6 * y + random.normal(0, 18), -reach_y, reach_y))),
            rest=Pose(float(x), y, random.uniform(0, math.tau)),
            thrown=thrown,
            stops=thrown + 0.5 + (direction * x + _LANDING_X) / 450 + random.uniform(0, 0.12),
            spin=random.uniform(-5, 5),
            bend=random.uniform(-6, 6),
        )
        clearance = _clearance(path, others)
        if clearance > most_clearance:
            best, most_clearance = path, clearance
        if clearance >= 0.85 * size:
            break
    return best


def _clearance(path: Trajectory, others: Sequence[Trajectory]) -> float:
    """How near `path` comes to any other die on its way, in millimetres."""
    clearance = math.inf
    for step in range(5, 50):
        t = path.thrown + step / 40
        mine = path.pose(t)
        for theirs in (other.pose(t) for other in others):
            if mine and theirs:
                clearance = min(
                    clearance, math.dist((mine.x, mine.y, mine.lift), (theirs.x, theirs.y, theirs.lift))
                )
    return clearance
