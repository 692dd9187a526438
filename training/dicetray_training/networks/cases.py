"""The judge's data: whole pictures whose every die is known, and which the networks never saw."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from dicetray_training.caching import HERE, fingerprint, scene_cache
from dicetray_training.evaluation.throws import photograph
from dicetray_training.samples import stored
from dicetray_training.samples.augment import degrade, recolour, sensor
from dicetray_training.samples.photos import Photo
from dicetray_training.samples.shards import any_kind, training_stock, training_tray
from dicetray_training.scenes import compose
from dicetray_training.scenes.colours import Rng, between
from dicetray_training.scenes.scene import Pixels, Scene
from dicetray_vision import load_picture

SEED = 6
TRAYS, THROWS_PER_TRAY = 50, 40
TABLE_BATCHES, TABLES_PER_BATCH = 20, 40
VARIANTS = 6
"""Of each real photo."""


@dataclass(frozen=True)
class Case:
    jpeg: bytes
    kind: str
    """The kind of dice that it is read for."""
    source: str
    true_dice: np.ndarray
    faces: tuple[str, ...]
    cocked: tuple[bool, ...]

    @property
    def pixels(self) -> Pixels:
        return load_picture(self.jpeg)


def _packed(pixels: Pixels) -> bytes:
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()


def _case(pixels: Pixels, kind: str, source: str, scene: Scene, true_dice: np.ndarray) -> Case:
    faces = tuple(piece.face if piece.kind == kind else "" for piece in scene.pieces)
    return Case(
        _packed(pixels), kind, source, true_dice, faces, tuple(piece.cocked for piece in scene.pieces)
    )


def _in_a_tray(rng: Rng, stock: compose.Stock) -> Iterator[Case]:
    tray = training_tray(rng, int(rng.choice([768, 1152])))
    empty = tray.render()[0]
    for _ in range(THROWS_PER_TRAY):
        kind = any_kind(rng)
        scene = compose.tray_throw(rng, stock, kind, tray, awkward=rng.random() < 0.35)
        yield _case(
            photograph(rng, scene, empty), _read_as(rng, kind), "tray", scene, stored.true_dice_of(scene)
        )


def _on_tables(rng: Rng, stock: compose.Stock) -> Iterator[Case]:
    for _ in range(TABLES_PER_BATCH):
        kind = any_kind(rng) if rng.random() < 0.5 else "pips"
        scene = compose.any_table(rng, stock, kind, 320, 240)
        if rng.random() < 0.3:  # There is only clutter.
            scene.pieces = []
            compose.litter(rng, scene)
        scene.camera = scene.camera.window(159.5, 119.5, 512, 384, 1.6)
        view = stored.view_of(scene)
        pixels = sensor(rng, view.pixels, blur=rng.uniform(0, 0.8), noise=rng.uniform(1, 4))
        yield _case(pixels, _read_as(rng, kind), "table", scene, view.true_dice)


def _read_as(rng: Rng, kind: str) -> str:
    """Dice with symbols of their own are still dice, and must be asked about."""
    return str(rng.choice(["pips", "moguls"])) if kind == "glyphs" else kind


def rendered_cases(outside: Path, work: Path) -> list[Case]:
    makers = [_on_tables] * TABLE_BATCHES + [_in_a_tray] * TRAYS
    folder = scene_cache(work) / f"cases-{fingerprint(Path(__file__), HERE / 'evaluation/throws.py')}"
    folder.mkdir(exist_ok=True)
    cases = []
    for number, make in enumerate(tqdm(makers, "rendering cases")):
        path = folder / f"{number:03}.pickle"
        if not path.exists():
            stock = training_stock(outside, work, held_out=True)
            path.with_suffix(".part").write_bytes(
                pickle.dumps(list(make(np.random.default_rng([SEED, number]), stock)))
            )
            path.with_suffix(".part").replace(path)
        cases += pickle.loads(path.read_bytes())
    return cases


def real_cases(photo: Photo, rng: Rng) -> Iterator[Case]:
    """The photo as it is, and as other cameras might have taken it. An empty one is read for every kind."""
    for variant in range(VARIANTS):
        pixels, true_dice = photo.pixels, photo.true_dice.copy()
        if variant:
            zoom, turn = between(rng, 0.6, 1.2), rng.normal(0, 0.1 if photo.upright else 0.3)
            size = pixels.shape[1::-1]
            matrix = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), np.degrees(turn), zoom)
            pixels = np.asarray(cv2.warpAffine(pixels, matrix, size, borderValue=cv2.mean(pixels)), np.uint8)
            pixels = degrade(rng, recolour(rng, pixels, any_hue=True), 1.2)
            true_dice["x"], true_dice["y"] = matrix @ (
                true_dice["x"],
                true_dice["y"],
                np.ones(len(true_dice)),
            )
            true_dice["size"] *= zoom
        source = "real" if len(true_dice) else "empty"
        case = Case(_packed(pixels), "pips", source, true_dice, photo.faces, (False,) * len(true_dice))
        yield case
        if not len(true_dice):
            yield replace(case, kind=("moguls", "astragali")[variant % 2])
