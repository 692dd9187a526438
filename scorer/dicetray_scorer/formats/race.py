"""A race to a target."""

from dataclasses import dataclass, replace
from typing import Any, Self

from dicetray_messages import Message, capital, joined, plural, say, say_in
from dicetray_scorer.errors import IllegalMove
from dicetray_scorer.game import Game
from dicetray_scorer.moves import Bank, Choice, Keep, Move, Throw
from dicetray_scorer.options import Number, Switch
from dicetray_scorer.outcome import Cue
from dicetray_scorer.turn import Turn
from dicetray_scorer.turns.push import PushTurn
from dicetray_scorer.turns.push_rules import PushRules


@dataclass(frozen=True, kw_only=True)
class Race(Game):
    format_settings = (
        Number("target", 100, say("the total that wins"), least=1),
        Switch("final_round", False, say("the others get a last turn once the target is reached")),
    )

    closing: bool = False
    """The target has been reached, and `queue` holds the last turns."""

    @classmethod
    def _explain_match(cls, rules: Any) -> Message:
        if rules.final_round:
            return say(
                "Reaching {target} gives the others one last turn, and then the top total wins.",
                target=rules.target,
            )
        return say("Reaching {target} wins.", target=rules.target)

    @property
    def phase(self) -> str:
        return super().phase or (say("last turn") if self.closing and self.queue else "")

    @property
    def enough(self) -> int | None:
        return None if self.closing and not self.rules.exact_target else self.to_go

    @property
    def to_go(self) -> int:
        """From the score of whoever is playing to the target."""
        return int(self.rules.target) - self.seat(self.queue[0]).score

    def _ended(self, turn: Turn) -> Self:
        side = self.queue[0]
        game = self._add(side, turn.made_points)
        if not self.closing and game.to_go > 0:
            return replace(game, queue=self._after(side))
        last_turns = self.queue[1:] if self.closing or self.rules.final_round else ()
        return replace(game, closing=True, queue=last_turns)._carry_on()

    def _seated(self, name: str) -> Self:
        return replace(self, queue=(*self.queue, name)) if self.closing else super()._seated(name)

    def _with_new_length(self, before: Self) -> Self:
        """A game is won by a turn, and never by a change of its rules."""
        leader = max(self.seats, key=lambda seat: seat.score)
        if leader.score >= self.rules.target:
            raise IllegalMove(
                say(
                    "{player} has {points} already, so the target must be more",
                    player=leader.name,
                    points=leader.score,
                )
            )
        # A target beyond the leader calls the last turns off.
        return replace(self, closing=False, queue=self._from(self.queue[0])) if self.closing else self


@dataclass(frozen=True, kw_only=True)
class PushYourLuck(Race):
    """A race in which a side must first get on board, and a run of busts may cost points."""

    turn_type = PushTurn
    rules_type = PushRules
    has_choices = has_busts = True
    bank_word, par_is_for = capital(say_in("move", "bank")), say("To get on board")

    rules: PushRules
    stranded: bool = False
    """The turn before ended by itself. Its player may not have noticed, so a keep or a bank does nothing."""

    @classmethod
    def _explain_match(cls, rules: PushRules) -> Message:
        board = say("Your first bank has to reach {points}.", points=rules.on_board) if rules.on_board else ""
        target = say("exactly {points}", points=rules.target) if rules.exact_target else rules.target
        race = say("Bank your way to {target} and you win.", target=target)
        if rules.final_round:
            race = say(
                "Bank your way to {target} and the others get one last turn, and the top total wins.",
                target=target,
            )
        return joined(" ", [board, race])

    @property
    def par(self) -> int:
        return 0 if self.over or self.rolling_off else self.par_of(self.queue[0])

    def par_of(self, side: str) -> int:
        """A side stays on board although a penalty has taken all its points."""
        return 0 if self.seat(side).score or self.figure("boarded", side) else self.rules.on_board

    @property
    def penalty(self) -> int:
        """What a bust would cost now, besides the turn's points."""
        is_due = self.figure("busts", self.queue[0]) + 1 >= self.rules.bust_run
        return min(self.rules.bust_penalty, self.seat(self.queue[0]).score) if is_due else 0

    @property
    def bank_move(self) -> Move | None:
        return super().bank_move if self.in_turn else None

    def _begin(self) -> Self:
        if self.rules.exact_target:
            self.rules.check_exact_target()
        return super()._begin()

    def _take(self, move: Throw | Choice) -> Self:
        if self.stranded and isinstance(move, Keep | Bank):
            return replace(self, stranded=isinstance(move, Keep))
        game = Race._take(replace(self, stranded=False) if self.stranded else self, move)
        return replace(game, stranded=False) if isinstance(move, Bank) else game

    def _ended(self, turn: Turn) -> Self:
        assert isinstance(turn, PushTurn) and turn.score
        game, side = replace(self, stranded=turn.stranded), self.queue[0]
        if turn.score.cue is Cue.BANK:
            game = game._with_figure("busts", side, 0)
        elif turn.score.cue is Cue.BUST and self.rules.bust_penalty and not turn.stranded:
            game = game._penalised(side)
        return Race._ended(game, turn)

    def _penalised(self, side: str) -> Self:
        game, run = self, self.figure("busts", side) + 1
        if lost := self.penalty:
            game = game._add(side, -lost)._with_figure("boarded", side, 1)
            news = plural(
                "{player} loses {points} for busting.",
                "{player} loses {points} for busting {count} times running.",
                run,
                player=side,
                points=lost,
            )
            game = game._with_news(news)
        return game._with_figure("busts", side, run % self.rules.bust_run)

    def _with_new_length(self, before: Self) -> Self:
        game = super()._with_new_length(before)
        if self.rules.exact_target:
            if self.in_turn:
                raise IllegalMove(say("an exact target can only change between turns"))
            self.rules.check_exact_target()
            for side, score in self.scores.items():
                if not self.rules.can_make(to_go := self.rules.target - score):
                    raise IllegalMove(
                        say(
                            "that would leave {player} {points} to go, which no throw makes",
                            player=side,
                            points=to_go,
                        )
                    )
        return game
