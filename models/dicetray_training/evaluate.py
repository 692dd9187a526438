"""`make evaluate`: whole-picture figures for each source, and a contact sheet of the misses."""

import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import click
import cv2
import numpy as np
from tqdm import tqdm

from dicetray_models import FINDER
from dicetray_training.labels import LabelError, Labelled, kind_of, read_labels
from dicetray_training.strangers import before_and_after
from dicetray_training.throws import generated_throws, upset_throws
from dicetray_vision import Picture, Reader, Reading, VisionError, draw_reading, load_picture

TILE, COLUMNS, MOST_TILES = 400, 5, 40
STRANGE_SETS, UPSET_THROWS = 12, 200
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@dataclass(frozen=True)
class Outcome:
    picture: Labelled
    reading: Reading
    ms: float

    @property
    def exact(self) -> bool:
        return sorted(self.reading.faces) == sorted(self.picture.faces)


def outcomes(pictures: Sequence[Labelled], models: Path, data: Path | None = None) -> list[Outcome]:
    sources: dict[str, list[Labelled]] = defaultdict(list)
    for picture in pictures:
        sources[picture.source].append(picture)
    results = []
    for source, group in sources.items():
        reader = Reader(kind_of(group), data, _models=models)
        for picture in tqdm(group, source, leave=False, disable=None):
            try:
                pixels = load_picture(picture.path)
            except VisionError as error:
                click.echo(f"left out: {error}", err=True)
                continue
            began = time.perf_counter()
            reading = reader.read(pixels)
            ms = (time.perf_counter() - began) * 1000
            dice = tuple(replace(die, crop=None) for die in reading.dice)
            results.append(Outcome(picture, replace(reading, dice=dice), ms))
    return results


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
                totals[f"all {split} photos, {picture.view}"].append(result)
        else:
            groups[picture.source].append(result)
            if picture.source.startswith("tray/"):
                totals["all generated throws"].append(result)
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


def _tile(result: Outcome) -> Picture:
    picture = draw_reading(load_picture(result.picture.path), result.reading)
    scale = TILE / max(picture.shape[:2])
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)[:TILE, :TILE]
    tile = np.zeros((TILE + 40, TILE, 3), np.uint8)
    tile[40 : 40 + small.shape[0], : small.shape[1]] = small
    truth, read = Counter(result.picture.faces), Counter(result.reading.faces)
    missed, extra = (" ".join(faces.elements()) or "-" for faces in (truth - read, read - truth))
    fault = f"missed {missed}, extra {extra}"
    name = "/".join(result.picture.path.parts[-2:])[-40:] + " SURE" * result.reading.sure
    for line, text in enumerate((name, fault)):
        cv2.putText(
            tile, text, (2, 15 + 18 * line), cv2.FONT_HERSHEY_SIMPLEX, 0.45, (255, 255, 255), 1, cv2.LINE_AA
        )
    return tile


def contact_sheet(results: Sequence[Outcome], path: Path) -> None:
    tiles = [_tile(result) for result in results[:MOST_TILES]]
    tiles += [np.zeros((TILE + 40, TILE, 3), np.uint8)] * (-len(tiles) % COLUMNS if tiles else COLUMNS)
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(
        str(path), np.vstack([np.hstack(tiles[n : n + COLUMNS]) for n in range(0, len(tiles), COLUMNS)])
    )


def outside_pictures(outside: Path) -> list[Labelled]:
    pictures = [replace(each, source=f"photos/{each.source}") for each in read_labels(outside / "photos")]
    for kind in ("moguls", "astragali"):
        pictures += [
            replace(each, source=f"renders/{kind}") for each in read_labels(outside / "renders" / kind)
        ]
    return pictures


@click.command()
@click.option(
    "--outside",
    type=click.Path(path_type=Path),
    default="../shared",
    help="Holds photos/, renders/ and bones/.",
)
@click.option(
    "--pictures", type=FOLDER, help="Your own pictures with their labels.jsonl, in place of all others."
)
@click.option("--data", type=FOLDER, help="A tray's data folder, to read with what it was taught.")
@click.option("--models", type=FOLDER, default=FINDER.parent, help="Holds finder.onnx and classifier.onnx.")
@click.option(
    "--throws", type=click.IntRange(0, 100_000), default=10_000, help="How many throws to generate."
)
@click.option(
    "--seed", type=click.IntRange(2), default=3, help="Of those throws. Training used 1, and tuning 2."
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
    click.echo("\n".join([*table(results), "", *calibration(unseen or results)]))
    if throws and not pictures:
        reader = Reader("pips", _models=models)
        noticed = sum(not reader.read(picture).sure for picture, _ in upset_throws(UPSET_THROWS, seed))
        click.echo(f"\nAsked about {noticed} of {UPSET_THROWS} throws with a cocked or stacked die")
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
