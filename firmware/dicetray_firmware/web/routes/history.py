"""Past games. All of it is the owner's."""

import asyncio
import json
import sqlite3
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, TypeVar

from aiohttp import web

from dicetray_core import history
from dicetray_core.games.journal import Journal, Source
from dicetray_core.history import History
from dicetray_core.roles import Role
from dicetray_core.settings import SettingsError
from dicetray_core.store import DiskError, StoreError
from dicetray_core.table import Table, Tick
from dicetray_core.view.sheet import MOST_MOVES
from dicetray_core.view.state import Moment
from dicetray_firmware.web.bodies import Body, Refusal, download, read_bytes, read_json
from dicetray_firmware.web.routing import Routes
from dicetray_firmware.web.site import SITE

routes = Routes()
Result = TypeVar("Result")

GAMES_A_PAGE = 20
MOST_TALLIES = 200
MOST_BACKUP_BYTES = 50_000_000


class Deletion(Body):
    game: int | None = None
    player: str | None = None


class Resumption(Body):
    version: str | None = None


class NewDice(Body):
    kind: Literal["pips", "moguls", "astragali"]


@routes.get("/api/history", Role.OWNER)
async def overview(request: web.Request) -> web.Response:
    skip = request.query.get("skip", "0")
    if not (skip.isascii() and skip.isdigit() and len(skip) < 10):
        raise Refusal(400, "skip must be a whole number")

    def read(past: History) -> dict[str, object]:
        dice = [past.fairness(kind) for kind in history.KINDS]
        return {
            "count": past.count(),
            "games": [
                {**asdict(game), "described": str(game)} for game in past.games(GAMES_A_PAGE, int(skip))
            ],
            "players": [asdict(tally) for tally in past.tallies()[:MOST_TALLIES]],
            "dice": [{**asdict(found), "text": found.text} for found in dice],
        }

    return web.json_response(await _asked(request, read))


@routes.get(r"/api/history/{id:[0-9]{1,18}}.txt", Role.OWNER)
async def record(request: web.Request) -> web.Response:
    game_id = int(request.match_info["id"])
    text = await _asked(request, lambda past: past.journal(game_id).record().text())
    return download(text.encode(), f"game-{game_id}.txt", "text/plain; charset=utf-8")


@routes.get(r"/page/history/{id:[0-9]{1,18}}", Role.OWNER)
async def saved_game(request: web.Request) -> web.Response:
    game_id = int(request.match_info["id"])

    def read(past: History) -> dict[str, object]:
        game, journal = past.game(game_id), past.journal(game_id)
        return {
            **asdict(game),
            "described": str(game),
            "state": _state_of(journal),
            "settings": [setting._asdict() for setting in journal.game.rules.settings()],
        }

    return web.json_response(await _asked(request, read))


@routes.post(r"/api/history/{id:[0-9]+}/resume", Role.OWNER)
async def resume(request: web.Request) -> web.Response:
    site, game_id = request.app[SITE], int(request.match_info["id"][:30])

    def put_on_the_table() -> str | None:
        try:
            return site.loop.resume(game_id).refusal
        except StoreError as error:
            return str(error)

    return await site.change(put_on_the_table, (await read_json(request, Resumption)).version)


@routes.get("/page/history/player", Role.OWNER)
async def player(request: web.Request) -> web.Response:
    name = request.query.get("name", "")
    return web.json_response({"question": await _asked(request, lambda past: past.deletion_of(name))})


@routes.get("/api/history/results.csv", Role.OWNER)
async def results(request: web.Request) -> web.Response:
    text = await _asked(request, lambda past: past.results_csv())
    return download(text.encode(), "results.csv", "text/csv; charset=utf-8")


@routes.get("/api/history/backup", Role.OWNER)
async def backup(request: web.Request) -> web.Response:
    games = await _with_unsaved(request)
    content = await _in_folder(request, lambda folder: history.backup_of(folder, games))
    return download(content, "dicetray-backup.sqlite", "application/vnd.sqlite3")


@routes.post("/api/history/restore", Role.OWNER)
async def restore(request: web.Request) -> web.Response:
    def add(folder: Path) -> history.Restored:
        with TemporaryDirectory() as scratch:
            (file := Path(scratch) / "that file").write_bytes(upload)
            return history.restore(folder, file, hardware=hardware == "1")

    site, hardware = request.app[SITE], request.query.get("hardware", "0")
    if hardware not in ("0", "1"):
        raise Refusal(400, "hardware must be 0 or 1")
    if site.restoring.locked():
        raise Refusal(429, "another backup is being restored: try again in a moment")
    async with site.restoring:
        upload = await read_bytes(request, MOST_BACKUP_BYTES)
        restored = await _in_folder(request, add, refusal=400)
    if restored.concerns_a_playing_tray:
        await site.on_the_loop(site.tray.reload)
    await site.apply(Tick(site.now))  # The game on the table may have gone further in the backup.
    return web.json_response({**asdict(restored), "text": str(restored)})


@routes.post("/page/history/delete", Role.OWNER)
async def delete(request: web.Request) -> web.Response:
    match await read_json(request, Deletion):
        case Deletion(game=int(game), player=None):
            await _in_folder(request, lambda folder: history.delete_game(folder, game))
        case Deletion(game=None, player=str(player)):
            await _in_folder(request, lambda folder: history.delete_player(folder, player))
        case _:
            raise Refusal(400, "name either a game or a player")
    await request.app[SITE].apply(
        Tick(request.app[SITE].now)
    )  # It may have been the game that was put aside.
    return web.json_response({})


@routes.post("/page/history/new-dice", Role.OWNER)
async def new_dice(request: web.Request) -> web.Response:
    kind = (await read_json(request, NewDice)).kind
    await _in_folder(request, lambda folder: history.reset_dice(folder, kind))
    return web.json_response({})


async def _with_unsaved(request: web.Request) -> sqlite3.Connection | None:
    site = request.app[SITE]
    return await site.on_the_loop(site.loop.store.with_unsaved)


async def _asked(request: web.Request, question: Callable[[History], Result]) -> Result:
    games = await _with_unsaved(request)
    return await _in_folder(request, lambda folder: question(History(folder, games)))


async def _in_folder(request: web.Request, work: Callable[[Path], Result], refusal: int = 409) -> Result:
    site = request.app[SITE]
    try:
        return await asyncio.to_thread(work, site.data)
    except (DiskError, SettingsError) as error:
        raise Refusal(507, str(error)) from None
    except StoreError as error:
        raise Refusal(refusal, str(error)) from None
    except OSError as error:
        raise Refusal(507, f"the tray's disk failed: {error.strerror}") from None


def _state_of(journal: Journal) -> object:
    """As if the game were on the table, so that the page draws it in the same way."""
    first = max(0, journal.played - MOST_MOVES)
    moment = Moment(
        Table(journal, Source.TYPED).view(),
        Source.TYPED,
        rolling=False,
        teaching=False,
        kiosk=False,
        can_undo=False,
        can_redo=False,
        dice=(),
        picture_size=None,
        states=tuple(journal.states[first:]),
        moves=journal.record().moves[first:],
    )
    return json.loads(moment.text)
