"""Reading a tray at rest, with what the frames before it showed of each die's arrival."""

import statistics
from collections import deque
from collections.abc import Sequence

from dicetray_models import Pose
from dicetray_vision.activity import Thumbnail, new_things
from dicetray_vision.candidate import Candidate
from dicetray_vision.finder import CLEAR_SPOT, LIKELY_SPOT, Spot
from dicetray_vision.hands import Hands
from dicetray_vision.ledger import Account, Fate, Ledger, Sighting
from dicetray_vision.reading import Picture
from dicetray_vision.scanner import SURE, Scanner
from dicetray_vision.sights import Rest
from dicetray_vision.stamps import Stamp
from dicetray_vision.tracks import FLEW, Tracker

OPEN_TO_DOUBT = 0.02
"""Something less certain than this to be, or not to be, a die may be counted as the game expects."""
HUNCH, MOST_HUNCHES = LIKELY_SPOT + 0.01, 4


class Stocktaker:
    def __init__(self, ledger: Ledger, tracker: Tracker, hands: Hands, first: Thumbnail, t: float) -> None:
        self._ledger, self._tracker, self._hands = ledger, tracker, hands
        self._closed = t
        self._small = self._small_then = first
        self._die_size = 0.0
        """Of the last dice that were read for sure."""
        self._hand_seen = False
        self.more_in_hand = False
        """At the last stocktaking, a new die lay too near a hand to be counted yet."""
        self._flat: deque[Candidate] = deque(maxlen=8)
        self._found: list[Candidate] = []
        self._surveyed: list[Spot] = []
        self._clutter: list[Stamp] = []

    def notice(self, small: Thumbnail) -> None:
        self._small = small
        self._hand_seen |= self._hands.in_view

    def is_fresh(self, spot: Spot) -> bool:
        unmoved = [entry.stamp.spot for entry in self._ledger.lying if entry.fate is Fate.IN_PLACE]
        return all(spot.apart(other) > 0.5 for other in unmoved) and not self._hands.round(spot)

    def take(
        self,
        frames: Sequence[Picture],
        spots: list[Spot],
        scanner: Scanner,
        expected: frozenset[int],
        t: float,
    ) -> Account:
        """If the count is not one that the game allows, a doubtful die may be brought in or left out."""
        spots = spots + scanner.in_tray(self._hunches(spots, frames[-1]), frames[-1])
        self._surveyed = [spot for spot in spots if not self._hands.near(spot, 1.5)]
        if (began := self._tracker.throw_began()) is not None:
            self._ledger.blame_throw(began)
        found = scanner.survey(frames, spots, self._flat)
        clear = [each for each in found if each.legible > SURE]
        candidates: list[Candidate] = []
        held: list[Candidate] = []
        for each in found:
            # What rolls in and stops is a die, unless it is part of a clear one.
            alone = all(each.spot.off(other.spot) > 0.8 for other in clear if other is not each)
            each.weigh(4 * (alone and self._rolled(each.spot) > FLEW))
            (held if self._is_held(each) else candidates).append(each)
        self.more_in_hand = any(each.is_die > 0.5 and self.is_fresh(each.spot) for each in held)
        self._found = candidates
        candidates.sort(key=lambda each: -each.is_die)
        sightings = [self._sighting(each, scanner, frames[-1]) for each in candidates]
        fewest, likely, most = (
            sum(each.is_die > bar for each in candidates) for bar in (1 - OPEN_TO_DOUBT, 0.5, OPEN_TO_DOUBT)
        )
        counts = sorted(range(fewest, most + 1), key=lambda number: abs(number - likely))
        accounts = [self._ledger.account(sightings[:number], t, expected) for number in counts]
        if not accounts[0].landed:
            return accounts[0]
        return next((account for account in accounts if len(account.landed) in expected), accounts[0])

    def close(self, account: Account, frame: Picture, t: float) -> Rest | None:
        rest = self._ledger.close(account, frame, t, self._hands)
        if sizes := [each.spot.size for each in account.landed if each.die.sure]:
            self._die_size = statistics.median(sizes)
        if account.landed:
            self._flat += [each for each in self._found if each.settled and not each.cocked]
        lying, self._tracker.lost = self._ledger.lying, []
        for track in self._tracker.tracks:
            track.rolled, track.tipped, track.uncovered = 0, False, False
            track.was = next(
                (entry.die.id for entry in lying if entry.stamp.spot.apart(track.spot) < 0.5), None
            )
        self._clutter = [
            Stamp(frame, spot)
            for spot in self._surveyed
            if all(spot.apart(e.stamp.spot) > 0.5 for e in lying)
        ]
        self._closed, self._small_then, self._hand_seen = t, self._small, False
        return rest

    def _hunches(self, spots: list[Spot], frame: Picture) -> list[Spot]:
        """Where the finder sees nothing, though a rolling die was lost or something new of its size lies."""
        size = self._die_size or max((spot.size for spot in self._tracker.lost), default=0)
        new = new_things(self._small_then, self._small, frame, size) if size else []
        known = [spot for spot in spots if spot.score > LIKELY_SPOT]
        known += [entry.stamp.spot for entry in self._ledger.lying]
        hunches = [Spot(x, y, size, HUNCH) for x, y in new] + self._tracker.lost
        unknown = [each for each in hunches if all(each.apart(spot) > 0.7 for spot in known)]
        return [each for each in unknown if not self._hands.near(each, 1.5)][:MOST_HUNCHES]

    def _rolled(self, spot: Spot) -> float:
        """A die that was lost as it stopped has a new track there, or none."""
        track = self._tracker.at(spot)
        reach = 2 if track is None else 0.8 * (track.was is None and not track.uncovered)
        was_lost = any(spot.apart(lost) < reach for lost in self._tracker.lost)
        return max(track.rolled if track else 0, 2 * FLEW * was_lost)

    def _is_held(self, candidate: Candidate) -> bool:
        """Only with a hand beside it: on a wooden table, any die may look held."""
        spot, track = candidate.spot, self._tracker.at(candidate.spot)
        if not self._hands.near(spot, 1.5):
            return False
        return bool(candidate.pose[Pose.HELD] > 0) or self._hands.round(spot) or not (track and track.freed)

    def _sighting(self, candidate: Candidate, scanner: Scanner, frame: Picture) -> Sighting:
        spot = candidate.spot
        track, began = self._tracker.at(spot), self._tracker.throw_began()
        # A die that the hand hid while it rolled belongs with those that were seen to.
        with_others = began is not None and (track is None or (track.was is None and track.moved >= began))
        flew = self._rolled(spot) > FLEW or (with_others and candidate.spot.score > CLEAR_SPOT)
        light = (self._small.mean() + 4) / (self._small_then.mean() + 4)
        there_before = (
            (not self._hand_seen and not 0.7 < light < 1.4)  # a lamp revealed it
            or (track.moved if track else self._tracker.last_moved) <= self._closed
            or any(spot.apart(stamp.spot) < 0.3 and stamp.matches(frame) for stamp in self._clutter)
        )
        taken = [entry for entry in self._ledger.lying if entry.fate is Fate.TAKEN]
        return Sighting(
            scanner.die(candidate, frame),
            spot,
            flew,
            stirred=track is not None and (track.rolled > 0.3 or track.tipped),
            uncovered=track.uncovered if track else self._hand_seen and not self._tracker.lost,
            was=track.was if track else None,
            resembles=[e.die.id for e in taken if e.stamp.matches(frame, spot)],
            arrived=flew or not there_before,
        )
