"""Players scoop up dice as soon as they have read them, and that throw still counts."""

import math
from dataclasses import dataclass

from dicetray_vision.throws.decision import HAND_IN_THE_WAY, PROMPT, Decision
from dicetray_vision.throws.observation import Observation, Thing
from dicetray_vision.throws.tracks import FREE, IN_HAND

TAKEN_AFTER = 0.3
"""Seconds after which dice that have gone from view were picked up, though no hand was seen to do it."""
QUICKEST_READ = 0.24
"""Seconds that a player needs to read a die. One that shows for less has only paused between the fingers."""


@dataclass
class Glimpse:
    """A throw that has been read, but has not yet lain still for long enough."""

    decision: Decision
    lay: float
    """For how many seconds it has."""
    is_being_taken: bool = False
    _whole: float = -math.inf
    """When all of its dice last showed."""

    def is_taken(self, seen: Observation) -> bool:
        """It must be asked of every observation."""
        decision, showing = self.decision, {thing.key for thing in seen.things}
        gone = [thing.at for thing in decision.booking.landed if thing.key not in showing]
        self._whole = max(self._whole, decision.booking.seen.t) if gone else seen.t
        are_fewer = bool(gone) and self._are_fewer_in(seen)
        may_have_been_read = decision.is_plain and self.lay + 2 * seen.gap >= QUICKEST_READ
        self.is_being_taken = are_fewer and (self.lay >= PROMPT or decision.flew or may_have_been_read)
        wait = TAKEN_AFTER
        if any(seen.hand(at) < FREE for at in gone):
            # If there are too few, the hand may only be passing over them to drop the last.
            wait = HAND_IN_THE_WAY if decision.count_is_wrong else 0 if decision.lay_clear else wait
        return self.is_being_taken and seen.t - self._whole >= wait

    def _are_fewer_in(self, seen: Observation) -> bool:
        """A die that has only rolled on still shows somewhere. An unread one may have been found twice."""
        were = sum(1 for each in self._dice_in(self.decision.booking.seen) if each.look)
        return len(self._dice_in(seen)) < were

    def _dice_in(self, seen: Observation) -> list[Thing]:
        """Those that move in a hand are left out, and so is what was taken for no die."""
        clear = (each for each in seen.things if each.is_clear and each.key not in self.decision.no_dice)
        return [each for each in clear if each.look or seen.hand(each.at) > IN_HAND]
