"""Two sides, both playing their best: the chance of winning from every pair of scores.

Scores never fall, so the pairs are settled from the highest sum down, and all of one sum at once.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Self

import numpy as np

from dicetray_messages import Message, say
from dicetray_scorer.errors import ScorerError
from dicetray_scorer.odds.arrays import Array
from dicetray_scorer.odds.push.solo import on_board_chance, reaching
from dicetray_scorer.odds.push.throws import throws_under
from dicetray_scorer.odds.push.turn import Turn, solve_turn, with_nudged_copies
from dicetray_scorer.turns.push_rules import PushRules

MOST_STEPS = 500
"""Units from nothing to the target. The work grows with their cube."""
_LONGEST_TURN = 5000
_SETTLED = 1e-6
"""A last step of Newton's method this small leaves an error far smaller."""
_NEGLIGIBLE = 1e-10
_NUDGE = 1e-9


class Duel:
    """`wins[mine, theirs]` is the chance of whoever is about to throw. A shared win counts as half."""

    def __init__(self, rules: PushRules, grain: int = 0) -> None:
        """It is not solved yet."""
        if obstacle := duel_obstacle(rules, grain):
            raise ScorerError(obstacle)
        self.rules, self.grain, self.throws = rules, grain, throws_under(rules, grain)
        self.board, self.steps = self.throws.units(rules.on_board), self.throws.units(rules.target)
        self.wins = np.full((self.steps, self.steps), 0.5)
        self._finishes = self._worth_of_finishing()
        self.turn = lru_cache(maxsize=64)(self._turn)

    def solve(self, progress: Callable[[float], object] = lambda _: None) -> Self:
        """Scores never fall, so pairs are settled in falling order of their sum, each sum all at once."""
        last = self.steps - 1
        levels = [np.arange(max(0, both - last), min(both, last) + 1) for both in range(2 * last, -1, -1)]
        work = np.cumsum([(self.steps - mine + 20).sum() for mine in levels])
        for mine, done in zip(levels, work / work[-1], strict=True):
            self._settle(mine, mine[::-1])
            progress(float(done))
        return self

    @property
    def table(self) -> Array:
        return self.wins

    @property
    def problem(self) -> tuple[object, ...]:
        """All that the table depends on."""
        throws, sizes = self.throws, (self.board, self.steps, self.rules.final_round)
        return throws.gains, throws.left, throws.kinds, throws.weights, sizes

    def step_of(self, score: int) -> int:
        return self.steps - self.throws.units(self.rules.target - score)

    def after_banking(self, total: int, theirs: int) -> float:
        if total < self.steps:
            return 1 - float(self.wins[theirs, total])
        return float(self._finishes[min(total - self.steps, len(self._finishes) - 1), theirs])

    def _turn(self, mine: int, theirs: int, after_bust: int) -> Turn:
        """Its totals count from the turn's start, and its worths from `1 - wins[theirs, after_bust]`."""
        gains, horizon = self._gains(np.array([mine]), np.array([theirs]), np.array([after_bust]))
        return solve_turn(self.throws, np.maximum(gains[:, 0], 0), horizon)

    def _settle(self, mine: Array, theirs: Array) -> None:
        """A bust hands the turn to the mirrored pair, so Newton's method solves the two together."""
        wins = self.wins
        ahead, behind = np.minimum(mine + 1, self.steps - 1), np.minimum(theirs + 1, self.steps - 1)
        guess = wins[ahead, theirs] + wins[mine, behind] - wins[ahead, behind]
        wins[mine, theirs] = np.clip(guess, _NEGLIGIBLE, 1)
        for attempt in range(500):
            turns, banking = self._turns(mine, theirs)
            error = turns - (wins[mine, theirs] + wins[theirs, mine] - 1)
            either_banks = np.maximum(banking + banking[::-1] - banking * banking[::-1], 1e-300)
            step = (error - error[::-1] + banking * error[::-1]) / either_banks
            damping = 1 if attempt < 8 else 0.5  # Two players who both adapt can go round in circles.
            wins[mine, theirs] = np.clip(wins[mine, theirs] + damping * step, 0, 1)
            unsettled = np.maximum(abs(step), abs(step[::-1])) > _SETTLED * damping**8
            mine, theirs = mine[unsettled], theirs[unsettled]
            if not len(mine):
                return
        raise ArithmeticError("the chances of winning did not settle")

    def _turns(self, mine: Array, theirs: Array) -> tuple[Array, Array]:
        """What the turn of each pair gains over a bust, and its chance of banking. `mine` rises."""
        gains, horizon = self._gains(mine, theirs, mine)
        turn, starts = Turn(self.throws, with_nudged_copies(gains, _NUDGE)), (mine - mine[0]).repeat(2)
        begun = np.searchsorted(starts, np.arange(horizon), side="right").tolist()
        for total in reversed(range(horizon)):
            turn.fill(total, begun[total])
        plain, nudged = turn.values[self.throws.handful, starts, np.arange(len(starts))].reshape(-1, 2).T
        return plain, (nudged - plain) / _NUDGE

    def _gains(self, mine: Array, theirs: Array, after_bust: Array) -> tuple[Array, int]:
        """What banking gains over a bust at each total from `mine[0]` on, and where throwing ends."""
        at_stake, finishes = self.wins[theirs, after_bust], self._finishes[:, theirs]
        # Once the reply is less likely to win than a throw is to bust, there is no point in throwing.
        safe = 1 - finishes <= np.maximum(min(self.throws.bust) * at_stake, _NEGLIGIBLE)
        beyond = max(int(safe.argmax(axis=0).max()), 0 if mine[0] else self.board - self.steps)
        banks = np.vstack([1 - self.wins[theirs, mine[0] :].T, finishes[: beyond + self.throws.biggest + 1]])
        gains = banks - (1 - at_stake)
        if mine[0] == 0:
            gains[: self.board, 0] = -1
        return gains, self.steps + beyond - int(mine[0])

    def _worth_of_finishing(self) -> Array:
        """The chance of winning by banking so far beyond the target, against each score."""
        beyond = max(self.board - self.steps, 0) + 1
        if not self.rules.final_round:
            return np.ones((beyond, self.steps))
        while reaching(self.throws, beyond, 0.5).worth(self.throws.handful, 0) > _NEGLIGIBLE / 2:
            beyond *= 2
        furthest = self.steps + beyond
        overtakes = reaching(self.throws, furthest, 0.5).values[self.throws.handful, furthest::-1, 0]
        leads = np.arange(self.steps, furthest + 1)[:, None] - np.arange(self.steps)
        replies = overtakes[leads]
        replies[leads[:, 0] < self.board, 0] = on_board_chance(self.throws, self.board)
        return np.asarray(1 - replies)


def duel_obstacle(rules: PushRules, grain: int = 0) -> Message | None:
    """Why a duel under these rules cannot be solved, or nothing."""
    if not isinstance(rules, PushRules):
        return say("{game} is not a game of banking and busting", game=rules.game_name)
    if rules.exact_target:
        return say("an exact finish cannot be solved head to head")
    throws = throws_under(rules, grain)
    steps, board = throws.units(rules.target), throws.units(rules.on_board)
    turn = max(steps, board) + (throws.stop_at + throws.biggest if rules.final_round else 0)
    endless = rules.final_round and not all(throws.bust)
    if endless or turn > _LONGEST_TURN or steps**2 * turn > MOST_STEPS**3:
        return say("these rules are too large to solve head to head")
    if on_board_chance(throws, board) < 1e-9:
        return say("under these rules hardly anyone can get on board")
    return None


def smallest_duel(
    rules: PushRules, scores: Sequence[int], turn_points: int = 0
) -> tuple[PushRules, list[int], int]:
    """Rules, scores and a grain with the same odds, leaving out the scores that everyone has passed."""
    if passed := min(scores):
        rules = rules.changed({"target": max(rules.target - passed, 1), "on_board": 0})
        scores = [score - passed for score in scores]
    unit = throws_under(rules).unit
    # Between two units, a score matters only for ties, and for whether it is on board.
    between = [score for score in scores if rules.final_round or (rules.on_board and score < unit)]
    grain = math.gcd(unit, turn_points, *between)
    return rules, list(scores), 0 if grain == unit else grain
