"""Generated throws in our own tray, from seeds and sheep that training never used. They are cached."""

import json
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from dicetray_training.caching import fingerprint, scene_cache
from dicetray_training.labels import Labelled
from dicetray_training.samples.augment import sensor
from dicetray_training.scenes import bones, compose
from dicetray_training.scenes.colours import Rng
from dicetray_training.scenes.scene import Pixels, Scene

THROWS_PER_TRAY = 25
KINDS = ("pips", "moguls", "pips", "astragali", "pips")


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


@cache
def unseen_stock(outside: Path, work: Path) -> compose.Stock:
    return compose.Stock(bones.load_bones(outside / "bones", work), sheep=bones.LEFT_OUT_SHEEP)


def _tray_of_throws(outside: Path, work: Path, seed: int, number: int) -> list[Labelled]:
    cv2.setNumThreads(1)
    folder = scene_cache(work) / f"throws-{seed}-{fingerprint(Path(__file__))}" / f"{number:04}"
    labels, kinds = folder / "faces.json", KINDS * (THROWS_PER_TRAY // len(KINDS))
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
            faces.append([piece.face for piece in scene.pieces])
        labels.write_text(json.dumps(faces))
    rows = enumerate(zip(json.loads(labels.read_text()), kinds, strict=True))
    return [Labelled(folder / f"{index}.jpg", tuple(faces), f"tray/{kind}") for index, (faces, kind) in rows]


def generated_throws(outside: Path, work: Path, count: int, seed: int) -> list[Labelled]:
    bones.load_bones(outside / "bones", work)
    trays = range(-(-count // THROWS_PER_TRAY))
    with ProcessPoolExecutor() as pool:
        made = pool.map(partial(_tray_of_throws, outside, work, seed), trays)
        return [throw for tray in tqdm(made, "rendering throws", len(trays)) for throw in tray][:count]
