"""Play with no regard for an opponent: the most points, getting on board, and the fewest turns."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dicetray_messages import say
from dicetray_scorer.errors import ScorerError
from dicetray_scorer.odds.arrays import Array
from dicetray_scorer.odds.push.throws import BANK, LONGEST_TURN, Throws, throws_under
from dicetray_scorer.odds.push.turn import Turn, solve_turn, with_nudged_copies
from dicetray_scorer.turns.push_rules import PushRules

LONGEST_RACE = 3000
"""In units. A longer way to the target is taken to be covered at the mean turn's pace."""
_LONGEST_FINISH = 600
"""In units. So much of a longer race is solved, which takes a few seconds at most."""
_LANES = 128
_FURTHEST_EXACT_FINISH = 600
"""In units. An exact finish is not tried for from further away."""
_STUCK_TURNS = 100
"""Stands in for the endless wait at a total from which the target cannot be met."""


@dataclass(frozen=True)
class SoloOdds:
    bust: tuple[float, ...]
    """The chance of one, with one die, two, and so on."""
    mean_turn: float
    on_board_chance: float
    mean_turns: float
    """Infinite if nobody can get on board."""
    exact: bool


def solo_odds(rules: PushRules) -> SoloOdds:
    if not isinstance(rules, PushRules):
        raise ScorerError(say("{game} is not a game of banking and busting", game=rules.game_name))
    exact = throws_under(rules)
    throws = exact.spanning(exact.units(rules.on_board))
    board, target = throws.units(rules.on_board), throws.units(rules.target)
    pace, chance = mean_turn(exact) / throws.unit, on_board_chance(throws, board)
    is_short = target - board <= LONGEST_RACE
    turns = math.inf
    if chance > 1e-200:
        turns = _fewest_turns(throws, board, target, pace) if is_short else _estimated_turns(throws, rules)
    if rules.exact_target:
        turns += float(_exact_finish_turns(throws)[-1])
    fits = throws.exact and is_short and exact.stop_at + exact.biggest <= LONGEST_TURN
    return SoloOdds(throws.bust, pace * throws.unit, chance, turns, fits and is_modelled(rules))


def is_modelled(rules: PushRules) -> bool:
    """The solvers only approximate a penalty, an exact finish, and a turn that may go on without risk."""
    return not (rules.bust_penalty or rules.exact_target) and all(throws_under(rules).bust)


def mean_turn(throws: Throws) -> float:
    throws = throws.spanning(throws.stop_at + throws.biggest)
    return most_points(throws, 0, None).worth(throws.handful, 0) * throws.unit


def on_board_chance(throws: Throws, board: int) -> float:
    return reaching(throws, max(board, 1), 1.0).worth(throws.handful, 0)


@lru_cache(maxsize=32)
def most_points(throws: Throws, least: int, enough: int | None, penalty: int = 0) -> Turn:
    """The turn with the highest mean, when a bank must be `least` and gains nothing by exceeding `enough`."""
    horizon = max(throws.stop_at if enough is None else min(throws.stop_at, enough), least, 1)
    totals = np.arange(1 + (horizon + throws.biggest if enough is None else max(enough, horizon)))
    return solve_turn(throws, np.where(totals < least, 0, totals + penalty), horizon)


def exact_finish_banks(throws: Throws, to_go: int) -> Array:
    """The worth of each bank towards an exact finish: its points, and the turns that it saves."""
    totals, waits = np.arange(to_go + 1), _exact_finish_turns(throws)
    saved = waits.take(to_go, mode="clip") - waits.take(to_go - totals, mode="clip")
    return np.append(totals + saved * mean_turn(throws) / throws.unit, 0)


@lru_cache(maxsize=32)
def exact_finish(throws: Throws, least: int, to_go: int, penalty: int) -> Turn:
    banks = np.maximum(exact_finish_banks(throws, to_go) + penalty, 0)
    banks[:least] = banks[-1] = 0
    return solve_turn(throws, banks, to_go)


@lru_cache(maxsize=8)
def _exact_finish_turns(throws: Throws) -> Array:
    """By the units missing, the mean turns for an exact finish from the best total that is still ahead."""
    furthest = min(throws.biggest, _FURTHEST_EXACT_FINISH)
    turn = solve_turn(throws, np.r_[np.zeros(furthest), 1, 0], furthest)
    chances = turn.values[throws.handful, :furthest, 0][::-1].clip(min=1 / _STUCK_TURNS)
    return np.append(0, np.minimum.accumulate(1 / chances))


@lru_cache(maxsize=32)
def reaching(throws: Throws, goal: int, for_a_tie: float, for_more: float = 1.0) -> Turn:
    """The turn with the best chance of passing `goal`, when just meeting it is worth `for_a_tie`."""
    return solve_turn(throws, np.r_[np.zeros(goal), for_a_tie, for_more], goal + 1)


def _estimated_turns(throws: Throws, rules: PushRules) -> float:
    """For a long race. Only its start and its finish are solved, and the middle goes at the mean pace.

    The work grows with the square of the units, so odd points are rounded for those two parts.
    """
    rounded = throws.rounded(LONGEST_RACE)
    board, pace = rounded.units(rules.on_board), mean_turn(rounded) / rounded.unit
    near = min(board + min(4 * rounded.stop_at, _LONGEST_FINISH), rounded.units(rules.target))
    extra_turns = _fewest_turns(rounded, board, near, pace) - near / pace
    return extra_turns + rules.target / mean_turn(throws_under(rules))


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
        gains[:board] = -np.inf
        nudges = 1e-7 * guess
        turn = Turn(throws, with_nudged_copies(gains, nudges))
        for total in reversed(range(len(gains) - 1)):
            turn.fill(total, 2 * (total + 1))
            if total < len(guess):
                # Under best play, what a turn saves on average is exactly one turn.
                saved, nudged = turn.values[throws.handful, total, 2 * total : 2 * total + 2]
                turns[low + total] += (1 - saved) * nudges[total] / (nudged - saved)
                turn.values[BANK, total] = with_nudged_copies(guess - turns[low + total], nudges)
        if np.allclose(guess, turns[low:top], rtol=1e-8, atol=0):
            return
    raise ArithmeticError("the mean number of turns did not settle")
