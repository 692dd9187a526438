"""Players scoop up dice as soon as they have read them, and that throw still counts."""

import math
from dataclasses import dataclass

from dicetray_vision.throws.decision import HAND_IN_THE_WAY, PROMPT, Decision
from dicetray_vision.throws.observation import Observation
from dicetray_vision.throws.tracks import FREE, IN_HAND

TAKEN_AFTER = 0.3
"""Seconds after which dice that have gone from view were picked up, though no hand was seen to do it."""


@dataclass
class Glimpse:
    """A throw that has been read, but has not yet lain still for long enough."""

    decision: Decision
    lay: float
    """For how many seconds it has."""
    is_being_taken: bool = False
    _whole: float = -math.inf
    """When all of its dice last showed."""

    @property
    def _phantoms(self) -> int:
        """How many things are asked about, but are likelier to be no part of the throw."""
        return len(self.decision.booking.landed) - len(self.decision.ranked[0].landed)

    def is_taken(self, seen: Observation) -> bool:
        """It must be asked of every observation."""
        decision, showing = self.decision, {thing.key for thing in seen.things}
        gone = [thing.at for thing in decision.booking.landed if thing.key not in showing]
        self._whole = max(self._whole, decision.booking.seen.t) if gone else seen.t
        # A die that has only rolled on still shows somewhere.
        are_fewer = bool(gone) and _dice_in(seen) < _dice_in(decision.booking.seen) - self._phantoms
        self.is_being_taken = are_fewer and (self.lay >= PROMPT or decision.flew or decision.is_plain)
        wait = TAKEN_AFTER
        if any(seen.hand(at) < FREE for at in gone):
            # If there are too few, the hand may only be passing over them to drop the last.
            wait = HAND_IN_THE_WAY if decision.count_is_wrong else 0 if decision.lay_clear else wait
        return self.is_being_taken and seen.t - self._whole >= wait


def _dice_in(seen: Observation) -> int:
    """Those that move in a hand are left out."""
    return sum(1 for each in seen.things if each.is_clear and (each.look or seen.hand(each.at) > IN_HAND))
