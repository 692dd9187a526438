"""Moves of the journal as happenings again, to show and correct a throw after UNDO or a restart."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from dicetray_core.games.journal import Entry, Journal
from dicetray_core.table.hand import Hand, ids, unseen_dice
from dicetray_core.table.happenings import Happening, Landing, Moment, Stated
from dicetray_core.table.histories import Step
from dicetray_core.table.reading import read_turn
from dicetray_scorer import Keep, Throw
from dicetray_vision.dice import Die

MOST_RECALLED = 50
"""The most moves that are recalled. Earlier ones can still be undone, but no longer corrected."""


class Evidence(NamedTuple):
    start: Step
    happenings: tuple[Happening, ...]


def recall(journal: Journal, hands: Mapping[Entry, Hand]) -> Evidence:
    """The moves since the last throw that left no dice aside, as far as they may still be changed."""
    first = next((n for n in reversed(range(journal.played)) if _is_fresh_throw(journal, n)), journal.played)
    first = journal.step_start(first) if first < journal.played else first
    entries = journal.entries[first : journal.played]
    steps = [
        Step(entry, number + 1, journal.states[number + 1], hands.get(entry))
        for number, entry in enumerate(entries, first)
    ]
    start = Step(None, first, journal.states[first], None)
    whole = Evidence(start, restated([start, *steps]))
    fixed = max(journal.sealed, journal.step_start(journal.played - MOST_RECALLED - 1))
    if fixed <= first:
        return whole
    open_steps = read_turn(*whole).agreed[fixed - first :]  # Only a reading knows the dice on show by then.
    return Evidence(open_steps[0], restated(open_steps))


def restated(steps: Sequence[Step]) -> tuple[Happening, ...]:
    """The happenings that would lead from the first of these steps to the others."""
    happenings: list[Happening] = []
    keep = None
    for before, step in pairwise(steps):
        assert step.entry
        entry, hand = step.entry, step.hand
        if isinstance(entry.move, Throw):
            dice, lying = (hand.thrown, hand.lying) if hand else (unseen_dice(entry.move.faces), ())
            landing = Landing(dice, entry.source, lying, confirmed=True, moment=Moment.of(before.game))
            happenings.append(replace(landing, marks=keep, claimed=keep is not None))
            keep = None
        elif isinstance(entry.move, Keep) and entry.inferred and step is not steps[-1]:
            keep = entry.move.faces
        else:
            happenings.append(Stated(entry, Moment.of(before.game)))
    return tuple(happenings)


def with_kept_die(steps: Sequence[Step], die: Die) -> list[Step]:
    """The steps with a new face for a die from an earlier throw, in that throw and in each keep since."""
    corrected = [steps[0]]
    for before, step in pairwise(steps):
        assert step.entry
        entry, move, hand = step.entry, step.entry.move, step.hand
        if isinstance(move, Throw) and hand and die.id in ids(hand.thrown):
            thrown = tuple(die if each.id == die.id else each for each in hand.thrown)
            step = replace(step, hand=replace(hand, thrown=thrown))
        elif isinstance(move, Keep) and before.hand:
            faces = list(move.faces)
            for was in set(before.hand.open_faces(frozenset([die.id]))) & set(faces):
                faces[faces.index(was)] = die.face
            step = replace(step, entry=replace(entry, move=Keep(tuple(faces))))
        corrected.append(step)
    return corrected


def _is_fresh_throw(journal: Journal, number: int) -> bool:
    move, last = journal.entries[number].move, journal.states[number + 1].last
    return isinstance(move, Throw) and not (last and last.hand[len(move.faces) :])
