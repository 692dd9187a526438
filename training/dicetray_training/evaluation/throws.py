"""Generated throws in our own tray, from seeds and sheep that training never used. They are cached."""

import json
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from dicetray_models import FACES
from dicetray_training.caching import fingerprint, scene_cache
from dicetray_training.evaluation.exams import UNREADABLE, Exam
from dicetray_training.samples.augment import sensor
from dicetray_training.scenes import bones, compose
from dicetray_training.scenes.colours import Rng
from dicetray_training.scenes.scene import Pixels, Scene
from dicetray_vision import Reader

THROWS_PER_TRAY, UPSETS = 25, 200
KINDS = ("pips", "moguls", "pips", "astragali", "pips")
STRANGERS = ("numerals", "numerals", "numerals", "numerals", "polyhedra")
"""The numerals are in a typeface that training never put on a die."""


def photograph(rng: Rng, scene: Scene, empty: Pixels) -> Pixels:
    """A picture of the scene, given one of the same tray without dice."""
    picture = empty.copy()
    reach = 0.9 * max(piece.size for piece in scene.pieces)
    scene.redraw(picture, np.array([piece.solid["centre"] for piece in scene.pieces]), reach)
    return sensor(rng, picture, blur=rng.uniform(0.4, 0.9), noise=rng.uniform(1, 4))


def upset_throws(stock: compose.Stock, kind: str, count: int, seed: int) -> Iterator[tuple[Pixels, Scene]]:
    """Throws in which the last die is cocked or lies on another, or the last bone stands on its end."""
    rng = np.random.default_rng([seed, 0, 1])
    for number in range(count):
        if number % THROWS_PER_TRAY == 0:
            tray = compose.empty_tray(rng)
            empty = tray.render()[0]
        scene = compose.tray_throw(rng, stock, kind, tray, awkward=True)
        while not scene.pieces[-1].cocked:
            scene = compose.tray_throw(rng, stock, kind, tray, awkward=True)
        yield photograph(rng, scene, empty), scene


def upset_figures(outside: Path, work: Path, models: Path, seed: int) -> Iterator[str]:
    """In play the tray also asks when the count is not the one thrown, as when one die hides another."""
    for kind, upset in (("pips", "a cocked or stacked die"), ("astragali", "a bone on its end")):
        reader, throws = (
            Reader(kind, _models=models),
            upset_throws(unseen_stock(outside, work), kind, UPSETS, seed),
        )
        readings = [(reader.read(picture), len(scene.pieces)) for picture, scene in throws]
        unsure = sum(not reading.sure for reading, _ in readings)
        short = sum(reading.sure and len(reading.dice) != count for reading, count in readings)
        yield f"Of {UPSETS} throws with {upset}, {unsure} are unsure and {short} more have the wrong count"


@cache
def unseen_stock(outside: Path, work: Path) -> compose.Stock:
    return compose.Stock(bones.load_bones(outside / "bones", work), sheep=bones.LEFT_OUT_SHEEP)


def _tray_of_throws(outside: Path, work: Path, seed: int, mix: tuple[str, ...], number: int) -> list[Exam]:
    cv2.setNumThreads(1)
    folder = scene_cache(work) / f"throws-{seed}-{fingerprint(Path(__file__), more=mix)}" / f"{number:04}"
    labels, kinds = folder / "faces.json", mix * (THROWS_PER_TRAY // len(mix))
    if not labels.exists():
        folder.mkdir(parents=True, exist_ok=True)
        rng = np.random.default_rng([seed, number])
        tray = compose.empty_tray(rng)
        empty, faces = tray.render()[0], []
        for index, kind in enumerate(kinds):
            scene = compose.tray_throw(rng, unseen_stock(outside, work), kind, tray)
            cv2.imwrite(
                str(folder / f"{index}.jpg"), photograph(rng, scene, empty), [cv2.IMWRITE_JPEG_QUALITY, 90]
            )
            faces.append([piece.face if piece.face.isalnum() else UNREADABLE for piece in scene.pieces])
        labels.write_text(json.dumps(faces))
    rows = enumerate(zip(json.loads(labels.read_text()), kinds, strict=True))
    return [
        Exam(folder / f"{index}.jpg", f"generated {kind}", tuple(faces), kind if kind in FACES else "pips")
        for index, (faces, kind) in rows
    ]


def generated_throws(outside: Path, work: Path, count: int, seed: int, mix: tuple[str, ...]) -> list[Exam]:
    bones.load_bones(outside / "bones", work)
    trays = range(-(-count // THROWS_PER_TRAY))
    with ProcessPoolExecutor() as pool:
        made = pool.map(partial(_tray_of_throws, outside, work, seed, mix), trays)
        return [throw for tray in tqdm(made, "rendering throws", len(trays)) for throw in tray][:count]
