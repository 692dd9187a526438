"""What each account of a new thing costs: the fitted model's word, within a few rules."""

import statistics
from itertools import product
from pathlib import Path

from dicetray_models import ARRIVALS
from dicetray_vision.reading.classifier import Floats, normalised
from dicetray_vision.reading.runtime import load_model
from dicetray_vision.throws.evidence import FIRST_DIE, NOTHING, Change, facts
from dicetray_vision.throws.ledger import QUICKEST_RETHROW, Entry
from dicetray_vision.throws.templates import NEARLY
from dicetray_vision.throws.tracks import WITHIN_REACH, Track

# The simulated games have too few of these cases to fit the logit of a thing's being the missing die.
STRUCK, STRUCK_OVER = 7.0, 4.0
"""It is raised by this for a die that leaves its place with no hand near, as when it is struck, bumped or
topples. The second is for a changed face, if another new die may be it."""
THROWN_AGAIN = -3.0
"""It is at most this for a die that was taken out of view and then tumbles in, even with the same face. And
so for dice that all tumble far with no hand near, as when the tray is shaken."""

SURELY_A_DIE, SAME_GROUND = 4.0, 0.1
"""Of a look's `is_die` and its `ground`."""
ON_THE_TABLE = -5.0
"""The highest logit of being nothing for a plain die on unchanged ground, with no hand near. In the simulated
games only dice on a palm come with no roll and no cup, but a time-lapse shows every throw so."""


def _corrected(logit: float, track: Track, entry: Entry, change: Change) -> float:
    assert entry.left
    left, dice = entry.left, change.dice
    if entry.lifted:
        is_thrown = track.tumbled > 1 and track.bare_before > left.t
    elif entry.was_taken or not entry.thing.is_clear:
        return logit
    else:
        rolled = [each.rolled_free for each in dice]
        untouched = sum(not (each.lifted or each.was_taken) for each in change.missing)
        is_thrown = 1 < len(dice) <= untouched and min(rolled) > 1 and statistics.fmean(rolled) > 2
        if not is_thrown:
            struck = STRUCK if entry.die.face == track.thing.die.face or len(dice) == 1 else STRUCK_OVER
            # On a slow camera, it may have left well before the frame that first lacks it.
            return logit + struck * (track.born < left.t - left.gap + QUICKEST_RETHROW)
    return min(logit, THROWN_AGAIN) if is_thrown else logit


def _is_on_the_table(track: Track, change: Change) -> bool:
    look = track.thing.look
    assert look
    is_plain = look.is_die > SURELY_A_DIE and look.familiar < NEARLY and look.ground < SAME_GROUND
    return is_plain and change.seen.hand(track.at) > WITHIN_REACH


def fitted_costs(change: Change, model: Path = ARRIVALS) -> Floats:
    """Minus the logarithm of each column's chance, for each new thing as if it were the only one."""
    logits = load_model(model, ["logits"], threads=1).run(None, {"facts": facts(change)})[0]
    for (row, track), (column, entry) in product(enumerate(change.new), enumerate(change.missing, FIRST_DIE)):
        logits[row, column] = _corrected(logits[row, column], track, entry, change)
    plain = [_is_on_the_table(track, change) for track in change.new]
    logits[plain, NOTHING] = logits[plain, NOTHING].clip(None, ON_THE_TABLE)
    return -normalised(logits)
