"""Busy printed grounds in full colour: magazines, maps, tablecloths and scoresheets."""

import cv2
import numpy as np
from PIL import Image, ImageDraw

from dicetray_training.scenes import colours, floors
from dicetray_training.scenes.colours import Rng, between
from dicetray_training.scenes.floors import SIDE, Pattern
from dicetray_training.scenes.lettering import Fonts, font_of


def _paint(rng: Rng) -> tuple[int, ...]:
    return tuple(int(255 * level) for level in colours.paint(rng))


def _dead_leaves(rng: Rng, pen: ImageDraw.ImageDraw) -> None:
    """Overlapping shapes of all sizes have the statistics of natural pictures (Lee and others, 2001)."""
    palette = [_paint(rng) for _ in range(int(between(rng, 2, 30)))]
    round_share, least = rng.random(), between(rng, 2, 12)
    for _ in range(int(between(rng, 60, 2500))):
        (x, y), size = rng.uniform(0, SIDE, 2).tolist(), min(least / (rng.random() + 1e-3) ** 0.6, 150)
        colour = tuple(int(level * rng.uniform(0.8, 1)) for level in palette[rng.integers(len(palette))])
        if rng.random() < round_share:
            pen.ellipse((x - size, y - size, x + size, y + size * between(rng, 0.5, 2)), colour)
        else:
            pen.regular_polygon((x, y, size), int(rng.choice([3, 4, 4, 6])), rng.uniform(0, 90), colour)


def _headlines(rng: Rng, pen: ImageDraw.ImageDraw, fonts: Fonts) -> None:
    for _ in range(rng.integers(2, 14)):
        (x, y), size = rng.uniform(-40, SIDE, 2).tolist(), int(between(rng, 9, 110))
        text = "\n".join(floors.words(rng, 14) for _ in range(int(between(rng, 1, 300 / size + 1))))
        font = font_of(fonts.any_typeface(rng), size)
        if rng.random() < 0.4:
            pen.rectangle(pen.textbbox((x, y), text, font, stroke_width=size // 4), _paint(rng))
        pen.text((x, y), text, _paint(rng), font)


def _repeat(rng: Rng, pen: ImageDraw.ImageDraw, fonts: Fonts) -> None:
    """A motif in rows, as on cloth or wrapping paper."""
    pitch = int(between(rng, 16, 110))
    motifs = [(str(rng.choice(list(fonts.icons))), _paint(rng)) for _ in range(rng.integers(1, 5))]
    font, stray = font_of(fonts.icon_file, int(pitch * rng.uniform(0.4, 1.1))), rng.choice([0, 0.2]) * pitch
    for row, y in enumerate(range(0, SIDE, pitch)):
        for x in range(row % 2 * pitch // 2, SIDE, pitch):
            icon, colour = motifs[rng.integers(len(motifs))]
            pen.text((x + rng.normal(0, stray), y + rng.normal(0, stray)), icon, colour, font, "mm")


def _numbers(rng: Rng, pen: ImageDraw.ImageDraw, fonts: Fonts) -> None:
    """A sudoku, a scoresheet or a calendar."""
    pitch, ink, filled = int(between(rng, 18, 90)), _paint(rng), rng.uniform(0.3, 1)
    font = font_of(fonts.any_typeface(rng), int(pitch * rng.uniform(0.45, 0.85)))
    shade, shaded = _paint(rng), rng.choice([0, 0.2, 0.5])
    for x, y in np.ndindex(SIDE // pitch + 1, SIDE // pitch + 1):
        cell = x * pitch, y * pitch, (x + 1) * pitch, (y + 1) * pitch
        pen.rectangle(cell, shade if rng.random() < shaded else None, ink, 1 + pitch // 40)
        if rng.random() < filled:
            pen.text(((x + 0.5) * pitch, (y + 0.5) * pitch), str(rng.integers(1, 11)), ink, font, "mm")


def poster(rng: Rng, fonts: Fonts) -> Pattern:
    image = Image.new("RGB", (SIDE, SIDE), _paint(rng))
    pen, style = ImageDraw.Draw(image), rng.choice(4, p=[0.3, 0.35, 0.23, 0.12])
    if style < 2:
        _dead_leaves(rng, pen)
    if style:
        (_headlines, _repeat, _numbers)[style - 1](rng, pen, fonts)
    grain = floors.pattern(str(rng.choice(["felt", "weave", "wood"])), int(rng.integers(floors.VARIANTS)))
    worn = np.asarray(image) * (1 - rng.uniform(0, 0.4) / 255 * grain[..., :1])
    return np.asarray(cv2.GaussianBlur(worn, (0, 0), rng.uniform(0.5, 1.2)), np.uint8)
