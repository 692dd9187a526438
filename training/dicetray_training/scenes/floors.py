"""What dice lie on: patterns whose three channels are coloured anew for each scene."""

from collections.abc import Callable
from functools import cache
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from dicetray_training.scenes import colours
from dicetray_training.scenes.colours import Array, Rng, between

SIDE = 512
Layer = NDArray[np.float32]
Pattern = NDArray[np.uint8]


def clouds(rng: Rng, across: int, down: int | None = None) -> Layer:
    grid = rng.random((down or across, across), dtype=np.float32)
    return np.asarray(cv2.resize(grid, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC), np.float32)


def _felt(rng: Rng) -> Layer:
    return 0.5 * clouds(rng, int(between(rng, 60, 500))) + 0.5 * clouds(rng, int(between(rng, 4, 200)))


def _wood(rng: Rng) -> Layer:
    rings = np.sin(clouds(rng, 2, int(rng.integers(3, 9))) * between(rng, 10, 90))
    fibres = clouds(rng, int(rng.integers(4, 30)), int(rng.integers(100, 400)))
    layer = np.asarray(0.2 + rng.uniform(0.05, 0.25) * rings + 0.6 * fibres, np.float32)
    if rng.random() < 0.4:
        layer[:: int(rng.integers(70, 250))] = 0
    return layer


def _weave(rng: Rng) -> Layer:
    y, x = np.mgrid[:SIDE, :SIDE] + between(rng, 0.5, 14) * np.stack([clouds(rng, 30), clouds(rng, 30)])
    pace = between(rng, 0.04, 1.3)
    a, b = np.sin(x * pace), np.sin(y * pace * between(rng, 0.5, 2))
    cloth = [a * b, (np.sign(a) + np.sign(b)) / 2, np.sign(a), np.sign(a * b), np.minimum(a, b)]
    return np.asarray(0.5 + 0.5 * cloth[rng.integers(len(cloth))], np.float32)


def _flecks(rng: Rng) -> Layer:
    cells = int(between(rng, 10, 200))
    layer = clouds(rng, cells, int(cells * between(rng, 0.5, 2)))
    return np.asarray(np.clip((layer - rng.uniform(0.4, 0.75)) * between(rng, 3, 20), 0, 1), np.float32)


def _dots(rng: Rng) -> Layer:
    layer = np.zeros((SIDE, SIDE), np.uint8)
    pitch, stray = between(rng, 7, 70), rng.choice([0, 0.1, 0.3])
    radius, stagger, kept = max(1, int(pitch * rng.uniform(0.1, 0.35))), rng.integers(2), between(rng, 0.3, 2)
    for row, y in enumerate(np.arange(0, SIDE, pitch)):
        for x in np.arange(row % 2 * stagger * pitch / 2, SIDE, pitch):
            if rng.random() < kept:
                dx, dy = rng.normal(0, stray * pitch, 2)
                cv2.circle(layer, (int(x + dx), int(y + dy)), radius, 255, -1, cv2.LINE_AA)
    return np.asarray(layer / 255, np.float32)


def _specks(rng: Rng) -> Layer:
    layer = np.zeros((SIDE, SIDE), np.uint8)
    for x, y, across, down, turn in rng.integers((0, 0, 1, 1, 0), (SIDE, SIDE, 4, 4, 180), (60, 5)).tolist():
        cv2.ellipse(layer, (x, y), (across, down), turn, 0, 360, int(rng.integers(40, 256)), -1, cv2.LINE_AA)
    return np.asarray(layer / 255, np.float32)


def _tweed(rng: Rng) -> Layer:
    """Loops of yarn in wavering rows, some light and some dark."""
    pace = between(rng, 0.15, 0.9)
    cells = int(SIDE * pace / 3)
    y, x = np.mgrid[:SIDE, :SIDE] + 1.5 / pace * np.stack([clouds(rng, cells // 3), clouds(rng, cells // 3)])
    loops = abs(np.sin(x * pace / 2) * np.sin(y * pace * rng.uniform(0.25, 0.5)))
    return np.asarray(loops * np.clip(rng.uniform(1, 4) * (clouds(rng, cells) - 0.3), 0, 1), np.float32)


def _ruled(rng: Rng) -> Layer:
    layer = np.zeros((SIDE, SIDE), np.float32)
    pitch = int(between(rng, 12, 130))
    for line in range(rng.integers(1, 4)):
        layer[line::pitch] = layer[:, line::pitch] = 1
    return layer


def _print(rng: Rng) -> Layer:
    layer = np.zeros((SIDE, SIDE), np.uint8)
    for _ in range(int(between(rng, 8, 150))):
        x, y = (int(n) for n in rng.integers(-30, SIDE, 2))
        size, ink = int(between(rng, 5, 110)), int(rng.choice([0, 255, 255, int(rng.integers(256))]))
        width = int(rng.choice([-1, -1, 1, 2, 4]))
        match rng.integers(4):
            case 0:
                text = "".join(chr(n) for n in rng.integers(40, 123, rng.integers(1, 14)))
                cv2.putText(layer, text, (x, y), int(rng.integers(5)), size / 45, ink, 1 + size // 40)
            case 1:
                cv2.circle(layer, (x, y), size // 2, ink, width, cv2.LINE_AA)
            case 2:
                cv2.rectangle(layer, (x, y), (x + size, y + int(size * between(rng, 0.2, 4))), ink, width)
            case _:
                points = (rng.normal(0, size, (4, 2)) + np.array([x, y])).astype(np.int32)
                cv2.polylines(layer, [points], False, ink, abs(width), cv2.LINE_AA)
    return np.asarray(layer / 255, np.float32)


def words(rng: Rng, most: int) -> str:
    alphabet = [ascii_uppercase, ascii_lowercase, digits, ascii_letters + "0oO:.,%*"][rng.integers(4)]
    return "".join(rng.choice(list(alphabet), rng.integers(1, most + 1)))


def _page(rng: Rng) -> Layer:
    """Lines of print, or the ruled columns of a scorepad."""
    page = Image.new("L", (SIDE, SIDE))
    pen, size = ImageDraw.Draw(page), int(between(rng, 9, 70))
    font, column = ImageFont.load_default(size), int(size * rng.uniform(1.5, 6))
    ruled, bold = rng.random() < 0.5, int(size > 25 and rng.random() < 0.4)
    for y in range(0, SIDE, int(size * rng.uniform(1.1, 1.7))):
        for x in range(0, SIDE, column):
            if rng.random() < 0.8:
                pen.text((x + 3, y), words(rng, 2 * column // size - 1), 255, font, stroke_width=bold)
            if ruled:
                pen.line([(x, SIDE), (x, y), (SIDE, y)], 200)
    return np.asarray(np.asarray(page, np.float32) / 255, np.float32)


def _board(rng: Rng) -> Layer:
    """The squares of a board game, some of them coloured and marked."""
    board = Image.new("L", (SIDE, SIDE), int(rng.choice([0, 255])))
    pen, pitch = ImageDraw.Draw(board), int(between(rng, 20, 80))
    side, plain = pitch * rng.uniform(0.8, 0.96), int(rng.integers(40, 215))
    lines = int(rng.integers(1, 4))
    font = ImageFont.load_default(int(pitch * 0.7 / lines))
    for y in range(0, SIDE, pitch):
        for x in range(0, SIDE, pitch):
            shade = int(rng.integers(256)) if rng.random() < 0.4 else plain
            pen.rounded_rectangle((x, y, x + side, y + side), pitch // 12, shade)
            if shade != plain:
                text = "\n".join(words(rng, 2 * lines - 1) for _ in range(lines))
                pen.text((x + side / 2, y + side / 2), text, 255 * (shade < 128), font, "mm", spacing=0)
    return np.asarray(np.asarray(board, np.float32) / 255, np.float32)


MAKERS: dict[str, Callable[[Rng], Layer]] = {
    "felt": _felt,
    "wood": _wood,
    "weave": _weave,
    "flecks": _flecks,
    "dots": _dots,
    "specks": _specks,
    "tweed": _tweed,
    "ruled": _ruled,
    "print": _print,
    "page": _page,
    "board": _board,
}
SHARES = (0.2, 0.15, 0.06, 0.08, 0.07, 0.08, 0.1, 0.03, 0.07, 0.08, 0.08)
VARIANTS = 60


@cache
def pattern(style: str, variant: int) -> Pattern:
    rng = np.random.default_rng([variant, *style.encode()])
    second = MAKERS[style](rng) if style == "print" else clouds(rng, int(between(rng, 3, 14)))
    layers = np.stack([MAKERS[style](rng), second, clouds(rng, int(between(rng, 120, 512)))], axis=-1)
    return np.asarray(np.clip(layers * 255, 0, 255), np.uint8)


def green_or_blue_felt(rng: Rng) -> tuple[Pattern, Array]:
    return _coloured(rng, "felt", colours.hsv(rng, (0.28, 0.66), (0.4, 0.9), (0.25, 0.7)))


def wood_or_cloth(rng: Rng) -> tuple[Pattern, Array]:
    if rng.random() < 0.5:
        return _coloured(rng, "wood", colours.wood(rng))
    return _coloured(rng, "felt", colours.paint(rng))


def random_floor(rng: Rng) -> tuple[Pattern, Array]:
    """A pattern, and the colouring that the tracer gives it."""
    style = str(rng.choice(list(MAKERS), p=SHARES))
    return _coloured(rng, style, colours.wood(rng) if style == "wood" else colours.paint(rng))


def _coloured(rng: Rng, style: str, base: Array) -> tuple[Pattern, Array]:
    second, grit = base * rng.uniform(0, 0.2), (base + 0.1) * between(rng, 0.02, 0.4)
    if style in ("felt", "wood") or rng.random() < 0.2:
        first = base * between(rng, 0.04, 0.9)
        base = base - first / 2
    else:
        first = colours.paint(rng) - base
    if style == "print":
        second = rng.normal(0, 0.3, 3)
    offset = base - grit / 2 - (style != "print") * second / 2
    return pattern(style, int(rng.integers(VARIANTS))), np.stack([offset, first, second, grit])
