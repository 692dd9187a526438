"""Random presses, throws, moves and requests at a whole tray: does anything break, or get stuck?"""

import random
import time
import traceback
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from soak.monkeying.client import RandomClient
from soak.monkeying.coverage import Coverage
from soak.monkeying.loop import CheckedLoop
from soak.monkeying.players import RandomPlayers
from soak.monkeying.way_out import find_way_out, situation

ACTIONS_A_SESSION = 1000
_LAST_STEPS = 25


def play_session(loop: CheckedLoop, rng: random.Random, actions: int) -> None:
    players, tried = RandomPlayers(loop, rng), set()
    with RandomClient(loop, rng) as client:
        weights = {
            players.press: 18,
            players.press_likely: 22,
            players.browse: 5,
            players.throw: 22,
            players.mishandle: 8,
            players.type: 10,
            players.adjust: 6,
            client.call: 15,
        }
        for act in rng.choices(list(weights), list(weights.values()), k=actions):
            loop.wait(rng.choices([rng.random(), 3, 12, 70, 400], [75, 22, 2.6, 0.3, 0.1])[0])
            players.do_jobs()
            act()
            loop.coverage.add("actions", act.__name__)
            here = situation(loop)
            if rng.random() < (1 / 200 if here in tried else 1 / 10):  # So that rare ones get their turn.
                tried.add(here)
                loop.coverage.add("ways out", here)
                find_way_out(loop, players)


class Session(NamedTuple):
    coverage: Coverage
    fault: str
    cpu_seconds: float


def try_session(seed: int, number: int, actions: int) -> Session:
    coverage, rng, fault, began = Coverage(), random.Random(f"{seed} {number}"), "", time.process_time()
    with TemporaryDirectory() as folder, CheckedLoop(Path(folder), rng, coverage) as loop:
        try:
            play_session(loop, rng, actions)
        except Exception:
            steps = "\n".join(loop.steps[-_LAST_STEPS:])
            fault = f"Session {number} ended with:\n{steps}\n{traceback.format_exc()}"
    return Session(coverage, fault, time.process_time() - began)


@click.command()
@click.option("--actions", default=100_000)
@click.option("--seed", default=1)
@click.option("--first", default=0, help="The number of the first session, to play a faulty one again.")
def main(actions: int, seed: int, first: int) -> None:
    coverage, faults, seconds = Coverage(), 0, 0.0
    lengths = [min(ACTIONS_A_SESSION, actions - done) for done in range(0, actions, ACTIONS_A_SESSION)]
    with ProcessPoolExecutor() as processes:
        for number, session in enumerate(processes.map(partial(try_session, seed), count(first), lengths)):
            coverage.merge(session.coverage)
            faults, seconds = faults + bool(session.fault), seconds + session.cpu_seconds
            if session.fault:
                click.echo(session.fault)
            if number % 10 == 9:
                click.echo(f"{coverage.total('actions'):,} actions, {faults} faults", err=True)
    click.echo("\n".join(coverage.lines()))
    if missed := coverage.missed():
        click.echo(f"Never reached: {', '.join(missed)}")
    click.echo(
        f"{coverage.total('actions'):,} actions, {coverage.total('ways out'):,} ways out, {faults} faults; "
        f"{seconds:.0f} s of CPU"
    )
    raise SystemExit(bool(faults or missed))


if __name__ == "__main__":
    main()
