"""The games. To add one, write its module and list it here."""

from collections.abc import Mapping
from types import MappingProxyType

from dicetray_scorer.errors import ScorerError, unknown
from dicetray_scorer.game import Game
from dicetray_scorer.games.astragali import Astragali
from dicetray_scorer.games.astragaloi import Astragaloi
from dicetray_scorer.games.bones import Bones
from dicetray_scorer.games.moguls import Moguls
from dicetray_scorer.games.pentelitha import Pentelitha
from dicetray_scorer.games.tali import Tali
from dicetray_scorer.seats import Players

_GAMES: tuple[type[Game], ...] = (Bones, Moguls, Astragali, Astragaloi, Tali, Pentelitha)
GAMES: Mapping[str, type[Game]] = MappingProxyType({game.name: game for game in _GAMES})


def find_game(name: str) -> type[Game]:
    try:
        return GAMES[name.strip().lower()]
    except KeyError:
        raise ScorerError(unknown("game", name, GAMES)) from None


def new_game(name: str, players: Players, /, **settings: object) -> Game:
    """A game at its start, with any settings that differ from the defaults."""
    game = find_game(name)
    return game.start(players, game.defaults.changed(settings))
