"""Scenes are rendered once and cached in shards, each from its own seed."""

import pickle
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from dicetray_training.caching import scene_cache
from dicetray_training.samples import stored
from dicetray_training.samples.stored import View
from dicetray_training.scenes import compose
from dicetray_training.scenes.bones import load_bones
from dicetray_training.scenes.colours import Rng
from dicetray_training.scenes.scene import Scene
from dicetray_training.sources import HANDS, backdrop, training_labels
from dicetray_vision.reading.finder import USUAL_PIXELS, Finder

SCENES_PER_SHARD = 250
KINDS = {"pips": 0.47, "moguls": 0.08, "astragali": 0.38, "glyphs": 0.07}
IN_THE_TRAY = 0.4
WALLS = 4
"""A scene with more props than a tray's walls has clutter in it."""
TRAINING_SEED = 11
"""Evaluation draws its scenes from other seeds, and so did the training of the starting weights."""


@dataclass
class Shard:
    views: list[View] = field(default_factory=list)
    close_ups: np.ndarray = field(default_factory=lambda: np.zeros(0, stored.CLOSE_UP))

    def save(self, path: Path) -> None:
        path.with_suffix(".part").write_bytes(pickle.dumps(self, protocol=5))
        path.with_suffix(".part").replace(path)

    @staticmethod
    def load(paths: Iterable[Path]) -> "Shard":
        shards: list[Shard] = [pickle.loads(path.read_bytes()) for path in paths]
        views = [view for shard in shards for view in shard.views]
        return Shard(views, np.concatenate([shard.close_ups for shard in shards]))


@cache
def training_stock(outside: Path, work: Path, held_out: bool = False) -> compose.Stock:
    """Dice are laid on the real tables of the photos that have none."""
    tables = [each for each in training_labels(outside, held_out) if not each.faces and each.source != HANDS]
    return compose.Stock(load_bones(outside / "bones", work), backdrops=[backdrop(each) for each in tables])


def training_tray(rng: Rng, width: int) -> Scene:
    """Mostly as it is built, but trays were once built with their lamps beside the lens."""
    lamps = compose.BUILT.lamps if rng.random() < 0.8 else compose.LAMPS_BESIDE_THE_LENS
    return compose.empty_tray(rng, width, lamps)


def any_kind(rng: Rng) -> str:
    return str(rng.choice(list(KINDS), p=list(KINDS.values())))


def _render(outside: Path, work: Path, earlier: Path, number: int) -> None:
    cv2.setNumThreads(1)
    finder = Finder(earlier, threads=1)
    stock, views, close_ups = training_stock(outside, work), [], []
    for index in range(SCENES_PER_SHARD):
        rng = np.random.default_rng([TRAINING_SEED, number, index])
        in_tray = rng.random() < IN_THE_TRAY
        if in_tray:
            scene = compose.tray_throw(rng, stock, any_kind(rng), training_tray(rng, 384), awkward=True)
        else:
            scene = compose.any_table(rng, stock, any_kind(rng), 320, 240)
        if index % (6 if in_tray else 3) == 0:  # The finder needs fewer scenes than the classifier.
            view = stored.view_of(scene)
            leads = stored.false_leads(finder, view.pixels, view.true_dice, USUAL_PIXELS)[:4]
            views.append(replace(view, decoys=tuple((lead.x, lead.y) for lead in leads)))
            for lead in leads:
                close_ups += stored.decoy(scene, lead.x, lead.y, lead.size)
        close_ups += stored.close_ups_of(rng, scene, most=5)
        for _ in range(3 if len(scene.props) > WALLS else 1):
            close_ups += stored.random_decoy(rng, scene)
    Shard(views, np.concatenate(close_ups)).save(shard_path(work, number))


def shard_path(work: Path, number: int) -> Path:
    return scene_cache(work) / f"scenes-{number:03}.pickle"


def render_shards(
    outside: Path, work: Path, numbers: range, earlier: Path, workers: int | None = None
) -> None:
    """The shards also hold close-ups of what an `earlier` finder mistakes for dice."""
    load_bones(outside / "bones", work)
    missing = [number for number in numbers if not shard_path(work, number).exists()]
    with ProcessPoolExecutor(workers) as pool:
        done = pool.map(partial(_render, outside, work, earlier), missing)
        list(tqdm(done, "rendering", len(missing), unit="shard"))
