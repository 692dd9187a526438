"""Reading and scoring a photograph. It never touches the game."""

import asyncio
import io
import warnings
from contextlib import suppress
from pathlib import Path

from aiohttp import web
from PIL import Image

from dicetray_firmware.web.bodies import Refusal, read_bytes
from dicetray_firmware.web.site import SITE
from dicetray_firmware.web.state import reading_of
from dicetray_scorer import Game, Rules, ScorerError, find_game
from dicetray_vision import Reader, load_picture
from dicetray_vision.files import FORMATS

routes = web.RouteTableDef()

LONGEST_SIDE = 1600
MOST_BYTES = 20_000_000
MOST_PIXELS = 6_000_000
"""As decoded, to spare a Pi's memory. A JPEG can be decoded at as little as an eighth of its width."""


@routes.post("/api/read")
async def read(request: web.Request) -> web.Response:
    site = request.app[SITE]
    playing = site.hub.moment.view.game
    game = find_game(request.query.get("game", playing.name))
    rules = playing.rules if isinstance(playing, game) else game.defaults
    if site.reading_photo.locked():
        raise Refusal(429, "another photo is being read: try again in a moment")
    async with site.reading_photo:
        photo = await read_bytes(request, MOST_BYTES)
        return web.json_response(await asyncio.to_thread(_read, photo, game, rules, site.data))


def _read(photo: bytes, game: type[Game], rules: Rules, data: Path) -> dict[str, object]:
    picture = load_picture(_reduced(photo))
    reading = Reader(game.dice.kind, data).read(picture)
    size = picture.shape[1], picture.shape[0]
    found = {"game": game.name, "sure": reading.sure, "dice": [reading_of(die, size) for die in reading.dice]}
    try:
        score = game.score(reading.faces, rules)
    except ScorerError as error:
        return {**found, "score": None, "unscored": str(error)}
    return {**found, "score": {"points": score.points, "name": score.name}}


def _reduced(photo: bytes) -> bytes:
    too_large = Refusal(413, f"more than {MOST_PIXELS // 10**6} megapixels: scale it down, or send a JPEG")
    Image.init()
    # Whatever is wrong with a damaged picture, `load_picture` has the words for it.
    with suppress(OSError, ValueError, SyntaxError, EOFError), warnings.catch_warnings(action="ignore"):
        try:
            image = Image.open(io.BytesIO(photo), formats=[known for known in FORMATS if known in Image.OPEN])
        except Image.DecompressionBombError:
            raise too_large from None
        if image.width * image.height > MOST_PIXELS:
            shrink = next((n for n in (2, 4) if image.width * image.height <= MOST_PIXELS * n * n), 8)
            image.draft("RGB", (image.width // shrink or 1, image.height // shrink or 1))
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            image.save(smaller := io.BytesIO(), "JPEG", quality=95, exif=image.getexif())
            return smaller.getvalue()
    return photo
