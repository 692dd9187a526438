"""Judge how a phone is aimed, in words for someone who is holding it."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from dicetray_core.camera import quality
from dicetray_core.camera.sender import About
from dicetray_core.finding import FOCUS, LIGHT, Finding
from dicetray_core.view.state import reading_of
from dicetray_messages import say, say_in
from dicetray_vision.dice import Die, Picture
from dicetray_vision.reader import Reader

MOST_DEGREES = 35
"""The most tilt from the vertical. Beyond it, the sides of dice begin to be read as their tops."""
FOCAL_LENGTH = 0.75
"""The focal length of a phone's main camera, as a share of the picture's longer side."""
SIZE_NOISE = 0.06
"""How much the detected sizes of equal dice differ, as a share of their size."""
_SIZE, _SLANT = say_in("check", "size"), say_in("check", "slant")


def advice_on_aim(picture: Picture, about: About, kind: str, data: Path) -> object:
    """For the page. The dice in the picture are read, but do not count as a throw."""
    dice = Reader(kind, data, area=about.area).read(picture).dice
    return {
        "findings": [asdict(finding) for finding in judge_aim(picture, dice, about.degrees)],
        "dice": [reading_of(die, (picture.shape[1], picture.shape[0])) for die in dice],
    }


def judge_aim(picture: Picture, dice: Sequence[Die], degrees: float | None = None) -> list[Finding]:
    """`degrees` is how far the phone says that it is tilted, if it does."""
    if dice:
        findings = [_light(picture, dice), _focus(picture, dice), _size(dice)]
    else:
        dark = say("Too dark: add light") if quality.is_dark(picture) else None
        findings = [
            Finding(LIGHT, False if dark else None, dark or say("Light")),
            Finding(FOCUS, None, say("Focus")),
            Finding(_SIZE, False, say("Lay a few dice in view")),
        ]
    return [*findings, _slant(slant_of(picture, dice) if degrees is None else degrees)]


def slant_of(picture: Picture, dice: Sequence[Die]) -> float | None:
    """The least tilt, in degrees, that explains why far dice look smaller. None if they cannot tell."""
    if len(dice) < 4:
        return None
    places = np.array([die.centre for die in dice]) / (FOCAL_LENGTH * max(picture.shape))
    places -= places.mean(axis=0)
    growth = np.log([die.size for die in dice])
    axes, spreads, _ = np.linalg.svd(places, full_matrices=False)
    spreads = spreads.clip(1e-6)
    slopes, errors = np.abs(axes.T @ (growth - growth.mean())) / spreads, SIZE_NOISE / spreads
    degrees = math.degrees(math.atan(math.hypot(*(slopes - errors).clip(0))))
    return degrees if degrees > MOST_DEGREES or errors.max() < math.tan(math.radians(MOST_DEGREES)) else None


def _light(picture: Picture, dice: Sequence[Die]) -> Finding:
    if quality.are_dim(picture, dice):
        return Finding(LIGHT, False, say("Too dim: add light"))
    if quality.are_burnt_out(picture, dice):
        return Finding(LIGHT, False, say("Glare: soften the light, or use a lighter ground"))
    return Finding(LIGHT, True, say("Bright"))


def _focus(picture: Picture, dice: Sequence[Die]) -> Finding:
    if quality.are_blurred(picture, dice):
        return Finding(FOCUS, False, say("Blurred: rest the phone, a little higher, and wipe its lens"))
    return Finding(FOCUS, True, say("Sharp"))


def _size(dice: Sequence[Die]) -> Finding:
    if quality.width_of(dice) < quality.LEAST_PIXELS:
        return Finding(_SIZE, False, say("The dice are small: bring the phone nearer"))
    return Finding(_SIZE, True, say("Dice big enough"))


def _slant(degrees: float | None) -> Finding:
    if degrees is None:
        return Finding(_SLANT, None, say("Spread five dice to check the slant"))
    if degrees > MOST_DEGREES:
        return Finding(_SLANT, False, say("Too aslant: look straight down"))
    return Finding(_SLANT, True, say("Looking down"))
