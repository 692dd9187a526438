"""A closer search for dice that the finder has missed or centred badly, as it does on a busy ground."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from dicetray_vision.dice import Picture
from dicetray_vision.filters import Levels
from dicetray_vision.reading.candidate import Candidate
from dicetray_vision.reading.finder import CLEAR_DETECTION, Detection, pixels_for
from dicetray_vision.reading.scanner import Scanner
from dicetray_vision.throws.observation import Observation, near

FAINTEST = 0.03
MOST_PLACES = 24
LEAST_NEWS = 3
"""Grey levels by which a place must have changed."""
BESIDE, UNDER_A_HAND = 0.7, 0.3
"""Die edges from a die's middle, and from a hand, within which no other die can show."""


def missed_dice(
    frame: Picture,
    scanner: Scanner,
    seen: Observation,
    news: Levels,
    settled: Sequence[Detection],
    die_size: float,
) -> list[Candidate]:
    """Where there is `news` in the view, the classifier is shown even the finder's faintest places.

    `settled` are the things that need no other look, and `die_size` is 0 until tonight's dice are known.
    """

    @cache
    def news_at(at: Detection) -> float:
        part = news[near(at, 0.4, seen.scale)]
        return float(part.sum()) / max(part.size, 1)

    def is_open(at: Detection) -> bool:
        # Large dice that have not been found may themselves pass for a hand.
        is_free = at.score > CLEAR_DETECTION or seen.hand(at) > UNDER_A_HAND
        return news_at(at) > LEAST_NEWS and is_free and all(at.off(each) > BESIDE for each in settled)

    usual = pixels_for(frame, die_size)
    findings = (scanner.find(frame, pixels, FAINTEST) for pixels in (usual // 4, usual, 3 * usual))
    found = (at for finding in findings for at in finding.detections)
    sized = (replace(at, size=die_size) if die_size and at.score < CLEAR_DETECTION else at for at in found)
    # Clear finds come first, since a hand in the earlier view makes news of much that is no die.
    ranked = sorted(
        filter(is_open, sized), key=lambda at: (at.score < CLEAR_DETECTION, -at.score * news_at(at))
    )
    return [each for each in scanner.look_at([frame], ranked[:MOST_PLACES]) if each.legibility > 0.5]
