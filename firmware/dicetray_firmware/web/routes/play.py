"""The state, and every way to change the game that is being played."""

from typing import Literal

from aiohttp import web
from pydantic import Field

from dicetray_core.roles import Role
from dicetray_core.table import BUTTONS, Press, Toss, Typed
from dicetray_core.table.events import Choose, Correct, Pause, Pick, Rematch, UndoAdjustment
from dicetray_firmware.web.bodies import Body, Refusal, read_json
from dicetray_firmware.web.routing import Routes
from dicetray_firmware.web.site import SITE
from dicetray_scorer import parse_move
from dicetray_scorer.errors import unknown
from dicetray_vision import NO_DIE

MOST_PLACES = 40
PAUSE_SECONDS = 30

routes = Routes()


class Tap(Body):
    version: str | None = None


class ButtonTap(Tap):
    button: str
    held: bool = False


class MoveLine(Tap):
    move: str


class DieTap(Tap):
    place: int = Field(ge=1, le=MOST_PLACES)


class Correction(DieTap):
    face: str
    aside: bool = False


class Lesson(Tap):
    step: Literal["begin", "forget"]


class Switch(Body):
    on: bool


@routes.get("/api/state", Role.WATCHER)
async def state(request: web.Request) -> web.Response:
    return web.json_response(text=request.app[SITE].hub.moment.text)


@routes.post("/api/press", Role.PLAYER)
async def press(request: web.Request) -> web.Response:
    site, tap = request.app[SITE], await read_json(request, ButtonTap)
    if tap.button not in BUTTONS:
        raise Refusal(400, unknown("button", tap.button, BUTTONS))
    return await site.apply(Press(site.now, tap.button, tap.held), tap.version)


@routes.post("/api/move", Role.PLAYER)
async def move(request: web.Request) -> web.Response:
    site, line = request.app[SITE], await read_json(request, MoveLine)
    return await site.apply(Typed(site.now, parse_move(line.move)), line.version)


@routes.post("/page/enter", Role.PLAYER)
async def enter(request: web.Request) -> web.Response:
    site, line = request.app[SITE], await read_json(request, MoveLine)
    return await site.apply(Typed(site.now, parse_move(line.move), by_hand=True), line.version)


@routes.post("/api/throw", Role.PLAYER)
async def throw(request: web.Request) -> web.Response:
    site, tap = request.app[SITE], await read_json(request, Tap)
    return await site.apply(Toss(site.now), tap.version)


@routes.post("/page/choose", Role.PLAYER)
async def choose(request: web.Request) -> web.Response:
    site, tap = request.app[SITE], await read_json(request, DieTap)
    return await site.apply(Choose(site.now, tap.place - 1), tap.version)


@routes.post("/page/undo-adjustment", Role.OWNER)
async def undo_adjustment(request: web.Request) -> web.Response:
    site, tap = request.app[SITE], await read_json(request, Tap)
    return await site.apply(UndoAdjustment(site.now), tap.version)


@routes.post("/page/redo", Role.PLAYER)
async def redo(request: web.Request) -> web.Response:
    site, tap = request.app[SITE], await read_json(request, Tap)
    return await site.apply(Pick(site.now, ("Redo",)), tap.version)


@routes.post("/page/rematch", Role.PLAYER)
async def rematch(request: web.Request) -> web.Response:
    site, tap = request.app[SITE], await read_json(request, Tap)
    return await site.apply(Rematch(site.now), tap.version)


@routes.post("/page/last-game", Role.OWNER)
async def last_game(request: web.Request) -> web.Response:
    site, tap = request.app[SITE], await read_json(request, Tap)
    return await site.apply(Pick(site.now, ("Last game",)), tap.version)


@routes.post("/page/teach", Role.OWNER)
async def teach(request: web.Request) -> web.Response:
    site, lesson = request.app[SITE], await read_json(request, Lesson)
    labels = ("Teach", lesson.step.capitalize())
    return await site.apply(Pick(site.now, labels), lesson.version)


@routes.post("/page/hints", Role.OWNER)
async def hints(request: web.Request) -> web.Response:
    site = request.app[SITE]
    switch = await read_json(request, Switch)
    return await site.apply(Pick(site.now, ("Hints", "On" if switch.on else "Off")))


@routes.post("/page/pause", Role.PLAYER)
async def pause(request: web.Request) -> web.Response:
    site, switch = request.app[SITE], await read_json(request, Switch)
    return await site.apply(Pause(site.now, PAUSE_SECONDS if switch.on else 0))


@routes.post("/api/correct", Role.PLAYER)
async def correct(request: web.Request) -> web.Response:
    site, wanted = request.app[SITE], await read_json(request, Correction)
    if wanted.face not in (faces := (*site.hub.moment.view.game.dice.faces, NO_DIE)):
        raise Refusal(409, unknown("face", wanted.face, faces))
    return await site.apply(Correct(site.now, wanted.place - 1, wanted.face, wanted.aside), wanted.version)
