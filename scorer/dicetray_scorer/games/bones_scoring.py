"""The settings of Bones, and what its dice are worth."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from dicetray_scorer.moves import Faces
from dicetray_scorer.outcome import Cue, Score
from dicetray_scorer.rules import Rules, number, switch

BUST = Score(0, "bust", Cue.BUST)
_STRAIGHTS = (tuple("12345"), tuple("23456"))
_HOW_MANY = {2: "two", 3: "three", 4: "four", 5: "five"}


@dataclass(frozen=True)
class BonesRules(Rules):
    target: int = number(10_000, "the total that wins", least=1)
    on_board: int = number(500, "the least that a first bank may be")
    roll_off: bool = switch(True, "one die each decides who starts")
    hot_dice: bool = switch(True, "five scoring dice may all be thrown again")
    final_round: bool = switch(False, "the others get a last turn once the target is reached")
    one: int = number(100, "a single 1")
    five: int = number(50, "a single 5")
    triple: int = number(100, "three alike, times their face")
    four_kind: int = number(200, "four alike, times their face")
    five_kind: int = number(500, "five alike, times their face")
    straight: int = number(1000, "1 to 5, or 2 to 6")
    triple_ones: int | None = number(
        None, "three 1s, with four and five in proportion; auto is as any triple"
    )

    def alike(self, face: str, count: int) -> int:
        """The points for three, four or five of one face, as a single combination."""
        factor = {3: self.triple, 4: self.four_kind, 5: self.five_kind}[count]
        if face != "1" or self.triple_ones is None:
            return int(face) * factor
        return self.triple_ones if count == 3 else self.triple_ones * factor // (self.triple or 100)


def legal_keeps(faces: Faces, rules: BonesRules) -> Mapping[Faces, Score]:
    """Each choice among `faces` in which every die scores, with its faces sorted. The best comes first."""
    return _legal_keeps(tuple(sorted(faces)), rules)


def best_keep(faces: Faces, rules: BonesRules) -> tuple[Faces, Score]:
    return next(iter(legal_keeps(faces, rules).items()), ((), BUST))


@lru_cache(maxsize=4096)
def _legal_keeps(faces: Faces, rules: BonesRules) -> Mapping[Faces, Score]:
    choices = {keep for size in range(1, len(faces) + 1) for keep in combinations(faces, size)}
    scored = [(keep, score) for keep in sorted(choices) if (score := _score_all(keep, rules))]
    return dict(sorted(scored, key=lambda each: (-each[1].points, -len(each[0]))))


def _score_all(keep: Faces, rules: BonesRules) -> Score | None:
    if keep in _STRAIGHTS and rules.straight:
        return Score(rules.straight, "straight")
    parts: list[Score] = []
    for face, count in Counter(keep).items():
        splits = list(_splits(face, count, rules))
        if not splits:
            return None
        parts += max(splits, key=lambda split: sum(part.points for part in split))
    parts.sort(key=lambda part: -part.points)
    return Score(sum(part.points for part in parts), " + ".join(part.name for part in parts))


def _splits(face: str, count: int, rules: BonesRules) -> Iterator[list[Score]]:
    """The ways to score `count` dice of one face: at most one set, and the others singly."""
    single = {"1": rules.one, "5": rules.five}.get(face, 0)
    for together in (0, *range(3, count + 1)):
        parts = []
        if together:
            parts.append(Score(rules.alike(face, together), _name(face, together)))
        if apart := count - together:
            parts.append(Score(single * apart, _name(face, apart)))
        if all(part.points for part in parts):
            yield parts


def _name(face: str, count: int) -> str:
    return f"a {face}" if count == 1 else f"{_HOW_MANY[count]} {face}s"
