"""The kinds of setting. Each reads its value as people type it."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

from dicetray_messages import Message, joined, say, say_in, term
from dicetray_scorer.errors import ScorerError, listed, quoted
from dicetray_scorer.moves import split_faces

LARGEST = 1_000_000_000
_YES, _NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")
_NUMBER = re.compile(r"\+?([0-9]{1,12}(_[0-9]{1,12}){0,9}|[0-9]{1,3}([,.'’\s][0-9]{3}){1,4})")


@dataclass(frozen=True)
class Option(ABC):
    name: str
    default: Any
    about: str = ""
    own_title: str = field(default="", kw_only=True)
    """For a setting that a definition names."""

    @property
    def title(self) -> str:
        return self.own_title or term("setting", self.name.replace("_", " "))

    @property
    def choice_titles(self) -> dict[str, str]:
        return {each: term("choice", each) for each in self.choices}

    def read(self, value: object) -> Any:
        text = (shown := self.shown(value)).strip()
        try:
            return self._parse(" ".join(text.strip("\"'“”‘’").lower().split()))  # noqa: RUF001
        except ValueError:
            given = joined("", ["'", shown, "'"]) if isinstance(shown, Message) else quoted(text)
            raise ScorerError(
                say(
                    "{setting} must be {wanted}, not {text}",
                    setting=self.name,
                    wanted=self._wanted,
                    text=given,
                )
            ) from None

    def shown(self, value: object) -> str:
        return as_text(value)

    @property
    def choices(self) -> tuple[str, ...]:
        """Every value, if there are only a few."""
        return ()

    @property
    def usual_values(self) -> tuple[int, ...]:
        """For a menu to offer, if this setting says how long a game is."""
        usual = {"rounds": (3, 5, 7, 10), "chips": (1, 2, 3, 5, 10)}.get(self.name, ())
        if self.name == "target":
            usual = tuple(min(max(self.default * tenths // 10, 1), LARGEST) for tenths in (1, 2, 3, 5, 20))
        return tuple(sorted({*usual, self.default}))

    @property
    def _wanted(self) -> Message:
        quote = '"' * any(" " in each for each in self.choices)
        return listed((f"{quote}{each}{quote}" for each in self.choices), "or")

    @abstractmethod
    def _parse(self, text: str) -> object: ...


@dataclass(frozen=True)
class Number(Option):
    least: int = 0
    most: int = LARGEST
    none_word: str = ""
    """The word that may stand in place of a number."""

    @property
    def _wanted(self) -> Message:
        number = say("a whole number from {least} to {most:,}", least=self.least, most=self.most)
        return say("{number}, or {word}", number=number, word=self.none_word) if self.none_word else number

    def _parse(self, text: str) -> int | None:
        return None if text and text == self.none_word else whole_number(text, self.least, self.most)

    def shown(self, value: object) -> str:
        return self.none_word if value is None else as_text(value)


class FaceValue(Number):
    """What the face of this name counts."""


@dataclass(frozen=True)
class Switch(Option):
    @property
    def choices(self) -> tuple[str, ...]:
        return ("true", "false")

    def _parse(self, text: str) -> bool:
        return (*_YES, *_NO).index(text) < len(_YES)


@dataclass(frozen=True)
class Choice(Option):
    words: tuple[str, ...] = ()
    own_titles: tuple[str, ...] = ()
    """One for each word, if a definition names them."""

    @property
    def choices(self) -> tuple[str, ...]:
        return self.words

    @property
    def choice_titles(self) -> dict[str, str]:
        return dict(zip(self.words, self.own_titles, strict=False)) or super().choice_titles

    def _parse(self, text: str) -> str:
        return self.words[self.words.index(text)]


@dataclass(frozen=True)
class Row(Option):
    """As many items as the default has: some of `words`, or with no words, numbers that are not all zero."""

    words: tuple[str, ...] = ()

    @property
    def _wanted(self) -> Message:
        if self.words:
            return say(
                "{size} of {words}, with commas between", size=len(self.default), words=listed(self.words)
            )
        return say("{size} whole numbers, with commas between", size=len(self.default))

    def _parse(self, text: str) -> tuple[object, ...]:
        items = tuple(word if self.words else whole_number(word) for word in split_row(text))
        if len(items) != len(self.default) or not any(items) or (self.words and set(items) - set(self.words)):
            raise ValueError(text)
        return items


ROLL_OFF = Switch("roll_off", True, say("one die each decides who starts"))


def split_row(text: str) -> tuple[str, ...]:
    return split_faces(re.sub(r"[][\"']", " ", text))


def whole_number(text: str, least: int = 0, most: int = LARGEST) -> int:
    if not _NUMBER.fullmatch(text) or not least <= (value := int(re.sub(r"\D", "", text))) <= most:
        raise ValueError(text)
    return value


def as_text(value: object) -> str:
    return ",".join(map(_item_text, value)) if isinstance(value, tuple | list) else _item_text(value)


def _item_text(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case int() if value.bit_length() > 1000:  # Python refuses to print the longest.
            return say("a huge number")
        case list() | dict():
            return say("a list") if isinstance(value, list) else say_in("TOML", "a table")
    return str(value)
