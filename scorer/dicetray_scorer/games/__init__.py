"""The built-in games, and those of installed packages."""

import copyreg
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from importlib.metadata import entry_points
from importlib.resources import files
from typing import Any

from dicetray_messages import message_of, say
from dicetray_scorer.definitions import built_in_game, game_name, own_game
from dicetray_scorer.errors import ScorerError, unknown
from dicetray_scorer.game import Game, GameType
from dicetray_scorer.games.left_right_centre import LeftRightCentre
from dicetray_scorer.games.pentelitha import Pentelitha
from dicetray_scorer.games.roll import Roll
from dicetray_scorer.games.shut_the_box import ShutTheBox
from dicetray_scorer.seats import Players

ENTRY_POINT = "dicetray.games"


_FIRST_GAMES = "bones moguls astragali astragaloi tali pentelitha farkle pig yahtzee yatzy roll"
_LATER_GAMES = (
    "ten-thousand generala maxi-yatzy midnight threes going-to-boston poker-dice cee-lo "
    "ship-captain-crew chicago bunco drop-dead shut-the-box left-right-centre"
)
_BUILT_IN = (*_FIRST_GAMES.split(), *_LATER_GAMES.split())
RESERVED_NAMES = frozenset(_FIRST_GAMES.split())
"""Own games have never been able to take these. A later built-in game gives way to an own one."""
_made: dict[str, type[Game]] = {game.name: game for game in (Pentelitha, Roll, ShutTheBox, LeftRightCentre)}


def _built_in(name: str) -> type[Game]:
    """A definition is read when its game is first wanted, since reading them all would slow every start."""
    if name not in _made:
        _made.setdefault(name, built_in_game(files(__name__).joinpath(f"{name}.toml").read_text("utf-8")))
    return _made[name]


def built_in_games() -> list[type[Game]]:
    return [_built_in(name) for name in _BUILT_IN]


class _Games(Mapping[str, type[Game]]):
    """Installed packages import this one, so they are loaded only when a game is first looked for."""

    def __init__(self) -> None:
        self.faults: list[str] = []

    @cached_property
    def _by_name(self) -> dict[str, type[Game] | None]:
        games: dict[str, type[Game] | None] = dict.fromkeys(_BUILT_IN)
        for entry in entry_points(group=ENTRY_POINT):
            try:
                game = entry.load()
                game.turn_type.opening(game.start(["A", "B", "C"][: max(2, game.fewest_players)]))
                if game.name in RESERVED_NAMES or game.name != game_name(game.name):
                    raise ScorerError(say("it cannot be named {game}", game=game.name))
                games[game.name] = game
            except Exception as error:  # One broken package must not stop every game.
                parts = {"game": entry.name, "reason": message_of(error)}
                self.faults.append(say("the installed game {game} cannot be played: {reason}", **parts))
        return games

    def __getitem__(self, name: str) -> type[Game]:
        return self._by_name[name] or _built_in(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)


GAMES = _Games()


def find_game(name: str) -> type[Game]:
    return find_among(GAMES, name)


def find_among(games: Mapping[str, type[Game]], name: str) -> type[Game]:
    """By its name, or else by one of its other names."""
    wanted = game_name(name)
    by_other = (game for game in games.values() if wanted in map(game_name, game.other_names))
    if game := games.get(wanted) or next(by_other, None):
        return game
    raise ScorerError(unknown("game", name, games, otherwise=say("dicetray rules lists them")))


def new_game(name: str, players: Players, /, **settings: object) -> Game:
    """A game at its start, with any settings that differ from the defaults."""
    game = find_game(name)
    return game.start(players, game.defaults.changed(settings))


def define_game(text: str | bytes, name: str = "") -> type[Game]:
    """An own game, from its TOML. `name` serves if the definition gives none."""
    return own_game(text, name, RESERVED_NAMES)


def examples() -> dict[str, str]:
    """The definitions that come with the program for people to copy, by name."""
    folder = files("dicetray_scorer").joinpath("examples")
    found = sorted(
        (file for file in folder.iterdir() if file.name.endswith(".toml")), key=lambda file: file.name
    )
    return {file.name.removesuffix(".toml"): file.read_text("utf-8") for file in found}


def starting_point(game: type[Game]) -> str:
    """A game's definition, under a name that an own game may have."""
    if not game.definition:
        raise ScorerError(say("{game} is written in Python, so it has no definition", game=game.name))
    return (
        game.definition
        if game.own
        else re.sub(r'(?m)^name = "', 'name = "my-', re.sub(r"(?m)^also = .*\n", "", game.definition))
    )


def _reduced(game: Any) -> Any:
    """How to pickle a game's class, which has no place in a module if a definition made it."""
    if "definition" not in vars(game) or not game.definition:
        return game.__qualname__
    return (define_game, (game.definition, game.name)) if game.own else (find_game, (game.name,))


copyreg.pickle(GameType, _reduced)
