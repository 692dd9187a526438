"""A game's settings: declared once, and from that parsed, checked, listed and written."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, Self

from dicetray_scorer.errors import ScorerError, listed, quoted, unknown
from dicetray_scorer.moves import split_faces

LARGEST = 1_000_000_000
_SWITCH = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}
_NUMBER = re.compile(r"\+?([0-9]{1,12}(_[0-9]{1,12}){0,9}|[0-9]{1,3}([,'’\s][0-9]{3}){1,4})")


class Setting(NamedTuple):
    name: str
    value: str
    default: str
    about: str


@dataclass(frozen=True)
class Rules:
    """Each game subclasses this, with fields made by `number`, `switch`, `choice` and `row`."""

    def changed(self, settings: Mapping[str, object]) -> Self:
        """These rules with some settings changed. Values may be given as people type them."""
        known = {each.name: each.metadata for each in fields(self)}
        changes: dict[str, Any] = {}
        for key, value in settings.items():
            name = re.sub(r"[-\s]+", "_", key.strip().lower())
            if name not in known:
                raise ScorerError(unknown("setting", key.strip(), known))
            try:
                changes[name] = known[name]["parse"](_as_text(value).strip().strip("\"'“”‘’").lower())  # noqa: RUF001
            except (KeyError, ValueError):
                raise ScorerError(
                    f"{name} must be {known[name]['wanted']}, not {quoted(_as_text(value).strip())}"
                ) from None
        return replace(self, **changes)

    def settings(self) -> list[Setting]:
        return [
            Setting(
                each.name, _as_text(getattr(self, each.name)), _as_text(each.default), each.metadata["about"]
            )
            for each in fields(self)
        ]


def split_setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise ScorerError(f"a setting is written KEY=VALUE, not {quoted(text.strip())}")
    return key.strip(), value.strip()


def number(default: int | None, about: str, *, least: int = 0) -> Any:
    """A whole number. One whose default is None may also be set to "auto"."""

    def parse(text: str) -> int | None:
        return None if default is None and text == "auto" else _whole_number(text, least)

    return _setting(default, about, parse, f"a whole number from {least} to {LARGEST:,}")


def switch(default: bool, about: str) -> Any:
    return _setting(default, about, _SWITCH.__getitem__, "true or false")


def choice(options: tuple[str, ...], about: str) -> Any:
    """One of `options`, of which the first is the default."""
    return _setting(options[0], about, lambda text: options[options.index(text)], listed(options, "or"))


def row(default: tuple[str, ...] | tuple[int, ...], about: str) -> Any:
    """As many items as `default` has: its own words, or numbers that are not all zero."""
    of_words = isinstance(default[0], str)

    def parse(text: str) -> tuple[object, ...]:
        words = split_faces(re.sub(r"[][\"']", " ", text))
        items = tuple(word if of_words else _whole_number(word, 0) for word in words)
        if len(items) != len(default) or not any(items) or (of_words and not set(items) <= set(default)):
            raise ValueError(text)
        return items

    wanted = f"of {listed(dict.fromkeys(default))}" if of_words else "whole numbers"
    return _setting(default, about, parse, f"{len(default)} {wanted}, with commas between")


def _setting(default: object, about: str, parse: Callable[[str], object], wanted: str) -> Any:
    return field(default=default, metadata={"about": about, "parse": parse, "wanted": wanted})


def _whole_number(text: str, least: int) -> int:
    if not _NUMBER.fullmatch(text) or not least <= (value := int(re.sub(r"\D", "", text))) <= LARGEST:
        raise ValueError(text)
    return value


def _as_text(value: object) -> str:
    if isinstance(value, tuple | list):
        return ",".join(map(str, value))
    if isinstance(value, bool):
        return str(value).lower()
    return "auto" if value is None else str(value)
