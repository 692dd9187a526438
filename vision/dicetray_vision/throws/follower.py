"""Observations to throws, as a state machine.

AT_REST ─ a die moves ─→ MOVING ─ all are still ─→ SETTLING ─ for long enough ─→ AT_REST, with a `Rest`
                            ↑──────── one moves again ───┤                          ↑
                                                         └─ the dice are scooped up ┘

Each still observation gets a `Decision`, which says how long is long enough.
"""

from dataclasses import replace
from enum import Enum, auto

from dicetray_vision.sights import Rest, Rolling, Sight
from dicetray_vision.throws.costs import fitted_costs
from dicetray_vision.throws.decision import DOUBTFUL, PATIENT, PROMPT, Costs, Decision, decide
from dicetray_vision.throws.evidence import Change
from dicetray_vision.throws.expectation import Expectation
from dicetray_vision.throws.glimpse import Glimpse
from dicetray_vision.throws.ledger import QUICKEST_RETHROW, Booking, Ledger
from dicetray_vision.throws.observation import Observation
from dicetray_vision.throws.tracks import FREE, Track, Tracker

LONGEST_ROLL = 8.0
FAST = 0.3
"""Die edges in one frame, from which a die cannot stop dead in the next."""
FOUND_LATE = 1.5
"""Seconds for which a die that was not found at first can still be part of a throw."""


class State(Enum):
    MOVING = auto()
    SETTLING = auto()
    AT_REST = auto()


class Follower:
    def __init__(self, first: Observation, bones: bool, costs: Costs = fitted_costs) -> None:
        """If `bones`, the dice are knucklebones."""
        self.state = State.MOVING
        self.rolling_since: float | None = None
        self.decision: Decision | None = None
        self._bones, self._costs = bones, costs
        self._tracker, self._ledger = Tracker(first), Ledger()
        self._moved = self._stirred = first.t
        self._rested = first.t
        """What has lain since then or longer is in no later throw."""
        self._glimpse: Glimpse | None = None
        self._passing: Booking | None = None
        """The latest whole throw since the last rest, even if it was never seen to lie still."""
        self._rolled: list[int] = []
        """How many dice rolled in each frame of this throw."""
        self._frozen = False
        """The picture has not changed since dice were moving fast, so it is the camera that has stopped."""

    def see(self, seen: Observation, expected: Expectation) -> list[Sight]:
        glimpse, sights = self._glimpse, []
        if glimpse and glimpse.is_taken(seen):
            sights = self._book(glimpse.decision.booking, seen.t, glimpsed=glimpse.lay < PATIENT)
        self._ledger.follow(self._tracker.latest, seen)
        self._tracker.update(seen)
        self._rested = seen.t if seen.is_first else self._rested
        self._stirred = seen.t if any(seen.moving_bits) else self._stirred
        self._frozen &= seen.repeated
        movers = [track for track in self._tracker.tracks if track.moves_freely(seen)]
        # What has only just appeared may be the shadow of a hand that comes for dice that have lain still.
        if movers and (seen.t - self._moved < PROMPT or any(each.born < seen.t for each in movers)):
            return sights + self._move(movers, seen)
        decision = decide(self._change(seen), self._costs, expected)
        still = seen.t - max([self._moved, *(track.moved for track in decision.tracks)])
        if not movers or (decision.is_plain and still >= PROMPT):
            self._note(decision, still)
        if movers:
            return sights + self._move(movers, seen)
        self.state, self.decision = State.SETTLING, decision
        return sights if self._is_being_taken else sights + self._settle(decision, still, expected)

    @property
    def _is_being_taken(self) -> bool:
        return self._glimpse is not None and self._glimpse.is_being_taken

    def _note(self, decision: Decision, still: float) -> None:
        """Keeps a throw in mind, in case its dice are gone before it is reported."""
        if self._is_being_taken:
            return
        is_throw = decision.ranked[0].landed and not (decision.may_be_handled or self._frozen)
        self._glimpse = Glimpse(decision, still) if is_throw else None
        if decision.ranked[0].landed and decision.lay_clear and not decision.count_is_wrong:
            self._passing = decision.booking

    def _move(self, movers: list[Track], seen: Observation) -> list[Sight]:
        self.state, self._moved = State.MOVING, seen.t
        self._frozen = any(each.born == seen.t or abs(each.step) > FAST * each.at.size for each in movers)
        if self.rolling_since is not None:
            self._rolled += [] if seen.repeated else [self._tracker.rolled_since(self.rolling_since)]
            return self._report(None, seen.t) if seen.t - self.rolling_since > LONGEST_ROLL else []
        if any(each.began_as is None and each.flew for each in movers):
            self.rolling_since = seen.t
            return [Rolling(seen.t)]
        return []

    def _settle(self, decision: Decision, still: float, expected: Expectation) -> list[Sight]:
        booking, seen = decision.booking, decision.booking.seen
        in_mid_roll = self._frozen and (booking.landed or self.rolling_since is not None)
        wait = decision.seconds_to_wait(max(expected.counts, default=0))
        if in_mid_roll:  # A die in the air looks cocked.
            wait = max(wait, PATIENT if any(each.die.cocked for each in booking.landed) else DOUBTFUL)
        if self.rolling_since is not None and booking.moved and not booking.landed:
            wait = max(wait, DOUBTFUL)  # It may be the first die of a throw whose others still roll unseen.
        # What has only just been uncovered is about to be read, and may change the whole account.
        if still < wait or any(e.is_clear and not e.look and seen.hand(e.at) > FREE for e in seen.things):
            return []
        if booking.landed:
            return self._book(booking, seen.t)
        is_empty = not (seen.hand_in_view or decision.change.dice)
        if is_empty and (passing := self._passing):
            # A picture that froze may have shown them in the air, and then they are about to land.
            if seen.t - passing.seen.t < QUICKEST_RETHROW:
                return []
            doubted = replace(passing, landed=dict.fromkeys(passing.landed, True), ways=())
            return self._book(doubted, seen.t, glimpsed=True)
        # A hand in view may be moving the missing dice, and one that was struck may be rolling unseen.
        stillness = PATIENT if seen.hand_in_view else 2 * PROMPT * self._ledger.was_just_struck(seen.t)
        calm = seen.t - self._stirred >= stillness
        put_down = [(entry, thing) for entry, thing in booking.moved if calm or seen.hand(thing.at) > FREE]
        rest = self._ledger.book(replace(booking, moved=put_down), seen.t, self._tracker.tracks, lifting=calm)
        if calm:
            self._rest(seen)
        return self._report(rest, seen.t) if rest or still > DOUBTFUL else []

    def _change(self, seen: Observation) -> Change:
        lying = [entry for entry in self._ledger.entries if not entry.left]
        missing = [entry for entry in self._ledger.entries if entry.left]
        known, tracker = {entry.thing.key for entry in lying}, self._tracker
        read = (each for each in tracker.tracks if each.seen == seen.t and each.thing.look)
        new = [e for e in read if e.thing.key not in known and (e.thing.is_clear or e.since > self._rested)]
        return Change(seen, new, missing, lying, self._rested, self._bones, tracker.stirred, tracker.covered)

    def _book(self, booking: Booking, t: float, glimpsed: bool = False) -> list[Sight]:
        rest, self._glimpse = self._ledger.book(booking, t, self._tracker.tracks), None
        self._rest(booking.seen)
        # In a single frame a fingertip may pass for one more die.
        is_short = sum(count > len(booking.landed) + len(booking.moved) for count in self._rolled) > 1
        return self._report(rest and replace(rest, glimpsed=glimpsed, may_be_short=is_short), t)

    def _rest(self, seen: Observation) -> None:
        self.state, self._rested = State.AT_REST, max(self._rested, seen.t - FOUND_LATE)
        self._passing = None

    def _report(self, rest: Rest | None, t: float) -> list[Sight]:
        """A `Rolling` is always followed by a `Rest`, even if nothing came of it."""
        if rest is None and self.rolling_since is not None:
            rest = self._ledger.unchanged(t)
        self.rolling_since, self._rolled = None, []
        return [rest] if rest else []
