"""Random presses, throws, moves and requests at a whole tray: does anything break, or get stuck?"""

import random
import time
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from soak.monkeying.bench import Bench
from soak.monkeying.caller import Caller
from soak.monkeying.coverage import Coverage
from soak.monkeying.hands import Hands
from soak.monkeying.way_out import find_way_out, situation

ACTIONS_A_SITTING = 1000
_LAST_STEPS = 25


def sit(bench: Bench, luck: random.Random, actions: int) -> None:
    hands, tried = Hands(bench, luck), set()
    with Caller(bench, luck) as caller:
        weights = {
            hands.press: 18,
            hands.press_likely: 22,
            hands.browse: 5,
            hands.throw: 22,
            hands.fumble: 8,
            hands.type: 10,
            hands.adjust: 6,
            caller.call: 15,
        }
        for act in luck.choices(list(weights), list(weights.values()), k=actions):
            bench.wait(luck.choices([luck.random(), 3, 12, 70, 400], [75, 22, 2.6, 0.3, 0.1])[0])
            hands.do_jobs()
            act()
            bench.coverage.add("actions", act.__name__)
            here = situation(bench)
            if luck.random() < (1 / 200 if here in tried else 1 / 10):  # So that rare ones get their turn.
                tried.add(here)
                bench.coverage.add("ways out", here)
                find_way_out(bench, hands)


@click.command()
@click.option("--actions", default=100_000)
@click.option("--seed", default=1)
@click.option("--first", default=0, help="The number of the first sitting, to play a faulty one again.")
def main(actions: int, seed: int, first: int) -> None:
    coverage, faults = Coverage(), 0
    for number, done in enumerate(range(0, actions, ACTIONS_A_SITTING), first):
        luck = random.Random(f"{seed} {number}")
        with TemporaryDirectory() as folder, Bench(Path(folder), luck, coverage) as bench:
            try:
                sit(bench, luck, min(ACTIONS_A_SITTING, actions - done))
            except Exception:
                faults += 1
                steps = "\n".join(bench.steps[-_LAST_STEPS:])
                click.echo(f"Sitting {number} ended with:\n{steps}\n{traceback.format_exc()}")
        if number % 10 == 9:
            click.echo(f"{coverage.total('actions'):,} actions, {faults} faults", err=True)
    click.echo("\n".join(coverage.lines()))
    if missed := coverage.missed():
        click.echo(f"Never reached: {', '.join(missed)}")
    click.echo(
        f"{coverage.total('actions'):,} actions, {coverage.total('ways out'):,} ways out, {faults} faults; "
        f"{time.process_time():.0f} s of CPU"
    )
    raise SystemExit(bool(faults or missed))


if __name__ == "__main__":
    main()
