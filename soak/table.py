"""Simulated players throw through the real camera code and turn flow: is any throw missed or misplaced?"""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

import click
import cv2
import numpy as np

from dicetray_scorer import new_game
from dicetray_training.scenes import bones
from dicetray_training.scenes.compose import Stock
from soak.simulation.players import Evening
from soak.simulation.tally import Tally

GAMES = (
    "bones",
    "moguls",
    "bones",
    "astragali",
    "bones",
    "moguls",
    "bones",
    "tali",
    "bones",
    "pentelitha",
    "astragaloi",
)
THROWS_PER_GAME = 15


def evenings(stock: Stock, seed: int, tally: Tally, first: int = 0) -> Iterator[Evening]:
    for number in count(first):
        game = new_game(GAMES[number % len(GAMES)], ["Ann", "Bo", "Cy"])
        if game.dice.kind != "astragali" or stock.flock:
            yield Evening(np.random.default_rng([seed, number]), stock, game, tally, number)


@click.command()
@click.option("--throws", default=1000)
@click.option("--seed", default=3)
@click.option("--first", default=0, help="The number of the first game, to play a faulty one again.")
@click.option("--outside", type=click.Path(path_type=Path), default="../shared", help="Holds bones/.")
def main(throws: int, seed: int, first: int, outside: Path) -> None:
    if (outside / "bones").is_dir():
        stock = Stock(bones.load_flock(outside / "bones", Path("build/training")), bones.LEFT_OUT_SHEEP)
    else:
        click.echo(f"No knucklebone games: {outside / 'bones'} is absent.")
        stock = Stock()
    cv2.setNumThreads(1)
    tally, thrown = Tally(), 0
    for number, evening in enumerate(evenings(stock, seed, tally, first), first):
        known = len(tally.faults)
        evening.play(min(THROWS_PER_GAME, throws - thrown))
        for fault in tally.faults[known:]:
            click.echo(fault)
        thrown += len(evening.thrown)
        click.echo(
            f"game {number}, {evening.game.name}: {thrown} throws, {len(tally.faults)} faults", err=True
        )
        if thrown >= throws:
            break
    click.echo("\n".join(f"{n:5} {name}" for name, n in sorted(tally.counts.items())))
    middle, most = np.percentile(tally.delays, [50, 99])
    click.echo(f"{thrown} throws, {len(tally.faults)} faults; delay {middle:.2f} s, 99% within {most:.2f} s")
    raise SystemExit(bool(tally.faults))


if __name__ == "__main__":
    main()
