"""Costs that come from the simulator's truth, so that a game is followed rightly with no model."""

import math
from dataclasses import dataclass, field

import numpy as np

from dicetray_vision import Picture, Reader, Sight, Watcher
from dicetray_vision.reading.classifier import Floats
from dicetray_vision.throws.evidence import FIRST_DIE, NOTHING, THROWN, Change
from dicetray_vision.throws.follower import Follower
from dicetray_vision.throws.observation import Observation, Thing
from soak.simulation.stage import Stage, Truth

WRONG = 30.0
ON_IT = 0.55
"""Die edges from a true die within which a thing is that die."""


@dataclass(frozen=True)
class Moment:
    seen: Observation
    expected: frozenset[int]
    truth: list[Truth]


def is_on(thing: Thing, die: Truth) -> bool:
    return math.dist((thing.at.x, thing.at.y), (die.x, die.y)) < ON_IT * die.size


@dataclass
class Oracle:
    _throws: dict[int, int] = field(default_factory=dict)
    """For a thing's key, the true die that it has been."""
    _now: dict[int, int] = field(default_factory=dict)
    _unclear: set[int] = field(default_factory=set)

    def tell(self, moment: Moment) -> None:
        self._now = {}
        for die in moment.truth:
            if on_it := [each for each in moment.seen.things if each.look and is_on(each, die)]:
                self._now[max(on_it, key=lambda each: each.look.is_die if each.look else 0).key] = die.throw
        self._throws |= self._now
        self._unclear = {
            each.key
            for each in moment.seen.things
            if each.key not in self._now
            and each.look
            and each.look.die.sure
            and each.look.is_die > 3
            and any(math.dist((each.at.x, each.at.y), (die.x, die.y)) < die.size for die in moment.truth)
        }

    def is_sure_of(self, change: Change) -> bool:
        """Not if a sure die lies beside a true one, which may be that one badly centred."""
        return self._unclear.isdisjoint(track.thing.key for track in change.new)

    def columns(self, change: Change) -> list[int]:
        missing = {
            self._throws.get(entry.thing.key): FIRST_DIE + at for at, entry in enumerate(change.missing)
        }
        throws = [self._now.get(track.thing.key) for track in change.new]
        return [NOTHING if throw is None else missing.get(throw, THROWN) for throw in throws]

    def costs(self, change: Change) -> Floats:
        return WRONG * (1 - np.eye(FIRST_DIE + len(change.missing))[self.columns(change)])


class ToldWatcher(Watcher):
    """It is told the truth, and keeps every moment."""

    def __init__(self, reader: Reader, stage: Stage) -> None:
        super().__init__(reader)
        self.moments: list[Moment] = []
        self._stage, self._oracle = stage, Oracle()

    def _follow(self, seen: Observation, frame: Picture, begins: bool) -> list[Sight]:
        self.moments.append(Moment(seen.for_keeping(), self._expected, self._stage.truth()))
        self._oracle.tell(self.moments[-1])
        return super()._follow(seen, frame, begins)

    def _new_follower(self, first: Observation) -> Follower:
        return Follower(first, self.reader.kind == "astragali", self._oracle.costs)
