"""TOML as people type it, one statement at a time.

`tomllib` alone would refuse `Target = 10,000`, `FALSE` and a phone's curly quotes, and could not name the
line of a misspelt key. So it is given each statement apart, and a value that it refuses is passed on as text.
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from dicetray_messages import message_of, say
from dicetray_scorer.errors import ScorerError, quoted
from dicetray_scorer.text import MAX_LINE, on_line

Keys = tuple[str, ...]

_MOST_DEPTH = 8
_STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|\'{3}.*?\'{3,5}|(?<!\w)"(?:\\.|[^"\\\n])*"|(?<!\w)'[^'\n]*\''''
_ADDRESS = r"""(?i:https?)://[^\s"'”]*"""
_TOKEN = re.compile(rf"{_STRING}|{_ADDRESS}|#[^\n]*|[][{{}}=\n]", re.DOTALL)
_STRAIGHT_QUOTES = str.maketrans("“”„«»‘’‚", '"""""\'\'\'')  # noqa: RUF001


class Statement(NamedTuple):
    line: int
    table: Keys
    """The keys of the heading above it."""
    keys: Keys
    """Empty for the heading itself. An inline table gives one statement for each of its values."""
    value: object = None
    length: int = 1
    """In lines."""


class Slip(NamedTuple):
    line: int
    reason: str


def statements(lines: Sequence[str]) -> Iterator[Statement]:
    for each in statements_and_slips(lines):
        if isinstance(each, Slip):
            raise ScorerError(on_line(*each))
        yield each


def statements_and_slips(lines: Sequence[str]) -> Iterator[Statement | Slip]:
    """It reads on from the line after a slip."""
    whole, start, number, table = "\n".join(lines) + "\n", 0, 1, Keys()
    while start < len(whole):
        try:
            text = whole[start : _end_of_statement(whole, start)]
            tidy = " ".join(_TOKEN.sub(lambda token: "" if token[0][0] == "#" else token[0], text).split())
            if tidy.startswith("[") and tidy.endswith("]"):
                heading = _parsed(tidy.replace("[[", "[").replace("]]", "]"))
                table = next(_leaves(heading))[0] if heading else _keys(tidy.strip("[]"))
                yield Statement(number, table, ())
            elif tidy and not tidy.startswith("```"):  # A fence comes along with text from a web page.
                leaves = list(_assignment(text, tidy))
                yield from (Statement(number, table, *leaf, text.count("\n") + 1) for leaf in leaves)
        except ScorerError as error:
            text = whole[start : whole.index("\n", start)]
            yield Slip(number, message_of(error))
        start, number = start + len(text) + 1, number + text.count("\n") + 1


def _end_of_statement(text: str, start: int) -> int:
    """It ends with its line, unless a string or a bracket is still open there."""
    opened: list[str] = []
    assigning = False
    for token in _TOKEN.finditer(text, start, start + MAX_LINE + 1):
        mark = token[0]
        assigning |= mark == "="
        if mark in ("[", "{") and assigning:
            opened.append(mark)
        elif mark in ("]", "}"):
            del opened[-1:]
        elif mark == "\n" and not opened:
            return token.start()
    if opened[:1] == ["{"]:
        raise ScorerError(say("this table has no closing }}"))
    raise ScorerError(say("this list has no closing ]") if opened else say("this is too long"))


def _assignment(text: str, tidy: str) -> Iterator[tuple[Keys, object]]:
    if parsed := _parsed(text):
        return _leaves(parsed)
    key, equals, value = tidy.translate(_STRAIGHT_QUOTES).partition("=")
    if not equals:
        raise ScorerError(say("a setting is written KEY=VALUE, not {text}", text=quoted(tidy)))
    if not value.lstrip().startswith("{"):
        parsed = _parsed(f"value = {value}")
        return iter([(_keys(key), parsed["value"] if parsed else value.partition(" #")[0].strip())])
    value = re.sub(r"(?<=\d),(?=\d{3}\b)|,(?=\s*})", "", value)
    value = re.sub(r"(?i)(?<==)\s*(true|false)\b", lambda word: word[0].lower(), value)
    if not (parsed := _parsed(f"value = {value}")):
        raise ScorerError(
            say(
                'between {{ and }}, put words in quotes and commas between the parts: {{ dice = "3 alike", '
                "points = 50 }}"
            )
        )
    return _leaves(parsed["value"], _keys(key))


def _parsed(text: str) -> dict[str, Any] | None:
    # A float stays text, or "10.000", which some write for ten thousand, would silently be ten.
    with suppress(ValueError, RecursionError):
        return tomllib.loads(text, parse_float=lambda digits: digits)
    return None


def _leaves(value: object, keys: Keys = ()) -> Iterator[tuple[Keys, object]]:
    if len(keys) > _MOST_DEPTH:
        raise ScorerError(say("these tables are nested too deeply"))
    if isinstance(value, dict) and value:
        for key, inner in value.items():
            yield from _leaves(inner, (*keys, key))
    else:
        yield keys, value


def _keys(text: str) -> Keys:
    return tuple(key.strip("\"' ") for key in text.split("."))
