"""The names in a game, and the game with some of them changed."""

import re
from collections.abc import Mapping
from dataclasses import replace

from dicetray_core.games.journal import Journal
from dicetray_core.games.roster import rosters
from dicetray_scorer import Join, Leave, Move, Rename, Reorder
from dicetray_scorer.seats import Players

FORMER = "Former player"
"""A deleted player gets this name and a number, in the games that others played with them."""


def is_former(name: str) -> bool:
    return bool(re.fullmatch(rf"{FORMER} \d+", name, re.IGNORECASE))


def names_in(journal: Journal) -> list[str]:
    """The names of all players and teams, each once, in the order in which they came."""
    names = [name for seat in journal.states[0].seats for name in (seat.name, *seat.members)]
    for entry in journal.entries:
        if isinstance(entry.move, Join):
            names += filter(None, (entry.move.team, entry.move.name))
        elif isinstance(entry.move, Rename):
            names.append(entry.move.new_name)
    return list({name.casefold(): name for name in names}.values())


def people_in(journal: Journal) -> dict[str, set[str]]:
    """Each player's latest name, with every name that they had. All are in folded case."""
    people: dict[str, set[str]] = {}
    everyone = rosters(journal.states, journal.record().moves)
    for roster in everyone:
        for name, number in roster.players.present.items():
            people.setdefault(everyone[-1].players.names[number].casefold(), set()).add(name.casefold())
    return people


def renamed(journal: Journal, new_names: Mapping[str, str]) -> Journal:
    """The same game under other names. The keys of `new_names` are in folded case."""

    def called(someone: str) -> str:
        return new_names.get(someone.casefold(), someone)

    def move(made: Move) -> Move:
        match made:
            case Join(name, team):
                return Join(called(name), team and called(team))
            case Leave(name):
                return Leave(called(name))
            case Rename(name, new_name, team):
                return Rename(called(name), called(new_name), team)
            case Reorder(names):
                return Reorder(tuple(map(called, names)))
        return made

    start = journal.states[0]
    players: Players = {called(seat.name): [*map(called, seat.members)] for seat in start.seats}
    if not start.in_teams:
        players = list(players)
    result = Journal(start.start(players, start.rules))
    for entry in journal.entries:
        result.play(replace(entry, move=move(entry.move)))
    result.rewind(journal.played)
    return result
