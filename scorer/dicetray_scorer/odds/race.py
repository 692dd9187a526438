"""Who ends highest, when each player's result is independent of the others'."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from dicetray_scorer.game import Game
from dicetray_scorer.odds.advice import Chances
from dicetray_scorer.odds.arrays import Array

Result = tuple[float, float]
"""A total, and what breaks a tie."""


def highest(results: Mapping[str, Mapping[Result, float]]) -> Chances:
    """Each player's chance of ending highest, from the chance of each result. Those who tie share it."""
    ordered = sorted({result for chances in results.values() for result in chances})
    at = np.array([[chances.get(result, 0.0) for result in ordered] for chances in results.values()])
    below = at.cumsum(axis=1) - at
    # Break ties by a uniform draw. Gauss's rule integrates over it exactly, as the product is a polynomial.
    draws, weights = np.polynomial.legendre.leggauss(len(results))
    beaten = below[:, :, None] + at[:, :, None] * (draws + 1) / 2
    shares = [at[n] @ np.delete(beaten, n, axis=0).prod(axis=0) @ weights / 2 for n in range(len(results))]
    return Chances(dict(zip(results, map(float, shares), strict=True)))


def highest_normal(results: Mapping[str, tuple[float, float]]) -> Chances:
    """An estimate, from the mean and standard deviation of each result."""
    draws = np.linspace(-4, 4, 33)
    shares = {}
    for name, (mean, spread) in results.items():
        wins = np.exp(-(draws**2) / 2)
        for other, (their_mean, their_spread) in results.items():
            if other != name:
                wins = wins * normal_below(mean + spread * draws - their_mean, their_spread)
        shares[name] = float(wins.sum())
    return estimate(shares)


def paced_race(game: Game, mean_turn: float, variance: float) -> Chances:
    """A race to the target at the mean turn's pace, from the number of turns that each side will take."""
    finishes, mean_turn = {}, max(mean_turn, 1e-3)
    for place, side in enumerate(game.queue):
        to_go = game.rules.target - game.scores[side] - (0 if place else game.turn_points)
        turns = max(to_go, 0) / mean_turn
        finishes[side] = (-turns - place / len(game.queue), math.sqrt(turns * variance / mean_turn**2 + 0.1))
    if len(finishes) < len(game.seats):  # The others have had their last turns.
        finishes = {side: (score, math.sqrt(variance) + 1) for side, score in game.scores.items()}
    shares = highest_normal(finishes).shares
    return estimate({side: shares[side] for side in game.scores})


def normal_below(above_mean: Array, spread: Array | float) -> Array:
    """The normal distribution function, by Page's approximation, which is good to 0.0002."""
    z = above_mean / np.maximum(spread, 1e-9)
    return np.asarray(0.5 + np.tanh(math.sqrt(2 / math.pi) * z * (1 + 0.044715 * z * z)) / 2)


def share_of_win(scores: Array, others: Sequence[int]) -> Array:
    """For each of these final scores, when the others are final too. Those who tie share the win."""
    best = max(others, default=-np.inf)
    return np.where(scores == best, 1 / (1 + others.count(best)), scores > best)


def estimate(weights: Mapping[str, float]) -> Chances:
    total = sum(weights.values())
    return Chances({name: weight / total for name, weight in weights.items()}, exact=False)
