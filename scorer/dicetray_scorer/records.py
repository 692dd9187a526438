"""A game as text, which people can type and the tray can export."""

from dataclasses import dataclass
from functools import reduce
from itertools import chain
from typing import Self

from dicetray_scorer.errors import ScorerError, unknown
from dicetray_scorer.game import Game
from dicetray_scorer.games import find_game
from dicetray_scorer.moves import VERBS, Move, parse_move, split_verb
from dicetray_scorer.rules import split_setting
from dicetray_scorer.seats import Players, clean_name, find_name, seat_players, split_names
from dicetray_scorer.text import at_line, numbered_lines

_HEADINGS = ("game", "players", "team", "set")


@dataclass(frozen=True)
class Record:
    start: Game
    moves: tuple[Move, ...] = ()

    @classmethod
    def parse(cls, text: str | bytes) -> Self:
        """Read a record and check every move. An error names its line."""
        return cls(*_read(text)[:2])

    def end(self) -> Game:
        return reduce(Game.play, self.moves, self.start)

    def text(self, *, every_setting: bool = False) -> str:
        lines = [f"game {self.start.name}"]
        if self.start.in_teams:
            lines += [f"team {seat.name}: {_names(seat.members)}" for seat in self.start.seats]
        else:
            lines.append(f"players {_names(self.start.members)}")
        lines += [
            f"set {setting.name}={setting.value}"
            for setting in self.start.rules.settings()
            if every_setting or setting.value != setting.default
        ]
        return "".join(f"{line}\n" for line in (*lines, *self.moves))


def replay(text: str | bytes) -> Game:
    """The state at the end of a record."""
    return _read(text)[2]


def _names(names: tuple[str, ...]) -> str:
    # Without any comma, a semicolon in a name would be read as a separator.
    return ", ".join(names) + ("," if len(names) == 1 and ";" in names[0] else "")


def _read(text: str | bytes) -> tuple[Game, tuple[Move, ...], Game]:
    lines = numbered_lines(text)
    heading = _Heading()
    number = 1
    for number, line in lines:
        if split_verb(line)[0] in VERBS:
            lines = chain([(number, line)], lines)
            break
        with at_line(number):
            heading.read(line, number)
    with at_line(heading.players_line or number):
        game = start = heading.start()
    moves = []
    for number, line in lines:
        with at_line(number):
            if (verb := split_verb(line)[0]) in _HEADINGS:
                raise ScorerError(f"{verb} must come before the first move")
            moves.append(parse_move(line))
            game = game.play(moves[-1])
    return start, tuple(moves), game


class _Heading:
    """The lines before the first move."""

    def __init__(self) -> None:
        self.game: type[Game] | None = None
        self.players: Players = {}
        self.players_line = 0

    def read(self, line: str, number: int) -> None:
        verb, rest = split_verb(line)
        if verb not in _HEADINGS:
            raise ScorerError(unknown("word", verb, _HEADINGS + VERBS))
        if verb == "game":
            if self.game:
                raise ScorerError("a record holds one game")
            self.game = find_game(rest.strip(",; "))
            self.rules = self.game.defaults
        elif verb == "set":
            self._named_game()
            self.rules = self.rules.changed(dict([split_setting(rest)]))
        else:
            self.players = self._with_team(rest) if verb == "team" else self._with_players(rest)
            self.players_line = number
            seat_players(self.players)

    def start(self) -> Game:
        game = self._named_game()
        if not self.players:
            raise ScorerError('name the players before the first move, as in "players Ann, Bo"')
        return game.start(self.players, self.rules)

    def _named_game(self) -> type[Game]:
        if self.game is None:
            raise ScorerError('a record begins with its game, as in "game bones"')
        return self.game

    def _with_players(self, text: str) -> Players:
        if self.players:
            raise ScorerError("the players are named already")
        return split_names(text)

    def _with_team(self, text: str) -> Players:
        team, colon, members = text.partition(":")
        if not isinstance(self.players, dict):
            raise ScorerError("the players are named already")
        if not colon:
            raise ScorerError('a team is written "team Red: Ann, Cy"')
        if find_name(team, self.players):
            raise ScorerError(f"team {clean_name(team)} is named twice")
        return {**self.players, team: split_names(members)}
