"""Past games. All of it is for paired devices, and a kiosk lets none of it change."""

import asyncio
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, TypeVar

from aiohttp import web

from dicetray_firmware import history
from dicetray_firmware.history import History
from dicetray_firmware.store import StoreError
from dicetray_firmware.web.bodies import Body, Refusal, read_bytes, read_json
from dicetray_firmware.web.guard import require_trust
from dicetray_firmware.web.site import SITE

routes = web.RouteTableDef()
Result = TypeVar("Result")

GAMES_A_PAGE = 20
MOST_TALLIES = 200
MOST_BACKUP_BYTES = 50_000_000


class Deletion(Body):
    game: int | None = None
    player: str | None = None


class NewDice(Body):
    kind: Literal["pips", "moguls", "astragali"]


@routes.get("/api/history")
async def overview(request: web.Request) -> web.Response:
    skip = request.query.get("skip", "0")
    if not (skip.isascii() and skip.isdigit() and len(skip) < 10):
        raise Refusal(400, "skip must be a whole number")

    def read(folder: Path) -> dict[str, object]:
        past = History(folder)
        dice = [past.fairness(kind) for kind in history.KINDS]
        return {
            "count": past.count(),
            "games": [asdict(game) for game in past.games(GAMES_A_PAGE, int(skip))],
            "players": [asdict(tally) for tally in past.tallies()[:MOST_TALLIES]],
            "dice": [{**asdict(found), "text": found.text} for found in dice],
        }

    return web.json_response(await _in_folder(request, read))


@routes.get(r"/api/history/{id:[0-9]{1,18}}.txt")
async def record(request: web.Request) -> web.Response:
    game_id = int(request.match_info["id"])
    text = await _in_folder(request, lambda folder: History(folder).journal(game_id).record().text())
    return _download(text.encode(), f"game-{game_id}.txt", "text/plain; charset=utf-8")


@routes.get("/api/history/results.csv")
async def results(request: web.Request) -> web.Response:
    text = await _in_folder(request, lambda folder: History(folder).results_csv())
    return _download(text.encode(), "results.csv", "text/csv; charset=utf-8")


@routes.get("/api/history/backup")
async def backup(request: web.Request) -> web.Response:
    def copy(folder: Path) -> bytes:
        with TemporaryDirectory() as scratch:
            history.back_up(folder, file := Path(scratch) / "backup")
            return file.read_bytes()

    return _download(await _in_folder(request, copy), "dicetray-backup.sqlite", "application/vnd.sqlite3")


@routes.post("/api/history/restore")
async def restore(request: web.Request) -> web.Response:
    def add(folder: Path) -> history.Restored:
        with TemporaryDirectory() as scratch:
            (file := Path(scratch) / "that file").write_bytes(upload)
            return history.restore(folder, file)

    site = request.app[SITE]
    site.require_unlocked()
    if site.restoring.locked():
        raise Refusal(429, "another backup is being restored: try again in a moment")
    async with site.restoring:
        upload = await read_bytes(request, MOST_BACKUP_BYTES)
        restored = await _in_folder(request, add, refusal=400)
    return web.json_response({**asdict(restored), "text": str(restored)})


@routes.post("/page/history/delete")
async def delete(request: web.Request) -> web.Response:
    request.app[SITE].require_unlocked()
    match await read_json(request, Deletion):
        case Deletion(game=int(game), player=None):
            await _in_folder(request, lambda folder: history.delete_game(folder, game))
        case Deletion(game=None, player=str(player)):
            await _in_folder(request, lambda folder: history.delete_player(folder, player))
        case _:
            raise Refusal(400, "name either a game or a player")
    return web.json_response({})


@routes.post("/page/history/new-dice")
async def new_dice(request: web.Request) -> web.Response:
    request.app[SITE].require_unlocked()
    kind = (await read_json(request, NewDice)).kind
    await _in_folder(request, lambda folder: history.reset_dice(folder, kind))
    return web.json_response({})


async def _in_folder(request: web.Request, work: Callable[[Path], Result], refusal: int = 409) -> Result:
    site = request.app[SITE]
    require_trust(request, site.pairing)
    try:
        return await asyncio.to_thread(work, site.data)
    except StoreError as error:
        raise Refusal(refusal, str(error)) from None
    except OSError as error:
        raise Refusal(507, f"the tray's disk failed: {error.strerror}") from None


def _download(body: bytes, name: str, kind: str) -> web.Response:
    headers = {"Content-Type": kind, "Content-Disposition": f'attachment; filename="{name}"'}
    return web.Response(body=body, headers=headers)
