"""Bones with no regard for an opponent: the most points, getting on board, and the fewest turns."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dicetray_scorer.games.bones_scoring import BonesRules
from dicetray_scorer.odds.turn import (
    HANDFUL,
    LONGEST_TURN,
    Array,
    Throws,
    Turn,
    counting_banks,
    solve_turn,
    throws_under,
)

LONGEST_RACE = 3000
"""In units. A longer way to the target is taken to be covered at the mean turn's pace."""
_LANES = 128


@dataclass(frozen=True)
class SoloOdds:
    bust: tuple[float, ...]
    """The chance of one, with one to five dice."""
    mean_turn: float
    on_board_chance: float
    mean_turns: float
    """Infinite if nobody can get on board."""
    exact: bool


def solo_odds(rules: BonesRules) -> SoloOdds:
    exact = throws_under(rules)
    throws = exact.spanning(exact.units(rules.on_board))
    board, target = throws.units(rules.on_board), throws.units(rules.target)
    pace, chance = mean_turn(exact) / throws.unit, on_board_chance(throws, board)
    near = target if target - board <= LONGEST_RACE else board + min(4 * throws.plenty, LONGEST_RACE)
    turns = math.inf
    if chance > 1e-200:
        turns = _fewest_turns(throws, board, near, pace) + (target - near) / pace
    fits = throws.exact and near == target and exact.plenty + exact.biggest <= LONGEST_TURN
    return SoloOdds(throws.bust, pace * throws.unit, chance, turns, fits)


def mean_turn(throws: Throws) -> float:
    throws = throws.spanning(throws.plenty + throws.biggest)
    return most_points(throws, 0, None).worth(HANDFUL, 0) * throws.unit


def on_board_chance(throws: Throws, board: int) -> float:
    return reaching(throws, max(board, 1), 1.0).worth(HANDFUL, 0)


@lru_cache(maxsize=32)
def most_points(throws: Throws, least: int, enough: int | None) -> Turn:
    """The turn with the highest mean, when a bank must be `least` and gains nothing by exceeding `enough`."""
    horizon = max(throws.plenty if enough is None else min(throws.plenty, enough), least, 1)
    totals = np.arange(
        1 + (horizon + throws.biggest if enough is None else max(enough, horizon)), dtype=float
    )
    return solve_turn(throws, np.where(totals < least, 0, totals), horizon)


@lru_cache(maxsize=32)
def reaching(throws: Throws, goal: int, for_a_tie: float) -> Turn:
    """The turn with the best chance of passing `goal`, when just meeting it is worth `for_a_tie`."""
    return solve_turn(throws, np.r_[np.zeros(goal), for_a_tie, 1], goal + 1)


def _fewest_turns(throws: Throws, board: int, target: int, pace: float) -> float:
    turns = np.maximum(target - np.arange(max(board, target) + 1), 0) / pace  # A first guess, for each score.
    for top in range(target, max(board, 1), -_LANES):
        _settle(throws, turns, max(top - _LANES, board, 1), top, 0)
    _settle(throws, turns, 0, 1, board)
    return float(turns[0])


def _settle(throws: Throws, turns: Array, low: int, top: int, board: int) -> None:
    """Policy iteration for the scores from `low` to below `top`, when the higher ones are settled."""
    turns[low:top] += 1
    for _ in range(100):
        guess = turns[low:top].copy()
        gains = guess - turns[low:, None]
        gains[:board] = -1
        turn = Turn(throws, counting_banks(gains))
        for total in reversed(range(len(gains) - 1)):
            turn.fill(total, total + 1)
            if total < len(guess):
                # Under best play, what a turn saves on average is exactly one turn.
                saved = turn.values[HANDFUL, total, total]
                turns[low + total] += (1 - saved.real) / saved.imag
                turn.values[0, total] = counting_banks(guess - turns[low + total])
        if np.allclose(guess, turns[low:top], rtol=1e-8, atol=0):
            return
    raise ArithmeticError("the mean number of turns did not settle")
