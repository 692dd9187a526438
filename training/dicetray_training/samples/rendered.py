"""Training samples from ray-traced scenes. Each scene has its own seed."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from dicetray_training.samples.stored import EDGE, STEEP, TRUE_DIE, View, false_leads, is_clear_of, labelled
from dicetray_training.scenes import compose
from dicetray_training.scenes.bones import load_bones
from dicetray_training.scenes.colours import Array, Rng, between
from dicetray_training.scenes.designs import LOGO
from dicetray_training.scenes.lettering import installed_fonts
from dicetray_training.scenes.posters import poster
from dicetray_training.scenes.scene import Camera, Pixels, Scene
from dicetray_training.scenes.things import Piece
from dicetray_training.sources import backdrop, empty_tables
from dicetray_vision.closeups import EXAMPLE_PIXELS
from dicetray_vision.reading.finder import USUAL_PIXELS, Finder

KINDS = {"assorted": 0.65, "moguls": 0.07, "astragali": 0.28}
IN_THE_TRAY, ONLY_CLUTTER = 0.28, 0.08
POSTERS = 16
WALLS = 4
"""A scene with more props than a tray's walls has clutter in it."""
MOSTLY_HIDDEN, READABLE = 0.4, 0.85
"""Shares of a top face that show. Nothing is learnt below the first, and no face is read below the second."""
TRAINING_SEED = 21
"""Evaluation draws its scenes from other seeds."""


@cache
def plain_stock(outside: Path, work: Path, held_out: bool, /) -> compose.Stock:
    tables = [backdrop(each) for each in empty_tables(outside, held_out)]
    return compose.Stock(load_bones(outside / "bones", work), backdrops=tables, fonts=installed_fonts())


def training_stock(outside: Path, work: Path, rng: Rng, held_out: bool = False) -> compose.Stock:
    """Dice are laid on the real tables of the photos that have none, and as often on fresh posters."""
    stock = plain_stock(outside, work, held_out)
    posters = [poster(rng, stock.fonts) for _ in range(POSTERS)]
    return replace(stock, backdrops=[*stock.backdrops, *posters * (len(stock.backdrops) // POSTERS)])


def training_tray(rng: Rng, width: int) -> Scene:
    """Mostly as it is built, but trays were once built with their lamps beside the lens."""
    lamps = compose.BUILT.lamps if rng.random() < 0.8 else compose.LAMPS_BESIDE_THE_LENS
    return compose.empty_tray(rng, width, lamps)


def any_kind(rng: Rng) -> str:
    return str(rng.choice(list(KINDS), p=list(KINDS.values())))


def any_scene(rng: Rng, stock: compose.Stock) -> Scene:
    if rng.random() < IN_THE_TRAY:
        return compose.tray_throw(rng, stock, any_kind(rng), training_tray(rng, 384), awkward=True)
    scene = compose.any_table(rng, stock, any_kind(rng), 320, 240)
    if rng.random() < ONLY_CLUTTER / (1 - IN_THE_TRAY):
        scene.pieces = []
        compose.litter(rng, scene, stock.fonts)
    return scene


def _lean(piece: Piece, camera: Camera) -> Array:
    sight = piece.top - camera.eye
    shift = camera.project(piece.top + piece.up) - camera.project(piece.top)
    sine = np.linalg.norm(np.cross(piece.up, sight / np.linalg.norm(sight)))
    return np.asarray(shift / (np.linalg.norm(shift) + 1e-9) * sine)


def _visible(piece: Piece, number: int, camera: Camera, ids: np.ndarray) -> float:
    """The share of its top face that shows."""
    flat, reach = [axis for axis in piece.solid["axes"] if abs(axis @ piece.up) < 0.7][:2], 0.3 * piece.size
    middle = piece.top
    if piece.is_bone or piece.kind == "polyhedra":
        flat, reach, middle = list(np.eye(3)[:2]), 0.15 * piece.size, (middle + piece.solid["centre"]) / 2
    points = [middle + reach * (a * flat[0] + b * flat[1]) for a in (-1, 0, 1) for b in (-1, 0, 1)]
    x, y = np.rint(camera.project(np.array(points))).astype(int).T
    return float(np.mean(ids[y.clip(0, camera.height - 1), x.clip(0, camera.width - 1)] == number))


def true_dice_of(scene: Scene) -> np.ndarray:
    camera = scene.camera
    rows = [
        (*camera.project(piece.top), piece.size * camera.pixels_per_mm(piece.top), piece.is_bone, False)
        for piece in scene.pieces
    ]
    return np.array(rows, TRUE_DIE)


def _is_low(camera: Camera) -> bool:
    return bool(camera.axes[2, 2] > -np.cos(np.radians(24)))


def _smoothly(scene: Scene, camera: Camera) -> tuple[Pixels, np.ndarray]:
    """Without jagged outlines, by which a network could tell a render from a photo."""
    pixels, ids = scene.render(camera)
    outlines = cv2.morphologyEx(ids, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > 0
    return np.where(outlines[..., None], cv2.GaussianBlur(pixels, (3, 3), 0.6), pixels), ids


def view_of(scene: Scene) -> View:
    pixels, ids = _smoothly(scene, scene.camera)
    true_dice = true_dice_of(scene)
    shown = [_visible(piece, number, scene.camera, ids) for number, piece in enumerate(scene.pieces)]
    true_dice["hidden"] = np.less(shown, MOSTLY_HIDDEN)
    return View(pixels, true_dice, _is_low(scene.camera), rendered=True)


def _window(scene: Scene, x: float, y: float, size: float) -> Camera:
    return scene.camera.window(x, y, EXAMPLE_PIXELS, EXAMPLE_PIXELS, EDGE / size)


def _class_of(piece: Piece, visible: float) -> str:
    if visible < READABLE or (piece.is_bone and piece.cocked) or piece.kind == "polyhedra":
        return "unreadable"
    return "symbol" if piece.face.startswith(LOGO) else piece.face


def close_ups_of(rng: Rng, scene: Scene, most: int) -> list[np.ndarray]:
    """Of up to `most` pieces, the rare cocked and held ones first."""
    true_dice, samples = true_dice_of(scene), []
    order = sorted(
        rng.permutation(len(true_dice)), key=lambda n: not (scene.pieces[n].cocked or scene.pieces[n].held)
    )
    for number in order[:most]:
        piece, true_die = scene.pieces[number], true_dice[number]
        lean = _lean(piece, scene.camera)
        if np.linalg.norm(lean) > np.sin(np.radians(50 if piece.is_bone else 64)):
            continue
        camera = _window(scene, true_die["x"], true_die["y"], true_die["size"])
        pixels, ids = _smoothly(scene, camera)
        if (visible := _visible(piece, number, camera, ids)) < MOSTLY_HIDDEN:
            continue
        face = _class_of(piece, visible)
        sample = labelled(
            pixels,
            face,
            symbol=int(piece.face[1:] or -1) if face == "symbol" else -1,
            bone=piece.is_bone,
            lettered=piece.kind in ("numerals", "symbols"),
            cocked=piece.cocked,
            held=piece.held,
            centred=True,
            rendered=True,
            upright=_is_low(scene.camera) and np.linalg.norm(lean) > STEEP,
            lean=lean,
        )
        samples.append(sample)
    return samples


def _decoy(scene: Scene, true_dice: np.ndarray, x: float, y: float, size: float) -> list[np.ndarray]:
    if not is_clear_of(true_dice, x, y, size):
        return []
    pixels = _smoothly(scene, _window(scene, x, y, size))[0]
    return [labelled(pixels, "nothing", rendered=True, upright=_is_low(scene.camera))]


def _random_decoy(rng: Rng, scene: Scene) -> list[np.ndarray]:
    """Clutter at the size at which it is most like a die, a finger, the gap beside a die or bare floor."""
    camera, size = scene.camera, between(rng, 11, 28)
    small = [solid for solid in scene.props + scene.hand if 4 < solid["reach"] < 45]
    if small and rng.random() < 0.85:
        weights = np.array([1 + 2 * (solid["look"] >= 0) for solid in small])  # Marks are what mislead.
        thing = small[rng.choice(len(small), p=weights / weights.sum())]
        long, wide, high = thing["half"]
        end = thing["axes"][0] * max(long - wide, 0) * rng.choice([-1, 1])
        place = thing["centre"] + end + (0, 0, min(high, wide)) + rng.normal(0, 0.7, 3)
        size = 2 * min(long, wide) * between(rng, 0.8, 1.2)
    elif scene.pieces and rng.random() < 0.6:
        piece = scene.pieces[rng.integers(len(scene.pieces))]
        place = piece.top + rng.normal(0, 0.7 * piece.size, 3) * (1, 1, 0)
    else:
        place = camera.floor_at(rng.uniform(0, camera.width), rng.uniform(0, camera.height))
    scale = camera.pixels_per_mm(place)
    x, y = camera.project(place)
    return _decoy(scene, true_dice_of(scene), x, y, size * scale) if scale > 0 else []


def rendered_samples(
    stock: compose.Stock, seed: int, scenes: int, finder: Finder | None
) -> tuple[list[View], np.ndarray]:
    """Views, and close-ups that include what the `finder` mistakes for dice."""
    views, close_ups = [], []
    for number in range(scenes):
        rng = np.random.default_rng([TRAINING_SEED, seed, number])
        scene = any_scene(rng, stock)
        if number % 2 or not scene.pieces:  # The finder needs fewer scenes than the classifier.
            view = view_of(scene)
            leads = false_leads(finder, view.pixels, view.true_dice, USUAL_PIXELS)[:3] if finder else []
            views.append(replace(view, decoys=tuple((lead.x, lead.y) for lead in leads)))
            for lead in leads:
                close_ups += _decoy(scene, view.true_dice, lead.x, lead.y, lead.size)
        close_ups += close_ups_of(rng, scene, most=5)
        for _ in range(2 if len(scene.props) > WALLS else rng.random() < 0.5):
            close_ups += _random_decoy(rng, scene)
    return views, np.concatenate(close_ups)
