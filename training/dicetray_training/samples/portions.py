"""Making the networks' examples, a portion at a time. Each has its own seed, scenes and real photos."""

import os
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from dicetray_training.samples.close_up_batches import chosen, close_up_batch
from dicetray_training.samples.cutouts import Cutout, cut_hand
from dicetray_training.samples.difficulty import weighed_by_difficulty
from dicetray_training.samples.drills import drills, tray_drills
from dicetray_training.samples.hand_batches import hand_batch, real_ground
from dicetray_training.samples.hand_scenes import hand_scenes
from dicetray_training.samples.photos import Placer
from dicetray_training.samples.real import real_samples
from dicetray_training.samples.rendered import plain_stock, rendered_samples, training_stock
from dicetray_training.samples.sampling import Batch, drawn
from dicetray_training.samples.small_hands import wardrobe
from dicetray_training.samples.window_batches import window_batch
from dicetray_training.sources import HANDS, hand_photos, pixels_of, training_labels

SCENES, HAND_SCENES, DRESSED_HANDS = 100, 18, 60
EXAMPLES = {"close-ups": 8192, "windows": 2304, "pairs": 1280}
"""For the classifier and the expert, for the finder, and for the hand network."""
OF_THE_TRAY = 2560
"""So many of a finishing portion's close-ups are tray drills."""
TURNS = 64
"""Each real photo is in one of so many portions."""


@dataclass(frozen=True)
class Portion:
    number: int
    models: Path | None
    """The networks so far. They place the real photos' dice, and their mistakes become examples."""
    folder: Path
    has_drills: bool = False
    is_for_finishing: bool = False

    def examples(self, form: str) -> Batch:
        return {file.stem: np.load(file, mmap_mode="c") for file in (self.folder / form).glob("*.npy")}


@cache
def _real_hands(outside: Path) -> list[Cutout]:
    return [cut_hand(pixels_of(each)) for each in hand_photos(outside)]


def _of_dice(outside: Path, work: Path, portion: Portion) -> dict[str, Batch]:
    rng, labels = np.random.default_rng([1, portion.number]), training_labels(outside)
    stock, hands = training_stock(outside, work, rng), _real_hands(outside)
    textures, photos = plain_stock(outside, work, False).backdrops, labels[portion.number % TURNS :: TURNS]
    placer = Placer(portion.models) if portion.models else None
    views, close_ups = rendered_samples(stock, portion.number, SCENES, placer.finder if placer else None)
    if portion.has_drills:
        close_ups = np.concatenate([close_ups, drills(stock, portion.number)])
    of_the_tray = close_ups[:0]
    if portion.is_for_finishing and portion.models:
        close_ups = weighed_by_difficulty(close_ups, portion.models)
        drilled = weighed_by_difficulty(tray_drills(stock, portion.number), portion.models)
        is_bone = drilled["label"]["bone"]
        of_the_tray = drilled[
            drawn(rng, [(is_bone, 3), (~is_bone, 2)], drilled["label"]["weight"], OF_THE_TRAY)
        ]
    if placer:
        real_views, real_close_ups = real_samples(labels, photos, placer, rng, stock.backdrops)
        views, close_ups = views + real_views, np.concatenate([close_ups, real_close_ups])
    others = chosen(rng, close_ups, EXAMPLES["close-ups"] - len(of_the_tray))
    return {
        "close-ups": close_up_batch(rng, np.concatenate([others, of_the_tray]), textures),
        "windows": window_batch(rng, views, EXAMPLES["windows"], hands, textures),
    }


def _of_hands(outside: Path, work: Path, portion: Portion) -> dict[str, Batch]:
    rng, photos = np.random.default_rng([2, portion.number]), training_labels(outside)
    grounds = [real_ground(each) for each in photos[portion.number % TURNS :: TURNS] if each.source != HANDS]
    scenes = [*hand_scenes(plain_stock(outside, work, False), portion.number, HAND_SCENES), *grounds]
    hands = wardrobe(rng, _real_hands(outside), DRESSED_HANDS)
    return {"pairs": hand_batch(rng, scenes, EXAMPLES["pairs"], hands)}


def make_portion(outside: Path, work: Path, portion: Portion) -> float:
    """Writes its examples, and gives the seconds that they took. Each core makes a portion of its own."""
    os.environ["DICETRAY_THREADS"] = "1"
    cv2.setNumThreads(1)
    began = time.process_time()
    for form, batch in (_of_dice(outside, work, portion) | _of_hands(outside, work, portion)).items():
        (portion.folder / form).mkdir(parents=True, exist_ok=True)
        for name, array in batch.items():
            np.save(portion.folder / form / name, array)
    return time.process_time() - began
