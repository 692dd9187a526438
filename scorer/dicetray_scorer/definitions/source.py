"""A definition's text, as values that each know their line."""

import unicodedata
from collections.abc import Collection
from contextlib import AbstractContextManager
from typing import Any

from dicetray_scorer.errors import ScorerError, quoted, unknown
from dicetray_scorer.messages import say, term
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


class Source:
    """Keys are in lower case, with underscores. Each message names a line: the key's, or else its table's."""

    def __init__(self, text: str, *, built_in: bool = False) -> None:
        self.built_in = built_in
        self._lines: dict[Keys, int] = {(): 1}
        self._values: dict[Keys, object] = {}
        for line, table, keys, value, _ in statements(text.split("\n")):
            path = tuple(map(identifier, (*table, *keys)))
            parents = [path[:length] for length in range(1, len(path))]
            if any(each in self._values for each in (path, *parents)) or (keys and path in self._lines):
                # The key that begins the statement is what repeats, and not the first one inside its braces.
                own = path[: len(table) + 1]
                repeated = own if keys and self._lines.get(own, line) < line else path
                key, first = quoted(repeated[-1]), self._lines.get(repeated, line)
                reason = say("{key} is given twice", key=key)
                if first < line:
                    reason = say("{key} is given twice, here and on line {first}", key=key, first=first)
                raise ScorerError(on_line(line, reason))
            for each in (*parents, path):
                self._lines.setdefault(each, line)
            if keys and value != {}:
                self._values[path] = value

    def at(self, *path: str) -> AbstractContextManager[None]:
        return at_line(self._lines[path]) if path in self._lines else self.at(*path[:-1])

    def line_of(self, *path: str) -> int:
        return self._lines[path]

    def has(self, *path: str) -> bool:
        return path in self._lines

    def is_table(self, *path: str) -> bool:
        return self.has(*path) and path not in self._values

    def keys(self, *table: str) -> list[str]:
        if table in self._values:
            with self.at(*table):
                raise ScorerError(
                    say(
                        "{key} must be a table, not {text}",
                        key=table[-1],
                        text=quoted(as_text(self._values[table])),
                    )
                )
        return [path[-1] for path in self._lines if path and path[:-1] == table]

    def allow_only(self, known: Collection[str], *table: str) -> None:
        for key in self.keys(*table):
            if key not in known:
                is_heading = not table and self.is_table(key)
                alike = known if table else [each for each in known if (each in HEADINGS) == is_heading]
                with self.at(*table, key):
                    raise ScorerError(unknown("heading" if is_heading else "key", key, alike))

    def read(self, option: Option, *table: str) -> Any:
        """The value of the key that `option` names, or else its default."""
        path = (*table, option.name)
        with self.at(*path):
            return option.read(self._values.get(path, {})) if self.has(*path) else option.default

    def text(self, *path: str, longest: int = LONGEST_LINE) -> str:
        """The key's value as words, or nothing if the key is not there."""
        text = " ".join(as_text(self._values.get(path, {} if self.has(*path) else "")).split())
        with self.at(*path):
            if self.is_table(*path):
                raise ScorerError(say("{key} must be words in quotes, not a table", key=path[-1]))
            if text.startswith('"'):
                raise ScorerError(
                    say("{key} has a quote that is not closed, or words after it", key=path[-1])
                )
            if len(text) > longest:
                raise ScorerError(say("{key} may have at most {most} characters", key=path[-1], most=longest))
            _check_printable(text)
        return text

    def term(self, context: str, text: str) -> str:
        """Only the words of a built-in game are translated."""
        return term(context, text) if self.built_in and text else text


def _check_printable(text: str) -> None:
    for char in text:
        overrides_direction = unicodedata.bidirectional(char) in ("LRO", "RLO")
        if char != "\t" and (unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") or overrides_direction):
            raise ScorerError(say("a definition may not contain {character}", character=ascii(char)))
