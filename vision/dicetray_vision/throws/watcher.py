"""Frames to throws: an `Observer` makes observations of the frames, and a `Follower` throws of those."""

from collections.abc import Collection

from dicetray_vision.dice import Picture, check_picture
from dicetray_vision.reader import Reader, scanner_of
from dicetray_vision.sights import Sight
from dicetray_vision.throws.expectation import Expectation
from dicetray_vision.throws.follower import Follower
from dicetray_vision.throws.observation import Observation
from dicetray_vision.throws.observer import Observer


class Watcher:
    """Give it every frame. A throw is found by arrival and rest, never by changed faces."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self._expected = Expectation()
        self._run: object = None
        """What the frames of one unbroken run have in common."""
        self._observer: Observer | None = None
        self._follower: Follower | None = None

    def expect(self, counts: Collection[int], keepable: Collection[str] | None = None) -> None:
        """How many newly thrown dice the game would accept, and the faces of all that may be kept."""
        self._expected = Expectation(frozenset(counts), None if keepable is None else tuple(keepable))

    def forget(self) -> None:
        """After a break in the frames: whatever lies in the next one is no throw, as at start-up."""
        self._observer = self._follower = None

    def see(self, frame: Picture, t: float) -> list[Sight]:
        check_picture(frame)
        run, observer = (frame.shape, self.reader.kind), self._observer
        begins = observer is None or run != self._run or t < observer.t
        if begins or observer is None:
            self._run, self._observer = run, (observer := Observer(frame, t))
        observations = observer.see(frame, t, scanner_of(self.reader))
        return [sight for seen in observations for sight in self._follow(seen, frame, begins)]

    def _follow(self, seen: Observation, frame: Picture, begins: bool) -> list[Sight]:
        if begins or self._follower is None:
            was_rolling = self._follower is not None and self._follower.rolling_since is not None
            self._follower = self._new_follower(seen)
            if was_rolling:  # A `Rolling` must still be followed by a `Rest`.
                self._follower.rolling_since = seen.t
        return self._follower.see(seen, self._expected)

    def _new_follower(self, first: Observation) -> Follower:
        return Follower(first, self.reader.kind == "astragali")
