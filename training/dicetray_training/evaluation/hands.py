"""How the hand network does on real photos that it never saw."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from dicetray_models import HANDS
from dicetray_training.evaluation.exams import left_out_photos
from dicetray_vision import Picture, load_picture
from dicetray_vision.reading.hand_finder import HandFinder

WITH_A_HAND = "hands-2"
"""The source whose photos are all of one hand over one table."""
A_HAND = 0.03
"""The share of a picture that must be marked for a hand to count as found there."""


def _bare(picture: Picture) -> Picture:
    """The photos have no picture of the table before, so its commonest colour stands in for that."""
    return np.asarray(np.broadcast_to(np.median(picture[::8, ::8], (0, 1)), picture.shape), np.uint8).copy()


def hand_figures(outside: Path, models: Path) -> Iterator[str]:
    finder, photos = HandFinder(models / HANDS.name), left_out_photos(outside)
    groups = {
        "with one": [each for each in photos if each.source == WITH_A_HAND],
        "of dice": [each for each in photos if each.faces],
    }
    for name, group in groups.items():
        pictures = (load_picture(each.path) for each in group)
        shares = np.array([finder.find(picture, _bare(picture)).mean() for picture in pictures])
        yield f"A hand is found in {np.sum(shares > A_HAND)} of {len(group)} photos {name}"
