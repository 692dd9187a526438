"""Searching a picture for things that may be dice, at as many scales as it calls for."""

from collections.abc import Callable
from functools import cache

from dicetray_vision.reading.finder import FAINT_DETECTION, USUAL_PIXELS, Detection, Finding, distinct

FAINTEST_DETECTION, MOST_FAINT = 0.08, 4
"""A search also offers so many places that are fainter than the finder usually reports."""
OTHER_SCALES = (USUAL_PIXELS // 16, USUAL_PIXELS // 4, 3 * USUAL_PIXELS)
"""At the smallest, one die may fill the picture."""


class Search:
    def __init__(self, find: Callable[[int, float], Finding], bones: bool) -> None:
        """`find` takes a scale in pixels, and the least score."""
        self._find, self._bones = cache(find), bones

    def first(self) -> list[Detection]:
        """At the usual scale, and at any other that what is found there calls for."""
        usual = self._find(USUAL_PIXELS, FAINTEST_DETECTION)
        detections = distinct(usual.detections + self._at(*usual.better_scales(self._bones)))
        return detections[: MOST_FAINT + sum(each.score > FAINT_DETECTION for each in detections)]

    def second(self) -> list[Detection]:
        return distinct(self._at(*OTHER_SCALES))

    def _at(self, *scales: int) -> list[Detection]:
        return [each for pixels in scales for each in self._find(pixels, FAINT_DETECTION).detections]
