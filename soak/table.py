"""Simulated players throw through the real camera code and turn flow: is any throw missed or misplaced?

A game ends at its first fault, unless a die was only misread. A fault that follows a question which the
players fail to put right counts all the same.
"""

import secrets
from functools import partial
from pathlib import Path

import click
import numpy as np
from scipy.stats import binom

from dicetray_training.simulation.evenings import THROWS_PER_GAME, evening, workers
from dicetray_training.simulation.oracle import ORACLES
from dicetray_training.simulation.tally import ASKED, TABLE, TRAY, Tally

MOST_FAULTS, MOST_ASKED = {TRAY: 0.001, TABLE: 0.003}, 0.02
"""For each throw. A fault is a throw silently missed, doubled, misread, or given to the wrong player."""
SIGNIFICANCE = 0.01
"""The check fails on a count that a tray at those very rates would reach in fewer runs than this."""


def play(outside: Path, seed: int, number: int, oracle: str | None = None) -> Tally:
    game = evening(outside, seed, number)
    if oracle:
        game.tray.watcher = ORACLES[oracle](game.tray.watcher.reader, game.stage)
    game.stage.is_filmed = oracle != "sights"
    game.play(THROWS_PER_GAME)
    return game.tally


def is_too_many(count: int, throws: int, rate: float) -> bool:
    """By the one-sided exact binomial test."""
    return bool(binom.sf(count - 1, throws, rate) < SIGNIFICANCE)


@click.command()
@click.option("--throws", default=1000, help="Whole games are played until there have been this many.")
@click.option("--seed", type=int, help="A fresh one is drawn otherwise.")
@click.option("--first", default=0, help="The number of the first game, to play a faulty one again.")
@click.option("--oracle", type=click.Choice(list(ORACLES)), help="The stage that is told the truth.")
@click.option("--outside", type=click.Path(path_type=Path), default="../shared", help="The outside data.")
def main(throws: int, seed: int | None, first: int, oracle: str | None, outside: Path) -> None:
    seed = 10**6 + secrets.randbelow(10**9) if seed is None else seed
    click.echo(f"Seed {seed}")
    if not (outside / "bones").is_dir():
        click.echo(f"No knucklebones, real tables or real hands: {outside} is absent.")
    totals = {place: Tally(place) for place in MOST_FAULTS}
    with workers(outside) as pool:
        games = pool.imap(partial(play, outside, seed, oracle=oracle), range(first, first + throws))
        for number, tally in enumerate(games, first):
            totals[tally.place].add(tally)
            for fault in tally.faults:
                click.echo(fault)
            played = sum(total.throws for total in totals.values())
            click.echo(f"game {number}: {played} throws", err=True)
            if played >= throws:
                break
    passed = [report(total) for total in totals.values()]
    raise SystemExit(not all(passed))


def report(total: Tally) -> bool:
    """Whether it meets its goals."""
    faults, asked = total.silent_faults, total.counts[ASKED]
    click.echo(f"On {total.place}: {total.throws} throws, {faults} silent faults, {asked} questions")
    click.echo("\n".join(f"{n:5} {name}" for name, n in sorted(total.counts.items())))
    if total.delays:
        middle, most = np.percentile(total.delays, [50, 99])
        click.echo(f"Delay at 30 frames a second: {middle:.2f} s, and 99% within {most:.2f} s")
    limits = (faults, MOST_FAULTS[total.place]), (asked, MOST_ASKED)
    return not any(is_too_many(count, total.throws, rate) for count, rate in limits)


if __name__ == "__main__":
    main()
