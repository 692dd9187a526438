"""The games on offer, own ones among them, starting one, and presets."""

import asyncio
import re
from collections.abc import Callable, Mapping

from aiohttp import web

from dicetray_firmware.catalogue import Catalogue
from dicetray_firmware.presets import PresetError, Setup, change_preset, load_presets
from dicetray_firmware.settings import SettingsError
from dicetray_firmware.table import Start
from dicetray_firmware.web.bodies import Body, Refusal, read_json
from dicetray_firmware.web.site import SITE, Site
from dicetray_scorer import GAMES, Game, define_game
from dicetray_scorer.games import examples, starting_point

routes = web.RouteTableDef()


class PresetChange(Body):
    name: str
    setup: Setup | None
    replace: bool = False


class OwnGameChange(Body):
    file: str | None = None
    """Left out for a new game."""
    text: str | None
    """None deletes the file."""


@routes.get("/page/games")
async def games(request: web.Request) -> web.Response:
    offered = await games_on_offer(request.app[SITE])
    return web.json_response({"games": [_described(game) for game in offered.values()]})


@routes.get("/page/own-games")
async def own_games(request: web.Request) -> web.Response:
    return web.json_response(await asyncio.to_thread(_own_games, Catalogue(request.app[SITE].data)))


@routes.post("/page/own-games")
async def save_own_game(request: web.Request) -> web.Response:
    site = request.app[SITE]
    site.require_unlocked()
    change, catalogue = await read_json(request, OwnGameChange), Catalogue(site.data)
    # The name is only ever compared with those in the folder, so it cannot lead out of it.
    path = next((file.path for file in catalogue.files() if file.path.name == change.file), None)
    if path is None and (change.file is not None or change.text is None):
        raise Refusal(404, "there is no such game")
    try:
        if change.text is not None:
            return web.json_response({"game": catalogue.save(change.text, path).name})
        assert path
        path.unlink(missing_ok=True)
    except (OSError, SettingsError):
        raise Refusal(409, "the data folder cannot be written") from None
    return web.json_response({})


@routes.post("/api/game")
async def start(request: web.Request) -> web.Response:
    site = request.app[SITE]
    site.require_unlocked()
    game = (await read_json(request, Setup)).start(await games_on_offer(site))
    return await site.apply(Start(site.now, game))


@routes.get("/page/presets")
async def presets(request: web.Request) -> web.Response:
    return _listed(lambda: load_presets(request.app[SITE].data))


@routes.post("/page/presets")
async def save_preset(request: web.Request) -> web.Response:
    site = request.app[SITE]
    site.require_unlocked()
    change = await read_json(request, PresetChange)
    if change.setup:
        change.setup.start(await games_on_offer(site))  # Only what can be played is kept.
    return _listed(lambda: change_preset(site.data, change.name, change.setup, replace=change.replace))


async def games_on_offer(site: Site) -> Mapping[str, type[Game]]:
    """The game on the table is among them even if its file is gone, or lies outside the data folder."""
    offered, playing = await asyncio.to_thread(Catalogue(site.data).games), site.hub.moment.view.game
    return {**offered, playing.name: offered.get(playing.name, type(playing))}


def _own_games(catalogue: Catalogue) -> dict[str, object]:
    starters = [(game.title, starting_point(game)) for game in GAMES.values() if game.definition]
    # A starter's title would go on showing in place of the name that its copy is given.
    starters += [
        (define_game(text).title, re.sub(r"(?m)^title = .*\n", "", text)) for text in examples().values()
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
        {"presets": [{"name": name, "setup": setup.model_dump()} for name, setup in presets.items()]}
    )


def _described(game: type[Game]) -> dict[str, object]:
    options = {each.name: each.choices for each in game.defaults.declared.options if each.choices}
    return {
        "name": game.name,
        "title": game.title,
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
