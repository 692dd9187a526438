"""Hands compared in rounds. There is a class for each way of settling a round."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from dicetray_scorer.combinations import Effect
from dicetray_scorer.dice import NUMBER_WORDS
from dicetray_scorer.engines.hand_rules import HandRules
from dicetray_scorer.engines.keeping import KeepingGame
from dicetray_scorer.engines.rounds import ChipGame, RoundGame
from dicetray_scorer.errors import IllegalMove, counted, listed
from dicetray_scorer.moves import Faces
from dicetray_scorer.outcome import Score
from dicetray_scorer.seats import Renaming, leaders, omit, rekeyed

__all__ = ["BestTakesPot", "Effect", "HandRules", "Hands", "LowestPays", "MostPoints", "PayThePot"]

MOST_CATCH_UP = 1000


@dataclass(frozen=True, kw_only=True)
class Hands(KeepingGame, RoundGame):
    effects: ClassVar[tuple[Effect, ...]] = ()
    """The effects that a hand may have in this kind of round."""
    _ending_verb = "stand"

    rules: HandRules

    @classmethod
    def explain(cls, rules: HandRules) -> str:
        each = (
            f"{counted(rules.chips, 'chip')} each"
            if issubclass(cls, ChipGame)
            else counted(rules.rounds, "round")
        )
        again = (
            "one more time"
            if rules.throws == 2
            else f"again, for {NUMBER_WORDS[rules.throws]} throws at most"
        )
        turn = f"Throw, then either stand or throw any of the dice {again}."
        if rules.keep_order:
            turn += f" Dice are kept in the order {listed(rules.keep_order)}, and others only after those."
        paragraphs = [
            f"{cls.dice.in_words}, and {each}. The lead moves a seat on each round. {cls.about}".strip(),
            turn if rules.throws > 1 else "A turn is one throw.",
            rules.explain_hands(),
            cls._explain_rounds(rules),
        ]
        if cls.dice.kind == "moguls":
            paragraphs.append(f"Virtual dice are assumed to have the sides {', '.join(rules.faces)}.")
        return "\n".join(paragraphs)

    @classmethod
    @abstractmethod
    def _explain_rounds(cls, rules: HandRules) -> str: ...

    @abstractmethod
    def _stood(self, score: Score, effect: Effect | None) -> Self:
        """The player's hand is final."""

    @property
    def turn_points(self) -> int:
        return self.rules.score(self.hand).points if self.hand else 0

    @classmethod
    def _score(cls, faces: Faces, rules: HandRules) -> Score:
        return rules.score(faces)

    def _may_keep(self, faces: Faces) -> bool:
        return self.rules.may_keep(faces)

    def _throw(self, faces: Faces) -> Self:
        game = self._with_throw(faces)
        score, effect = self.rules.score(game.hand), self.rules.effect(game.hand)
        if not game.throws_left or effect is Effect.WINS_ROUND:
            return game._bank()
        if effect is Effect.LOSES_ROUND:  # It has not lost yet, since the dice may be thrown again.
            score = Score(score.points, self.rules.sum_in_words(game.hand))
        return game._scored(score, game.hand)

    def _keep(self, faces: Faces) -> Self:
        if self.rules.throws == 1:
            raise IllegalMove(f"no dice are kept in {self.name}")
        if self.kept is not None:
            raise IllegalMove("the dice are kept already: throw or stand")
        game = super()._keep(faces)
        if len(faces) == self.dice.count:
            raise IllegalMove(f"to keep all {NUMBER_WORDS[len(faces)]}, stand")
        if not self._may_keep(faces):
            order = listed(self.rules.keep_order)
            raise IllegalMove(f"cannot keep {' '.join(faces)}: {order} come first, in that order")
        return game

    def _bank(self) -> Self:
        if not self.hand:
            if self.rules.throws == 1:
                return super()._bank()
            raise IllegalMove("there is no hand to stand on: throw first")
        score = self.rules.score(self.hand)
        return self._without_hand()._scored(score, self.hand)._stood(score, self.rules.effect(self.hand))


@dataclass(frozen=True, kw_only=True)
class LowestPays(Hands, ChipGame):
    effects = (Effect.WINS_ROUND, Effect.LOSES_ROUND)

    @classmethod
    def _explain_rounds(cls, rules: HandRules) -> str:
        return (
            "The worst hand of the round costs a chip, as does tying with it. A hand that wins the round "
            "stops it at once, and costs all the others a chip. Finishing on one that loses the round stops "
            "it at your own expense. Outlast the others to win."
        )

    @property
    def par(self) -> int:
        return min(points for _, points in self.results) + 1 if self.results and not self.over else 0

    def _stood(self, score: Score, effect: Effect | None) -> Self:
        if effect is Effect.WINS_ROUND:
            return self._charge(omit(self._in_round, self.queue[0]))
        if effect is Effect.LOSES_ROUND:
            return self._charge(self.queue[:1])
        return self._end_turn(score.points)

    def _settle(self) -> Self:
        if len(self.results) < 2:
            return self._next_round()  # The others left.
        worst = min(points for _, points in self.results)
        return self._charge(tuple(name for name, points in self.results if points == worst))

    def _charge(self, names: tuple[str, ...]) -> Self:
        paid = self._pay(names, 1)
        if not names or not any(paid.seat(name).score for name in self._in_round):
            return self._with_news("Nobody pays")._next_round()
        return paid._with_news(f"{listed(names)} {'pays' if len(names) == 1 else 'pay'}")._next_round()


@dataclass(frozen=True, kw_only=True)
class MostPoints(Hands):
    best_throws: tuple[tuple[str, int], ...] = ()

    @classmethod
    def _explain_rounds(cls, rules: HandRules) -> str:
        return "The top total wins. A tie goes to the better single hand, and after that to sudden death."

    @property
    def status(self) -> dict[str, int]:
        return {"round": self.round}

    @property
    def phase(self) -> str:
        return "sudden death" if self._sudden_death else ""

    @property
    def _sudden_death(self) -> bool:
        return self.round > self.rules.rounds

    def _stood(self, score: Score, effect: Effect | None) -> Self:
        game, player = self, self.queue[0]
        if not self._sudden_death:
            best = dict(self.best_throws)
            best[player] = max(score.points, best.get(player, 0))
            game = replace(game._add(player, score.points), best_throws=tuple(best.items()))
        return game._end_turn(score.points)

    def _settle(self) -> Self:
        if self.round < self.rules.rounds:
            return self._new_round(self._next_order[0], self.scores)
        level, best = leaders(self.scores), dict(self.best_throws)
        tied = leaders(dict(self.results) if self._sudden_death else {name: best[name] for name in level})
        if len(tied) > 1:
            return self._with_news(f"{listed(tied)} tie: sudden death")._new_round(self._next_order[0], tied)
        game = replace(self, winners=tied)
        if self._sudden_death:
            return game._with_news(f"{tied[0]} wins the sudden death")
        if len(level) > 1:
            return game._with_news(
                f"{listed(level)} tie, and {tied[0]} had the best hand, of {best[tied[0]]}"
            )
        return game

    def _renamed(self, called: Renaming) -> Self:
        return replace(super()._renamed(called), best_throws=rekeyed(self.best_throws, called))

    def _seated(self, name: str) -> Self:
        if self._sudden_death or self.round > MOST_CATCH_UP:
            raise IllegalMove("it is too late to join this game")
        return replace(self, queue=self.queue + (name,) * self.round)

    def _advance(self) -> Self:
        remaining = self.queue + tuple(dict(self.results))
        if self._sudden_death and len(remaining) == 1:
            return replace(self._without_hand(), winners=remaining)
        best_throws = tuple(best for best in self.best_throws if best[0] in self.scores)
        return RoundGame._advance(replace(self, best_throws=best_throws))


@dataclass(frozen=True, kw_only=True)
class BestTakesPot(Hands, ChipGame):
    effects = (Effect.DOUBLE_STAKE,)

    staked_round: int = 0
    doublers: tuple[str, ...] = ()
    """Whose hand would win a second stake, in the round that was last staked."""

    @classmethod
    def _explain_rounds(cls, rules: HandRules) -> str:
        return (
            f"A round costs each player a stake of {rules.stake}. The pot goes to the best hand, or stays "
            "if that is shared. Running out of chips puts you out. "
            f"The richest after {counted(rules.rounds, 'round')} wins."
        )

    @property
    def par(self) -> int:
        chasing = self.results and self.has_choices and not self.over
        return max(points for _, points in self.results) + 1 if chasing else 0

    @property
    def _round_begun(self) -> bool:
        return self.staked_round == self.round

    def _with_throw(self, faces: Faces) -> Self:
        game = super()._with_throw(faces)
        if self._round_begun:
            return game
        return replace(game._pay(self.queue, self.rules.stake), staked_round=self.round, doublers=())

    def _stood(self, score: Score, effect: Effect | None) -> Self:
        game = replace(self, doublers=(*self.doublers, self.queue[0])) if effect else self
        return game._end_turn(score.points)

    def _renamed(self, called: Renaming) -> Self:
        return replace(super()._renamed(called), doublers=tuple(map(called, self.doublers)))

    def _settle(self) -> Self:
        best = leaders(dict(self.results)) if self.results else ()
        if len(best) != 1:
            return self._with_news("The pot stays")._next_round(self.rules.rounds)
        game = (
            self._pay(omit(self._in_round, best[0]), self.rules.stake) if best[0] in self.doublers else self
        )
        return game._take_pot(best[0])._next_round(self.rules.rounds)


@dataclass(frozen=True, kw_only=True)
class PayThePot(Hands, ChipGame):
    """A hand's points are the chips that it costs."""

    effects = (Effect.TAKES_POT,)
    low_is_good = True

    @classmethod
    def _explain_rounds(cls, rules: HandRules) -> str:
        return (
            "A hand's points are the chips that it pays into the pot. Running out of chips puts you out. "
            f"The richest after {counted(rules.rounds, 'round')} wins."
        )

    def _stood(self, score: Score, effect: Effect | None) -> Self:
        player = self.queue[0]
        game = self._take_pot(player) if effect else self._pay([player], score.points)
        if game.seat(player).score:
            return game._end_turn(score.points)
        return replace(game, queue=game.queue[1:])._with_news(f"{player} is out")._advance()

    def _settle(self) -> Self:
        return self._next_round(self.rules.rounds)
