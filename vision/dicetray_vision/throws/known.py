"""A thing that the observer has found, and when to read it."""

import math
from dataclasses import dataclass, field
from itertools import count

from dicetray_vision.reading.candidate import Candidate
from dicetray_vision.reading.finder import CLEAR_DETECTION, Detection
from dicetray_vision.reading.survey import SMALL_PART
from dicetray_vision.throws.observation import Look, Observation, Thing
from dicetray_vision.throws.past import Comparison
from dicetray_vision.throws.templates import Template

# All in seconds.
READ_AFTER = 0.05  # A thing is read once it has lain still for this long.
SETTLED = 0.11  # It may have been rocking then, so it is read once more unless `CERTAIN` and unchanged.
READ_AGAIN, READ_AGAIN_FOR = 0.15, 0.6  # A doubtful one is read again, until it has lain for this long.

CERTAIN = 0.995
UNCHANGED = 0.97
"""A likeness to its template that noise alone seldom lowers."""
SAME_PLACE = 0.5
"""In die edges."""
_KEYS = count(1)


@dataclass(eq=False)
class Known:
    template: Template
    seen: float
    """When it last showed, or was hidden by a hand."""
    born: float
    key: int = field(default_factory=_KEYS.__next__)
    past: Comparison | None = None
    read: float = -math.inf
    candidate: Candidate | None = None
    look: Look | None = None
    sure_face: str | None = None
    """As of the last sure reading."""
    offset: tuple[float, float] = (0, 0)
    """From the template's place to where the classifier puts its middle."""
    hand: float = 0
    """Die edges to the nearest hand when it was read."""
    is_found: bool = True
    """Whether the finder saw anything there when it last looked."""

    @property
    def at(self) -> Detection:
        at, size = self.template.at, (self.candidate.detection if self.candidate else self.template.at).size
        return Detection(at.x + self.offset[0], at.y + self.offset[1], size, at.score)

    @property
    def thing(self) -> Thing:
        since = self.past.since if self.past else self.born
        return Thing(self.key, self.at, self.template.likeness, self.look, since)

    @property
    def is_die(self) -> bool:
        return self.look is not None and self.look.is_die > 0

    @property
    def is_dismissed(self) -> bool:
        """It was read, and is surely no die. It is kept only so that it is not read again."""
        return self.read > -math.inf and not self.look

    def stands_for(self, at: Detection) -> bool:
        """Whether a thing there is this one. A die may lie on a far larger thing, such as a playing card."""
        is_there = at.apart(self.template.at) < SAME_PLACE
        return is_there and (self.is_die or at.size > SMALL_PART * self.at.size)

    def is_due(self, seen: Observation) -> bool:
        """A doubt is not put to the models again and again, or chance would clear it in the end."""
        if self.read == -math.inf:
            return seen.t - self.born >= READ_AFTER
        # A bright die with faint pips still matches its template after it has turned over.
        has_changed = self.template.likeness < UNCHANGED and seen.hand(self.at) > 1
        was_read_early = self.read < self.born + SETTLED <= seen.t
        if self.look and was_read_early and (has_changed or self.look.die.confidence < CERTAIN):
            return True
        if self.look and self.template.drift > SAME_PLACE:  # What slides so far may be a shadow's edge.
            return True
        if not self.look or seen.t - self.read < READ_AGAIN:
            return False
        # A strong edge, such as the tray's wall, may match the template after a faint die has been taken.
        if has_changed and not self.is_found and self.at.score > CLEAR_DETECTION:
            return True
        doubtful = self.look.die.cocked or not self.look.die.sure
        clearer = seen.hand(self.at) > self.hand + 1
        return (clearer and self.hand < 1) or (doubtful and (clearer or seen.t - self.born < READ_AGAIN_FOR))

    def aim(self, template: Template) -> None:
        """It was found off centre or with the wrong size, and is to be read afresh."""
        self.template, self.offset, self.read = template, (0, 0), -math.inf
        self.candidate = self.look = self.past = None
