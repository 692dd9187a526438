"""What the next rest makes of a throw that is still held."""

from dataclasses import replace

from dicetray_firmware.table.held import Held, expected_counts, ids
from dicetray_scorer import Game
from dicetray_vision import Rest


def recounted(held: Held, rest: Rest, game: Game, afresh: Held) -> Held | None:
    """A throw of too few or too many dice is made up, given up, or replaced by those that landed `afresh`."""
    held = held.without(ids(rest.lifted)).seen_again(rest)
    held = replace(held, disturbed=held.disturbed or bool(rest.lifted))
    counts, landed = expected_counts(game), len(rest.landed)
    together = len(held.faces) + landed
    if not landed:
        # What is left when dice are picked out one by one is no throw, even if the number is right.
        return held if held.faces and together not in counts else None
    if landed in counts and (held.disturbed or together not in counts):
        return afresh
    return replace(held.joined_by(rest), disturbed=False) if together <= max(counts, default=0) else afresh


def with_cocked_dice_rethrown(held: Held, rest: Rest) -> Held | None:
    gone = ids(held.dice) - ids(rest.lying) - {die.id for die in held.dice if die.id < 0}
    cocked = ids(die for die in held.dice if die.cocked)
    if gone and gone <= cocked and len(rest.landed) == len(gone):
        return replace(held.without(gone).plus(rest.landed), disturbed=True)
    return None
