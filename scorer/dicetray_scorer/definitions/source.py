"""A definition's text, as a tree of keys that each know their line."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from dicetray_messages import Message, say
from dicetray_scorer.errors import ScorerError, quoted, unknown
from dicetray_scorer.options import Option, as_text
from dicetray_scorer.statements import Keys, statements
from dicetray_scorer.text import at_line, identifier, on_line, split_lines

MOST_CHARACTERS = 10_000
MOST_LINES = 300
LONGEST_LINE = 1000
HEADINGS = ("scores", "hands", "style", "upper", "lower", "extras", "values")


def tidy_definition(text: str | bytes) -> str:
    """The one form of a definition that records carry, and that games are told apart by."""
    lines, length = [unicodedata.normalize("NFC", line) for line in split_lines(text)], 0
    for number, line in enumerate(lines, start=1):
        with at_line(number):
            length += len(line) + 1
            if line and (number > MOST_LINES or length > MOST_CHARACTERS):
                raise ScorerError(
                    say(
                        "the limit is {lines} lines and {characters:,} characters",
                        lines=MOST_LINES,
                        characters=MOST_CHARACTERS,
                    )
                )
            if len(line) > LONGEST_LINE:
                raise ScorerError(say("longer than {most:,} characters", most=LONGEST_LINE))
            _check_printable(line)
    return "\n".join(lines).rstrip() + "\n"


@dataclass
class Source:
    """A definition, or one of its keys. Those are in lower case, with underscores."""

    path: Keys = ()
    line: int = 1
    value: object = None
    """None for a table."""
    is_given: bool = True
    inner: dict[str, "Source"] = field(default_factory=dict)

    @classmethod
    def parse(cls, text: str) -> "Source":
        whole = cls()
        for line, table, keys, value, _ in statements(text.split("\n")):
            along, place = list[Source](), whole
            for key in map(identifier, (*table, *keys)):
                is_repeated = key in place.inner
                along.append(place := place.inner.setdefault(key, cls((*place.path, key), line)))
            if (keys and is_repeated) or any(each.value is not None for each in along):
                # The key that begins the statement is what repeats, and not the first one inside its braces.
                repeated = along[len(table)] if keys and along[len(table)].line < line else place
                key, first = quoted(repeated.key), repeated.line
                reason = say("{key} is given twice", key=key)
                if first < line:
                    reason = say("{key} is given twice, here and on line {first}", key=key, first=first)
                raise ScorerError(on_line(line, reason))
            if keys and value != {}:
                place.value = value
        return whole

    def __getitem__(self, key: str) -> "Source":
        """A key that is not given is false, and has the line of its table."""
        return self.inner.get(key, Source((*self.path, key), self.line, "", is_given=False))

    def __bool__(self) -> bool:
        return self.is_given

    @property
    def key(self) -> str:
        return self.path[-1]

    @property
    def is_table(self) -> bool:
        return self.value is None

    def error(self, reason: Message) -> ScorerError:
        return ScorerError(on_line(self.line, reason))

    def entries(self) -> list["Source"]:
        if self and not self.is_table:
            text = quoted(as_text(self.value))
            raise self.error(say("{key} must be a table, not {text}", key=self.key, text=text))
        return list(self.inner.values())

    def allow_only(self, known: Collection[str]) -> None:
        for entry in self.entries():
            if entry.key not in known:
                is_heading = not self.path and entry.is_table
                alike = known if self.path else [each for each in known if (each in HEADINGS) == is_heading]
                raise entry.error(unknown("heading" if is_heading else "key", entry.key, alike))

    def read(self, option: Option) -> Any:
        """The value of the key that `option` names, or else its default."""
        if not (entry := self[option.name]):
            return option.default
        with at_line(entry.line):
            return option.read({} if entry.is_table else entry.value)

    def text(self, longest: int = LONGEST_LINE) -> str:
        """Its value as words, or nothing if it is not given."""
        if self.is_table:
            raise self.error(say("{key} must be words in quotes, not a table", key=self.key))
        text = " ".join(as_text(self.value).split())
        if text.startswith('"'):
            raise self.error(say("{key} has a quote that is not closed, or words after it", key=self.key))
        if len(text) > longest:
            raise self.error(say("{key} may have at most {most} characters", key=self.key, most=longest))
        with at_line(self.line):
            _check_printable(text)
        return text


def _check_printable(text: str) -> None:
    for char in text:
        overrides_direction = unicodedata.bidirectional(char) in ("LRO", "RLO")
        if char != "\t" and (unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") or overrides_direction):
            raise ScorerError(say("a definition may not contain {character}", character=ascii(char)))
