"""`make train`: train the networks in rounds, and fit the judge."""

from pathlib import Path

import click

from dicetray_models import EXPERT, EXPERTS_WEIGHTS, JUDGE
from dicetray_training.judge.cases import all_cases
from dicetray_training.judge.fitting import export, fit_judge, gather
from dicetray_training.labels import LabelError
from dicetray_training.manifest import write_manifest
from dicetray_training.rounds import PORTIONS, ROUNDS, Run, train_in_rounds
from dicetray_training.scenes.lettering import MissingFonts, installed_fonts
from dicetray_training.sources import real_labels


@click.command()
@click.argument("outside", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--work", type=click.Path(file_okay=False, path_type=Path), default="build/training")
@click.option(
    "--portions",
    type=click.IntRange(1, 100),
    default=PORTIONS,
    help="Of examples in a round. Time and memory grow with it.",
)
def main(outside: Path, work: Path, portions: int) -> None:
    """Train the models on the photos and bones in OUTSIDE. Run it again to resume."""
    try:
        real_labels(outside)
        installed_fonts()
    except (LabelError, MissingFonts) as error:
        click.echo(error, err=True)
        raise SystemExit(2) from None
    run = Run(outside, work, portions)
    train_in_rounds(run)
    models = run.folder(ROUNDS)
    export(fit_judge(gather(all_cases(outside, work, models), models)), models)
    for earlier in range(1, ROUNDS):  # So that they can be evaluated too, for a learning curve.
        for model in (EXPERT, EXPERTS_WEIGHTS, JUDGE):
            (link := run.folder(earlier) / model.name).unlink(missing_ok=True)
            link.hardlink_to(models / model.name)
    write_manifest(run)
    click.echo(f"Compare with: make evaluate MODELS={models}")
    click.echo(
        "If they are better, copy its *.onnx* files to models/dicetray_models/ and manifest.json to models/."
    )


if __name__ == "__main__":
    main()
