"""Games from TOML. `docs/own-games.md` describes the format."""

import json
import re
import unicodedata
from collections.abc import Collection
from threading import Lock
from typing import cast
from weakref import WeakValueDictionary

from dicetray_scorer.definitions.builder import LONGEST_TITLE
from dicetray_scorer.definitions.checks import check_playable
from dicetray_scorer.definitions.engines import READERS
from dicetray_scorer.definitions.source import Source, tidy_definition
from dicetray_scorer.errors import ScorerError, listed, quoted
from dicetray_scorer.game import Game, GameType
from dicetray_scorer.messages import say
from dicetray_scorer.options import Choice, Number

FORMAT = 1
LONGEST_NAME, LONGEST_SUMMARY = 30, 120

_made: WeakValueDictionary[tuple[str, str], type[Game]] = WeakValueDictionary()
_making = Lock()


def built_in_game(text: str) -> type[Game]:
    """The tests check that these can end, so that starting the program need not."""
    return _game(Source(text, built_in=True), text, "")


def own_game(text: str | bytes, usual_name: str, taken: Collection[str]) -> type[Game]:
    """The same definition always gives the same class, so that its games compare equal."""
    text = tidy_definition(text)
    source = Source(text)
    name = game_name(source.text("name") or usual_name)
    with source.at("name"):
        if not name:
            raise ScorerError(say('name the game, in a line such as name = "our-game"'))
        if not _is_valid_name(name):
            raise ScorerError(
                say(
                    "the name {name} must be at most {most} letters, digits and hyphens",
                    name=quoted(name),
                    most=LONGEST_NAME,
                )
            )
        if name in taken:
            raise ScorerError(say("{name} is the name of a built-in game: choose another", name=name))
    with _making:
        if (game := _made.get((name, text))) is None:
            game = _game(source, text, name)
            check_playable(game, source)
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


def _game(source: Source, text: str, name: str) -> type[Game]:
    if source.read(Number("format", FORMAT, least=1)) > FORMAT:
        with source.at("format"):
            raise ScorerError(say("this definition is for a newer dicetray"))
    engine = source.read(Choice("engine", None, words=tuple(READERS)))
    if engine is None:
        with source.at():
            engines = listed((f'"{each}"' for each in READERS), "or")
            raise ScorerError(say("a definition needs a line engine = {engines}", engines=engines))
    match_format, members = READERS[engine](source)
    name = name or source.text("name")
    title = source.text("title", longest=LONGEST_TITLE) or name.replace("-", " ").capitalize()
    members |= {
        "__module__": __name__,
        "name": name,
        "title": source.term("title", title),
        "about": source.term(name, source.text("about")),
        "summary_line": source.term("summary", source.text("summary", longest=LONGEST_SUMMARY)),
        "other_names": tuple(
            filter(None, map(str.strip, source.text("also", longest=LONGEST_SUMMARY).split("/")))
        ),
        "variant_of": game_name(source.text("variant_of")),
        "definition": text,
        "own": not source.built_in,
    }
    return cast(type[Game], GameType(name.title().replace("-", ""), (match_format,), members))
