"""The games on offer, own ones among them, starting one, and presets."""

import asyncio
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from aiohttp import web

from dicetray_core.games.catalogue import Catalogue, GameFile
from dicetray_core.games.presets import PresetError, Setup, change_preset, follow_renamed_game, load_presets
from dicetray_core.history import History
from dicetray_core.roles import Role
from dicetray_core.settings import SettingsError
from dicetray_core.store import StoreError
from dicetray_core.table import Start
from dicetray_firmware.web.bodies import Body, Refusal, parse_json, read_bytes, read_json
from dicetray_firmware.web.routing import Routes
from dicetray_firmware.web.site import SITE, Site
from dicetray_scorer import GAMES, Game, define_game
from dicetray_scorer.definitions import numbered
from dicetray_scorer.games import examples, starting_point

routes = Routes()

LATEST_LOOKED_AT = 30
MOST_DEFINITION_BYTES = 100_000
"""Room for the longest definition twice, in any script."""


class PresetChange(Body):
    name: str
    setup: Setup | None
    replace: bool = False


class OwnGameChange(Body):
    file: str | None = None
    """Left out for a new game."""
    text: str | None
    """None deletes the file."""
    was: str | None = None
    """The file's text when the editing began."""


@routes.get("/page/games", Role.WATCHER)
async def games(request: web.Request) -> web.Response:
    """Of the own games, a watcher is told only of the one that is being played."""
    site = request.app[SITE]
    offered, playing = await games_on_offer(site), site.hub.moment.view.game.name
    sees_all = site.role_of(request) > Role.WATCHER
    shown = (game for game in offered.values() if sees_all or not game.own or game.name == playing)
    is_owner = site.role_of(request) is Role.OWNER
    latest = await asyncio.to_thread(_latest_games, site.data) if is_owner else []
    return web.json_response({"games": [_described(game) for game in shown], "latest": latest})


@routes.get("/page/own-games", Role.OWNER)
async def own_games(request: web.Request) -> web.Response:
    return web.json_response(await asyncio.to_thread(_own_games, Catalogue(request.app[SITE].data)))


@routes.post("/page/own-games", Role.OWNER)
async def save_own_game(request: web.Request) -> web.Response:
    site = request.app[SITE]
    change = parse_json(await read_bytes(request, MOST_DEFINITION_BYTES), OwnGameChange)
    catalogue = Catalogue(site.data)
    file = _file_named(change.file, catalogue)
    if change.file is not None and change.was is not None and change.was != (file and file.text):
        done = "changed" if file else "deleted"
        return web.json_response({"conflict": f"this game was {done} elsewhere since you began on it"})
    if file is None and (change.file is not None or change.text is None):
        raise Refusal(404, "there is no such game")
    with _writing():
        if change.text is not None:
            game = catalogue.save(change.text, file.path if file else None)
            if file and file.game and file.game.name != game.name:
                follow_renamed_game(site.data, file.game.name, game.name)
            return web.json_response({"game": game.name})
        assert file
        file.path.unlink(missing_ok=True)
    return web.json_response({})


@routes.get("/page/own-games/{file}", Role.OWNER)
async def export_own_game(request: web.Request) -> web.Response:
    """With its name in it, so that it keeps that whatever its file comes to be called."""
    if not (file := _file_named(request.match_info["file"], Catalogue(request.app[SITE].data))):
        raise Refusal(404, "there is no such game")
    text = numbered(file.game, 1) if file.game else file.text
    return web.Response(
        text=text, headers={"Content-Disposition": "attachment"}, content_type="application/toml"
    )


@routes.post("/page/own-games/import", Role.OWNER)
async def import_own_game(request: web.Request) -> web.Response:
    content = await read_bytes(request, MOST_DEFINITION_BYTES)
    with _writing():
        game, is_new = Catalogue(request.app[SITE].data).adopt(content)
    told = f"{game.title} is added, named {game.name}" if is_new else f"{game.title} is here already"
    return web.json_response({"game": game.name, "text": told})


@routes.post("/api/game", Role.OWNER)
async def start(request: web.Request) -> web.Response:
    site = request.app[SITE]
    game = (await read_json(request, Setup)).start(await games_on_offer(site))
    return await site.apply(Start(site.now, game))


@routes.get("/page/presets", Role.OWNER)
async def presets(request: web.Request) -> web.Response:
    return _listed(lambda: load_presets(request.app[SITE].data))


@routes.post("/page/presets", Role.OWNER)
async def save_preset(request: web.Request) -> web.Response:
    site = request.app[SITE]
    change = await read_json(request, PresetChange)
    if change.setup:
        change.setup.start(await games_on_offer(site))  # Only what can be played is kept.
    return _listed(lambda: change_preset(site.data, change.name, change.setup, replace=change.replace))


async def games_on_offer(site: Site) -> Mapping[str, type[Game]]:
    """The game on the table is among them even if its file is gone, or lies outside the data folder."""
    offered, playing = await asyncio.to_thread(Catalogue(site.data).games), site.hub.moment.view.game
    return {**offered, playing.name: offered.get(playing.name, type(playing))}


def _file_named(name: str | None, catalogue: Catalogue) -> GameFile | None:
    """The name is only ever compared with those in the folder, so it cannot lead out of it."""
    return next((file for file in catalogue.files() if file.path.name == name), None)


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except (OSError, SettingsError):
        raise Refusal(409, "the data folder cannot be written") from None


def _own_games(catalogue: Catalogue) -> dict[str, object]:
    starters = [(game.title, starting_point(game)) for game in GAMES.values() if game.definition]
    # A starter's title would go on showing in place of the name that its copy is given.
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
                "fault": file.fault.removeprefix(f"{file.path}: "),
            }
            for file in catalogue.files()
        ],
        "starters": [{"title": title, "text": text} for title, text in starters],
    }


def _listed(read: Callable[[], dict[str, Setup]]) -> web.Response:
    try:
        presets = read()
    except PresetError as error:
        raise Refusal(409, str(error)) from None
    return web.json_response(
        {"presets": [{"name": name, "setup": setup.for_the_page()} for name, setup in presets.items()]}
    )


def _latest_games(data: Path) -> list[str]:
    """A store that cannot be read must not stand in the way of a new game."""
    try:
        return list(dict.fromkeys(each.game for each in History(data).games(LATEST_LOOKED_AT)))
    except StoreError:
        return []


def _described(game: type[Game]) -> dict[str, object]:
    options = {each.name: each.choices for each in game.defaults.declared.options if each.choices}
    return {
        "name": game.name,
        "title": game.title,
        "summary": game.summary_line or game.about.partition(". ")[0],
        "also": game.other_names,
        "variant_of": game.variant_of,
        "own": game.own,
        "dice": {"kind": game.dice.kind, "faces": game.dice.faces, "count": game.dice.count},
        "fewest_players": game.fewest_players,
        "teams": game.has_teams,
        "bots": game.has_choices,
        "length": game.lengths[0],
        "rules": game.explain(game.defaults).splitlines(),
        "settings": [
            {"name": name, "default": default, "about": about, "options": options.get(name)}
            for name, _, default, about in game.defaults.settings()
        ],
    }
