"""Push your luck: keep what scores and throw on, or bank before a throw busts."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Self

from dicetray_messages import Message, faces_in_words, say, say_in
from dicetray_scorer.dice import check_count, check_keep
from dicetray_scorer.errors import IllegalMove
from dicetray_scorer.game import Game
from dicetray_scorer.moves import Bank, Choice, Faces, Keep, Pass, Throw
from dicetray_scorer.outcome import PASSED, Cue, Score
from dicetray_scorer.rules import Rules
from dicetray_scorer.turn import Turn
from dicetray_scorer.turns.push_rules import BUST, PushRules

_BANKED = say_in("score", "bank")


@dataclass(frozen=True)
class PushTurn(Turn):
    """Its `points` are those of the throws before the latest."""

    rules: PushRules
    throw: Faces = ()
    kept: Faces = ()
    """The dice kept from this throw, once the player has chosen."""
    par: int = 0
    to_go: int | None = None
    """To a target that must be met exactly."""
    stranded: bool = False
    """It ended by itself, out of dice and with points that could not be banked."""

    @classmethod
    def opening(cls, game: Game) -> Self:
        assert isinstance(game.rules, PushRules)
        return cls(game.rules, par=game.par, to_go=game.enough if game.rules.exact_target else None)

    @classmethod
    def worth(cls, faces: Faces, rules: Rules) -> Score:
        assert isinstance(rules, PushRules)
        check_count(faces, range(1, rules.handful.count + 1))
        return rules.best_keep(faces)[1]

    @property
    def points_now(self) -> int:
        return self._points_with(self.kept or self.preselected) if self.throw else 0

    @property
    def counts(self) -> tuple[int, ...]:
        if not self.throw:
            return super().counts
        keeps = [self.kept] if self.kept else self.rules.keeps(self.throw)
        return tuple(sorted({self._left_after(keep) for keep in keeps} - {0}))

    @property
    def choosing(self) -> Faces:
        return () if self.kept else self.throw

    @property
    def has_kept(self) -> bool:
        return bool(self.kept)

    @property
    def preselected(self) -> Faces:
        return self.rules.best_keep(self.choosing)[0]

    def keeps(self, count: int, lying: Faces = ()) -> list[Faces]:
        return [keep for keep in self.rules.keeps(self.choosing) if self._left_after(keep) == count][:1]

    @property
    def offers(self) -> tuple[()]:
        return ()

    @property
    def prospects(self) -> Hashable:
        """It makes no difference what the dice show that do not score."""
        return self.points, self.kept, len(self.throw), tuple(self.rules.keeps(self.throw))

    def play(self, move: Throw | Choice) -> Self:
        """One move is far quicker to make than all the `choices`."""
        match move:
            case Throw() if not self.counts:
                raise IllegalMove(say("no dice are left to throw: bank"))
            case Throw(faces):
                check_count(faces, self.counts)
                return self.thrown(tuple(faces))
            case Keep(faces):
                return self._keep(faces)
            case Bank():
                return self._bank()
            case Pass():
                return self.ending(PASSED)
        return super().play(move)

    def choices(self) -> Mapping[Choice, Self]:
        banks = [Bank()] if self.throw and not (self.bank_refusal and self._may_throw_on) else []
        moves: list[Choice] = [*banks, *map(Keep, self.rules.keeps(self.choosing)), Pass()]
        return {move: self.play(move) for move in moves}

    def thrown(self, faces: Faces) -> Self:
        turn = replace(self, hand=faces, throw=faces, kept=())
        if self.throw:
            kept = self.kept or self.keeps(len(faces))[0]
            aside = self.hand[len(self.throw) :] + kept if len(faces) < self.rules.handful.count else ()
            turn = replace(turn, hand=faces + aside, points=self._points_with(kept))
        best, score = self.rules.best_keep(faces)
        if not best:
            return turn.ending(BUST)
        if self.to_go is not None and min(map(turn._points_with, self.rules.keeps(faces))) > self.to_go:
            return turn.ending(replace(BUST, name=say("past the target")))
        if len(best) == len(faces) and self.rules.hot_dice and self.rules.handful.count > 1:
            score = replace(score, cue=Cue.HOT_DICE)
        return replace(turn, score=score)._unless_stranded()

    def _keep(self, faces: Faces) -> Self:
        if not self.throw:
            raise IllegalMove(say("there is nothing to keep: throw first"))
        if self.kept:
            raise IllegalMove(say("the dice are kept already: throw or bank"))
        if not faces:
            raise IllegalMove(say("keep at least one scoring die"))
        check_keep(faces, self.throw)
        kept = tuple(sorted(faces))
        if (score := self.rules.keeps(self.throw).get(kept)) is None:
            raise IllegalMove(
                say("cannot keep {dice}: every kept die must score", dice=faces_in_words(faces))
            )
        return replace(self, kept=kept, score=score)._unless_stranded()

    def _bank(self) -> Self:
        if not self.throw:
            raise IllegalMove(say("there is nothing to bank: throw first"))
        if not (refusal := self.bank_refusal):
            return self.ending(Score(self.bankable, _BANKED, Cue.BANK))
        if self._may_throw_on:
            raise IllegalMove(refusal)
        return self._stranded()

    def _unless_stranded(self) -> Self:
        return self if self.counts or not self.bank_refusal else self._stranded()

    def _stranded(self) -> Self:
        name = say("no dice left, and not on the target")
        if self.bankable < self.par:
            name = say("no dice left, and not on board")
        return replace(self, stranded=True).ending(Score(0, name, Cue.BUST))

    def _left_after(self, keep: Faces) -> int:
        return self.rules.dice_after(len(self.throw), len(keep))

    def _points_with(self, keep: Faces) -> int:
        return self.points + self.rules.keeps(self.throw)[keep].points

    @property
    def _may_throw_on(self) -> bool:
        return bool(self._left_after(self.rules.best_keep(self.throw)[0]))

    @property
    def bankable(self) -> int:
        return self._points_with(self.rules.best_keep(self.throw)[0])

    @property
    def bank_refusal(self) -> Message | None:
        points, to_go = self.bankable, self.to_go
        if points < self.par:
            return say(
                "{par} is needed to get on board, and {points} is too little", par=self.par, points=points
            )
        if to_go is not None and points > to_go:
            return say("exactly {to_go} is needed, and {points} is too much", to_go=to_go, points=points)
        if to_go is not None and not self.rules.can_make(left := to_go - points):
            return say(
                "banking {points} would leave {left} to go, which no throw makes", points=points, left=left
            )
        return None
