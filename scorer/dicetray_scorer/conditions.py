"""What a line of a definition may ask besides its dice: of their total, the round, or the throw's number."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from dicetray_messages import Message, say, say_in
from dicetray_scorer.errors import ScorerError, quoted

SUBJECTS = ("total", "round", "throw")
_NUMBER = r"([0-9]{1,9}|first|round(?: ?[+-] ?[0-9]{1,9})?)"
_RANGE = re.compile(rf"{_NUMBER}(?: (more|less)| ?(?:to|-) ?{_NUMBER})?")


class Occasion(NamedTuple):
    round: int = 1
    throw: int = 1
    first: int | None = None
    """The total of the turn's first throw, once there has been one."""


@dataclass(frozen=True)
class Condition:
    subject: str
    text: str
    alternatives: tuple[str, ...]

    @classmethod
    def parse(cls, subject: str, text: str) -> "Condition":
        text = " ".join(text.lower().split())
        parts = re.split(r" or | ?, ?", re.sub(r" or (more|less)", r" \1", text))
        if not all(part in ("odd", "even") or _RANGE.fullmatch(part) for part in parts):
            advice = say(
                'write as in 7, "7 or 11", "4 to 9", "10 or more", "4 or less", "odd", "round + 1" or "first"'
            )
            raise ScorerError(
                say(
                    "cannot tell which {key} {text} means: {advice}",
                    key=subject,
                    text=quoted(text),
                    advice=advice,
                )
            )
        return cls(subject, text, tuple(parts))

    @property
    def in_words(self) -> Message:
        return {
            "total": say("a total of {numbers}", numbers=self.text),
            "round": say("round {numbers}", numbers=self.text),
            "throw": say_in("which throw of a turn", "throw {numbers}", numbers=self.text),
        }[self.subject]

    @property
    def is_fixed(self) -> bool:
        return not any(word in self.text for word in ("round", "first"))

    def mentions(self, word: str) -> bool:
        return self.subject == word or word in self.text

    def holds(self, total: int, occasion: Occasion) -> bool:
        value = {"total": total, "round": occasion.round, "throw": occasion.throw}[self.subject]
        return any(_fits(value, part, occasion) for part in self.alternatives)


def _fits(value: int, part: str, occasion: Occasion) -> bool:
    if not (found := _RANGE.fullmatch(part)):
        return value % 2 == (part == "odd")
    low, high = (_number(word, occasion) for word in (found[1], found[3] or found[1]))
    if low is None or high is None:
        return False
    return (found[2] == "less" or low <= value) and (found[2] == "more" or value <= high)


def _number(word: str, occasion: Occasion) -> int | None:
    if word == "first":
        return occasion.first
    offset = int(word.removeprefix("round").replace(" ", "") or 0)
    return offset + occasion.round * word.startswith("round")
