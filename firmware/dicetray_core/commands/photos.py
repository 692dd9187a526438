"""Reading and scoring a photograph, which with `play=1` counts as a throw; and a doubted die's close-up."""

import itertools
from dataclasses import replace

from dicetray_core.command_table import Codec, File, Steps, command, slowly
from dicetray_core.commands.games import games_on_offer
from dicetray_core.core import Core
from dicetray_core.errors import Refusal
from dicetray_core.roles import Role
from dicetray_core.table.events import Photographed
from dicetray_core.view.moment import Moment
from dicetray_core.view.state import reading_of, state_of
from dicetray_messages import message_of, say
from dicetray_scorer import Game, Rules, ScorerError
from dicetray_scorer.games import find_among
from dicetray_vision.dice import Picture, Reading
from dicetray_vision.reader import Reader

MOST_BYTES = 20_000_000

_DIE_IDS = itertools.count(10**9)
"""Ids for the dice in photos, far above any that a camera's watcher gives out."""


@command("POST /api/read", Role.PLAYER, MOST_BYTES, say("another photo is being read: try again in a moment"))
def read(
    core: Core, codec: Codec, content: bytes, game: str | None = None, play: bool = False
) -> Steps[object]:
    playing = core.table.game
    offered = {**(yield from games_on_offer(core)), playing.name: type(playing)}
    kind = find_among(offered, playing.name if game is None else game)
    if play and not isinstance(playing, kind):
        raise Refusal(409, say("the game on the table is {game}", game=playing.name))
    rules = playing.rules if isinstance(playing, kind) else kind.defaults
    reading, told = yield from slowly(lambda: _read(codec.photo(content), kind, rules, core))
    # Both have a key `dice`: the photo's dice replace the state's description of the game's set.
    return state_of(_play(core, reading, kind.dice.kind)) | told if play else told


def _read(picture: Picture, game: type[Game], rules: Rules, core: Core) -> tuple[Reading, dict[str, object]]:
    reading = Reader(game.dice.kind, core.data, _tonight=core.tonight).read(picture)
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


@command(r"GET /page/close-up/{die:-?\d{1,12}}.jpg", Role.PLAYER)
def close_up(core: Core, codec: Codec, die: int) -> File:
    picture = next((place.close_up for place in core.moment.view.places if place.die == die), None)
    if picture is None:
        raise Refusal(404, say("the tray is not asking about that die"))
    return codec.file(picture)
