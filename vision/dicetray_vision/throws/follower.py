"""Observations to throws, as a state machine.

AT_REST ─ a die moves ─→ MOVING ─ all are still ─→ SETTLING ─ for long enough ─→ AT_REST, with a `Rest`
                            ↑──────── one moves again ───┤                          ↑
                                                         └─ the dice are scooped up ┘

Each still observation gets a `Decision`, which says how long is long enough.
"""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import Enum, auto

from dicetray_vision.reading.finder import Detection
from dicetray_vision.sights import Rest, Rolling, Sight
from dicetray_vision.throws.decision import (
    DOUBTFUL,
    HAND_IN_THE_WAY,
    PATIENT,
    PROMPT,
    Costs,
    Decision,
    decide,
)
from dicetray_vision.throws.evidence import Change, fitted_costs
from dicetray_vision.throws.ledger import Booking, Ledger
from dicetray_vision.throws.observation import Observation, near
from dicetray_vision.throws.tracks import FREE, IN_HAND, Track, Tracker

LONGEST_ROLL = 8.0
FAST = 0.3
"""Die edges in one frame, from which a die cannot stop dead in the next."""
TAKEN_AFTER = 0.3
"""Seconds after which dice that have gone from view were picked up, though no hand was seen to do it."""
MOST_DISMISSED = 200


class State(Enum):
    MOVING = auto()
    SETTLING = auto()
    AT_REST = auto()


@dataclass
class _Glimpse:
    """A throw that has been read, but has not yet lain still for long enough."""

    decision: Decision
    lay: float
    """For how many seconds it has."""
    left: float = math.inf
    """When the first of its dice went from view."""
    is_being_taken: bool = False


class Follower:
    def __init__(self, first: Observation, bones: bool, costs: Costs = fitted_costs) -> None:
        """If `bones`, the dice are knucklebones."""
        self.state = State.MOVING
        self.rolling_since: float | None = None
        self.decision: Decision | None = None
        self._bones, self._costs = bones, costs
        self._tracker, self._ledger = Tracker(first), Ledger()
        self._dismissed: dict[int, Detection] = {}
        """By their keys, the things that were in plain view at a rest, and were no dice."""
        self._moved = self._rested = self._stirred = first.t
        self._glimpse: _Glimpse | None = None
        self._frozen = False
        """The picture has not changed since dice were moving fast, so it is the camera that has stopped."""

    def see(self, seen: Observation, expected: Collection[int]) -> list[Sight]:
        sights = self._report_if_scooped(seen)
        self._tracker.update(seen)
        self._ledger.follow(seen)
        self._rested = seen.t if seen.is_first else self._rested
        self._stirred = seen.t if any(seen.moving_bits) else self._stirred
        self._frozen &= seen.repeated
        movers = [track for track in self._tracker.tracks if track.moves_freely(seen)]
        if any(each.born < seen.t for each in movers):
            return sights + self._move(movers, seen)
        # What has only just appeared may be the shadow of a hand that comes for the dice.
        decision = decide(self._change(seen), self._costs, lambda track: self._arrived(track, seen), expected)
        still = seen.t - max([self._moved, *(track.moved for track in decision.tracks)])
        is_being_taken = self._glimpse is not None and self._glimpse.is_being_taken
        if not is_being_taken and (not movers or (decision.is_plain and still >= PROMPT)):
            is_throw = decision.ranked[0].landed and not (decision.may_be_handled or self._frozen)
            self._glimpse = _Glimpse(decision, still) if is_throw else None
        if movers:
            return sights + self._move(movers, seen)
        self.state, self.decision = State.SETTLING, decision
        return sights if is_being_taken else sights + self._settle(decision, still, expected)

    def _move(self, movers: list[Track], seen: Observation) -> list[Sight]:
        self.state, self._moved = State.MOVING, seen.t
        self._frozen = any(each.born == seen.t or abs(each.step) > FAST * each.at.size for each in movers)
        if self.rolling_since is not None:
            return self._report(None, seen.t) if seen.t - self.rolling_since > LONGEST_ROLL else []
        if any(each.began_as is None and each.flew for each in movers):
            self.rolling_since = seen.t
            return [Rolling(seen.t)]
        return []

    def _settle(self, decision: Decision, still: float, expected: Collection[int]) -> list[Sight]:
        booking, seen = decision.booking, decision.booking.seen
        in_mid_roll = self._frozen and (booking.landed or self.rolling_since is not None)
        if still < max(decision.seconds_to_wait(max(expected, default=0)), DOUBTFUL if in_mid_roll else 0):
            return []
        if booking.landed:
            return self._book(booking, seen.t)
        # A hand that is still in view may be moving the dice that are missing.
        calm = not seen.hand_in_view or seen.t - self._stirred > PATIENT
        put_down = [(entry, thing) for entry, thing in booking.moved if calm or seen.hand(thing.at) > FREE]
        rest = self._ledger.book(replace(booking, moved=put_down), seen.t, self._tracker.tracks, lifting=calm)
        if calm:
            self._rest(seen)
        return self._report(rest, seen.t) if rest or still > DOUBTFUL else []

    def _change(self, seen: Observation) -> Change:
        known = {entry.thing.key for entry in self._ledger.entries if not entry.left}
        known |= self._dismissed.keys() - {thing.key for thing in seen.things if thing.is_clear}
        read = [each for each in self._tracker.tracks if each.seen == seen.t and each.thing.look]
        new = [each for each in read if each.thing.key not in known]
        missing = [entry for entry in self._ledger.entries if entry.left]
        lying = [entry for entry in self._ledger.entries if not entry.left]
        clutter, tracker = list(self._dismissed.values()), self._tracker
        return Change(seen, new, missing, lying, clutter, self._bones, tracker.stirred, tracker.covered)

    def _arrived(self, track: Track, seen: Observation) -> bool:
        """Nothing is thrown without something moving there."""
        stirred = self._tracker.stirred[near(track.at, FREE, seen.scale)].max(initial=-math.inf)
        return track.tumbled > 1 or (stirred > self._rested and not track.was_there)

    def _report_if_scooped(self, seen: Observation) -> list[Sight]:
        """Players scoop up dice as soon as they have read them, and that throw still counts."""
        if not (glimpse := self._glimpse):
            return []
        decision, showing = glimpse.decision, {thing.key for thing in seen.things}
        gone = [thing.at for thing in decision.booking.landed if thing.key not in showing]
        glimpse.left = min(glimpse.left, seen.t) if gone else math.inf
        # A die that has only rolled on still shows somewhere.
        are_fewer = bool(gone) and _dice_in(seen) < _dice_in(decision.booking.seen)
        glimpse.is_being_taken = are_fewer and (glimpse.lay >= PROMPT or decision.flew or decision.is_plain)
        wait = TAKEN_AFTER
        if any(seen.hand(at) < FREE for at in gone):
            # If there are too few, the hand may only be passing over them to drop the last.
            wait = HAND_IN_THE_WAY if decision.count_is_wrong else 0 if decision.lay_clear else wait
        is_taken = glimpse.is_being_taken and seen.t - glimpse.left >= wait
        return self._book(decision.booking, seen.t, glimpsed=glimpse.lay < PATIENT) if is_taken else []

    def _book(self, booking: Booking, t: float, glimpsed: bool = False) -> list[Sight]:
        rest, self._glimpse = self._ledger.book(booking, t, self._tracker.tracks), None
        self._rest(booking.seen)
        return self._report(rest and replace(rest, glimpsed=glimpsed), t)

    def _rest(self, seen: Observation) -> None:
        self.state, self._rested = State.AT_REST, max(self._rested, seen.t - DOUBTFUL)
        dice = {entry.thing.key for entry in self._ledger.entries}
        no_dice = (e for e in seen.things if e.look and not e.is_clear and seen.hand(e.at) > FREE)
        dismissed = self._dismissed | {each.key: each.at for each in no_dice if each.key not in dice}
        self._dismissed = dict(list(dismissed.items())[-MOST_DISMISSED:])

    def _report(self, rest: Rest | None, t: float) -> list[Sight]:
        """A `Rolling` is always followed by a `Rest`, even if nothing came of it."""
        if rest is None and self.rolling_since is not None:
            rest = self._ledger.unchanged(t)
        self.rolling_since = None
        return [rest] if rest else []


def _dice_in(seen: Observation) -> int:
    """Those that move in a hand are left out."""
    return sum(1 for each in seen.things if each.is_clear and (each.look or seen.hand(each.at) > IN_HAND))
