"""Reading and scoring a photograph. With `play=1` it counts as a throw."""

import asyncio
import io
import itertools
import json
import warnings
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from aiohttp import web
from PIL import Image

from dicetray_core.roles import Role
from dicetray_core.table.events import Photographed
from dicetray_core.view.state import reading_of
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.web.bodies import Refusal, read_bytes
from dicetray_firmware.web.routes.games import games_on_offer
from dicetray_firmware.web.routing import Routes
from dicetray_firmware.web.site import SITE
from dicetray_scorer import Game, Rules, ScorerError
from dicetray_scorer.games import find_among
from dicetray_vision import Reader, Reading, load_picture
from dicetray_vision.files import picture_formats

routes = Routes()

LONGEST_SIDE = 1600
MOST_BYTES = 20_000_000
MOST_PIXELS = 6_000_000
"""As decoded, to spare a Pi's memory. A JPEG can be decoded at as little as an eighth of its width."""
MOST_HEIC_PIXELS = 25_000_000
"""A phone's own photos come in no smaller size, and cannot be decoded in part."""

_DIE_IDS = itertools.count(10**9)
"""Far above any that a camera's watcher gives out."""


@routes.post("/api/read", Role.PLAYER)
async def read(request: web.Request) -> web.Response:
    site, play = request.app[SITE], request.query.get("play", "0").lower()
    if play not in ("0", "1", "false", "true"):
        raise Refusal(400, "play is 1 or 0")
    playing, counts = site.hub.moment.view.game, play in ("1", "true")
    offered = {**await games_on_offer(site), playing.name: type(playing)}
    game = find_among(offered, request.query.get("game", playing.name))
    if counts and not isinstance(playing, game):
        raise Refusal(409, f"the game on the table is {playing.name}")
    rules = playing.rules if isinstance(playing, game) else game.defaults
    if site.reading_photo.locked():
        raise Refusal(429, "another photo is being read: try again in a moment")
    async with site.reading_photo:
        photo = await read_bytes(request, MOST_BYTES)
        reading, told = await asyncio.to_thread(_read, photo, game, rules, site.data)
        if not counts:
            return web.json_response(told)
        state = await site.change(lambda: _play(site.loop, reading, game.dice.kind))
    # The state's `dice` describes the game's set, and gives way to those in the photo.
    return web.json_response({**json.loads(state.text or ""), **told})


def _read(photo: bytes, game: type[Game], rules: Rules, data: Path) -> tuple[Reading, dict[str, object]]:
    picture = load_picture(_reduced(photo))
    reading = Reader(game.dice.kind, data).read(picture)
    size = picture.shape[1], picture.shape[0]
    found = {"game": game.name, "sure": reading.sure, "dice": [reading_of(die, size) for die in reading.dice]}
    try:
        score = game.score(reading.faces, rules)
    except ScorerError as error:
        return reading, {**found, "score": None, "unscored": str(error)}
    return reading, {**found, "score": {"points": score.points, "name": score.name}}


def _play(loop: Loop, reading: Reading, kind: str) -> str | None:
    if not reading.dice:
        return "no dice were found in the photo: take it from straight above, and nearer"
    if kind != loop.table.game.dice.kind:
        return "another game has begun since the photo was sent"
    dice = tuple(replace(die, id=next(_DIE_IDS)) for die in reading.dice)
    # A cocked die is a question of its own.
    return loop.apply(
        Photographed(loop.clock(), dice, reading.sure or any(die.cocked for die in dice))
    ).refusal


def _reduced(photo: bytes) -> bytes:
    too_large = Refusal(413, f"more than {MOST_PIXELS // 10**6} megapixels: scale it down, or send a JPEG")
    # Whatever is wrong with a damaged picture, `load_picture` has the words for it.
    with suppress(OSError, ValueError, SyntaxError, EOFError), warnings.catch_warnings(action="ignore"):
        try:
            image = Image.open(io.BytesIO(photo), formats=picture_formats())
        except Image.DecompressionBombError:
            raise too_large from None
        if image.width * image.height > MOST_PIXELS:
            shrink = next((n for n in (2, 4) if image.width * image.height <= MOST_PIXELS * n * n), 8)
            image.draft("RGB", (image.width // shrink or 1, image.height // shrink or 1))
            if image.width * image.height > (MOST_HEIC_PIXELS if image.format == "HEIF" else MOST_PIXELS):
                raise too_large
            image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            image.save(smaller := io.BytesIO(), "JPEG", quality=95, exif=image.getexif())
            return smaller.getvalue()
    return photo
