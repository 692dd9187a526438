"""`make train`: render scenes, train the networks, and fit the judge."""

from pathlib import Path

import click
import cv2
import numpy as np
import torch

from dicetray_models import CLASSIFIER, FINDER, HANDS
from dicetray_training.caching import scene_cache
from dicetray_training.manifest import write_manifest
from dicetray_training.networks import judging
from dicetray_training.networks.architectures import Classifier, Finder, Hands
from dicetray_training.networks.cases import real_cases, rendered_cases
from dicetray_training.networks.fit import export, fit
from dicetray_training.networks.released import blend, load_released, released_models
from dicetray_training.samples.batches import close_up_batch, window_batch
from dicetray_training.samples.cutouts import Cutout
from dicetray_training.samples.hand_batches import hand_batch, small_ground, wardrobe
from dicetray_training.samples.real import centred_photos, mistakes_of, real_hands, real_shard
from dicetray_training.samples.sampling import Sampler
from dicetray_training.samples.shards import Shard, render_shards, shard_path
from dicetray_training.samples.stored import CLASSES, View

SHARDS = 16
FINDER_STEPS, FINDER_RATE = 1500, 0.001
CLASSIFIER_STEPS, CLASSIFIER_RATE = 3600, 0.0008
HANDS_STEPS, HANDS_RATE = 2500, 0.003
BLEND = {FINDER.name: 0.5, CLASSIFIER.name: 0.7, HANDS.name: 1.0}
"""How far the shipped weights go from the start toward the trained ones."""
SEED = 0


def _train(
    network: torch.nn.Module, sampler: Sampler, steps: int, rate: float, start: Path, out: Path
) -> None:
    rng = np.random.default_rng(SEED)
    pictures = np.concatenate([sampler.batch(rng)["pictures"] for _ in range(4)])
    load_released(network, start / out.name, {"pictures": pictures})
    fit(network, sampler, steps, rate, SEED, out.with_suffix(".pt"))
    export(network, out, any_size=not isinstance(network, Classifier))


def train_finder(drawn: list[View], real: list[View], hands: list[Cutout], start: Path, out: Path) -> None:
    views = drawn + real
    is_real = np.arange(len(views)) >= len(drawn)
    has_dice = np.array([len(view.true_dice) > 0 for view in views])
    pools = [(~is_real, 14), (is_real & has_dice, 5), (is_real & ~has_dice, 5)]
    sampler = Sampler(
        [(np.flatnonzero(members), count) for members, count in pools],
        lambda rng, chosen: window_batch(rng, [views[n] for n in chosen], hands),
    )
    torch.manual_seed(SEED)
    _train(Finder(), sampler, FINDER_STEPS, FINDER_RATE, start, out / FINDER.name)


def train_classifier(samples: np.ndarray, drawn: int, start: Path, out: Path) -> None:
    """The first `drawn` samples are rendered, and the rest real."""
    labels = samples["label"]
    is_real, nothing = np.arange(len(samples)) >= drawn, labels["face"] == CLASSES.index("nothing")
    pools = [
        (~is_real & ~nothing & ~labels["bone"], 25),
        (~is_real & labels["bone"], 20),
        (labels["cocked"], 5),
        (~is_real & nothing, 14),
        (is_real & ~nothing, 8),
        (is_real & nothing, 8),
    ]
    sampler = Sampler(
        [(np.flatnonzero(members), count) for members, count in pools],
        lambda rng, chosen: close_up_batch(rng, samples[chosen]),
    )
    torch.manual_seed(SEED)
    _train(Classifier(), sampler, CLASSIFIER_STEPS, CLASSIFIER_RATE, start, out / CLASSIFIER.name)


def train_hands(drawn: list[View], real: list[View], hands: list[Cutout], start: Path, out: Path) -> None:
    grounds = [small_ground(view) for view in drawn + real]
    is_real = np.arange(len(grounds)) >= len(drawn)
    has_hand = np.array([ground.mask.any() for ground in grounds])
    bare = [ground for ground in grounds if not ground.mask.any()]
    dressed = wardrobe(np.random.default_rng(SEED), hands, 1500)
    pools = [(has_hand, 5), (~is_real & ~has_hand, 9), (is_real, 18)]
    sampler = Sampler(
        [(np.flatnonzero(members), count) for members, count in pools],
        lambda rng, chosen: hand_batch(rng, [grounds[n] for n in chosen], bare, dressed),
    )
    torch.manual_seed(SEED)
    _train(Hands(), sampler, HANDS_STEPS, HANDS_RATE, start, out / HANDS.name)


@click.command()
@click.argument("outside", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--work", type=click.Path(file_okay=False, path_type=Path), default="build/training")
def main(outside: Path, work: Path) -> None:
    """Train the models. OUTSIDE holds photos/, more-photos/ and bones/. Run it again to resume."""
    start, out = released_models(work), scene_cache(work) / "models"
    trained = out / "trained"
    trained.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(1)
    render_shards(outside, work, range(SHARDS), start / FINDER.name)
    drawn = Shard.load(shard_path(work, number) for number in range(SHARDS))
    real = real_shard(outside, work, start)
    train_hands(drawn.views, real.views, real_hands(outside), start, trained)
    train_finder(drawn.views, real.views, real_hands(outside), start, trained)
    mistakes = mistakes_of(trained / FINDER.name, centred_photos(outside, work, start))
    samples = np.concatenate([drawn.close_ups, real.close_ups, mistakes])
    train_classifier(samples, len(drawn.close_ups), start, trained)
    for name, share in BLEND.items():
        blend(start / name, trained / name, share, out / name)
    rng = np.random.default_rng(SEED)
    held_out = [
        each
        for each in centred_photos(outside, work, start, held_out=True)
        if not each.true_dice["hidden"].any()
    ]
    cases = rendered_cases(outside, work) + [case for photo in held_out for case in real_cases(photo, rng)]
    judging.export(judging.fit_judge(judging.gather(cases, out)), out)
    write_manifest(outside, out)
    click.echo(f"Compare with: make evaluate MODELS={out}")
    click.echo(
        "If they are better, copy its .onnx files to models/dicetray_models/ and manifest.json to models/."
    )


if __name__ == "__main__":
    main()
