"""Presses made while dice roll. Each may be late for the last throw or early for this one."""

from dataclasses import dataclass

from dicetray_firmware.table.counts import may_be_next_players
from dicetray_firmware.table.events import PLACES, Press
from dicetray_firmware.table.turns import Turns
from dicetray_scorer import Bank, Game, IllegalMove
from dicetray_vision import Rest

BLIND_SECONDS = 0.5
"""A die that has rolled for less cannot be read, so a BANK that soon is not about it."""


@dataclass(frozen=True)
class _Scored:
    """The last throw, which may have been scored before a late BANK for the turn before it."""

    rest: Rest
    thrown_at: float | None
    before: Game
    played: int
    """How many moves stood before it."""
    after: Game


class PressBuffer:
    def __init__(self) -> None:
        self._since: float | None = None
        self._overtaken = False
        self._tossed_for: str | None = None
        """The player for whom the virtual tray threw the dice."""
        self._presses: list[Press] = []
        self._scored: _Scored | None = None

    @property
    def rolling_since(self) -> float | None:
        return self._since

    @property
    def overtaken(self) -> bool:
        """The turn that they were tossed for is gone, so the dice count for nobody."""
        return self._overtaken

    def begin(self, t: float) -> None:
        if not self._overtaken:
            self._since = t

    def toss(self, t: float, player: str | None) -> None:
        self._since, self._tossed_for, self._overtaken = t, player, False

    def pass_turn_to(self, player: str | None) -> None:
        if self._tossed_for not in (None, player):
            self._end()
            self._overtaken = True

    def keep_for(self, player: str | None) -> None:
        """Virtual dice that are rolling are still for the same turn, though its player has another name."""
        if self._tossed_for:
            self._tossed_for = player

    def abandon(self) -> None:
        """Another game has begun."""
        self._presses = []
        self.pass_turn_to(None)

    def press(self, press: Press, turns: Turns) -> None:
        if press.button == "undo" and self._presses:
            turns.editor.tell("undo", move=self._presses.pop().button)
        elif self._must_wait(press, turns):
            self._presses.append(press)
        elif (
            (last := self._scored)
            and last.after is turns.game
            and _banked_blind(press, last.thrown_at, last.before)
        ):
            turns.editor.journal.rewind(last.played)
            turns.editor.tell("undo", move=f"throw {last.rest.landed[0].face}")
            turns.announce(press)
            turns.see(last.rest)
        else:
            if press.button == "undo" and not turns.queue.pending:
                self.require_no_toss()
            if press.held and press.button == "bank":
                self.catch_up(turns)
            turns.press(press)

    def require_no_toss(self) -> None:
        """Virtual dice would land in place of whatever was taken back while they rolled."""
        if self._tossed_for:
            raise IllegalMove("the dice are still rolling")

    def catch_up(self, turns: Turns) -> None:
        """A pass or a typed move must not overtake the presses that wait for real dice to rest."""
        while self._presses and not self._tossed_for:
            turns.press_late(self._presses.pop(0), saw_question=False)

    def give_up(self, t: float, turns: Turns | None) -> None:
        """No rest is going to come."""
        self._tossed_for, self._overtaken = None, False
        self.rest(Rest(t), turns)

    def rest(self, rest: Rest, turns: Turns | None) -> None:
        """Without `turns`, the dice count for no game."""
        if self._overtaken:
            self._overtaken = not rest.landed
            return
        thrown_at = None if self._tossed_for else self._since
        # With nothing landed, the virtual tray is still taking the last dice out.
        presses = [] if self._tossed_for and not rest.landed else self._end()
        if turns is None:
            return
        game = turns.game
        if presses and may_be_next_players(len(rest.landed), game):
            turns.announce(presses[-1])
            presses = []
        elif presses and len(rest.landed) == 1 and _banked_blind(presses[0], thrown_at, game):
            turns.announce(presses.pop(0))
        before, played = turns.game, turns.editor.journal.played
        turns.see(rest)
        if len(rest.landed) == 1 and turns.game is not before:
            self._scored = _Scored(rest, thrown_at, before, played, turns.game)
        for press in presses:
            if not rest.landed or _follows_throw(press, turns, was_choosing=bool(game.choosing)):
                turns.press_late(press, saw_question=False)
            elif press.button == "bank" and turns.game.allows(Bank()):
                turns.editor.tell("message", text="BANK came as the dice fell, and was not counted")

    def _must_wait(self, press: Press, turns: Turns) -> bool:
        """Only the rest can tell which throw it is for."""
        if self._since is None or turns.queue.blocked or press.held or press.button == "undo":
            return False
        return not (press.button in PLACES and turns.game.choosing)

    def _end(self) -> list[Press]:
        presses, self._presses = self._presses, []
        self._since = self._tossed_for = None
        return presses


def _banked_blind(press: Press, thrown_at: float | None, game: Game) -> bool:
    """In a game of one die, only the timing shows that a BANK was for the turn before this throw."""
    soon = thrown_at is not None and press.t - thrown_at < BLIND_SECONDS
    return soon and press.button == "bank" and not press.held and game.in_turn and game.dice.count == 1


def _follows_throw(press: Press, turns: Turns, *, was_choosing: bool) -> bool:
    """Whether a press made before the dice were read still means something now that they are."""
    if press.button == "bank":
        return turns.queue.blocked or (turns.game.in_turn and not turns.queue.pending)
    # KEEP for the throw before has done its work: the keep was inferred.
    return bool(turns.game.choosing) and not turns.queue.pending and not was_choosing
