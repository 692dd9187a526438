"""Which dice a combination needs, in a definition's words, such as "3 alike + 2 alike"."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import combinations, permutations

from dicetray_messages import say
from dicetray_scorer.dice import NUMBER_WORDS, within
from dicetray_scorer.errors import ScorerError, first_few, quoted
from dicetray_scorer.moves import Faces, split_faces

Values = Mapping[str, int]
"""What each face counts, in the order in which faces make a row."""

ROUND = "round"
"""It stands for the first face in the first round, and so on."""
MOST_ALTERNATIVES = 10
_COUNTED = re.compile(rf"([1-9]|{'|'.join(NUMBER_WORDS[1:])}) (alike|of a kind|in a row|different)")


class _Shape(Enum):
    ANYTHING = auto()
    EVERY = auto()
    FACES = auto()
    ALIKE = auto()
    ROW = auto()
    DIFFERENT = auto()


_SHAPES = {"alike": _Shape.ALIKE, "of a kind": _Shape.ALIKE, "in a row": _Shape.ROW}


@dataclass(frozen=True)
class _Alternative:
    shape: _Shape
    words: Faces = ()
    sizes: tuple[int, ...] = ()

    @cached_property
    def size(self) -> int:
        """How many dice it takes, or 0 if that varies."""
        return len(self.words) if self.shape is _Shape.FACES else sum(self.sizes)

    def matches(self, hand: Faces, values: Values, round_number: int = 1) -> Iterator[Faces]:
        of_the_round = tuple(values)[(round_number - 1) % len(values)] if ROUND in self.words else ""
        named = tuple(
            of_the_round if word == ROUND and word not in values else face_named(word, values)
            for word in self.words
        )
        match self.shape:
            case _Shape.ANYTHING:
                yield hand
            case _Shape.EVERY:
                yield tuple(face for face in hand if face in named)
            case _Shape.FACES if within(named, hand):
                yield named
            case _Shape.ALIKE if len(set(hand)) - len(self.sizes) <= len(hand) - self.size:
                for faces in permutations(dict.fromkeys(hand), len(self.sizes)):
                    groups = list(zip(faces, self.sizes, strict=True))
                    if all(hand.count(face) >= size for face, size in groups):
                        yield tuple(face for face, size in groups for _ in range(size))
            case _Shape.ROW:
                order, size = tuple(values), self.sizes[0]
                rows = (order[start : start + size] for start in range(len(order) - size + 1))
                yield from (row for row in rows if within(row, hand))
            case _Shape.DIFFERENT:
                yield from combinations(dict.fromkeys(hand), self.sizes[0])


@dataclass(frozen=True)
class Pattern:
    text: str
    alternatives: tuple[_Alternative, ...]

    @classmethod
    def parse(cls, text: str, faces: Collection[str], dice: int) -> "Pattern":
        """`faces` are the words that may stand for a face."""
        text = " ".join(text.lower().split())
        if text == "anything":
            alternatives = [_Alternative(_Shape.ANYTHING)]
        elif text.startswith("every "):
            words = split_faces(re.sub(r"^every | (or|and) ", " ", text))
            alternatives = [_Alternative(_Shape.EVERY, _checked(words, faces, text))]
        else:
            alternatives = [_alternative(part, faces, dice) for part in dict.fromkeys(text.split(" or "))]
        if len(alternatives) > MOST_ALTERNATIVES:
            raise ScorerError(
                say('at most {most} sets of dice may be joined by "or"', most=MOST_ALTERNATIVES)
            )
        return cls(text, tuple(alternatives))

    def matches(self, hand: Faces, values: Values, round_number: int = 1) -> Iterator[Faces]:
        """The dice that fit, for each way in which some do."""
        return (dice for each in self.alternatives for dice in each.matches(hand, values, round_number))

    @property
    def names_the_round(self) -> bool:
        return any(ROUND in each.words for each in self.alternatives)

    def may_take(self, count: int) -> bool:
        """Whether a match could be of this many dice, which is far quicker to tell than its matches."""
        return any(each.size in (0, count) for each in self.alternatives)

    def fits(self, hand: Faces, values: Values) -> bool:
        return next(self.matches(hand, values), None) is not None

    @property
    def counted_face(self) -> str | None:
        """The 4 of "every 4"."""
        match self.alternatives:
            case [_Alternative(_Shape.EVERY, words=[word])]:
                return word
        return None

    @property
    def is_one_die(self) -> bool:
        """Whether it is like "6" or "1 or 6", which take one die however many show that face."""
        return all(each.shape is _Shape.FACES and each.size == 1 for each in self.alternatives)

    @property
    def set_size(self) -> int:
        """The 4 of "4 alike", or else 0."""
        match self.alternatives:
            case [_Alternative(_Shape.ALIKE, sizes=[size])]:
                return size
        return 0


def face_named(word: str, values: Values) -> str:
    """A face goes by its name or by what it counts, so that 6 is a knucklebone's convex side."""
    return word if word in values else next((face for face in values if str(values[face]) == word), word)


def _alternative(text: str, faces: Collection[str], dice: int) -> _Alternative:
    groups = [_COUNTED.fullmatch(part) for part in re.split(r" ?[+,] ?| and ", text)]
    counted = [group for group in groups if group]
    shapes = {_SHAPES.get(group[2], _Shape.DIFFERENT) for group in counted}
    if len(counted) == len(groups) and (len(groups) == 1 or shapes == {_Shape.ALIKE}):
        sizes = tuple(
            int(group[1]) if group[1].isdigit() else NUMBER_WORDS.index(group[1]) for group in counted
        )
        alternative = _Alternative(shapes.pop(), sizes=sizes)
    else:
        alternative = _Alternative(_Shape.FACES, _checked(split_faces(text), faces, text))
    if len(alternative.sizes) > 1 and 1 in alternative.sizes:
        raise ScorerError(say("in {text}, each group needs two dice or more", text=quoted(text)))
    if alternative.size > dice:
        raise ScorerError(
            say(
                "{text} needs {needed} dice, but the game has {dice}",
                text=quoted(text),
                needed=alternative.size,
                dice=dice,
            )
        )
    return alternative


def _checked(words: Faces, faces: Collection[str], text: str) -> Faces:
    if not words or any(word not in faces for word in words):
        raise ScorerError(
            say(
                "cannot tell which dice {text} means: list faces ({faces}), "
                'or write as in "3 alike + 2 alike" or "4 in a row"',
                text=quoted(text),
                faces=first_few(list(faces), characters=70),
            )
        )
    return words
