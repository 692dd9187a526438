"""A turn of a few throws that make one hand. Between them the player holds some of the dice."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from dicetray_messages import Message, faces_in_words, say
from dicetray_scorer.conditions import Occasion
from dicetray_scorer.dice import check_keep, number_in_words, within
from dicetray_scorer.errors import IllegalMove
from dicetray_scorer.game import Game
from dicetray_scorer.moves import Bank, Choice, Faces, Keep, Throw
from dicetray_scorer.outcome import Effect, Score
from dicetray_scorer.rules import Rules
from dicetray_scorer.turn import Turn
from dicetray_scorer.turns.hand_rules import HandRules
from dicetray_scorer.turns.keeping import Keeping

_AT_ONCE = (Effect.WINS_ROUND, Effect.WINS_GAME)


@dataclass(frozen=True)
class HandTurn(Turn):
    _choose_first: ClassVar[Message] = say("keep or stand before throwing again")
    _no_throw_left: ClassVar[Message] = say("no throw is left: stand")
    _kept_already: ClassVar[Message] = say("the dice are kept already: throw or stand")

    held: Faces = ()
    """Those of the hand that were not thrown just now."""
    kept: Faces | None = None
    """All that will be held for the next throw, once the player has said."""
    made: int = 0
    round: int = 1

    @classmethod
    def opening(cls, game: Game) -> Self:
        return cls(game.rules, round=game.rules.round_that_counts(game.status.get("round", 1)))

    @classmethod
    def worth(cls, faces: Faces, rules: Rules) -> Score:
        assert isinstance(rules, HandRules)
        return rules.judged(faces).score

    @property
    def keeping(self) -> Keeping:
        keeping: Keeping = self.rules.declared.keeping
        return keeping

    @property
    def throws_left(self) -> int | None:
        return self.spare if self.rules.counts_throws else None

    @property
    def spare(self) -> int:
        """The throws that the turn still has, if its dice last."""
        return int(self.rules.throws) - self.made

    @property
    def counts(self) -> tuple[int, ...]:
        dice = self.rules.handful.count
        if self.choosing:
            return tuple(sorted({dice - len(keep) for keep in self._keeps}))
        left = dice - len(self.kept or ())
        return (left,) if left and self.spare else ()

    @property
    def choosing(self) -> Faces:
        return self.hand if self.kept is None and self.spare and self._keeps else ()

    @property
    def has_kept(self) -> bool:
        return self.kept is not None

    @property
    def preselected(self) -> Faces:
        return self.keeping.least(self.hand, self.held, self.rules) if self.choosing else self.held

    def keeps(self, count: int, lying: Faces = ()) -> list[Faces]:
        size = self.rules.handful.count - count
        keeps = [keep for keep in self._keeps if len(keep) == size] if self.choosing else []
        return [keep for keep in keeps if within(lying, keep) or within(keep, lying)] or keeps

    @property
    def _keeps(self) -> tuple[Faces, ...]:
        """Those that leave a die to throw, the largest first."""
        held = tuple(sorted(self.held)) if self.keeping.is_for_good else ()
        return self.keeping.keeps(tuple(sorted(self.hand)), held, self.rules)

    def play(self, move: Throw | Choice) -> Self:
        if isinstance(move, Throw) and self.choosing:
            if not self.keeping.is_forced:
                raise IllegalMove(self._choose_first)
            return replace(self, kept=self._keeps[0]).play(move)
        if isinstance(move, Throw) and not self.counts:
            raise IllegalMove(self._no_throw_left)
        if isinstance(move, Keep) and self.choosing and tuple(sorted(move.faces)) in self._keeps:
            return replace(self, kept=tuple(move.faces))
        if not isinstance(move, Throw | Keep):  # The keeps are most of the `choices`, and slow to make.
            if (after := self._endings().get(move)) is None:
                raise IllegalMove(self._refusal(move))
            return after
        return super().play(move)

    def thrown(self, faces: Faces) -> Self:
        held = self.kept or ()
        return replace(self, hand=faces + held, held=held, kept=None, made=self.made + 1)._judged()

    def choices(self) -> Mapping[Choice, Self]:
        keeps = self._keeps if self.choosing else ()
        return self._endings() | {Keep(keep): replace(self, kept=keep) for keep in keeps}

    def essence(self) -> Turn:
        """Once the dice are kept, only a throw is of interest."""
        made = self.made if self.rules.counts_throws else 0
        if self.kept is not None:
            return type(self)(self.rules, kept=tuple(sorted(self.kept)), made=made, round=self.round)
        held = tuple(sorted(self.held)) if self.keeping.is_for_good else ()
        hand = tuple(sorted(self.hand))
        return type(self)(self.rules, hand, self.points, held=held, made=made, round=self.round)

    @property
    def _occasion(self) -> Occasion:
        return Occasion(self.round, self.made if self.rules.counts_throws else 1)

    def _judged(self) -> Self:
        result = self.rules.judged(self.hand, self._occasion)
        if not self.choosing or result.effect in _AT_ONCE:
            return replace(self, score=result.score, result=result)
        score = result.score
        if result.effect is Effect.LOSES_ROUND:  # It has not lost yet, since the dice may be thrown again.
            score = Score(score.points, self.rules.sum_in_words(self.hand))
        return replace(self, score=score, points=score.points)

    def _endings(self) -> dict[Choice, Self]:
        if not self.hand or self.keeping.is_forced:
            return {}
        result = self.rules.judged(self.hand, self._occasion)
        return {Bank(): replace(self, score=result.score, result=result)}

    def _refusal(self, move: Choice) -> Message:
        if isinstance(move, Bank) and self.rules.throws > 1 and not self.keeping.is_forced:
            return say("there is no hand to stand on: throw first")
        if not isinstance(move, Keep) or (self.rules.throws == 1 and not self.hand):
            return Turn._refusal(type(self)(self.rules), move)
        if not self.hand:
            return say("there is nothing to keep: throw first")
        if not self.spare:
            return self._no_throw_left
        if self.kept is not None:
            return self._kept_already
        check_keep(move.faces, self.hand)
        if len(move.faces) == len(self.hand) and not self.keeping.is_forced:
            # A turn on a scorecard may keep them all, so it never comes here.
            return say("to keep all {number}, stand", number=number_in_words(len(self.hand)))
        if not move.faces:
            return say("cannot keep none: {rule}", rule=self.keeping.in_words)
        return say("cannot keep {dice}: {rule}", dice=faces_in_words(move.faces), rule=self.keeping.in_words)
