"""Push your luck: keep what scores and throw on, or bank before a throw busts."""

from dataclasses import dataclass, replace
from typing import Self

from dicetray_scorer.combinations import Basis, Combination
from dicetray_scorer.dice import NUMBER_WORDS, check_count, check_keep
from dicetray_scorer.engines.push_rules import BUST, PushRules
from dicetray_scorer.engines.turns import TurnGame, explain_start
from dicetray_scorer.errors import IllegalMove
from dicetray_scorer.moves import Bank, Faces, Move
from dicetray_scorer.outcome import Cue, Score
from dicetray_scorer.seats import Renaming, omit, rekeyed

__all__ = ["PushRules", "PushYourLuck", "Turn"]


@dataclass(frozen=True)
class Turn:
    throw: Faces
    earlier_points: int = 0
    aside: Faces = ()
    """Kept from the throws before this one, since all the dice were last thrown."""
    kept: Faces = ()
    """The dice kept from this throw, once the player has chosen."""


@dataclass(frozen=True, kw_only=True)
class PushYourLuck(TurnGame):
    has_choices = True
    bank_word = "Bank"

    rules: PushRules
    turn: Turn | None = None
    closing: bool = False
    """The target has been reached, and `queue` holds the last turns."""
    stranded: bool = False
    """The turn before ended by itself, out of dice and with points that could not be banked.

    Its player may not have noticed, so a keep or a bank that follows is accepted, and does nothing.
    """
    busts: tuple[tuple[str, int], ...] = ()
    """How many times running each seat has bust. It is counted only if there is a penalty."""
    boarded: tuple[str, ...] = ()
    """The seats that are on board although a penalty has taken all their points."""

    @classmethod
    def explain(cls, rules: PushRules) -> str:
        values = [_explain_points(each) for each in rules.combinations if each.points.amount]
        values += [f"{rules.triple_ones} for three 1s"] if rules.triple_ones else []
        count = NUMBER_WORDS[cls.dice.count]
        if cls.dice.count > 1:
            turn = [
                "Set at least one scoring die aside and throw the others, or bank what the turn has made. "
                "If a throw scores nothing, so does the whole turn.",
                f"Once all {count} have scored, "
                + (f"you may risk the lot on {count} fresh dice." if rules.hot_dice else "no throw is left."),
            ]
        else:
            turn = [
                "Throw again, or bank what the turn has made." if rules.hot_dice else "Throw once, and bank."
            ]
        if rules.bust_on:
            turn.append(f"A throw that shows {rules.bust_on.text} ends the turn with nothing.")
        if rules.bust_penalty:
            turn.append(f"Busting{_times_running(rules.bust_run)} costs {rules.bust_penalty}.")
        ending = "the others get one last turn, and the top total wins" if rules.final_round else "you win"
        start = f"{cls.dice.in_words}, for players or teams. {explain_start(rules.roll_off)} {cls.about}"
        return "\n".join(
            [
                start.strip(),
                f"Points come from one throw at a time: {'; '.join(values)}.",
                *turn,
                (f"Your first bank has to reach {rules.on_board}. " if rules.on_board else "")
                + f"Bank your way to {'exactly ' * rules.exact_target}{rules.target} and {ending}.",
            ]
        )

    @property
    def in_turn(self) -> bool:
        return self.turn is not None

    @property
    def turn_points(self) -> int:
        return self._points_with(self.turn.kept or self.preselected) if self.turn else 0

    @property
    def counts(self) -> tuple[int, ...]:
        if self.turn is None:
            return (1 if self.rolling_off else self.dice.count,)
        keeps = [self.turn.kept] if self.turn.kept else self.rules.keeps(self.turn.throw)
        return tuple(sorted({self._left_after(keep) for keep in keeps} - {0}))

    @property
    def choosing(self) -> Faces:
        return self.turn.throw if self.turn and not self.turn.kept else ()

    @property
    def preselected(self) -> Faces:
        return self.rules.best_keep(self.choosing)[0]

    def keeps(self, count: int, lying: Faces = ()) -> list[Faces]:
        best_first = self.rules.keeps(self.choosing)
        return [keep for keep in best_first if self._left_after(keep) == count][:1]

    @property
    def par(self) -> int:
        if self.over or self.rolling_off or self.seat(self.queue[0]).score or self.queue[0] in self.boarded:
            return 0
        return self.rules.on_board

    @property
    def phase(self) -> str:
        return super().phase or ("last turn" if self.closing and self.queue else "")

    @property
    def bank_move(self) -> Move | None:
        return Bank() if self.in_turn and self.allows(Bank()) else None

    @classmethod
    def _score(cls, faces: Faces, rules: PushRules) -> Score:
        check_count(faces, range(1, cls.dice.count + 1))
        return rules.best_keep(faces)[1]

    def _begin(self) -> Self:
        if self.rules.exact_target:
            self.rules.check_exact_target()
        return super()._begin()

    def _throw(self, faces: Faces) -> Self:
        if self.rolling_off:
            return self._roll(faces)
        if not self.counts:
            raise IllegalMove("no dice are left to throw: bank")
        check_count(faces, self.counts)
        turn = Turn(faces)
        if self.turn:
            kept = self.turn.kept or self.keeps(len(faces))[0]
            aside = self.turn.aside + kept if len(faces) < self.dice.count else ()
            turn = Turn(faces, self._points_with(kept), aside)
        game = replace(self, turn=turn, stranded=False)
        best, score = self.rules.best_keep(faces)
        if not best:
            return game._bust(BUST)
        if self.rules.exact_target and min(map(game._points_with, self.rules.keeps(faces))) > self._to_go:
            return game._bust(replace(BUST, name="past the target"))
        if len(best) == len(faces) and self.rules.hot_dice and self.dice.count > 1:
            score = replace(score, cue=Cue.HOT_DICE)
        game = game._scored(score, game._hand)
        return game if game.counts else game._check_stranded()

    def _keep(self, faces: Faces) -> Self:
        if self.turn is None:
            if self.stranded:
                return self
            raise IllegalMove("there is nothing to keep: throw first")
        if self.turn.kept:
            raise IllegalMove("the dice are kept already: throw or bank")
        if not faces:
            raise IllegalMove("keep at least one scoring die")
        check_keep(faces, self.turn.throw)
        kept = tuple(sorted(faces))
        score = self.rules.keeps(self.turn.throw).get(kept)
        if score is None:
            raise IllegalMove(f"cannot keep {' '.join(faces)}: every kept die must score")
        game = replace(self, turn=replace(self.turn, kept=kept))._scored(score, self._hand)
        return game if game.counts else game._check_stranded()

    def _bank(self) -> Self:
        if self.turn is None:
            if self.stranded:
                return replace(self, stranded=False)
            raise IllegalMove("there is nothing to bank: throw first")
        if refusal := self._bank_refusal:
            if not self._left_after(self.rules.best_keep(self.turn.throw)[0]):
                return replace(self._check_stranded(), stranded=False)
            raise IllegalMove(refusal)
        side, points = self.queue[0], self._bankable
        game = self._add(side, points)._with_busts(0)._scored(Score(points, "bank", Cue.BANK), self._hand)
        if self.closing or game.seat(side).score < self.rules.target:
            return game._end_turn()
        return replace(
            game, closing=True, queue=self.queue if self.rules.final_round else (side,)
        )._end_turn()

    def _pass(self) -> Self:
        if self.rolling_off:
            return self._rolled(Score(0, "pass"))
        return replace(self, stranded=False)._scored(Score(0, "pass"), self._hand)._end_turn()

    def _bust(self, score: Score) -> Self:
        game, side = self._scored(score, self._hand), self.queue[0]
        if not self.rules.bust_penalty:
            return game._end_turn()
        run = dict(self.busts).get(side, 0) + 1
        if run >= self.rules.bust_run and (lost := min(self.rules.bust_penalty, self.seat(side).score)):
            game = game._add(side, -lost)._with_news(f"{side} loses {lost} for busting{_times_running(run)}")
            if not game.seat(side).score:
                game = replace(game, boarded=(*omit(self.boarded, side), side))
        return game._with_busts(run % self.rules.bust_run)._end_turn()

    def _with_busts(self, run: int) -> Self:
        runs = dict(self.busts) | {self.queue[0]: run}
        return replace(self, busts=tuple(sorted(each for each in runs.items() if each[1])))

    def _left_after(self, keep: Faces) -> int:
        assert self.turn
        return self.rules.dice_after(len(self.turn.throw), len(keep))

    def _points_with(self, keep: Faces) -> int:
        assert self.turn
        return self.turn.earlier_points + self.rules.keeps(self.turn.throw)[keep].points

    @property
    def _hand(self) -> Faces:
        return self.turn.throw + self.turn.aside if self.turn else ()

    @property
    def _to_go(self) -> int:
        return self.rules.target - self.seat(self.queue[0]).score

    @property
    def _bankable(self) -> int:
        assert self.turn
        return self._points_with(self.rules.best_keep(self.turn.throw)[0])

    @property
    def _bank_refusal(self) -> str:
        points = self._bankable
        if points < self.par:
            return f"{self.par} is needed to get on board, and {points} is too little"
        if self.rules.exact_target and points > self._to_go:
            return f"exactly {self._to_go} is needed, and {points} is too much"
        if self.rules.exact_target and not self.rules.can_make(self._to_go - points):
            return f"banking {points} would leave {self._to_go - points} to go, which no throw makes"
        return ""

    def _check_stranded(self) -> Self:
        if not self._bank_refusal:
            return self
        why = "not on board" if self._bankable < self.par else "not on the target"
        game = self._scored(Score(0, f"no dice left, and {why}", Cue.BUST), self._hand)
        return replace(game, stranded=True)._end_turn()

    def _end_turn(self) -> Self:
        return replace(self, turn=None)._hand_over(
            self.queue[1:] if self.closing else self._after(self.queue[0])
        )

    def _seated(self, name: str) -> Self:
        return replace(self, queue=(*self.queue, name)) if self.closing else super()._seated(name)

    def _renamed(self, called: Renaming) -> Self:
        busts, boarded = tuple(sorted(rekeyed(self.busts, called))), tuple(map(called, self.boarded))
        return replace(super()._renamed(called), busts=busts, boarded=boarded)

    def _with_new_length(self, before: Self) -> Self:
        self._require_target_ahead()
        if self.rules.exact_target:
            self._require_exact_target_in_reach()
        # A target beyond the leader calls the last turns off.
        return replace(self, closing=False, queue=self._from(self.queue[0])) if self.closing else self

    def _require_exact_target_in_reach(self) -> None:
        if self.in_turn:
            raise IllegalMove("an exact target can only change between turns")
        self.rules.check_exact_target()
        for seat in self.seats:
            if not self.rules.can_make(to_go := self.rules.target - seat.score):
                raise IllegalMove(f"that would leave {seat.name} {to_go} to go, which no throw makes")

    def _unseated(self, name: str, before: Self) -> Self:
        game = replace(
            self,
            turn=None if name == before.queue[0] else self.turn,
            busts=tuple(run for run in self.busts if run[0] != name),
            boarded=omit(self.boarded, name),
        )
        return super(PushYourLuck, game)._unseated(name, before)


def _times_running(busts: int) -> str:
    return f" {busts} times running" if busts > 1 else ""


def _explain_points(combination: Combination) -> str:
    dice, points = combination.pattern.text, combination.points
    if dice == "anything" and points.basis is Basis.SUM:
        return "each die counts its face"
    return f"{points.in_words} for {dice if ' ' in dice or dice == 'anything' else f'each {dice}'}"
