"""Frames to throws: wait until the dice are still, then read them once."""

import math
from collections import deque
from collections.abc import Collection

import numpy as np

from dicetray_models import Pose
from dicetray_vision.activity import Hands, Thumbnail, changed, thumbnail
from dicetray_vision.finder import USUAL_PIXELS, Spot
from dicetray_vision.ledger import Account, Fate, Ledger, Sighting
from dicetray_vision.reader import CLEAR_SPOT, MAYBE, Reader, pixels_wanted
from dicetray_vision.reading import Picture
from dicetray_vision.sights import Rest, Rolling, Sight
from dicetray_vision.survey import Candidate, survey
from dicetray_vision.tracks import Tracker

# Seconds of stillness before a throw is reported.
PROMPT = 0.16
DOUBTFUL = 0.5  # something else moves, the picture may have frozen, or a die is unsure
PATIENT = 1.0  # the game expects another number of dice: the rest may be on their way
RETRY = 0.1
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

    def see(self, frame: Picture, t: float) -> list[Sight]:
        small = thumbnail(frame)
        watch = self._watch
        if watch is None or (watch.shape, watch.kind) != (frame.shape, self.reader.kind) or t < watch.t:
            self._ledger.forget()
            self._watch = _Watch(frame, small, t, self.reader.kind, self._ledger)
            self._watch.rolling = watch.rolling if watch else None
            watch = self._watch
        return watch.see(frame, small, t, self.reader, self._expected)


class _Watch:
    """One unbroken run of frames of the same size, and of the same kind of dice."""

    def __init__(self, frame: Picture, small: Thumbnail, t: float, kind: str, ledger: Ledger) -> None:
        self.shape, self.kind, self.t = frame.shape, kind, t
        self.rolling: float | None = None
        self._ledger, self._tracker, self._hands = ledger, Tracker(), Hands(small, frame.shape[1], t)
        self._pixels = USUAL_PIXELS
        self._small = small
        self._still: deque[Picture] = deque(maxlen=3)
        self._awake, self._frozen = True, False
        self._dice_moved = self._stirred = self._unexplained = self._tried = self._rested = t
        self._light = float(small.mean())
        self._hand_seen = False
        self._clutter: list[Spot] = []

    def see(
        self, frame: Picture, small: Thumbnail, t: float, reader: Reader, expected: frozenset[int]
    ) -> list[Sight]:
        change = changed(self._small, small)
        stirred = np.count_nonzero(change) > 2
        if not (stirred or self._awake or t - self.t > GLANCE):
            return []
        repeated = float(np.abs(small - self._small).max()) < 2
        self._small, self.t = small, t
        finding = reader._find(frame, self._pixels)
        self._hands.update(small, finding.hand, t, quiet=not stirred)
        self._hand_seen |= self._hands.in_view
        self._tracker.update(
            frame, t, [spot for spot in finding.spots if spot.score > CLEAR_SPOT], self._hands
        )
        self._ledger.follow(frame, t, self._tracker.tracks, self._hands)
        if stirred:
            self._stirred = t
        if np.count_nonzero(self._hands.elsewhere(change)) > 2:
            self._unexplained = t

        moving = [
            track
            for track in self._tracker.tracks
            if track.moved == t and not self._hands.near(track.spot, 0.3)
        ]
        self._awake |= bool(stirred or moving)
        if moving:
            self._dice_moved = t
            self._frozen = any(math.hypot(*track.step) > 0.3 * track.spot.size for track in moving)
            self._still.clear()
        else:
            self._frozen &= repeated
            self._still.append(frame)

        if self.rolling is None and any(track.was is None and track.rolled > 0.5 for track in moving):
            self.rolling = t
            return [Rolling(t)]
        if (
            self._awake
            and len(self._still) > 1
            and t - self._dice_moved >= PROMPT
            and t - self._tried >= RETRY
        ):
            self._tried = t
            if any(spot.score > CLEAR_SPOT for spot in finding.spots):
                self._pixels = max(self._pixels, pixels_wanted(finding))
            return self._settle(finding.spots, reader, expected)
        if self.rolling is not None and t - self.rolling > LONGEST_ROLL:
            return self._answer(None)
        return []

    def _settle(self, spots: list[Spot], reader: Reader, expected: frozenset[int]) -> list[Sight]:
        t, frame, hands = self.t, self._still[-1], self._hands
        spots = spots + [
            track.spot for track in self._tracker.tracks if all(track.spot.apart(s) > 0.5 for s in spots)
        ]
        calm = t - self._stirred >= PROMPT and not hands.in_view
        fresh = [spot for spot in spots if spot.score > CLEAR_SPOT and not self._is_known(spot)]
        if not calm and not fresh:  # nothing has landed, and what was lifted will show when the hand has gone
            if t - self._stirred > PATIENT:
                self._awake = False
            return self._answer(None) if t - self._dice_moved > DOUBTFUL else []

        candidates = [each for each in survey(self._still, spots, reader._look) if not self._is_held(each)]
        account = self._account(candidates, reader, expected)
        if not account.landed and not calm:
            self._tried = t + 2 * RETRY
            self._awake = t - self._stirred <= PATIENT
            return self._answer(None) if t - self._dice_moved > DOUBTFUL else []
        if account.landed and t - self._dice_moved < self._wait(account, expected):
            return []

        rest = self._ledger.close(account, frame, t, hands)
        lying = self._ledger.lying
        for track in self._tracker.tracks:
            track.rolled, track.uncovered = 0, False
            track.was = next(
                (entry.die.id for entry in lying if entry.stamp.spot.apart(track.spot) < 0.5), None
            )
        self._clutter = [spot for spot in spots if not self._is_known(spot) and not hands.near(spot, 1)]
        self._awake, self._hand_seen, self._rested = not calm, False, t
        self._light = float(self._small.mean())
        return self._answer(rest)

    def _answer(self, rest: Rest | None) -> list[Sight]:
        """Whoever was told of rolling dice is owed a rest, even if nothing came of it."""
        if rest is None and self.rolling is not None:
            dice = sorted((entry.die for entry in self._ledger.lying), key=lambda die: die.centre)
            rest = Rest(self.t, lying=tuple(dice))
        self.rolling = None
        return [rest] if rest else []

    def _is_known(self, spot: Spot) -> bool:
        return any(
            entry.fate is Fate.IN_PLACE and entry.stamp.spot.apart(spot) < 0.5 for entry in self._ledger.lying
        )

    def _is_held(self, candidate: Candidate) -> bool:
        hands = self._hands
        return hands.near(candidate.spot, 0.2) or (
            candidate.pose[Pose.HELD] > 0 and hands.near(candidate.spot, 1.5)
        )

    def _account(self, candidates: list[Candidate], reader: Reader, expected: frozenset[int]) -> Account:
        """If the count is not one the game allows, a doubtful die is brought in or left out to make it so."""
        ranked = sorted(candidates, key=lambda each: -each.is_die)
        sightings = [self._sighting(each, reader) for each in ranked]
        likely = sum(each.is_die > 0.5 for each in ranked)
        fewest, most = (sum(each.is_die > bar for each in ranked) for bar in (1 - MAYBE / 5, MAYBE / 5))
        counts = sorted(range(fewest, most + 1), key=lambda number: abs(number - likely))
        accounts = [self._ledger.account(sightings[:number], self.t, expected) for number in counts]
        if not accounts[0].landed:
            return accounts[0]
        return next((account for account in accounts if len(account.landed) in expected), accounts[0])

    def _sighting(self, candidate: Candidate, reader: Reader) -> Sighting:
        spot, die = candidate.spot, reader._die(candidate, self._still[-1])
        track = self._tracker.at(spot)
        rolled = track.rolled if track else 0
        relit = not self._hand_seen and not 0.7 < (float(self._small.mean()) + 4) / (self._light + 4) < 1.4
        there_before = (
            relit
            or self._dice_moved <= self._rested
            or (track is not None and track.moved <= self._rested)
            or any(spot.apart(other) < 0.3 for other in self._clutter)
        )
        uncovered = track.uncovered if track else self._hand_seen
        return Sighting(
            die, spot, rolled, uncovered, track.was if track else None, rolled > 1 or not there_before
        )

    def _wait(self, account: Account, expected: frozenset[int]) -> float:
        count = len(account.landed)
        if expected and count not in expected:
            return 2 * PATIENT if self._hands.in_view else PATIENT
        complete = bool(expected) and count == max(expected)
        stirring = self.t - self._unexplained < PROMPT / 2 and not complete
        unsure = any(not each.die.sure or each.die.cocked for each in account.landed)
        return DOUBTFUL if stirring or unsure or self._frozen else PROMPT
