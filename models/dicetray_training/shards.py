"""Scenes are rendered once and cached in shards, each from its own seed."""

import pickle
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from dicetray_training import samples
from dicetray_training.photos import training_photos
from dicetray_training.samples import View
from dicetray_training.scenes import compose
from dicetray_training.scenes.bones import load_flock
from dicetray_training.scenes.colours import Rng
from dicetray_training.scenes.scene import Pixels, Scene
from dicetray_vision.finder import Finder, Spot

SCENES_PER_SHARD = 250
KINDS = {"pips": 0.47, "moguls": 0.08, "astragali": 0.38, "glyphs": 0.07}
TRAINING_SEED = 1
"""Evaluation draws its scenes from other seeds."""


@dataclass
class Shard:
    views: list[View] = field(default_factory=list)
    close_ups: np.ndarray = field(default_factory=lambda: np.zeros(0, samples.CLOSE_UP))

    def save(self, path: Path) -> None:
        path.with_suffix(".part").write_bytes(pickle.dumps(self, protocol=5))
        path.with_suffix(".part").replace(path)

    @staticmethod
    def load(paths: Iterable[Path]) -> "Shard":
        shards: list[Shard] = [pickle.loads(path.read_bytes()) for path in paths]
        views = [view for shard in shards for view in shard.views]
        return Shard(views, np.concatenate([shard.close_ups for shard in shards]))


@cache
def training_stock(outside: Path, work: Path) -> compose.Stock:
    photos = [photo for photo in training_photos(outside) if len(photo.spots) < 4]
    busiest = sorted(photos, key=lambda photo: -cv2.Laplacian(photo.pixels[::4, ::4], cv2.CV_32F).std())
    backdrops = [photo.backdrop() for photo in busiest[:100]]
    return compose.Stock(load_flock(outside / "bones", work), backdrops=backdrops)


def training_scene(rng: Rng, stock: compose.Stock) -> Scene:
    kind = str(rng.choice(list(KINDS), p=list(KINDS.values())))
    if rng.random() < 0.25:
        return compose.tray_throw(
            rng, stock, kind, compose.empty_tray(rng, int(rng.choice([384, 512]))), awkward=True
        )
    return compose.any_table(rng, stock, kind, 320, 240)


def false_leads(finder: Finder, pixels: Pixels, spots: np.ndarray) -> list[Spot]:
    """Where a finder sees a die that is not there: the best lessons in what is no die."""
    leads = [spot for bones in (False, True) for spot in finder.find(pixels, bones, least=0.12).spots]
    leads.sort(key=lambda spot: -spot.score)
    return [spot for spot in leads if samples.is_clear_of(spots, spot.x, spot.y, spot.size)]


def _render(outside: Path, work: Path, draft: Path | None, number: int) -> None:
    cv2.setNumThreads(1)
    finder = Finder(draft, threads=1) if draft else None
    stock, views, close_ups = training_stock(outside, work), [], []
    for index in range(SCENES_PER_SHARD):
        rng = np.random.default_rng([TRAINING_SEED, number, index])
        scene = training_scene(rng, stock)
        if index % 2:  # the finder needs fewer scenes than the classifier
            views.append(samples.view_of(scene))
            for spot in false_leads(finder, views[-1].pixels, views[-1].spots)[:5] if finder else ():
                close_ups += samples.decoy(scene, spot.x, spot.y, spot.size)
        close_ups += samples.close_ups_of(rng, scene, most=7) + samples.random_decoy(rng, scene)
    Shard(views, np.concatenate(close_ups)).save(shard_path(work, number))


def shard_path(work: Path, number: int) -> Path:
    return work / f"scenes-{number:03}.pickle"


def render_shards(
    outside: Path, work: Path, numbers: range, draft: Path | None, workers: int | None = None
) -> None:
    """With a `draft` finder, the shards also hold close-ups of its mistakes."""
    load_flock(outside / "bones", work)
    missing = [number for number in numbers if not shard_path(work, number).exists()]
    with ProcessPoolExecutor(workers) as pool:
        done = pool.map(partial(_render, outside, work, draft), missing)
        list(tqdm(done, "rendering", len(missing), unit="shard"))
