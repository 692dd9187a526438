"""All the things that the observer has found: following them, reading them and forgetting them."""

import math
import statistics
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from dicetray_models import Pose
from dicetray_vision.dice import Picture
from dicetray_vision.filters import Mask
from dicetray_vision.reading.candidate import Candidate
from dicetray_vision.reading.finder import CLEAR_DETECTION, Detection
from dicetray_vision.reading.judge import SURE
from dicetray_vision.reading.scanner import Scanner
from dicetray_vision.throws.known import SAME_PLACE, Known
from dicetray_vision.throws.observation import OPEN_TO_DOUBT, PLAINLY_A_DIE, Look, Observation, Thing, near
from dicetray_vision.throws.past import Comparison, Past
from dicetray_vision.throws.templates import ALIKE, Template
from dicetray_vision.throws.tracks import WITHIN_REACH

GONE_AFTER = 0.25
"""Seconds after which a die that is neither seen nor covered is forgotten."""
LAY_STILL = 1.0
"""Seconds after which a die has surely stopped rocking."""
FEWEST_FLAT = 4
"""So many flat dice show how one leans from this camera."""
LEAST_SCORE = 0.26
"""For a place that has changed and shows a face. The judge takes a fainter one for a speck of the ground."""


class Things:
    def __init__(self) -> None:
        self.die_size = 0.0
        """Of tonight's dice, once one has been read."""
        self._known: list[Known] = []
        self._flat: deque[Candidate] = deque(maxlen=8)

    @property
    def showing(self) -> tuple[Thing, ...]:
        return tuple(each.thing for each in self._in_view if not each.is_dismissed)

    @property
    def dice(self) -> list[Detection]:
        """Where the finder saw a die clearly, at the least size. It may take a whole hand for a large one."""
        clear = [each.at for each in self._in_view if each.at.score > CLEAR_DETECTION]
        size = min([self.die_size or math.inf, *(at.size for at in clear)])
        return [replace(at, size=size) for at in clear]

    @property
    def settled(self) -> list[Detection]:
        """Where no other look is needed, or the first is still to come."""
        return [
            each.at
            for each in self._in_view
            if (each.candidate.settled if each.candidate else each.at.score > CLEAR_DETECTION)
        ]

    @property
    def _in_view(self) -> list[Known]:
        return [each for each in self._known if each.template.matches]

    def follow(self, frame: Picture, moving: Mask, scale: float) -> tuple[tuple[float, float], bool]:
        """The view's shift, which is the one that most things share, and whether any has gone from view."""
        steps, before = [], [each for each in self._in_view if not each.is_dismissed]
        for each in self._known:
            if each.is_dismissed and not moving[near(each.at, 1.5, scale)].any():
                continue
            was = each.template.at
            each.template.follow(frame)
            if each in before and each.template.matches:
                steps.append((each.template.at.x - was.x, each.template.at.y - was.y))
        self._drop_doubles([each for each in self._in_view if each not in before and each.look])
        shift = (0.0, 0.0)
        if len(steps) > 1:
            shift = min(
                steps, key=lambda one: (sum(math.dist(one, other) for other in steps), math.hypot(*one))
            )
        for each in self._known:
            if not each.template.matches:
                each.template.move(*shift)
        return shift, any(not each.template.matches and each.at.score > CLEAR_DETECTION for each in before)

    def _drop_doubles(self, back: list[Known]) -> None:
        """A die that shows again may have been found anew meanwhile. That one stands if it has been read."""
        for each in back:
            others = [e for e in self._in_view if e is not each and e.at.apart(each.at) < SAME_PLACE]
            doubles = [each] if any(e.is_die for e in others) else [e for e in others if e.key > each.key]
            self._known = [e for e in self._known if e not in doubles]

    def add(self, frame: Picture, detections: list[Detection], t: float) -> list[Detection]:
        """Those that are new. A dismissed place is read again if the finder grows sure of it."""
        known = self._in_view
        for each in known:
            each.is_found = any(map(each.stands_for, detections))

        def is_new(at: Detection) -> bool:
            same = (each for each in known if each.stands_for(at))
            return all(e.is_dismissed and at.score > e.at.score + CLEAR_DETECTION for e in same)

        new = list(filter(is_new, detections))
        self._known += [Known(Template(frame, at), t, t) for at in new]
        return new

    def add_missed(self, frame: Picture, found: Candidate, t: float) -> bool:
        """Whether it is new. If not, it may be a better place for a thing that was read badly."""
        at = replace(found.detection, score=max(found.detection.score, LEAST_SCORE))
        same = next((each for each in self._in_view if each.stands_for(at)), None)
        if same is None:
            self._known.append(Known(Template(frame, at), t, t))
        elif found.settled or not same.is_die:
            same.aim(Template(frame, at))
        return same is None

    def forget(self, seen: Observation) -> None:
        for each in self._known:
            if each.template.matches or seen.hand(each.at) < 1:
                each.seen = seen.t
        gone = [
            e for e in self._known if not e.template.matches and (not e.look or seen.t - e.seen > GONE_AFTER)
        ]
        for each in gone:
            # From some cameras every die looks cocked at first, so the first few to lie still count anyway.
            is_early = len(self._flat) < FEWEST_FLAT and each.seen - each.born > LAY_STILL
            if (read := each.candidate) and read.settled and each.hand > 1 and (is_early or not read.cocked):
                self._flat.append(read)
        self._known = [each for each in self._known if each not in gone]

    def read(self, frames: Sequence[Picture], scanner: Scanner, seen: Observation, past: Past) -> None:
        """Things that are read already are judged again, because each verdict depends on the neighbours."""
        if not (due := [each for each in self._in_view if each.is_due(seen)]):
            return
        others = {
            each.candidate: each for each in self._in_view if each.look and each.candidate and each not in due
        }
        for candidate, each in others.items():
            candidate.detection = each.at
        candidates = scanner.survey(frames, [each.template.at for each in due], self._flat, list(others))
        for each in due:
            each.template, each.read = Template(frames[-1], each.template.at), seen.t
            each.hand = seen.hand(each.at)
        # A die that is found a second time keeps its key, or it would seem to have moved.
        refound = [each for candidate, each in others.items() if each.is_die and candidate not in candidates]
        for each in (*due, *others.values()):
            each.candidate = each.look = None
        for candidate in candidates:
            at = candidate.detection
            there = [one for one in refound if not one.candidate and one.at.off(at) < SAME_PLACE]
            nearest = min(there or due, key=lambda one: (bool(one.candidate), one.at.off(at)))
            each = others.get(candidate, nearest)
            each.candidate, each.offset = candidate, (at.x - each.template.at.x, at.y - each.template.at.y)
            if candidate.die_logit > OPEN_TO_DOUBT:
                each.past = each.past or past.compare(each.template, each.born)
                each.look = _look(scanner, candidate, frames[-1], each.hand, each.past)
        self._renew_turned(due, frames[-1], seen)
        sure = [e for e in self._in_view if e.candidate and e.candidate.confidence >= SURE and e.hand > 1]
        # What was there all along, such as a playing card, may pass for a die of quite another size.
        if sizes := [e.at.size for e in sure if e.look and e.look.die.sure and e.look.familiar < ALIKE]:
            self.die_size = statistics.median(sizes + [each.detection.size for each in self._flat])

    def _renew_turned(self, read: list[Known], frame: Picture, seen: Observation) -> None:
        """Another face makes a new thing. A die with faint pips matches the one whose place it took."""
        for each in read:
            if not (each.look and each.look.die.sure):
                continue
            was, each.sure_face = each.sure_face, each.look.die.face
            if was not in (None, each.sure_face) and seen.hand(each.at) > WITHIN_REACH:
                self._known[self._known.index(each)] = Known(Template(frame, each.at), seen.t, seen.t)

    def read_taken(
        self, frame: Picture, scanner: Scanner, before: Observation, seen: Observation, past: Past
    ) -> dict[int, Look]:
        """If a hand has taken an unread die, looks at all that were unread in the `frame` before, by key."""
        known = {each.key: each for each in self._known}
        unread = [each for each in before.things if each.at.score >= LEAST_SCORE and not each.look]
        gone = (each.at for each in unread if each.key in known and not known[each.key].template.matches)
        # A hand that takes dice has come nearer, even if it has moved on. One that throws draws back.
        if not any(seen.hand(at) + 1 < before.hand(at) for at in gone):
            return {}
        looks: dict[int, Look] = {}
        for candidate in scanner.survey([frame], [each.at for each in unread], self._flat):
            at = candidate.detection
            comparison = past.compare(Template(frame, at), before.t)
            look = _look(scanner, candidate, frame, before.hand(at), comparison)
            looks.setdefault(min(unread, key=lambda each: each.at.off(at)).key, look)
        return looks


def _look(scanner: Scanner, candidate: Candidate, frame: Picture, hand: float, past: Comparison) -> Look:
    """How it arrived says better than the judge whether it is a die, unless a finger hides some of it."""
    die = scanner.die(candidate, frame, given_a_die=hand > 1 and candidate.die_logit > PLAINLY_A_DIE)
    return Look(die, candidate.die_logit, float(candidate.pose[Pose.HELD]), past.familiar, past.ground)
