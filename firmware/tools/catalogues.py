"""Brings every language's catalogue up to date with the source. Given a language's code, it begins a new one.

A translation is kept only while its English is unchanged and it is not marked as fuzzy.
"""

import html
import io
import re
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog
from babel.messages.extract import extract
from babel.messages.pofile import read_po, write_po

from dicetray_core.languages import ENGLISH
from dicetray_core.view.house_rules import name_in_words
from dicetray_messages import CONTEXT_END, Term
from dicetray_scorer.games import built_in_games
from dicetray_scorer.terms import built_in_terms

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "firmware/dicetray_core/languages"
STATIC = ROOT / "firmware/dicetray_firmware/web/static"
PACKAGES = (
    "scorer/dicetray_scorer",
    "vision/dicetray_vision",
    "firmware/dicetray_core",
    "firmware/dicetray_firmware",
    "app/dicetray_app",
)
KEYWORDS: dict[str, Any] = {"say": (1,), "plural": (1, 2), "say_in": ((1, "c"), 2), "sayIn": ((1, "c"), 2)}
CALL = re.compile(rf"\b({'|'.join(KEYWORDS)})\(".encode())
HEADER = r"""msgid ""
msgstr ""
"Language: {0.locale}\n"
"Content-Type: text/plain; charset=utf-8\n"
"Plural-Forms: {0.plural_forms}\n"

"""


class Use(NamedTuple):
    file: Path
    template: str | tuple[str, ...]
    """A plural has two."""
    comments: list[str]
    context: str | None


def uses() -> Iterator[Use]:
    """In the order of the source, so that texts which belong together stay together."""
    names = (name_in_words(option) for game in built_in_games() for option in game.defaults.declared.options)
    for term in (each for each in (*built_in_terms(), *names) if isinstance(each, Term)):
        context, _, template = term.code.partition(CONTEXT_END)
        yield Use(ROOT / "scorer/dicetray_scorer/terms.py", template, [], context)
    for file in (file for package in PACKAGES for file in sorted((ROOT / package).rglob("*.py"))):
        if CALL.search(source := file.read_bytes()):
            yield from _extracted("python", file, source)
    for file in (each for folder in (STATIC, ROOT / "app/static") for each in sorted(folder.glob("*.js"))):
        yield from uses_in_script(file)
    markup = (file := STATIC / "index.html").read_text("utf-8")
    for pattern in (r"<(?:button|h2)\b[^>]*>([^<]*)<", r'aria-label="([^"]*)"'):
        yield from (Use(file, html.unescape(text), [], None) for text in re.findall(pattern, markup))


def uses_in_script(file: Path) -> Iterator[Use]:
    """Babel misses a call among the arguments of another, so it is also started afresh at every call."""
    source = file.read_bytes()
    yield from _extracted("javascript", file, source)
    for call in CALL.finditer(source):
        yield from islice(_extracted("javascript", file, source[call.start() :]), 1)


def _extracted(method: str, file: Path, source: bytes) -> Iterator[Use]:
    options = {"jsx": False, "parse_template_string": True}
    found = extract(method, io.BytesIO(source), KEYWORDS, ["Translators:"], options, strip_comment_tags=True)
    return (Use(file, template, comments, context) for _, template, comments, context in found)


def has_words(template: str) -> bool:
    """An exclamation mark counts, since some languages open with one too, or set it off by a space."""
    return any(char.isalpha() or char == "!" for char in re.sub(r"{\w+(:[^}]*)?}", "", template))


def updated(old: Catalog, found: list[Use]) -> str:
    new = Catalog(old.locale)
    for file, template, comments, context in found:
        if has_words("".join(template)):
            place = [(file.relative_to(ROOT).as_posix(), 0)]
            entry = new.add(template, locations=place, auto_comments=comments, context=context)
            if (known := old.get(template, context)) and known.id == template and not known.fuzzy:
                entry.string, entry.user_comments = known.string, known.user_comments
    write_po(entries := io.BytesIO(), new, width=110, omit_header=True, include_lineno=False)
    return HEADER.format(new) + entries.getvalue().decode().rstrip() + "\n"


def main(*added: str) -> None:
    for language in added:
        try:
            is_new = Locale.parse(language).language == language != ENGLISH
        except (ValueError, UnknownLocaleError):
            is_new = False
        if not is_new:
            sys.exit(f"give the code of a language other than English, such as it, not {language!r}")
        (FOLDER / f"{language}.po").touch()
    found = list(uses())
    for path in sorted(FOLDER.glob("*.po")):
        old = read_po(io.BytesIO(path.read_bytes()), path.stem, abort_invalid=True)
        path.write_bytes(content := updated(old, found).encode())
        entries = [each for each in read_po(io.BytesIO(content)) if each.id]
        missing = sum(not all(each.string or [""]) for each in entries)
        print(f"{path.name}: {missing} of {len(entries)} messages are still to be translated")


if __name__ == "__main__":
    main(*sys.argv[1:])
