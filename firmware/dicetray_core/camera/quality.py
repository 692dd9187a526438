"""Whether the dice in a picture are large, sharp and well lit enough."""

import statistics
from collections.abc import Sequence

import numpy as np

from dicetray_vision.dice import Die, Picture
from dicetray_vision.filters import blurred

LEAST_PIXELS = 32
MOST_BLUR = 0.09
"""The widest that a sharp die's edge may be, as a share of the die's width."""
_BOX_TO_DIE = 0.8
_GREY = np.array([0.114, 0.587, 0.299], np.float32)


def is_dark(picture: Picture) -> bool:
    return bool(np.percentile(picture, 99) < 40)


def width_of(dice: Sequence[Die]) -> float:
    """The median width of the dice, in pixels."""
    return _BOX_TO_DIE * statistics.median(die.size for die in dice)


def are_blurred(picture: Picture, dice: Sequence[Die]) -> bool:
    def blur(die: Die) -> float:
        patch = _patch(picture, die, 1.0)
        darkest, lightest = np.percentile(patch @ _GREY, (2, 98))
        return float((lightest - darkest) / (np.percentile(slopes(patch), 99) + 1e-3) / die.size)

    return statistics.median(map(blur, dice)) > MOST_BLUR


def are_dim(picture: Picture, dice: Sequence[Die]) -> bool:
    return bool(np.percentile(_tops(picture, dice), 97) < 80)


def are_burnt_out(picture: Picture, dice: Sequence[Die]) -> bool:
    return bool((_tops(picture, dice) > 252).mean() > 0.5)


def _tops(picture: Picture, dice: Sequence[Die]) -> np.ndarray:
    return np.concatenate([_patch(picture, die, 0.55).max(axis=2).ravel() for die in dice])


def _patch(picture: Picture, die: Die, share: float) -> Picture:
    (x, y), half = die.centre, max(2.0, share * die.size / 2)
    return picture[max(0, round(y - half)) : round(y + half), max(0, round(x - half)) : round(x + half)]


def slopes(patch: Picture) -> np.ndarray:
    grey = blurred(patch @ _GREY, (1, 4, 1))
    return np.asarray(np.hypot(*np.gradient(grey)))
