"""The pictures of the build guide."""

from collections.abc import Iterator
from functools import reduce

import numpy as np
from manifold3d import Manifold
from PIL.Image import Image

from dicetray_core.games.journal import Journal
from dicetray_core.table import Preferences, Table, Typed
from dicetray_firmware.display.frames import render
from dicetray_scorer import new_game, parse_move

from . import console
from .cables import cables
from .dice import dice
from .dimensions import Dimensions
from .drawing import Colour, draw
from .solids import SKIN, Group, Point, post, union

THROW = "1 5 3 3 3 4"
PLASTIC: list[Colour] = [(232, 170, 104), (240, 200, 150)]
DARK, STEEL = (48, 44, 44), (225, 228, 232)
COLOURS: dict[str, Colour] = {
    "felt": (36, 122, 82),
    "Pi": (60, 150, 70),
    "camera": (60, 150, 70),
    "driver board": (170, 120, 70),
    "lever connectors": (240, 130, 40),
    "left strip": (255, 240, 150),
    "right strip": (255, 240, 150),
}
APART: dict[str, Point] = {
    "tray-left": (-45, 0, 0),
    "tray-right": (0, 0, 0),
    "mast-lower": (0, 40, 10),
    "mast-upper": (0, 40, 40),
    "lamp-left": (-35, 40, 30),
    "lamp-right": (35, 40, 30),
    "arm": (0, 0, 60),
    "cradle": (0, 0, 25),
    "base": (40, -40, -40),
    "panel": (90, -40, 170),
    "clamp-left": (300, 0, 150),
    "clamp-right": (170, -60, -60),
}


def pictures(d: Dimensions, built: Group) -> Iterator[tuple[str, Image]]:
    coloured = {part.name: (part.solid, PLASTIC[0]) for part in built.printed}
    for name, solid in built.bought.items():
        coloured[name] = solid, COLOURS.get(name, STEEL if name.startswith("button") else DARK)
    rooms = {cable.name: cable.room() for cable in cables(d)}
    outside = [(rooms["camera ribbon"], STEEL), (rooms["left lamp"] + rooms["right lamp"], (200, 50, 40))]
    bolts = union([bolt.ends() for bolt in built.bolts]), (150, 154, 160)
    whole = [
        *coloured.values(),
        *outside,
        bolts,
        (_on_the_face(d, console.lettering()), DARK),
        (_game_on_the_leds(d), (255, 96, 60)),
        *dice(THROW, (0, 0, 1)),
    ]
    yield "front", draw(whole, (-0.12, -1, 0.6), {}, 1000)
    yield "back", draw(whole, (0.45, 1, 0.4), {}, 1000)

    apart = {part.name: part.solid.translate(APART[part.name]) for part in built.printed}
    shaded = [(solid, PLASTIC[number % 2]) for number, solid in enumerate(apart.values())]
    yield (
        "apart",
        draw(shaded, (-0.3, -1, 0.55), {name: _middle(solid) for name, solid in apart.items()}, 1100),
    )
    yield "inside", _inside(d, coloured, rooms["camera ribbon"])


def _inside(d: Dimensions, coloured: dict[str, tuple[Manifold, Colour]], ribbon: Manifold) -> Image:
    """The console with its panel off."""
    places: dict[str, Point] = {
        "driver board": (-70, -40, 0),
        "Pi": (95, -40, 0),
        "socket": (-10, -40, 0),
        "fuse": (-55, 130, 105),
        "lever connectors": (5, 130, 105),
        "button shutdown": (65, 130, 105),
    }
    words = {"button shutdown": "shutdown", "socket": "power socket"}
    x, y, z = console.origin(d)
    labels = {words.get(name, name): (x + a, y + b, z + c) for name, (a, b, c) in places.items()}
    lines = [(at, _middle(coloured[name][0])) for name, at in zip(places, labels.values(), strict=True)]
    lines[list(places).index("Pi")] = labels["Pi"], (x + 85, y + 70, z + 24)
    labels["camera ribbon"] = (x, y + 68, z + 32)
    near = ribbon.trim_by_plane((1, 0, 0), d.console_corner[0] - 30), STEEL
    return draw(
        [coloured["base"], near, *(coloured[name] for name in places)], (-0.1, -1, 1.1), labels, 700, lines
    )


def _game_on_the_leds(d: Dimensions) -> Manifold:
    moves = [parse_move(move) for move in ("throw 1 2 3 4 5 6", "bank", "throw 2 2 3 3 4 6")]
    game = reduce(
        lambda before, move: before.play(move), moves, new_game("farkle", "Ann, Bo", roll_off=False)
    )
    table = Table(Journal(game), preferences=Preferences(die_buttons=6))
    table.handle(Typed(0, parse_move(f"throw {THROW}")))
    pitch, top = d.led_pitch, console.WINDOW_ROW + 23.5 * d.led_pitch
    lit = [
        post((column - 15.5) * pitch, top - row * pitch, (-SKIN, 0.2 - SKIN), 3.8, 12)
        for row, column in np.argwhere(render(table.view(), 0))
    ]
    return _on_the_face(d, union(lit))


def _on_the_face(d: Dimensions, solid: Manifold) -> Manifold:
    return solid.transform(console.face_place(d)).translate(console.origin(d))


def _middle(solid: Manifold) -> Point:
    x, y, z = np.reshape(solid.bounding_box(), (2, 3)).mean(0)
    return x, y, z
