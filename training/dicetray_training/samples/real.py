"""All that the two networks learn from real photos, made once and cached as a shard."""

import pickle
from pathlib import Path

import numpy as np
from tqdm import tqdm

from dicetray_models import CLASSIFIER, FINDER
from dicetray_training.caching import HERE, fingerprint, scene_cache
from dicetray_training.samples.cutouts import Cutout, collage, cut_die, cut_hand
from dicetray_training.samples.photos import CORRECTIONS, Photo, load_photos
from dicetray_training.samples.shards import Shard, training_stock
from dicetray_training.samples.stored import CLOSE_UP
from dicetray_training.sources import HANDS, pixels_of, training_labels
from dicetray_vision.reading.classifier import Classifier
from dicetray_vision.reading.finder import Finder

COLLAGES = 500
CUT_FROM = ("aws", "byler", "penlington", "roboflow")
"""The sources that are in colour and in proportion."""


def _cache(work: Path, name: str) -> Path:
    makers = fingerprint(HERE / "samples/photos.py", HERE / "samples/cutouts.py", Path(__file__), CORRECTIONS)
    return scene_cache(work) / f"{name}-{makers}.pickle"


def centred_photos(outside: Path, work: Path, start: Path, held_out: bool = False) -> list[Photo]:
    path = _cache(work, "held-out" if held_out else "photos")
    if not path.exists():
        pictures = tqdm(training_labels(outside, held_out), "centring photos")
        path.write_bytes(pickle.dumps(load_photos(pictures, Classifier("pips", start / CLASSIFIER.name))))
    photos: list[Photo] = pickle.loads(path.read_bytes())
    return photos


def real_hands(outside: Path) -> list[Cutout]:
    return [cut_hand(pixels_of(each)) for each in training_labels(outside) if each.source == HANDS]


def _lone_dice(photo: Photo) -> list[np.ndarray]:
    """Up to two close-ups with no other die in them."""
    true_dice = photo.true_dice
    gaps = (
        np.hypot(true_dice["x"] - true_dice["x"][:, None], true_dice["y"] - true_dice["y"][:, None])
        / true_dice["size"]
    )
    lone = np.flatnonzero(((gaps < 2).sum(1) == 1) & ~true_dice["hidden"])[:2]
    return [
        photo.close_up(true_dice["x"][n], true_dice["y"][n], true_dice["size"][n], photo.faces[n])
        for n in lone
    ]


def real_shard(outside: Path, work: Path, start: Path) -> Shard:
    """The photos with the `start` finder's mistakes in them, and their dice laid on the tables of others."""
    path = _cache(work, "real")
    if not path.exists():
        photos, finder = centred_photos(outside, work, start), Finder(start / FINDER.name)
        # The hands' own photos have no mask, and would teach that a hand is none.
        views = [view for each in tqdm(photos) if each.label.source != HANDS for view in each.views(finder)]
        close_ups = [one for each in photos for one in each.close_ups() + each.false_close_ups(finder)]
        dice = [
            cut_die(one[0]) for each in photos if each.label.source in CUT_FROM for one in _lone_dice(each)
        ]
        rng, tables = np.random.default_rng(0), training_stock(outside, work).backdrops
        for _ in range(COLLAGES):
            view, pasted = collage(rng, tables[int(rng.integers(len(tables)))], dice)
            views.append(view)
            close_ups += pasted
        Shard(views, np.concatenate(close_ups)).save(path)
    return Shard.load([path])


def mistakes_of(finder: Path, photos: list[Photo]) -> np.ndarray:
    """Close-ups of what a newly trained finder still takes for dice."""
    newer = Finder(finder)
    return np.concatenate(
        [np.zeros(0, CLOSE_UP), *(one for each in photos for one in each.false_close_ups(newer))]
    )
