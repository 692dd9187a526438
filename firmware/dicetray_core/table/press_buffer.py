"""Presses made while dice roll. Each may be late for the last throw or early for this one."""

from dataclasses import replace

from dicetray_core.games.journal import Entry
from dicetray_core.table import intake, turn_buttons
from dicetray_core.table.counts import may_be_next_players
from dicetray_core.table.events import PLACES, Press
from dicetray_core.table.turns import Turns
from dicetray_messages import say
from dicetray_scorer import Bank, Game, IllegalMove
from dicetray_vision.sights import Rest

BLIND_SECONDS = 0.5
"""A die that has rolled for less cannot be read, so a BANK that soon is not about it."""
UNSEEN_ROLL = 0.2
"""A die that was not seen to roll is taken to have come so many seconds before it was reported."""


class PressBuffer:
    def __init__(self) -> None:
        self.rolling_since: float | None = None
        self.overtaken = False
        """Whether the turn for which virtual dice were tossed is gone, so that they count for nobody."""
        self._tossed_for: str | None = None
        """The player for whom the virtual tray threw the dice."""
        self._presses: list[Press] = []
        self._thrown_at: float | None = None
        """When the last dice to land began to roll."""

    def begin(self, t: float) -> None:
        if not self.overtaken:
            self.rolling_since = t

    def toss(self, t: float, player: str | None) -> None:
        self.rolling_since, self._tossed_for, self.overtaken = t, player, False

    def pass_turn_to(self, player: str | None) -> None:
        if self._tossed_for not in (None, player):
            self._end()
            self.overtaken = True

    def keep_for(self, player: str | None) -> None:
        """Follow a change of name, so that rolling virtual dice still count for the same turn."""
        if self._tossed_for:
            self._tossed_for = player

    def abandon(self) -> None:
        """Forget the waiting presses and any tossed dice, because another game has begun."""
        self._presses = []
        self.pass_turn_to(None)

    def press(self, press: Press, turns: Turns) -> None:
        if press.button == "undo" and self._presses:
            turns.announcer.tell("undo", move=self._presses.pop().button)
        elif self._must_wait(press, turns):
            self._presses.append(press)
        elif (
            (last := turns.log.reading.best.attempt)
            and not turns.question
            and self._is_blind(press, last.before.game)
        ):
            turns.log.play(Entry(Bank()), before=last)
        else:
            if press.button == "undo" and not turns.question:
                self.require_no_toss()
            if press.held and press.button == "bank":
                self.catch_up(turns)
            turn_buttons.play_press(turns, press)

    def require_no_toss(self) -> None:
        """Refuse while virtual dice roll, since they would land in place of whatever was taken back."""
        if self._tossed_for:
            raise IllegalMove(say("the dice are still rolling"))

    def catch_up(self, turns: Turns) -> None:
        """Play the presses that wait for real dice, so that a pass or a typed move does not overtake them."""
        while self._presses and not self._tossed_for:
            turn_buttons.press_late(turns, self._presses.pop(0), saw_question=False)

    def give_up(self, t: float, turns: Turns | None) -> None:
        """Stop waiting for the dice to rest, and play the presses that waited."""
        self._tossed_for, self.overtaken = None, False
        self.rest(Rest(t), turns)

    def rest(self, rest: Rest, turns: Turns | None) -> None:
        """Play a rest and the waiting presses in the right order. With no `turns`, they count for nothing."""
        if self.overtaken:
            self.overtaken = not rest.landed
            return
        if rest.landed:
            self._thrown_at = None if self._tossed_for else self.rolling_since or rest.t - UNSEEN_ROLL
        # With nothing landed, the virtual tray is still taking the last dice out.
        presses = [] if self._tossed_for and not rest.landed else self._end()
        if turns is None:
            return
        game = turns.game
        if presses and may_be_next_players(len(rest.landed), game):
            turn_buttons.press_before_throw(turns, presses[-1])
            presses = []
        elif presses and len(rest.landed) == 1 and self._is_blind(presses[0], game):
            turn_buttons.press_before_throw(turns, presses.pop(0))
        # With a BANK, a throw one short of a handful may be the next player's, so ask if a die was missed.
        is_banked = any(press.button == "bank" for press in presses)
        is_one_short = (
            bool(rest.landed) and not rest.lying and may_be_next_players(len(rest.landed) + 1, game)
        )
        intake.see_rest(turns, replace(rest, may_be_short=True) if is_banked and is_one_short else rest)
        for press in presses:
            if rest.landed and press.button == "bank":
                turn_buttons.bank_as_dice_fell(turns)
            # A KEEP for the throw before has done its work, since the keep was inferred.
            elif not rest.landed or (turns.game.choosing and not (turns.question or game.choosing)):
                turn_buttons.press_late(turns, press, saw_question=False)

    def _is_blind(self, press: Press, game: Game) -> bool:
        """Whether a BANK came too soon to be about this throw. With one die, only the timing shows that."""
        soon = self._thrown_at is not None and press.t - self._thrown_at < BLIND_SECONDS
        is_bank = press.button == "bank" and not press.held
        return soon and is_bank and game.dice.count == 1 and game.in_turn and game.allows(Bank())

    def _must_wait(self, press: Press, turns: Turns) -> bool:
        """Whether a press must wait for the dice to rest, to find out which throw it is for."""
        if self.rolling_since is None or turns.is_blocked or press.held or press.button == "undo":
            return False
        return not (press.button in PLACES and turns.game.choosing)

    def _end(self) -> list[Press]:
        presses, self._presses = self._presses, []
        self.rolling_since = self._tossed_for = None
        return presses
