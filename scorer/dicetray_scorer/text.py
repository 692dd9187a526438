"""Text as people save it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from dicetray_messages import Message, message_of, say
from dicetray_scorer.errors import ScorerError

MAX_LINE = 10_000
MAX_LINES = 250_000
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


def encoding_of(data: bytes) -> str:
    if data.isascii() and b"\0" not in data:  # Zero bytes are the mark of UTF-16.
        return "utf-8"
    import chardet  # It is slow to load, and most files are plain ASCII.

    return chardet.detect(data, include_encodings=_ENCODINGS)["encoding"] or "utf-8"


def decode(data: bytes) -> str:
    try:
        return data.decode(encoding_of(data))
    except UnicodeDecodeError:
        raise ScorerError(on_line(1, say("this is not text in UTF-8, UTF-16 or Windows-1252"))) from None


def split_lines(text: str | bytes) -> list[str]:
    text = text if isinstance(text, str) else decode(text)
    lines = re.split(r"\r\n|\r|\n", text.rstrip("\x1a\r\n"), maxsplit=MAX_LINES)
    if len(lines) > MAX_LINES:
        raise ScorerError(on_line(len(lines), say("the limit is {most:,} lines", most=MAX_LINES)))
    for number, line in enumerate(lines, start=1):
        if len(line) > MAX_LINE:
            raise ScorerError(on_line(number, say("longer than {most:,} characters", most=MAX_LINE)))
    return [visible(line).strip() for line in lines]


def numbered_lines(text: str | bytes) -> Iterator[tuple[int, str]]:
    """Each line that says something, without its comment, and its number."""
    for number, line in enumerate(split_lines(text), start=1):
        if line := uncommented(line):
            yield number, line


def uncommented(line: str) -> str:
    return line.partition("#")[0].strip()


def visible(text: str) -> str:
    """Without the marks of no width that come along with pasted text."""
    return text.replace("\ufeff", "").replace("\u200b", "")


def identifier(text: str) -> str:
    """The name of a setting or a box, however it was typed: "Full house" is `full_house`."""
    return re.sub(r"[-\s]+", "_", text.strip().lower())


def on_line(number: int, reason: str) -> Message:
    return say("line {line_number}: {reason}", line_number=number, reason=reason)


@contextmanager
def at_line(number: int) -> Iterator[None]:
    try:
        yield
    except ScorerError as error:
        raise type(error)(on_line(number, message_of(error))) from None
