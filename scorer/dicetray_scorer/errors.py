"""What the scorer raises, and the wording that its messages share."""

import reprlib
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import accumulate

_LONGEST_LIST = 130
"""In characters, so that a message stays a short line."""
_SHORT = reprlib.Repr()
_SHORT.maxstring = 50


class ScorerError(ValueError):
    """A name, setting, record or move cannot be used. The message is one line, fit for the user."""


class IllegalMove(ScorerError):
    """The rules do not allow this move now."""


def quoted(text: object) -> str:
    """Someone's text, made short and printable for a message."""
    return _SHORT.repr(str(text))


def listed(words: Iterable[object], joint: str = "and") -> str:
    *most, last = map(str, words)
    return f"{', '.join(most)} {joint} {last}" if most else last


def counted(number: int, one: str, many: str = "") -> str:
    """A number with its noun: "1 round", but "2 rounds"."""
    return f"{number} {one if number == 1 else many or one + 's'}"


def unknown(what: str, word: str, known: Iterable[str], otherwise: str = "") -> str:
    """Say that `word` is none of `known`, and name the nearest."""
    known = list(known)
    nearest = get_close_matches(word[:40].lower(), known, n=1)
    advice = f"did you mean {nearest[0]}?" if nearest else otherwise or f"choose from {_first_few(known)}"
    return f"unknown {what} {quoted(word)}: {advice}"


def _first_few(words: list[str]) -> str:
    shown = sum(length <= _LONGEST_LIST for length in accumulate(len(word) + 2 for word in words))
    return listed(words if shown == len(words) else [*words[:shown], f"{len(words) - shown} more"], "or")
