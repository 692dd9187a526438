"""Whether a thing still looks as it did, and where it has drifted to."""

import numpy as np

from dicetray_vision.closeups import close_up
from dicetray_vision.dice import Picture
from dicetray_vision.filters import GAUSSIAN, Levels, blurred, correlations
from dicetray_vision.reading.finder import Detection

PATCH, SLACK, SWAY = 24, 4, 8
"""The pixels across a patch, and how many it may drift by from frame to frame, and over some seconds."""
NOISE = 0.15
"""The share of one of those pixels by which a still thing may seem to drift."""
SPAN = 1.3
"""Die edges across the patch."""
ALIKE = 0.9
"""The correlation from which two patches show the same thing. Brightness and contrast do not change it."""
NEARLY = 0.75
"""A thing that dips to this and recovers is only hard to see, so from then on this is alike enough."""
MAYBE_SHADED = 0.5
"""From this correlation up, the difference may be the edge of a shadow."""


class Template:
    def __init__(self, frame: Picture, at: Detection) -> None:
        self.at = self._cut_at = at
        self.likeness, self._enough = 1.0, ALIKE
        self._patch = _cut(frame, at, PATCH)

    @property
    def matches(self) -> bool:
        return self.likeness > self._enough

    @property
    def drift(self) -> float:
        """Die edges from where it was cut."""
        return self.at.apart(self._cut_at)

    def follow(self, frame: Picture) -> None:
        """It moves to the best match near its place, if that is alike enough."""
        likeness, right, down = self._match(frame, self.at, SLACK)
        if NEARLY < self.likeness <= ALIKE < likeness:
            self._enough = NEARLY
        self.likeness = likeness
        if self.matches:
            pixel = self.at.size * SPAN / PATCH
            self.move(right * pixel, down * pixel)

    def likeness_in(self, picture: Picture, scale: float) -> float:
        """To its place in an earlier frame, which has been shrunk by `scale`."""
        x, y = ((side + 0.5) * scale - 0.5 for side in (self.at.x, self.at.y))
        return self._match(picture, Detection(x, y, self.at.size * scale, 1), SWAY)[0]

    def move(self, right: float, down: float) -> None:
        self.at = Detection(self.at.x + right, self.at.y + down, self.at.size, self.at.score)

    def _match(self, picture: Picture, at: Detection, slack: int) -> tuple[float, float, float]:
        """The best likeness near a place, and how many of the patch's pixels to the right and down it is."""
        around = _cut(picture, at, PATCH + 2 * slack)
        found = correlations(around, self._patch)
        if MAYBE_SHADED < found.max() < ALIKE:
            found = correlations(_detail(around)[2:-2, 2:-2], _detail(self._patch)[2:-2, 2:-2])
        y, x = divmod(int(found.argmax()), found.shape[1])
        (right, gain_across), (down, gain_down) = _peak(found[y], x), _peak(found[:, x], y)
        return min(float(found[y, x]) + gain_across + gain_down, 1), right - slack, down - slack


def _peak(values: Levels, best: int) -> tuple[float, float]:
    """Where a parabola through the best value and its neighbours is highest, and by how much it is higher.

    A swaying camera moves a die by less than one of the patch's pixels, which would pass for a change.
    """
    if not 0 < best < len(values) - 1:
        return best, 0
    before, here, after = values[best - 1 : best + 2].tolist()
    offset = (after - before) / (2 * (2 * here - before - after) + 1e-9)
    return (best + offset, offset * (after - before) / 4) if abs(offset) > NOISE else (best, 0)


def _cut(frame: Picture, at: Detection, pixels: int) -> Levels:
    return blurred(close_up(frame, at.x, at.y, at.size * SPAN * pixels / PATCH, pixels), GAUSSIAN)


def _detail(patch: Levels) -> Levels:
    """Each pixel against its surroundings, which a shadow darkens alike."""
    levels = np.log(patch + np.float32(8))
    return np.asarray(levels - blurred(levels, [1] * 5))
