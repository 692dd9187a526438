"""Frames to throws: wait until the dice are still, then read them once."""

import math
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from dicetray_vision.activity import Thumbnail, changed, thumbnail
from dicetray_vision.finder import CLEAR_SPOT, USUAL_PIXELS, Spot, pixels_for
from dicetray_vision.hands import Hands
from dicetray_vision.ledger import Account, Ledger
from dicetray_vision.reader import Reader
from dicetray_vision.reading import Picture, check_picture
from dicetray_vision.scanner import Scanner
from dicetray_vision.sights import Rest, Rolling, Sight
from dicetray_vision.stamps import Stamp, one_creeps
from dicetray_vision.stocktaking import Stocktaker
from dicetray_vision.tracks import Track, Tracker

# Seconds of stillness before a throw is reported.
GLIMPSE = 0.06  # a hand takes the dice away before they would be
PROMPT = 0.16
DOUBTFUL = 0.5  # the picture may have frozen, or a die is unsure
PATIENT = 1.0  # more dice may be on their way, or one has not quite stopped

GLANCE = 2.0
"""Seconds between looks at a tray in which nothing seems to happen."""
LONGEST_ROLL = 8.0


class Watcher:
    """Give it every frame. A throw is found by arrival and rest, never by changed faces."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self._expected: frozenset[int] = frozenset()
        self._watch: _Watch | None = None
        self._ledger = Ledger()

    def expect(self, counts: Collection[int]) -> None:
        """How many newly thrown dice the game would accept. It settles close calls, and invents nothing."""
        self._expected = frozenset(counts)

    def forget(self) -> None:
        """After a break in the frames: whatever lies in the next one is no throw, as at start-up."""
        self._watch = None

    def see(self, frame: Picture, t: float) -> list[Sight]:
        check_picture(frame)
        small, watch = thumbnail(frame), self._watch
        if watch is None or (watch.shape, watch.kind) != (frame.shape, self.reader.kind) or t < watch.t:
            self._ledger.forget()
            self._watch = _Watch(frame, small, t, self.reader.kind, self._ledger)
            self._watch.rolling = watch.rolling if watch else None
            watch = self._watch
        return watch.see(frame, small, t, self.reader._scanner, self._expected)


@dataclass(frozen=True)
class _Pending:
    """A throw that has been read, but has not yet lain still for long enough."""

    account: Account
    frame: Picture
    stamps: list[Stamp]
    t: float


class _Watch:
    """One unbroken run of frames of the same size, and of the same kind of dice."""

    def __init__(self, frame: Picture, small: Thumbnail, t: float, kind: str, ledger: Ledger) -> None:
        self.shape, self.kind, self.t = frame.shape, kind, t
        self.rolling: float | None = None
        self._ledger, self._tracker, self._hands = ledger, Tracker(), Hands(small, frame.shape[1], t)
        self._stock = Stocktaker(ledger, self._tracker, self._hands, small, t)
        self._pixels = USUAL_PIXELS
        self._small = small
        self._still: deque[Picture] = deque(maxlen=3)
        self._pending: _Pending | None = None
        self._awake, self._frozen = True, False
        self._dice_moved = self._stirred = self._unexplained = self._next_try = t

    def see(
        self, frame: Picture, small: Thumbnail, t: float, scanner: Scanner, expected: frozenset[int]
    ) -> list[Sight]:
        change = changed(self._small, small)
        stirred = bool(np.count_nonzero(change) > 2)
        if not (stirred or self._awake or t - self.t > GLANCE):
            return []
        repeated = float(np.abs(small - self._small).max()) < 2
        self._small, self.t = small, t
        finding = scanner.find(frame, self._pixels)
        clear = [spot for spot in finding.spots if spot.score > CLEAR_SPOT]
        self._hands.update(small, finding.hand, clear, t, stirred)
        sights = self._rescue(frame)
        self._tracker.update(frame, t, finding.spots, self._hands)
        self._ledger.follow(frame, t, self._tracker.tracks, self._hands)
        self._stock.notice(small)
        if stirred:
            self._stirred = t
        if np.count_nonzero(self._hands.elsewhere(change)) > 2:
            self._unexplained = t
        moving = [
            track for track in self._tracker.tracks if track.moved == t and not self._hands.round(track.spot)
        ]
        self._awake |= bool(stirred or moving)
        if moving:
            return sights + self._in_motion(moving)
        self._frozen &= repeated
        self._still.append(frame)
        if self._awake and len(self._still) > 1 and t - self._dice_moved >= GLIMPSE:
            sights += self._at_rest(finding.spots, scanner, expected)
        return sights

    def _in_motion(self, moving: list[Track]) -> list[Sight]:
        self._dice_moved = self._next_try = self.t
        released = self._hands.in_view and any(track.born == self.t for track in moving)
        self._frozen = released or any(math.hypot(*track.step) > 0.3 * track.spot.size for track in moving)
        self._still.clear()
        if self.rolling is None and any(track.was is None and track.rolled > 0.5 for track in moving):
            self.rolling = self.t
            return [Rolling(self.t)]
        return self._answer(None) if self.rolling is not None and self.t - self.rolling > LONGEST_ROLL else []

    def _rescue(self, frame: Picture) -> list[Sight]:
        """Players scoop up dice as soon as they have read them, and that throw still counts."""
        pending = self._pending
        if pending is None:
            return []
        disturbed = [stamp.spot for stamp in pending.stamps if not stamp.matches(frame)]
        if not disturbed:
            return []
        self._pending = None
        lay_a_while = pending.t - self._dice_moved >= PROMPT
        if self._frozen or not (lay_a_while or all(each.flew for each in pending.account.landed)):
            return []
        if any(self._hands.near(spot, 1.5) for spot in disturbed) or (
            lay_a_while and len(disturbed) == len(pending.stamps)
        ):
            return self._close(pending.account, pending.frame)
        return []

    def _at_rest(self, spots: list[Spot], scanner: Scanner, expected: frozenset[int]) -> list[Sight]:
        t, still = self.t, self.t - self._dice_moved
        spots = spots + [
            each.spot for each in self._tracker.tracks if all(each.spot.apart(s) > 0.5 for s in spots)
        ]
        calm = t - self._stirred >= PROMPT and not self._hands.in_view
        fresh = any(spot.score > CLEAR_SPOT and self._stock.is_fresh(spot) for spot in spots)
        early = still < PROMPT
        if early and (self._pending or not (fresh and self._hands.in_view)):
            return []
        if t < self._next_try:
            return []
        self._next_try = t + (0 if early else 0.06)
        if calm or fresh:
            lost = [each for each in self._tracker.lost if all(each.apart(s) > 0.5 for s in spots)]
            account = self._stock.take(self._still, spots + lost, scanner, expected, t)
            frame = self._still[-1]
            if account.landed and still < self._wait(account, expected):
                self._pending = _Pending(
                    account, frame, [Stamp(frame, each.spot) for each in account.landed], t
                )
                return []
            if account.landed or calm:
                self._awake = not calm
                return self._close(account, frame)
            self._ledger.follow_moves(account, frame)
            self._next_try = t + 0.1
        # Nothing has landed, and what was lifted will show when the hand has gone.
        self._awake = t - self._stirred <= PATIENT
        return self._answer(None) if still > DOUBTFUL else []

    def _wait(self, account: Account, expected: frozenset[int]) -> float:
        count = len(account.landed)
        if expected and count not in expected:
            return 2 * PATIENT if self._hands.in_view else PATIENT
        spots = [each.spot for each in account.landed]
        if self.kind == "astragali" and one_creeps(self._still[0], self._still[-1], spots):
            return PATIENT
        if self._frozen or any(not each.die.sure or each.die.cocked for each in account.landed):
            return DOUBTFUL
        complete = bool(expected) and count == max(expected)
        if self._stock.more_in_hand and not complete:
            return PATIENT
        # A die too blurred to find may still be flying.
        return 1.4 * PROMPT if self.t - self._unexplained < PROMPT / 2 and not complete else PROMPT

    def _close(self, account: Account, frame: Picture) -> list[Sight]:
        self._pending = None
        if sizes := [each.spot.size for each in account.landed if each.die.sure]:
            self._pixels = pixels_for(frame, min(sizes))
        return self._answer(self._stock.close(account, frame, self.t))

    def _answer(self, rest: Rest | None) -> list[Sight]:
        """Whoever was told of rolling dice is owed a rest, even if nothing came of it."""
        if rest is None and self.rolling is not None:
            rest = self._ledger.unchanged(self.t)
        self.rolling = None
        return [rest] if rest else []
