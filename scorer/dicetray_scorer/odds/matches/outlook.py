"""The chance of winning, from each side's score now and from what its turns to come may add."""

import math
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache

import numpy as np

from dicetray_scorer.formats.chips import BestTakesPot, ChipGame, LowestPays
from dicetray_scorer.formats.race import Race
from dicetray_scorer.formats.rounds import RoundGame, Totals
from dicetray_scorer.game import Game
from dicetray_scorer.odds.advice import Chances
from dicetray_scorer.odds.arrays import Array
from dicetray_scorer.odds.matches.rounds import Ranking, ranking_of
from dicetray_scorer.odds.race import (
    Result,
    estimate,
    highest,
    highest_normal,
    normal_below,
    paced_race,
    share_of_win,
)

MOST_TURNS = 20
_MOST_RESULTS = 20_000


def ranking_in(game: Game, round_number: int = 0) -> Ranking:
    """Of this turn, or of one in another round."""
    other = replace(game, round=round_number) if round_number and isinstance(game, RoundGame) else game
    return ranking_of(game.turn_type.opening(other))


def has_chances(game: Game) -> bool:
    """Not in a game of skill or without an end, nor where nobody decides anything about a pot."""
    if isinstance(game, ChipGame):
        return isinstance(game, LowestPays) or (isinstance(game, BestTakesPot) and game.has_choices)
    return game.dice.faces_matter and not game.endless


def win_chances(game: Game) -> Chances:
    if isinstance(game, Totals):
        chances = TotalsOutlook(game).win_chances()
    elif isinstance(game, Race):
        chances = paced_race(game, *ranking_in(game).mean_and_variance)
    elif isinstance(game, ChipGame):
        chances = _by_chips(game)
    elif isinstance(game, RoundGame):  # Each round is taken to be anyone's.
        share, rounds = 1 / len(game.seats), game.rules.rounds - game.round + 1
        chances = highest_normal({name: (n, math.sqrt(rounds * share)) for name, n in game.scores.items()})
    else:
        chances = estimate({name: max(score, 0) + 1 for name, score in game.scores.items()})
    return Chances(dict.fromkeys(game.scores, 0.0) | dict(chances.shares), chances.exact)


def _by_chips(game: ChipGame) -> Chances:
    chips = {name: chips for name, chips in game.scores.items() if chips or name in game.queue}
    if isinstance(game, LowestPays):
        # If all lose chips at one rate, the time that they last is gamma, whose cube root is nearly normal.
        return highest_normal(
            {name: (n ** (1 / 3) * (1 - 1 / (9 * n)), n ** (-1 / 6) / 3) for name, n in chips.items()}
        )
    spread = game.rules.stake * math.sqrt(len(chips) * (game.rules.rounds - game.round + 1))
    return highest_normal({name: (n, spread) for name, n in chips.items()})


class TotalsOutlook:
    """Where the lowest total wins, all totals here are negated, so that the greater is always the better."""

    def __init__(self, game: Totals) -> None:
        self._game, self._hands = game, ranking_in(game)
        made = {name: result.score.points for name, result in game.results} | dict.fromkeys(game.queue, 0)
        totals = made if game.sudden_death else game.scores
        self._so_far = {name: self._hands.sign * points for name, points in totals.items()}
        self._later_rounds = max(game.rules.rounds - game.round, 0)

    def win_chances(self) -> Chances:
        """All who reach sudden death share it equally."""
        game, hands, turns = self._game, self._hands, self._turns_to_come(played=0)
        at_once, to_come = self._outright(played=0)
        most = max(turns.values())
        is_one_throw = hands.tree.first_throws and not game.has_choices
        adds_up = is_one_throw and hands is ranking_in(game, game.round + 1) and to_come == 1
        if adds_up and most <= MOST_TURNS and _results(hands, most):
            return highest({name: self._endings(name, turns[name]) for name in turns})
        ends = self._final_totals(played=int(game.in_turn))
        if game.turn:
            mean, spread = ends[game.queue[0]]
            ends[game.queue[0]] = mean + hands.tree.solved(hands.gains).of(game.turn), spread
        shares = highest_normal(ends).shares
        return estimate({name: at_once[name] + to_come * share for name, share in shares.items()})

    def for_the_win(self) -> Array | None:
        """The chance after each result, where that says more than its points do.

        That is in the last turn, where a tie is taken to be a fair toss, or if a turn can win at once.
        """
        side, gains, wins = self._game.queue[0], self._hands.gains, self._hands.beyond > 0
        if not self._later_rounds and len(self._game.queue) == 1:
            others = [total for name, total in self._so_far.items() if name != side]
            return np.where(wins, 1, share_of_win(self._so_far[side] + gains, others))
        if not wins.any():
            return None
        ends, (at_once, to_come) = self._final_totals(played=1), self._outright(played=1)
        mean, spread = ends.pop(side)
        beats = [normal_below(mean + gains - theirs, math.hypot(spread, s)) for theirs, s in ends.values()]
        return np.where(wins, 1, at_once[side] + to_come * np.prod(beats, axis=0))

    def _turns_to_come(self, played: int) -> dict[str, int]:
        """If so many of this round's were `played` already."""
        return {name: self._game.queue[played:].count(name) + self._later_rounds for name in self._so_far}

    def _final_totals(self, played: int) -> dict[str, tuple[float, float]]:
        """The mean and the spread of each."""
        game, later = self._game, self._later_rounds
        rounds = range(game.round, game.round + 1 + min(later, MOST_TURNS))
        this, *others = (np.array(ranking_in(game, number).mean_and_variance) for number in rounds)
        rest = later * np.mean(others, axis=0) if others else 0
        adds = {name: game.queue[played:].count(name) * this + rest for name in self._so_far}
        return {
            name: (self._so_far[name] + self._hands.sign * mean, math.sqrt(variance))
            for name, (mean, variance) in adds.items()
        }

    def _outright(self, played: int) -> tuple[dict[str, float], float]:
        """Each side's chance to win at once in a turn to come, and the chance that nobody does."""
        turns = self._turns_to_come(played)
        nobody = (1 - float(self._hands.chances @ (self._hands.beyond > 0))) ** sum(turns.values())
        return {name: (1 - nobody) * n / max(sum(turns.values()), 1) for name, n in turns.items()}, nobody

    def _endings(self, side: str, turns: int) -> dict[Result, float]:
        game, endings = self._game, defaultdict[Result, float](float)
        counts_best = game.ties == "best hand" and not game.sudden_death
        best_so_far = (
            self._hands.sign * game.figure("best", side) if game.figure("played", side) else -math.inf
        )
        for (more, best), chance in _results(self._hands, turns).items():
            endings[self._so_far[side] + more, max(best_so_far, best) if counts_best else 0] += chance
        return endings


@lru_cache(maxsize=2 * MOST_TURNS)
def _results(hands: Ranking, turns: int) -> dict[Result, float]:
    """The chance of each total and best turn; nothing, if there are too many."""
    if not turns:
        return {(0, -math.inf): 1.0}
    levels, level = np.unique(hands.gains, return_inverse=True)
    results: dict[Result, float] = defaultdict(float)
    for points, then in zip(levels.tolist(), np.bincount(level, hands.chances).tolist(), strict=True):
        for (total, best), chance in _results(hands, turns - 1).items():
            results[total + points, max(best, points)] += chance * then
    return results if len(results) <= _MOST_RESULTS else {}
