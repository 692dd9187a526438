"""How the hand network does on real photos that it never saw."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from dicetray_models import HANDS
from dicetray_training.evaluation.exams import Exam, TrueDie, left_out_photos
from dicetray_vision import Picture, load_picture
from dicetray_vision.reading.hand_finder import HandFinder

WITH_A_HAND = "hands-2"
"""The source whose photos are all of one hand over one table."""
A_HAND = 0.03
"""The share of a picture that must be marked for a hand to count as found there."""
PAINTED_WIDTH, REACH = 256, 1.5
"""Dice are painted out at this width in pixels, for so many edges round each."""


def _bare(picture: Picture, _: Sequence[TrueDie]) -> Picture:
    """The photos have no picture of the table before, so its commonest colour stands in for that."""
    return np.asarray(np.broadcast_to(np.median(picture[::8, ::8], (0, 1)), picture.shape), np.uint8).copy()


def _without_dice(picture: Picture, dice: Sequence[TrueDie]) -> Picture:
    """With the dice and their nearer shadows painted out, as the table may have looked before the throw."""
    zoom = PAINTED_WIDTH / picture.shape[1]
    small = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    mask = np.zeros(small.shape[:2], np.uint8)
    for die in dice:
        cv2.circle(mask, (round(zoom * die.x), round(zoom * die.y)), round(zoom * REACH * die.size), 1, -1)
    return np.asarray(
        cv2.resize(cv2.inpaint(small, mask, 3, cv2.INPAINT_TELEA), picture.shape[1::-1]), np.uint8
    )


def hand_figures(outside: Path, models: Path) -> Iterator[str]:
    finder, photos = HandFinder(models / HANDS.name), left_out_photos(outside)
    groups: dict[str, tuple[list[Exam], Callable[[Picture, Sequence[TrueDie]], Picture]]] = {
        "with one": ([each for each in photos if each.source == WITH_A_HAND], _bare),
        "of dice, against their table": ([each for each in photos if each.dice], _without_dice),
        "of dice, against a plain colour": ([each for each in photos if each.faces], _bare),
    }
    for name, (group, before) in groups.items():
        pictures = ((load_picture(each.path), each.dice) for each in group)
        shares = np.array([finder.find(picture, before(picture, dice)).mean() for picture, dice in pictures])
        yield f"A hand is found in {np.sum(shares > A_HAND)} of {len(group)} photos {name}"
