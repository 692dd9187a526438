"""Which game `play` should put on the table."""

from collections.abc import Sequence
from pathlib import Path

from dicetray_core.games.catalogue import Catalogue
from dicetray_core.games.journal import Journal
from dicetray_core.store import Store
from dicetray_firmware.cli.house_rules import chosen_rules
from dicetray_scorer import GAMES, Game
from dicetray_scorer.seats import Players

NOBODY_NAMED = ("P1", "P2")


class GameRequest:
    """The game that was asked for. A named one is checked at once, before any folder or device is used."""

    def __init__(
        self,
        game: str | None,
        players: Players | None,
        rules_file: Path | None,
        settings: Sequence[str],
        catalogue: Catalogue | None = None,
    ) -> None:
        self.undecided = False
        """True if no game was asked for and there was none to resume, so the table should offer the games."""
        self._players, self._rules_file, self._settings = players, rules_file, settings
        self._catalogue = catalogue or Catalogue(None)
        self._named = None if game is None else self._start(self._catalogue.find_or_read(game))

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
