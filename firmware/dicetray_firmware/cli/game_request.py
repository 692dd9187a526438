"""Which game `play` should put on the table, and the way back to one that it puts aside."""

from collections.abc import Sequence
from pathlib import Path

import click

from dicetray_core.games.catalogue import Catalogue
from dicetray_core.games.journal import Journal
from dicetray_core.store import Store
from dicetray_core.table.events import Said
from dicetray_core.table.put_aside import unfinished, way_back
from dicetray_firmware.cli.house_rules import chosen_rules
from dicetray_firmware.cli.options import LAST
from dicetray_firmware.host.loop import Loop
from dicetray_scorer import GAMES, Game
from dicetray_scorer.seats import Players, split_names

NOBODY_NAMED = ("P1", "P2")


class GameRequest:
    """The game that was asked for. A named one is checked at once, before any folder or device is used."""

    def __init__(
        self,
        game: str | None,
        players: Players | None,
        rules_file: Path | None,
        settings: Sequence[str],
        catalogue: Catalogue,
    ) -> None:
        self.undecided = False
        """True if no game was asked for and there was none to resume, so the table should offer the games."""
        self._players, self._rules_file, self._settings = players, rules_file, settings
        self._catalogue = catalogue
        self._named = None if game is None else self._start(catalogue.find_or_read(game))

    def journals(self, store: Store, *, kiosk: bool) -> tuple[Journal, Journal | None]:
        """The game to play, and the one before it."""
        latest = store.latest()
        last_played = latest if latest and latest.entries else store.latest(back=1) or latest
        if self._named:
            return Journal(self._named), last_played
        default = next(iter(GAMES.values()))
        only_offered = latest and not latest.entries and latest.game == default.start(NOBODY_NAMED)
        if latest and not only_offered and (kiosk or not latest.game.over):
            start = latest.states[0]
            if not self._describes(start):
                return Journal(self._start(type(start), start.players)), last_played
            return (Journal(latest.afresh()), latest) if latest.game.over else (latest, store.latest(back=1))
        self.undecided = self._players is None and not self._changes_rules
        return Journal(self._start(default)), last_played

    @property
    def _changes_rules(self) -> bool:
        return bool(self._settings or self._rules_file)

    def _describes(self, start: Game) -> bool:
        asked = self._start(type(start), start.players)
        return asked.players == start.players and (asked.rules == start.rules or not self._changes_rules)

    def _start(self, game: type[Game], otherwise: Players = NOBODY_NAMED) -> Game:
        players = otherwise if self._players is None else self._players
        return game.start(players, chosen_rules(game, self._rules_file, self._settings, self._catalogue))


def seating(players: str | None, teams: tuple[str, ...]) -> Players | None:
    if players is not None and teams:
        raise click.UsageError("give --players or --team, not both")
    if not teams:
        return None if players is None else split_names(players)
    named = {name: split_names(members) for name, _, members in (team.partition(":") for team in teams)}
    if len(named) < len(teams) or not all(named.values()):
        raise click.UsageError("give each team once, as in --team Red:Ann,Cy")
    return named


def resumed(store: Store, game_id: int | None) -> tuple[Journal, Journal | None] | None:
    """The game that `--resume` asks for, if any, and the one before it."""
    if game_id is None:
        return None
    latest = store.latest()
    is_played = bool(latest and latest.entries)
    if latest and (game_id == store.id_of(latest) or game_id == LAST) and is_played and not latest.game.over:
        return latest, store.latest(back=1)
    if game_id == LAST:
        return None
    journal, previous = store.unfinished(game_id), latest if is_played else store.latest(back=1)
    return journal, previous if previous and store.id_of(previous) != game_id else None


def tell_the_way_back(loop: Loop, store: Store, game_id: int | None, *, aloud: bool) -> None:
    """Say how to resume an unfinished game that this start puts aside. `aloud` prints the command too."""
    table = loop.table
    takes_the_table = game_id or store.id_of(table.journal) is None
    if takes_the_table and table.previous and unfinished(table.previous) and not table.preferences.kiosk:
        if aloud:
            click.echo(f"{unfinished(table.previous)}: dicetray play --resume {store.id_of(table.previous)}")
        loop.post(Said(loop.clock(), way_back(table.previous), about="put_aside"))
