"""Who plays."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from dicetray_messages import say
from dicetray_scorer.errors import IllegalMove, ScorerError, listed, quoted
from dicetray_scorer.text import visible

MAX_PLAYERS = 12
MAX_NAME = 64
OTHER_COMMAS = "\N{FULLWIDTH COMMA}\N{IDEOGRAPHIC COMMA}\N{ARABIC COMMA}"

Players = Sequence[str] | Mapping[str, Sequence[str]]
"""Names in seating order, or each team's name with its members."""
Renaming = Callable[[str], str]
"""Gives what a seat is now called."""


@dataclass(frozen=True)
class Seat:
    """A player or a team: whatever has a score."""

    name: str
    members: tuple[str, ...]
    """In seating order."""
    score: int = 0
    due: int = 0
    """Which of the members takes this seat's next turn."""

    @property
    def player(self) -> str:
        return self.members[self.due]

    @property
    def is_team(self) -> bool:
        return self.members != (self.name,)

    def with_members(self, members: Iterable[str]) -> "Seat":
        """Its next turn stays with the same member, or if they are gone, passes to the one after."""
        members = tuple(members)
        in_line = self.members[self.due :] + self.members[: self.due]
        return replace(
            self, members=members, due=next(members.index(each) for each in in_line if each in members)
        )

    def joined_by(self, name: str) -> "Seat":
        """The newcomer plays once each of the others has."""
        place = self.due or len(self.members)
        return self.with_members((*self.members[:place], name, *self.members[place:]))


def clean_name(name: str, *, team: bool = False) -> str:
    """The name with tidy spaces, if a record can hold it and a terminal can show it."""
    name = " ".join(unicodedata.normalize("NFC", visible(name)).split())
    if not name:
        raise ScorerError(say("a name is missing"))
    if len(name) > MAX_NAME:
        raise ScorerError(
            say("the name {name} is longer than {most} characters", name=quoted(name), most=MAX_NAME)
        )
    if name[0] in ":;":  # A record would take it for punctuation after "players" or "leave".
        raise ScorerError(
            say("the name {name} may not begin with {character}", name=quoted(name), character=repr(name[0]))
        )
    for char in name:
        overrides_direction = unicodedata.bidirectional(char) in ("LRO", "RLO")
        if (
            char in (",#:" if team else ",#")
            or unicodedata.category(char) in ("Cc", "Cs")
            or overrides_direction
        ):
            raise ScorerError(
                say("the name {name} may not contain {character}", name=quoted(name), character=repr(char))
            )
    return name


def split_names(text: str) -> list[str]:
    """Names as they are typed, on a keyboard of any script."""
    return split_recorded_names(re.sub(f"[{OTHER_COMMAS}]", ",", text))


def split_recorded_names(text: str) -> list[str]:
    """A name in a record may hold one of `OTHER_COMMAS`, and a record never changes its meaning.

    So names have plain commas between them, or failing that, tabs or semicolons.
    """
    separator = next((mark for mark in ",\t;" if mark in text.strip()), ",")
    return [name.strip() for name in text.split(separator) if name.strip()]


def find_name(name: str, names: Iterable[str]) -> str | None:
    wanted = clean_name(name).casefold()
    return next((known for known in names if known.casefold() == wanted), None)


def seat_players(players: Players) -> tuple[Seat, ...]:
    if isinstance(players, str):
        players = split_names(players)
    if isinstance(players, Mapping):
        seats = [
            Seat(clean_name(team, team=True), tuple(map(clean_name, members)))
            for team, members in players.items()
        ]
    else:
        seats = [Seat(name, (name,)) for name in map(clean_name, players)]
    return _checked(seats)


def with_member(seats: tuple[Seat, ...], name: str, team: str | None) -> tuple[Seat, ...]:
    """A new seat comes last. Among teams, a newcomer who names none joins the smallest."""
    name = clean_name(name)
    if team is None and not any(seat.is_team for seat in seats):
        return _checked([*seats, Seat(name, (name,))])
    if team is None:
        team = min(seats, key=lambda seat: len(seat.members)).name
    known = find_name(team, (seat.name for seat in seats))
    if known is None:
        return _checked([*seats, Seat(clean_name(team, team=True), (name,))])
    return _checked([seat.joined_by(name) if seat.name == known else seat for seat in seats])


def without_member(seats: tuple[Seat, ...], name: str) -> tuple[Seat, ...]:
    """A seat goes with its last member."""
    member = find_member(seats, name)
    left = tuple(seat.with_members(rest) for seat in seats if (rest := omit(seat.members, member)))
    if not left:
        raise IllegalMove(say("the last player cannot leave"))
    return left


def with_member_renamed(seats: tuple[Seat, ...], name: str, new_name: str) -> tuple[Seat, ...]:
    member, new_name = find_member(seats, name), clean_name(new_name)
    if any(seat.is_team for seat in seats) and any(seat.name == member for seat in seats if not seat.is_team):
        clean_name(new_name, team=True)  # Among teams, a player alone is a team of their own name.

    def renamed(seat: Seat) -> Seat:
        members = tuple(new_name if each == member else each for each in seat.members)
        return replace(seat, name=seat.name if seat.is_team else members[0], members=members)

    return _checked([renamed(seat) for seat in seats])


def with_team_renamed(seats: tuple[Seat, ...], name: str, new_name: str) -> tuple[Seat, ...]:
    team = find_name(name, (seat.name for seat in seats if seat.is_team))
    if team is None:
        raise IllegalMove(say("no team is called {name}", name=quoted(name)))
    new_name = clean_name(new_name, team=True)
    return _checked([replace(seat, name=new_name) if seat.name == team else seat for seat in seats])


def in_order(seats: tuple[Seat, ...], names: Sequence[str]) -> tuple[Seat, ...]:
    """`names` are all the players. A team sits where the first of its members is named."""
    order = [find_member(seats, name) for name in names]
    if sorted(order) != sorted(seating(seats)):
        missing = [member for member in seating(seats) if member not in order]
        if missing:
            raise IllegalMove(say("name each player once, {players} too", players=listed(missing)))
        raise IllegalMove(say("name each player once"))
    sorted_within = (seat.with_members(sorted(seat.members, key=order.index)) for seat in seats)
    return tuple(sorted(sorted_within, key=lambda seat: order.index(seat.members[0])))


def seating(seats: tuple[Seat, ...]) -> tuple[str, ...]:
    """Every player, round the table. Team-mates sit apart, since the teams take turns."""
    ranks = zip_longest(*(seat.members for seat in seats))
    return tuple(member for rank in ranks for member in rank if member is not None)


def find_member(seats: tuple[Seat, ...], name: str) -> str:
    member = find_name(name, seating(seats))
    if member is None:
        raise IllegalMove(say("{name} is not playing", name=quoted(name)))
    return member


def leaders(ranks: Mapping[str, int] | Mapping[str, tuple[int, ...]]) -> tuple[str, ...]:
    best = max(ranks.values())
    return tuple(name for name, rank in ranks.items() if rank == best)


def omit(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple(other for other in names if other != name)


def _checked(seats: Sequence[Seat]) -> tuple[Seat, ...]:
    members = [member for seat in seats for member in seat.members]
    if len(members) > MAX_PLAYERS:
        raise ScorerError(
            say("at most {most} can play, not {players}", most=MAX_PLAYERS, players=len(members))
        )
    for seat in seats:
        if not seat.members:
            raise ScorerError(say("team {team} has no members", team=seat.name))
    for names in (members, [seat.name for seat in seats]):
        folded = [name.casefold() for name in names]
        for place, name in enumerate(names):
            if folded[place] in folded[:place]:
                raise ScorerError(say("the name {name} is used twice", name=quoted(name)))
    return tuple(seats)
