"""What the scorer raises, and the wording that its messages share."""

import reprlib
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import accumulate
from typing import Literal

from dicetray_messages import Message, joined, plural, say

_LONGEST_LIST = 130
"""In characters, so that a message stays a short line."""
_SHORT = reprlib.Repr()
_SHORT.maxstring = 50

Named = Literal["box", "button", "face", "game", "heading", "key", "move", "setting", "word"]


class ScorerError(ValueError):
    """A name, setting, record or move cannot be used. The message is one line, fit for the user."""


class IllegalMove(ScorerError):
    """The rules do not allow this move now."""


def quoted(text: object) -> str:
    """Someone's text, made short and printable for a message."""
    return _SHORT.repr(str(text))


def listed(words: Iterable[object], joint: Literal["and", "or"] = "and") -> Message:
    *most, last = (word if isinstance(word, str) else str(word) for word in words)
    if not most:
        return joined("", [last])
    if joint == "or":
        return say("{others} or {last}", others=joined(", ", most), last=last)
    return say("{others} and {last}", others=joined(", ", most), last=last)


def unknown(what: Named, word: str, known: Iterable[str], otherwise: str = "") -> Message:
    """Say that `word` is none of `known`, and name the nearest. They are given as they must be typed."""
    known = list(known)
    if nearest := get_close_matches(word[:40].lower(), known, n=1):
        otherwise = say("did you mean {word}?", word=nearest[0])
    parts = {"word": quoted(word), "advice": otherwise or say("choose from {words}", words=first_few(known))}
    return {
        "box": say("unknown box {word}: {advice}", **parts),
        "button": say("unknown button {word}: {advice}", **parts),
        "face": say("unknown face {word}: {advice}", **parts),
        "game": say("unknown game {word}: {advice}", **parts),
        "heading": say("unknown heading {word}: {advice}", **parts),
        "key": say("unknown key {word}: {advice}", **parts),
        "move": say("unknown move {word}: {advice}", **parts),
        "setting": say("unknown setting {word}: {advice}", **parts),
        "word": say("unknown word {word}: {advice}", **parts),
    }[what]


def first_few(words: list[str], characters: int = _LONGEST_LIST) -> Message:
    shown = sum(length <= characters for length in accumulate(len(word) + 2 for word in words))
    more = plural("{count} more", "{count} more", len(words) - shown)
    return listed(words if shown == len(words) else [*words[:shown], more], "or")
