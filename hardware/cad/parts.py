"""The parts, each modelled in its place: x right, y away from the players, z up from the floor's middle."""

import itertools
import math
from dataclasses import replace

import numpy as np
from luma.core.legacy.font import LCD_FONT
from manifold3d import CrossSection, Manifold

from .dimensions import Dimensions
from .solids import Bolt, Part, Point, box, plate, post, rounded, union

Group = tuple[list[Part], list[Bolt]]

DOWN, UP, FRONT, BACK = (0, 0, -1), (0, 0, 1), (0, -1, 0), (0, 1, 0)
CAMERA_HOLES = list(itertools.product((-10.5, 10.5), (0, -12.5)))
"""From the lens, with the ribbon toward the mast; the same on Modules 2 and 3."""
PI_HOLES = list(itertools.product((-24.5, 24.5), (-39, 19)))
SKIN = 3
STANDOFF = 5
DIE_BUTTON_ROW, BIG_BUTTON_ROW, WINDOW_ROW = 52, 27, 70
BIG_BUTTONS = {"KEEP": -46, "BANK": 0, "UNDO": 46}


def assembly(d: Dimensions) -> Group:
    """Every part, drilled, and the bolts that join them."""
    groups = [tray(d), mast(d), head(d), panel(d)]
    bolts = [bolt for _, some in groups for bolt in some]

    def drilled(part: Part) -> Part:
        holes = [bolt.rod(bolt.diameter + 2 * d.clearance, 0.5) for bolt in bolts if part.name in bolt.joins]
        return replace(part, solid=(part.solid - union(holes)).simplify(0.001))

    return [drilled(part) for parts, _ in groups for part in parts], bolts


def tray(d: Dimensions) -> Group:
    """Two halves that dovetail in the floor, under the felt."""
    length, width = d.floor_length + 2 * d.wall, d.floor_width + 2 * d.wall
    whole = rounded(length, width, 6 + d.wall, (-d.base, d.wall_height))
    whole -= rounded(d.floor_length, d.floor_width, 6, (0, d.wall_height + 1))
    left = CrossSection.square((length, 2 * width)).translate((-length, -width))
    for y in (-width / 3, 0, width / 3):
        left += CrossSection([[(-1, y - 8), (14, y - 14), (14, y + 14), (-1, y + 8)]])

    def cutter(margin: float) -> Manifold:
        return left.offset(margin, quality=8).extrude(4 * d.wall_height).translate((0, 0, -d.wall_height))

    gap = d.clearance / 2
    return [Part("tray-left", whole ^ cutter(-gap), DOWN), Part("tray-right", whole - cutter(gap), DOWN)], []


def mast(d: Dimensions) -> Group:
    """A channel that carries the cables, in two lengths. The splice between them holds the Pi."""
    front, half = d.floor_width / 2 + d.wall, d.mast_width / 2
    web, back, inner = front + d.mast_wall, front + d.mast_depth, half - d.mast_wall
    top = arm_height(d) + 40
    seam = mast_seam(d)

    def channel(low: float, high: float) -> Manifold:
        hollow = box((-inner, inner), (web, back + 1), (low - 1, high + 1))
        return box((-half, half), (front, back), (low, high)) - hollow

    ribbon_slot = box((-10, 10), (front - 1, back), (arm_height(d) - 11, arm_height(d) - 5))
    splice = box((d.clearance - inner, inner - d.clearance), (web, back), (seam - 30, seam + 30))
    splice += box((-31, 31), (back, back + SKIN), (seam - 46, seam + 46))
    bolts = [
        Bolt((x, front - d.wall, z), (x, web, z), (side, "mast-lower"))
        for x, side in ((-8, "tray-left"), (8, "tray-right"))
        for z in (8, d.wall_height - 8)
    ]
    bolts += [
        Bolt((0, front, seam + up), (0, back + SKIN, seam + up), (length, "pi-mount"))
        for up, length in ((-22, "mast-lower"), (-8, "mast-lower"), (8, "mast-upper"), (22, "mast-upper"))
    ]
    bolts += [Bolt((x, back, seam + z), (x, back + SKIN, seam + z), ("pi-mount",), 2.5) for x, z in PI_HOLES]
    return [
        Part("mast-lower", channel(-d.base, seam), FRONT),
        Part("mast-upper", channel(seam, top) - ribbon_slot, FRONT),
        Part("pi-mount", splice, BACK),
    ], bolts


def head(d: Dimensions) -> Group:
    """The arm, and under it the bar that carries the camera and a strip of LEDs on either side."""
    front, half, z = d.floor_width / 2 + d.wall, d.mast_width / 2, arm_height(d)
    arm = box((-half, half), (-22, front), (z, z + d.mast_wall))
    arm += box((-half, half), (front - d.mast_wall, front), (z, z + 40))
    rib = [(-22, z), (front, z), (front, z + 40), (front - d.mast_wall, z + 40), (-22, z + 8)]
    arm += union([plate((side * half, side * (half - d.mast_wall)), rib) for side in (-1, 1)])

    under = z - SKIN
    bar = rounded(d.light_length, 48, 6, (under - 8, z))
    bar -= rounded(d.light_length - 4, 44, 4, (under - 9, under))
    bar -= box((-11, 11), (0, 30), (under - 9, under))
    bar += union([post(x, y, (under - STANDOFF, under + 1), 4.6) for x, y in CAMERA_HOLES])
    bolts = [
        Bolt((x, y, under - STANDOFF), (x, y, z + d.mast_wall), ("light", "arm"), 2) for x, y in CAMERA_HOLES
    ]
    bolts += [
        Bolt((x, front - d.mast_wall, z + up), (x, front + d.mast_wall, z + up), ("arm", "mast-upper"))
        for x, up in itertools.product((-8, 8), (13, 32))
    ]
    return [Part("arm", arm, DOWN), Part("light", bar, UP)], bolts


def panel(d: Dimensions) -> Group:
    """A sloping face for the LEDs and buttons, on two cheeks. It is modelled face up, then stood in place."""
    half, low, high = 16 * d.led_pitch + d.clearance, WINDOW_ROW, WINDOW_ROW + 24 * d.led_pitch
    edge, top, deep = half + 18, high + 14, -SKIN - d.led_board_depth
    tilt = math.radians(d.panel_tilt)
    heel = (top * math.cos(tilt) ** 2, -top * math.cos(tilt) * math.sin(tilt))

    face = plate((-edge, edge), [(0, 0), (top, 0), heel])
    face -= box((SKIN - edge, edge - SKIN), (-1, top + 1), (-SKIN, -top))
    for side in (-1, 1):
        face += box((side * half, side * (half + 3)), (low, high), (-1, -SKIN - 5))
    bars = (low - d.clearance - 4, high + d.clearance + 4)
    face += union([box((-half, half), (row - 4, row + 4), (-1, deep)) for row in bars])
    face -= box((0.7 - half, half - 0.7), (low + 0.5, high - 0.5), (1, -SKIN - 1))
    for x, row, diameter in button_holes(d):
        face -= post(x, row, (-SKIN - 1, 1), diameter + 2 * d.clearance)
    for word, x in BIG_BUTTONS.items():
        face -= _lettering(word).translate((x, 6, 0))
    shutdown = post(0, 0, (0, 2 * SKIN), d.die_button + 2 * d.clearance).rotate((0, 90, 0))
    face -= shutdown.translate((edge - SKIN - 1, 0.42 * top, -0.3 * top))

    stand = panel_place(d)

    def placed(*point: float) -> Point:
        x, y, z = stand @ (*point, 1)
        return x, y, z

    normal = (0, -math.sin(tilt), math.cos(tilt))
    parts, bolts = [Part("panel", face.transform(stand), normal)], []
    for name, x in (("clamp-left", -0.6 * half), ("clamp-right", 0.6 * half)):
        clamp = box((x - 5, x + 5), (bars[0] - 4, bars[1] + 4), (deep, deep - 4))
        parts.append(Part(name, clamp.transform(stand), normal))
        bolts += [Bolt(placed(x, row, 0), placed(x, row, deep - 4), ("panel", name)) for row in bars]
    wall = d.floor_length / 2
    bolts += [
        Bolt((wall, y, 15), (wall + d.wall + SKIN, y, 15), ("tray-right", "panel"))
        for y in (0.4 * d.floor_width / 2, 0.85 * d.floor_width / 2)
    ]
    return parts, bolts


def arm_height(d: Dimensions) -> float:
    return d.lens_height + d.lens_to_board + STANDOFF + SKIN


def mast_seam(d: Dimensions) -> float:
    return (arm_height(d) + 40 - d.base) / 2


def panel_place(d: Dimensions) -> np.ndarray:
    """The 3×4 matrix that stands the panel against the tray's right wall, clear of the players' side."""
    sine, cosine = math.sin(math.radians(d.panel_tilt)), math.cos(math.radians(d.panel_tilt))
    x = d.floor_length / 2 + d.wall + 16 * d.led_pitch + d.clearance + 18
    return np.array([[1, 0, 0, x], [0, cosine, -sine, 0], [0, sine, cosine, -d.base]])


def button_holes(d: Dimensions) -> list[tuple[float, float, float]]:
    dice = [((column - 15.5) * d.led_pitch, DIE_BUTTON_ROW, d.die_button) for column in d.die_columns]
    return [*dice, *((x, BIG_BUTTON_ROW, d.big_button) for x in BIG_BUTTONS.values())]


def _lettering(word: str, pitch: float = 1.3) -> Manifold:
    """Square dots sunk into the face."""
    dots = [
        box((0, 0.75 * pitch), (0, 0.75 * pitch), (-0.6, 1)).translate(
            ((6 * (place - len(word) / 2) + column + 0.5) * pitch, (6 - row) * pitch, 0)
        )
        for place, letter in enumerate(word)
        for column, bits in enumerate(LCD_FONT[ord(letter)])
        for row in range(8)
        if bits >> row & 1
    ]
    return union(dots)
