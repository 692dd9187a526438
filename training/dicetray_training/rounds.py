"""Training the networks in rounds: while they learn, the other cores make the next rounds' examples."""

import json
import os
import platform
import shutil
import time
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass
from importlib.metadata import version
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import click
import torch
from torch import nn

from dicetray_models import CLASSIFIER, EXPERT, FINDER, HANDS
from dicetray_training.networks.classifier import Classifier, mirror_close_ups
from dicetray_training.networks.expert import Expert
from dicetray_training.networks.finder import Finder, mirror_windows
from dicetray_training.networks.fit import Learner
from dicetray_training.networks.hands import Hands, mirror_pairs
from dicetray_training.networks.replay import Replay
from dicetray_training.samples.portions import EXAMPLES, Portion, make_portion


@dataclass(frozen=True)
class Course:
    make: Callable[[], nn.Module]
    examples: str
    steps: int
    """For each portion of examples."""
    batch: int
    rate: float
    share: float = 1
    """It is learnt in this share of the rounds, at the end. A network that needs fewer steps saves time."""
    finishing_pace: int = 1
    """It takes so many times the steps in a finishing round."""


COURSES = {
    FINDER.name: Course(Finder, "windows", 130, 64, 0.002),
    CLASSIFIER.name: Course(Classifier, "close-ups", 130, 128, 0.002, finishing_pace=2),
    HANDS.name: Course(Hands, "pairs", 200, 32, 0.002, share=0.75),
    EXPERT.name: Course(Expert, "close-ups", 26, 32, 0.00005, share=0.35),
}
REPLAYS = {"close-ups": (6, mirror_close_ups), "windows": (6, mirror_windows), "pairs": (6, mirror_pairs)}
"""For how many rounds each form of example is learnt from, and how it is mirrored."""
ROUNDS, PORTIONS = 120, 4
AHEAD = 3
"""A round's examples are made with the networks of so many rounds before."""
DRILLS_AFTER = 70
"""From here on the classifier needs more different dice, or it learns the examples' own by heart."""
FINISHING_AFTER = 107
"""From here on it is shown most what it gets wrong, and more of the tray."""
STEPS_PER_TEST = 16
LIBRARIES = (
    *("numba", "numpy", "onnx", "onnxruntime", "opencv-python-headless"),
    *("pillow", "scipy", "torch", "transformers", "trimesh"),
)


@dataclass(frozen=True)
class Run:
    outside: Path
    work: Path
    portions: int = PORTIONS
    """In a round."""

    def folder(self, number: int) -> Path:
        return self.work / f"rounds-of-{self.portions}" / f"round-{number:02}"

    @property
    def machine(self) -> Path:
        return self.folder(1) / "machine.json"

    def log(self) -> list[dict[str, Any]]:
        """A line for each round that is done."""
        lines = [json.loads(file.read_bytes()) for file in self.folder(0).parent.glob("*/log.json")]
        return sorted(lines, key=lambda line: line["round"])

    def portions_of(self, number: int) -> list[Portion]:
        models = self.folder(number - AHEAD) if number > AHEAD else None
        numbers = range((number - 1) * self.portions, number * self.portions)
        return [
            Portion(
                each,
                models,
                self.folder(number) / f"portion-{each}",
                number > DRILLS_AFTER,
                number > FINISHING_AFTER,
            )
            for each in numbers
        ]


def _describe_machine(path: Path) -> None:
    gpu = torch.cuda.get_device_name() if torch.cuda.is_available() else None
    versions = {name: version(name) for name in LIBRARIES}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"gpu": gpu, "python": platform.python_version(), **versions}))


def _learn(run: Run, number: int, learners: dict[str, Learner]) -> dict[str, object]:
    """One round. Gives the networks' losses on its examples before it, and on all examples during it."""
    losses: dict[str, object] = {}
    for name, learner in learners.items():
        course, file = COURSES[name], run.folder(number) / name
        steps, skipped = course.steps * run.portions, round((1 - course.share) * ROUNDS)
        steps *= course.finishing_pace if number > FINISHING_AFTER else 1
        if (done := number - 1 - skipped) >= 0:
            latest = EXAMPLES[course.examples] * run.portions
            unseen = learner.loss_on_latest(latest, 1 + steps // STEPS_PER_TEST)
            seen = learner.learn(range(done * steps, (done + 1) * steps), (ROUNDS - skipped) * steps)
            losses[file.stem] = {"unseen": round(unseen, 4), "seen": round(seen, 4)}
        learner.save(file.with_suffix(".pt"))
        if number == ROUNDS:
            learner.export_quantised(file)
        elif name != EXPERT.name:  # The examples are made with the others.
            learner.export(file)
    return losses


def _finish(run: Run, number: int, line: dict[str, object]) -> None:
    """The log marks the round as done, so the checkpoints before it can go."""
    part = run.folder(number) / "log.part"
    part.write_text(json.dumps(line))
    click.echo(part.replace(part.with_suffix(".json")).read_text())
    for spent in run.folder(number - 1).glob("*.pt"):
        spent.unlink()


def train_in_rounds(run: Run) -> None:
    if (done := len(run.log())) == ROUNDS:
        return
    _describe_machine(run.machine)
    # A run that resumes makes the examples again that it still learns from.
    number = max(1, done + 2 - max(rounds for rounds, _ in REPLAYS.values()))
    pool = ProcessPoolExecutor(max(1, (os.cpu_count() or 1) - 1), get_context("spawn"))
    making: dict[Portion, Future[float]] = {}

    def order(ahead: int) -> None:
        for portion in run.portions_of(ahead) if ahead <= ROUNDS else ():
            making[portion] = pool.submit(make_portion, run.outside, run.work, portion)

    try:
        for ahead in range(number, number + AHEAD):
            order(ahead)
        replays = {
            form: Replay(rounds * run.portions * EXAMPLES[form], mirror)
            for form, (rounds, mirror) in REPLAYS.items()
        }
        learners = {
            name: Learner(course.make, replays[course.examples], course.batch, course.rate)
            for name, course in COURSES.items()
        }
        for name, learner in learners.items() if done else ():
            learner.load((run.folder(done) / name).with_suffix(".pt"))
        while number <= ROUNDS:
            core_seconds = 0.0
            for portion in run.portions_of(number):
                core_seconds += making.pop(portion).result()
                for form, replay in replays.items():
                    replay.add(portion.examples(form))
                shutil.rmtree(portion.folder)
            if number > done:
                began, losses = time.monotonic(), _learn(run, number, learners)
                seconds = {"making": round(core_seconds), "learning": round(time.monotonic() - began)}
                _finish(run, number, {"round": number, "seconds": seconds, "losses": losses})
            order(number + AHEAD)
            number += 1
    finally:
        pool.shutdown(cancel_futures=True)
