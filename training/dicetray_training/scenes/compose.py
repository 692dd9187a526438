"""Random scenes: anyone's dice on any table, and throws in our own tray."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from dicetray_training.scenes import bones, clutter, decals, designs, floors, lookalikes, things
from dicetray_training.scenes.colours import Array, Rng, between
from dicetray_training.scenes.lettering import Fonts
from dicetray_training.scenes.scene import Camera, Scene, light
from dicetray_training.scenes.things import Piece
from hardware.cad.dimensions import Dimensions

BUILT = Dimensions()
TRAY = (BUILT.floor_length, BUILT.floor_width)
LAMPS_BESIDE_THE_LENS = ((-65.0, 0.0, 330.0), (65.0, 0.0, 330.0))
HANDFUL = {"pips": 6, "moguls": 3, "astragali": 4, "glyphs": 5, "assorted": 6}
HANDFUL |= {"numerals": 5, "polyhedra": 4, "symbols": 5}
ASSORTMENT = {"pips": 0.53, "numerals": 0.26, "polyhedra": 0.1, "symbols": 0.11}
"""The shares of the sets in a scene of "assorted" dice."""
_BEARINGS = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_WAYS = np.stack([np.cos(_BEARINGS), np.sin(_BEARINGS)])


@dataclass(frozen=True)
class Stock:
    """What scenes are furnished from."""

    bone_shapes: bones.BoneShapes | None = None
    sheep: Sequence[int] = tuple(bones.TRAINING_SHEEP)
    glyphs: Sequence[int] = range(decals.GLYPHS)
    backdrops: Sequence[floors.Pattern] = ()
    fonts: Fonts = field(default_factory=Fonts)


def dice_set(rng: Rng, scene: Scene, stock: Stock, kind: str, count: int, edge: float = 16) -> list[Piece]:
    """Pieces that match."""
    if kind == "astragali":
        if stock.bone_shapes is None:
            raise ValueError("scenes of bones need the outside data's bones/ folder")
        scene.fields, finish = stock.bone_shapes.fields, things.bone_finish(rng)
        return [things.bone(rng, stock.bone_shapes, rng.choice(stock.sheep), finish) for _ in range(count)]
    if kind in ("assorted", "numerals", "polyhedra", "symbols"):
        family = (
            str(rng.choice(list(ASSORTMENT), p=list(ASSORTMENT.values()))) if kind == "assorted" else kind
        )
        first = designs.strangers_die(rng, stock.fonts, scene, edge, family)
        return [copy.deepcopy(first) for _ in range(count)]
    clear = rng.uniform(0.5, 1) * (kind == "pips" and rng.random() < 0.25)
    if kind == "glyphs":
        design = decals.glyphs(rng, rng.choice(stock.glyphs, 6, replace=False).tolist())
    else:
        design = decals.pips(rng, clear > 0) if kind == "pips" else decals.moguls(rng)
    first = things.die(rng, design, scene.add_decals(design.decals), edge, clear)
    return [copy.deepcopy(first) for _ in range(count)]


def _extent(piece: Piece) -> Array:
    """How far it reaches in each of 24 directions."""
    return np.asarray((piece.points()[:, :2] @ _WAYS).max(0))


def _fits(extent: Array, taken: list[Array], tray: tuple[float, float] | None) -> bool:
    if tray and (extent[[0, 12]].max() > tray[0] / 2 or extent[[6, 18]].max() > tray[1] / 2):
        return False
    return not taken or bool(((np.roll(extent, 12) + np.array(taken)).min(1) < 0.3).all())


def scatter(
    rng: Rng,
    scene: Scene,
    pieces: list[Piece],
    huddle: float,
    tray: tuple[float, float] | None,
    face: str | None = None,
) -> None:
    """Lays pieces in view. `huddle` is the chance that one comes to rest against another."""
    camera = scene.camera
    taken = [_extent(piece) for piece in scene.pieces]
    aligned = rng.random() < 0.3 * huddle
    for piece in pieces:
        if not piece.cocked:
            things.lay(rng, piece, face)
        if aligned and not piece.is_bone:
            side = next(axis for axis in piece.solid["axes"] if abs(axis[2]) < 0.6)
            piece.turn(things.yaw(rng.normal(0, 0.05) - np.arctan2(side[1], side[0])))
        piece.set_down(0, 0)
        shape = _extent(piece)
        for _ in range(30):
            if taken and rng.random() < huddle:
                other, way = rng.integers(len(taken)), rng.integers(4) * 6 if aligned else rng.integers(24)
                start = scene.pieces[other].solid["centre"][:2]
                gap = taken[other][way] - start @ _WAYS[:, way] + shape[way - 12] + rng.exponential(0.7)
                place = start + _WAYS[:, way] * gap
            else:
                place = camera.floor_at(rng.uniform(0, camera.width), rng.uniform(0, camera.height))[:2]
            piece.solid["centre"][:2] = place
            x, y = camera.project(piece.top)
            edge = 0.6 * piece.size * camera.pixels_per_mm(piece.top)
            in_view = edge < x < camera.width - edge and edge < y < camera.height - edge
            if in_view and _fits(shape + place @ _WAYS, taken, tray):
                taken.append(shape + place @ _WAYS)
                scene.pieces.append(piece)
                break


def upset(
    rng: Rng, scene: Scene, extra: Piece, tray: tuple[float, float] | None, stacked: float = 0.3
) -> None:
    """Adds a die that leans on another or on the wall, or a bone that stands on its end.

    `stacked` is the chance that the die lies on top of another instead.
    """
    if extra.is_bone:
        things.stand_on_end(rng, extra)
        scatter(rng, scene, [extra], 0.3, tray)
        return
    other = scene.pieces[rng.integers(len(scene.pieces))]
    if "polyhedra" in (extra.kind, other.kind):  # They are asked about however they lie.
        return
    things.lay(rng, extra)
    extra.cocked = True
    way = int(rng.integers(24))
    below = other.solid["centre"][:2]
    if rng.random() < stacked:
        x, y = below + _WAYS[:, way] * other.size * rng.uniform(0, 0.45)
        extra.set_down(x, y, other.size)
    else:
        wall = tray is not None and rng.random() < 0.7
        way = way // 6 * 6 if wall else way
        side = next(axis for axis in extra.solid["axes"] if abs(axis[2]) < 0.5)
        extra.turn(things.yaw(_BEARINGS[way] + rng.normal(0, 0.2) - np.arctan2(side[1], side[0])))
        extra.turn(things.tip(np.radians(rng.uniform(22, 44)) * rng.choice([-1, 1]), _BEARINGS[way]))
        extra.set_down(0, 0)
        if tray and wall:
            place = rng.uniform(-0.4, 0.4, 2) * tray
            axis = way // 6 % 2
            place[axis] = _WAYS[axis, way] * (tray[axis] / 2 - _extent(extra)[way])
        else:
            place = below + _WAYS[:, way] * (other.size * 0.55 + 0.72 * _extent(extra)[way - 12])
        extra.set_down(*place)
    rest = [_extent(piece) for piece in scene.pieces if piece is not other]
    if _fits(_extent(extra) - 0.1, rest, tray):
        scene.pieces.append(extra)


def reach_in(rng: Rng, scene: Scene, held: list[Piece]) -> None:
    camera = scene.camera
    spot = camera.floor_at(rng.uniform(0, camera.width), rng.uniform(0, camera.height))
    height = min(rng.uniform(14, 90), 0.35 * camera.eye[2])
    at = spot + (camera.eye - spot) * height / camera.eye[2]
    curl = rng.uniform(-0.7, 0) if held else rng.uniform(-0.2, min(1.3, height / 50))
    scene.hand = things.hand(rng, at, rng.uniform(0, 7), curl)
    start = rng.uniform(0, 7)
    for place, piece in enumerate(held):
        things.lay(rng, piece)
        piece.turn(things.tip(rng.uniform(0, 0.25), rng.uniform(0, 7)))
        x, y, _ = at + things.yaw(start + place * 2.1)[:, 0] * piece.size * rng.uniform(0.8, 1.3)
        piece.set_down(x, y, at[2] + scene.hand[0]["half"][2] - 1)
        piece.held = True
        scene.pieces.append(piece)


def empty_tray(
    rng: Rng, width: int = 1152, lamps: Sequence[tuple[float, float, float]] = BUILT.lamps
) -> Scene:
    """The tray as it is built, with its lens, lamps, walls and felt, in a room with a lamp anywhere."""
    focal = width / 2 / np.tan(np.radians(BUILT.field_of_view[0] / 2))
    camera = Camera.aimed(BUILT.lens_height, 0, 0, focal, width, width * 9 // 16)
    floor, colouring = floors.green_or_blue_felt(rng)
    stages = light(rng, colouring, 300, harsh=False)
    stage, own = stages[0], rng.uniform(0.4, 0.9)  # That share of the light is the tray's own.
    stage["sky"] *= 1 - own
    stage["lamp_colour"][0] = stage["lamp_colour"].sum(0) * (1 - own)
    for number, at in enumerate(lamps, 1):
        distance = float(np.linalg.norm(at))
        stage["lamp_at"][number], stage["lamp_size"][number] = at, BUILT.lamp_length / 2 / distance
        stage["lamp_colour"][number] = own / len(lamps) * distance / at[2]
    scene = Scene(stages, floor, camera, between(rng, 0.55, 1.15), rng.uniform(0, 1))
    scene.props = things.walls(rng, *TRAY, (BUILT.wall_height, BUILT.wall))
    return scene


def tray_throw(rng: Rng, stock: Stock, kind: str, tray: Scene, awkward: bool = False) -> Scene:
    """If `awkward`, dice huddle and one may be cocked."""
    scene = replace(tray, pieces=[])
    count = HANDFUL[kind] if kind == "astragali" or rng.random() < 0.6 else rng.integers(1, HANDFUL[kind] + 1)
    pieces = dice_set(rng, scene, stock, kind, int(count) + 1)
    scatter(rng, scene, pieces[1:], 0.5 if awkward else 0.15, TRAY)
    if awkward and rng.random() < 0.6:
        upset(rng, scene, pieces[0], TRAY)
    return scene


def any_table(rng: Rng, stock: Stock, kind: str, width: int, height: int) -> Scene:
    """Any dice, table, light and viewpoint, with everything that gets in the way."""
    is_bone = kind == "astragali"
    die_pixels = between(rng, 7.5, 30) if rng.random() < 0.66 else between(rng, 25, 70 if is_bone else 125)
    span = width * 16 / die_pixels
    distance = max(span * between(rng, 0.75, 2), 110)
    is_ordinary = kind in ("pips", "assorted")
    slanted = rng.random() < (0.4 if is_ordinary else 0.15)
    tilt = np.radians(rng.uniform(15, 52 if is_ordinary else 38) if slanted else abs(rng.normal(0, 6)))
    roll = rng.normal(0, 0.08) if slanted else rng.uniform(0, 7)
    camera = Camera.aimed(distance, tilt, roll, distance * width / span, width, height)
    floor, colouring = floors.random_floor(rng)
    if stock.backdrops and rng.random() < 0.35:
        floor = stock.backdrops[int(rng.integers(len(stock.backdrops)))]
        colouring = np.vstack([np.zeros(3), np.eye(3) * rng.uniform(0.5, 1.2)])
    harsh = rng.random() < 0.6
    exposure = between(rng, 0.25, 1.6 if is_bone else 2.8) if harsh else between(rng, 0.6, 1.4)
    scene = Scene(light(rng, colouring, span, harsh), floor, camera, exposure, rng.choice([0, rng.random()]))
    tray = None
    if span > 150 and rng.random() < 0.35:
        tray = (span * rng.uniform(0.5, 0.95), span * rng.uniform(0.4, 0.7))
        scene.props = things.walls(rng, *tray)

    room = max(1, int((span / (60 if is_bone else 38)) ** 2 * 0.6))
    count = min(room, int(rng.integers(8, 31) if rng.random() < 0.12 else rng.integers(3, 9)))
    sets = int(rng.integers(2, 6)) if rng.random() < 0.75 else 1
    pieces = []
    for number in range(sets):
        edge = between(rng, 9, 20) if number and rng.random() < 0.4 else 16
        pieces += dice_set(rng, scene, stock, kind, -(-(count + 3) // sets), edge)
    pieces = [pieces[n] for n in rng.permutation(len(pieces))]
    scatter(rng, scene, pieces[:count], rng.choice([0.05, 0.4, 0.95], p=[0.35, 0.35, 0.3]), tray)
    if scene.pieces and not is_bone and rng.random() < 0.22:  # dice that nearly match the table
        match = np.sqrt(scene.pieces[0].solid["colour"]) * rng.uniform(0.8, 1.15) + rng.normal(0, 0.04, 3)
        scene.stage[0]["floor_colours"] = np.vstack([match, between(rng, 0.1, 0.5) * colouring[1:]])
    if scene.pieces and tilt < np.radians(35) and not (slanted and is_bone) and rng.random() < 0.3:
        upset(rng, scene, pieces[count], tray, stacked=1 if slanted else 0.45)
    if span > 120 and rng.random() < 0.25:
        reach_in(rng, scene, pieces[count + 1 : count + 1 + rng.choice([0, 0, 1, 2, 3])])
    if rng.random() < 0.55:
        litter(rng, scene, stock.fonts)
    return scene


def litter(rng: Rng, scene: Scene, fonts: Fonts) -> None:
    """Strews things that are no dice round the dice."""
    camera = scene.camera
    centres = np.array([piece.solid["centre"] for piece in scene.pieces]).reshape(-1, 3)
    for _ in range(rng.integers(1, 4)):
        place = camera.floor_at(rng.uniform(0, camera.width), rng.uniform(0, camera.height))
        if rng.random() < 0.5:
            group = clutter.group(rng, scene, place)
        else:
            group = clutter.moved(rng, lookalikes.any_group(rng, fonts, scene), place)
        for prop in group:
            beyond = abs((centres - prop["centre"]) @ prop["axes"].T) - prop["half"]
            if (beyond[:, :2].max(1) > 12).all():
                scene.props.append(prop)
