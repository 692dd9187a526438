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
from dicetray_scorer.odds.race import Result, estimate, highest, highest_normal, normal_below, paced_race
from dicetray_scorer.odds.tree import Tree, tree_of

MOST_TURNS = 20
_MOST_RESULTS = 20_000


def ranking_in(game: Game, round_number: int = 0) -> Ranking:
    """Of this turn, or of one in another round."""
    other = replace(game, round=round_number) if round_number and isinstance(game, RoundGame) else game
    return ranking_of(tree_of(game.turn_type.opening(other)))


def own_worths(game: Game) -> Array:
    return np.asarray(ranking_in(game).tree.points * (-1 if game.low_is_good else 1))


def standings(game: Game) -> Array:
    """The points where those alone rank a hand, and otherwise its place among all hands."""
    hands, worths = ranking_in(game), own_worths(game)
    if game.rules.ranks:
        return hands.standing.astype(float)
    return np.where(hands.beyond > 0, worths.max() + 1, np.where(hands.beyond, worths.min() - 1, worths))


@lru_cache(maxsize=32)
def turn_chances(tree: Tree, sign: int = 1) -> Array:
    """Of each result, in a turn that is played for the most points, or with a `sign` of -1 the fewest."""
    return tree.endings(sign * tree.points)[:, 0]


def mean_and_variance(tree: Tree, sign: int = 1) -> tuple[float, float]:
    mean = float(turn_chances(tree, sign) @ tree.points)
    return mean, float(turn_chances(tree, sign) @ (tree.points - mean) ** 2)


def has_chances(game: Game) -> bool:
    """Not in a game of skill or without an end, nor where nobody decides anything about a pot."""
    if isinstance(game, ChipGame):
        return isinstance(game, LowestPays) or (isinstance(game, BestTakesPot) and game.has_choices)
    return game.dice.faces_matter and not game.endless


def win_chances(game: Game) -> Chances:
    if isinstance(game, Totals):
        chances = _by_totals(game)
    elif isinstance(game, Race):
        chances = paced_race(game, *mean_and_variance(ranking_in(game).tree))
    elif isinstance(game, ChipGame):
        chances = _by_chips(game)
    elif isinstance(game, RoundGame):  # Each round is taken to be anyone's.
        share, rounds = 1 / len(game.seats), game.rules.rounds - game.round + 1
        chances = highest_normal({name: (n, math.sqrt(rounds * share)) for name, n in game.scores.items()})
    else:
        chances = estimate({name: max(score, 0) + 1 for name, score in game.scores.items()})
    return Chances(dict.fromkeys(game.scores, 0.0) | dict(chances.shares), chances.exact)


def chance_after(game: Totals, points: Array) -> Array:
    """An estimate for whoever is playing, if this turn makes each of these points."""
    side, ends = game.queue[0], _final_totals(game, played=1)
    mean, spread = ends.pop(side)
    mine = mean + game.rules.rank(1)[0] * points
    by_total = np.prod(
        [normal_below(mine - theirs, math.hypot(spread, s)) for theirs, s in ends.values()], axis=0
    )
    at_once, to_come = _outright(game, played=1)
    return np.asarray(at_once[side] + to_come * by_total)


def _by_chips(game: ChipGame) -> Chances:
    chips = {name: chips for name, chips in game.scores.items() if chips or name in game.queue}
    if isinstance(game, LowestPays):
        # If all lose chips at one rate, the time that they last is gamma, whose cube root is nearly normal.
        return highest_normal(
            {name: (n ** (1 / 3) * (1 - 1 / (9 * n)), n ** (-1 / 6) / 3) for name, n in chips.items()}
        )
    spread = game.rules.stake * math.sqrt(len(chips) * (game.rules.rounds - game.round + 1))
    return highest_normal({name: (n, spread) for name, n in chips.items()})


def _by_totals(game: Totals) -> Chances:
    """All who reach sudden death share it equally."""
    tree, sign, turns = ranking_in(game).tree, game.rules.rank(1)[0], _turns_to_come(game)
    at_once, to_come = _outright(game)
    is_one_throw = (
        tree.first_throws and not game.has_choices and tree is ranking_in(game, game.round + 1).tree
    )
    if (
        is_one_throw
        and to_come == 1
        and max(turns.values()) <= MOST_TURNS
        and _results(tree, sign, max(turns.values()))
    ):
        return highest({name: _endings(game, tree, name, turns[name]) for name in turns})
    ends = _final_totals(game, played=int(game.in_turn))
    if game.turn:
        mean, spread = ends[game.queue[0]]
        ends[game.queue[0]] = mean + tree.solved(sign * tree.points).of(game.turn), spread
    return estimate(
        {name: at_once[name] + to_come * share for name, share in highest_normal(ends).shares.items()}
    )


def _so_far(game: Totals) -> dict[str, int]:
    made = {name: result.score.points for name, result in game.results} | dict.fromkeys(game.queue, 0)
    return {
        name: game.rules.rank(points)[0]
        for name, points in (made if game.sudden_death else game.scores).items()
    }


def _turns_to_come(game: Totals, played: int = 0) -> dict[str, int]:
    """If so many of this round's were `played` already."""
    return {
        name: game.queue[played:].count(name) + max(game.rules.rounds - game.round, 0)
        for name in _so_far(game)
    }


def _final_totals(game: Totals, played: int) -> dict[str, tuple[float, float]]:
    """The mean and the spread of each, with the better total the greater."""
    sign, later = game.rules.rank(1)[0], max(game.rules.rounds - game.round, 0)
    rounds = range(game.round, game.round + 1 + min(later, MOST_TURNS))
    this, *others = (np.array(mean_and_variance(ranking_in(game, number).tree, sign)) for number in rounds)
    rest = later * np.mean(others, axis=0) if others else 0
    adds = {name: game.queue[played:].count(name) * this + rest for name in _so_far(game)}
    return {
        name: (total + sign * adds[name][0], math.sqrt(adds[name][1]))
        for name, total in _so_far(game).items()
    }


def _outright(game: Totals, played: int = 0) -> tuple[dict[str, float], float]:
    """Each side's chance to win at once in a turn to come, and the chance that nobody does."""
    hands, turns = ranking_in(game), _turns_to_come(game, played)
    chance = float(turn_chances(hands.tree, game.rules.rank(1)[0]) @ (hands.beyond > 0))
    nobody = (1 - chance) ** sum(turns.values())
    return {name: (1 - nobody) * count / max(sum(turns.values()), 1) for name, count in turns.items()}, nobody


def _endings(game: Totals, tree: Tree, side: str, turns: int) -> dict[Result, float]:
    sign, total, endings = game.rules.rank(1)[0], _so_far(game)[side], defaultdict[Result, float](float)
    counts_best = game.ties == "best hand" and not game.sudden_death
    best_so_far = sign * game.figure("best", side) if game.figure("played", side) else -math.inf
    for (more, best), chance in _results(tree, sign, turns).items():
        endings[total + more, max(best_so_far, best) if counts_best else 0] += chance
    return endings


@lru_cache(maxsize=2 * MOST_TURNS)
def _results(tree: Tree, sign: int, turns: int) -> dict[Result, float]:
    """The chance of each total and best turn; nothing, if there are too many."""
    if not turns:
        return {(0, -math.inf): 1.0}
    levels, level = np.unique(sign * tree.points, return_inverse=True)
    results: dict[Result, float] = defaultdict(float)
    for points, then in zip(
        levels.tolist(), np.bincount(level, turn_chances(tree, sign)).tolist(), strict=True
    ):
        for (total, best), chance in _results(tree, sign, turns - 1).items():
            results[total + points, max(best, points)] += chance * then
    return results if len(results) <= _MOST_RESULTS else {}
