"""`make train`: three rounds of rendering and fitting. Each renders the mistakes of the one before."""

from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np
import torch

from dicetray_training.batches import Batch, close_up_batch, window_batch
from dicetray_training.fit import export, fit
from dicetray_training.networks import Classifier, Finder
from dicetray_training.photos import Photo, training_photos
from dicetray_training.scenes.colours import Rng
from dicetray_training.shards import Shard, false_leads, render_shards, shard_path
from dicetray_vision import finder


@dataclass(frozen=True)
class Round:
    name: str
    shards: int
    finder_steps: int
    classifier_steps: int
    after: "Round | None" = None
    first: int = 0
    """The first shard that it learns from."""
    rate: float = 0.004

    def path(self, work: Path, file: str) -> Path:
        return work / self.name / file

    def earlier_finder(self, work: Path) -> Path | None:
        return self.after.path(work, "finder.onnx") if self.after else None


DRAFT = Round("draft", shards=50, finder_steps=4000, classifier_steps=3000)
MAIN = Round("main", shards=150, finder_steps=18000, classifier_steps=21000, after=DRAFT)
POLISH = Round(
    "polish", shards=180, finder_steps=7000, classifier_steps=6500, after=MAIN, first=110, rate=0.0015
)
ROUNDS = (DRAFT, MAIN, POLISH)


def _pick(rng: Rng, among: int, count: int) -> np.ndarray:
    """Favours the later shards, which hold the last round's mistakes."""
    return np.asarray(rng.triangular(0, among, among, count), int)


def _start(network: type[torch.nn.Module], this: Round, work: Path, name: str) -> torch.nn.Module:
    torch.manual_seed(0)
    this.path(work, name).parent.mkdir(parents=True, exist_ok=True)
    made = network()
    if this.after:
        made.load_state_dict(torch.load(this.after.path(work, name), map_location="cpu")[1])
    return made


def train_finder(this: Round, photos: list[Photo], work: Path) -> None:
    drawn = [view for n in range(this.first, this.shards) for view in Shard.load([shard_path(work, n)]).views]
    real = [photo.view() for photo in photos]

    def batch(rng: Rng) -> Batch:
        views = [drawn[n] for n in _pick(rng, len(drawn), 29)]
        return window_batch(rng, views + [real[n] for n in rng.integers(len(real), size=3)])

    network = _start(Finder, this, work, "finder.pt")
    fit(network, batch, this.finder_steps, this.rate, this.shards, this.path(work, "finder.pt"))
    export(network, this.path(work, "finder.onnx"), any_size=True)


def train_classifier(this: Round, photos: list[Photo], work: Path) -> None:
    drawn = Shard.load(shard_path(work, n) for n in range(this.first, this.shards)).close_ups
    close_ups = [close_up for photo in photos for close_up in photo.close_ups()]
    if earlier := this.earlier_finder(work):
        draft = finder.Finder(earlier)
        for photo in photos:
            leads = false_leads(draft, photo.pixels, photo.spots)[:4]
            close_ups += [photo.close_up(spot.x, spot.y, spot.size, "nothing") for spot in leads]
    real, cocked = np.concatenate(close_ups), np.flatnonzero(drawn["label"]["cocked"])

    def batch(rng: Rng) -> Batch:
        chosen = np.append(_pick(rng, len(drawn), 106), rng.choice(cocked, 12))  # too rare to learn otherwise
        samples = [drawn[chosen], real[rng.integers(len(real), size=10)]]
        return close_up_batch(rng, np.concatenate(samples))

    network = _start(Classifier, this, work, "classifier.pt")
    fit(network, batch, this.classifier_steps, this.rate, this.shards, this.path(work, "classifier.pt"))
    export(network, this.path(work, "classifier.onnx"), any_size=False)


@click.command()
@click.argument("outside", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--work", type=click.Path(file_okay=False, path_type=Path), default="build/training")
def main(outside: Path, work: Path) -> None:
    """Train both networks. OUTSIDE holds photos/ and bones/. Run it again to resume."""
    photos = training_photos(outside)
    for this in ROUNDS:
        render_shards(outside, work, range(this.shards), this.earlier_finder(work))
        train_finder(this, photos, work)
        train_classifier(this, photos, work)
    click.echo(f"Compare with: make evaluate MODELS={work / ROUNDS[-1].name}")
    click.echo("If they are better, copy that folder's .onnx files to models/dicetray_models/.")


if __name__ == "__main__":
    main()
