"""The settings file as its owner typed it. Slips are forgiven, and a change touches only its own lines."""

import json
import re
from typing import Any

from dicetray_core.settings.camera_sources import without_secrets
from dicetray_messages import say
from dicetray_scorer.statements import Keys, Slip, Statement, statements_and_slips
from dicetray_scorer.text import encoding_of

MOST_SLIPS = 5
"""A file with more lines that are not TOML is taken for noise."""

_KEEPING_BYTES = "surrogateescape"
"""This error handler writes a comment in another code page back as it was."""
_ADDRESS = re.compile(
    r"""(?<=") *https?://(?:\\.|[^"\\\r\n])*|(?<=') *https?://[^'\r\n]*|(?<=“) *https?://[^”\r\n]*|https?://\S*""",
    re.I,
)
"""An address in quotes runs to the closing quote, and any other to the next space."""


class Garbled(ValueError):
    """Too little of the file is TOML for it to be read or changed."""


class Document:
    def __init__(self, raw: bytes) -> None:
        """Raises `Garbled`."""
        self._encoding = encoding_of(raw)
        text = raw.decode(self._encoding, _KEEPING_BYTES)
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._lines = re.split(r"\r\n?|\n", text.removesuffix(self._newline)) if text else []
        self._statements: list[Statement] = []
        self.entries: dict[str, Any] = {}
        self.slips: list[int] = []
        """The numbers of the lines that were passed over. Their text may hold a password."""
        for each in statements_and_slips([line.replace("\xa0", " ") for line in self._lines]):
            if isinstance(each, Slip) or not self._enter(each):
                self.slips.append(each.line)
            if len(self.slips) > MOST_SLIPS:
                raise Garbled(
                    say("line {line_number} and {count} more", line_number=self.slips[0], count=MOST_SLIPS)
                )

    def changed(self, name: str, value: object) -> bytes:
        """The file with this value for a name like "camera.rotate". None removes it."""
        wanted, lines = tuple(name.split(".")), list(self._lines)
        for number in self.slips:  # A faulty line for this setting is commented out, which ends its warning.
            if re.split(r"\W", lines[number - 1].strip().lower())[0] == wanted[-1]:
                lines[number - 1] = f"# {lines[number - 1]}"
        section = [each for each in self._statements if _folded(each.table) == wanted[:-1]]
        if old := next((each for each in self._statements if _name(each) == wanted), None):
            # An inline table has several statements on its line.
            same_line = (each for each in self._statements if each.line == old.line)
            new = [_line(each.keys, value if each is old else each.value) for each in same_line]
            span = slice(old.line - 1, old.line - 1 + old.length)
            comment = re.search(r"\s+#.*|$", lines[span][-1])
            lines[span] = ("\n".join(filter(None, new)) + (comment[0] if comment else "")).splitlines()
        elif value is not None and (section or len(wanted) == 1):
            lines.insert(
                section[-1].line + section[-1].length - 1 if section else 0, _line(wanted[-1:], value)
            )
        elif value is not None:
            lines += ["", f"[{wanted[0]}]", _line(wanted[1:], value)]
        return "".join(line + self._newline for line in lines).encode(self._encoding, _KEEPING_BYTES)

    def _enter(self, statement: Statement) -> bool:
        """Add a statement to `entries`. Returns False if it has no value, or its setting has one already."""
        if statement.keys:
            *sections, key = _name(statement)
            table = self.entries
            for section in sections:
                if not isinstance(table := table.setdefault(section, {}), dict):
                    return False
            if key in table or statement.value == "":
                return False
            table[key] = statement.value
        self._statements.append(statement)
        return True


def _folded(keys: Keys) -> Keys:
    return tuple(key.lower() for key in keys)


def _name(statement: Statement) -> Keys:
    return _folded(statement.table + statement.keys)


def _line(keys: Keys, value: object) -> str:
    """The line for a setting, escaped to ASCII so that it can be written in any encoding."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    escaped = "".join(char if char.isascii() else f"\\U{ord(char):08X}" for char in text)
    return "" if value is None else f"{'.'.join(_folded(keys))} = {escaped}"


def without_logins(raw: bytes) -> bytes:
    """The file without logins, for a backup. The raw text is cleaned, comments and faulty lines included."""

    def cleaned(line: str) -> str:
        camera = bool(re.search(r"(?i)source\s*=", line))
        return _ADDRESS.sub(lambda found: without_secrets(found[0], camera=camera), line)

    encoding = encoding_of(raw)
    lines = raw.decode(encoding, _KEEPING_BYTES).splitlines(keepends=True)
    return "".join(map(cleaned, lines)).encode(encoding, _KEEPING_BYTES)
