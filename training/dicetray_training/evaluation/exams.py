"""The pictures that weights are judged on, each with its truth."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from dicetray_training.labels import Labelled, kind_of, read_labels
from dicetray_training.sources import real_labels

PLACES = Path(__file__).with_name("places.json")
"""Model-labelled: the middle, edge and face of each top face in the left-out photos of pipped dice."""
UNREADABLE = "?"
"""The face of a die that must be found and asked about."""
EDGES_PER_BOX = 0.78


@dataclass(frozen=True)
class TrueDie:
    x: float
    y: float
    size: float
    face: str
    sort: str = "pips"


@dataclass(frozen=True)
class Exam:
    path: Path
    group: str
    faces: tuple[str, ...]
    kind: str = "pips"
    dice: tuple[TrueDie, ...] = ()
    """Empty if their places are not known."""
    sealed: bool = False
    """It only gives figures, because studying its misses would spoil it."""
    source: str = ""


def _boxed(picture: Labelled) -> Iterator[TrueDie]:
    marks = picture.marks or ("numeral",) * len(picture.faces)
    for (left, top, right, bottom, face), shape, mark in zip(
        picture.boxes, picture.shapes, marks, strict=True
    ):
        sort = "polyhedral" if shape != "d6" else mark
        sort = f"{sort}, ornate" if picture.marks and sort == "numeral" else sort
        size = EDGES_PER_BOX * (right - left + bottom - top) / 2
        is_read = shape == "d6" and mark != "logo"
        yield TrueDie((left + right) / 2, (top + bottom) / 2, size, face if is_read else UNREADABLE, sort)


def left_out_photos(outside: Path) -> list[Exam]:
    """Of the sources that were never trained on."""
    places, exams = json.loads(PLACES.read_bytes()), []
    for picture in (each for each in real_labels(outside) if each.split != "train"):
        dice = tuple(TrueDie(*row) for row in places.get(f"{picture.source}/{picture.path.stem}", ()))
        faces, group = picture.faces, {"top": "from above", "tilted": "tilted"}[picture.view]
        if picture.shapes:
            dice = tuple(_boxed(picture)) if picture.boxes else ()
            faces = tuple(die.face for die in dice) or (UNREADABLE,)
            group = "with polyhedral dice" if UNREADABLE in faces else "numerals"
        group = f"{group if faces else 'no dice'} ({picture.split})"
        exams.append(Exam(picture.path, group, faces, "pips", dice, picture.split == "test", picture.source))
    return exams


def unclear_photos(outside: Path) -> list[Exam]:
    """Each has a die that is cut off, blurred or beneath another."""
    paths = [
        *sorted((outside / "other-dice" / "visser-unclear").iterdir()),
        outside / "faults" / "stacked.jpg",
    ]
    return [Exam(path, "unclear", (UNREADABLE,)) for path in paths]


def from_folder(folder: Path, group: str | None = None, sealed: bool = False) -> list[Exam]:
    """Pictures with a `labels.jsonl`."""
    pictures = read_labels(folder)
    kinds = {
        name: kind_of([p for p in pictures if p.source == name]) for name in {p.source for p in pictures}
    }
    return [Exam(p.path, group or p.source, p.faces, kinds[p.source], sealed=sealed) for p in pictures]
