"""Games set up once and kept by name."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from dicetray_core.errors import uncapitalised
from dicetray_core.files import write_safely
from dicetray_messages import Message, joined, say
from dicetray_scorer import GAMES, Game, ScorerError
from dicetray_scorer.errors import quoted
from dicetray_scorer.games import find_among
from dicetray_scorer.seats import clean_name, find_name
from dicetray_scorer.text import decode, on_line

PRESETS_FILE = "presets.json"
MOST_PRESETS = 100


class PresetError(ScorerError):
    """The presets cannot be read, or the change to them is not allowed."""


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, defer_build=True)


def _teams_may_be_pairs(given: object) -> object:
    """JavaScript reorders the keys of an object, so the page gives `[name, members]` for each team."""
    with suppress(TypeError, ValueError):
        if isinstance(given, list) and given and all(isinstance(each, list) for each in given):
            return dict(given)
    return given


Seating = Annotated[list[str] | dict[str, list[str]], BeforeValidator(_teams_may_be_pairs)]
"""Names in seating order, or teams with their members."""
Settings = dict[str, str | int | bool]


class Setup(_Strict):
    game: str
    players: Seating
    settings: Settings = Field(default_factory=dict)

    def for_the_page(self) -> dict[str, object]:
        players = list(self.players.items()) if isinstance(self.players, dict) else self.players
        return {**self.model_dump(), "players": players}

    def start(self, games: Mapping[str, type[Game]] = GAMES) -> Game:
        game = find_among(games, self.game)
        return game.start(self.players, game.defaults.changed(self.settings))


class _File(_Strict):
    version: Literal[1]
    presets: dict[str, Setup]


def load_presets(data: Path) -> dict[str, Setup]:
    """A file that cannot be read is refused, and so is never written over."""
    try:
        return _parsed((data / PRESETS_FILE).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise PresetError(
            say("cannot read {file} in the data folder: {cause}", file=PRESETS_FILE, cause=error.strerror)
        ) from None


def _parsed(content: bytes) -> dict[str, Setup]:
    try:
        text = decode(content)
        json.loads(text)  # Unlike pydantic's, its error has the line's number by itself.
        return _File.model_validate_json(text).presets
    except json.JSONDecodeError as error:
        fault = on_line(error.lineno, uncapitalised(error.msg))
    except ValidationError as error:
        fault = _in_words(error, text)
    except (ScorerError, RecursionError):
        fault = say("it is not JSON")
    raise PresetError(
        say(
            "{file} in the data folder is damaged, or is from a newer dicetray: {fault}",
            file=PRESETS_FILE,
            fault=fault,
        )
    )


def _in_words(error: ValidationError, text: str) -> Message:
    """Describe a fault, with its line number. The line is found by following the keys that lead to it."""
    fault, at, keys = error.errors()[0], 0, []
    for key in map(str, fault["loc"]):
        if found := re.compile(rf"{re.escape(json.dumps(key, ensure_ascii=False))}\s*:").search(text, at):
            at = found.start()
        if found or fault["type"] == "missing":
            keys.append(key)
    line, what = text.count("\n", 0, at) + 1, quoted(keys[-1]) if keys else say("the file")
    return on_line(line, joined(": ", [what, uncapitalised(fault["msg"])]))


def starters(data: Path, games: Callable[[], Mapping[str, type[Game]]]) -> dict[str, Callable[[], Game]]:
    """A function to start each preset. A damaged file gives none, so that the menu still opens."""

    def start(setup: Setup) -> Game:
        return setup.start(games())

    try:
        return {name: partial(start, setup) for name, setup in load_presets(data).items()}
    except PresetError:
        return {}


def change_preset(data: Path, name: str, setup: Setup | None, *, replace: bool = False) -> dict[str, Setup]:
    """Save one, or delete it if `setup` is None. Returns them all."""
    presets = load_presets(data)
    known = find_name(name, presets)
    if setup and known and not replace:
        raise PresetError(say("there is a preset called {name} already", name=known))
    if setup:
        presets[known or clean_name(name)] = setup
    elif known:
        del presets[known]
    else:
        raise PresetError(say("there is no such preset"))
    if setup and not known and len(presets) > MOST_PRESETS:
        raise PresetError(say("the tray holds at most {most} presets: delete one first", most=MOST_PRESETS))
    write_safely(data / PRESETS_FILE, _text(presets))
    return presets


def add_presets(data: Path, content: bytes) -> None:
    """Add those of another presets file, numbering any whose name is taken. Raises `PresetError`."""
    presets = load_presets(data)
    before = len(presets)
    for name, setup in _parsed(content).items():
        taken = {known.casefold(): value for known, value in presets.items()}
        names = (name, *(f"{name[:50]} ({number})" for number in range(2, len(taken) + 3)))
        free = next(each for each in names if taken.get(each.casefold(), setup) == setup)
        if free.casefold() not in taken:
            presets[free] = setup
    if len(presets) > before:
        write_safely(data / PRESETS_FILE, _text(presets))


def with_games_renamed(content: bytes, names: Mapping[str, str]) -> bytes:
    """A presets file whose setups follow their games' new names. One that cannot be read stays as it is."""
    with suppress(PresetError):
        presets = _parsed(content)
        if any(setup.game in names for setup in presets.values()):
            for name, setup in presets.items():
                presets[name] = setup.model_copy(update={"game": names.get(setup.game, setup.game)})
            return _text(presets).encode()
    return content


def follow_renamed_game(data: Path, old: str, new: str) -> None:
    path = data / PRESETS_FILE
    if path.is_file() and (content := with_games_renamed(path.read_bytes(), {old: new})) != path.read_bytes():
        write_safely(path, content)


def _text(presets: dict[str, Setup]) -> str:
    return _File(version=1, presets=presets).model_dump_json(indent=2) + "\n"
