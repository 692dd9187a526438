"""Searching a picture for things that may be dice, at as many scales as it calls for."""

import statistics
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from dicetray_vision.reading.finder import (
    FAINT_DETECTION,
    USUAL_PIXELS,
    Detection,
    Finding,
    distinct,
)

FAINTEST_DETECTION, MOST_FAINT = 0.08, 4
"""A search also offers so many places that are fainter than the finder usually reports."""
OTHER_SCALES = (USUAL_PIXELS // 16, USUAL_PIXELS // 4, 3 * USUAL_PIXELS)
"""At the smallest, one die may fill the picture."""
SAME_DIE = 0.25
"""Die edges within which a second search has only found a die again."""
PARTS_BONES = 32
"""The size, in the finder's pixels, at which it tells two bones apart that touch."""


class Search:
    def __init__(self, find: Callable[[int, float], Finding], bones: bool) -> None:
        """`find` takes a scale in pixels, and the least score."""
        self._find, self._bones = cache(lambda pixels: find(pixels, FAINTEST_DETECTION)), bones

    def first(self) -> list[Detection]:
        """At the usual scale, and at any other that what is found there calls for."""
        usual = self._find(USUAL_PIXELS)
        detections = distinct(usual.detections + self._at(*usual.better_scales(self._bones)))
        return detections[: MOST_FAINT + sum(each.score > FAINT_DETECTION for each in detections)]

    def second(self) -> list[Detection]:
        return distinct(self._at(*OTHER_SCALES))

    def between(self, bones: list[Detection]) -> list[Detection]:
        """The places beside those bones that are plain, since the first search runs touching bones together.

        Seen this large, the finder misjudges a bone's size, so each place gets that of the others.
        """
        if not bones:
            return []
        size = statistics.median(each.size for each in bones)
        seen = size * self._find(USUAL_PIXELS).scale
        closer = int(USUAL_PIXELS * min(3, (PARTS_BONES / seen) ** 2))
        places = (replace(at, size=size) for at in self._at(USUAL_PIXELS, closer))
        plain = [each for each in bones if each.is_about(size)]
        return distinct([at for at in places if all(at.apart(each) > SAME_DIE for each in plain)])

    def _at(self, *scales: int) -> list[Detection]:
        found = (each for pixels in scales for each in self._find(pixels).detections)
        return [each for each in found if each.score > FAINT_DETECTION]
