"""A game as text, which people can type and the tray can export."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Self

from dicetray_messages import message_of, say
from dicetray_scorer.definitions import game_name
from dicetray_scorer.errors import ScorerError, quoted, unknown
from dicetray_scorer.game import Game
from dicetray_scorer.games import GAMES, define_game, find_among
from dicetray_scorer.moves import VERBS, Move, parse_move, split_verb
from dicetray_scorer.rules import split_setting
from dicetray_scorer.seats import Players, clean_name, find_name, seat_players, split_recorded_names
from dicetray_scorer.text import at_line, on_line, split_lines, uncommented

_HEADINGS = ("game", "define", "players", "team", "set")
_DEFINE = re.compile(r"define(?:\s+|$)(.*)", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Record:
    start: Game
    moves: tuple[Move, ...] = ()

    @classmethod
    def parse(cls, text: str | bytes) -> Self:
        """Read a record and check every move. An error names its line."""
        return cls(*read_record(text)[:2])

    def end(self) -> Game:
        return reduce(Game.play, self.moves, self.start)

    def text(self, *, every_setting: bool = False) -> str:
        lines = [f"game {self.start.name}"]
        if self.start.own:
            lines += [f"define {line}".rstrip() for line in self.start.definition.splitlines()]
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
    return read_record(text)[2]


def _names(names: tuple[str, ...]) -> str:
    # Without any comma, a semicolon in a name would be read as a separator.
    return ", ".join(names) + ("," if len(names) == 1 and ";" in names[0] else "")


def read_record(
    text: str | bytes, games: Mapping[str, type[Game]] = GAMES
) -> tuple[Game, tuple[Move, ...], Game]:
    """The start, the moves and the end. A record with no definition in it is of one of `games`."""
    whole_lines = split_lines(text)
    lines = [
        (number, said) for number, line in enumerate(whole_lines, start=1) if (said := uncommented(line))
    ]
    first_move = next(
        (place for place, line in enumerate(lines) if split_verb(line[1])[0] in VERBS), len(lines)
    )
    heading = _Heading(games, _defined(whole_lines, lines[:first_move]))
    for number, line in lines[:first_move]:
        with at_line(number):
            heading.read(line, number)
    number = lines[min(first_move, len(lines) - 1)][0] if lines else 1
    with at_line(heading.players_line or number):
        game = start = heading.start()
    moves = []
    for number, line in lines[first_move:]:
        with at_line(number):
            if (verb := split_verb(line)[0]) in _HEADINGS:
                raise ScorerError(say("{word} must come before the first move", word=verb))
            moves.append(parse_move(line))
            game = game.play(moves[-1])
    return start, tuple(moves), game


def _defined(whole_lines: list[str], heading: list[tuple[int, str]]) -> type[Game] | None:
    """The game that the `define` lines make. A `#` in them is the definition's to interpret."""
    found = {
        number: match[1] for number, _ in heading if (match := _DEFINE.fullmatch(whole_lines[number - 1]))
    }
    if not found:
        return None
    name = next((rest for verb, rest in (split_verb(line) for _, line in heading) if verb == "game"), "")
    try:
        return define_game("\n".join(found.values()), name.strip(",; "))
    except ScorerError as error:
        parts = getattr(message := message_of(error), "arguments", {})
        number = list(found)[parts.get("line_number", 1) - 1]
        raise ScorerError(on_line(number, parts.get("reason", message))) from None


class _Heading:
    """The lines before the first move."""

    def __init__(self, games: Mapping[str, type[Game]], defined: type[Game] | None) -> None:
        self._games, self._defined = games, defined
        self.game: type[Game] | None = None
        self.players: Players = {}
        self.players_line = 0

    def read(self, line: str, number: int) -> None:
        verb, rest = split_verb(line)
        if verb not in _HEADINGS:
            raise ScorerError(unknown("word", verb, _HEADINGS + VERBS))
        if verb == "game":
            if self.game:
                raise ScorerError(say("a record holds one game"))
            name = rest.strip(",; ")
            if self._defined and self._defined.name != game_name(name):
                raise ScorerError(
                    say(
                        "the definition is of {defined}, not of {name}",
                        defined=self._defined.name,
                        name=quoted(name),
                    )
                )
            self.game = self._defined or find_among(self._games, name)
            self.rules = self.game.defaults
        elif verb == "define":
            if not _DEFINE.fullmatch(line):
                raise ScorerError(say('a line of the definition is written "define dice = 5"'))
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
            raise ScorerError(say('name the players before the first move, as in "players Ann, Bo"'))
        return game.start(self.players, self.rules)

    def _named_game(self) -> type[Game]:
        if self.game is None:
            raise ScorerError(say('a record begins with its game, as in "game bones"'))
        return self.game

    def _with_players(self, text: str) -> Players:
        if self.players:
            raise ScorerError(say("the players are named already"))
        return split_recorded_names(text)

    def _with_team(self, text: str) -> Players:
        team, colon, members = text.partition(":")
        if not isinstance(self.players, dict):
            raise ScorerError(say("the players are named already"))
        if not colon:
            raise ScorerError(say('a team is written "team Red: Ann, Cy"'))
        if find_name(team, self.players):
            raise ScorerError(say("team {team} is named twice", team=clean_name(team)))
        return {**self.players, team: split_recorded_names(members)}
