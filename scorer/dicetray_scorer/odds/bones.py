"""Advice and chances for a position in Bones. They are exact for two sides with a solved duel."""

import math
from collections.abc import Callable
from dataclasses import replace

from dicetray_scorer.games.bones import Bones
from dicetray_scorer.games.bones_scoring import legal_keeps
from dicetray_scorer.moves import Bank, Keep, Pass
from dicetray_scorer.odds.advice import Advice, Chances, Measure, Option
from dicetray_scorer.odds.duel import Duel
from dicetray_scorer.odds.race import estimate, highest_normal
from dicetray_scorer.odds.solo import mean_turn, most_points, reaching
from dicetray_scorer.odds.turn import BANK, HANDFUL, LONGEST_TURN, Throws, Turn, dice_after, throws_under

Worth = Callable[[int, int], float]
"""Of throwing so many dice, or banking, with so many points in the turn."""


def advise(game: Bones, duel: Duel | None) -> Advice:
    """With more than two sides, the duel is taken to be with the best of the others."""
    throws, two = throws_under(game.rules), len(game.seats) == 2
    side, *others = game.queue
    if game.closing:
        return _ranked(game, _last_turn(game, side), Measure.WIN, exact=two)
    if duel and others:
        rival = max(others, key=game.scores.__getitem__)
        return _ranked(game, _against(game, duel, rival), Measure.WIN, exact=two)
    missing = game.rules.target - game.scores[side]
    longest = min(throws.units(missing), throws.plenty + throws.biggest)
    throws = throws.spanning(max(longest, throws.units(game.par)))
    least, to_go = throws.units(game.par), throws.units(missing)
    turn = most_points(throws, least, to_go if to_go < max(throws.plenty, least) + throws.biggest else None)
    worth = _reading(turn, throws, scale=throws.unit)
    last = (turn.values.shape[1] - 1) * throws.unit

    def points(dice: int, total: int) -> float:
        return min(total, to_go * throws.unit) if dice == BANK and total > last else worth(dice, total)

    return _ranked(game, points, Measure.POINTS, exact=throws.exact)


def win_chances(game: Bones, duel: Duel | None) -> Chances:
    if game.roll_off is not None:
        return estimate(dict.fromkeys(game.scores, 1))
    if game.closing:
        chances = _closing_chances(game)
    elif duel:
        chances = _paired_chances(game, duel)
    else:
        return _paced_chances(game)
    return replace(chances, exact=len(game.seats) == 2)


def _ranked(game: Bones, worth: Worth, measure: Measure, *, exact: bool) -> Advice:
    turn, bust = game.turn, throws_under(game.rules).bust
    assert turn
    keeps = legal_keeps(turn.throw, game.rules)
    bankable = turn.earlier_points + max(score.points for score in keeps.values())
    options = [Option(Bank(), worth(BANK, bankable))] if bankable >= game.par else []
    for keep in [turn.kept] if turn.kept else keeps:
        if dice := dice_after(len(turn.throw), len(keep), game.rules):
            total = turn.earlier_points + keeps[keep].points
            options.append(Option(Keep(keep), worth(dice, total), dice, bust[dice - 1]))
    options.append(Option(Pass(), worth(BANK, 0)))
    return Advice.ranking(options, measure, exact=exact)


def _reading(turn: Turn, throws: Throws, *, bust: float = 0.0, scale: int = 1) -> Worth:
    last = turn.values.shape[1] - 1

    def worth(dice: int, points: int) -> float:
        total = throws.units(points)
        if dice == BANK and not points:
            return bust
        found = turn.worth(dice, total)
        if dice != BANK and not found and turn.worth(BANK, total):
            # The solver skips totals at which banking is surely best: throw once, and bank what comes.
            kinds = throws.widths[0]
            banks = turn.values[BANK, (total + throws.gains[:kinds]).clip(max=last), 0]
            found = float(throws.weights[dice - 1] @ banks)
        return bust + scale * found

    return worth


def _against(game: Bones, duel: Duel, rival: str) -> Worth:
    mine, theirs = duel.step_of(game.scores[game.queue[0]]), duel.step_of(game.scores[rival])
    worth = _reading(duel.turn(mine, theirs), duel.throws, bust=1 - float(duel.wins[theirs, mine]))

    def with_poor_banks(dice: int, points: int) -> float:
        if dice == BANK:  # The turn's own table has a pass in place of a bank that does harm.
            return duel.after_banking(mine + duel.throws.units(points), theirs)
        return worth(dice, points)

    return with_poor_banks


def _last_turn(game: Bones, side: str) -> Worth:
    throws = throws_under(game.rules)
    behind = max(game.scores.values()) - game.scores[side]
    goal = max(behind, 0 if game.scores[side] else game.rules.on_board)
    tie = 0.5 if goal == behind and not behind % throws.unit else 1.0
    return _reading(reaching(throws, min(throws.units(goal), LONGEST_TURN), tie), throws)


def _now(game: Bones, worth: Worth) -> float:
    return _ranked(game, worth, Measure.WIN, exact=True).best.worth if game.turn else worth(HANDFUL, 0)


def _closing_chances(game: Bones) -> Chances:
    passing = {side: _last_turn(game, side)(HANDFUL, 0) for side in game.queue}
    passing[game.queue[0]] = _now(game, _last_turn(game, game.queue[0]))
    holds = math.prod(1 - chance for chance in passing.values())
    leaders = [side for side, score in game.scores.items() if score == max(game.scores.values())]
    shares = {side: holds / len(leaders) * (side in leaders) for side in game.scores}
    for side, chance in passing.items():
        shares[side] += chance and (1 - holds) * chance / sum(passing.values())
    return estimate(shares)


def _paired_chances(game: Bones, duel: Duel) -> Chances:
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


def _paced_chances(game: Bones) -> Chances:
    """A race at the mean turn's pace. A turn's points vary by about as much as their mean."""
    throws = throws_under(game.rules)
    pace = max(mean_turn(throws), 1)
    finishes = {}
    for place, side in enumerate(game.queue):
        to_go = game.rules.target - game.scores[side] - (0 if place else game.turn_points)
        turns = max(to_go, 0) / pace
        finishes[side] = (-turns - place / len(game.queue), math.sqrt(turns + 0.1))
    shares = highest_normal(finishes).shares
    return estimate({side: shares[side] for side in game.scores})
