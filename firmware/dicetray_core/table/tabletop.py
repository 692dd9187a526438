"""What is on the table: a game, the one before it, and perhaps the menu or a lesson. And how to change it."""

import math
from collections.abc import Callable, Mapping

from dicetray_core.games.journal import Journal, Source
from dicetray_core.roles import LOCKED, Role
from dicetray_core.table import events as e
from dicetray_core.table.adjuster import adjust, is_same_turn
from dicetray_core.table.menu import (
    Menu,
    Presets,
    as_defined_now,
)
from dicetray_core.table.press_buffer import PressBuffer
from dicetray_core.table.teaching import Teaching
from dicetray_core.table.turns import Turns
from dicetray_messages import say
from dicetray_scorer import Game, IllegalMove, Rename
from dicetray_scorer.moves import Adjustment

WIN_SECONDS = 2.0
"""A press that comes sooner after a win was meant for the game, and must not begin the next one."""


class Tabletop:
    def __init__(
        self,
        journal: Journal,
        source: Source,
        preferences: e.Preferences | None,
        previous: Journal | None,
        games: Callable[[], Mapping[str, type[Game]]],
    ) -> None:
        self.games = games
        self.presets: Callable[[], Presets] = dict
        """Gives the presets that the menu offers."""
        self.installed = False
        """Whether the menu offers the care of the tray's own machine."""
        self.previous = previous
        """The game that the menu swaps back to."""
        self.effects: list[e.Effect] = []
        """The effects of the event that is being handled."""
        self.turns = Turns(journal, self.effects, source)
        self.presses = PressBuffer()
        self.menu: Menu | None = None
        self.teaching: Teaching | None = None
        self.troubles: dict[str, str] = {}
        self.now = self.changed_at = self.won_at = -math.inf
        self._preferences = e.Preferences()
        self.preferences = preferences or self._preferences

    @property
    def preferences(self) -> e.Preferences:
        return self._preferences

    @preferences.setter
    def preferences(self, new: e.Preferences) -> None:
        """Locking the tray closes the menu, stops teaching, and forbids undoing what has been played."""
        old, self._preferences = self._preferences, new
        if new.kiosk and not old.kiosk:
            self.menu = None
            self.stop_teaching()
            self.turns.seal()
        elif not new.kiosk:
            self.journal.sealed = 0

    @property
    def role(self) -> Role:
        """The role of whoever is at the buttons, or at a paired device."""
        return Role.PLAYER if self.preferences.kiosk else Role.OWNER

    @property
    def journal(self) -> Journal:
        return self.turns.log.journal

    @property
    def game(self) -> Game:
        return self.turns.game

    @property
    def source(self) -> Source:
        return self.turns.source

    @property
    def can_redo(self) -> bool:
        return self.turns.log.can_redo

    @property
    def rolling(self) -> bool:
        return self.presses.rolling_since is not None

    @property
    def has_just_ended(self) -> bool:
        return self.now - self.won_at < WIN_SECONDS

    def require_owner(self) -> None:
        """Guard what only the owner may do, but a player's command can ask for, such as opening the menu."""
        if self.role is not Role.OWNER:
            raise IllegalMove(LOCKED)

    def adjust(self, move: Adjustment) -> None:
        self.require_owner()
        before = self.game
        adjust(self.turns, move)
        if isinstance(move, Rename) and is_same_turn(move, before, self.game):
            self.presses.keep_for(self.game.to_play)

    def rematch(self) -> None:
        """A kiosk keeps to the game that its owner locked, even if that game's file is edited."""
        if not self.game.over:
            raise IllegalMove(say("the game is not over"))
        kind, rules = as_defined_now(self.game, self.games())
        again = self.journal.afresh() if self.preferences.kiosk else kind.start(self.game.players, rules)
        self.switch(Journal(again))

    def switch(self, journal: Journal) -> None:
        if self.journal.entries or journal is self.previous:
            self.previous = self.journal
        self.stop_teaching()
        self.turns, journal.sealed = Turns(journal, self.effects, self.source), 0
        if self.preferences.kiosk:
            self.turns.seal()
        self.menu, self.changed_at = None, self.now
        self.presses.abandon()
        self.effects.append(e.Notice("start", journal.game.summary()))

    def teach(self, steps: list[e.Teach]) -> None:
        self.effects += steps
        if self.teaching and self.teaching.done:
            self.teaching = None

    def stop_teaching(self) -> None:
        if self.teaching:
            self.teach(self.teaching.press("undo"))

    def tell(self, event: str, text: str, **details: str) -> None:
        self.effects.append(e.Notice(event, {"text": text, **details}))
