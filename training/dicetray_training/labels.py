"""Folders of pictures labelled by a `labels.jsonl`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dicetray_models import FACES
from dicetray_scorer import ScorerError
from dicetray_scorer.text import decode


class LabelError(Exception):
    """One line, fit for the user."""


@dataclass(frozen=True)
class Labelled:
    path: Path
    faces: tuple[str, ...]
    source: str
    view: str = "top"
    split: str = "test"
    boxes: tuple[tuple[float, float, float, float, str], ...] = ()
    shapes: tuple[str, ...] = ()
    """Such as "d6" or "d20", for each face, where a source has dice with numerals."""
    marks: tuple[str, ...] = ()
    """For each face "pips", "numeral" or "logo", where a source mixes them."""


def kind_of(pictures: list[Labelled]) -> str:
    shown = {face for picture in pictures for face in picture.faces}
    for kind, faces in FACES.items():
        if shown <= set(faces):
            return kind
    raise LabelError(f"the faces {', '.join(sorted(shown))} are not all of one kind of dice")


def read_labels(folder: Path) -> list[Labelled]:
    path = folder / "labels.jsonl"
    try:
        text = decode(path.read_bytes())
    except OSError as error:
        raise LabelError(f"{path}: {error.strerror}") from None
    except ScorerError as error:
        raise LabelError(f"{path}: {error}") from None
    pictures = []
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            faces = tuple(str(face).strip().lower() for face in row["faces"])
            boxes = tuple((x0, y0, x1, y1, str(face)) for x0, y0, x1, y1, face in row.get("boxes") or ())
            more: dict[str, Any] = {key: str(row[key]) for key in ("view", "split") if key in row}
            more |= {key: tuple(map(str, row[key])) for key in ("shapes", "marks") if key in row}
            source = str(row.get("source", folder.name))
            pictures.append(Labelled(folder / row["image"], faces, source, boxes=boxes, **more))
        except (ValueError, KeyError, TypeError):
            example = '{"image": "a.jpg", "faces": ["1", "5"]}'
            raise LabelError(f"{path}: line {number} is not like {example}") from None
    return pictures
