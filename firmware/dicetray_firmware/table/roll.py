"""Dice on their way. A press made meanwhile may be late for the last throw or early for this one."""

from dicetray_firmware.table.events import PLACES, Press
from dicetray_firmware.table.held import is_unannounced
from dicetray_firmware.table.turns import Turns
from dicetray_scorer import Bank
from dicetray_vision import Rest


class Roll:
    def __init__(self) -> None:
        self.since: float | None = None
        self.overtaken = False
        """The turn that they were tossed for is gone, so the dice count for nobody."""
        self._tossed_for: str | None = None
        """The player for whom the virtual tray threw them."""
        self._presses: list[Press] = []

    def begin(self, t: float) -> None:
        if not self.overtaken:
            self.since = t

    def toss(self, t: float, player: str | None) -> None:
        self.since, self._tossed_for, self.overtaken = t, player, False

    def pass_turn_to(self, player: str | None) -> None:
        if self._tossed_for not in (None, player):
            self._end()
            self.overtaken = True

    def abandon(self) -> None:
        """Another game has begun."""
        self._presses = []
        self.pass_turn_to(None)

    def press(self, press: Press, turns: Turns) -> None:
        if press.button == "undo" and self._presses:
            turns.sheet.tell("undo", move=self._presses.pop().button)
        elif self._must_wait(press, turns):
            self._presses.append(press)
        else:
            if press.held and press.button == "bank":
                self.catch_up(turns)
            turns.press(press)

    def catch_up(self, turns: Turns) -> None:
        """A pass or a typed move must not overtake the presses that wait for real dice to rest."""
        while self._presses and not self._tossed_for:
            turns.press_late(self._presses.pop(0), saw_question=False)

    def give_up(self, t: float, turns: Turns | None) -> None:
        """No rest is going to come."""
        self._tossed_for = None
        self.rest(Rest(t), turns)

    def rest(self, rest: Rest, turns: Turns | None) -> None:
        """Without `turns`, the dice count for no game."""
        if self.overtaken:
            self.overtaken = not rest.landed
            return
        # With nothing landed, the virtual tray is still taking the last dice out.
        presses = [] if self._tossed_for and not rest.landed else self._end()
        if turns is None:
            return
        was_choosing = bool(turns.game.choosing)
        if presses and is_unannounced(len(rest.landed), turns.game):
            turns.announce(presses[-1], len(rest.landed))
            presses = []
        turns.see(rest)
        for press in presses:
            if not rest.landed or _follows_throw(press, turns, was_choosing=was_choosing):
                turns.press_late(press, saw_question=False)
            elif press.button == "bank" and turns.game.allows(Bank()):
                turns.sheet.tell("message", text="BANK came as the dice fell, and was not counted")

    def _must_wait(self, press: Press, turns: Turns) -> bool:
        """Only the rest can tell which throw it is for."""
        if self.since is None or turns.line.blocked or press.held or press.button == "undo":
            return False
        return not (press.button in PLACES and turns.game.choosing)

    def _end(self) -> list[Press]:
        presses, self._presses = self._presses, []
        self.since = self._tossed_for = None
        return presses


def _follows_throw(press: Press, turns: Turns, *, was_choosing: bool) -> bool:
    """Whether a press made before the dice were read still means something now that they are."""
    if press.button == "bank":
        return turns.line.blocked or (turns.game.in_turn and not turns.line.held)
    # KEEP for the throw before has done its work: the keep was inferred.
    return bool(turns.game.choosing) and not turns.line.held and not was_choosing
