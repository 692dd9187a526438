"""The simulator's truth in place of a stage of the product, to fit it or to tell its faults."""

import math
from dataclasses import dataclass, field

import numpy as np

from dicetray_training.simulation.stage import Stage, Truth
from dicetray_vision import Die, Picture, Reader, Rest, Rolling, Sight, Watcher
from dicetray_vision.reading.classifier import Floats
from dicetray_vision.throws.decision import PROMPT
from dicetray_vision.throws.evidence import FIRST_DIE, NOTHING, THROWN, Change
from dicetray_vision.throws.expectation import Expectation
from dicetray_vision.throws.follower import Follower
from dicetray_vision.throws.observation import Observation, Thing

WRONG = 30.0
ON_IT = 0.55
"""Die edges from a true die within which a thing is that die."""


@dataclass(frozen=True)
class Moment:
    seen: Observation
    expected: Expectation
    truth: list[Truth]


def is_on(thing: Thing, die: Truth) -> bool:
    return math.dist((thing.at.x, thing.at.y), (die.x, die.y)) < ON_IT * die.size


@dataclass
class Oracle:
    _throws: dict[int, int] = field(default_factory=dict)
    """For a thing's key, the true die that it has been."""
    _now: dict[int, int] = field(default_factory=dict)
    _unclear: set[int] = field(default_factory=set)
    _booked: set[int | None] = field(default_factory=set)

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

    def can_explain(self, change: Change) -> bool:
        """Not if a sure die lies beside a true one, which may be that one badly centred. Nor if the follower
        has forgotten a die by mistake, which is then neither thrown nor missing.
        """
        keys = [track.thing.key for track in change.new]
        self._booked |= {self._throws.get(entry.thing.key) for entry in (*change.lying, *change.missing)}
        thrown = (key for key, column in zip(keys, self.columns(change), strict=True) if column == THROWN)
        return self._unclear.isdisjoint(keys) and self._booked.isdisjoint(map(self._now.get, thrown))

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


class TrueWatcher(Watcher):
    """It looks at no frame, so whatever goes wrong is the reading of the turn's doing."""

    def __init__(self, reader: Reader, stage: Stage) -> None:
        super().__init__(reader)
        self._stage, self._lying, self._is_rolling = stage, dict[int, Die](), False
        self._has_begun = False

    def see(self, frame: Picture, t: float) -> list[Sight]:
        stage = self._stage
        dice = {}
        for piece, true in zip(stage.lying, stage.truth(), strict=True):
            box = (
                true.x - true.size / 2,
                true.y - true.size / 2,
                true.x + true.size / 2,
                true.y + true.size / 2,
            )
            dice[true.throw] = Die(
                stage.face(piece), 1, box, cocked=stage.is_cocked(piece), id=true.throw + 1
            )
        if not self._has_begun:
            self._has_begun, self._lying = True, dice
        landed, lifted = (
            tuple(one[n] for n in one if n not in other)
            for one, other in [(dice, self._lying), (self._lying, dice)]
        )
        if t - stage.stopped < PROMPT or not (landed or (lifted and not stage.film.hand)):
            begins, self._is_rolling = landed and not self._is_rolling, self._is_rolling or bool(landed)
            return [Rolling(t)] if begins else []
        rest = Rest(t, landed, tuple(die for die in dice.values() if die not in landed), lifted)
        self._lying, self._is_rolling = dice, False
        return [rest]


ORACLES = {"arrivals": ToldWatcher, "sights": TrueWatcher}
