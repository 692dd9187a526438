"""A game's dice, and checks on a handful of them."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement

from dicetray_scorer.errors import IllegalMove, listed, unknown
from dicetray_scorer.moves import Faces

FACES = {
    "pips": tuple("123456"),
    "moguls": ("green", "blue", "black", "double"),
    "astragali": ("convex", "flat", "concave", "sinuous"),
}
"""The faces of each kind of dice that the camera reads."""
NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six")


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

    def throws(self, count: int | None = None) -> Iterator[Faces]:
        """Every throw of so many, or of all, once each and sorted."""
        return combinations_with_replacement(sorted(self.faces), self.count if count is None else count)

    @property
    def in_words(self) -> str:
        one, many = ("knucklebone", "knucklebones") if self.kind == "astragali" else ("die", "dice")
        return f"{NUMBER_WORDS[self.count].capitalize()} {one if self.count == 1 else many}"


def pips(count: int) -> Dice:
    """So many ordinary dice."""
    return Dice("pips", FACES["pips"], count)


def check_count(faces: Faces, counts: Collection[int]) -> None:
    if len(faces) not in counts:
        raise IllegalMove(f"throw {counts_in_words(counts)}, not {len(faces)}")


def counts_in_words(counts: Collection[int]) -> str:
    numbers = (
        f"{min(counts)} to {max(counts)}" if len(counts) > len(NUMBER_WORDS) else listed(sorted(counts), "or")
    )
    return f"{numbers} {'die' if list(counts) == [1] else 'dice'}"


def check_keep(faces: Faces, throw: Faces) -> None:
    if not within(faces, throw):
        kept = " ".join(faces) if len(faces) <= len(throw) else f"{len(faces)} dice"
        raise IllegalMove(f"cannot keep {kept}: the throw was {' '.join(throw)}")


def within(part: Faces, whole: Faces) -> bool:
    return all(part.count(face) <= whole.count(face) for face in set(part))


def without(faces: Faces, some: Faces) -> Faces:
    others = list(faces)
    for face in some:
        others.remove(face)
    return tuple(others)


def selections(faces: Faces, size: int) -> list[Faces]:
    """Every choice of so many of these dice, once each and sorted."""
    return sorted(set(combinations(sorted(faces), size)))


def alike_in_words(faces: Faces) -> str:
    """Name dice that all show the same face: "a 5", or "three 5s"."""
    return f"a {faces[0]}" if len(faces) == 1 else f"{NUMBER_WORDS[len(faces)]} {faces[0]}s"


def shares(weights: Mapping[str, int]) -> dict[str, float]:
    return {face: weight / sum(weights.values()) for face, weight in weights.items()}
