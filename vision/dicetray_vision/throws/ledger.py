"""The dice that lay on the table at the last rest, and how each one has left its place since."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from dicetray_vision.dice import NO_DIE, Die
from dicetray_vision.reading.finder import Detection
from dicetray_vision.sights import Account, Rest
from dicetray_vision.throws.observation import Observation, Thing
from dicetray_vision.throws.tracks import BLURRED_FOR, FREE, WITHIN_REACH, Track

MOVED = 0.3
"""Die edges by which a die must move for that to be reported."""
TOUCHED = 0.8
"""Die edges from a die's middle within which a hand may hide some of it."""
MOST_LIFTED = 12
QUICKEST_RETHROW = 0.7
"""In fewer seconds than this, no hand can come, pick a die up and throw it."""
_IDS = count(1)
"""One series for all watchers, since a game outlives a change of camera."""


@dataclass
class Departure:
    t: float
    gap: float
    hand: float
    """Die edges to the nearest hand as it left."""
    hand_before: float
    """The same, when it last showed. On a slow camera, the hand may be gone again in the next frame."""
    bare: float = math.inf
    """When its place was first seen empty."""

    @property
    def may_be_by_hand(self) -> bool:
        """If not, the die was struck, or the table was bumped."""
        return min(self.hand, self.hand_before) <= WITHIN_REACH or self.gap >= QUICKEST_RETHROW


@dataclass(eq=False)
class Entry:
    die: Die
    """As it was last reported."""
    thing: Thing
    left: Departure | None = None
    lifted: bool = False
    """It has been reported gone, but may yet be put back."""
    doubted: bool = False
    """It may not have been thrown at all, which no better look at its face can settle."""

    @property
    def at(self) -> Detection:
        return self.thing.at

    @property
    def was_taken(self) -> bool:
        """It has left its place, and a hand may have done that."""
        return self.left is not None and self.left.may_be_by_hand


class Way(NamedTuple):
    """One way to take the new things: these were thrown, and those are missing dice that were moved."""

    chance: float
    landed: Sequence[Thing]
    moved: Sequence[tuple[Entry, Thing]]


@dataclass(frozen=True)
class Booking:
    """What the things in one observation are taken for."""

    seen: Observation
    landed: Mapping[Thing, bool]
    """Each with whether it may not have been thrown after all."""
    moved: Sequence[tuple[Entry, Thing]]
    noticed: Sequence[Thing]
    """Dice that were not thrown, and were not known either."""
    ways: Sequence[Way] = ()
    """All that are likely, if there is more than one."""


class Ledger:
    def __init__(self) -> None:
        self.entries: list[Entry] = []

    def follow(self, before: Observation, seen: Observation) -> None:
        showing = {thing.key: thing for thing in seen.things if thing.look}
        for entry in self.entries:
            if entry.thing.key in showing and not entry.lifted:
                entry.thing, entry.left = showing[entry.thing.key], None
                continue
            hand = seen.hand(entry.at)
            entry.left = left = entry.left or Departure(seen.t, seen.gap, hand, before.hand(entry.at))
            if seen.t - left.t < BLURRED_FOR:
                left.hand = min(left.hand, hand)
            if hand > FREE and all(entry.at.apart(each.at) > 0.5 for each in seen.things if each.is_clear):
                left.bare = min(left.bare, seen.t)

    def book(self, booking: Booking, t: float, tracks: list[Track], lifting: bool = True) -> Rest | None:
        """None if there is no news. Unless `lifting`, missing dice may still be in a hand that moves them."""
        seen, back = booking.seen, any(entry.lifted for entry, _ in booking.moved)
        for entry, thing in booking.moved:
            entry.thing, entry.left, entry.lifted = thing, None, False
        lifted = [
            entry
            for entry in self.entries
            if lifting
            and entry.left
            and entry.left.t <= seen.t
            and not entry.lifted
            and (entry.left.bare <= seen.t or seen.hand(entry.at) > TOUCHED)
        ]
        for entry in lifted:
            entry.lifted = True
        lying, news = [entry for entry in self.entries if not entry.lifted], back
        for entry in lying:
            was, entry.die = entry.die, _die(entry.thing, entry.die.id, entry.doubted, seen)
            clearer = (
                entry.die.sure > was.sure or entry.die.cocked < was.cocked or entry.die.covered < was.covered
            )
            news |= (
                clearer
                or was.face != entry.die.face
                or math.dist(was.centre, entry.die.centre) > MOVED * entry.at.size
            )
        lying += [Entry(_die(thing, next(_IDS), False, seen), thing) for thing in booking.noticed]
        landed = [
            Entry(_die(thing, next(_IDS), doubted, seen), thing, doubted=doubted)
            for thing, doubted in booking.landed.items()
        ]
        # Unless this is surely a throw, a lifted die may still be on its way to another place.
        is_throw = any(not entry.doubted for entry in landed) and all(way.landed for way in booking.ways)
        gone = [] if is_throw else [entry for entry in self.entries if entry.lifted][-MOST_LIFTED:]
        self.entries = gone + lying + landed
        ids = {entry.thing.key: entry.die.id for entry in lying + landed}
        # A throw may be booked after it was scooped up, and its dice must not then pass for struck ones.
        showing = {track.thing.key for track in tracks}
        for entry in (each for each in landed if each.thing.key not in showing):
            entry.left = Departure(seen.t, seen.gap, hand=0, hand_before=0)
        for track in tracks:
            if track.thing.key in ids:
                track.begin_as(ids[track.thing.key])
        if news or landed or lifted or booking.noticed:
            accounts = _accounts(booking, landed, lying)
            return Rest(t, _in_order(landed), _in_order(lying), _in_order(lifted), accounts)
        return None

    def was_just_struck(self, t: float) -> bool:
        """Whether a die has left its place a moment ago, with no hand near."""
        departures = (entry.left for entry in self.entries if entry.left and not entry.lifted)
        return any(not left.may_be_by_hand and t - left.t < QUICKEST_RETHROW for left in departures)

    def unchanged(self, t: float) -> Rest:
        return Rest(t, lying=_in_order([entry for entry in self.entries if not entry.lifted]))


def _accounts(booking: Booking, landed: list[Entry], lying: list[Entry]) -> tuple[Account, ...]:
    """A thing has one id in all that take it for thrown."""
    numbers = defaultdict(_IDS.__next__, {entry.thing.key: entry.die.id for entry in landed})
    moved_in_some = {thing.key for way in booking.ways for _, thing in way.moved}
    accounts = []
    for chance, thrown, moved in booking.ways:
        stayed = [entry for entry in lying if entry.thing not in thrown]
        stayed += [entry for entry, _ in moved if entry not in stayed]
        dice = (
            replace(_die(each, numbers[each.key], False, booking.seen), may_be_old=each.key in moved_in_some)
            for each in thrown
        )
        accounts.append(Account(chance, tuple(sorted(dice, key=lambda die: die.centre)), _in_order(stayed)))
    return tuple(accounts)


def _die(thing: Thing, number: int, doubted: bool, seen: Observation) -> Die:
    die, at = thing.die, thing.at
    half = die.size / 2
    die = replace(die, id=number, box=(at.x - half, at.y - half, at.x + half, at.y + half))
    if doubted:
        guesses = dict.fromkeys((die.face, NO_DIE, *die.guesses))
        die = replace(die, sure=False, guesses=tuple(guesses), may_be_old=True)
    return replace(die, covered=not die.sure and seen.hand(at) < TOUCHED)


def _in_order(entries: list[Entry]) -> tuple[Die, ...]:
    return tuple(sorted((entry.die for entry in entries), key=lambda die: die.centre))
