"""Games filmed by another simulator, and real clips: is each throw found once, right and soon?"""

import json
import math
import random
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from os import cpu_count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import av
import click

NEVER_RESTS = "tossed"
"""This clip is only reported on."""
MOST_UNANSWERED = 1
"""Nobody answers a question on a film, so this many may stop at one."""
SLOW_GAPS = (0.05, 0.33)
"""The least and most seconds between the frames of a slow phone."""


def _agree(found: list[tuple[float, list[str]]], throws: list[dict[str, Any]]) -> bool:
    return [sorted(faces) for _, faces in found] == [sorted(each["faces"]) for each in throws]


@dataclass(frozen=True)
class Result:
    name: str
    found: list[tuple[float, list[str]]]
    true: list[dict[str, Any]]
    questions: int
    scores_agree: bool = True
    still_asking: bool = False
    first_question: float = math.inf

    @classmethod
    def of(cls, name: str, told: list[dict[str, Any]], scores: object, truth: dict[str, Any]) -> Self:
        """From a game's events."""
        news = [each for each in told if each["event"] in ("throw", "question")]
        found = [(each["t"], each["faces"]) for each in news if each["event"] == "throw"]
        asking = bool(news) and news[-1]["event"] == "question"
        asked = [each["t"] for each in news if each["event"] == "question"]
        agree = scores == truth["scores"]
        return cls(name, found, truth["throws"], len(asked), agree, asking, min(asked, default=math.inf))

    @property
    def is_right(self) -> bool:
        return self.scores_agree and _agree(self.found, self.true)

    @property
    def waits_for_an_answer(self) -> bool:
        return not self.is_right and self.still_asking and _agree(self.found, self.true[: len(self.found)])

    @property
    def asked_in_time(self) -> bool:
        """All was right until it asked. After that the film's presses answer at random."""
        before = [each for each in self.found if each[0] < self.first_question]
        is_right_so_far = _agree(before, self.true[: len(before)])
        overdue = [each for each in self.true[len(before) + 1 :] if each["rest_s"] < self.first_question]
        return self.questions > 0 and is_right_so_far and not overdue

    def __str__(self) -> str:
        delays = [t - true["rest_s"] for (t, _), true in zip(self.found, self.true, strict=False)]
        verdict = "right until it asked" if self.asked_in_time else "WRONG"
        verdict = "waits for an answer" if self.waits_for_an_answer else verdict
        if self.is_right:
            verdict = f"right, at most {max(delays):.2f} s after the rest"
        return f"{self.name}: {len(self.found)} of {len(self.true)} throws, {self.questions} asked; {verdict}"


def _events(*arguments: object) -> list[dict[str, Any]]:
    with TemporaryDirectory() as data:
        command = [sys.executable, "-m", "dicetray_firmware", *map(str, arguments), "--json", "--data", data]
        printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [json.loads(line) for line in printed.splitlines()]


def _game(film: Path, camera: Path | None = None) -> Result:
    truth = json.loads(film.with_suffix(".json").read_text())
    inputs = "--camera", camera or film, "--presses", film.with_suffix(".presses")
    told = _events("play", *truth["args"], *inputs)
    return Result.of(film.stem, told, told[-1]["scores"], truth)


def _slowed_game(film: Path, seed: int) -> Result:
    """As a slow phone would send it."""
    rng, due = random.Random(f"{seed} {film.stem}"), 0.0
    with TemporaryDirectory() as folder, av.open(film) as source:
        with av.open(slow := Path(folder) / film.name, "w") as out:
            filmed = source.streams.video[0]
            stream = out.add_stream("mpeg4", 30, width=filmed.width, height=filmed.height, bit_rate=10**7)
            for frame in source.decode(filmed):
                if frame.time >= due:
                    due = frame.time + rng.uniform(*SLOW_GAPS)
                    out.mux(stream.encode(frame))
            out.mux(stream.encode())
        return _game(film, slow)


def _clip(video: Path, throws: list[dict[str, Any]]) -> Result:
    told = _events("read", video)
    found = [(each["t"], [die["face"] for die in each["dice"]]) for each in told]
    return Result(video.stem, found, throws, sum(not each["sure"] for each in told))


@click.command()
@click.option("--outside", type=click.Path(path_type=Path), default="../shared", help="The outside data.")
@click.option("--seed", default=2, help="Of the frames that a slow phone sends.")
def main(outside: Path, seed: int) -> None:
    if not (outside / "habits").is_dir():
        return click.echo(f"Skipped: {outside} is absent.")
    jobs: list[Callable[[], Result]] = []
    for labels in (outside / folder / "labels.jsonl" for folder in ("clips", "handheld")):
        for label in map(json.loads, labels.read_text().splitlines()):
            jobs.append(partial(_clip, labels.with_name(label["video"]), label["throws"]))
    films = [film for folder in ("films", "habits") for film in sorted((outside / folder).glob("*.mp4"))]
    jobs += [partial(_game, film) for film in films]
    with ThreadPoolExecutor(cpu_count()) as pool:
        results = list(pool.map(lambda job: job(), jobs))
        slowed = list(pool.map(partial(_slowed_game, seed=seed), films))
    click.echo("\n".join(map(str, [*results, "", "As a slow phone would send them:", *slowed])))
    others = [each for each in results if not each.is_right and each.name != NEVER_RESTS]
    failed = len(others) > MOST_UNANSWERED or not all(each.waits_for_an_answer for each in others)
    raise SystemExit(failed or not all(each.is_right or each.asked_in_time for each in slowed))


if __name__ == "__main__":
    main()
