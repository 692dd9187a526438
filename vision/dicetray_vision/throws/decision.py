"""What a still observation means: which dice were thrown, and how long to wait before saying so."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from dicetray_vision.reading.classifier import Floats
from dicetray_vision.throws.evidence import FIRST_DIE, NOTHING, THROWN, Change
from dicetray_vision.throws.expectation import Expectation
from dicetray_vision.throws.explanation import Explanation, explain, in_doubt
from dicetray_vision.throws.ledger import Booking, Way
from dicetray_vision.throws.observation import PLAINLY_A_DIE, Thing
from dicetray_vision.throws.tracks import FREE, IN_HAND, Track

# Seconds of stillness before a throw is reported.
PROMPT = 0.125  # Nothing is in doubt.
DOUBTFUL = 0.5  # A die is unsure, or the picture may have frozen in mid-roll.
PATIENT = 1.0  # More dice may be on their way, a hand is on a doubtful one, or a bone still creeps.
HAND_IN_THE_WAY = 2.0  # The count is wrong, and a hand may hold or hide the rest.

MOST_WAYS, UNLIKELY, BEYOND_DOUBT = 4, 0.01, 0.98

Costs = Callable[[Change], Floats]


@dataclass(frozen=True)
class Decision:
    """A booking of a change, with the reasons for it. Tracks and entries move on, so it copies from them."""

    change: Change
    ranked: list[Explanation]
    booking: Booking
    tracks: list[Track]
    """Of the dice that the booking has as landed."""
    missing: list[Thing]
    """The missing dice as they last lay."""
    no_dice: frozenset[int]
    """The keys of the new things that the likeliest explanation takes for nothing."""
    count_is_wrong: bool
    flew: bool
    """Some landed die was seen to roll freely."""
    lay_clear: bool
    """Each has lain still out of any hand."""

    @property
    def is_plain(self) -> bool:
        """Nothing about it leaves a doubt that these dice were thrown."""
        return self.ranked[0].is_clear and self.lay_clear and not self.count_is_wrong

    @property
    def may_be_handled(self) -> bool:
        """The dice may only be held or moved, which will be plainer when the hand has gone."""
        best, held = self.ranked[0], all(track.lay_from_hand < IN_HAND for track in self.tracks)
        unproven = not best.landed or (held and not (best.is_clear and self.flew))
        return self.booking.seen.hand_in_view and unproven

    def seconds_to_wait(self, most_expected: int) -> float:
        seen, landed = self.booking.seen, self.booking.landed
        if not landed:
            return PROMPT
        if self.may_be_handled:
            return HAND_IN_THE_WAY if self.lay_clear else math.inf
        if self.count_is_wrong:
            return HAND_IN_THE_WAY if seen.hand_in_view else PATIENT
        if any(doubted or thing.die.cocked or not thing.die.sure for thing, doubted in landed.items()):
            return PATIENT if any(seen.hand(thing.at) < FREE for thing in landed) else DOUBTFUL
        may_topple = self.change.bones and seen.t - max(track.crept for track in self.tracks) < PROMPT
        # Dice that come out from under a cup or a hand may be followed by more, or may still be held.
        is_complete = len(landed) == most_expected and self.ranked[0].chance >= BEYOND_DOUBT
        may_go_on = seen.hand_in_view and not self.flew and not is_complete
        return PATIENT if may_topple or may_go_on else PROMPT


def decide(change: Change, costs: Costs, expected: Expectation) -> Decision:
    new, arrived = change.new, change.arrived
    faces = [track.thing.die.face if track in arrived else None for track in new]
    lying = [entry.die.face for entry in change.lying]
    not_kept = [
        column
        for column, entry in enumerate(change.missing, FIRST_DIE)
        if entry.was_taken and not expected.may_keep(entry.die.face, lying)
    ]
    ranked = explain(costs(change), faces, expected, not_kept) if new else [Explanation((), frozenset(), 1)]
    doubted, moved, noticed = in_doubt(ranked), [], []
    rows = ranked[0].landed | doubted
    for row, (track, column) in enumerate(zip(new, ranked[0].columns, strict=True)):
        if row in rows or not (look := track.thing.look):
            continue
        # If a doubtful thing were taken for a missing die, that die would pass for thrown when it shows.
        if column >= FIRST_DIE and look.is_die > PLAINLY_A_DIE:
            moved.append((change.missing[column - FIRST_DIE], track.thing))
        elif column == THROWN and track.thing.is_clear:
            noticed.append(track.thing)
    tracks = [new[row] for row in rows]
    landed = {new[row].thing: row in doubted for row in rows}
    return Decision(
        change,
        ranked,
        Booking(change.seen, landed, moved, noticed, _ways(change, ranked)),
        tracks,
        missing=[entry.thing for entry in change.missing],
        no_dice=frozenset(new[row].thing.key for row, at in enumerate(ranked[0].columns) if at == NOTHING),
        count_is_wrong=expected.refuses(len(tracks)),
        flew=any(track.flew for track in tracks),
        lay_clear=all(track.lay_from_hand > IN_HAND for track in tracks),
    )


def _ways(change: Change, ranked: list[Explanation]) -> list[Way]:
    likely = sorted(
        (each for each in ranked[:MOST_WAYS] if each.chance > UNLIKELY), key=lambda each: -each.evidence
    )
    things, total = [track.thing for track in change.new], sum(each.evidence for each in likely)
    return [
        Way(
            each.evidence / total,
            [things[row] for row in each.landed],
            [
                (change.missing[at - FIRST_DIE], things[row])
                for row, at in enumerate(each.columns)
                if at >= FIRST_DIE
            ],
        )
        for each in likely
        if likely[1:]
    ]
