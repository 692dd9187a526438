"""Observations to throws, as a state machine.

AT_REST ─ a die moves ─→ MOVING ─ all are still ─→ SETTLING ─ for long enough ─→ AT_REST, with a `Rest`
                            ↑──────── one moves again ───┘
"""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from enum import Enum, auto

from dicetray_vision.reading.classifier import Floats
from dicetray_vision.throws.evidence import FIRST_DIE, THROWN, Change, fitted_costs
from dicetray_vision.throws.explanation import Explanation, explain, in_doubt
from dicetray_vision.throws.ledger import Account, Ledger
from dicetray_vision.throws.observation import FAR, Observation, near
from dicetray_vision.throws.sights import Rest, Rolling, Sight
from dicetray_vision.throws.tracks import FREE, Track, Tracker

# Seconds of stillness before a throw is reported.
PROMPT = 0.125  # Nothing is in doubt.
DOUBTFUL = 0.5  # A die is unsure, or the picture may have frozen in mid-roll.
PATIENT = 1.0  # More dice may be on their way, a hand is on a doubtful one, or a bone still creeps.
HAND_IN_THE_WAY = 2.0  # The count is wrong, and a hand may hold or hide the rest.

LONGEST_ROLL = 8.0
FLEW = 0.7
"""Die edges of free rolling which show that dice are arriving."""
FAST = 0.3
"""Die edges in one frame, from which a die cannot stop dead in the next."""


class State(Enum):
    MOVING = auto()
    SETTLING = auto()
    AT_REST = auto()


@dataclass(frozen=True)
class Decision:
    """An account of a change, with the reasons for it."""

    change: Change
    ranked: list[Explanation]
    account: Account
    landed: list[Track]
    since: float
    """When the last die that it concerns stopped."""

    @property
    def flew(self) -> bool:
        return any(track.rolled_free > FLEW for track in self.landed)


class Follower:
    def __init__(
        self, first: Observation, bones: bool, costs: Callable[[Change], Floats] = fitted_costs
    ) -> None:
        self.state, self.rolling = State.MOVING, math.inf
        self.decision: Decision | None = None
        self._bones, self._costs = bones, costs
        self._tracker, self._ledger = Tracker(first), Ledger()
        self._dismissed: set[int] = set()
        """The keys of things that were in plain view at a rest, and were no dice."""
        self._moved = self._rested = self._stirred = first.t
        self._glimpse: Decision | None = None
        """A throw that has been read, but has not yet lain still for long enough."""
        self._frozen = self._hidden = False

    def see(self, seen: Observation, expected: Collection[int]) -> list[Sight]:
        sights = self._rescue(seen, expected)
        self._tracker.update(seen)
        self._ledger.follow(seen, self._tracker)
        self._rested = seen.t if seen.is_first else self._rested
        self._stirred = seen.t if any(seen.moving_bits) else self._stirred
        if movers := [track for track in self._tracker.tracks if _moves_freely(track, seen)]:
            return sights + self._move(movers, seen)
        self._frozen &= seen.repeated
        return sights + self._settle(seen, expected)

    def _move(self, movers: list[Track], seen: Observation) -> list[Sight]:
        self.state, self._moved = State.MOVING, seen.t
        self._glimpse = self._glimpse if self._hidden else None
        self._frozen = any(each.born == seen.t or abs(each.step) > FAST * each.at.size for each in movers)
        if self.rolling == math.inf and any(e.began_as is None and e.rolled_free > FLEW for e in movers):
            self.rolling = seen.t
            return [Rolling(seen.t)]
        return self._report(None, seen.t) if seen.t - self.rolling > LONGEST_ROLL else []

    def _settle(self, seen: Observation, expected: Collection[int]) -> list[Sight]:
        decision = self._decide(seen, expected)
        account, still = decision.account, seen.t - decision.since
        self.state, self.decision = State.SETTLING, decision
        if not self._hidden:
            self._glimpse = decision if decision.ranked[0].landed and not self._frozen else None
        if self._hidden or still < self._wait(decision, expected):
            return []
        if account.landed:
            return self._book(account, seen.t)
        # A hand that is still in view may be moving the dice that are missing.
        calm = not seen.hand_in_view or seen.t - self._stirred > PATIENT
        put_down = [(entry, thing) for entry, thing in account.moved if calm or seen.hand(thing.at) > FREE]
        rest = self._ledger.book(replace(account, moved=put_down), seen.t, self._tracker.tracks, lifting=calm)
        if calm:
            self._rest(seen)
        return self._report(rest, seen.t) if rest or still > DOUBTFUL else []

    def _decide(self, seen: Observation, expected: Collection[int]) -> Decision:
        known = self._dismissed | {entry.thing.key for entry in self._ledger.entries if not entry.left}
        read = [each for each in self._tracker.tracks if each.seen == seen.t and each.thing.look]
        new = [each for each in read if each.thing.key not in known]
        change = Change(seen, new, [entry for entry in self._ledger.entries if entry.left], self._bones)
        faces = [each.thing.die.face if self._arrived(each, seen) else None for each in new]
        ranked = explain(self._costs(change), faces, expected) if new else [Explanation((), frozenset(), 1)]
        doubted, moved, noticed = in_doubt(ranked), [], []
        landed = ranked[0].landed | doubted
        for row, (track, column) in enumerate(zip(new, ranked[0].columns, strict=True)):
            if row in landed or not track.thing.is_clear:
                continue
            if column >= FIRST_DIE:
                moved.append((change.missing[column - FIRST_DIE], track.thing))
            elif column == THROWN:
                noticed.append(track.thing)
        things = {new[row].thing: row in doubted for row in landed}
        since = max([self._moved, *(new[row].moved for row in landed)])
        return Decision(
            change, ranked, Account(seen, things, moved, noticed), [new[row] for row in landed], since
        )

    def _arrived(self, track: Track, seen: Observation) -> bool:
        """Nothing is thrown without something moving there."""
        stirred = (
            self._tracker.stirred[near(track.at, FREE, seen.scale)].max(initial=-math.inf) > self._rested
        )
        return track.tumbled > 1 or (stirred and not track.was_there)

    def _wait(self, decision: Decision, expected: Collection[int]) -> float:
        tracks, seen = decision.landed, decision.account.seen
        if not tracks:
            return DOUBTFUL if self._frozen and self.rolling < math.inf else PROMPT
        if seen.hand_in_view and not decision.ranked[0].landed:
            return (
                math.inf
            )  # They are probably only being moved, which will be plainer when the hand has gone.
        if expected and len(tracks) not in expected:
            return HAND_IN_THE_WAY if seen.hand_in_view else PATIENT
        if any(
            doubted or each.die.cocked or not each.die.sure
            for each, doubted in decision.account.landed.items()
        ):
            return PATIENT if any(seen.hand(track.at) < FREE for track in tracks) else DOUBTFUL
        if self._bones and seen.t - max(track.crept for track in tracks) < PROMPT:
            return PATIENT
        if seen.hand_in_view and len(tracks) != max(expected, default=0) and not decision.flew:
            return PATIENT  # They are coming out from under a cup or a hand, and there may be more.
        return DOUBTFUL if self._frozen else PROMPT

    def _rescue(self, seen: Observation, expected: Collection[int]) -> list[Sight]:
        """Players scoop up dice as soon as they have read them, and that throw still counts."""
        glimpse, showing = self._glimpse, {thing.key for thing in seen.things}
        gone = [thing.at for thing in glimpse.account.landed if thing.key not in showing] if glimpse else []
        if not (glimpse and gone):
            self._hidden = False
            return []
        lay, hidden = glimpse.account.seen.t - glimpse.since, any(seen.hand(at) < FREE for at in gone)
        reached_for = lay > DOUBTFUL or all(glimpse.account.seen.hand(at) > 0.5 for at in gone)
        rolls_on = any(each.is_clear and each.at.apart(at) < FAR for each in seen.things for at in gone)
        vanished = lay >= PROMPT and len(gone) == len(glimpse.landed) and not rolls_on
        taken = (hidden and reached_for) or self._hidden or vanished
        # With too few dice, the hand may only be passing over them to drop the last.
        self._hidden = taken and hidden and bool(expected) and len(glimpse.landed) not in expected
        if self._hidden:
            return []
        self._glimpse = None
        return self._book(glimpse.account, seen.t) if taken and (lay >= PROMPT or glimpse.flew) else []

    def _book(self, account: Account, t: float) -> list[Sight]:
        rest, self._glimpse = self._ledger.book(account, t, self._tracker.tracks), None
        self._rest(account.seen)
        return self._report(rest, t)

    def _rest(self, seen: Observation) -> None:
        self.state, self._rested = State.AT_REST, max(self._rested, seen.t - DOUBTFUL)
        dice = {entry.thing.key for entry in self._ledger.entries}
        self._dismissed |= {
            e.key for e in seen.things if e.look and not e.is_clear and seen.hand(e.at) > FREE
        } - dice
        self._dismissed = set(sorted(self._dismissed)[-200:])

    def _report(self, rest: Rest | None, t: float) -> list[Sight]:
        """A `Rolling` is always followed by a `Rest`, even if nothing came of it."""
        if rest is None and self.rolling < math.inf:
            rest = self._ledger.unchanged(t)
        self.rolling = math.inf
        return [rest] if rest else []


def _moves_freely(track: Track, seen: Observation) -> bool:
    """What moves in a hand, or is only a fingertip, does not keep a throw waiting."""
    if track.moved < seen.t or not (track.thing.is_clear or track.rolled_free > FLEW):
        return False
    return seen.hand(track.at) > 0.5 or (track.rolled_free > 0 and seen.in_hand(track.at) < 0.5)
