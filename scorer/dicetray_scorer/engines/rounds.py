"""What games played in rounds have in common, and those of them that are played for chips."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from dicetray_scorer.errors import IllegalMove
from dicetray_scorer.game import Game
from dicetray_scorer.seats import Renaming, leaders, omit, rekeyed


@dataclass(frozen=True, kw_only=True)
class RoundGame(Game):
    """`queue` holds those who have yet to play in this round."""

    round: int = 1
    starter: str = ""
    starter_left: bool = False
    """Whoever began this round is gone, and `starter` is the seat after theirs."""
    results: tuple[tuple[str, int], ...] = ()
    """Who has played in this round, with the points that they made."""

    @abstractmethod
    def _settle(self) -> Self:
        """Everyone has played: on to the next round, or the end."""

    def _begin(self) -> Self:
        return replace(self, starter=self.queue[0])

    def _end_turn(self, points: int) -> Self:
        game = replace(self, results=(*self.results, (self.queue[0], points)), queue=self.queue[1:])
        return game if game.queue else game._settle()

    @property
    def _next_order(self) -> tuple[str, ...]:
        """Every seat, beginning one on from whoever began this round."""
        return self._from(self.starter) if self.starter_left else self._after(self.starter)

    def _new_round(self, starter: str, among: Iterable[str]) -> Self:
        among = set(among)
        queue = tuple(name for name in self._from(starter) if name in among)
        return replace(
            self, round=self.round + 1, starter=starter, starter_left=False, queue=queue, results=()
        )

    def _unseated(self, name: str, before: Self) -> Self:
        game = replace(self, results=tuple(result for result in self.results if result[0] != name))
        if name == self.starter:
            had_turn = self.starter_left or before.queue[0] != name
            successor = before._after(name)[0] if had_turn or not self.queue else self.queue[0]
            game = replace(game, starter=successor, starter_left=had_turn)
        return game._advance()

    def _renamed(self, called: Renaming) -> Self:
        game = super()._renamed(called)
        return replace(game, starter=called(self.starter), results=rekeyed(self.results, called))

    def _with_new_length(self, before: Self) -> Self:
        if before.round > before.rules.rounds:
            raise IllegalMove("the last round has been played")
        if self.round > self.rules.rounds:
            raise IllegalMove(f"this is round {self.round} already, so there must be at least that many")
        return self

    def _advance(self) -> Self:
        return self if self.queue else self._settle()


@dataclass(frozen=True, kw_only=True)
class ChipGame(RoundGame):
    """Scores are chips, and whoever has none after a round is out."""

    fewest_players = 2

    pot: int = 0
    newcomers: tuple[str, ...] = ()
    """They joined during this round, and play from the next."""

    @property
    def status(self) -> dict[str, int]:
        return {"round": self.round, "pot": self.pot}

    @property
    def _in_round(self) -> tuple[str, ...]:
        playing = {*self.queue, *dict(self.results)}
        return tuple(name for name in self.scores if name in playing)

    @property
    def _round_begun(self) -> bool:
        return bool(self.results) or self.in_turn

    def _begin(self) -> Self:
        seats = tuple(replace(seat, score=self.rules.chips) for seat in self.seats)
        return replace(super()._begin(), seats=seats)

    def _pay(self, names: Iterable[str], chips: int) -> Self:
        """Each pays into the pot, or as much as they have."""
        game = self
        for name in names:
            paid = min(chips, game.seat(name).score)
            game = replace(game._add(name, -paid), pot=game.pot + paid)
        return game

    def _take_pot(self, name: str) -> Self:
        return replace(self._add(name, self.pot), pot=0)._with_news(f"{name} takes the pot of {self.pot}")

    def _next_round(self, last_round: int | None = None) -> Self:
        game = self
        for name in self.newcomers:
            game = game._with_seat(name, score=self._fewest_chips())
        still_in = [name for name in game._next_order if game.seat(name).score]
        if len(still_in) <= 1 or self.round == last_round:
            finalists = self._in_round or self.newcomers
            return replace(self, winners=leaders({name: self.seat(name).score for name in finalists}))
        return replace(game, newcomers=())._new_round(still_in[0], still_in)

    def _fewest_chips(self) -> int:
        return min((chips for name in self._in_round if (chips := self.seat(name).score)), default=1)

    def _seated(self, name: str) -> Self:
        game = self._with_seat(name, score=self._fewest_chips())
        if self._round_begun:
            return replace(game, newcomers=(*self.newcomers, name))
        return replace(game, queue=tuple(seat for seat in game._from(self.queue[0]) if game.seat(seat).score))

    def _unseated(self, name: str, before: Self) -> Self:
        return RoundGame._unseated(replace(self, newcomers=omit(self.newcomers, name)), name, before)

    def _renamed(self, called: Renaming) -> Self:
        return replace(super()._renamed(called), newcomers=tuple(map(called, self.newcomers)))

    def _advance(self) -> Self:
        remaining = self._in_round + self.newcomers
        return replace(self, winners=remaining) if len(remaining) == 1 else super()._advance()
