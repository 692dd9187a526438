"""Games from TOML. `docs/own-games.md` describes the format."""

import json
import re
import unicodedata
from collections.abc import Collection
from threading import Lock
from weakref import WeakValueDictionary

from dicetray_messages import say
from dicetray_scorer.definitions.builder import LONGEST_TITLE
from dicetray_scorer.definitions.checks import check_playable
from dicetray_scorer.definitions.engines import READERS
from dicetray_scorer.definitions.source import Source, tidy_definition
from dicetray_scorer.errors import listed, quoted
from dicetray_scorer.game import Game
from dicetray_scorer.options import Choice, Number

FORMAT = 1
LONGEST_NAME, LONGEST_SUMMARY = 30, 120

_made: WeakValueDictionary[tuple[str, str], type[Game]] = WeakValueDictionary()
_making = Lock()


def built_in_game(text: str) -> type[Game]:
    """The tests check that these can end, so that starting the program need not."""
    return _game(Source.parse(text), text, "", own=False)


def own_game(text: str | bytes, usual_name: str, taken: Collection[str]) -> type[Game]:
    """The same definition always gives the same class, so that its games compare equal."""
    text = tidy_definition(text)
    source = Source.parse(text)
    name = game_name(source["name"].text() or usual_name)
    if not name:
        raise source["name"].error(say('name the game, in a line such as name = "our-game"'))
    if not _is_valid_name(name):
        reason = say(
            "the name {name} must be at most {most} letters, digits and hyphens",
            name=quoted(name),
            most=LONGEST_NAME,
        )
        raise source["name"].error(reason)
    if name in taken:
        raise source["name"].error(say("{name} is the name of a built-in game: choose another", name=name))
    with _making:
        if (game := _made.get((name, text))) is None:
            game = _game(source, text, name, own=True)
            check_playable(game, source)
            _made[name, text] = game
    return game


def game_name(text: str) -> str:
    """However it was typed: "Our Game" is `our-game`. A Mac may write an é as an e and an accent."""
    return "-".join(unicodedata.normalize("NFC", text.lower()).split())


def numbered(game: type[Game], number: int) -> str:
    """Its definition, with a name in it. From 2 up, that and its title end in the number."""
    source, lines = Source.parse(game.definition), game.definition.split("\n")
    words = {
        "name": f"{game.name[: LONGEST_NAME - 4]}-{number}",
        "title": f"{game.title[: LONGEST_TITLE - 4]} {number}",
    }
    if number == 1:
        words = {} if source["name"] else {"name": game.name}
    for key, value in words.items():
        line = f"{key} = {json.dumps(value, ensure_ascii=False)}"
        if source[key]:
            lines[source[key].line - 1] = line
        elif key == "name":
            lines[0] = f"{line}\n{lines[0]}"
    return "\n".join(lines)


def _is_valid_name(name: str) -> bool:
    """Scripts such as Devanagari and Thai write their vowels as marks, which Python takes for no letters."""
    rest = "".join(char for char in name[1:] if not unicodedata.category(char).startswith("M"))
    return len(name) <= LONGEST_NAME and bool(re.fullmatch(r"[^\W_][\w-]*", name[0] + rest))


def _game(source: Source, text: str, name: str, *, own: bool) -> type[Game]:
    if source.read(Number("format", FORMAT, least=1)) > FORMAT:
        raise source["format"].error(say("this definition is for a newer dicetray"))
    engine = source.read(Choice("engine", None, words=tuple(READERS)))
    if engine is None:
        engines = listed(map(json.dumps, READERS), "or")
        raise source.error(say("a definition needs a line engine = {engines}", engines=engines))
    builder = READERS[engine](source, own)
    name = name or source["name"].text()
    title = source["title"].text(LONGEST_TITLE) or name.replace("-", " ").capitalize()
    return builder.game(
        name,
        title=builder.term("title", title),
        about=builder.term(name, source["about"].text()),
        summary_line=builder.term("summary", source["summary"].text(LONGEST_SUMMARY)),
        other_names=tuple(filter(None, map(str.strip, source["also"].text(LONGEST_SUMMARY).split("/")))),
        variant_of=game_name(source["variant_of"].text()),
        definition=text,
    )
