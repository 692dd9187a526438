"""The markings of a die: pips, ski-trail symbols, or invented glyphs that make its features teachable."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from dicetray_training.scenes import colours
from dicetray_training.scenes.colours import Array, Rng, between
from dicetray_training.scenes.geometry import Floats

SIDE = 64
GLYPHS = 400
"""Glyphs below this number are trained on. Those from it upward are for testing teaching."""

_Y, _X = (np.mgrid[:SIDE, :SIDE] / (SIDE - 1) * 2 - 1).astype(np.float32)
_CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1)]
PIPS = {
    1: [(0, 0)],
    2: _CORNERS[:2],
    3: [*_CORNERS[:2], (0, 0)],
    4: _CORNERS,
    5: [*_CORNERS, (0, 0)],
    6: [*_CORNERS, (-1, 0), (1, 0)],
}


@dataclass(frozen=True)
class Design:
    kind: str
    faces: tuple[str, ...]
    """On +x, -x, +y, -y, +z, -z."""
    body: Array
    decals: Floats
    """For each face: ink (3), cover and the engraving's slope (2)."""


def _inside(gap: NDArray[np.floating]) -> Floats:
    return np.asarray(np.clip(0.5 - gap * SIDE / 2.6, 0, 1), np.float32)


def decal_of(ink: NDArray[np.floating], cover: Floats, height: NDArray[np.floating]) -> Floats:
    layers = np.empty((SIDE, SIDE, 6), np.float32)
    layers[..., :3], layers[..., 3] = ink**2, cover
    layers[..., 4] = cv2.Sobel(height.astype(np.float32), cv2.CV_32F, 1, 0, scale=-SIDE / 16)
    layers[..., 5] = cv2.Sobel(height.astype(np.float32), cv2.CV_32F, 0, 1, scale=-SIDE / 16)
    return layers


def body_and_ink(rng: Rng, translucent: bool = False) -> tuple[Array, Array]:
    bodies = [colours.white, colours.vivid, colours.black, colours.wood, colours.hsv]
    body = (
        colours.vivid(rng) * rng.uniform(0.6, 1)
        if translucent
        else bodies[rng.choice(5, p=[0.36, 0.34, 0.14, 0.05, 0.11])](rng)
    )
    inks = [colours.black, colours.white, colours.vivid, colours.wood]
    body = body * min(1, 0.62 / colours.lightness(body)) if translucent else body
    while True:
        ink = inks[rng.choice(4, p=[0.1, 0.8, 0.05, 0.05] if translucent else [0.35, 0.42, 0.12, 0.11])](rng)
        contrast = abs(colours.lightness(ink) - colours.lightness(body))
        if contrast > 0.24 or (contrast > 0.1 and abs(ink - body).max() > 0.45):  # such as red on black
            return body, ink


def pips(rng: Rng, translucent: bool = False) -> Design:
    body, ink = body_and_ink(rng, translucent)
    spread = rng.uniform(0.35, 0.6)
    radius = min(rng.uniform(0.12, 0.24), spread * 0.49)
    depth = rng.choice([0, rng.uniform(0.1, 0.7)], p=[0.2, 0.8])
    eastern = rng.random() < 0.2 and not translucent and colours.lightness(body) > 0.6
    big_one = rng.uniform(1.2, 2.4) if eastern or rng.random() < 0.18 else 1
    rainbow = rng.random() < 0.05 and colours.lightness(body) > 0.7
    ring, upright_two = rng.random() < 0.04, eastern and rng.random() < 0.4
    six = (rng.uniform(0.58, 1.05), rng.uniform(0.95, 1.2)) if rng.random() < 0.75 else (1, 1)
    wear = rng.choice([0, 0.5], p=[0.8, 0.2])
    counts = (1, 6, 2, 5, 3, 4)
    decals = []
    for count in counts:
        size = min(radius * big_one, 0.5) if count == 1 else radius
        across, down = six if count == 6 else (rng.uniform(0.88, 1.08),) * 2
        places = [(0, -0.9), (0, 0.9)] if count == 2 and upright_two else PIPS[count]
        gap = np.full((SIDE, SIDE), 9, np.float32)
        cover = np.zeros((SIDE, SIDE), np.float32)
        for x, y in places:
            pip = np.hypot(_X - float(x * spread * across), _Y - float(y * spread * down)) / float(size)
            gap = np.minimum(gap, pip)
            cover = np.maximum(cover, _inside((pip - 1) * float(size)) * (1 - wear * rng.random()))
        if ring:
            cover *= 1 - _inside((abs(gap - 0.5) - 0.18) * size)
        colour = np.array([0.1, 0.1, 0.75]) if eastern and count in (1, 4) else ink
        height = -depth * size * np.clip(1 - gap**2, 0, 1)
        decal = decal_of(0.7 * colours.vivid(rng) if rainbow else colour, cover, height)
        decals.append(decal)
    return Design("pips", tuple(map(str, counts)), body, np.stack(decals))


def _diamond(x: Floats, width: float, height: float) -> NDArray[np.floating]:
    return np.asarray((abs(x) / width + abs(_Y) / height - 1) * width * height / np.hypot(width, height))


def moguls(rng: Rng) -> Design:
    bodies = [colours.white, colours.wood, colours.vivid, colours.black, colours.hsv]
    body = bodies[rng.choice(5, p=[0.55, 0.12, 0.1, 0.06, 0.17])](rng)
    if rng.random() < 0.12:
        body = colours.hsv(rng, saturation=(0, 0.4), value=(0.6, 0.95))
    # A maker would put a pale backing under a symbol that the body would swallow.
    dark = colours.lightness(body) < 0.42 or body[2] < 0.55 * body.max()
    backing = rng.choice(["outline", "plate", "disc"]) if dark or rng.random() < 0.1 else None
    size = rng.uniform(0.33, 0.7)
    tall = min(0.85, size * rng.uniform(1, 1.35))
    wide = tall * rng.choice([1, rng.uniform(0.55, 1)])
    twin_wide = rng.uniform(0.2, 0.42)
    twin_tall = min(0.8, twin_wide * rng.choice([1, rng.uniform(1, 2.3)], p=[0.35, 0.65]))
    apart = min(twin_wide * rng.uniform(0.85, 1.35), 0.88 - twin_wide)
    half, corner = size * rng.uniform(0.78, 1), rng.choice([0, rng.uniform(0, 0.12)])
    edge = np.maximum(abs(np.stack([_X, _Y])) - half + corner, 0)
    square = np.hypot(*edge) - corner if corner else np.maximum(abs(_X), abs(_Y)) - half
    ink = colours.black(rng)
    symbols = {
        "green": (np.hypot(_X, _Y) - size, colours.hsv(rng, (0.24, 0.44), (0.55, 1), (0.35, 0.8))),
        "blue": (square, colours.hsv(rng, (0.53, 0.67), (0.6, 1), (0.4, 0.9))),
        "black": (_diamond(_X, wide, tall), ink),
        "double": (_diamond(abs(_X) - apart, twin_wide, twin_tall), ink),
    }
    depth, pale = rng.choice([0, rng.uniform(0, 0.06)]), colours.white(rng)
    drawn = {}
    for face, (gap, colour) in symbols.items():
        cover = _inside(gap)
        height = -depth * cv2.GaussianBlur(cover, (5, 5), 0)
        if backing:
            plates = {"outline": gap - 0.09, "plate": np.maximum(abs(_X), abs(_Y)) - 0.86}
            colour = pale + cover[..., None] * (colour - pale)
            cover = np.maximum(cover, _inside(plates.get(backing, np.hypot(_X, _Y) - 0.92)))
        drawn[face] = decal_of(colour, cover, height)
    faces = tuple(str(face) for face in rng.permutation([*symbols, *rng.choice(list(symbols), 2)]))
    return Design("moguls", faces, body, np.stack([drawn[face] for face in faces]))


@cache
def glyph(number: int) -> Floats:
    rng = np.random.default_rng([7, number])
    canvas = np.zeros((192, 192), np.uint8)
    style = number % 5
    if style == 0:
        text = "".join(chr(n) for n in rng.integers(48, 123, rng.integers(1, 3)))
        cv2.putText(canvas, text, (10, 130), int(rng.integers(8)), 3.2, 255, int(rng.integers(6, 14)))
    elif style == 1:
        points = int(rng.integers(3, 9))
        angles = np.linspace(0, 2 * np.pi, 120, endpoint=False)
        wave = abs(np.sin(angles * points / 2)) ** between(rng, 0.5, 3)
        radii = 80 * (1 - rng.uniform(0.35, 0.75) * wave) * (1 + rng.uniform(0, 0.3) * np.sin(angles)) / 1.3
        outline = np.stack([np.cos(angles) * radii, np.sin(angles) * radii], axis=1) + 96
        cv2.fillPoly(canvas, [outline.astype(np.int32)], 255)
        cv2.circle(canvas, (96, 96), int(rng.choice([0, int(rng.integers(8, 25))])), 0, -1)
    else:
        for _ in range(rng.integers(2, 5)):
            corners = rng.integers(25, 167, (3, 2)).astype(np.int32)
            width = int(rng.integers(9, 24))
            match rng.integers(3):
                case 0:
                    cv2.polylines(canvas, [corners], False, 255, width)
                case 1:
                    cv2.fillPoly(canvas, [corners], 255)
                case _:
                    centre, radii = rng.integers(70, 122, 2).tolist(), rng.integers(15, 55, 2).tolist()
                    sweep = int(rng.choice([180, 270, 360]))
                    cv2.ellipse(canvas, centre, radii, rng.uniform(0, 360), 0, sweep, 255, width)
        if style == 2:
            canvas |= canvas[:, ::-1]
    x, y, width, height = cv2.boundingRect(canvas)
    side = max(width, height, 8) + 4
    middle = (x + width / 2, y + height / 2)
    return np.asarray(cv2.getRectSubPix(canvas, (side, side), middle) / 255, np.float32)


def glyphs(rng: Rng, numbers: Sequence[int]) -> Design:
    body, ink = body_and_ink(rng)
    side = 2 * int(SIDE * rng.uniform(0.27, 0.41))
    depth = rng.choice([0, rng.uniform(0, 0.05)])
    decals = []
    for number in numbers:
        small = cv2.resize(glyph(number), (side, side), interpolation=cv2.INTER_AREA)
        cover = np.pad(small, (SIDE - side) // 2).astype(np.float32)
        decals.append(decal_of(ink, cover, -depth * cv2.GaussianBlur(cover, (5, 5), 0)))
    return Design("glyphs", tuple(f"#{number}" for number in numbers), body, np.stack(decals))
