"""What the model is fitted to: the facts of each change in the recorded games, with its true explanation."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from dicetray_training.arrivals.recording import Recording, load
from dicetray_training.simulation.oracle import Moment, Oracle, is_on
from dicetray_vision.reading.classifier import Floats
from dicetray_vision.throws.costs import fitted_costs
from dicetray_vision.throws.decision import PROMPT
from dicetray_vision.throws.evidence import Change, facts
from dicetray_vision.throws.explanation import MOST_OPEN
from dicetray_vision.throws.follower import Follower
from dicetray_vision.throws.observation import Observation, Thing, packed

AGAIN_AFTER = 0.25
"""Seconds before the same things make another example. One frame is much like the next."""


@dataclass(frozen=True)
class Example:
    facts: Floats
    columns: list[int]
    """What each new thing really is."""


def _with_hands_missed(moments: list[Moment], rng: np.random.Generator) -> Iterator[Observation]:
    """The simulator's hands are of the kinds that the networks were trained on. Others are seen less well."""
    missed = rng.random(int(moments[-1].seen.t * 3) + 1) < rng.uniform(0.1, 0.6)
    thinner = np.ones((int(rng.integers(1, 9)),) * 2, np.uint8)
    for seen in (each.seen for each in moments):
        mask = cv2.erode(seen.mask(seen.covered_bits).astype(np.uint8), thinner) > 0
        # A palm that lies still under dice is hard to miss.
        shows = not missed[int(seen.t * 3)] or any(e.look and seen.in_hand(e.at) > 0.3 for e in seen.things)
        yield replace(seen, covered_bits=packed(mask & shows))


def _with_false_hands(moments: list[Moment], rng: np.random.Generator) -> Iterator[Observation]:
    """Under a low lamp, a die's own shadow may pass for a finger."""
    way, share = rng.normal(0, 1, 2), rng.uniform(0.1, 0.5)
    way /= np.linalg.norm(way)
    for moment in moments:
        seen = moment.seen
        mask = seen.mask(seen.covered_bits).astype(np.uint8)
        for die in (each for each in moment.truth if np.random.default_rng(each.throw).random() < share):
            near, far = (((die.x, die.y) + edges * die.size * way) * seen.scale for edges in (0.9, 4))
            cv2.line(
                mask, near.astype(int).tolist(), far.astype(int).tolist(), 1, round(die.size * seen.scale)
            )
        yield replace(seen, covered_bits=packed(mask > 0)) if rng.random() < 0.8 else seen


def _with_strange_dice(moments: list[Moment], rng: np.random.Generator) -> Iterator[Observation]:
    """The reader is unsure of a set that it has never met, and those are dice all the same."""
    for moment in moments:
        things = list(moment.seen.things)
        for at, thing in enumerate(things):
            if thing.look and any(is_on(thing, die) for die in moment.truth):
                is_die = min(thing.look.is_die, np.random.default_rng(thing.key).uniform(1, 8))
                look = replace(thing.look, die=replace(thing.die, sure=False), is_die=is_die)
                things[at] = replace(thing, look=look)
        yield replace(moment.seen, things=tuple(things))


def _with_outages(moments: list[Moment], rng: np.random.Generator) -> Iterator[Observation | None]:
    """On a bad Wi-Fi, much happens between one frame and the next: dice collide, or are thrown again."""
    dark_until, gap, shift, moving = -np.inf, 0.0, 0j, np.zeros(moments[0].seen.shape, bool)
    slowest = rng.choice([0.09, 0.3])
    for seen in (each.seen for each in moments):
        gap, shift, moving = (
            gap + seen.gap,
            shift + complex(*seen.shift),
            moving | seen.mask(seen.moving_bits),
        )
        if seen.t < dark_until:
            yield None
            continue
        yield replace(seen, gap=gap, moving_bits=packed(moving), shift=(shift.real, shift.imag))
        gap, shift, moving = 0, 0, np.zeros_like(moving)
        dark_until = seen.t + (rng.uniform(0.3, 3.5) if rng.random() < 0.01 else rng.uniform(0, slowest))


def _with_a_moving_view(moments: list[Moment], rng: np.random.Generator) -> Iterator[Observation]:
    """Under a phone that is held in the hand, or on a board that is carried, the past is of no help."""
    ground = rng.uniform(0, 0.5)

    def strange(thing: Thing) -> Thing:
        look = thing.look and replace(thing.look, familiar=0, ground=max(thing.look.ground, ground))
        return replace(thing, look=look, since=np.inf)

    for seen in (each.seen for each in moments):
        yield replace(seen, things=tuple(map(strange, seen.things)))


WORSE = {
    _with_hands_missed: 0.25,
    _with_false_hands: 0.2,
    _with_strange_dice: 0.1,
    _with_outages: 0.35,
    _with_a_moving_view: 0.1,
}


def examples(path: Path, model: Path | None = None) -> list[Example]:
    """The game is replayed as it was seen, and once more as it would be in a `WORSE` way.

    The follower goes by the truth, or by `model`, to meet what comes of that model's waits and mistakes.
    """
    recording, rng = load(path), np.random.default_rng([*path.stem.encode(), model is not None])
    worse = list(WORSE)[rng.choice(len(WORSE), p=list(WORSE.values()))]
    views = (each.seen for each in recording.moments), worse(recording.moments, rng)
    return [example for view in views for example in _replayed(recording, view, model)]


def _replayed(recording: Recording, view: Iterable[Observation | None], model: Path | None) -> list[Example]:
    oracle, taken, found = Oracle(), dict[frozenset[int], float](), []

    def costs(change: Change) -> Floats:
        keys, t = frozenset(track.thing.key for track in change.new), change.seen.t
        if t - taken.get(keys, -np.inf) > AGAIN_AFTER and t - max(e.moved for e in change.new) > PROMPT / 2:
            taken[keys] = t
            if len(keys) <= MOST_OPEN and oracle.can_explain(change):
                found.append(Example(facts(change), oracle.columns(change)))
        return fitted_costs(change, model) if model else oracle.costs(change)

    follower = Follower(recording.moments[0].seen, recording.bones, costs)
    for moment, seen in zip(recording.moments, view, strict=True):
        oracle.tell(moment)
        if seen:
            follower.see(seen, moment.expected)
    return found
