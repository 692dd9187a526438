"""All that is kept of a frame. Everything after this is decided without pixels, and can be replayed."""

import cmath
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from dicetray_vision.dice import Die
from dicetray_vision.filters import Mask, distances
from dicetray_vision.reading.finder import CLEAR_DETECTION, Detection

FAR = 4.0
"""Die edges from which a hand or another die no longer matters."""
OPEN_TO_DOUBT = -4.0
"""The judge's logit below which a thing is surely no die."""
_RING = [cmath.rect(1.2, number * cmath.tau / 12) for number in range(12)]


@dataclass(frozen=True)
class Look:
    """What the models made of a thing once it lay still."""

    die: Die
    is_die: float
    held: float
    """Both are logits."""


@dataclass(frozen=True)
class Thing:
    """Something that may be a die."""

    key: int
    """The same for as long as it looks the same, even if it slides or a hand passes over it."""
    at: Detection
    likeness: float = 1
    """To how it looked when it was read."""
    look: Look | None = None

    @property
    def die(self) -> Die:
        assert self.look
        return self.look.die

    @property
    def is_clear(self) -> bool:
        return self.look.is_die > 0 if self.look else self.at.score > CLEAR_DETECTION


@dataclass(frozen=True)
class Observation:
    t: float
    things: tuple[Thing, ...]
    shape: tuple[int, int]
    scale: float
    """The masks' pixels for each of the frame's."""
    covered_bits: bytes
    moving_bits: bytes
    shift: tuple[float, float] = (0, 0)
    """How far the whole view has moved since the last observation."""
    gap: float = 0
    """Seconds since the frame before."""
    repeated: bool = False
    """It is the very same picture as the one before."""
    is_first: bool = False
    """Whatever shows in it was already there: the camera has just started, or a lamp has come on."""

    def for_keeping(self) -> "Observation":
        """A small copy, without the dice's close-ups or anything that has been worked out from it."""
        things = [
            replace(each, look=each.look and replace(each.look, die=replace(each.look.die, crop=None)))
            for each in self.things
        ]
        return replace(self, things=tuple(things))

    def mask(self, bits: bytes) -> Mask:
        return (
            np.unpackbits(np.frombuffer(bits, np.uint8), count=self.shape[0] * self.shape[1]).reshape(
                self.shape
            )
            > 0
        )

    @cached_property
    def hand_in_view(self) -> bool:
        return any(self.covered_bits)

    @cached_property
    def from_hand(self) -> NDArray[np.float32]:
        """For each of the masks' pixels, how far the nearest hand is in the frame's pixels."""
        return distances(self.mask(self.covered_bits)) / np.float32(self.scale)

    def hand(self, at: Detection) -> float:
        """Die edges to the nearest hand."""
        return min(self._hand_at(complex(at.x, at.y)) / at.size, FAR) if self.hand_in_view else FAR

    def in_hand(self, at: Detection) -> float:
        """The share of its surroundings that is hand: most of it on a palm, or between fingers."""
        ring = [complex(at.x, at.y) + at.size * way for way in _RING]
        return fmean(self._hand_at(place) < 0.15 * at.size for place in ring) if self.hand_in_view else 0

    def _hand_at(self, place: complex) -> float:
        row, column = (
            min(max(int(side * self.scale), 0), length - 1)
            for side, length in zip((place.imag, place.real), self.shape, strict=True)
        )
        return float(self.from_hand[row, column])


def near(at: Detection, edges: float, scale: float) -> tuple[slice, slice]:
    """The part of a mask within so many die edges of a place."""
    x, y, reach = at.x * scale, at.y * scale, edges * at.size * scale
    return np.s_[max(0, int(y - reach)) : int(y + reach) + 1, max(0, int(x - reach)) : int(x + reach) + 1]


def packed(mask: Mask) -> bytes:
    return np.packbits(mask).tobytes()
