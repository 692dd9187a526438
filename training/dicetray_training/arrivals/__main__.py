"""`make fit-arrivals`: record simulated games, and fit the model of arrivals to their truth."""

from pathlib import Path

import click
from tqdm import tqdm

from dicetray_models import ARRIVALS
from dicetray_training.arrivals.examples import examples
from dicetray_training.arrivals.model import export, fit_arrivals
from dicetray_training.arrivals.recording import recordings

SEED, GAMES = 5, 144
"""The soak draws its seeds from a million up."""


@click.command()
@click.argument("outside", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--work", type=click.Path(file_okay=False, path_type=Path), default="build/arrivals")
def main(outside: Path, work: Path) -> None:
    """Run it again to resume. Empty WORK after a change to the simulator, the observer or the networks."""
    paths = recordings(outside, work, SEED, GAMES)
    model = fit_arrivals([each for path in tqdm(paths, "replaying") for each in examples(path)])
    export(model, work / ARRIVALS.name)
    click.echo(f"Copy {work / ARRIVALS.name} to models/dicetray_models/, and run soak/test_table.py.")


if __name__ == "__main__":
    main()
