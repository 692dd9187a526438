"""The odds against the published figures, and their time and memory against the limits. A miss fails.

Extreme rules, such as one=101 or hands of six dice and five throws, are not held to the limit for a hint.
"""

import gc
import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from dicetray_core.coach import cache
from dicetray_core.coach.coaching import prepare
from dicetray_core.games.opponents import must_choose, throw
from dicetray_scorer import GAMES, Game
from dicetray_scorer.games import define_game, examples
from dicetray_scorer.odds import advise
from dicetray_scorer.odds.advisors import Solution, advisor_for

TOO_LARGE = "maxi-yatzy"
"""Its card is never solved."""
MOST_MB = 250
CACHED_SECONDS = 3
HINT_MS = 20
HINTS = 500


class Figure(NamedTuple):
    words: str
    key: str
    published: str
    """To as many decimals as are checked, or nothing."""
    seconds: float


FIGURES = (
    Figure("bones", "mean_turn", "299.785", 5),
    Figure("farkle", "mean_turn", "542.063", 5),
    Figure("pig --scores 0,0", "win_chance", "0.5306", 5),
    Figure("yahtzee", "mean_score", "254.5877", 20),
    Figure("yahtzee --set joker=free", "mean_score", "254.5896", 20),
    Figure("yatzy", "mean_score", "248.44", 60),
    Figure("bones --scores 0,0", "win_chance", "", 60),
    Figure("farkle --scores 0,0", "win_chance", "", 120),
)


def verdict(text: str, passed: bool) -> bool:
    print(text + ("" if passed else "  MISSED"), flush=True)
    return passed


def run(figure: Figure, folder: Path) -> tuple[float, float, float]:
    """The figure as `dicetray odds` gives it, with the command's seconds of CPU and its megabytes."""
    program = str(Path(sys.executable).with_name("dicetray"))
    command = [program, "odds", *figure.words.split(), "--json", "--data", str(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        told = json.load(process.stdout)
        used = os.wait4(process.pid, 0)[2]
    assert told["exact"]
    return told[figure.key], used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def solving(figure: Figure, folder: Path) -> bool:
    (found, seconds, megabytes), (again, cached, _) = run(figure, folder), run(figure, folder)
    right = not figure.published or f"{found:.{len(figure.published.partition('.')[2])}f}" == figure.published
    return verdict(
        f"{figure.words}: {figure.key} {found:.6f} "
        f"in {seconds:.1f} s and {megabytes:.0f} MB; again in {cached:.1f} s",
        right
        and again == found
        and seconds < figure.seconds
        and megabytes < MOST_MB
        and cached < CACHED_SECONDS,
    )


def hint_times(kind: type[Game], solution: Solution | None) -> Iterator[float]:
    """In milliseconds of CPU, through games of two to four who follow the hints."""
    dice = random.Random(1)
    while True:
        game = kind.start(["Ann", "Bo", "Cy", "Di"][: dice.randint(2, 4)])
        while not game.over:
            if must_choose(game) and game.in_turn:
                began = time.process_time()
                advice = advise(game, solution)
                yield 1000 * (time.process_time() - began)
                assert advice
                game = game.play(advice.best.move)
            else:
                game = game.play(throw(game, dice))


def hints(kind: type[Game], solution: Solution | None) -> bool:
    times = list(islice(hint_times(kind, solution), HINTS))
    return verdict(
        f"  hints{', solved' if solution else ''}: "
        f"median {statistics.median(times):.1f} ms, worst {max(times):.1f} ms",
        max(times) < HINT_MS,
    )


def checks(folder: Path) -> Iterator[bool]:
    for figure in FIGURES:
        yield solving(figure, folder)
    gc.freeze()  # As `dicetray play` does.
    for kind in (*GAMES.values(), *map(define_game, examples().values())):
        if kind.has_choices:
            began = time.process_time()
            start = kind.start(["Ann", "Bo", "Cy", "Di"])
            prepare(start)  # As the coach does when a game begins.
            print(f"{kind.name}: tabulated in {1000 * (time.process_time() - began):.0f} ms")
            yield hints(kind, None)
            if advisor_for(start).gains_by_solving(start) and kind.name != TOO_LARGE:
                solution = advisor_for(start).unsolved(kind.defaults)
                yield hints(kind, solution if cache.load(folder, solution) else solution.solve())


def main() -> None:
    with TemporaryDirectory() as folder:
        raise SystemExit(not all(list(checks(Path(folder)))))


if __name__ == "__main__":
    main()
