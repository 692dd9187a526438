"""What the fitted model is told of each new thing, and of each missing die that it might be.

The facts are measurements and not rules. What each one means is fitted to the simulator's truth.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dicetray_models import ARRIVAL_FACTS, ARRIVALS, PAIR_FACTS
from dicetray_vision.reading.classifier import Floats, normalised
from dicetray_vision.reading.runtime import load_model
from dicetray_vision.throws.ledger import Entry
from dicetray_vision.throws.observation import FAR, Observation
from dicetray_vision.throws.tracks import TRAIL_SECONDS, Track

THROWN, NOTHING, FIRST_DIE = 0, 1, 2
"""The columns of costs. A new thing was thrown, is no die on the table, or is one of the missing dice."""
AT_ONCE = 0.15
"""Seconds within which two things count as happening together."""
QUICKEST_RETHROW = 0.7
"""In fewer seconds than this, no hand can come, pick a die up and throw it."""

# Two rules correct the fitted costs, in cases that the simulator shows too seldom. Both are logits.
STRUCK = 7.0
"""A die that leaves its place as others arrive, with no hand near, is still on the table."""
THROWN_AGAIN = -10.0
"""A die that was taken out and then rolls in has been thrown, even if it stops just as it lay before. So have
dice that all tumble far, as when the tray is shaken."""


@dataclass(frozen=True)
class Change:
    """From the last rest to this observation."""

    seen: Observation
    new: Sequence[Track]
    missing: Sequence[Entry]
    bones: bool
    stirred: np.ndarray
    """For each place in the picture, when something last moved there."""


def _seconds(seconds: float) -> float:
    """Tenths of a second matter near zero, and nothing matters past a few seconds."""
    return math.tanh(math.asinh(seconds / 0.15) / 2.5)


def _of_arrival(track: Track, change: Change) -> dict[str, float]:
    seen, look, dice = change.seen, track.thing.look, [each for each in change.new if each.thing.is_clear]
    assert look
    lately = track.moved - TRAIL_SECONDS
    missing = [entry for entry in change.missing if not entry.lifted]
    unmatched = Counter(each.thing.die.face for each in dice) - Counter(entry.die.face for entry in missing)
    others = [math.log1p(each.rolled_free) for each in dice if each is not track]
    return {
        "is_die": min(look.is_die, 6),
        "face_is_sure": look.die.sure,
        "held": min(max(look.held, -6), 4),
        "bones": change.bones,
        "hand": seen.hand(track.at),
        "in_hand": seen.in_hand(track.at),
        "hand_at_birth": track.hand_at_birth,
        "farthest_from_hand": track.farthest_from_hand,
        "tumbled": math.log1p(min(track.tumbled, 8)),
        "rolled_free": math.log1p(min(track.rolled_free, 4)),
        "slid": math.log1p(min(track.slid, 4)),
        "trail": math.log1p(min(track.trail, 12)),
        "still": _seconds(seen.t - track.moved),
        "unseen": _seconds(max(0, track.gap_at_birth - AT_ONCE)),
        # A cup is lifted off its dice, so a hand that then stays still means that they are held, not thrown.
        "stirred_since": math.sqrt(np.mean(change.stirred > track.moved)),
        "stirred_before": math.sqrt(np.mean((lately < change.stirred) & (change.stirred <= track.moved))),
        "was_a_die": track.began_as is not None,
        "new_dice": math.log1p(min(len(dice), 6)),
        "more_than_missing": min(max(len(dice) - len(missing), -2), 2),
        "new_faces": min(unmatched.total(), 3),
        "others_rolled": min(max(others, default=0), 1.5),
    }


def _of_pair(track: Track, entry: Entry, change: Change) -> dict[str, float]:
    assert entry.left
    left, apart, same_face = entry.left, entry.at.apart(track.at), entry.die.face == track.thing.die.face
    began = min(each.born for each in change.new if each.thing.is_clear or each is track)
    return {
        "apart": math.log1p(min(apart, 12)),
        "same_place": math.exp(-apart / 0.25),
        "same_face": same_face,
        "face_was_sure": entry.die.sure and not entry.die.cocked,
        "followed": track.began_as == entry.die.id,
        "nearer_ones": min(sum(entry.at.apart(each.at) < apart for each in change.new), 2),
        "hand_as_it_left": min(left.hand, 2),
        "mover_as_it_left": min(left.mover, FAR),
        "beside_as_it_left": min(left.beside.get(track, FAR), FAR),
        "left_unseen": _seconds(max(0, left.gap - AT_ONCE)),
        "born_after_it_left": _seconds(track.born - left.t),
        "began_after_it_left": _seconds(began - left.t),
        "place_was_bare": _seconds(max(0, track.born - left.bare)),
        "hand_went_between": _seconds(max(0, track.bare_before - left.t)),
        "place_is_hidden": min(change.seen.hand(entry.at), 1.5),
        "lifted": entry.lifted,
    }


def facts(change: Change) -> Floats:
    """New things × (1 + missing dice) × facts. The first of each thing's rows has no die's facts."""
    rows = np.zeros((len(change.new), 1 + len(change.missing), len(ARRIVAL_FACTS + PAIR_FACTS)), np.float32)
    for own, track in zip(rows, change.new, strict=True):
        arrival = _of_arrival(track, change)
        own[:, : len(ARRIVAL_FACTS)] = [arrival[name] for name in ARRIVAL_FACTS]
        for row, pair in zip(
            own[1:], (_of_pair(track, entry, change) for entry in change.missing), strict=True
        ):
            row[len(ARRIVAL_FACTS) :] = [pair[name] for name in PAIR_FACTS]
    return rows


def _correction(entry: Entry, track: Track, change: Change) -> float:
    assert entry.left
    left, dice = entry.left, [each for each in change.new if each.thing.is_clear]
    if entry.lifted:
        return THROWN_AGAIN * (track.rolled_free > 1)
    if left.hand <= 2 or left.gap >= QUICKEST_RETHROW:
        return 0
    if len(dice) > sum(not each.lifted for each in change.missing):
        return STRUCK * (track.born < left.t + QUICKEST_RETHROW)
    return THROWN_AGAIN * (len(dice) > 1 and all(each.rolled_free > 2 for each in dice))


def fitted_costs(change: Change) -> Floats:
    """Minus the logarithm of each column's chance, for each new thing as if it were the only one."""
    given = facts(change)
    # In the recorded games every throw is booked at once, so the fit takes what lies for longer to be none.
    still = given[..., ARRIVAL_FACTS.index("still")]
    still.clip(max=_seconds(AT_ONCE), out=still)
    logits = load_model(ARRIVALS, ["logits"], threads=1).run(None, {"facts": given})[0]
    corrections = [[_correction(entry, track, change) for entry in change.missing] for track in change.new]
    logits[:, FIRST_DIE:] += corrections
    return -normalised(logits)
