"""Games that are played in rounds, for points. Each round starts one seat further on."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from dicetray_messages import Message, joined, plural, say
from dicetray_scorer.errors import IllegalMove, listed
from dicetray_scorer.game import DIE_PICKS_STARTER, ROUND, Game
from dicetray_scorer.options import Number, Option
from dicetray_scorer.outcome import Effect, Result
from dicetray_scorer.seats import Renaming, leaders
from dicetray_scorer.turn import Turn

MOST_CATCH_UP = 1000
ROUNDS = Number("rounds", 5, say("how many are played"), least=1)
TIES = ("best hand", "sudden death", "shared")


@dataclass(frozen=True, kw_only=True)
class RoundGame(Game):
    """`queue` holds those who have yet to play in this round."""

    format_settings: ClassVar[tuple[Option, ...]] = (ROUNDS,)

    round: int = 1
    starter: str = ""
    starter_left: bool = False
    """Whoever began this round is gone, and `starter` is the seat after theirs."""
    results: tuple[tuple[str, Result], ...] = ()
    """Who has played in this round, and what they made."""

    @classmethod
    def _explain_start(cls, rules: Any, equipment: str = "") -> Message:
        dice = cls.dice.in_words
        if "chips" in rules:
            length = plural(
                "{dice}, and {count} chip each.", "{dice}, and {count} chips each.", rules.chips, dice=dice
            )
        else:
            length = plural(
                "{dice}, and {count} round.", "{dice}, and {count} rounds.", rules.rounds, dice=dice
            )
        start = DIE_PICKS_STARTER if rules.roll_off else ""
        return joined(" ", [length, start, say("The lead moves a seat on each round."), cls.about])

    @property
    def status(self) -> dict[str, int]:
        return {} if self.rolling_off else {ROUND: self.round}

    @property
    def ranks(self) -> dict[str, tuple[int, ...]]:
        """Of this round's hands that can win it."""
        return {name: each.rank for name, each in self.results if each.effect is not Effect.CANNOT_WIN}

    @abstractmethod
    def _settle(self) -> Self:
        """Everyone has played: on to the next round, or the end."""

    def _opened(self) -> Self:
        return replace(self, starter=self.queue[0])

    def _ended(self, turn: Turn) -> Self:
        assert turn.result
        game = replace(self, results=(*self.results, (self.queue[0], turn.result)), queue=self.queue[1:])
        return game if game.queue else game._settle()

    def _carry_on(self) -> Self:
        return self if self.queue else self._settle()

    def _points_of(self, best: bool) -> int | None:
        """Of the best or the worst hand so far, if more points are all that it takes to beat that."""
        points = [each.score.points for _, each in self.results]
        is_plain = (
            all(each.rank == (0, each.score.points) for _, each in self.results) and not self.rules.ranks
        )
        return (max if best else min)(points) if points and is_plain and not self.over else None

    @property
    def _next_order(self) -> tuple[str, ...]:
        """Every seat, beginning one on from whoever began this round."""
        return self._from(self.starter) if self.starter_left else self._after(self.starter)

    def _new_round(self, among: Iterable[str], starter: str = "") -> Self:
        among, starter = set(among), starter or self._next_order[0]
        queue = tuple(name for name in self._from(starter) if name in among)
        return replace(
            self, round=self.round + 1, starter=starter, starter_left=False, queue=queue, results=()
        )

    def _won_by(self, winners: tuple[str, ...]) -> Self:
        """Each scores a point for the round."""
        game = self._with_news(
            plural(
                "{players} wins the round.", "{players} win the round.", len(winners), players=listed(winners)
            )
            if winners
            else say("Nobody wins the round.")
        )
        for name in winners:
            game = game._add(name, 1)
        if self.round < self.rules.rounds:
            return game._new_round(self.scores)
        return replace(game, winners=leaders(game.scores))

    def _seated(self, name: str) -> Self:
        return replace(self, queue=(*self.queue, name))

    def _unseated(self, name: str, before: Self) -> Self:
        game = replace(self, results=tuple(result for result in self.results if result[0] != name))
        if name == self.starter:
            had_turn = self.starter_left or before.queue[0] != name or before._round_has_turned
            successor = before._after(name)[0] if had_turn or not self.queue else self.queue[0]
            game = replace(game, starter=successor, starter_left=had_turn)
        return game._carry_on()

    @property
    def _round_has_turned(self) -> bool:
        """Whoever began the round has finished a turn in it, and is up again."""
        return False

    def _renamed(self, called: Renaming) -> Self:
        results = tuple((called(name), result) for name, result in self.results)
        return replace(super()._renamed(called), starter=called(self.starter), results=results)

    def _with_new_length(self, before: Self) -> Self:
        if before.round > before.rules.rounds:
            raise IllegalMove(say("the last round has been played"))
        if self.round > self.rules.rounds:
            raise IllegalMove(
                say("this is round {round} already, so there must be at least that many", round=self.round)
            )
        return self


@dataclass(frozen=True, kw_only=True)
class Totals(RoundGame):
    """The points of all the rounds are added up."""

    ties: ClassVar[str] = "shared"

    @classmethod
    def _explain_match(cls, rules: Any) -> Message:
        ties = {
            "best hand": say("A tie goes to the better single hand, and after that to sudden death."),
            "sudden death": say("A tie goes to sudden death."),
            "shared": say("Those who tie share the win."),
        }
        winner = say("The lowest total wins.") if cls.lowest_wins else say("The top total wins.")
        return joined(" ", [winner, ties[cls.ties]])

    @property
    def phase(self) -> str:
        return super().phase or (say("sudden death") if self.sudden_death else "")

    @property
    def low_score_wins(self) -> bool:
        return self.lowest_wins

    @property
    def sudden_death(self) -> bool:
        return bool(self.round > self.rules.rounds)

    def _ended(self, turn: Turn) -> Self:
        game, side, points = self, self.queue[0], turn.made_points
        if not self.sudden_death:
            best = self.figure("best", side) if self.figure("played", side) else points
            game = game._with_figure("best", side, max(best, points, key=self.rules.rank))
            game = game._with_figure("played", side, 1)._add(side, points)
        return RoundGame._ended(game, turn)

    def _settle(self) -> Self:
        if self.round < self.rules.rounds:
            return self._new_round(self.scores)
        tied = level = leaders({name: self.rules.rank(score) for name, score in self.scores.items()})
        if self.sudden_death:
            tied = leaders({name: result.rank for name, result in self.results})
        elif self.ties == "best hand":
            tied = leaders({name: self.rules.rank(self.figure("best", name)) for name in level})
        if len(tied) > 1 and self.ties != "shared":
            return self._with_news(say("{players} tie: sudden death.", players=listed(tied)))._new_round(tied)
        game = replace(self, winners=tied)
        if self.sudden_death:
            return game._with_news(say("{player} wins the sudden death.", player=tied[0]))
        if len(level) > len(tied):
            parts = {"players": listed(level), "player": tied[0], "points": self.figure("best", tied[0])}
            return game._with_news(
                say("{players} tie, and {player} had the best hand, of {points}.", **parts)
            )
        return game

    def _seated(self, name: str) -> Self:
        if self.sudden_death or self.round > MOST_CATCH_UP:
            raise IllegalMove(say("it is too late to join this game"))
        return replace(self, queue=self.queue + (name,) * self.round)

    def _carry_on(self) -> Self:
        remaining = self.queue + tuple(dict(self.results))
        if self.sudden_death and len(remaining) == 1:
            return replace(self, turn=None, winners=remaining)
        return super()._carry_on()


@dataclass(frozen=True, kw_only=True)
class BestHand(RoundGame):
    """The best hand of each round scores a point."""

    par_is_for = say("To match the best")

    @classmethod
    def _explain_match(cls, rules: Any) -> Message:
        point = say("The best hand of a round scores a point, as does any that ties with it.")
        if cls.lowest_wins:
            point = say("The lowest hand of a round scores a point, as does any that ties with it.")
        return joined(" ", [point, say("The most points win.")])

    @property
    def par(self) -> int:
        return (self._points_of(best=True) or 0) if self.has_choices else 0

    def _settle(self) -> Self:
        return self._won_by(leaders(self.ranks) if self.ranks else ())


@dataclass(frozen=True, kw_only=True)
class RoundRace(RoundGame):
    """In each round the turns go on until someone has made enough, which scores a point."""

    par_is_for = say("To win the round")
    format_settings = (ROUNDS, Number("round_target", 21, say("the points that win a round"), least=1))

    @classmethod
    def _explain_match(cls, rules: Any) -> Message:
        points = rules.round_target
        return say(
            "The first to have {points} in a round wins it at once. The most rounds win.", points=points
        )

    @property
    def enough(self) -> int:
        return int(self.rules.round_target) - self.figure("tally", self.queue[0])

    @property
    def par(self) -> int:
        return 0 if self.over or self.rolling_off else self.enough

    @property
    def _round_has_turned(self) -> bool:
        return bool(self.results)

    def _ended(self, turn: Turn) -> Self:
        assert turn.result
        side = self.queue[0]
        if turn.made_points >= self.enough:
            return replace(self, figures=())._won_by((side,))
        tally = self.figure("tally", side) + turn.made_points
        news = say("{player} has {points} in this round.", player=side, points=tally)
        game = self._with_figure("tally", side, tally)._with_news(news)
        return replace(game, queue=self._after(side), results=((side, turn.result),))

    def _seated(self, name: str) -> Self:
        return Game._seated(self, name)

    def _settle(self) -> Self:
        return self
