"""Things that share a table with dice and might pass for them: tiles, keys, chips, coins and dominoes."""

from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from dicetray_training.scenes import colours, decals
from dicetray_training.scenes.colours import Array, Rng, between
from dicetray_training.scenes.floors import words
from dicetray_training.scenes.geometry import DISC
from dicetray_training.scenes.scene import Scene
from dicetray_training.scenes.things import Solid, solid, yaw

CANVAS = 128
TOP = 4
"""The decal that lies on a solid's upper face."""


def _canvas() -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("L", (CANVAS, CANVAS))
    return image, ImageDraw.Draw(image)


def _write(pen: ImageDraw.ImageDraw, x: float, y: float, size: float, text: str, bold: int = 0) -> None:
    font = ImageFont.load_default(max(8, int(size * CANVAS)))
    pen.text((x * CANVAS, y * CANVAS), text, 255, font, "mm", stroke_width=bold)


def _dot(pen: ImageDraw.ImageDraw, x: float, y: float, across: float, down: float) -> None:
    pen.ellipse([CANVAS * side for side in (x - across, y - down, x + across, y + down)], 255)


def _printed(scene: Scene, image: Image.Image, ink: Array, depth: float = 0) -> int:
    """Adds the drawing to the scene as the marking of a top face, sunk by `depth`."""
    small = cv2.resize(np.asarray(image), (decals.SIDE, decals.SIDE), interpolation=cv2.INTER_AREA)
    cover = np.asarray(small / 255, np.float32)
    faces = np.zeros((6, decals.SIDE, decals.SIDE, 6), np.float32)
    faces[TOP] = decals.decal_of(ink, cover, -depth * cv2.GaussianBlur(cover, (5, 5), 0))
    return scene.add_decals(faces)


def _finish(rng: Rng) -> dict[str, Any]:
    return {"gloss": between(rng, 0.1, 1.6), "polish": between(rng, 10, 300)}


def _letters(rng: Rng, scene: Scene, ink: Array, size: float, middle: Array, valued: bool) -> list[int]:
    looks, bold, depth = [], int(rng.integers(4) * size / 0.6), rng.choice([0, 0.03])
    for _ in range(7):
        image, pen = _canvas()
        _write(pen, middle[0], middle[1], size, words(rng, 1).upper(), bold)
        if valued:
            _write(pen, 0.84, 0.8, 0.22, str(rng.integers(1, 11)))
        looks.append(_printed(scene, image, ink, depth))
    return looks


def _tiles(rng: Rng, scene: Scene) -> list[Solid]:
    """Letter tiles, in words that cross or lying loose."""
    body, ink = decals.body_and_ink(rng)
    if rng.random() < 0.6:
        body, ink = colours.hsv(rng, (0.06, 0.14), (0.05, 0.55), (0.6, 0.95)), colours.black(rng)
    half = between(rng, 7, 12) * np.array([1, rng.choice([1, 1.1, 1.35]), rng.uniform(0.15, 0.28)])
    looks = _letters(rng, scene, ink, rng.uniform(0.5, 0.85), rng.normal(0.48, 0.02, 2), rng.random() < 0.7)
    loose, finish, bevel = rng.random() < 0.35, _finish(rng), rng.uniform(0.3, 1)
    pitch = 2 * half[:2] * (1.7 if loose else rng.uniform(1.01, 1.2))
    cells = {(n - 3, 0) for n in range(rng.integers(2, 8))} | {(0, n - 2) for n in range(rng.integers(7))}
    cells |= {(int(x), int(y)) for x, y in rng.integers(-3, 3, (rng.integers(6), 2))}
    return [
        solid(
            (*pitch * cell, half[2]),
            half,
            body * rng.uniform(0.88, 1),
            bevel,
            axes=yaw(rng.normal(0, 2 if loose else 0.03)),
            look=rng.choice(looks),
            **finish,
        )
        for cell in sorted(cells)
    ]


def _patches(rng: Rng, scene: Scene) -> list[Solid]:
    """Coloured patches of small print or icons on a sheet: a game's board, a packet or a screen."""
    half, finish = between(rng, 6, 13), _finish(rng)
    across, down = rng.integers(1, 6, 2).tolist()
    pitch, paper = 2 * half * rng.uniform(1, 1.3), colours.white(rng) * rng.uniform(0.5, 1)
    paper = paper if rng.random() < 0.6 else colours.paint(rng)
    plain = paper * rng.uniform(0.5, 1)
    designs = [(colours.hsv(rng, (0, 1), (0.1, 1), (0.45, 1)), _small_print(rng)) for _ in range(3)]
    looks = [
        (colour, _printed(scene, image, colour * rng.uniform(0, 0.6) if rng.random() < 0.7 else paper))
        for colour, image in designs
    ]
    things = [solid((0, 0, 0.1), (pitch * (across + 1) / 2, pitch * (down + 1) / 2, 0.1), paper, 0.05)]
    for x, y in np.ndindex(across, down):
        colour, look = looks[rng.integers(3)] if rng.random() < 0.45 or x + y == 0 else (plain, -1)
        place = pitch * (x - (across - 1) / 2), pitch * (y - (down - 1) / 2), 0.22
        things.append(solid(place, (half, half, 0.04), colour, 0.02, look=look, **finish))
    return things


def _small_print(rng: Rng) -> Image.Image:
    image, pen = _canvas()
    lines = int(rng.choice([0, 1, 2, 3, 3, 3, 4]))
    if lines == 0:
        corners = int(rng.choice([3, 4, 5, 8]))
        angles = np.arange(2 * corners) * np.pi / corners
        reach = CANVAS * rng.uniform(0.2, 0.45) * np.resize([1, rng.uniform(0.3, 0.7)], 2 * corners)
        pen.polygon((CANVAS / 2 + reach * np.array([np.sin(angles), np.cos(angles)])).T.ravel().tolist(), 255)
    size, step = rng.uniform(0.14, 0.26), rng.uniform(0.17, 0.26)
    for line in range(lines):
        text = (words(rng, 6) * 6)[: int(rng.uniform(0.6, 1.25) / size)].upper()
        _write(pen, 0.5, 0.5 + step * (line - (lines - 1) / 2), size, text, int(rng.integers(2)))
    return image


def _keys(rng: Rng, scene: Scene) -> list[Solid]:
    """Part of a keyboard, a calculator or a remote control."""
    dark = rng.random() < 0.65
    body, ink = (colours.black(rng), colours.white(rng))[:: 1 if dark else -1]
    middle = rng.choice([0.5, 0.3]) + rng.normal(0, 0.02, 2)
    looks = [*_letters(rng, scene, ink, rng.uniform(0.25, 0.55), middle, valued=False), -1]
    half = between(rng, 5, 9) * np.array([1, rng.uniform(0.75, 1.05), rng.uniform(0.2, 0.55)])
    across, down, stagger = int(rng.integers(3, 7)), int(rng.integers(2, 5)), rng.choice([0, 0.4])
    pitch, finish = 2 * half[0] * rng.uniform(1.08, 1.45), _finish(rng)
    bevel, base = half[2] * rng.uniform(0.3, 1), body * 0.6 if rng.random() < 0.5 else colours.paint(rng)
    places = [(x - across / 2 + stagger * (y % 2), y - down / 2) for x in range(across) for y in range(down)]
    case = solid((0, 0, 1), (pitch * (across / 2 + 0.8), pitch * (down / 2 + 0.8), 1), base, 0.9)
    return [case] + [
        solid((x * pitch, y * pitch, 2 + half[2]), half, body, bevel, look=rng.choice(looks), **finish)
        for x, y in places
    ]


def _discs(rng: Rng, half: tuple[float, float, float], body: Array, **more: Any) -> list[Solid]:
    """A few alike, side by side."""
    places = rng.permutation(9)[: rng.integers(1, 6)]
    pitch = 2 * half[0] * rng.uniform(1, 1.6)
    return [
        solid((n % 3 * pitch, n // 3 * pitch, half[2]), half, body, 0.6, shape=DISC, axes=yaw(n), **more)
        for n in places
    ]


def _chips(rng: Rng, scene: Scene) -> list[Solid]:
    """Poker chips, with marks round the rim."""
    (body, ink), (image, pen) = decals.body_and_ink(rng), _canvas()
    marks, width = int(rng.choice([4, 6, 8])), int(rng.integers(8, 22))
    for angle in np.arange(marks) * 360 / marks:
        pen.arc((0, 0, CANVAS, CANVAS), angle, angle + 150 / marks, 255, width)
    pen.ellipse((30, 30, CANVAS - 30, CANVAS - 30), None, 255, int(rng.integers(5)))
    _write(pen, 0.5, 0.5, 0.3, str(rng.choice([1, 5, 10, 25, 100])), 1)
    radius = between(rng, 11, 20)
    half = radius, radius, 1.6 * int(rng.choice([1, 1, 4]))
    return _discs(rng, half, body, look=_printed(scene, image, ink), **_finish(rng))


def _coins(rng: Rng, scene: Scene) -> list[Solid]:
    image, pen = _canvas()
    pen.ellipse((2, 2, CANVAS - 2, CANVAS - 2), None, 255, int(rng.choice([5, 5, 24])))
    _write(pen, rng.uniform(0.4, 0.55), 0.48, rng.uniform(0.35, 0.7), words(rng, 2), 2)
    for angle in rng.uniform(0, 7, rng.integers(12)):
        _dot(pen, 0.5 + 0.38 * np.cos(angle), 0.5 + 0.38 * np.sin(angle), 0.025, 0.025)
    metal, radius = colours.hsv(rng, (0.03, 0.15), (0, 0.7), (0.4, 0.95)), between(rng, 8, 14)
    look = _printed(scene, image, metal * rng.uniform(0.6, 1.1), -0.04)
    finish = {"metal": rng.uniform(0.3, 1), "gloss": rng.uniform(1, 4), "polish": between(rng, 6, 60)}
    return _discs(rng, (radius, radius, 1), metal, look=look, **finish)


def _buttons(rng: Rng, scene: Scene) -> list[Solid]:
    """Shirt buttons and washers, whose holes lie closer together than pips do."""
    image, pen = _canvas()
    holes = int(rng.choice([1, 2, 4]))
    for x, y in decals.PIPS[holes]:
        _dot(pen, 0.5 + 0.11 * x, 0.5 + 0.11 * y, *[0.2 if holes == 1 else 0.06] * 2)
    radius, look = between(rng, 6, 14), _printed(scene, image, colours.black(rng), 0.08)
    return _discs(rng, (radius, radius, 1.2), colours.paint(rng), look=look, **_finish(rng))


def _dominoes(rng: Rng, scene: Scene) -> list[Solid]:
    (body, ink), finish = decals.body_and_ink(rng), _finish(rng)
    half, radius, dominoes = between(rng, 10, 14) * np.array([2, 1, 0.3]), rng.uniform(0.07, 0.1), []
    for number in range(rng.integers(1, 4)):
        image, pen = _canvas()
        pen.line([(CANVAS / 2, 10), (CANVAS / 2, CANVAS - 10)], 255, 3)
        for middle in (0.25, 0.75):
            for x, y in decals.PIPS.get(int(rng.integers(7)), []):
                _dot(pen, middle + 0.13 * y, 0.5 + 0.26 * x, radius / 2, radius)
        place = number * 2.05 * half[0], rng.normal(0, 8), half[2]
        dominoes.append(solid(place, half, body, 1.2, look=_printed(scene, image, ink), **finish))
    return dominoes


def _gadget(rng: Rng, scene: Scene) -> list[Solid]:
    """A plug, an eraser or a small packet: an oblong with print or slots."""
    (body, ink), (image, pen) = decals.body_and_ink(rng), _canvas()
    for x, y in rng.uniform(0.2, 0.8, (rng.integers(1, 4), 2)):
        if rng.random() < 0.5:
            _write(pen, x, y, between(rng, 0.15, 0.5), words(rng, 4))
        else:
            for side in (-0.22, 0.14):
                pen.rectangle([CANVAS * at for at in (x, 0.5 + side, x + 0.08, 0.62 + side)], 255)
    size = between(rng, 5, 14)
    half = size * between(rng, 1.4, 3), size, size * rng.uniform(0.2, 0.6)
    return [solid((0, 0, half[2]), half, body, 0.8, look=_printed(scene, image, ink), **_finish(rng))]


def _oddment(rng: Rng, scene: Scene) -> list[Solid]:
    """A pen or cable, a marble or pebble, a cap, or a box."""
    more = _finish(rng) | {"mottle": rng.random() * (rng.random() < 0.4), "grain": between(rng, 0.1, 1)}
    more["stain"] = colours.hsv(rng) ** 2
    size = between(rng, 5, 22)
    match rng.integers(4):
        case 0:
            half, bevel = (between(rng, 20, 150), size / 3, size / 3), size / 3
        case 1:
            half, bevel = (size * between(rng, 1, 1.8), size, size), size
        case 2:
            half, bevel = (size, size, size * between(rng, 0.3, 1.5)), size * rng.uniform(0.05, 0.3)
            more["shape"] = DISC
        case _:
            half, bevel = (size * between(rng, 1.8, 5), size * between(rng, 0.6, 3), between(rng, 2, 9)), 1.4
    return [solid((0, 0, half[2]), half, colours.paint(rng), bevel, **more)]


SHARES: dict[Callable[[Rng, Scene], list[Solid]], float] = {
    _tiles: 0.17,
    _patches: 0.22,
    _keys: 0.08,
    _chips: 0.05,
    _coins: 0.07,
    _buttons: 0.04,
    _dominoes: 0.05,
    _gadget: 0.1,
    _oddment: 0.22,
}


def group(rng: Rng, scene: Scene, place: Array) -> list[Solid]:
    """Some things of one sort, lying round a place on the floor."""
    return moved(rng, list(SHARES)[rng.choice(len(SHARES), p=list(SHARES.values()))](rng, scene), place)


def moved(rng: Rng, things: list[Solid], place: Array) -> list[Solid]:
    """From round the origin to round a place, turned any way."""
    turn = yaw(rng.uniform(0, 7))
    for thing in things:
        thing["centre"], thing["axes"] = place + turn @ thing["centre"], thing["axes"] @ turn.T
    return things
