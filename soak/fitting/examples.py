"""What the model is fitted to: the facts of each change in the recorded games, with its true explanation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from dicetray_vision.reading.classifier import Floats
from dicetray_vision.throws.evidence import Change, facts
from dicetray_vision.throws.follower import PROMPT, Follower
from dicetray_vision.throws.observation import Observation, packed
from soak.fitting.oracle import Moment, Oracle
from soak.fitting.recording import load

AGAIN_AFTER = 0.25
"""Seconds before the same things make another example. One frame is much like the next."""


@dataclass(frozen=True)
class Example:
    facts: Floats
    columns: list[int]
    """What each new thing really is."""


def _as_seen(moments: list[Moment], rng: np.random.Generator) -> Iterator[Observation]:
    return (each.seen for each in moments)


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


def examples(path: Path) -> list[Example]:
    """The game is replayed as it was seen, and once more with the hands seen worse."""
    recording, found = load(path), []
    rng = np.random.default_rng(list(path.stem.encode()))
    for view in (_as_seen, _with_hands_missed if rng.random() < 0.65 else _with_false_hands):
        oracle, taken = Oracle(), dict[frozenset[int], float]()

        def costs(
            change: Change, oracle: Oracle = oracle, taken: dict[frozenset[int], float] = taken
        ) -> Floats:
            keys, t = frozenset(track.thing.key for track in change.new), change.seen.t
            if (
                t - taken.get(keys, -np.inf) > AGAIN_AFTER
                and t - max(e.moved for e in change.new) > PROMPT / 2
            ):
                taken[keys] = t
                found.extend([Example(facts(change), oracle.columns(change))] * oracle.is_sure_of(change))
            return oracle.costs(change)

        follower = Follower(recording.moments[0].seen, recording.bones, costs)
        for moment, seen in zip(recording.moments, view(recording.moments, rng), strict=True):
            oracle.tell(moment)
            follower.see(seen, moment.expected)
    return found
