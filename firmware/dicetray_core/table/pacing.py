"""When a computer player moves. It pauses before each move, so that people can follow its turn."""

import math

from dicetray_core.games.opponents import Opponents, by_computer
from dicetray_core.table import turn_buttons
from dicetray_core.table.turns import Turns

COMPUTER_SECONDS = {"first": 2.5, "next": 1.3, "hurried": 0.3}
"""The computer's pause before a move. The first is long enough to correct the throw before its turn."""


class Pacing:
    def __init__(self) -> None:
        self._pause_from = -math.inf

    def pause_from(self, t: float) -> None:
        """Begin the next pause at `t`. A time to come holds the computer back until then."""
        self._pause_from = t

    def release(self, now: float) -> None:
        """Stop holding the computer back."""
        self._pause_from = min(self._pause_from, now)

    def play_if_due(self, turns: Turns, opponents: Opponents, now: float, changed_at: float) -> None:
        """`changed_at` is when the players last did something, which also begins the pause anew."""
        if not turns.computer_plays:
            return
        game, journal = turns.game, turns.log.journal
        awaited = sum(len(each.dice) for each in turns.throws_waiting) >= game.dice.count
        pause = COMPUTER_SECONDS["hurried" if awaited else "next" if game.in_turn else "first"]
        if now - max(changed_at, self._pause_from) >= pause:
            self._pause_from = now
            if journal.can_redo and by_computer(journal, journal.played):
                turn_buttons.redo(turns)
            else:
                turns.log.play(opponents.play(journal))
