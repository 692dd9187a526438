"""All that a page shows at one time. It is taken on the core's thread, and may be read on any."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from dicetray_core.games.journal import Journal, Source
from dicetray_core.table import Table, View
from dicetray_core.table.put_aside import unfinished
from dicetray_core.view.sheet import MOST_MOVES, Sheet
from dicetray_scorer import Game, Move
from dicetray_vision.dice import Die


@dataclass(frozen=True)
class Moment:
    """Two moments are equal when they would look the same, and a tap would mean the same."""

    view: View
    source: Source
    rolling: bool
    teaching: bool
    kiosk: bool
    installed: bool
    can_undo: bool
    can_redo: bool
    has_just_ended: bool
    has_last_game: bool
    is_blocked: bool
    is_miscounted: bool
    """The dice that a player is setting are too many or too few to be scored."""
    is_correcting: bool
    """The question is about a scored throw, which stands if the answer is dropped."""
    put_aside: str
    """Names the unfinished game that Last game would bring back."""
    meaning: object
    """A value that changes whenever a tap would come to mean something else. The `version` follows it."""
    dice: tuple[Die, ...] = ()
    picture_size: tuple[int, int] | None = None
    version: str = field(default="", compare=False)
    states: tuple[Game, ...] = field(default=(), compare=False)
    moves: tuple[Move, ...] = field(default=(), compare=False)

    @classmethod
    def of(cls, table: Table, view: View) -> Self:
        journal, kiosk = table.journal, table.preferences.kiosk
        put_aside = "" if kiosk or journal.played else unfinished(table.previous)
        shown = view.game, view.places, view.question, view.prompt, view.offer
        return cls(
            view,
            table.source,
            table.rolling,
            table.teaching is not None,
            kiosk,
            table.installed,
            can_undo=journal.played > journal.sealed or bool(view.question),
            can_redo=table.can_redo,
            has_just_ended=table.has_just_ended,
            has_last_game=table.previous is not None,
            is_blocked=table.turns.is_blocked,
            is_miscounted=bool(table.turns.dice.miscount),
            is_correcting=table.turns.dice.is_correcting,
            put_aside=put_aside,
            meaning=(journal, journal.played, shown, put_aside and table.previous),
        )

    def with_history(self, journal: Journal, version: str = "") -> Self:
        first = max(0, journal.played - MOST_MOVES)
        moves = tuple(entry.move for entry in journal.entries[first : journal.played])
        return replace(self, version=version, states=tuple(journal.states[first:]), moves=moves)

    @property
    def game(self) -> Game:
        return self.view.game

    @cached_property
    def sheet(self) -> Sheet:
        return Sheet(self.states, self.moves)

    @cached_property
    def turns(self) -> list[dict[str, Any]]:
        return self.sheet.turns()

    @property
    def throws(self) -> list[dict[str, Any]]:
        """The throws of the latest turn, as the sheet has them."""
        return self.turns[-1]["throws"] if self.turns else []
