"""Random colours, as a picture would show them: BGR from 0 to 1. Square one to make it linear."""

import colorsys
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Rng = np.random.Generator
Array = NDArray[np.float64]
Range = tuple[float, float]


def between(rng: Rng, low: float, high: float) -> float:
    """Evenly spread on a logarithmic scale."""
    return float(low * (high / low) ** rng.random())


def hsv(rng: Rng, hue: Range = (0, 1), saturation: Range = (0, 1), value: Range = (0.1, 1)) -> Array:
    rgb = colorsys.hsv_to_rgb(rng.uniform(*hue) % 1, rng.uniform(*saturation), rng.uniform(*value))
    return np.array(rgb[::-1])


def white(rng: Rng) -> Array:
    return hsv(rng, (0.08, 0.17), (0, rng.choice([0.06, 0.32, 0.45], p=[0.5, 0.3, 0.2])), (0.8, 0.97))


def black(rng: Rng) -> Array:
    return hsv(rng, saturation=(0, 0.25), value=(0.04, 0.22))


def vivid(rng: Rng) -> Array:
    hue = (-0.03, 0.02) if rng.random() < 0.3 else (0.0, 1.0)
    return hsv(rng, hue, (0.55, 0.97), (0.4, 0.95))


def wood(rng: Rng) -> Array:
    return hsv(rng, (0.02, 0.11), (0.2, 0.8), (0.3, 0.9))


def paint(rng: Rng) -> Array:
    paints: list[Callable[[Rng], Array]] = [hsv, white, black, vivid, wood]
    return paints[rng.integers(len(paints))](rng)


def skin(rng: Rng) -> Array:
    return hsv(rng, (0.0, 0.08), (0.2, 0.6), (0.2, 0.95))


def lightness(colour: Array) -> float:
    return float(colour @ (0.15, 0.55, 0.3))
