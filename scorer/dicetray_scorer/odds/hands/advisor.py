"""Advice and chances for a position in a game of hands."""

import math
from dataclasses import replace

import numpy as np

from dicetray_scorer.engines.hands import BestTakesPot, Effect, Hands, LowestPays, MostPoints, PayThePot
from dicetray_scorer.moves import Bank, Keep, Move
from dicetray_scorer.odds.advice import Advice, Chances, Measure, Option
from dicetray_scorer.odds.arrays import Array
from dicetray_scorer.odds.hands import rounds, totals
from dicetray_scorer.odds.hands.table import hands_under
from dicetray_scorer.odds.race import highest_normal, share_of_win
from dicetray_scorer.odds.rerolls import reroll_options, with_tie_break

_EASY_STANDS, _MEDIUM_STANDS = 0.2, 0.5
"""Each stands on a hand that beats this share of single throws."""


def advise(game: Hands) -> Advice:
    """It looks at this round alone. Of options that are equally good there, better hands come first."""
    table = hands_under(game.rules)
    worths, measure = _final_worths(game)
    standing, *throwing = _options(game, rounds.tie_broken(table, worths[:, None])[:, 0])
    standing = replace(standing, worth=float(with_tie_break(np.array(standing.worth))))
    advice = Advice.ranking([standing, *throwing], measure).ranked_again(_options(game, worths), measure)
    if isinstance(game, MostPoints) and game.round >= game.rules.rounds and len(game.queue) == 1:
        before = dict(game.results) | {game.queue[0]: 0} if game.round > game.rules.rounds else game.scores
        if others := [score for name, score in before.items() if name != game.queue[0]]:
            # An estimate, because a tie is taken to be a fair toss.
            options = _options(game, share_of_win(before[game.queue[0]] + table.points, others))
            return advice.outranked_by(options, Measure.WIN, exact=False)
    return advice


def turn_worth(game: Hands) -> float:
    """The worth of the turn that is about to begin, in the measure of its advice."""
    table = hands_under(game.rules)
    return float(table.rerolls.turn(_final_worths(game)[0][:, None], table.throws)[0])


def has_chances(game: Hands) -> bool:
    return isinstance(game, MostPoints | LowestPays) or (isinstance(game, BestTakesPot) and game.has_choices)


def win_chances(game: Hands) -> Chances:
    if isinstance(game, MostPoints):
        points = hands_under(game.rules).points
        return totals.win_chances(
            game, max(each.worth for each in _options(game, points)) if game.hand else None
        )
    chips = {name: chips for name, chips in game.scores.items() if chips or name in game.queue}
    if isinstance(game, LowestPays):
        # If all lose chips at one rate, the time that they last is gamma, whose cube root is nearly normal.
        ends = {name: (n ** (1 / 3) * (1 - 1 / (9 * n)), n ** (-1 / 6) / 3) for name, n in chips.items()}
    else:
        spread = game.rules.stake * math.sqrt(len(chips) * (game.rules.rounds - game.round + 1))
        ends = {name: (n, spread) for name, n in chips.items()}
    return Chances(dict.fromkeys(game.scores, 0.0) | dict(highest_normal(ends).shares), exact=False)


def easy_move(game: Hands) -> Move:
    """Throw all the dice again, but only after a very poor hand."""
    return Bank() if _share_beaten(game) >= _EASY_STANDS else Keep(())


def medium_move(game: Hands) -> Move:
    """Stand on a hand above the average, or else play for the most points, whatever the others have."""
    if _share_beaten(game) >= _MEDIUM_STANDS:
        return Bank()
    return Advice.ranking(_options(game, _own_worths(game)), Measure.POINTS).best.move


def _share_beaten(game: Hands) -> float:
    """The share of single throws that are worse than this hand, with those as good counted as half."""
    rerolls, worths = hands_under(game.rules).rerolls, _own_worths(game)
    mine = worths[rerolls.row_of_hand[tuple(sorted(game.hand))]]
    return float(rerolls.first_throw @ (np.sign(mine - worths) + 1) / 2)


def _own_worths(game: Hands) -> Array:
    return _final_worths(game)[0] if isinstance(game, PayThePot) else hands_under(game.rules).standing()


def _options(game: Hands, worths: Array) -> list[Option]:
    rerolls = hands_under(game.rules).rerolls
    standing = Option(Bank(), float(worths[rerolls.row_of_hand[tuple(sorted(game.hand))]]))
    return [standing, *reroll_options(game, rerolls, worths)]


def _final_worths(game: Hands) -> tuple[Array, Measure]:
    """The worth of each hand that this turn may end with."""
    table, later, made = hands_under(game.rules), len(game.queue) - 1, dict(game.results)
    levels = np.searchsorted(table.levels, list(made.values())).tolist()
    if isinstance(game, LowestPays):
        last_chips = len(set(levels)) <= 1 and all(game.scores[name] == 1 for name in (*made, *game.queue))
        return rounds.safety(table, later, last_chips)[:, min(levels, default=-1)], Measure.SAFE
    if isinstance(game, BestTakesPot):
        return rounds.pot_chance(table, later)[:, max(levels, default=-1)], Measure.POT
    if isinstance(game, PayThePot):
        paid = np.minimum(table.points, game.scores[game.queue[0]])
        return np.where(table.having(Effect.TAKES_POT), game.pot, -paid), Measure.CHIPS
    return table.points, Measure.POINTS
