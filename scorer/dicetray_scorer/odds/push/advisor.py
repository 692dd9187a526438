"""Advice and chances for a position. They are exact for two sides with a solved duel."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from dicetray_scorer.formats.race import PushYourLuck
from dicetray_scorer.moves import Bank, Keep, Move, Pass
from dicetray_scorer.odds.advice import Advice, Chances, Measure, Option
from dicetray_scorer.odds.matches.advisor import Advisor
from dicetray_scorer.odds.push.duel import Duel
from dicetray_scorer.odds.push.solo import (
    exact_finish,
    exact_finish_banks,
    is_modelled,
    mean_turn,
    most_points,
    reaching,
)
from dicetray_scorer.odds.push.throws import BANK, Throws, throws_under
from dicetray_scorer.odds.push.turn import Turn
from dicetray_scorer.odds.race import estimate, paced_race
from dicetray_scorer.turns.push import PushTurn

Worth = Callable[[int, int], float]
"""Gives the worth of throwing so many dice, or of banking, with so many points in the turn."""
_LONGEST_HINT = 1200
"""In units. A longer turn would take too long to solve, so its points are rounded to a coarser unit."""


class PushAdvisor(Advisor):
    def tabulate(self, game: Any) -> None:
        throws_under(game.rules)

    def gains_by_solving(self, game: Any) -> bool:
        return len(game.seats) > 1

    def unsolved(self, rules: Any) -> Duel:
        return Duel(rules)

    def advise(self, game: Any, solution: Duel | None) -> Advice:
        """With more than two sides, the duel is taken to be with the best of the others."""
        side, *others = game.queue
        if game.closing:
            return _ranked(game, _last_turn(game, side), Measure.WIN, exact=_is_exact(game))
        if solution and others:
            rival = max(others, key=game.scores.__getitem__)
            return _ranked(game, _against(game, solution, rival), Measure.WIN, exact=_is_exact(game))
        throws = throws_under(game.rules)
        if game.rules.exact_target and throws.units(game.to_go) <= _LONGEST_HINT:
            return _ranked(game, _for_an_exact_finish(game, throws), Measure.POINTS, exact=False)
        longest = min(throws.units(game.to_go), throws.stop_at + throws.biggest)
        throws = throws.spanning(max(longest, throws.units(game.par)), _LONGEST_HINT)
        exact = throws.exact and is_modelled(game.rules)
        return _ranked(game, _for_points(game, throws), Measure.POINTS, exact=exact)

    def win_chances(self, game: Any, solution: Duel | None) -> Chances:
        if game.closing:
            return replace(_closing_chances(game), exact=_is_exact(game))
        if solution:
            return replace(_paired_chances(game, solution), exact=_is_exact(game))
        pace = max(mean_turn(throws_under(game.rules)), 1)
        return paced_race(game, pace, pace**2)  # A turn's points vary by about as much as their mean.

    def easy_move(self, game: Any) -> Move:
        """Keep all that scores, and bank as soon as the rules allow."""
        return _keeping_all(game, throw_on=False)

    def medium_move(self, game: Any) -> Move:
        """Keep all that scores, and throw while the next throw alone gains more than it risks."""
        throws = throws_under(game.rules)
        dice = game.rules.dice_after(len(game.choosing), len(game.preselected))
        gain = throws.unit * float(throws.weights[dice - 1] @ throws.banked)
        return _keeping_all(game, throw_on=gain > throws.bust[dice - 1] * game.turn_points)


def _keeping_all(game: PushYourLuck, *, throw_on: bool) -> Move:
    rules, total = game.rules, game.scores[game.queue[0]] + game.turn_points
    if rules.exact_target and total > rules.target:
        return PushAdvisor().advise(game, None).best.move
    if game.closing or total >= rules.target:
        throw_on = total < max(game.scores.values())
    may_bank = game.allows(Bank())
    if rules.dice_after(len(game.choosing), len(game.preselected)) and (throw_on or not may_bank):
        return Keep(game.preselected)
    return Bank() if may_bank else Pass()


def _is_exact(game: PushYourLuck) -> bool:
    fits = not game.closing or all(_last_throws(game, side).exact for side in game.queue)
    return len(game.seats) == 2 and is_modelled(game.rules) and fits


def _ranked(game: PushYourLuck, worth: Worth, measure: Measure, *, exact: bool) -> Advice:
    turn, rules, bust = game.turn, game.rules, throws_under(game.rules).bust
    assert isinstance(turn, PushTurn)
    keeps = rules.keeps(turn.throw)
    options = [] if turn.bank_refusal else [Option(Bank(), worth(BANK, turn.bankable))]
    for keep in [turn.kept] if turn.kept else keeps:
        if dice := rules.dice_after(len(turn.throw), len(keep)):
            total = turn.points + keeps[keep].points
            options.append(Option(Keep(keep), worth(dice, total), dice, bust[dice - 1]))
    options.append(Option(Pass(), worth(BANK, 0)))
    return Advice.ranking(options, measure, exact=exact)


def _worth_from(turn: Turn, throws: Throws, *, bust: float = 0.0, scale: int = 1) -> Worth:
    def worth(dice: int, points: int) -> float:
        total = throws.units(points)
        if dice == BANK and not points:
            return bust
        found = turn.worth(dice, total)
        if dice != BANK and not found and turn.worth(BANK, total):
            # The solver skips totals at which banking is surely best: throw once, and bank what comes.
            banks = turn.values[BANK, :, 0].take(total + throws.banked, mode="clip")
            found = float(throws.weights[dice - 1] @ banks)
        return bust + scale * found

    return worth


def _for_points(game: PushYourLuck, throws: Throws) -> Worth:
    least, penalty = throws.units(game.par), throws.units(game.penalty)
    to_go = throws.units(game.to_go)
    near = to_go < max(throws.stop_at, least) + throws.biggest
    turn = most_points(throws, least, to_go if near else None, penalty)
    throwing = _worth_from(turn, throws, bust=-penalty * throws.unit, scale=throws.unit)
    return lambda dice, points: min(points, to_go * throws.unit) if dice == BANK else throwing(dice, points)


def _for_an_exact_finish(game: PushYourLuck, throws: Throws) -> Worth:
    to_go, penalty = throws.units(game.to_go), throws.units(game.penalty)
    turn = exact_finish(throws, throws.units(game.par), to_go, penalty)
    banks = exact_finish_banks(throws, to_go)

    def worth(dice: int, points: int) -> float:
        total = throws.units(points)
        return throws.unit * (
            float(banks[min(total, to_go + 1)]) if dice == BANK else turn.worth(dice, total) - penalty
        )

    return worth


def _against(game: PushYourLuck, duel: Duel, rival: str) -> Worth:
    score, theirs = game.scores[game.queue[0]], duel.step_of(game.scores[rival])
    mine, fallen = duel.step_of(score), duel.step_of(score - game.penalty)
    if game.rules.on_board and not game.par:  # A penalty can leave a side on board with nothing.
        mine = max(mine, min(1, duel.steps - 1))
    throwing = _worth_from(
        duel.turn(mine, theirs, fallen), duel.throws, bust=duel.after_banking(fallen, theirs)
    )

    def worth(dice: int, points: int) -> float:
        if dice == BANK:  # The turn's own table has a pass in place of a bank that does harm.
            return duel.after_banking(mine + duel.throws.units(points), theirs)
        return throwing(dice, points)

    return worth


def _last_goal(game: PushYourLuck, side: str) -> int:
    return max(max(game.scores.values()) - game.scores[side], game.par_of(side))


def _last_throws(game: PushYourLuck, side: str) -> Throws:
    throws = throws_under(game.rules)
    return throws.spanning(throws.units(_last_goal(game, side)), _LONGEST_HINT)


def _last_turn(game: PushYourLuck, side: str) -> Worth:
    throws, goal = _last_throws(game, side), _last_goal(game, side)
    behind = max(game.scores.values()) - game.scores[side]
    tie = 0.5 if goal == behind and not behind % throws.unit else 1.0
    beyond = float(not game.rules.exact_target)
    throwing = _worth_from(reaching(throws, throws.units(goal), tie, beyond), throws)

    def worth(dice: int, points: int) -> float:
        if dice == BANK:  # Rounded units must not make a short bank look like a win.
            return 0.0 if points < max(goal, 1) else 0.5 if points == behind else 1.0
        return throwing(dice, points)

    return worth


def _now(game: PushYourLuck, worth: Worth) -> float:
    if game.turn:
        return _ranked(game, worth, Measure.WIN, exact=True).best.worth
    return worth(game.dice.count, 0)


def _closing_chances(game: PushYourLuck) -> Chances:
    passing = {side: _last_turn(game, side)(game.dice.count, 0) for side in game.queue}
    passing[game.queue[0]] = _now(game, _last_turn(game, game.queue[0]))
    holds = math.prod(1 - chance for chance in passing.values())
    leaders = [side for side, score in game.scores.items() if score == max(game.scores.values())]
    shares = {side: holds / len(leaders) * (side in leaders) for side in game.scores}
    for side, chance in passing.items():
        shares[side] += chance and (1 - holds) * chance / sum(passing.values())
    return estimate(shares)


def _paired_chances(game: PushYourLuck, duel: Duel) -> Chances:
    """Each side's odds against each of the others, added up as Luce's choice rule does."""
    against = dict.fromkeys(game.scores, 0.0)
    for place, first in enumerate(game.queue):
        for second in game.queue[place + 1 :]:
            if place == 0 and game.turn:
                chance = _now(game, _against(game, duel, second))
            else:
                chance = float(duel.wins[duel.step_of(game.scores[first]), duel.step_of(game.scores[second])])
            against[first] += (1 - chance) / max(chance, 1e-15)
            against[second] += chance / max(1 - chance, 1e-15)
    return estimate({side: 1 / (1 + odds) for side, odds in against.items()})
