"""Dice on their way. A press made meanwhile may be late for the last throw or early for this one."""

from dicetray_firmware.table.events import PLACES, Press
from dicetray_firmware.table.turns import Turns


class Roll:
    def __init__(self) -> None:
        self.since: float | None = None
        self.tossed_for: str | None = None
        """The player for whom the virtual tray threw them."""
        self.overtaken = False
        """That player's turn is gone, so the dice count for nobody."""
        self._presses: list[Press] = []

    def begin(self, t: float) -> None:
        if not self.overtaken:
            self.since = t

    def toss(self, t: float, player: str | None) -> None:
        self.since, self.tossed_for, self.overtaken = t, player, False

    def pass_turn_to(self, player: str | None) -> None:
        if self.tossed_for not in (None, player):
            self.end()
            self.overtaken = True

    def defers(self, press: Press, turns: Turns) -> bool:
        """Keep the press for the rest, if only that can tell which throw it is for."""
        if self.since is None or turns.blocked or press.held or press.button == "undo":
            return False
        if press.button in PLACES and turns.game.choosing:
            return False
        self._presses.append(press)
        return True

    def withdraw(self) -> Press | None:
        return self._presses.pop() if self._presses else None

    def take_presses(self) -> list[Press]:
        presses, self._presses = self._presses, []
        return presses

    def end(self) -> list[Press]:
        self.since = self.tossed_for = None
        return self.take_presses()


def follows_throw(press: Press, turns: Turns, *, was_choosing: bool) -> bool:
    """Whether a press made before the dice were read still means something now that they are."""
    if press.button == "bank":
        return turns.blocked or (turns.game.in_turn and not turns.held)
    # KEEP for the throw before has done its work: the keep was inferred.
    return bool(turns.game.choosing) and not turns.held and not was_choosing
