"""Games filmed by another simulator, and real clips: is each throw found once, right and soon?"""

import json
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from os import cpu_count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

NEVER_RESTS = "tossed"
"""This clip is only reported on."""
MOST_UNANSWERED = 1
"""Nobody answers a question on a film, so this many may stop at one."""


@dataclass(frozen=True)
class Result:
    name: str
    found: list[tuple[float, list[str]]]
    true: list[dict[str, Any]]
    questions: int
    scores_agree: bool = True
    still_asking: bool = False

    @property
    def is_right(self) -> bool:
        return self.scores_agree and self._agrees(self.true)

    @property
    def waits_for_an_answer(self) -> bool:
        return not self.is_right and self.still_asking and self._agrees(self.true[: len(self.found)])

    def _agrees(self, throws: list[dict[str, Any]]) -> bool:
        return [sorted(faces) for _, faces in self.found] == [sorted(each["faces"]) for each in throws]

    def __str__(self) -> str:
        delays = [t - true["rest_s"] for (t, _), true in zip(self.found, self.true, strict=False)]
        verdict = "waits for an answer" if self.waits_for_an_answer else "WRONG"
        if self.is_right:
            verdict = f"right, at most {max(delays):.2f} s after the rest"
        return f"{self.name}: {len(self.found)} of {len(self.true)} throws, {self.questions} asked; {verdict}"


def _events(*arguments: object) -> list[dict[str, Any]]:
    with TemporaryDirectory() as data:
        command = [sys.executable, "-m", "dicetray_firmware", *map(str, arguments), "--json", "--data", data]
        printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [json.loads(line) for line in printed.splitlines()]


def _game(film: Path) -> Result:
    truth = json.loads(film.with_suffix(".json").read_text())
    told = _events("play", *truth["args"], "--camera", film, "--presses", film.with_suffix(".presses"))
    news = [each for each in told if each["event"] in ("throw", "question")]
    found = [(each["t"], each["faces"]) for each in news if each["event"] == "throw"]
    asking = bool(news) and news[-1]["event"] == "question"
    agree = told[-1]["scores"] == truth["scores"]
    return Result(film.stem, found, truth["throws"], len(news) - len(found), agree, asking)


def _clip(video: Path, throws: list[dict[str, Any]]) -> Result:
    told = _events("read", video)
    found = [(each["t"], [die["face"] for die in each["dice"]]) for each in told]
    return Result(video.stem, found, throws, sum(not each["sure"] for each in told))


@click.command()
@click.option("--outside", type=click.Path(path_type=Path), default="../shared", help="The outside data.")
def main(outside: Path) -> None:
    if not (outside / "habits").is_dir():
        return click.echo(f"Skipped: {outside} is absent.")
    jobs: list[Callable[[], Result]] = []
    for labels in (outside / folder / "labels.jsonl" for folder in ("clips", "handheld")):
        for label in map(json.loads, labels.read_text().splitlines()):
            jobs.append(partial(_clip, labels.with_name(label["video"]), label["throws"]))
    for folder in ("films", "habits"):
        jobs += [partial(_game, film) for film in sorted((outside / folder).glob("*.mp4"))]
    with ThreadPoolExecutor(cpu_count()) as pool:
        results = list(pool.map(lambda job: job(), jobs))
    click.echo("\n".join(map(str, results)))
    others = [each for each in results if not each.is_right and each.name != NEVER_RESTS]
    raise SystemExit(len(others) > MOST_UNANSWERED or not all(each.waits_for_an_answer for each in others))


if __name__ == "__main__":
    main()
