"""The state, and every way to change the game that is being played."""

from typing import Literal

from aiohttp import web
from pydantic import Field

from dicetray_firmware.appliance.loop import Loop
from dicetray_firmware.table import BUTTONS, Press, Question, Toss, Typed
from dicetray_firmware.table.events import PLACES, Pick
from dicetray_firmware.web.bodies import Body, Refusal, read_json
from dicetray_firmware.web.site import SITE
from dicetray_scorer import parse_move
from dicetray_scorer.errors import unknown
from dicetray_vision import NO_DIE

routes = web.RouteTableDef()


class Tap(Body):
    version: str | None = None


class ButtonTap(Tap):
    button: str
    held: bool = False


class MoveLine(Tap):
    move: str


class Correction(Tap):
    place: int = Field(ge=1, le=len(PLACES))
    face: str


class Lesson(Tap):
    step: Literal["begin", "forget"]


class Switch(Body):
    on: bool


@routes.get("/api/state")
async def state(request: web.Request) -> web.Response:
    return web.json_response(text=request.app[SITE].hub.moment.text)


@routes.post("/api/press")
async def press(request: web.Request) -> web.Response:
    site, tap = request.app[SITE], await read_json(request, ButtonTap)
    if tap.button not in BUTTONS:
        raise Refusal(400, unknown("button", tap.button, BUTTONS))
    return await site.apply(Press(site.now, tap.button, tap.held), tap.version)


@routes.post("/api/move")
async def move(request: web.Request) -> web.Response:
    site, line = request.app[SITE], await read_json(request, MoveLine)
    return await site.apply(Typed(site.now, parse_move(line.move)), line.version)


@routes.post("/api/throw")
async def throw(request: web.Request) -> web.Response:
    site, tap = request.app[SITE], await read_json(request, Tap)
    return await site.apply(Toss(site.now), tap.version)


@routes.post("/page/redo")
async def redo(request: web.Request) -> web.Response:
    site, tap = request.app[SITE], await read_json(request, Tap)
    return await site.apply(Pick(site.now, ("Redo",)), tap.version)


@routes.post("/page/last-game")
async def last_game(request: web.Request) -> web.Response:
    site, tap = request.app[SITE], await read_json(request, Tap)
    return await site.apply(Pick(site.now, ("Last game",)), tap.version)


@routes.post("/page/teach")
async def teach(request: web.Request) -> web.Response:
    site, lesson = request.app[SITE], await read_json(request, Lesson)
    labels = ("Teach", lesson.step.capitalize())
    return await site.apply(Pick(site.now, labels), lesson.version)


@routes.post("/page/hints")
async def hints(request: web.Request) -> web.Response:
    site = request.app[SITE]
    site.require_unlocked()
    switch = await read_json(request, Switch)
    return await site.apply(Pick(site.now, ("Hints", "On" if switch.on else "Off")))


@routes.post("/api/correct")
async def correct(request: web.Request) -> web.Response:
    site, wanted = request.app[SITE], await read_json(request, Correction)
    return await site.change(lambda: _correct(site.loop, wanted.place - 1, wanted.face), wanted.version)


def _correct(loop: Loop, place: int, face: str) -> str | None:
    """As at the tray: hold the die's button until it shows `face`, then KEEP unless another is in doubt."""
    view, t = loop.table.view(), loop.clock()
    faces = (*view.game.dice.faces, NO_DIE)
    if face not in faces:
        return unknown("face", face, faces)
    if view.question is Question.WHICH or (view.prompt and view.prompt.title):
        return "answer the tray's question first"
    thrown = [each.face for each in view.places if not each.aside]
    if place > len(thrown):
        return f"there is no die in place {place + 1}"
    showing = thrown[place] if place < len(thrown) else NO_DIE
    while showing != face:
        update = loop.apply(Press(t, PLACES[place], held=True))
        if update.refusal:
            return update.refusal
        view = update.view
        showing = view.places[place].face
    others = view.places[:place] + view.places[place + 1 :]
    if view.question is Question.FACES and not any(other.blinking for other in others):
        loop.apply(Press(t, "keep"))
    return None
