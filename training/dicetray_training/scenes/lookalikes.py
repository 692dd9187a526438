"""More things that pass for dice, above all for dice with numerals. Only training lays these out."""

from collections.abc import Callable

import numpy as np

from dicetray_training.scenes import colours, decals, floors
from dicetray_training.scenes.colours import Array, Rng, between
from dicetray_training.scenes.geometry import DISC, Floats
from dicetray_training.scenes.lettering import Fonts, mask_of, stamped
from dicetray_training.scenes.scene import Scene
from dicetray_training.scenes.things import Solid, solid, yaw

SIDE = decals.SIDE
DOT = np.asarray(np.hypot(*np.mgrid[-1:1:32j, -1:1:32j]) < 0.97, np.float32)


def _printed(scene: Scene, cover: Floats, ink: Array) -> int:
    faces = np.zeros((6, SIDE, SIDE, 6), np.float32)
    faces[4] = decals.decal_of(ink, cover, np.zeros_like(cover))
    return scene.add_decals(faces)


def _finish(rng: Rng) -> dict[str, float]:
    return {"gloss": between(rng, 0.1, 1.6), "polish": between(rng, 10, 300)}


def _scattered(rng: Rng, pitch: float, most: int) -> Array:
    """Places on a grid, of which some are taken."""
    cells = rng.permutation(16)[: rng.integers(1, most + 1)]
    return np.asarray(pitch * (np.column_stack([cells % 4, cells // 4]) - 1.5))


def _keypad(rng: Rng, fonts: Fonts, scene: Scene) -> list[Solid]:
    """A keyboard, a calculator, a telephone or a remote control."""
    body, ink = (colours.black(rng), colours.white(rng))[:: 1 if rng.random() < 0.6 else -1]
    body, ink = decals.body_and_ink(rng) if rng.random() < 0.2 else (body, ink)
    typeface, size, is_numeric = fonts.any_typeface(rng), rng.uniform(0.2, 0.55), rng.random() < 0.45
    at = (0, 0) if size > 0.35 or rng.random() < 0.5 else (-0.18, -0.18)
    looks = []
    for key in rng.choice(
        list("0123456123456789.+=" if is_numeric else "QWERTYUIOPASDFGHJKLZXCVBNM:;,.1235"), 9
    ):
        mask = fonts.any_icon(rng) if rng.random() < 0.1 else mask_of(str(key), typeface)
        cover = stamped(mask, SIDE, size * min(1, len(mask) / 55), at)
        if size < 0.35 and rng.random() < 0.25:  # It has a second meaning.
            second = mask_of(str(rng.choice(list("!@#$%&*:.°"))), typeface)
            cover = np.maximum(cover, stamped(second, SIDE, size * len(second) / 65, (at[0], at[1] + 0.32)))
        looks.append(_printed(scene, cover, ink))
    half = between(rng, 5, 10) * np.array([1, rng.choice([1, rng.uniform(0.7, 1.1)]), rng.uniform(0.15, 0.7)])
    across, down = int(rng.integers(3, 5 if is_numeric else 9)), int(rng.integers(3, 6))
    pitch, finish = 2 * half[:2] * rng.uniform(1.06, 1.5), _finish(rng)
    stagger, bevel = 0 if is_numeric else rng.uniform(0.2, 0.5), half[2] * rng.uniform(0.2, 1)
    shape = {"shape": DISC} if rng.random() < 0.1 else {}
    base = body * rng.uniform(0.3, 1) if rng.random() < 0.5 else colours.paint(rng)
    keys = [solid((0, 0, 1), (*pitch * (across / 2 + 0.6, down / 2 + 0.4), 1), base, 0.9)]
    for x, y in np.ndindex(across, down):
        place = *pitch * (x - (across - 1) / 2 + stagger * (y % 2), y - (down - 1) / 2), 2 + half[2]
        keys.append(solid(place, half, body, bevel, look=rng.choice(looks), **finish, **shape))
    return keys


def _game_tiles(rng: Rng, fonts: Fonts, scene: Scene) -> list[Solid]:
    """Oblong tiles with a number, rings or a picture, as in rummy and mah-jong; or round counters."""
    body, typeface, style = colours.white(rng), fonts.any_typeface(rng), rng.integers(4)
    half = between(rng, 8, 13) * np.array([1, rng.uniform(1.3, 1.55), rng.uniform(0.2, 0.7)])
    more = _finish(rng)
    if style == 3:
        body, half, more = colours.paint(rng), half[0] * np.array([1, 1, 0.2]), {**more, "shape": DISC}
    tiles, loose = [], rng.random() < 0.5
    for x, y in _scattered(rng, 1, 8) * 2.05 * (1.25 * half[1] if loose else half[:2]):
        wide = half[1] / half[0]
        if style == 1:
            places = decals.PIPS[int(rng.integers(1, 7))]
            ring = DOT - np.pad(DOT[::2, ::2], 8) * rng.random()
            cover = np.max([stamped(ring, SIDE, 0.24, (0.22 * b, 0.28 * a), wide) for a, b in places], axis=0)
        else:
            mask = fonts.any_icon(rng) if style == 2 else mask_of(str(rng.integers(1, 14)), typeface)
            cover = stamped(mask, SIDE, rng.uniform(0.3, 0.45), (0, -0.17 * (style == 0)), wide)
        look = _printed(scene, cover, colours.vivid(rng) * rng.uniform(0.1, 0.9))
        turn = yaw(rng.normal(0, 2 if loose else 0.02))
        tiles.append(solid((x, y, half[2]), half, body, 1, axes=turn, look=look, **more))
    return tiles


def _dominoes(rng: Rng, fonts: Fonts, scene: Scene) -> list[Solid]:
    """In a line of play or side by side. Each half is a die's face, but for the bar across the middle."""
    body, ink = (colours.white(rng), colours.black(rng))[:: 1 if rng.random() < 0.65 else -1]
    half, finish = between(rng, 9, 13) * np.array([2, 1, rng.uniform(0.22, 0.45)]), _finish(rng)
    size, spread, coloured = rng.uniform(0.14, 0.22), rng.uniform(0.22, 0.29), rng.random() < 0.3
    bar = stamped(np.ones((40, 1), np.float32), SIDE, rng.uniform(0.7, 0.95))
    loose, dominoes = rng.random() < 0.5, []
    for x, y in _scattered(rng, 1, 6) * 2.03 * (1.15 * half[0] if loose else half[:2]):
        pips = [
            stamped(DOT, SIDE, size, (middle + spread / 2 * a, spread * b), wide=0.5)
            for middle in (-0.25, 0.25)
            for a, b in decals.PIPS.get(int(rng.integers(7)), [])
        ]
        look = _printed(scene, np.max([bar, *pips], axis=0), colours.vivid(rng) if coloured else ink)
        turn = yaw(rng.normal(0, 2 if loose else 0.02))
        dominoes.append(solid((x, y, half[2]), half, body, 1.2, axes=turn, look=look, **finish))
    return dominoes


def _bricks(rng: Rng, fonts: Fonts, scene: Scene) -> list[Solid]:
    """Toy bricks, whose studs lie as pips do."""
    parts, finish = [], _finish(rng)
    for x, y in _scattered(rng, 34, 4):
        across, down, colour = (
            int(rng.choice([1, 2, 2, 3, 4])),
            int(rng.choice([1, 2, 2])),
            colours.paint(rng),
        )
        turn, high = yaw(rng.uniform(0, 7)), rng.choice([1.6, 4.8])
        parts.append(solid((x, y, high), (4 * across, 4 * down, high), colour, 0.3, axes=turn.T, **finish))
        for a, b in np.ndindex(across, down):
            place = turn @ (8 * a - 4 * across + 4, 8 * b - 4 * down + 4, 2 * high + 0.9) + (x, y, 0)
            parts.append(solid(place, (2.4, 2.4, 0.9), colour, 0.2, shape=DISC, **finish))
    return parts


def _playing_pieces(rng: Rng, fonts: Fonts, scene: Scene) -> list[Solid]:
    """Blank cubes, sweets, beads, stones or pawns, in a few colours."""
    size, style, finish = between(rng, 4, 10), rng.integers(4), _finish(rng)
    paints, parts = [colours.paint(rng) for _ in range(rng.integers(1, 4))], []
    for x, y in _scattered(rng, size * rng.uniform(2.1, 4), 12):
        colour, turn = paints[rng.integers(len(paints))], yaw(rng.uniform(0, 7))
        if style == 0:
            parts.append(solid((x, y, size), (size,) * 3, colour, size * 0.08, axes=turn, **finish))
        elif style == 1:
            parts.append(
                solid((x, y, size / 2), (size, size, size / 2), colour, size / 2, shape=DISC, **finish)
            )
        elif style == 2:
            parts.append(solid((x, y, size), (size,) * 3, colour, size, **finish))
        else:
            parts.append(
                solid((x, y, size / 3), (size, size, size / 3), colour, size / 4, shape=DISC, **finish)
            )
            parts.append(
                solid((x, y, 1.3 * size), (size / 2, size / 2, 1.3 * size), colour, size / 2, **finish)
            )
    return parts


def _panel(rng: Rng, fonts: Fonts, scene: Scene) -> list[Solid]:
    """A plate with holes, knobs or pills in rows: a socket, a blister pack or a game's board."""
    (body, other), finish, size = decals.body_and_ink(rng), _finish(rng), between(rng, 2, 8)
    across, down, pitch = int(rng.integers(2, 7)), int(rng.integers(1, 6)), size * rng.uniform(2.3, 4)
    across += 3 * (across < 4 and down < 4)  # Fewer would be a die's face, whatever it was meant for.
    high, kept = rng.choice([0.1, size / 2]), rng.choice([1, rng.uniform(0.4, 1)])
    parts = [solid((0, 0, 1), (pitch * (across + 0.6) / 2, pitch * (down + 0.6) / 2, 1), body, 0.9, **finish)]
    for x, y in np.ndindex(across, down):
        if rng.random() < kept:
            place = pitch * (x - (across - 1) / 2), pitch * (y - (down - 1) / 2), 2 + high
            parts.append(solid(place, (size, size, high), other, high, shape=DISC, **finish))
    return parts


def _screen(rng: Rng, fonts: Fonts, scene: Scene) -> list[Solid]:
    """A telephone's icons, a calendar's days or a board's numbered squares: flat, and in rows."""
    half, paper, typeface = between(rng, 5, 12), colours.paint(rng), fonts.any_typeface(rng)
    across, down, pitch = int(rng.integers(3, 6)), int(rng.integers(2, 6)), 2 * half * rng.uniform(1.04, 1.5)
    numbered, alike, rounded = rng.random() < 0.5, decals.body_and_ink(rng), half * rng.uniform(1.15, 1.5)
    squares = []
    for _ in range(8):
        body, ink = alike if numbered else decals.body_and_ink(rng)
        mask = mask_of(str(rng.integers(1, 12)), typeface) if numbered else fonts.any_icon(rng)
        mask = mask_of(floors.words(rng, 3), typeface) if rng.random() < 0.15 else mask
        squares.append(
            (body, _printed(scene, stamped(mask, SIDE, 0.6 * min(1, len(mask) / len(mask.T))), ink))
        )
    parts = [solid((0, 0, 0.1), (pitch * (across + 0.5) / 2, pitch * (down + 0.5) / 2, 0.1), paper, 0.05)]
    for x, y in np.ndindex(across, down):
        body, look = squares[rng.integers(len(squares))]
        place = pitch * (x - (across - 1) / 2), pitch * (y - (down - 1) / 2), 0.22
        parts.append(solid(place, (half, half, 0.04), body, 0.02, look=look, ball=rounded))
    return parts


SHARES: dict[Callable[[Rng, Fonts, Scene], list[Solid]], float] = {
    _keypad: 0.28,
    _game_tiles: 0.12,
    _dominoes: 0.15,
    _bricks: 0.08,
    _playing_pieces: 0.15,
    _panel: 0.1,
    _screen: 0.12,
}


def any_group(rng: Rng, fonts: Fonts, scene: Scene) -> list[Solid]:
    """Some things of one sort, lying round the origin."""
    return list(SHARES)[rng.choice(len(SHARES), p=list(SHARES.values()))](rng, fonts, scene)
