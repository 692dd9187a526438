"""The dice that strangers own: numerals, logos, symbols, ornaments, odd pips and other shapes."""

from dataclasses import replace
from typing import Any

import cv2
import numpy as np

from dicetray_training.scenes import colours, decals, floors, polyhedra, things
from dicetray_training.scenes.colours import Array, Rng, between
from dicetray_training.scenes.decals import GLYPHS, PIPS, SIDE, Design, decal_of
from dicetray_training.scenes.geometry import FAR, POLYHEDRON, Floats
from dicetray_training.scenes.lettering import ICON_CODES, Fonts, mask_of, stamped
from dicetray_training.scenes.scene import Scene
from dicetray_training.scenes.things import Piece

LETTERS = (*"ACDEFHJKMNPQRTUWXY078?+", "10", "12", "16", "20", "32", "64")
"""Those that no typeface lets pass for a numeral from 1 to 6."""
SYMBOLS = GLYPHS + len(ICON_CODES) + len(LETTERS)
"""Each has a number, and a face that shows one is named like "#12"."""
LOGO = "#"
"""The name of a face whose symbol is made up afresh, and has no number."""
COUNTS = (1, 6, 2, 5, 3, 4)
_Y, _X = (np.mgrid[:SIDE, :SIDE] / (SIDE - 1) * 2 - 1).astype(np.float32)


def _engraved(ink: Array, cover: Floats, depth: float) -> Floats:
    return decal_of(ink, cover, -depth * cv2.GaussianBlur(cover, (5, 5), 0))


def _depth(rng: Rng) -> float:
    return rng.uniform(0, 0.06) * (rng.random() < 0.7)


def _band(distance: Floats, at: float, width: float) -> Floats:
    return np.asarray(np.clip(0.5 + (width - abs(distance - at)) * SIDE / 2, 0, 1), np.float32)


def _frame(rng: Rng) -> Floats:
    distance = [np.maximum(abs(_X), abs(_Y)), np.hypot(_X, _Y), (_X**4 + _Y**4) ** 0.25][rng.integers(3)]
    return _band(distance, rng.uniform(0.76, 0.9), rng.uniform(0.015, 0.06))


def _ornament(rng: Rng, fonts: Fonts) -> Floats:
    """Scrolls, leaves or hatching that fill a face."""
    if rng.random() < 0.5:
        cells = int(rng.integers(6, 16))
        waves = cv2.resize(
            rng.random((cells, cells), np.float32), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC
        )
        filling = _band(np.asarray(waves / 4, np.float32), rng.uniform(0.1, 0.18), rng.uniform(0.012, 0.04))
    else:
        places = rng.uniform(-0.4, 0.4, (rng.integers(3, 9), 2)).tolist()
        icon, size = fonts.any_icon(rng), rng.uniform(0.14, 0.32)
        filling = np.max([stamped(icon, SIDE, size, at, turn=rng.uniform(0, 7)) for at in places], axis=0)
    if rng.random() < 0.6:
        filling = np.maximum(filling[:, ::-1], filling) if rng.random() < 0.5 else filling
        filling[SIDE // 2 :] = filling[SIDE // 2 - 1 :: -1, ::-1]
    return np.asarray(filling * (np.maximum(abs(_X), abs(_Y)) < 0.84), np.float32)


def _logo(rng: Rng, fonts: Fonts) -> Floats:
    """A maker's or a club's: an icon, a few words, or both."""
    typeface, lines = fonts.any_typeface(rng), int(rng.choice(4, p=[0.35, 0.25, 0.25, 0.15]))
    layers = [_frame(rng)] if rng.random() < 0.25 else []
    if has_icon := lines == 0 or (lines < 3 and rng.random() < 0.6):
        icon = fonts.any_icon(rng)
        size = rng.uniform(0.5, 0.8) * (0.7 if lines else 1) * min(1, icon.shape[0] / icon.shape[1])
        layers.append(stamped(icon, SIDE, size, (0, -0.1 * (lines == 1))))
    turn = np.pi / 4 * (not has_icon and rng.random() < 0.3)
    for line in range(lines):
        word = mask_of((floors.words(rng, 8) * 3)[: rng.integers(3, 9)], typeface)
        down = (0.3, -0.3)[line] if has_icon else 0.25 * (line - (lines - 1) / 2)
        height = min(0.3, rng.uniform(0.6, 0.85) * word.shape[0] / word.shape[1])
        layers.append(stamped(word, SIDE, height, (down * np.sin(turn), down * np.cos(turn)), turn=turn))
    return np.asarray(np.max(layers, axis=0), np.float32)


def _numerals(rng: Rng, fonts: Fonts, texts: list[str], height: float) -> list[Floats]:
    typeface, wide, weight = fonts.any_typeface(rng), between(rng, 0.8, 1.25), rng.uniform(-0.12, 0.3)
    six = rng.choice(["plain", "line", "dot"], p=[0.35, 0.35, 0.3])
    bare_one, turn = rng.random() < 0.15, np.pi / 4 * (rng.random() < 0.08)
    masks = []
    for text in texts:
        mask = mask_of("l", None) if text == "1" and bare_one else mask_of(text, typeface)
        mask = np.clip(0.5 + 3 * (cv2.GaussianBlur(mask, (0, 0), 2) - 0.45 + weight), 0, 1)
        grown = 1.0
        if text in ("6", "9") and six != "plain":
            down, across = mask.shape
            mask = np.pad(mask, ((10, 10), (0, 0)) if six == "line" else ((0, 0), (10, 10)))
            if six == "line":
                cv2.line(mask, (6, down + 13), (across - 6, down + 13), 1, 5)
            else:
                cv2.circle(mask, (across + 12, down - 8), 5, 1, cv2.FILLED)
            grown = len(mask) / down
        tall = min(0.92, height * grown * min(1, 1.25 * mask.shape[0] / mask.shape[1] / wide))
        masks.append(stamped(mask, SIDE, tall, tuple(rng.normal(0, 0.012, 2)), wide, turn))
    return masks


def _decorated(rng: Rng, fonts: Fonts, marks: list[Floats]) -> list[Floats]:
    """In a frame, among ornaments, or left standing in a painted panel."""
    style = rng.choice(["frame", "ornate", "panel", "ornate panel"], p=[0.3, 0.3, 0.15, 0.25])
    frame = _frame(rng) * (style == "frame" or rng.random() < 0.5)
    filling = _ornament(rng, fonts) * ("ornate" in style)
    gap = np.ones((int(rng.integers(4, 10)),) * 2)
    clear = np.hypot(_X, _Y) < rng.uniform(0.4, 0.6) * (rng.random() < 0.4)
    drawn = [np.maximum(mark, filling * ~clear * (1 - cv2.dilate(mark, gap))) for mark in marks]
    if "panel" not in style:
        return [np.maximum(each, frame) for each in drawn]
    is_round = style == "panel" and rng.random() < 0.5
    panel = _band(np.hypot(_X, _Y) if is_round else np.maximum(abs(_X), abs(_Y)), 0, rng.uniform(0.74, 0.86))
    return [panel * (1 - each) for each in drawn]


def numerals(rng: Rng, fonts: Fonts, translucent: bool) -> Design:
    (body, ink), plain = decals.body_and_ink(rng, translucent), rng.random() < 0.72
    faces = [str(count) for count in COUNTS]
    marks = _numerals(rng, fonts, faces, rng.uniform(0.42, 0.85) if plain else rng.uniform(0.42, 0.66))
    marks, depth = marks if plain else _decorated(rng, fonts, marks), _depth(rng)
    return Design("numerals", tuple(faces), body, np.stack([_engraved(ink, mark, depth) for mark in marks]))


def symbols(rng: Rng, fonts: Fonts) -> Design:
    (body, ink), depth, typeface = decals.body_and_ink(rng), _depth(rng), fonts.any_typeface(rng)
    size, many_inks = rng.uniform(0.5, 0.85), rng.random() < 0.2 and colours.lightness(body) > 0.6
    faces, drawn = [], []
    for family in rng.choice(3, 6, p=[0.25, 0.6, 0.15] if fonts.icons else [0.7, 0, 0.3]):
        if family == 0:  # Every fifth glyph is a character, and may be a numeral.
            number = int(5 * rng.integers(GLYPHS // 5) + rng.integers(1, 5))
            mask = decals.glyph(number)
        elif family == 1:
            icon = str(rng.choice(list(fonts.icons)))
            number, mask = GLYPHS + ICON_CODES.index(ord(icon)), mask_of(icon, fonts.icon_file)
        else:
            letter = int(rng.integers(len(LETTERS)))
            number, mask = SYMBOLS - 1 - letter, mask_of(LETTERS[letter], typeface)
        cover = stamped(mask, SIDE, size * min(1, mask.shape[0] / mask.shape[1]))
        faces.append(f"#{number}")
        drawn.append(_engraved(0.7 * colours.vivid(rng) if many_inks else ink, cover, depth))
    return Design("symbols", tuple(faces), body, np.stack(drawn))


def _shaped_pips(rng: Rng, fonts: Fonts) -> Design:
    """Hearts, stars or squares, laid out as pips are. One alone is only a symbol."""
    (body, ink), spread, depth = decals.body_and_ink(rng), rng.uniform(0.23, 0.29), _depth(rng)
    shape = fonts.any_icon(rng) if rng.random() < 0.7 else np.pad(np.ones((20, 20), np.float32), 3)
    size = spread * rng.uniform(0.75, 0.98) * min(1, shape.shape[0] / shape.shape[1])
    covers = [
        np.max([stamped(shape, SIDE, size, (spread * y, spread * x)) for x, y in PIPS[count]], axis=0)
        for count in COUNTS
    ]
    faces = (LOGO, *map(str, COUNTS[1:]))
    return Design("pips", faces, body, np.stack([_engraved(ink, cover, depth) for cover in covers]))


def _under(design: Design, ink: Any, cover: Floats, face: int | slice = slice(None)) -> None:
    """Paints a layer beneath the marks that are there."""
    layers = design.decals[face]
    own, below = layers[..., 3:4].copy(), cover[..., None] * (1 - layers[..., 3:4])
    layers[..., :3] = (own * layers[..., :3] + below * np.square(ink)) / np.maximum(own + below, 1e-4)
    layers[..., 3:4] = own + below


def _with_small_print(rng: Rng, fonts: Fonts, design: Design) -> None:
    """A casino prints its name and a serial number between the pips."""
    ink, typeface = colours.white(rng) if rng.random() < 0.6 else colours.paint(rng), fonts.any_typeface(rng)
    places: dict[str, list[tuple[float, float, float]]] = {
        "1": [(0, -0.3, 0), (0, 0.3, 0)],
        "2": [(0, 0, np.pi / 4)],
        "6": [(0, 0, 0)],
        "4": [(0, 0, 0)],
    }
    for face, lines in places.items():
        for x, y, turn in lines if rng.random() < 0.7 else ():
            word = mask_of((floors.words(rng, 8) * 4)[: rng.integers(4, 9)], typeface)
            height = min(0.15, rng.uniform(0.5, 0.8) * word.shape[0] / word.shape[1])
            _under(design, ink, stamped(word, SIDE, height, (x, y), turn=turn), design.faces.index(face))


def _with_a_texture(rng: Rng, design: Design) -> None:
    """Wood grain, speckles, glitter or the swirl of pearl."""
    style = str(rng.choice(["wood", "felt", "flecks", "weave"], p=[0.4, 0.3, 0.25, 0.05]))
    pattern, side = floors.pattern(style, int(rng.integers(floors.VARIANTS))), int(between(rng, 30, 300))
    tint = np.clip(
        design.body * between(rng, 0.4, 2) + rng.uniform(-0.1, 0.25) + rng.normal(0, 0.07, 3), 0, 1
    )
    strength = rng.uniform(0.3, 0.9) / 255
    for face in range(6):
        top, left = rng.integers(floors.SIDE - side, size=2)
        patch = cv2.resize(pattern[top : top + side, left : left + side, 0], (SIDE, SIDE))
        _under(design, tint, np.asarray(strength * patch, np.float32), face)


def _with_a_logo(rng: Rng, fonts: Fonts, design: Design) -> Design:
    face, cover = int(rng.integers(2)), design.decals[2, ..., 3]
    own = np.sqrt(design.decals[2, ..., :3].reshape(-1, 3)[cover.argmax()])
    design.decals[face] = _engraved(own, _logo(rng, fonts), _depth(rng))
    return replace(design, faces=(*design.faces[:face], LOGO, *design.faces[face + 1 :]))


def _refinish(rng: Rng, piece: Piece) -> None:
    """Two colours swirled together, metal, or speckles."""
    body, style = piece.solid, rng.integers(3)
    if style == 0:
        other = np.sqrt(body["colour"]) + rng.normal(0, 0.22, 3)
        body["stain"], body["mottle"], body["grain"] = other.clip(0, 1) ** 2, 1, between(rng, 0.05, 0.3)
    elif style == 1:
        body["mottle"], body["grain"] = rng.uniform(0.5, 1), between(rng, 0.8, 2.5)
    else:
        body["gloss"], body["polish"] = rng.uniform(1.2, 3), between(rng, 8, 60)


def _polyhedron(rng: Rng, fonts: Fonts, scene: Scene, edge: float, clear: float) -> Piece:
    shape, (body, ink) = int(rng.integers(5)), decals.body_and_ink(rng, clear > 0)
    count = int(polyhedra.COUNTS[shape])
    tens = "0" * (count == 10 and rng.random() < 0.3)
    marks = _numerals(
        rng, fonts, [f"{n}{tens}" for n in rng.integers(count, size=6) + 1], rng.uniform(0.5, 0.8)
    )
    if count == 4:  # It has a numeral in each corner.
        turns = np.arange(3) * 2 * np.pi / 3
        corners = [((-0.21 * np.sin(turn), -0.21 * np.cos(turn)), turn) for turn in turns]
        marks = [
            np.max(
                [stamped(marks[face - n], SIDE, 0.42, at, turn=turn) for n, (at, turn) in enumerate(corners)],
                0,
            )
            for face in range(6)
        ]
    marks, depth = _decorated(rng, fonts, marks) if rng.random() < 0.15 else marks, _depth(rng)
    design = Design(
        "polyhedra", ("",) * count, body, np.stack([_engraved(ink, mark, depth) for mark in marks])
    )
    piece = things.die(rng, design, scene.add_decals(design.decals), edge, clear)
    radius, solid = edge / polyhedra.CUBES_EDGE[shape], piece.solid
    solid["shape"], solid["half"], solid["reach"] = POLYHEDRON + shape, radius, radius
    solid["bevel"], solid["ball"] = radius * between(rng, 0.02, 0.14), FAR
    piece.normals, piece.outline = -polyhedra.FRAMES[shape, :count, 0], radius * polyhedra.CORNERS[shape]
    return piece


def strangers_die(rng: Rng, fonts: Fonts, scene: Scene, edge: float, family: str) -> Piece:
    """`family` is "pips", "numerals", "symbols" or "polyhedra"."""
    clear = rng.uniform(0.4, 1) * (family != "symbols" and rng.random() < 0.22)
    if family == "polyhedra":
        piece = _polyhedron(rng, fonts, scene, edge, clear)
    else:
        if family == "pips":
            design = (
                _shaped_pips(rng, fonts) if not clear and rng.random() < 0.06 else decals.pips(rng, clear > 0)
            )
        else:
            design = symbols(rng, fonts) if family == "symbols" else numerals(rng, fonts, clear > 0)
        is_casino = family == "pips" and LOGO not in design.faces and rng.random() < (0.5 if clear else 0.04)
        if is_casino:
            _with_small_print(rng, fonts, design)
        elif family != "symbols" and rng.random() < 0.2:
            design = _with_a_logo(rng, fonts, design)
        if not is_casino and rng.random() < 0.25:
            _with_a_texture(rng, design)
        piece = things.die(rng, design, scene.add_decals(design.decals), edge, clear)
        if is_casino:
            piece.solid["bevel"], piece.solid["ball"] = edge * between(rng, 0.01, 0.03), FAR
        elif family == "numerals" and rng.random() < 0.6:
            piece.solid["bevel"], piece.solid["ball"] = edge * between(rng, 0.02, 0.12), FAR
        elif family == "pips" and rng.random() < 0.05:  # It is nearly a ball.
            piece.solid["ball"] = edge / 2 * rng.uniform(1.15, 1.3)
    if rng.random() < 0.22:
        _refinish(rng, piece)
    return piece
