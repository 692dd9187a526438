"""`make evaluate`: whole-picture figures for each source, and a contact sheet of the misses."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import click
import numpy as np

from dicetray_models import FINDER, HANDS
from dicetray_training.evaluation.outcomes import MOST_TILES, Outcome, contact_sheet, outcomes
from dicetray_training.evaluation.strangers import before_and_after
from dicetray_training.evaluation.throws import generated_throws, unseen_stock, upset_throws
from dicetray_training.labels import LabelError, Labelled, read_labels
from dicetray_training.sources import real_labels
from dicetray_vision import Reader, VisionError, load_picture
from dicetray_vision.reading.hand_finder import HandFinder

STRANGE_SETS, UPSET_THROWS = 12, 200
HANDS_UNSEEN = "photos/hands-2"
A_HAND = 0.03
"""The share of a picture that must be marked for a hand to count as found there."""
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def row(name: str, results: Sequence[Outcome]) -> str:
    counts = (
        sum(result.exact for result in results),
        sum(result.reading.sure and not result.exact for result in results),
        sum(not result.reading.sure for result in results),
    )
    cells = [f"{count} ({count / len(results):.2%})" for count in counts]
    ms = statistics.median(result.ms for result in results)
    return (
        f"| {name:<34} | {len(results):>8} | {cells[0]:>15} | {cells[1]:>16} | {cells[2]:>14} | {ms:>4.1f} |"
    )


def table(results: Iterable[Outcome]) -> Iterable[str]:
    groups: dict[str, list[Outcome]] = defaultdict(list)
    totals: dict[str, list[Outcome]] = defaultdict(list)
    for result in results:
        picture = result.picture
        if picture.source.startswith("photos/"):
            split = "TRAINED ON" if picture.split == "train" else picture.split
            groups[f"{picture.source} ({split})"].append(result)
            if picture.split != "train":
                totals[f"all {split} photos, {picture.view if picture.faces else 'no dice'}"].append(result)
        else:
            groups[picture.source].append(result)
            if picture.source in ("tray/pips", "tray/moguls"):
                totals["generated pips and Moguls"].append(result)
    yield f"| {'Source':<34} | Pictures | {'Exact':>15} | Wrong while sure | {'Asked':>14} |   ms |"
    yield "|" + "|".join("-" * width for width in (36, 10, 17, 18, 16, 6)) + "|"
    for name, group in [*sorted(groups.items()), *sorted(totals.items())]:
        yield row(name, group)


def calibration(results: Iterable[Outcome]) -> Iterable[str]:
    """Whether confidence means what it says. A picture's is the product of its dice's."""
    bands = (0, 0.5, 0.8, 0.95, 0.995, 1.01)
    pairs = np.array(
        [(np.prod([die.confidence for die in each.reading.dice]), each.exact) for each in results]
    )
    for low, high in pairwise(bands):
        band = pairs[(low <= pairs[:, 0]) & (pairs[:, 0] < high)]
        if len(band):
            said, right = band.mean(0)
            yield f"confidence from {low:.3f}: {len(band)} pictures, {said:.2%} claimed, {right:.2%} exact"


def outside_pictures(outside: Path) -> list[Labelled]:
    pictures = [replace(each, source=f"photos/{each.source}") for each in real_labels(outside)]
    for kind in ("moguls", "astragali"):
        pictures += [
            replace(each, source=f"renders/{kind}") for each in read_labels(outside / "renders" / kind)
        ]
    return pictures


def other_kinds(empty: Sequence[Labelled], models: Path) -> Iterable[str]:
    for kind in ("moguls", "astragali"):
        yield row(f"no dice, read as {kind}", outcomes(empty, models, kind=kind))


def hands(unseen: Sequence[Labelled], models: Path) -> Iterable[str]:
    finder = HandFinder(models / HANDS.name)
    for has_hand in (True, False):
        photos = [each for each in unseen if (each.source == HANDS_UNSEEN) == has_hand]
        shares = np.array([finder.find(load_picture(each.path)).mean() for each in photos])
        found = f"{np.sum(shares > A_HAND)} of {len(photos)} photos {'with' if has_hand else 'without'} one"
        yield f"A hand is found in {found}, and covers {shares.mean():.1%} of them"


def upsets(outside: Path, work: Path, models: Path, seed: int) -> Iterable[str]:
    """In play the tray also asks when the count is not the one thrown, as when one die hides another."""
    for kind, upset in (("pips", "a cocked or stacked die"), ("astragali", "a bone on its end")):
        reader, asked = Reader(kind, _models=models), 0
        for picture, scene in upset_throws(unseen_stock(outside, work), kind, UPSET_THROWS, seed):
            reading = reader.read(picture)
            asked += not reading.sure or len(reading.dice) != len(scene.pieces)
        yield f"A question follows {asked} of {UPSET_THROWS} throws with {upset}"


@click.command()
@click.option(
    "--outside",
    type=click.Path(path_type=Path),
    default="../shared",
    help="Holds photos/, more-photos/, renders/ and bones/.",
)
@click.option(
    "--pictures", type=FOLDER, help="Your own pictures with their labels.jsonl, in place of all others."
)
@click.option("--data", type=FOLDER, help="A tray's data folder, to read with what it was taught.")
@click.option("--models", type=FOLDER, default=FINDER.parent, help="Holds the four .onnx files.")
@click.option(
    "--throws", type=click.IntRange(0, 100_000), default=10_000, help="How many throws to generate."
)
@click.option(
    "--seed", type=click.IntRange(2), default=3, help="Of those throws. Training uses 1, 6 and 11, tuning 2."
)
@click.option("--work", type=click.Path(path_type=Path), default="build/training")
def main(
    outside: Path, pictures: Path | None, data: Path | None, models: Path, throws: int, seed: int, work: Path
) -> None:
    """Read labelled pictures, and say how many were read exactly."""
    try:
        labelled = read_labels(pictures) if pictures else outside_pictures(outside)
        if not pictures:
            labelled += generated_throws(outside, work, throws, seed)
        results = outcomes(labelled, models, data)
        if not results:
            raise LabelError("there are no pictures to read")
    except (LabelError, VisionError) as error:
        click.echo(error, err=True)
        raise SystemExit(2) from None
    unseen = [result for result in results if result.picture.split != "train"]
    real = [each.picture for each in unseen if each.picture.source.startswith("photos/")]
    empty = [each for each in real if not each.faces]
    click.echo("\n".join([*table(results), *(other_kinds(empty, models) if empty else ())]))
    click.echo("\n".join(["", *calibration(unseen or results), "", *(hands(real, models) if real else ())]))
    if throws and not pictures:
        click.echo("\n".join(upsets(outside, work, models, seed)))
        before, after = np.array([before_and_after(100 * seed + number) for number in range(STRANGE_SETS)]).T
        click.echo(f"\nTeaching {STRANGE_SETS} sets of new symbols, five showings a face, 100 dice each:")
        click.echo(f"{before.mean():.1%} before, {after.mean():.1%} after; the worst set {after.min():.0%}")
    # The test photos and renders only give figures: studying their misses would spoil them.
    sealed = (
        [] if pictures else [each for each in labelled if each.split == "test" and "tray/" not in each.source]
    )
    misses = [result for result in results if not result.exact and result.picture not in sealed]
    contact_sheet(sorted(misses, key=lambda result: not result.reading.sure), work / "misses.jpg")
    click.echo(f"\n{len(misses)} misses to study; the first {MOST_TILES} are in {work / 'misses.jpg'}")


if __name__ == "__main__":
    main()
