"""The judge's data: whole pictures whose every die is known, and which the networks never saw."""

import pickle
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from dicetray_models import FACES
from dicetray_training.caching import scene_cache
from dicetray_training.evaluation.throws import photograph
from dicetray_training.samples.augment import degrade, dimmed, recolour, sensor, smeared
from dicetray_training.samples.cutouts import Cutout, paste
from dicetray_training.samples.photos import UNKNOWN, Photo, Placer
from dicetray_training.samples.real import cutouts_of
from dicetray_training.samples.rendered import any_kind, training_stock, training_tray, true_dice_of, view_of
from dicetray_training.samples.stored import TRUE_DIE
from dicetray_training.scenes import compose
from dicetray_training.scenes.colours import Rng, between
from dicetray_training.scenes.scene import Pixels, Scene
from dicetray_training.sources import training_labels
from dicetray_vision import load_picture

SEED = 6
TRAYS, THROWS_PER_TRAY = 40, 35
TABLE_BATCHES, TABLES_PER_BATCH = 20, 40
ONLY_CLUTTER = 0.3
VARIANTS = 6
"""Of each real photo."""
LAID_EDGES = (0.04, 0.33)
"""Of a real die that is laid on a picture with none, as shares of its longer side."""
OF_ANOTHER_SET = 0.15
SPOILT = 0.12
"""The share of cases that are also shown with a die cut off or moving."""


@dataclass(frozen=True)
class Case:
    jpeg: bytes
    kind: str
    """The kind of dice that it is read for."""
    true_dice: np.ndarray
    faces: tuple[str, ...]
    """No reading is right for a face that is not one of that kind's."""
    cocked: tuple[bool | None, ...]
    """None where it is not known."""

    @property
    def pixels(self) -> Pixels:
        return load_picture(self.jpeg)


def _packed(pixels: Pixels) -> bytes:
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()


def _case(pixels: Pixels, kind: str, scene: Scene, true_dice: np.ndarray) -> Case:
    faces = tuple("" if piece.kind == "polyhedra" else piece.face for piece in scene.pieces)
    cocked = tuple(piece.cocked for piece in scene.pieces)
    return Case(_packed(pixels), kind if kind in FACES else "pips", true_dice, faces, cocked)


def _in_a_tray(rng: Rng, stock: compose.Stock) -> Iterator[Case]:
    tray = training_tray(rng, int(rng.choice([768, 1152])))
    empty = tray.render()[0]
    for _ in range(THROWS_PER_TRAY):
        kind = any_kind(rng)
        scene = compose.tray_throw(rng, stock, kind, tray, awkward=rng.random() < 0.35)
        yield _case(photograph(rng, scene, empty), kind, scene, true_dice_of(scene))


def _on_tables(rng: Rng, stock: compose.Stock) -> Iterator[Case]:
    for _ in range(TABLES_PER_BATCH):
        kind = any_kind(rng) if rng.random() < 0.5 else "assorted"
        scene = compose.any_table(rng, stock, kind, 320, 240)
        if rng.random() < ONLY_CLUTTER:
            scene.pieces = []
            compose.litter(rng, scene, stock.fonts)
        scene.camera = scene.camera.window(159.5, 119.5, 512, 384, 1.6)
        view = view_of(scene)
        pixels = sensor(rng, view.pixels, blur=rng.uniform(0, 0.8), noise=rng.uniform(1, 4))
        yield _case(pixels, kind, scene, view.true_dice)


def _rendered_cases(outside: Path, work: Path) -> list[Case]:
    """They are cached, a batch to a file."""
    folder = scene_cache(work) / f"cases-{SEED}"
    makers, cases = [_on_tables] * TABLE_BATCHES + [_in_a_tray] * TRAYS, []
    folder.mkdir(parents=True, exist_ok=True)
    for number, make in enumerate(tqdm(makers, "rendering cases", disable=None)):
        if not (path := folder / f"{number:03}.pickle").exists():
            rng = np.random.default_rng([SEED, number])
            batch = list(make(rng, training_stock(outside, work, rng, held_out=True)))
            path.with_suffix(".part").write_bytes(pickle.dumps(batch))
            path.with_suffix(".part").replace(path)
        cases += pickle.loads(path.read_bytes())
    return cases


def _variants(rng: Rng, photo: Photo) -> Iterator[Case]:
    """The photo as it is, and as other cameras might have taken it. An empty one is read for every kind."""
    for variant in range(VARIANTS):
        pixels, true_dice = photo.pixels, photo.true_dice
        if variant:
            zoom, size = between(rng, 0.6, 1.5), pixels.shape[1::-1]
            matrix = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), rng.normal(0, 8), zoom)
            pixels = np.asarray(cv2.warpAffine(pixels, matrix, size, borderValue=cv2.mean(pixels)), np.uint8)
            pixels = recolour(rng, pixels, any_hue=True)
            pixels = degrade(rng, dimmed(rng, pixels) if rng.random() < 0.2 else pixels, 1.2)
            true_dice["x"], true_dice["y"] = matrix @ (
                true_dice["x"],
                true_dice["y"],
                np.ones(len(true_dice)),
            )
            true_dice["size"] *= zoom
        kind = "pips" if len(true_dice) else ("pips", "moguls", "pips", "astragali", "pips", "pips")[variant]
        yield Case(_packed(pixels), kind, true_dice, photo.faces, (False,) * len(true_dice))


def _with_dice_on_it(rng: Rng, empty: Case, dice: Sequence[Cutout]) -> Case:
    """They are of any size, so that the judge cannot tell dice from the things beside them by that alone."""
    pixels = empty.pixels.copy()
    taken, size = np.zeros(pixels.shape[:2], np.float32), np.array(pixels.shape[1::-1])
    edge, rows, faces = size.max() * between(rng, *LAID_EDGES), [], []
    shadow = np.array([*rng.normal(0, 0.1 * edge, 2), 0.1 * edge, rng.uniform(0, 0.6)])
    for number in rng.integers(len(dice), size=rng.integers(1, 7)):
        own = edge * (between(rng, 0.55, 1) if rng.random() < OF_ANOTHER_SET else 1)
        at = rng.uniform(0.5 - (room := (0.5 - 0.8 * own / size).clip(0)), 0.5 + room) * size
        if paste(pixels, dice[number], at, own, rng.normal(0, 0.25), shadow, taken):
            rows.append((*at, own, False, False))
            faces.append(dice[number].face)
    jpeg = _packed(degrade(rng, recolour(rng, pixels, any_hue=True), 1.2))
    # The dice are seen from many sides, as only cocked ones would be, so they teach nothing about that.
    return Case(jpeg, "pips", np.array(rows, TRUE_DIE), tuple(faces), (None,) * len(faces))


def _spoilt(rng: Rng, case: Case) -> Case:
    """With one die moving, or cut by the picture's right edge."""
    pixels, number = case.pixels, int(rng.integers(len(case.true_dice)))
    x, y, size = case.true_dice[number][["x", "y", "size"]].tolist()
    if rng.random() < 0.5:
        right = max(32, int(x + size * rng.uniform(-0.15, 0.25)))
        return replace(case, jpeg=_packed(pixels[:, :right]))
    near = np.hypot(case.true_dice["x"] - x, case.true_dice["y"] - y) < 1.3 * size
    faces = tuple("" if blurred else face for blurred, face in zip(near, case.faces, strict=True))
    moving = smeared(rng, pixels, x, y, size, between(rng, 0.45, 1), alone=True)
    return replace(case, jpeg=_packed(moving), faces=faces)


def all_cases(outside: Path, work: Path, models: Path) -> list[Case]:
    rng, photos = np.random.default_rng(SEED), Placer(models).photos(training_labels(outside, held_out=True))
    cases = _rendered_cases(outside, work)
    cases += [case for photo in photos if UNKNOWN not in photo.faces for case in _variants(rng, photo)]
    dice = [die for photo in photos for die in cutouts_of(photo)]
    cases += [_with_dice_on_it(rng, case, dice) for case in cases if not len(case.true_dice)]
    return cases + [_spoilt(rng, case) for case in cases if len(case.true_dice) and rng.random() < SPOILT]
