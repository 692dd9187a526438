"""What the tray sees in one picture."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]
"""Height × width × 3, in OpenCV's order: blue, green, red."""

Box = tuple[float, float, float, float]

NO_DIE = "none"
"""The "face" of a thing that turned out to be no die."""


class VisionError(Exception):
    """A picture, video or taught set cannot be used. The message is one line, fit for the user."""


def check_picture(picture: Picture) -> None:
    if picture.dtype != np.uint8 or picture.ndim != 3 or picture.shape[2] != 3 or not picture.size:
        raise VisionError(
            f"a picture must be height × width × 3 of uint8, not {picture.shape} of {picture.dtype}"
        )


@dataclass(frozen=True)
class Die:
    face: str
    confidence: float
    box: Box
    """Left, top, right and bottom, in pixels."""
    sure: bool = True
    """False when the tray should ask about this die: its face, or whether it is a die at all."""
    cocked: bool = False
    """It leans on something, or lies on another die."""
    guesses: tuple[str, ...] = ()
    """Every face of its kind and `NO_DIE`, likeliest first, beginning with `face`."""
    id: int = 0
    """From a `Watcher`: the same for as long as this die lies in the tray, even if it is struck."""
    crop: Picture | None = field(default=None, compare=False, repr=False)
    """The close-up that was read, so that a correction can be learnt from."""
    covered: bool = False
    """From a `Watcher`: it is unsure, and a hand hides part of it."""
    logo: bool = False
    """It shows a symbol that has not been taught, such as a logo in place of the 1."""
    may_be_old: bool = False
    """From a `Watcher`: it may be an earlier die that was handled, so "no die" says nothing of its looks."""

    @property
    def centre(self) -> tuple[float, float]:
        left, top, right, bottom = self.box
        return (left + right) / 2, (top + bottom) / 2

    @property
    def size(self) -> float:
        left, top, right, bottom = self.box
        return (right - left + bottom - top) / 2


@dataclass(frozen=True)
class Reading:
    dice: tuple[Die, ...]
    """From left to right."""
    sure: bool
    """Every die is sure and lies flat, and nothing else in the picture might be a die."""

    @property
    def faces(self) -> tuple[str, ...]:
        return tuple(die.face for die in self.dice)
