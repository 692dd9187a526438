"""The games on offer, own ones among them, starting one, and presets."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from dicetray_core.command_table import File, Steps, command, slowly
from dicetray_core.core import Core
from dicetray_core.errors import Refusal, SettingsError
from dicetray_core.games.catalogue import Catalogue, GameFile
from dicetray_core.games.presets import (
    Seating,
    Settings,
    Setup,
    change_preset,
    follow_renamed_game,
    load_presets,
)
from dicetray_core.history import History
from dicetray_core.roles import Role
from dicetray_core.store import StoreError
from dicetray_core.table import Start
from dicetray_core.view.house_rules import settings_of
from dicetray_messages import say
from dicetray_scorer import GAMES, Game, define_game
from dicetray_scorer.definitions import numbered
from dicetray_scorer.games import examples, starting_point

LATEST_LOOKED_AT = 30
MOST_DEFINITION_BYTES = 100_000
"""A request may hold the longest definition twice (as `text` and `was`), in any alphabet."""


@command("GET /page/games", Role.WATCHER)
def games(core: Core, role: Role) -> Steps[object]:
    """List the games on offer. A watcher sees an own game only while it is being played."""
    offered, playing = (yield from games_on_offer(core)), core.table.game.name
    shown = (game for game in offered.values() if role > Role.WATCHER or not game.own or game.name == playing)
    latest = (yield from slowly(lambda: _latest_games(core.data))) if role is Role.OWNER else []
    return {"games": (yield from slowly(lambda: [_described(game) for game in shown])), "latest": latest}


@command("POST /api/game", Role.OWNER)
def start(core: Core, *, game: str, players: Seating, settings: Settings | None = None) -> Steps[Start]:
    offered = yield from games_on_offer(core)
    return Start(core.clock(), Setup(game=game, players=players, settings=settings or {}).start(offered))


@command("GET /page/own-games", Role.OWNER)
def own_games(core: Core) -> Steps[object]:
    return slowly(lambda: _own_games(Catalogue(core.data)))


@command("POST /page/own-games", Role.OWNER, MOST_DEFINITION_BYTES)
def save_own_game(
    core: Core, *, text: str | None, file: str | None = None, was: str | None = None
) -> Steps[object]:
    """Save `text` in `file`, or in a new file; no `text` deletes. `was` is the text before the editing."""
    if text is not None:  # A definition is slow to check the first time, and play should not wait for that.
        yield from slowly(lambda: define_game(text, Path(file or "").stem))
    catalogue = Catalogue(core.data)
    found = _file_named(file, catalogue)
    if file is not None and was is not None and was != (found and found.text):
        changed = say("this game was changed elsewhere since you began on it")
        return {
            "conflict": changed if found else say("this game was deleted elsewhere since you began on it")
        }
    if found is None and (file is not None or text is None):
        raise Refusal(404, say("there is no such game"))
    with _writing():
        if text is not None:
            game = catalogue.save(text, found.path if found else None)
            if found and found.game and found.game.name != game.name:
                follow_renamed_game(core.data, found.game.name, game.name)
            return {"game": game.name}
        assert found
        found.path.unlink(missing_ok=True)
    return {}


@command("GET /page/own-games/{file}", Role.OWNER)
def export_own_game(core: Core, file: str) -> Steps[File]:
    """Export a definition with the game's name written in, so that renaming the file does not change it."""
    if not (found := (yield from slowly(lambda: _file_named(file, Catalogue(core.data))))):
        raise Refusal(404, say("there is no such game"))
    text = numbered(found.game, 1) if found.game else found.text
    return File(text.encode(), "application/toml; charset=utf-8", "")


@command(
    "POST /page/own-games/import", Role.OWNER, MOST_DEFINITION_BYTES, say("a game is being added already")
)
def import_own_game(core: Core, content: bytes) -> Steps[object]:
    def adopt() -> tuple[type[Game], bool]:
        with _writing():
            return Catalogue(core.data).adopt(content)

    game, is_new = yield from slowly(adopt)
    added = say("{title} is added, named {name}", title=game.title, name=game.name)
    return {"game": game.name, "text": added if is_new else say("{title} is here already", title=game.title)}


@command("GET /page/presets", Role.OWNER)
def presets(core: Core) -> object:
    return _listed(load_presets(core.data))


@command("POST /page/presets", Role.OWNER)
def save_preset(core: Core, *, name: str, setup: Setup | None, replace: bool = False) -> Steps[object]:
    if setup:
        setup.start((yield from games_on_offer(core)))  # This raises if the setup cannot be played.
    return _listed(change_preset(core.data, name, setup, replace=replace))


def games_on_offer(core: Core) -> Steps[Mapping[str, type[Game]]]:
    """The game on the table is among them even if its file is gone, or lies outside the data folder."""
    offered, playing = (yield from slowly(Catalogue(core.data).games)), core.table.game
    return {**offered, playing.name: offered.get(playing.name, type(playing))}


def _file_named(name: str | None, catalogue: Catalogue) -> GameFile | None:
    """The name is only ever compared with those in the folder, so it cannot lead out of it."""
    return next((file for file in catalogue.files() if file.path.name == name), None)


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except (OSError, SettingsError):
        raise Refusal(409, say("the data folder cannot be written")) from None


def _own_games(catalogue: Catalogue) -> dict[str, object]:
    starters = [(game.title, starting_point(game)) for game in GAMES.values() if game.definition]
    # An example's title is removed, or it would show in place of the name that the owner gives the copy.
    starters += [
        (define_game(text).title, re.sub(r"(?m)^title = .*\n", "", text))
        for name, text in examples().items()
        if name not in GAMES
    ]
    return {
        "files": [
            {
                "file": file.path.name,
                "title": file.game.title if file.game else file.path.name,
                "text": file.text,
                "fault": file.reason,
            }
            for file in catalogue.files()
        ],
        "starters": [{"title": title, "text": text} for title, text in starters],
    }


def _listed(presets: Mapping[str, Setup]) -> object:
    return {"presets": [{"name": name, "setup": setup.for_the_page()} for name, setup in presets.items()]}


def _latest_games(data: Path) -> list[str]:
    """The names of the games played lately. An unreadable store gives none, so a new game can start."""
    try:
        return list(dict.fromkeys(each.game for each in History(data).games(LATEST_LOOKED_AT)))
    except StoreError:
        return []


def _described(game: type[Game]) -> dict[str, object]:
    return {
        "name": game.name,
        "title": game.title,
        "summary": game.summary_line or game.about.partition(". ")[0],
        "also": game.other_names,
        "variant_of": game.variant_of,
        "own": game.own,
        "dice": {"kind": game.dice.kind, "faces": game.dice.faces, "count": game.dice.count},
        "teams": game.has_teams,
        "bots": game.has_choices,
        "length": game.lengths[0],
        "rules": game.rule_lines(game.defaults),
        "settings": settings_of(game.defaults),
    }
