"""Messages in the players' language. Each has a gettext catalogue here, which Babel reads."""

import gettext
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import Any

from dicetray_messages import CONTEXT_END, Message

ENGLISH = "en"
LANGUAGES = (
    ENGLISH,
    *sorted(each.name[:-3] for each in files(__name__).iterdir() if each.name.endswith(".po")),
)
_ALL_PLURALS_BELOW = 120
"""Every plural form that a language has for whole numbers is used by some number below this."""

Translations = Mapping[str, str | Mapping[str, str]]
"""Templates by message code. A plural has one for each of Unicode's categories, such as "one" and "other"."""


@cache
def translations(language: str) -> Translations:
    if language == ENGLISH:
        return {}
    from babel.messages.pofile import read_po  # Babel is slow to load, and English needs none.

    with files(__name__).joinpath(f"{language}.po").open("rb") as file:
        catalogue = read_po(file, language)
    assert catalogue.locale
    form_of = gettext.c2py(catalogue.plural_expr)
    forms = {catalogue.locale.plural_form(count): form_of(count) for count in range(_ALL_PLURALS_BELOW)}
    found: dict[str, str | Mapping[str, str]] = {}
    for entry in (each for each in catalogue if each.id and each.string and not each.fuzzy):
        context = f"{entry.context}{CONTEXT_END}" if entry.context else ""
        if isinstance(entry.id, str):
            found[context + entry.id] = str(entry.string)
        elif entry.string and all(entry.string):
            found |= {code: {kind: entry.string[at] for kind, at in forms.items()} for code in entry.id}
    return found


@dataclass(frozen=True)
class Translator(Formatter):
    language: str = ENGLISH

    def __call__(self, text: str) -> str:
        if self.language == ENGLISH or not isinstance(text, Message):
            return text
        template = translations(self.language).get(text.code, text.code.rpartition(CONTEXT_END)[2])
        if not isinstance(template, str):
            from babel import Locale

            category = Locale.parse(self.language).plural_form(int(str(text.arguments["count"])))
            template = template.get(category, template["other"])
        return self.vformat(template, (), text.arguments)

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, str):
            text = self(value)
            return text[:1].upper() + text[1:] if format_spec == "capital" else text
        if not format_spec:
            return str(value)
        from babel.numbers import format_decimal, format_percent

        decimals = "0" * int(format_spec.strip(",.f%") or 0)
        pattern = ("#,##0" if "," in format_spec else "0") + f".{decimals}" * bool(decimals)
        if format_spec.endswith("%"):
            return format_percent(value, f"{pattern}\N{NO-BREAK SPACE}%", self.language)
        return format_decimal(value, pattern, self.language)


def as_json(data: object, *, with_codes: bool) -> str:
    """Write each message as its code and arguments if `with_codes` is set, and otherwise in English."""
    return json.dumps(_coded(data) if with_codes else data)


def _coded(value: object) -> object:
    if isinstance(value, Message):
        return {"code": value.code, "arguments": _coded(value.arguments)}
    if isinstance(value, Mapping):
        return {key: _coded(each) for key, each in value.items()}
    return [_coded(each) for each in value] if isinstance(value, list | tuple) else value
