"""Training the networks, in rounds.

Each round has freshly rendered scenes. In every second one, the networks so far place the dice in the real
photos, and show by their mistakes what to learn next. A job is skipped if its file is there.
"""

import json
import os
import pickle
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import click
import cv2
import numpy as np
import torch

from dicetray_models import CLASSIFIER, EXPERT, FINDER, HANDS
from dicetray_training.networks.classifier import Classifier, close_up_sampler
from dicetray_training.networks.expert import Expert, expert_sampler
from dicetray_training.networks.finder import Finder, window_sampler
from dicetray_training.networks.fit import fit
from dicetray_training.networks.hands import Hands, pair_sampler
from dicetray_training.samples.cutouts import Cutout, cut_hand
from dicetray_training.samples.hand_batches import real_ground, wardrobe
from dicetray_training.samples.hand_scenes import hand_scenes
from dicetray_training.samples.real import real_samples
from dicetray_training.samples.rendered import rendered_samples, training_stock
from dicetray_training.samples.sampling import Sampler
from dicetray_training.scenes.compose import Stock
from dicetray_training.scenes.scene import Pixels
from dicetray_training.sources import HANDS as HAND_PHOTOS
from dicetray_training.sources import backdrop, empty_tables, hand_photos, pixels_of, training_labels
from dicetray_vision.reading.finder import Finder as TrainedFinder

ROUNDS = 14
SCENES, HAND_SCENES = 4000, 900
STEPS = {EXPERT.name: 1000, CLASSIFIER.name: 3500, FINDER.name: 3500, HANDS.name: 1000}
"""Scenes and steps are for one round."""
RATE, TUNING_RATE = 0.002, 0.00005
"""For a network that starts from nothing, and for one that is pretrained."""
LOG = "log.jsonl"
REUSED = 4
"""A scene is learnt from in this many rounds, because rendering costs more than learning."""
FIRST_SCENES = 7000
"""The first round has no earlier ones to draw on."""
HALVES = ("rendered-1", "rendered-2")
"""A round's scenes are two jobs, so that a second core has work."""


def _rendered_for(number: int) -> range:
    return range(number, max(0, number - REUSED), -1)


def _placed_for(number: int) -> int:
    return number - number % 2


@dataclass(frozen=True)
class Run:
    outside: Path
    folder: Path

    def file(self, number: int, name: str) -> Path:
        return self.folder / f"round-{number:02}" / name

    def seconds(self, last: int) -> int:
        """Of one core, up to the end of this round."""
        jobs = map(json.loads, (self.folder / LOG).read_text().splitlines())
        return sum(
            {(job["round"], job["made"]): job["seconds"] for job in jobs if job["round"] <= last}.values()
        )

    def stock(self, number: int) -> Stock:
        return training_stock(self.outside, self.folder.parent, np.random.default_rng([0, number]))

    def samples(self, number: int, form: str) -> list[Any]:
        """The "views" or the "close-ups" that a round learns from: its real ones, and the latest renders."""
        rendered = product(_rendered_for(number), HALVES)
        wanted = [(_placed_for(number), "real"), *rendered]
        files = [self.file(each, f"{origin}.{form}") for each, origin in wanted]
        return [pickle.loads(file.read_bytes()) for file in files if file.exists()]


def _save(out: Path, views: object, close_ups: np.ndarray) -> None:
    out.with_suffix(".views").write_bytes(pickle.dumps(views, protocol=5))
    out.with_suffix(".part").write_bytes(pickle.dumps(close_ups, protocol=5))
    out.with_suffix(".part").replace(out)


def _render(run: Run, number: int, out: Path) -> None:
    finder = TrainedFinder(run.file(number - 1, FINDER.name), threads=1) if number > 1 else None
    half, which = (SCENES if number > 1 else FIRST_SCENES) // 2, HALVES.index(out.stem)
    scenes = range(which * half, (which + 1) * half)
    _save(out, *rendered_samples(run.stock(number), [number], scenes, finder))


def _place(run: Run, number: int, out: Path) -> None:
    rng, earlier = np.random.default_rng([1, number]), run.file(number - 1, FINDER.name).parent
    _save(out, *real_samples(run.outside, earlier, rng, run.stock(number).backdrops))


def _real_hands(run: Run) -> list[Cutout]:
    return [cut_hand(pixels_of(each)) for each in hand_photos(run.outside)]


def _fit(
    run: Run,
    number: int,
    out: Path,
    make: Callable[[], torch.nn.Module],
    sampler: Sampler,
    rate: float = RATE,
) -> float:
    steps, resume = STEPS[out.name], run.file(number - 1, out.name) if number > 1 else None
    return fit(make, sampler, range((number - 1) * steps, number * steps), ROUNDS * steps, rate, resume, out)


def _close_ups_and_textures(run: Run, number: int) -> tuple[np.ndarray, list[Pixels]]:
    textures = [backdrop(each) for each in empty_tables(run.outside)]
    return np.concatenate(run.samples(number, "close-ups")), textures


def _fit_classifier(run: Run, number: int, out: Path) -> float:
    return _fit(run, number, out, Classifier, close_up_sampler(*_close_ups_and_textures(run, number)))


def _fit_expert(run: Run, number: int, out: Path) -> float:
    return _fit(run, number, out, Expert, expert_sampler(*_close_ups_and_textures(run, number)), TUNING_RATE)


def _fit_finder(run: Run, number: int, out: Path) -> float:
    views = [view for part in run.samples(number, "views") for view in part]
    photos = [backdrop(each) for each in empty_tables(run.outside)]
    return _fit(run, number, out, Finder, window_sampler(views, _real_hands(run), photos))


def _fit_hands(run: Run, number: int, out: Path) -> float:
    photos = [
        real_ground(pixels_of(each)) for each in training_labels(run.outside) if each.source != HAND_PHOTOS
    ]
    scenes = hand_scenes(run.stock(number), [number], HAND_SCENES) + photos
    dressed = wardrobe(np.random.default_rng([2, number]), _real_hands(run), 600)
    return _fit(run, number, out, Hands, pair_sampler(scenes, dressed))


Job = tuple[Callable[[Run, int, Path], float | None], int, str]
"""What to do, for which round, and the file that it leaves."""


def _do(run: Run, job: Job) -> None:
    """On one thread, so that the weights do not depend on how many cores there are."""
    os.environ["DICETRAY_THREADS"] = "1"
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    work, number, name = job
    out, began = run.file(number, name), time.process_time()
    out.parent.mkdir(parents=True, exist_ok=True)
    loss = work(run, number, out)
    line = json.dumps(
        {"round": number, "made": name, "seconds": round(time.process_time() - began), "loss": loss}
    )
    with (run.folder / LOG).open("a") as log:
        print(line, file=log)
    click.echo(line)


def _do_all(run: Run, jobs: Sequence[Job]) -> None:
    """Each job has a process of its own, which gives its memory back."""
    due = [job for job in jobs if not run.file(*job[1:]).exists()]
    with ProcessPoolExecutor(mp_context=get_context("spawn"), max_tasks_per_child=1) as pool:
        list(pool.map(partial(_do, run), due))


def train_in_rounds(run: Run, last: int) -> None:
    for number in range(1, last + 1):
        if all(run.file(number, name).exists() for name in STEPS):
            continue
        # Earlier samples are made again if they are gone, so a run can move to another machine without them.
        making: list[Job] = [(_place, _placed_for(number), "real.close-ups")] if number > 1 else []
        making += [
            (_render, each, f"{half}.close-ups") for each, half in product(_rendered_for(number), HALVES)
        ]
        _do_all(run, making)
        fits = {
            EXPERT.name: _fit_expert,
            CLASSIFIER.name: _fit_classifier,
            FINDER.name: _fit_finder,
            HANDS.name: _fit_hands,
        }
        _do_all(run, [(work, number, name) for name, work in fits.items()])
        for form in ("views", "close-ups", "pt"):
            for spent in run.file(number + 1 - REUSED, "").glob(f"*.{form}"):
                spent.unlink()
