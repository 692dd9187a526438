"""A game's dice, and checks on a handful of them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement

from dicetray_messages import Message, capital, faces_in_words, plural, say, say_in, term
from dicetray_scorer.errors import IllegalMove, listed, unknown
from dicetray_scorer.moves import Faces

FACES = {
    "pips": tuple("123456"),
    "moguls": ("green", "blue", "black", "double"),
    "astragali": ("convex", "flat", "concave", "sinuous"),
}
"""The faces of each kind of dice that the camera reads."""
NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six")
"""As a definition may spell them. A sentence takes `number_in_words`."""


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
    def in_words(self) -> Message:
        number = capital(number_in_words(self.count))
        if self.kind == "astragali":
            return plural("One knucklebone", "{number} knucklebones", self.count, number=number)
        return plural("One die", "{number} dice", self.count, number=number)


def pips(count: int) -> Dice:
    """So many ordinary dice."""
    return Dice("pips", FACES["pips"], count)


def check_count(faces: Faces, counts: Collection[int]) -> None:
    if len(faces) not in counts:
        raise IllegalMove(say("throw {dice}, not {thrown}", dice=counts_in_words(counts), thrown=len(faces)))


def counts_in_words(counts: Collection[int]) -> Message:
    if len(counts) > len(NUMBER_WORDS):
        return say("{least} to {most} dice", least=min(counts), most=max(counts))
    if len(counts) > 1:
        return say("{numbers} dice", numbers=listed(sorted(counts), "or"))
    return plural("{count} die", "{count} dice", max(counts))


def check_keep(faces: Faces, throw: Faces) -> None:
    if not within(faces, throw):
        kept = faces_in_words(faces) if len(faces) <= len(throw) else counts_in_words([len(faces)])
        raise IllegalMove(
            say("cannot keep {dice}: the throw was {throw}", dice=kept, throw=faces_in_words(throw))
        )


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


def number_in_words(number: int) -> Message:
    return term("number", NUMBER_WORDS[number])


def alike_in_words(faces: Faces, name: str = "") -> Message:
    """Name dice that all show the same face: "a 5", or "three 5s". A definition may have its own `name`."""
    if len(faces) == 1:
        return say("a {face}", face=name) if name else term("one die", f"a {faces[0]}")
    several = say("{face}s", face=name) if name else term("several dice", f"{faces[0]}s")
    return say_in("dice alike", "{number} {faces}", number=number_in_words(len(faces)), faces=several)
