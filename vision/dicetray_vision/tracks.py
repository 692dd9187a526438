"""Following the finder's spots from frame to frame."""

import math
from dataclasses import dataclass

from dicetray_vision.finder import CLEAR_SPOT, Spot
from dicetray_vision.hands import Hands
from dicetray_vision.reading import Picture
from dicetray_vision.stamps import Stamp

FLEW = 1.0
"""Die edges of free travel that show a die was thrown, not put down."""
FASTEST = 90.0
"""Die edges a second."""
MOST_LOST = 5


@dataclass(eq=False)
class Track:
    spot: Spot
    stamp: Stamp
    born: float
    seen: float
    moved: float
    """When it was last seen to move, turn or appear."""
    uncovered: bool
    """It first appeared beside a hand."""
    step: tuple[float, float] = (0, 0)
    rolled: float = 0
    """Die edges tumbled with no hand beside it, since the last rest."""
    tipped: bool = False
    """It has changed its look where it lay, with no hand near."""
    freed: bool = False
    """It has been seen clear of all hands."""
    was: int | None = None
    """The id of the die that it began as."""

    def tumble(self, edges: float, alone: bool) -> None:
        """No one step proves a throw: the track may have jumped from a fingertip to a die."""
        if edges > 0.15:  # less is the finder's own jitter
            self.rolled += min(edges * (2 if alone else 1), 0.9 * FLEW)
        self.tipped |= alone


class Tracker:
    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self.last_moved = -math.inf
        self.lost: list[Spot] = []
        """Where dice that were rolling were last seen with no hand to hide them, since the last rest."""
        self._t = 0.0

    def update(self, frame: Picture, t: float, spots: list[Spot], hands: Hands) -> None:
        """Only a clear spot begins a track, but a faint one may carry on a track that was heading there."""
        reach = min(max(FASTEST * (t - self._t), 1.5), 5)
        self._t = t
        still = [track for track in self.tracks if track.stamp.matches(frame)]
        for track in still:
            if near := [spot for spot in spots if spot.apart(track.spot) < 0.5]:
                track.spot, track.seen = near[0], t
                spots = [spot for spot in spots if spot not in near]
            track.step = (0, 0)
        loose = [track for track in self.tracks if track not in still]
        pairs = [(_miss(track, spot), track, spot) for track in loose for spot in spots]
        for miss, track, spot in sorted(pairs, key=lambda pair: pair[0]):
            if (
                miss < (reach if spot.score > CLEAR_SPOT else 0.6 * (track.rolled > 0))
                and track.seen < t
                and spot in spots
            ):
                spots = [other for other in spots if other is not spot]
                # A die that is uncovered, or slides ahead of a hand without turning, is not thrown.
                alone = not hands.near(spot, 3)
                pushed = not (alone or track.rolled) and track.stamp.matches(frame, spot)
                if not (pushed or hands.near(spot, 1.3) or hands.just_left(spot)):
                    track.tumble(spot.apart(track.spot), alone=alone and track.freed)
                track.freed &= track.rolled > 0  # or it may be a fingertip, seen before its hand was
                track.step = (spot.x - track.spot.x, spot.y - track.spot.y)
                track.spot, track.stamp, track.seen, track.moved = spot, Stamp(frame, spot), t, t
        ended = [track for track in loose if t - track.seen >= 0.08 and track.rolled > FLEW / 2]
        self.lost += [track.spot for track in ended if not hands.near(track.spot, 2)]
        del self.lost[:-MOST_LOST]
        self.tracks = [
            *(track for track in still if t - track.seen < 5),
            *(track for track in loose if t - track.seen < 0.08),  # blur hides a die for a frame or two
            *(
                Track(spot, Stamp(frame, spot), t, t, t, hands.near(spot, 1.5) or hands.just_left(spot))
                for spot in spots
                if spot.score > CLEAR_SPOT
            ),
        ]
        for track in self.tracks:
            self.last_moved = max(self.last_moved, track.moved)
            track.freed |= not hands.near(track.spot, 1.5)

    def throw_began(self) -> float | None:
        """When the first die appeared that has since been seen to roll."""
        return min(
            (track.born for track in self.tracks if track.was is None and track.rolled > FLEW), default=None
        )

    def at(self, spot: Spot) -> Track | None:
        near = [track for track in self.tracks if track.spot.apart(spot) < 0.5]
        return min(near, key=lambda track: (-track.seen, track.spot.apart(spot)), default=None)


def _miss(track: Track, spot: Spot) -> float:
    """How far the spot is from where the track was heading."""
    x, y = track.spot.x + 0.7 * track.step[0], track.spot.y + 0.7 * track.step[1]
    return spot.apart(Spot(x, y, track.spot.size, 0))
