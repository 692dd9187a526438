"""What the fitted model is told of each new thing, and of each missing die that it might be.

The facts are measurements and not rules. What each one means is fitted to the simulator's truth.
"""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from dicetray_models import ARRIVAL_FACTS, PAIR_FACTS
from dicetray_vision.reading.classifier import Floats
from dicetray_vision.throws.ledger import Entry
from dicetray_vision.throws.observation import FAR, Observation, near
from dicetray_vision.throws.tracks import Track

THROWN, NOTHING, FIRST_DIE = 0, 1, 2
"""The columns of costs. A new thing was thrown, is no die on the table, or is one of the missing dice."""
AT_ONCE, TOGETHER = 0.15, 0.3
"""Seconds within which two frames count as one moment, and within which two dice stop together."""
ALIKE = 0.8
"""Die edges within which two dice have moved in the same way, as they do when the table is bumped."""


@dataclass(frozen=True)
class Change:
    """From the last rest to this observation."""

    seen: Observation
    new: Sequence[Track]
    missing: Sequence[Entry]
    lying: Sequence[Entry]
    rested: float
    bones: bool
    stirred: np.ndarray
    covered: np.ndarray
    """For each place in the picture, when something last moved there, and when a hand was last over it."""

    @cached_property
    def arrived(self) -> list[Track]:
        """The new things that may have been thrown. A die that lands where one lay may look just like it."""
        left = [entry.at for entry in self.missing if entry.left and entry.left.t > self.rested]
        return [
            each
            for each in self.new
            if each.since > self.rested or each.tumbled > 1 or any(at.apart(each.at) < 1 for at in left)
        ]

    @cached_property
    def dice(self) -> list[Track]:
        """Those that have arrived and read as dice. Clutter that passes for a die does not count."""
        return [each for each in self.arrived if each.thing.is_clear]


def _seconds(seconds: float) -> float:
    """Tenths of a second matter near zero, and nothing matters past a few seconds."""
    return math.tanh(math.asinh(seconds / 0.15) / 2.5)


def _of_the_journey(track: Track, change: Change) -> dict[str, float]:
    seen, path = change.seen, np.array(track.path) @ (1, 1j) / track.at.size
    covered = change.covered[near(track.at, 0.7, seen.scale)].max(initial=-math.inf)
    return {
        "tumbled": math.log1p(min(track.tumbled, 8)),
        "rolled_free": math.log1p(min(track.rolled_free, 4)),
        "slid": math.log1p(min(track.slid, 4)),
        "escorted": math.log1p(min(track.escorted, 6)),
        "trail": math.log1p(min(track.trail, 12)),
        "fastest": math.log1p(min(track.fastest, 60) / 10),
        "detour": math.log1p(min(abs(np.diff(path)).sum() - abs(path[-1] - path[0]), 6)),
        "steps": math.log(min(len(path), 12)),
        "unseen": _seconds(max(0, track.gap_at_birth - AT_ONCE)),
        "hand_at_birth": track.hand_at_birth,
        "farthest_from_hand": track.farthest_from_hand,
        "lay_from_hand": track.lay_from_hand,
        "bare_before": _seconds(track.born - track.bare_before),
        "uncovered": _seconds(max(0, track.moved - covered)),
        # A cup is lifted off its dice, so a hand that then stays still means that they are held, not thrown.
        "stirred_since": math.sqrt(np.mean(change.stirred > track.moved)),
    }


def _of_the_thing(track: Track, change: Change) -> dict[str, float]:
    seen, look, dice = change.seen, track.thing.look, change.dice
    assert look
    others = [each for each in dice if each is not track]
    were = Counter(entry.die.face for entry in change.missing if not entry.lifted)
    sizes = [each.at.size for each in (*change.lying, *change.missing)] + [each.at.size for each in others]
    return {
        "is_die": min(look.is_die, 6),
        "face_is_sure": look.die.sure,
        "held": min(max(look.held, -6), 4),
        "bones": change.bones,
        "odd_size": min(abs(math.log(track.at.size / statistics.median(sizes))), 0.7) if sizes else 0.1,
        "found": track.at.score,
        "familiar": -math.log(1.03 - max(look.familiar, 0.5)),
        "lay_before": track.since <= change.rested,
        "ground": min(look.ground, 0.6),
        "hand_in_view": seen.hand_in_view,
        "hand": seen.hand(track.at),
        "in_hand": seen.in_hand(track.at),
        "dice_lying": math.log1p(min(len(change.lying), 5)),
        "new_dice": math.log1p(min(len(dice), 6)),
        "more_than_missing": min(max(len(dice) - were.total(), -2), 2),
        "new_faces": min((Counter(each.thing.die.face for each in dice) - were).total(), 3),
        "stopped_together": math.log1p(sum(abs(each.moved - track.moved) < TOGETHER for each in others)),
    }


def _of_pair(track: Track, entry: Entry, change: Change) -> dict[str, float]:
    assert entry.left
    left, apart = entry.left, entry.at.apart(track.at)
    began = min(each.born for each in (track, *change.dice))
    covered = change.covered[near(entry.at, 0.7, change.seen.scale)] >= left.t
    others = (each for each in change.dice if each is not track)
    passed = (math.dist(place, (entry.at.x, entry.at.y)) for each in others for place in each.path)
    return {
        "in_the_way": min(min(passed, default=math.inf) / entry.at.size, FAR),
        "apart": math.log1p(min(apart, 12)),
        "began_apart": math.log1p(
            min(math.dist(track.path[0], (entry.at.x, entry.at.y)) / entry.at.size, 12)
        ),
        "same_place": math.exp(-apart / 0.25),
        "same_face": entry.die.face == track.thing.die.face,
        "face_was_sure": entry.die.sure and not entry.die.cocked,
        "was_a_die": min(entry.thing.look.is_die, 6) if entry.thing.look else 0,
        "followed": track.began_as == entry.die.id,
        "hand_as_it_left": min(left.hand, 3),
        "left_unseen": _seconds(max(0, left.gap - AT_ONCE)),
        "began_after_it_left": _seconds(began - left.t),
        "place_was_bare": _seconds(max(0, track.born - left.bare)),
        "hand_went_between": _seconds(max(0, track.bare_before - left.t)),
        "place_is_hidden": min(change.seen.hand(entry.at), 1.5),
        "place_was_covered": covered.sum() / max(covered.size, 1),
        "lifted": entry.lifted,
    }


def _moved_alike(change: Change) -> np.ndarray:
    """For each new thing and missing die, how many other pairs with one face have moved in the same way."""
    now, then = (np.array([complex(e.at.x, e.at.y) for e in side]) for side in (change.new, change.missing))
    ways, counts = now[:, None] - then, np.zeros((len(now), len(then)))
    reach = ALIKE * np.array([entry.at.size for entry in change.missing])
    for (row, track), (column, entry) in product(enumerate(change.new), enumerate(change.missing)):
        if entry.die.face == track.thing.die.face and not entry.lifted:
            is_alike = abs(ways - ways[row, column]) < reach
            is_alike[row] = is_alike[:, column] = False
            counts += is_alike
    return counts


def facts(change: Change) -> Floats:
    """New things × (1 + missing dice) × facts. The first of each thing's rows has no die's facts."""
    rows = np.zeros((len(change.new), 1 + len(change.missing), len(ARRIVAL_FACTS + PAIR_FACTS)), np.float32)
    for own, track, counts in zip(rows, change.new, _moved_alike(change), strict=True):
        arrival = _of_the_thing(track, change) | _of_the_journey(track, change)
        own[:, : len(ARRIVAL_FACTS)] = [arrival[name] for name in ARRIVAL_FACTS]
        for row, entry, alike in zip(own[1:], change.missing, counts, strict=True):
            pair = _of_pair(track, entry, change) | {"moved_alike": math.log1p(alike)}
            row[len(ARRIVAL_FACTS) :] = [pair[name] for name in PAIR_FACTS]
    return rows
