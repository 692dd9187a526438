"""Games from TOML. `docs/own-games.md` describes the format."""

import json
import re
import unicodedata
from collections.abc import Collection
from itertools import product
from threading import Lock
from typing import TypeVar, cast
from weakref import WeakValueDictionary

from dicetray_scorer.definitions.builder import LONGEST_TITLE
from dicetray_scorer.definitions.engines import READERS
from dicetray_scorer.definitions.source import Source, tidy_definition
from dicetray_scorer.engines.hand_rules import HandRules
from dicetray_scorer.errors import ScorerError, listed, quoted
from dicetray_scorer.game import Game, GameType
from dicetray_scorer.options import Choice, Number
from dicetray_scorer.rules import Rules

FORMAT = 1
LONGEST_NAME = 30

AnyRules = TypeVar("AnyRules", bound=Rules)

_made: WeakValueDictionary[tuple[str, str], type[Game]] = WeakValueDictionary()
_making = Lock()


def built_in_game(text: str) -> type[Game]:
    """The tests check that these can end, so that starting the program need not."""
    return _game(Source(text), text, "", own=False)


def own_game(text: str | bytes, usual_name: str, taken: Collection[str]) -> type[Game]:
    """The same definition always gives the same class, so that its games compare equal."""
    text = tidy_definition(text)
    source = Source(text)
    name = game_name(source.text("name") or usual_name)
    with source.at("name"):
        if not name:
            raise ScorerError('name the game, in a line such as name = "our-game"')
        if not _is_valid_name(name):
            raise ScorerError(
                f"the name {quoted(name)} must be at most {LONGEST_NAME} letters, digits and hyphens"
            )
        if name in taken:
            raise ScorerError(f"{name} is the name of a built-in game: choose another")
    with _making:
        if (game := _made.get((name, text))) is None:
            game = _game(source, text, name, own=True)
            if isinstance(game.defaults, HandRules):
                _check_hands(game.defaults, source)
            _check_ending(game.defaults, source)
            _made[name, text] = game
    return game


def game_name(text: str) -> str:
    """However it was typed: "Our Game" is `our-game`. A Mac may write an é as an e and an accent."""
    return "-".join(unicodedata.normalize("NFC", text.lower()).split())


def numbered(game: type[Game], number: int) -> str:
    """Its definition, with a name in it. From 2 up, that and its title end in the number."""
    source, lines = Source(game.definition), game.definition.split("\n")
    words = {
        "name": f"{game.name[: LONGEST_NAME - 4]}-{number}",
        "title": f"{game.title[: LONGEST_TITLE - 4]} {number}",
    }
    if number == 1:
        words = {} if source.has("name") else {"name": game.name}
    for key, value in words.items():
        line = f"{key} = {json.dumps(value, ensure_ascii=False)}"
        if source.has(key):
            lines[source.line_of(key) - 1] = line
        elif key == "name":
            lines[0] = f"{line}\n{lines[0]}"
    return "\n".join(lines)


def _is_valid_name(name: str) -> bool:
    """Scripts such as Devanagari and Thai write their vowels as marks, which Python takes for no letters."""
    rest = "".join(char for char in name[1:] if not unicodedata.category(char).startswith("M"))
    return len(name) <= LONGEST_NAME and bool(re.fullmatch(r"[^\W_][\w-]*", name[0] + rest))


def _game(source: Source, text: str, name: str, *, own: bool) -> type[Game]:
    if source.read(Number("format", FORMAT, least=1)) > FORMAT:
        with source.at("format"):
            raise ScorerError("this definition is for a newer dicetray")
    engine = source.read(Choice("engine", None, words=tuple(READERS)))
    if engine is None:
        with source.at():
            engines = listed((f'"{each}"' for each in READERS), "or")
            raise ScorerError(f"a definition needs a line engine = {engines}")
    setup = READERS[engine](source)
    name = name or source.text("name")
    members = {
        "__module__": __name__,
        "name": name,
        "title": source.text("title", longest=LONGEST_TITLE) or name.replace("-", " ").capitalize(),
        "about": source.text("about"),
        "definition": text,
        "own": own,
        "dice": setup.builder.dice,
        "defaults": setup.rules(setup.builder.declaration(name, text)),
        **setup.members,
    }
    return cast(type[Game], GameType(name.title().replace("-", ""), (setup.engine,), members))


def _variants(rules: AnyRules) -> list[AnyRules]:
    """The rules in each style, with each table of values."""
    choices = {each.name: each.choices for each in rules.declared.options if each.name in ("style", "values")}
    return [rules.changed(dict(zip(choices, chosen, strict=True))) for chosen in product(*choices.values())]


def _check_hands(rules: HandRules, source: Source) -> None:
    """Refuse a line that no hand scores under any table of values, since its hands would score as others."""
    scored_as: dict[tuple[str, str], set[str]] = {
        (each.table, each.name): set() for each in rules.combinations
    }
    for variant, hand in product(_variants(rules), rules.handful.throws()):
        lines = list(variant.lines_fitting(hand))
        for line in lines:
            scored_as[line.table, line.name].add(lines[0].name)
    for (table, name), names in scored_as.items():
        if name not in names:
            above = [other for where, other in scored_as if where == table and other in names]
            verb = "fits" if len(above) == 1 else "fit"
            reason = (
                f"{listed(above)} {verb} first: move it up" if above else "no throw of these dice fits it"
            )
            with source.at(*("style",) if source.has("style", table) else (), table, name):
                raise ScorerError(f"{name} can never score, because {reason}")


def _check_ending(rules: Rules, source: Source) -> None:
    """Refuse a game that can never end in one of its styles, or with one of its tables of values."""
    with source.at(
        next((key for key in ("scores", "hands", "style", "values") if source.has(key)), "engine")
    ):
        for variant in _variants(rules):
            variant.check_ending()
