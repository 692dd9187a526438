"""Text as people save it."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager

from dicetray_scorer.errors import ScorerError

MAX_LINE = 10_000
MAX_LINES = 250_000
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def numbered_lines(text: str | bytes) -> Iterator[tuple[int, str]]:
    """Each line that says something, without its comment, and its number."""
    text = text if isinstance(text, str) else _decode(text)
    lines = re.split(r"\r\n|\r|\n", text.rstrip("\x1a\r\n"), maxsplit=MAX_LINES)
    if len(lines) > MAX_LINES:
        raise ScorerError(f"line {len(lines)}: the limit is {MAX_LINES:,} lines")
    for number, line in enumerate(lines, start=1):
        if len(line) > MAX_LINE:
            raise ScorerError(f"line {number}: longer than {MAX_LINE:,} characters")
        if line := visible(line.partition("#")[0]).strip():
            yield number, line


def visible(text: str) -> str:
    """Without the marks of no width that come along with pasted text."""
    return text.replace("\ufeff", "").replace("\u200b", "")


@contextmanager
def at_line(number: int) -> Iterator[None]:
    try:
        yield
    except ScorerError as error:
        raise type(error)(f"line {number}: {error}") from None


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    start = data[:200]
    if start.count(0) > len(start) // 4:  # UTF-16 without its mark
        return data.decode(
            "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be", "replace"
        )
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")
