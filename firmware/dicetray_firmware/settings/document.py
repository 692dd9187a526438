"""The settings file as its owner typed it. Slips are forgiven, and a change touches only its own lines."""

import difflib
import json
import re
import tomllib
from collections.abc import Mapping, MutableMapping
from typing import Any

import charset_normalizer
import tomlkit
from tomlkit.exceptions import TOMLKitError

from dicetray_firmware.camera_sources import without_secrets

MOST_SLIPS = 5
"""A file with more lines that are not TOML is taken for noise."""

# Latin-1 takes any bytes, so a comment in another code page is read, and written back as it was.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
_UNQUOTED_TEXT = re.compile(
    r"""^(\s*(?:\w+\.)?(?:source|allowed_hosts|allowed_origins|webhooks)\s*=\s*)([^\s"'“\[]\S*)""", re.I
)
_ADDRESS = re.compile(
    r"""(?<=") *https?://(?:\\.|[^"\\\r\n])*|(?<=') *https?://[^'\r\n]*|(?<=“) *https?://[^”\r\n]*|https?://\S*""",
    re.I,
)
"""One in quotes runs to the closing quote, and any other to the next space."""
_TOKEN = re.compile(r"""(?P<comment>#.*)|"(?:\\.|[^"\\])*"|'[^']*'|“(?P<curly>[^”]*)”|[^#"'“]+""")


class Garbled(ValueError):
    """Too little of the file is TOML for it to be read or changed."""


class Document:
    def __init__(self, raw: bytes) -> None:
        """Raises `Garbled`."""
        reading = _decoded(raw)
        text = str(reading)
        self._encoding = reading.encoding
        self._mark = "\ufeff" if reading.bom and reading.encoding == "utf_8" else ""
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._typed = re.split(r"\r\n?|\n", text.removesuffix(self._newline)) if text else []
        self._toml = [_as_toml(line) for line in self._typed]
        """Line for line, what the owner meant."""
        self.slips: dict[int, str] = {}
        """Why each line that was passed over is not TOML, by its index."""
        self.entries = self._parse()

    def changed(self, changes: Mapping[str, object]) -> bytes:
        """The file with these values, by names like "camera.rotate". None removes one. Raises `Garbled`."""
        try:
            document = tomlkit.parse("".join(f"{line}\n" for line in self._toml))
            for name, value in changes.items():
                _set(document, name.split("."), value)
        except TOMLKitError as error:
            raise Garbled(str(error)) from error
        typed = self._without_slips_in(changes)
        edited = tomlkit.dumps(document).removesuffix("\n").split("\n")
        lines: list[str] = []
        matcher = difflib.SequenceMatcher(None, self._toml, edited, autojunk=False)
        for kind, start, end, new_start, new_end in matcher.get_opcodes():
            lines += typed[start:end] if kind == "equal" else edited[new_start:new_end]
        text = self._mark + "".join(line + self._newline for line in lines)
        # What the encoding lacks is in a quoted address, where TOML reads an escape.
        escaped = (c if c.encode(self._encoding, "ignore") else f"\\U{ord(c):08X}" for c in text)
        return "".join(escaped).encode(self._encoding)

    def _without_slips_in(self, changes: Mapping[str, object]) -> list[str]:
        """A slip in a setting that now gets a good value becomes a comment, so it is reported no more."""
        keys = {name.rpartition(".")[2] for name in changes}
        return [
            f"# {line}" if index in self.slips and re.split(r"\W", line.strip().lower())[0] in keys else line
            for index, line in enumerate(self._typed)
        ]

    def _parse(self) -> dict[str, Any]:
        while True:
            try:
                return tomllib.loads("".join(f"{line}\n" for line in self._toml))
            except (ValueError, RecursionError) as error:
                place = re.search(r"\(at line (\d+),", str(error))
                index = int(place[1]) - 1 if place else None
                if index is None or index in self.slips or len(self.slips) == MOST_SLIPS:
                    raise Garbled(next(iter(self.slips.values()), str(error))) from error
                self.slips[index], self._toml[index] = str(error), f"# line {index + 1}"


def without_logins(raw: bytes) -> bytes:
    """For a backup. It goes by the text, so that comments and lines with slips are cleaned too."""

    def cleaned(line: str) -> str:
        camera = bool(re.search(r"(?i)source\s*=", line))
        return _ADDRESS.sub(lambda found: without_secrets(found[0], camera=camera), line)

    encoding = _decoded(raw).encoding
    return "".join(map(cleaned, raw.decode(encoding).splitlines(keepends=True))).encode(encoding)


def _decoded(raw: bytes) -> charset_normalizer.CharsetMatch:
    readings = charset_normalizer.from_bytes(
        raw, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False
    )
    return readings[0]


def _as_toml(line: str) -> str:
    """Case is folded, so that `Sound = False` is valid, and text needs no quotes or may have curly ones."""

    def quoted(found: re.Match[str]) -> str:
        return found[0] if found[2].isdigit() else found[1] + json.dumps(found[2])

    def folded(found: re.Match[str]) -> str:
        token = found[0] if found["curly"] is None else json.dumps(found["curly"])
        return token if found["comment"] or "://" in token else token.lower()

    return _TOKEN.sub(folded, _UNQUOTED_TEXT.sub(quoted, line.replace("\xa0", " ")))


def _set(table: MutableMapping[str, Any], keys: list[str], value: object) -> None:
    key, *inner = keys
    if inner:
        if not isinstance(table.get(key), MutableMapping):
            table.pop(key, None)
            table[key] = tomlkit.table()
        _set(table[key], inner, value)
    elif value is None:
        table.pop(key, None)
    else:
        table[key] = list(value) if isinstance(value, tuple) else value
