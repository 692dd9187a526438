"""Following things from one observation to the next, and keeping what each one's journey showed."""

from dataclasses import dataclass, field

import numpy as np

from dicetray_vision.reading.finder import Detection
from dicetray_vision.throws.matching import cheapest_pairs
from dicetray_vision.throws.observation import FAR, Observation, Thing, near

FASTEST, GLIDING = 90.0, 3.0
"""Die edges a second: the most that a die can do, and the least that counts as sliding."""
JITTER = 0.12
"""Die edges by which a still die may seem to move."""
FREE = 1.3
"""Die edges from a hand at which it cannot be holding or pushing a die."""
WITHIN_REACH = 2.5
"""Die edges from a hand within which fingertips that are not seen may touch a die."""
IN_HAND = 0.5
"""Die edges from a hand within which a die may be in it."""
FLEW = 0.7
"""Die edges of free rolling which show that a die is arriving."""
BLURRED_FOR = 0.09
"""Seconds for which a moving die may go unseen."""
TRAIL_SECONDS, TRAIL_EDGES = 0.35, 3.0
STEADY = 0.02
"""A change of likeness that shows a bone creeping, as it does before it topples."""


@dataclass(eq=False)
class Track:
    """Lengths are in die edges, and times in seconds."""

    thing: Thing
    born: float
    hand_at_birth: float
    gap_at_birth: float
    bare_before: float
    """The last time before its birth at which no hand was in view."""
    since: float
    """When it is known to have looked as it does now."""
    seen: float
    moved: float
    crept: float
    steady_likeness: float = 1
    step: complex = 0
    tumbled: float = 0
    rolled_free: float = 0
    slid: float = 0
    escorted: float = 0
    """How far it has moved with a hand at the same distance, as when it is pushed."""
    fastest: float = 0
    """In die edges a second."""
    farthest_from_hand: float = 0
    lay_from_hand: float = 0
    """The same, since it last moved."""
    trail: float = 0
    """How much moved round it as it came, which shows the roll of a die that was too blurred to follow."""
    began_as: int | None = None
    """The id of the die that it was at the last rest."""
    at_rest: bool = False
    path: list[tuple[float, float]] = field(default_factory=list)

    @property
    def at(self) -> Detection:
        return self.thing.at

    @property
    def flew(self) -> bool:
        return self.rolled_free > FLEW

    def moves_freely(self, seen: Observation) -> bool:
        """What moves in a hand, or is only a fingertip, does not keep a throw waiting."""
        if self.moved < seen.t or not (self.thing.is_clear or self.flew):
            return False
        return seen.hand(self.at) > IN_HAND or (self.rolled_free > 0 and seen.in_hand(self.at) < 0.5)

    def begin_as(self, die: int | None) -> None:
        self.began_as, self.at_rest = die, True
        self.tumbled = self.rolled_free = self.slid = self.escorted = self.fastest = self.trail = 0


class Tracker:
    def __init__(self, first: Observation) -> None:
        self.tracks: list[Track] = []
        self.stirred = np.full(first.shape, -np.inf)
        self.covered, self._stirred_freely = self.stirred.copy(), self.stirred.copy()
        """For each place, when something last moved there, and when a hand was last over it."""
        self.latest, self._bare = first, first.t

    def update(self, seen: Observation) -> None:
        moving = seen.mask(seen.moving_bits)
        self.stirred[moving] = self.covered[seen.mask(seen.covered_bits)] = seen.t
        away = seen.from_hand > 0.03 * max(seen.shape) / seen.scale if seen.hand_in_view else True
        self._stirred_freely[moving & away] = seen.t
        by_key = {track.thing.key: track for track in self.tracks}
        matched = {thing.key: by_key[thing.key] for thing in seen.things if thing.key in by_key}
        loose = [track for track in self.tracks if track.thing.key not in matched]
        matched |= self._linked(loose, [thing for thing in seen.things if thing.key not in matched], seen)
        tracks = [self._moved(matched.get(thing.key), thing, seen) for thing in seen.things]
        self.tracks = tracks + [each for each in loose if 0 < seen.t - each.seen < BLURRED_FOR]
        self.latest, self._bare = seen, self._bare if seen.hand_in_view else seen.t

    def rolled_since(self, t: float) -> int:
        """How many of the dice in view have rolled freely, other than those that lay there before."""
        in_view = (each for each in self.tracks if each.seen == self.latest.t and each.thing.is_clear)
        return sum(each.rolled_free > 0 and each.moved >= t and each.began_as is None for each in in_view)

    def _linked(self, tracks: list[Track], things: list[Thing], seen: Observation) -> dict[int, Track]:
        """A faint thing may only carry on a track that was heading there."""
        if not (tracks and things):
            return {}
        heading = np.array([complex(each.at.x, each.at.y) + 0.7 * each.step for each in tracks])
        misses = np.array([abs(heading - complex(each.at.x, each.at.y)) / each.at.size for each in things])
        faint = ~np.outer(
            [each.is_clear for each in things], [each.thing.is_clear or each.tumbled > 0 for each in tracks]
        )
        misses[faint & (misses > 0.6)] = 1e3
        pairs = cheapest_pairs(misses, min(max(FASTEST * seen.gap, 1.5), 5))
        return {things[row].key: tracks[column] for row, column in pairs.items()}

    def _moved(self, track: Track | None, thing: Thing, seen: Observation) -> Track:
        at, t = thing.at, seen.t
        hand, last_moved = min(seen.hand(at), self.latest.hand(at)), track.moved if track else t
        if track is None:
            track = Track(thing, t, hand, seen.gap, self._bare, t, t, t, t)
        else:
            # Reading a thing centres it better, which is no movement.
            step = complex(at.x - track.at.x, at.y - track.at.y) - complex(*seen.shift)
            edges = abs(step) / at.size * (thing.look == track.thing.look or thing.key != track.thing.key)
            track.step = step if edges > JITTER else 0
            then, now = self.latest.hand(track.at), seen.hand(at)
            if edges > JITTER:
                is_escorted = max(then, now) < WITHIN_REACH and abs(now - then) < edges / 2
                track.escorted += min(edges, FAR) * is_escorted
                track.fastest = max(track.fastest, edges / max(t - track.seen, 0.01))
            if thing.key != track.thing.key:
                track.moved = track.since = t
                track.tumbled += min(edges, FAR) * (edges > JITTER)
                # On a slow camera, a hand may push a die on and be gone between two frames.
                track.rolled_free += min(edges, 1) * (edges > JITTER and min(hand, then) > FREE)
            elif edges > max(JITTER, GLIDING * seen.gap):
                track.moved, track.slid = t, track.slid + edges
        if track.moved == t and track.at_rest:  # Its journey begins here, as if it were new.
            track.born, track.hand_at_birth, track.gap_at_birth = t, hand, seen.gap
            track.bare_before, track.farthest_from_hand, track.at_rest = self._bare, 0, False
        if track.moved == t:
            recent = self._stirred_freely[near(at, TRAIL_EDGES, seen.scale)] > t - TRAIL_SECONDS
            track.trail = np.count_nonzero(recent) / (at.size * seen.scale) ** 2
            track.path = [*(track.path[-60:] if t - last_moved < TRAIL_SECONDS else ()), (at.x, at.y)]
        if track.moved == t or abs(thing.likeness - track.steady_likeness) > STEADY:
            track.crept, track.steady_likeness = t, thing.likeness
        track.lay_from_hand = max(track.lay_from_hand, hand) if track.moved < t else seen.hand(at)
        track.since = min(track.since, thing.since)
        track.thing, track.seen, track.farthest_from_hand = thing, t, max(track.farthest_from_hand, hand)
        return track
