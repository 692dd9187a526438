"""Bones: push your luck with five dice."""

from dataclasses import dataclass, replace
from typing import Self

from dicetray_scorer.dice import Dice, check_count, check_keep
from dicetray_scorer.errors import IllegalMove
from dicetray_scorer.game import Game
from dicetray_scorer.games.bones_scoring import BonesRules, best_keep, legal_keeps
from dicetray_scorer.moves import Faces
from dicetray_scorer.outcome import Cue, Score
from dicetray_scorer.seats import leaders


@dataclass(frozen=True)
class Turn:
    throw: Faces
    earlier_points: int = 0
    aside: Faces = ()
    """Kept from the throws before this one, since all five were last thrown."""
    kept: Faces = ()
    """From this throw, once the player has said."""


@dataclass(frozen=True, kw_only=True)
class Bones(Game):
    name = "bones"
    dice = Dice("pips", tuple("123456"), 5)
    defaults = BonesRules()
    has_teams = True
    lengths = ("target", (1000, 2000, 3000, 5000, 10_000, 20_000))

    rules: BonesRules
    turn: Turn | None = None
    roll_off: tuple[tuple[str, int], ...] | None = None
    """The dice thrown so far, while the roll-off lasts."""
    closing: bool = False
    """The target has been reached, and `queue` holds the last turns."""
    stranded: bool = False
    """The turn before ran out of dice short of the board. Its player may still say keep or bank."""

    @classmethod
    def explain(cls, rules: BonesRules) -> str:
        values = [
            (rules.one, "each 1"),
            (rules.five, "each 5"),
            (rules.triple, "times the face for three alike"),
            (rules.four_kind, "times the face for four alike"),
            (rules.five_kind, "times the face for five alike"),
            (rules.triple_ones, "for three 1s"),
            (rules.straight, "for a straight, 1 to 5 or 2 to 6"),
        ]
        ending = "the others get one last turn, and the top total wins" if rules.final_round else "you win"
        return "\n".join(
            [
                "Five dice, for players or teams. "
                + ("One die each picks the starter." if rules.roll_off else "The first seat starts."),
                "Points come from one throw at a time: "
                + "; ".join(f"{points} {what}" for points, what in values if points)
                + ".",
                "Set at least one scoring die aside and throw the others, or bank what the turn has made. "
                "If a throw scores nothing, so does the whole turn.",
                "Once all five have scored, "
                + ("you may risk the lot on five fresh dice." if rules.hot_dice else "no throw is left."),
                (f"Your first bank has to reach {rules.on_board}. " if rules.on_board else "")
                + f"Bank your way to {rules.target} and {ending}.",
            ]
        )

    @property
    def in_turn(self) -> bool:
        return self.turn is not None

    @property
    def turn_points(self) -> int:
        if self.turn is None:
            return 0
        keep = self.turn.kept or self.preselected
        return self.turn.earlier_points + legal_keeps(self.turn.throw, self.rules)[keep].points

    @property
    def counts(self) -> tuple[int, ...]:
        if self.turn is None:
            return (self.dice.count if self.roll_off is None else 1,)
        keeps = [self.turn.kept] if self.turn.kept else legal_keeps(self.turn.throw, self.rules)
        return tuple(sorted({self._left_after(keep) for keep in keeps} - {0}))

    @property
    def choosing(self) -> Faces:
        return self.turn.throw if self.turn and not self.turn.kept else ()

    @property
    def preselected(self) -> Faces:
        return best_keep(self.choosing, self.rules)[0]

    def keeps(self, count: int, lying: Faces = ()) -> list[Faces]:
        best_first = legal_keeps(self.choosing, self.rules)
        return [keep for keep in best_first if self._left_after(keep) == count][:1]

    @property
    def par(self) -> int:
        if self.over or self.roll_off is not None or self.seat(self.queue[0]).score:
            return 0
        return self.rules.on_board

    @property
    def phase(self) -> str:
        return "roll-off" if self.roll_off is not None else "last turn" if self.closing and self.queue else ""

    @classmethod
    def _score(cls, faces: Faces, rules: BonesRules) -> Score:
        check_count(faces, range(1, cls.dice.count + 1))
        return best_keep(faces, rules)[1]

    def _begin(self) -> Self:
        return replace(self, roll_off=()) if self.rules.roll_off and len(self.seats) > 1 else self

    def _left_after(self, keep: Faces) -> int:
        assert self.turn
        return len(self.turn.throw) - len(keep) or (self.dice.count if self.rules.hot_dice else 0)

    def _throw(self, faces: Faces) -> Self:
        if not self.counts:
            raise IllegalMove("no dice are left to throw: bank")
        check_count(faces, self.counts)
        if self.roll_off is not None:
            return self._roll(Score(int(faces[0]), "roll-off"), faces)
        turn = Turn(faces)
        if self.turn:
            kept = self.turn.kept or self.keeps(len(faces))[0]
            points = self.turn.earlier_points + legal_keeps(self.turn.throw, self.rules)[kept].points
            turn = Turn(faces, points, self.turn.aside + kept if len(faces) < self.dice.count else ())
        best, score = best_keep(faces, self.rules)
        if len(best) == len(faces) and self.rules.hot_dice:
            score = replace(score, cue=Cue.HOT_DICE)
        game = replace(self, turn=turn, stranded=False)._scored(score, faces + turn.aside)
        if not best:
            return game._end_turn()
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
        score = legal_keeps(self.turn.throw, self.rules).get(kept)
        if score is None:
            raise IllegalMove(f"cannot keep {' '.join(faces)}: every kept die must score")
        game = replace(self, turn=replace(self.turn, kept=kept))._scored(score, self._hand)
        return game if game.counts else game._check_stranded()

    def _bank(self) -> Self:
        if self.turn is None:
            if self.stranded:
                return replace(self, stranded=False)
            raise IllegalMove("there is nothing to bank: throw first")
        points = self._bankable
        if points < self.par:
            if not self._left_after(best_keep(self.turn.throw, self.rules)[0]):
                return replace(self._check_stranded(), stranded=False)
            raise IllegalMove(f"{self.par} is needed to get on board, and {points} is too little")
        side = self.queue[0]
        game = self._add(side, points)._scored(Score(points, "bank", Cue.BANK), self._hand)
        if self.closing or game.seat(side).score < self.rules.target:
            return game._end_turn()
        return replace(
            game, closing=True, queue=self.queue if self.rules.final_round else (side,)
        )._end_turn()

    def _pass(self) -> Self:
        if self.roll_off is not None:
            return self._roll(Score(0, "pass"), ())
        return replace(self, stranded=False)._scored(Score(0, "pass"), self._hand)._end_turn()

    @property
    def _hand(self) -> Faces:
        return self.turn.throw + self.turn.aside if self.turn else ()

    @property
    def _bankable(self) -> int:
        assert self.turn
        return self.turn.earlier_points + best_keep(self.turn.throw, self.rules)[1].points

    def _check_stranded(self) -> Self:
        if self._bankable >= self.par:
            return self
        game = self._scored(Score(0, "no dice left, and not on board", Cue.BUST), self._hand)
        return replace(game, stranded=True)._end_turn()

    def _end_turn(self) -> Self:
        side, *others = self.queue
        members = self.seat(side).members
        game = self._with_seat(side, members=members[1:] + members[:1])
        return replace(
            game, turn=None, queue=tuple(others) if self.closing else self._after(side)
        )._carry_on()

    def _roll(self, score: Score, faces: Faces) -> Self:
        rolls = (*(self.roll_off or ()), (self.queue[0], score.points))
        return replace(self._scored(score, faces), roll_off=rolls, queue=self.queue[1:])._carry_on()

    def _carry_on(self) -> Self:
        if self.roll_off is not None and len(self.queue) + len(self.roll_off) == 1:
            starter = (self.queue or tuple(dict(self.roll_off)))[0]
            return replace(self, roll_off=None, queue=self._from(starter))._telling(f"{starter} starts")
        if self.queue:
            return self
        if self.roll_off is not None:
            return replace(self, roll_off=(), queue=leaders(dict(self.roll_off)))._carry_on()
        return replace(self, winners=leaders(self.scores))

    def _seated(self, name: str) -> Self:
        if self.closing or self.roll_off is not None:
            return replace(self, queue=(*self.queue, name))
        return replace(self, queue=self._from(self.queue[0]))

    def _unseated(self, name: str, before: Self) -> Self:
        rolls = self.roll_off and tuple(roll for roll in self.roll_off if roll[0] != name)
        return replace(self, roll_off=rolls, turn=None if name == before.queue[0] else self.turn)._carry_on()
