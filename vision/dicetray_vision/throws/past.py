"""The last few calm views of the table. They show what was there before anything was thrown."""

import math
import statistics
from collections import deque
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from dicetray_vision.closeups import resized
from dicetray_vision.dice import Picture
from dicetray_vision.filters import Levels, dilated
from dicetray_vision.reading.finder import Detection
from dicetray_vision.throws.activity import brightness, relit
from dicetray_vision.throws.observation import ring
from dicetray_vision.throws.templates import ALIKE, Template

VIEWS, PIXELS = 4, 250_000
CALM, RESTLESS = 0.25, 2.0
"""Seconds after which a view that has changed is kept: once all is still, or although it never is."""
LONGEST_THROW = 1.0
"""Seconds for which a die may have lain while the others still rolled."""
SWAYED = 0.15
"""The weight of a change that the camera's swaying would explain."""
DARKEST = 0.4
"""A shadow leaves at least this share of the light."""
DARK = 10
"""It is added to each level before they are compared, since dark ones are noisy."""


@dataclass(frozen=True)
class _View:
    t: float
    picture: Picture
    small: Picture


class Comparison(NamedTuple):
    """Of a thing with the views from before it was found."""

    since: float
    """From when on every view shows it."""
    familiar: float
    """Its likeness to the view that shows it best."""
    ground: float
    """How much the colours round it have changed. They do under dice that lie on a palm."""


class Past:
    def __init__(self, frame: Picture, small: Picture, t: float) -> None:
        height, width = frame.shape[:2]
        self._scale, self._small_scale = min(1, math.sqrt(PIXELS / (width * height))), small.shape[1] / width
        self._views: deque[_View] = deque(maxlen=VIEWS)
        """The latest first."""
        self.small = small
        """The thumbnail of the frame that is compared with them."""
        self._keep(frame, t)

    def age(self, frame: Picture, stirred: float, t: float) -> None:
        kept = self._views[0].t
        if stirred > kept and (t - stirred > CALM or t - kept > RESTLESS):
            self._keep(frame, t)

    def news(self, t: float) -> Levels:
        """By how many grey levels each pixel has changed since before the latest dice were thrown.

        A camera sways, so a level that a neighbouring pixel had counts for little.
        """
        view = next((view for view in self._views if view.t < t - LONGEST_THROW), self._views[-1])
        before, after = relit(view.small, self.small).astype(np.float32), self.small.astype(np.float32)
        beyond = np.maximum(after - _widened(before), -_widened(-before) - after).clip(0)
        return np.asarray(brightness(beyond + SWAYED * abs(after - before)) / 3)

    def compare(self, template: Template, found: float) -> Comparison:
        """A view of the very frame in which it was found proves nothing, unless there is no earlier one."""
        earlier = [view for view in self._views if view.t < found]
        views = earlier or [view for view in self._views if view.t == found]
        likenesses = {view.t: template.likeness_in(view.picture, self._scale) for view in views}
        grounds = [self._ground(template.at, view) for view in views]
        return Comparison(
            min(takewhile(lambda t: likenesses[t] > ALIKE, likenesses), default=found),
            max(likenesses.values(), default=0),
            statistics.median_low(grounds or [0]),
        )

    def _keep(self, frame: Picture, t: float) -> None:
        """A copy, because a camera may fill the same array again."""
        height, width = (max(1, round(side * self._scale)) for side in frame.shape[:2])
        self._views.appendleft(_View(t, resized(frame, width, height).copy(), self.small.copy()))

    def _ground(self, at: Detection, view: _View) -> float:
        """A shadow that comes or goes changes all three channels alike, and so counts for nothing."""
        before, after = relit(view.small, self.small), self.small
        places = ring(at, self._small_scale, after.shape)
        ratios = np.log((after[places] + np.float32(DARK)) / (before[places] + np.float32(DARK)))
        shade = np.clip(0, ratios.min(1), ratios.max(1)).clip(math.log(DARKEST), -math.log(DARKEST))
        return float(np.median(abs(ratios - shade[:, None]).max(1)))


def _widened(picture: Levels) -> Levels:
    return np.stack([dilated(picture[..., channel]) for channel in range(3)], 2)
