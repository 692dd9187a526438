"""Games that are played in rounds, for chips. There is a class for each way of settling a round."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

from dicetray_messages import Message, joined, plural, say
from dicetray_scorer.errors import listed
from dicetray_scorer.formats.rounds import RoundGame
from dicetray_scorer.game import POT
from dicetray_scorer.moves import Choice, Throw
from dicetray_scorer.options import Number
from dicetray_scorer.outcome import Effect
from dicetray_scorer.seats import leaders, omit
from dicetray_scorer.turn import Turn

CHIPS = Number("chips", 10, say("each player's chips at the start"), least=1)
_MOST_ROUNDS = Number("rounds", 10, say("the most rounds played"), least=1)


@dataclass(frozen=True, kw_only=True)
class ChipGame(RoundGame):
    """Scores are chips, and whoever has none after a round is out."""

    fewest_players = 2
    has_teams = False

    pot: int = 0

    @property
    def status(self) -> dict[str, int]:
        return super().status | {POT: self.pot}

    @property
    def newcomers(self) -> tuple[str, ...]:
        """They joined during this round, and play from the next."""
        return tuple(name for name in self.scores if self.figure("new", name))

    @property
    def _in_round(self) -> tuple[str, ...]:
        playing = {*self.queue, *dict(self.results)}
        return tuple(name for name in self.scores if name in playing)

    @property
    def _round_begun(self) -> bool:
        return bool(self.results) or self.in_turn

    def _pay(self, names: Iterable[str], chips: int) -> Self:
        """Each pays into the pot, or as much as they have."""
        game = self
        for name in names:
            paid = min(chips, game.seat(name).score)
            game = replace(game._add(name, -paid), pot=game.pot + paid)
        return game

    def _take_pot(self, name: str) -> Self:
        news = say("{player} takes the pot of {chips}.", player=name, chips=self.pot)
        return replace(self._add(name, self.pot), pot=0)._with_news(news)

    def _settle(self) -> Self:
        game = self
        for name in self.newcomers:
            game = game._with_seat(name, score=self._fewest_chips())
        still_in = [name for name in game._next_order if game.seat(name).score]
        if len(still_in) <= 1 or ("rounds" in self.rules and self.round == self.rules.rounds):
            finalists = self._in_round or self.newcomers
            return replace(self, winners=leaders({name: self.seat(name).score for name in finalists}))
        return replace(game, figures=())._new_round(still_in, still_in[0])

    def _fewest_chips(self) -> int:
        return min((chips for name in self._in_round if (chips := self.seat(name).score)), default=1)

    def _seated(self, name: str) -> Self:
        game = self._with_seat(name, score=self._fewest_chips())
        if self._round_begun:
            return game._with_figure("new", name, 1)
        return replace(game, queue=tuple(seat for seat in game._from(self.queue[0]) if game.seat(seat).score))

    def _carry_on(self) -> Self:
        remaining = self._in_round + self.newcomers
        return replace(self, winners=remaining) if len(remaining) == 1 else super()._carry_on()


@dataclass(frozen=True, kw_only=True)
class LowestPays(ChipGame):
    format_settings = (CHIPS,)

    @classmethod
    def _explain_match(cls, rules: Any) -> Message:
        effects = {each.effect for each in rules.combinations}
        stops = {
            Effect.WINS_ROUND: say(
                "A hand that wins the round stops it at once, and costs all the others a chip."
            ),
            Effect.LOSES_ROUND: say("Finishing on one that loses the round stops it at your own expense."),
        }
        worst = say("The worst hand of the round costs a chip, as does tying with it.")
        special = (stops[each] for each in stops if each in effects)
        return joined(" ", [worst, *special, say("Outlast the others to win.")])

    @property
    def par(self) -> int:
        return 0 if (worst := self._points_of(best=False)) is None else worst + 1

    def _ended(self, turn: Turn) -> Self:
        if turn.effect is Effect.WINS_ROUND:
            return self._charge(omit(self._in_round, self.queue[0]))
        return self._charge(self.queue[:1]) if turn.effect is Effect.LOSES_ROUND else super()._ended(turn)

    def _settle(self) -> Self:
        if len(self.results) < 2:
            return super()._settle()  # The others left.
        return self._charge(
            tuple(name for name, rank in self.ranks.items() if rank == min(self.ranks.values()))
        )

    def _charge(self, names: tuple[str, ...]) -> Self:
        paid = self._pay(names, 1)
        if not names or not any(paid.seat(name).score for name in self._in_round):
            return ChipGame._settle(self._with_news(say("Nobody pays.")))
        news = plural("{players} pays.", "{players} pay.", len(names), players=listed(names))
        return ChipGame._settle(paid._with_news(news))


@dataclass(frozen=True, kw_only=True)
class BestTakesPot(ChipGame):
    format_settings = (
        _MOST_ROUNDS,
        CHIPS,
        Number("stake", 1, say("what each puts in the pot for a round"), least=1),
    )

    par_is_for = say("To lead")

    staked_round: int = 0

    @classmethod
    def _explain_match(cls, rules: Any) -> Message:
        stake = say("A round costs each player a stake of {chips}.", chips=rules.stake)
        pot = say("The pot goes to the best hand, or stays if that is shared.")
        return joined(" ", [stake, pot, _explain_ending(rules.rounds)])

    @property
    def par(self) -> int:
        return 0 if (best := self._points_of(best=True)) is None or not self.has_choices else best + 1

    @property
    def _round_begun(self) -> bool:
        return self.staked_round == self.round

    def _take(self, move: Throw | Choice) -> Self:
        if self._round_begun:
            return super()._take(move)
        return ChipGame._take(replace(self._pay(self.queue, self.rules.stake), staked_round=self.round), move)

    def _settle(self) -> Self:
        best = leaders(self.ranks) if self.ranks else ()
        if len(best) != 1:
            return ChipGame._settle(self._with_news(say("The pot stays.")))
        doubles = dict(self.results)[best[0]].effect is Effect.DOUBLE_STAKE
        game = self._pay(omit(self._in_round, best[0]), self.rules.stake) if doubles else self
        return ChipGame._settle(game._take_pot(best[0]))


@dataclass(frozen=True, kw_only=True)
class PayThePot(ChipGame):
    """A hand's points are the chips that it costs."""

    format_settings = (_MOST_ROUNDS, CHIPS)
    low_is_good = True

    @classmethod
    def _explain_match(cls, rules: Any) -> Message:
        cost = say("A hand's points are the chips that it pays into the pot.")
        return joined(" ", [cost, _explain_ending(rules.rounds)])

    def _ended(self, turn: Turn) -> Self:
        player = self.queue[0]
        game = self._take_pot(player) if turn.effect else self._pay([player], turn.made_points)
        if game.seat(player).score:
            return ChipGame._ended(game, turn)
        game = game._with_news(say("{player} is out.", player=player))
        return replace(game, queue=game.queue[1:])._carry_on()


def _explain_ending(rounds: int) -> Message:
    return plural(
        "Running out of chips puts you out. The richest after {count} round wins.",
        "Running out of chips puts you out. The richest after {count} rounds wins.",
        rounds,
    )
