"""What the knucklebone games share: the four sides, and the named throws."""

from dataclasses import dataclass

from dicetray_scorer.dice import Dice, check_count, shares
from dicetray_scorer.errors import listed
from dicetray_scorer.moves import Faces
from dicetray_scorer.outcome import Cue, Score
from dicetray_scorer.rules import Rules, choice, number, row

SIDES = ("convex", "flat", "concave", "sinuous")
FOUR_BONES = Dice("astragali", SIDES, 4)
_VALUES = {"standard": (6, 4, 3, 1), "classical": (1, 4, 3, 6)}


@dataclass(frozen=True)
class ChanceRules(Rules):
    chances: tuple[int, ...] = row(
        (10, 40, 40, 10), "how often convex, flat, concave and sinuous are assumed to fall"
    )

    def side_chances(self) -> dict[str, float]:
        return shares(dict(zip(SIDES, self.chances, strict=True)))


@dataclass(frozen=True)
class SideRules(ChanceRules):
    values: str = choice(tuple(_VALUES), "standard, or classical with convex 1 and sinuous 6")

    def numbers(self, faces: Faces) -> list[int]:
        return [_VALUES[self.values][SIDES.index(face)] for face in faces]

    def explain_sides(self) -> str:
        return "The sides count " + listed(map("{} {}".format, SIDES, self.numbers(SIDES))) + "."


@dataclass(frozen=True)
class ThrowRules(SideRules):
    venus: int = number(40, "all four sides")
    senio: int = number(30, "three or four sixes")
    dogs: int = number(0, "three or four ones")
    vultures: int = number(1, "four threes or four fours")

    def score(self, faces: Faces) -> Score:
        check_count(faces, [FOUR_BONES.count])
        numbers = sorted(self.numbers(faces), reverse=True)
        if len(set(numbers)) == 4:
            return Score(self.venus, "Venus", Cue.VENUS)
        if numbers.count(6) >= 3:
            return Score(self.senio, "Senio")
        if numbers.count(1) >= 3:
            return Score(self.dogs, "Dogs")
        if len(set(numbers)) == 1:
            return Score(self.vultures, "Vultures")
        return Score(sum(numbers), " + ".join(map(str, numbers)))

    def explain_throws(self) -> str:
        return (
            f"{self.explain_sides()} A throw is worth its sum, unless it is a Venus (one of each side, "
            f"{self.venus}), a Senio (at least three sixes, {self.senio}), Dogs (at least three ones, "
            f"{self.dogs}) or Vultures (any other four of a kind, {self.vultures})."
        )
