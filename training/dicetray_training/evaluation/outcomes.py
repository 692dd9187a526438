"""Reading labelled pictures, and drawing those that were misread."""

import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import click
import cv2
import numpy as np
from tqdm import tqdm

from dicetray_training.labels import Labelled, kind_of
from dicetray_vision import Picture, Reader, Reading, VisionError, draw_reading, load_picture

TILE, COLUMNS, MOST_TILES = 400, 5, 40


@dataclass(frozen=True)
class Outcome:
    picture: Labelled
    reading: Reading
    ms: float

    @property
    def exact(self) -> bool:
        return sorted(self.reading.faces) == sorted(self.picture.faces)


def outcomes(
    pictures: Sequence[Labelled], models: Path, data: Path | None = None, kind: str | None = None
) -> list[Outcome]:
    """Each source is read for the kind of dice that its labels name, unless `kind` says another."""
    sources: dict[str, list[Labelled]] = defaultdict(list)
    for picture in pictures:
        sources[picture.source].append(picture)
    results = []
    for source, group in sources.items():
        reader = Reader(kind or kind_of(group), data, _models=models)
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
