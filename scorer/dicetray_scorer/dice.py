"""A game's dice, and checks on a handful of them."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from dicetray_scorer.errors import IllegalMove, listed, unknown
from dicetray_scorer.moves import Faces


@dataclass(frozen=True)
class Dice:
    kind: str
    faces: Faces
    count: int
    faces_matter: bool = True

    def check(self, faces: Faces) -> None:
        for face in faces:
            if face not in self.faces:
                raise IllegalMove(unknown("face", str(face), self.faces))


def check_count(faces: Faces, counts: Collection[int]) -> None:
    if len(faces) not in counts:
        dice = "die" if list(counts) == [1] else "dice"
        raise IllegalMove(f"throw {listed(sorted(counts), 'or')} {dice}, not {len(faces)}")


def check_keep(faces: Faces, throw: Faces) -> None:
    if not within(faces, throw):
        kept = " ".join(faces) if len(faces) <= len(throw) else f"{len(faces)} dice"
        raise IllegalMove(f"cannot keep {kept}: the throw was {' '.join(throw)}")


def within(part: Faces, whole: Faces) -> bool:
    return Counter(part) <= Counter(whole)


def shares(weights: Mapping[str, int]) -> dict[str, float]:
    return {face: weight / sum(weights.values()) for face, weight in weights.items()}
