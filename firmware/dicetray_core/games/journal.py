"""A game as its start and its moves, so that resuming, undo and redo are all replays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from dicetray_core.games.recent_moves import after_move
from dicetray_messages import say
from dicetray_scorer import Game, IllegalMove, Move, Record, ScorerError


class Source(StrEnum):
    """Where a move came from. Only `REAL` throws say anything about a set of dice."""

    REAL = "real"
    TYPED = "typed"
    VIRTUAL = "virtual"


@dataclass(frozen=True, eq=False)
class Entry:
    move: Move
    source: Source = Source.TYPED
    inferred: bool = False
    """A keep that nobody pressed for. It is undone and redone with the throw that implied it."""


class Journal:
    def __init__(self, start: Game) -> None:
        self.entries: list[Entry] = []
        """Every move. The entries from `played` on were undone, and can be redone."""
        self.states = [start]
        """`states[n]` is the game before `entries[n]`."""
        self.sealed = 0
        """The number of moves, from the start, that can no longer be taken back."""

    @property
    def played(self) -> int:
        return len(self.states) - 1

    @property
    def game(self) -> Game:
        return self.states[-1]

    @property
    def can_redo(self) -> bool:
        return self.played < len(self.entries)

    def seal(self) -> None:
        """Forbid undoing the moves that have been played, and redoing those that have been undone."""
        del self.entries[self.played :]
        self.sealed = self.played

    def afresh(self) -> Game:
        """A new game with the present players and rules, or the first ones if too few players are left."""
        try:
            return self.game.rematch()
        except ScorerError:
            return self.states[0]

    def record(self) -> Record:
        return Record(self.states[0], tuple(entry.move for entry in self.entries[: self.played]))

    def play(self, entry: Entry) -> None:
        after = after_move(self.game, entry.move)
        # The entry is copied, because the store assumes that all before an entry that it knows is saved.
        self.entries[self.played :] = [replace(entry)]
        self.states.append(after)

    def undo(self) -> Entry:
        if not self.played:
            raise IllegalMove(say("there is nothing to undo"))
        undone = self.entries[self.played - 1]
        self.rewind(self.step_start(self.played - 1))
        return undone

    def redo(self) -> Entry:
        if not self.can_redo:
            raise IllegalMove(say("there is nothing to redo"))
        entry = self.entries[self.played]
        self.states.append(self.game.play(entry.move))
        return self.redo() if entry.inferred and self.can_redo else entry

    def rewind(self, played: int) -> None:
        self.require_unsealed(played)
        del self.states[played + 1 :]

    def rewrite(self, first: int, entries: Sequence[Entry]) -> None:
        """Put these in place of the moves from `first` on. If that changes nothing, redo still works."""
        if first < self.played:
            self.rewind(first)
            del self.entries[first:]
        for entry in entries:
            self.play(entry)

    def require_unsealed(self, number: int) -> None:
        if number < self.sealed:
            raise IllegalMove(say("that was played before the tray was locked, and stands"))

    def step_start(self, number: int) -> int:
        """Where the step that ends with this entry begins: at its inferred keep, if it has one."""
        return number - 1 if number > 0 and self.entries[number - 1].inferred else number
