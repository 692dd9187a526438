"""`make fit-arrivals`: record simulated games, and fit the model of arrivals to their truth."""

from functools import partial
from pathlib import Path

import click
from tqdm import tqdm

from dicetray_models import ARRIVALS
from dicetray_training.arrivals.examples import Example, examples
from dicetray_training.arrivals.model import export, fit_arrivals
from dicetray_training.arrivals.recording import recordings
from dicetray_training.simulation.evenings import workers

SEED, GAMES = 5, 384
"""The soak draws its seeds from a million up."""


@click.command()
@click.argument("outside", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--work", type=click.Path(file_okay=False, path_type=Path), default="build/arrivals")
def main(outside: Path, work: Path) -> None:
    """Run it again to resume. Empty WORK after a change to the simulator, the observer or the networks."""
    with workers(outside) as pool:
        paths, found, model = recordings(pool, outside, work, SEED, GAMES), list[Example](), None
        for fitted in (work / "first.onnx", work / ARRIVALS.name):
            for game in tqdm(pool.imap(partial(examples, model=model), paths), "replaying", len(paths)):
                found += game
            export(fit_arrivals(found), model := fitted)
    click.echo(f"Copy {work / ARRIVALS.name} to models/dicetray_models/, and run soak/test_table.py.")


if __name__ == "__main__":
    main()
