"""All that is kept of a frame. Everything after this is decided without pixels, and can be replayed."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dicetray_vision.dice import Die
from dicetray_vision.filters import Mask, distances
from dicetray_vision.reading.finder import CLEAR_DETECTION, Detection

FAR = 4.0
"""Die edges from which a hand or another die no longer matters."""
OPEN_TO_DOUBT = -4.0
"""The judge's logit below which a thing is surely no die."""
PLAINLY_A_DIE = 2.0
"""And from which it is neither a piece of a pattern, nor the place between two dice."""
MOMENT = 0.001
"""Seconds, which are fewer than lie between any two frames."""
_RING = 1.2 * np.exp(1j * np.linspace(0, math.tau, 12, endpoint=False))


@dataclass(frozen=True)
class Look:
    """What the models made of a thing once it lay still."""

    die: Die
    is_die: float
    held: float
    """Both are logits."""
    familiar: float = 0
    ground: float = 0
    """Both are from its `Comparison` with the past."""


@dataclass(frozen=True)
class Thing:
    """Something that may be a die."""

    key: int
    """The same for as long as it looks the same, even if it slides or a hand passes over it."""
    at: Detection
    likeness: float = 1
    """To how it looked when it was read."""
    look: Look | None = None
    since: float = math.inf
    """When it is known to have been there already, which may be long before it was found."""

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

    def again(self, looks: Mapping[int, Look]) -> "Observation":
        """As if the same picture had come again at once, and the things with these keys had been read."""
        things = tuple(replace(each, look=looks.get(each.key, each.look)) for each in self.things)
        still = replace(self, moving_bits=bytes(len(self.moving_bits)), shift=(0, 0), is_first=False)
        return replace(still, t=self.t + MOMENT, things=things, gap=MOMENT, repeated=True)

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
        if not self.hand_in_view:
            return FAR
        row, column = (
            min(max(int(side * self.scale), 0), length - 1)
            for side, length in zip((at.y, at.x), self.shape, strict=True)
        )
        return min(float(self.from_hand[row, column]) / at.size, FAR)

    def in_hand(self, at: Detection) -> float:
        """The share of its surroundings that is hand: most of it on a palm, or between fingers."""
        if not self.hand_in_view:
            return 0
        return float(np.mean(self.from_hand[ring(at, self.scale, self.shape)] < 0.15 * at.size))


def ring(at: Detection, scale: float, shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns of a mask's pixels just outside a die."""
    places = (complex(at.x, at.y) + at.size * _RING) * scale
    return places.imag.astype(int).clip(0, shape[0] - 1), places.real.astype(int).clip(0, shape[1] - 1)


def near(at: Detection, edges: float, scale: float) -> tuple[slice, slice]:
    """The part of a mask within so many die edges of a place."""
    x, y, reach = at.x * scale, at.y * scale, edges * at.size * scale
    return np.s_[max(0, int(y - reach)) : int(y + reach) + 1, max(0, int(x - reach)) : int(x + reach) + 1]


def packed(mask: Mask) -> bytes:
    return np.packbits(mask).tobytes()
