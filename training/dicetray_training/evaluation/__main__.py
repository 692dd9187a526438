"""`make evaluate`: figures for each set of weights beside the releases', and a sheet of the misses."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import click
import cv2

from dicetray_models import FINDER
from dicetray_training.evaluation import tables
from dicetray_training.evaluation.exams import Exam, from_folder, left_out_photos, unclear_photos
from dicetray_training.evaluation.hands import hand_figures
from dicetray_training.evaluation.outcomes import MOST_TILES, contact_sheet, outcomes
from dicetray_training.evaluation.releases import outcomes_of_releases
from dicetray_training.evaluation.strangers import confirming_figures, logo_figures, teaching_figures
from dicetray_training.evaluation.throws import KINDS, STRANGERS, generated_throws, upset_figures
from dicetray_training.evaluation.variants import hard_variants
from dicetray_training.labels import LabelError
from dicetray_vision import VisionError

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
STRANGERS_PER_THROW = 0.2


def outside_exams(outside: Path, work: Path) -> list[Exam]:
    photos = left_out_photos(outside)
    empty = [each for each in photos if not each.faces]
    exams = photos + unclear_photos(outside) + hard_variants(photos, [each.path for each in empty], work)
    for kind in ("moguls", "astragali"):
        exams += from_folder(outside / "renders" / kind, f"another's renders of {kind}", sealed=True)
        exams += [replace(each, kind=kind, group=f"no dice, read as {kind}") for each in empty]
    return exams


def _say(lines: Iterable[str]) -> None:
    click.echo("\n".join([*lines, ""]))


@click.command()
@click.option("--outside", type=click.Path(path_type=Path), default="../shared", help="As for training.")
@click.option(
    "--pictures", type=FOLDER, help="Your own pictures with their labels.jsonl, in place of all others."
)
@click.option("--data", type=FOLDER, help="A tray's data folder, to read with what it was taught.")
@click.option(
    "--models",
    type=FOLDER,
    multiple=True,
    default=[FINDER.parent],
    help="Holds the .onnx files. Give several rounds for a learning curve.",
)
@click.option("--throws", type=click.IntRange(0, 100_000), default=1500, help="How many throws to generate.")
@click.option("--seed", type=click.IntRange(2), default=3, help="Of those throws. Tuning uses 2.")
@click.option("--work", type=click.Path(path_type=Path), default="build/training")
def main(
    outside: Path,
    pictures: Path | None,
    data: Path | None,
    models: Sequence[Path],
    throws: int,
    seed: int,
    work: Path,
) -> None:
    """Read labelled pictures, and say how many were read exactly."""
    throws = 0 if pictures else throws
    cv2.setNumThreads(1)  # A process that is forked while OpenCV has threads hangs.
    try:
        exams = from_folder(pictures) if pictures else outside_exams(outside, work)
        if throws:
            exams += generated_throws(outside, work, throws, seed, KINDS)
            exams += generated_throws(outside, work, int(throws * STRANGERS_PER_THROW), seed, STRANGERS)
        readers = {} if pictures else outcomes_of_releases(exams, work)
        for folder in models:
            results = readers["now" if folder == FINDER.parent else folder.name] = outcomes(
                exams, folder, data
            )
        if not results:
            raise LabelError("there are no pictures to read")
    except (LabelError, VisionError) as error:
        click.echo(error, err=True)
        raise SystemExit(2) from None
    _say(tables.pictures(readers))
    _say(tables.dice(readers))
    _say(tables.calibration(results))
    if not pictures:
        _say(hand_figures(outside, models[-1]))
    if throws:
        _say(upset_figures(outside, work, models[-1], seed))
        _say(teaching_figures(seed))
        _say(logo_figures(seed))
        _say(confirming_figures(seed))
    misses = [result for result in results if not result.exact and not result.exam.sealed]
    contact_sheet(sorted(misses, key=lambda result: not result.reading.sure), work / "misses.jpg")
    click.echo(f"{len(misses)} misses to study; the first {MOST_TILES} are in {work / 'misses.jpg'}")


if __name__ == "__main__":
    main()
