"""The chance of winning when each round's points are added up, for any number of players."""

import math
from collections import defaultdict
from functools import lru_cache

import numpy as np

from dicetray_scorer.engines.hands import MostPoints
from dicetray_scorer.odds.advice import Chances
from dicetray_scorer.odds.hands.table import HandTable, hands_under
from dicetray_scorer.odds.race import Result, highest, highest_normal

MOST_TURNS = 20
_MOST_RESULTS = 20_000


@lru_cache(maxsize=8)
def turn_chances(table: HandTable) -> dict[int, float]:
    """The chance of each number of points, in a turn that is played for the most."""
    finals = table.rerolls.final_hands(table.points[:, None].astype(float), table.throws)[:, 0]
    return dict(zip(table.levels.tolist(), np.bincount(table.level, finals).tolist(), strict=True))


def mean_turn(table: HandTable) -> float:
    return sum(points * chance for points, chance in turn_chances(table).items())


def win_chances(game: MostPoints, turn_worth: float | None) -> Chances:
    """`turn_worth` is the mean of a turn in progress. All who reach sudden death share it equally."""
    table, later = hands_under(game.rules), game.rules.rounds - game.round
    if later < 0:
        now = {name: (points, 0) for name, points in game.results} | dict.fromkeys(game.queue, (0, 0))
    else:
        now = {name: (total, dict(game.best_throws).get(name, 0)) for name, total in game.scores.items()}
    to_come = {name: game.queue.count(name) + max(later, 0) for name in now}
    most = max(to_come.values())
    if table.throws == 1 and most <= MOST_TURNS and _results(table, most):
        chances = highest({name: _endings(table, now[name], to_come[name]) for name in now})
    else:
        mean = mean_turn(table)
        variance = sum((points - mean) ** 2 * chance for points, chance in turn_chances(table).items())
        means = {name: now[name][0] + turns * mean for name, turns in to_come.items()}
        means[game.queue[0]] += 0 if turn_worth is None else turn_worth - mean
        chances = highest_normal({name: (means[name], math.sqrt(to_come[name] * variance)) for name in now})
    return Chances(dict.fromkeys(game.scores, 0.0) | dict(chances.shares), chances.exact)


def _endings(table: HandTable, now: Result, turns: int) -> dict[Result, float]:
    endings: dict[Result, float] = defaultdict(float)
    for (total, best), chance in _results(table, turns).items():
        endings[now[0] + total, max(now[1], best)] += chance
    return endings


@lru_cache(maxsize=2 * MOST_TURNS)
def _results(table: HandTable, turns: int) -> dict[Result, float]:
    """The chance of each total and best turn; nothing, if there are too many."""
    if not turns:
        return {(0, 0): 1.0}
    results: dict[Result, float] = defaultdict(float)
    for points, then in turn_chances(table).items():
        for (total, best), chance in _results(table, turns - 1).items():
            results[total + points, max(best, points)] += chance * then
    return results if len(results) <= _MOST_RESULTS else {}
