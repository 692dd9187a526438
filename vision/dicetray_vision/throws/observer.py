"""Frames to observations. This is the only part of finding throws that runs the networks."""

import math
import statistics
from collections import deque
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from dicetray_models import Pose
from dicetray_vision.dice import Picture
from dicetray_vision.filters import Mask, patches
from dicetray_vision.reading.candidate import Candidate
from dicetray_vision.reading.finder import CLEAR_DETECTION, USUAL_PIXELS, Detection, pixels_for
from dicetray_vision.reading.judge import SURE
from dicetray_vision.reading.scanner import Scanner
from dicetray_vision.reading.survey import SMALL_PART
from dicetray_vision.throws.activity import changed, difference, thumbnail
from dicetray_vision.throws.cover import Cover
from dicetray_vision.throws.observation import OPEN_TO_DOUBT, Look, Observation, Thing, near, packed
from dicetray_vision.throws.templates import Template

# All in seconds.
READ_AFTER = 0.05  # A thing is read once it has lain still for this long.
SETTLED = 0.11  # It may have been rocking then, so it is read once more at this age unless `CERTAIN`.
READ_AGAIN, READ_AGAIN_FOR = 0.15, 0.6  # A doubtful one is read again, until it has lain for this long.
GONE_AFTER = 0.25  # A die that is neither seen nor covered is forgotten.
AWAKE = 3.0  # Observations go on for this long after the last movement.
GLANCE = 4.0  # The finder looks at a table on which nothing seems to happen.

CERTAIN = 0.995
LAMP_SWITCHED_ON = 3
"""So many times brighter, the picture shows things that were there in the dark."""
SAME_PLACE = 0.5
"""In die edges."""
MOST_PROPOSALS = 3
BUSY = 6
"""With more things than this that are no dice, the finder misses real ones at its usual scale."""
_KEYS = count(1)


@dataclass(eq=False)
class _Known:
    key: int
    template: Template
    seen: float
    """When it last showed, or was hidden by a hand."""
    born: float
    read: float = -math.inf
    candidate: Candidate | None = None
    look: Look | None = None
    offset: tuple[float, float] = (0, 0)
    """From the template's place to where the classifier puts its middle."""
    hand: float = 0
    """Die edges to the nearest hand when it was read."""

    @property
    def at(self) -> Detection:
        at, size = self.template.at, (self.candidate.detection if self.candidate else self.template.at).size
        return Detection(at.x + self.offset[0], at.y + self.offset[1], size, at.score)

    @property
    def is_dismissed(self) -> bool:
        """It was read, and is surely no die. It is kept only so that it is not read again."""
        return self.read > -math.inf and not self.look

    def stands_for(self, at: Detection, edges: float) -> bool:
        """Whether a thing there is this one. A die may lie on a far larger thing, such as a playing card."""
        is_die = self.look is not None and self.look.is_die > 0
        return at.apart(self.template.at) < edges and (is_die or at.size > SMALL_PART * self.at.size)

    def is_due(self, seen: Observation) -> bool:
        """A doubt is not put to the models again and again, or chance would clear it in the end."""
        if self.read == -math.inf:
            return seen.t - self.born >= READ_AFTER
        if self.look and self.read < self.born + SETTLED <= seen.t and self.look.die.confidence < CERTAIN:
            return True
        if not self.look or seen.t - self.read < READ_AGAIN:
            return False
        doubtful = self.look.die.cocked or not self.look.die.sure
        clearer = seen.hand(self.at) > self.hand + 1
        return (clearer and self.hand < 1) or (doubtful and (clearer or seen.t - self.born < READ_AGAIN_FOR))


class Observer:
    """For one unbroken run of frames of the same size."""

    def __init__(self, frame: Picture, t: float) -> None:
        self._small, self._frame = thumbnail(frame), frame
        self._latest = frame, self._small
        self._scale = self._small.shape[1] / frame.shape[1]
        self._cover = Cover(self._small, self._scale, t)
        self._known: list[_Known] = []
        self._flat: deque[Candidate] = deque(maxlen=8)
        self._die_size = 0.0
        self.t = self._stirred = self._dice_moved = self._searched = t
        self._found = -math.inf

    def see(self, frame: Picture, t: float, scanner: Scanner) -> Observation | None:
        """None while all is still."""
        if frame is not self._latest[0] or frame.flags.writeable:  # A sender's pause repeats one frame.
            self._latest = frame, thumbnail(frame)
        small, gap, self.t = self._latest[1], t - self.t, t
        moving = changed(self._small, small)
        moving &= np.count_nonzero(moving) > 1
        self._stirred = t if moving.any() else self._stirred
        if t - self._stirred > AWAKE and t - self._found < GLANCE:
            return None
        lit = bool(small.mean() > LAMP_SWITCHED_ON * (self._cover.backdrop.mean() + 4))
        if is_first := lit or self._found == -math.inf:
            self._cover = Cover(small, self._scale, t)
        repeated = bool(difference(small, self._small).max() < 2)
        unchanged = t - max(self._stirred, self._dice_moved) > READ_AGAIN_FOR and t - self._found < GLANCE
        shift, lost = ((0.0, 0.0), False) if unchanged else self._follow(frame, moving)
        if is_first or lost or moving.any() or t - self._found >= GLANCE:
            self._find(frame, small, scanner, everywhere=is_first)
        seen = Observation(
            t,
            (),
            (len(small), small.shape[1]),
            self._scale,
            packed(self._cover.mask),
            packed(moving),
            shift,
            gap,
            repeated,
            is_first,
        )
        self._forget(seen)
        if t - self._dice_moved > 0 and not unchanged:
            self._propose(frame, scanner, seen, moving)
        self._read([frame] if any(shift) else [self._frame, frame], scanner, seen)
        self._cover.age(small, moving, t)
        self._small, self._frame = small, frame
        things = (
            Thing(e.key, e.at, e.template.likeness, e.look) for e in self._in_view if not e.is_dismissed
        )
        return replace(seen, things=tuple(things))

    @property
    def _in_view(self) -> list[_Known]:
        return [each for each in self._known if each.template.matches]

    def _follow(self, frame: Picture, moving: Mask) -> tuple[tuple[float, float], bool]:
        """The view's shift, which is the one that most things share, and whether any has gone from view."""
        steps, before = [], [each for each in self._in_view if not each.is_dismissed]
        for each in self._known:
            if each.is_dismissed and not moving[near(each.at, 1.5, self._scale)].any():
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

    def _drop_doubles(self, back: list[_Known]) -> None:
        """A die that shows again may have been found anew meanwhile. The newer stands if it has been read."""
        for each in back:
            newer = [e for e in self._in_view if e.key > each.key and e.at.apart(each.at) < SAME_PLACE]
            doubles = [each] if any(e.look for e in newer) else newer
            self._known = [e for e in self._known if e not in doubles]

    def _find(self, frame: Picture, small: Picture, scanner: Scanner, everywhere: bool) -> None:
        self._found = self.t
        finding = scanner.find(frame, pixels_for(frame, self._die_size) if self._die_size else USUAL_PIXELS)
        detections = scanner.search(frame).first() if everywhere else finding.detections
        if any(each.score > CLEAR_DETECTION for each in self._add(frame, detections)):
            self._dice_moved = self.t
        dice = [each.at for each in self._in_view if each.at.score > CLEAR_DETECTION]
        self._cover.update(small, scanner.hand_finder.find, dice)

    def _add(self, frame: Picture, detections: list[Detection]) -> list[Detection]:
        """Those that are new. A dismissed place is read again if the finder grows sure of it."""
        known = self._in_view

        def is_new(at: Detection) -> bool:
            same = (each for each in known if each.stands_for(at, SAME_PLACE))
            return all(e.is_dismissed and at.score > e.at.score + CLEAR_DETECTION for e in same)

        new = list(filter(is_new, detections))
        self._known += [_Known(next(_KEYS), Template(frame, at), self.t, self.t) for at in new]
        return new

    def _forget(self, seen: Observation) -> None:
        for each in self._known:
            if each.template.matches or seen.hand(each.at) < 1:
                each.seen = self.t
        gone = [
            e for e in self._known if not e.template.matches and (not e.look or self.t - e.seen > GONE_AFTER)
        ]
        self._flat += [
            each.candidate
            for each in gone
            if each.candidate and each.hand > 1 and each.candidate.settled and not each.candidate.cocked
        ]
        self._known = [each for each in self._known if each not in gone]

    def _propose(self, frame: Picture, scanner: Scanner, seen: Observation, moving: Mask) -> None:
        """Where the finder may have missed a die: at other scales, or where a thing of its size is new."""
        is_busy = sum(each.is_dismissed for each in self._known) > BUSY
        # The finder may have seen none of the dice, so the end of any movement calls for a search too.
        moved = max(self._dice_moved, -math.inf if moving.any() else self._stirred)
        if (is_busy or not self._die_size) and self._searched < min(moved, self.t - 2 * READ_AGAIN):
            self._searched = self.t
            if self._add(frame, scanner.search(frame).first()):
                self._found = self.t - GLANCE  # What was taken for a hand is looked at again.
        if not self._die_size:
            return
        parts = patches(self._cover.new)
        areas = np.bincount(parts.ravel())[1:] / (self._die_size * self._scale) ** 2
        middles = (np.argwhere(parts == n + 1).mean(0) for n in np.flatnonzero((areas > 0.4) & (areas < 4)))
        places = [((middle[::-1] + 0.5) / self._scale).tolist() for middle in middles]
        proposals = [
            at
            for at in (Detection(x, y, self._die_size, 0.26) for x, y in places)
            if seen.hand(at) > 1.5
            and not moving[near(at, 1, self._scale)].any()
            and not any(each.stands_for(at, 0.8) for each in self._in_view)
        ]
        self._add(frame, scanner.in_tray(proposals, frame)[:MOST_PROPOSALS])

    def _read(self, frames: list[Picture], scanner: Scanner, seen: Observation) -> None:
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
            each.template, each.read = Template(frames[-1], each.template.at), self.t
            each.hand = seen.hand(each.at)
        for each in (*due, *others.values()):
            each.candidate = each.look = None
        for candidate in candidates:
            at = candidate.detection
            each = others.get(candidate) or min(due, key=lambda one: (bool(one.candidate), one.at.off(at)))
            each.candidate, each.offset = candidate, (at.x - each.template.at.x, at.y - each.template.at.y)
            if candidate.die_logit > OPEN_TO_DOUBT:
                # How it arrived says better whether it is a die, unless a finger hides some of it.
                die = scanner.die(candidate, frames[-1], given_a_die=each.hand > 1 and candidate.is_die > 0.5)
                each.look = Look(die, candidate.die_logit, float(candidate.pose[Pose.HELD]))
        sure = [e for e in self._in_view if e.candidate and e.candidate.confidence >= SURE and e.hand > 1]
        if sizes := [each.at.size for each in sure if each.look and each.look.die.sure]:
            self._die_size = statistics.median(sizes)
