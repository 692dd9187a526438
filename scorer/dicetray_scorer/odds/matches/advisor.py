"""Advice for any game: its format says what each result of the turn is worth, and the tree does the rest."""

from dataclasses import replace
from typing import Any

import numpy as np

from dicetray_messages import say
from dicetray_scorer.errors import ScorerError
from dicetray_scorer.formats.chips import BestTakesPot, LowestPays, PayThePot
from dicetray_scorer.formats.rounds import BestHand, Totals
from dicetray_scorer.game import Game
from dicetray_scorer.moves import Bank, Fill, Keep, Move, Throw
from dicetray_scorer.odds.advice import Advice, Chances, Measure, Option
from dicetray_scorer.odds.arrays import Array
from dicetray_scorer.odds.matches import outlook, rounds
from dicetray_scorer.odds.matches.outlook import TotalsOutlook, ranking_in
from dicetray_scorer.odds.rerolls import with_tie_break
from dicetray_scorer.odds.tree import Tree
from dicetray_scorer.outcome import Effect
from dicetray_scorer.rules import Rules

_EASY_STANDS, _MEDIUM_STANDS = 0.2, 0.5
"""Each stands on a hand that beats this share of single throws."""


class Advisor:
    """A family with a faster solver overrides it. `solution` is what `unsolved` gave, once that is solved."""

    def tabulate(self, game: Game) -> None:
        """Do now what the first hint would have to, which takes up to a few seconds."""
        if game.has_choices and not game.over:
            final_worths(replace(game, roll_off=None))

    def gains_by_solving(self, game: Game) -> bool:
        return False

    def unsolved(self, rules: Rules) -> Any:
        """A `ScorerError` says why there can be no solution."""
        raise ScorerError(say("there is nothing to solve in {game}", game=rules.game_name))

    def advise(self, game: Game, solution: Any) -> Advice | None:
        """It looks at this round alone. Of options that are equally good there, better hands come first."""
        ways_on = len(game.moves()) + (0 if game.choosing else len(game.counts))
        if not game.has_choices or not (ways_on > 1 or game.offers):
            return None
        hands, (worths, measure) = ranking_in(game), final_worths(game)
        preferred = [
            replace(each, worth=float(with_tie_break(np.array(each.worth)))) if each.move == Bank() else each
            for each in _options(game, hands.tree, hands.tie_broken(worths[:, None]))
        ]
        advice = Advice.ranking(preferred, measure)
        advice = advice.ranked_again(_options(game, hands.tree, worths), measure, exact=hands.tree.exact)
        has_rivals = len(game.seats) > 1
        winning = TotalsOutlook(game).for_the_win() if isinstance(game, Totals) and has_rivals else None
        if winning is None:
            return advice
        return advice.outranked_by(_options(game, hands.tree, winning), Measure.WIN, exact=False)

    def win_chances(self, game: Game, solution: Any) -> Chances:
        return outlook.win_chances(game)

    def ranked_offers(self, game: Game) -> list[Fill]:
        return [offer.move for offer in game.offers]

    def easy_move(self, game: Game) -> Move:
        """Throw as many dice again as the rules allow, but only after a very poor hand."""
        if _share_beaten(game) >= _EASY_STANDS:
            return Bank()
        return max(reversed(self._own_options(game)), key=lambda option: option.throws).move

    def medium_move(self, game: Game) -> Move:
        """Stand on a hand above the average, or else play for the best, whatever the others have."""
        if _share_beaten(game) >= _MEDIUM_STANDS:
            return Bank()
        return Advice.ranking(self._own_options(game), Measure.POINTS).best.move

    def _own_options(self, game: Game) -> list[Option]:
        return _options(game, ranking_in(game).tree, _plain_worths(game))


def turn_worth(game: Game) -> float:
    """Of the turn that is about to begin, in the measure of its advice."""
    tree = ranking_in(game).tree
    return tree.solved(final_worths(game)[0]).of(tree.opening)


def final_worths(game: Game) -> tuple[Array, Measure]:
    """Of each result that this turn may end with."""
    hands, later = ranking_in(game), len(game.queue) - 1
    if isinstance(game, LowestPays):
        levels = [hands.level_of(rank) for rank in game.ranks.values()]
        last_chips = len(set(levels)) <= 1 and all(
            game.scores[name] == 1 for name in (*game.ranks, *game.queue)
        )
        return rounds.safety(hands, later, last_chips)[:, min(levels, default=-1)], Measure.SAFE
    if isinstance(game, BestTakesPot | BestHand) and len(game.seats) > 1:
        ties_count = isinstance(game, BestHand)
        to_beat = max(map(hands.level_of, game.ranks.values()), default=-1)
        measure = Measure.ROUND if ties_count else Measure.POT
        return rounds.best_chance(hands, later, ties_count)[:, to_beat], measure
    if isinstance(game, PayThePot):
        takes = [result.effect is Effect.TAKES_POT for result in hands.tree.results]
        costs = np.minimum(hands.tree.points, game.scores[game.queue[0]])
        return np.where(takes, game.pot, -costs), Measure.CHIPS
    return hands.gains, Measure.COST if game.low_is_good else Measure.POINTS


def _options(game: Game, tree: Tree, worths: Array) -> list[Option]:
    """A throw that needs no keep before it is offered as a `Throw` of no faces."""
    turn, solved = game.current_turn, tree.solved(worths)
    options = [
        Option(move, solved.of(after), max(after.counts, default=0) if isinstance(move, Keep) else 0)
        for move, after in turn.choices().items()
    ]
    counts = () if turn.choosing else turn.counts
    if len(counts) == 1 and not turn.essence().choices():  # The tree has that figure already.
        return [*options, Option(Throw(()), solved.of(turn), counts[0])]
    return options + [Option(Throw(()), solved.throwing(turn, count), count) for count in counts]


def _plain_worths(game: Game) -> Array:
    """The points where those alone rank a hand, and otherwise its place among all hands."""
    if isinstance(game, PayThePot):
        return final_worths(game)[0]
    hands = ranking_in(game)
    if game.rules.ranks:
        return hands.standing.astype(float)
    best, worst = hands.gains.max() + 1, hands.gains.min() - 1
    return np.asarray(np.where(hands.beyond > 0, best, np.where(hands.beyond, worst, hands.gains)))


def _share_beaten(game: Game) -> float:
    """The share of single throws that are worse than this hand, with those as good counted as half."""
    tree, standing = ranking_in(game).tree, game.current_turn.choices().get(Bank())
    if not (standing and standing.result and tree.first_throws):
        return 0
    worths = dict(zip(tree.results, _plain_worths(game), strict=True))
    mine = worths.get(standing.result, -np.inf)
    return float(
        sum(chance * (np.sign(mine - worths[each]) + 1) / 2 for each, chance in tree.first_throws.items())
    )
