"""Keeps the virtual tray's dice the same as the hand on show, as after UNDO or a typed throw."""

from dicetray_core.games.journal import Source
from dicetray_core.table.events import MOST_VIRTUAL_DICE, LayDice
from dicetray_core.table.turns import Turns


class VirtualDice:
    def __init__(self) -> None:
        self._laid: LayDice | None = None

    def follow(self, turns: Turns, *, rolling: bool) -> list[LayDice]:
        """The job for the virtual tray, if its dice must be laid anew."""
        if turns.source is not Source.VIRTUAL or rolling or turns.question:
            self._laid = None
        elif (wanted := _layout_of(turns)) != self._laid:
            self._laid = wanted
            return [wanted]
        return []

    def leave(self, turns: Turns) -> None:
        """Leave the dice as they lie, until the hand changes."""
        self._laid = _layout_of(turns)


def _layout_of(turns: Turns) -> LayDice:
    hand = turns.log.hand
    return (
        LayDice(hand.thrown, hand.aside) if hand and len(hand.dice) <= MOST_VIRTUAL_DICE else LayDice((), ())
    )
