"""Reading and scoring a photograph. With `play=1` it counts as a throw."""

import io
import itertools
import warnings
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PIL import Image

from dicetray_core.command_table import Steps, command, slowly
from dicetray_core.commands.games import games_on_offer
from dicetray_core.core import Core
from dicetray_core.errors import Refusal
from dicetray_core.roles import Role
from dicetray_core.table.events import Photographed
from dicetray_core.view.moment import Moment
from dicetray_core.view.state import reading_of, state_of
from dicetray_scorer import Game, Rules, ScorerError
from dicetray_scorer.games import find_among
from dicetray_scorer.messages import message_of, say
from dicetray_vision import Reader, Reading, VisionError, load_picture
from dicetray_vision.files import picture_formats

LONGEST_SIDE = 1600
MOST_BYTES = 20_000_000
MOST_PIXELS = 6_000_000
"""The limit on a decoded photo, to spare a Pi's memory. A JPEG can be decoded at an eighth of its width."""
MOST_HEIC_PIXELS = 25_000_000
"""HEIC has a higher limit: a phone's photos are this large, and cannot be decoded at a smaller size."""

_DIE_IDS = itertools.count(10**9)
"""Ids for the dice in photos, far above any that a camera's watcher gives out."""
_BAD_PHOTOS = (
    say("the picture: not a picture, or damaged; save it as JPEG or PNG"),
    say("the picture: the picture is damaged or cut short"),
)
"""Vision raises plain English, so its errors are matched with these messages to be translated."""


@command("POST /api/read", Role.PLAYER, MOST_BYTES, say("another photo is being read: try again in a moment"))
def read(core: Core, content: bytes, game: str | None = None, play: bool = False) -> Steps[object]:
    playing = core.table.game
    offered = {**(yield from games_on_offer(core)), playing.name: type(playing)}
    kind = find_among(offered, playing.name if game is None else game)
    if play and not isinstance(playing, kind):
        raise Refusal(409, say("the game on the table is {game}", game=playing.name))
    rules = playing.rules if isinstance(playing, kind) else kind.defaults
    reading, told = yield from slowly(lambda: _read(content, kind, rules, core.data))
    # Both have a key `dice`: the photo's dice replace the state's description of the game's set.
    return state_of(_play(core, reading, kind.dice.kind)) | told if play else told


def _read(photo: bytes, game: type[Game], rules: Rules, data: Path) -> tuple[Reading, dict[str, object]]:
    try:
        picture = load_picture(_reduced(photo))
    except VisionError as error:
        raise VisionError(next((each for each in _BAD_PHOTOS if each == str(error)), str(error))) from None
    reading = Reader(game.dice.kind, data).read(picture)
    size = picture.shape[1], picture.shape[0]
    found = {"game": game.name, "sure": reading.sure, "dice": [reading_of(die, size) for die in reading.dice]}
    try:
        score = game.score(reading.faces, rules)
    except ScorerError as error:
        return reading, {**found, "score": None, "unscored": message_of(error)}
    return reading, {**found, "score": {"points": score.points, "name": score.name}}


def _play(core: Core, reading: Reading, kind: str) -> Moment:
    if not reading.dice:
        raise Refusal(409, say("no dice were found in the photo: take it from straight above, and nearer"))
    if kind != core.table.game.dice.kind:
        raise Refusal(409, say("another game has begun since the photo was sent"))
    dice = tuple(replace(die, id=next(_DIE_IDS)) for die in reading.dice)
    # The table asks about a cocked die separately, so that does not make the whole photo unsure.
    return core.play(Photographed(core.clock(), dice, reading.sure or any(die.cocked for die in dice)))


def _reduced(photo: bytes) -> bytes:
    most = MOST_PIXELS // 10**6
    too_large = Refusal(413, say("more than {most} megapixels: scale it down, or send a JPEG", most=most))
    # A damaged picture is passed on unchanged, so that `load_picture` says what is wrong with it.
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
