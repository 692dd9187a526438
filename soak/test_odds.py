"""Plays seeded games through the real scorer, against the solvers' figures; and tries the fairness test."""

import math
import random
import statistics
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise

import numpy as np
import pytest

from dicetray_core.games.opponents import STRENGTHS, choose, must_choose, throw
from dicetray_core.history.fairness import FALSE_ALARMS, Verdict, judge
from dicetray_scorer import GAMES
from dicetray_scorer.formats.chips import LowestPays
from dicetray_scorer.formats.race import PushYourLuck
from dicetray_scorer.formats.scorecard import Scorecard
from dicetray_scorer.games import define_game, examples
from dicetray_scorer.odds import Duel, Solitaire, solo_odds, win_chances
from dicetray_scorer.odds.matches.advisor import turn_worth

RULE_SETS = {
    "bones": ("bones", 1000, {}),
    "bones-last-round": ("bones", 1000, {"target": 3000, "final_round": True, "triple_ones": 1000}),
    "bones-cold-dice": ("bones", 1000, {"target": 2000, "hot_dice": False, "one": 75, "on_board": 300}),
    "farkle": ("farkle", 500, {}),
    "pig": ("pig", 2000, {}),
    "yahtzee": ("yahtzee", 200, {}),
    "yatzy": ("yatzy", 200, {}),
    "yacht": ("yacht", 400, {}),
    "moguls": ("moguls", 2000, {}),
    "moguls-three-throws": ("moguls-three-throws", 2000, {}),
    "ship-captain-crew": ("ship-captain-crew", 500, {}),
    "ten-thousand": ("ten-thousand", 500, {"target": 4000}),
    "midnight": ("midnight", 500, {}),
    "threes": ("threes", 500, {}),
    "poker-dice": ("poker-dice", 500, {}),
}
"""A game, how many of it to play for each check, and its settings. A wide gap shows in few games."""


def bot(strength, solution=None):
    return partial(choose, strength=strength, solution=solution)


def turn(game, policy, dice):
    game = game.play(throw(game, dice))
    while game.in_turn:
        game = game.play(policy(game) if must_choose(game) else throw(game, dice))
    return game


def ending(game, first, others, dice):
    while not game.over:
        game = turn(game, first if game.to_play == "Ann" else others, dice)
    return game


def first_wins(game, first, second, dice):
    winners = ending(game, first, second, dice).winners
    return ("Ann" in winners) / len(winners)


def matches(game, one, other, games, dice):
    """Taking turns to start."""
    for _ in range(games // 2):
        yield first_wins(game, one, other, dice)
        yield 1 - first_wins(game, other, one, dice)


def check(what, samples, expected=None):
    """The mean must agree with `expected`, or if there is none, be clearly above a half."""
    mean, error = statistics.fmean(samples), statistics.stdev(samples) / math.sqrt(len(samples))
    print(f"{what}: {mean:.4f} ± {error:.4f} over {len(samples):,}, solver {expected}")
    assert mean - 2 * error > 0.5 if expected is None else abs(mean - expected) < 3.5 * error, what


def share_called_unfair(chances, looks, dice_a_look):
    """The share of 1,000 sets that are called unfair at any of their looks."""
    fair = dict.fromkeys("123456", 1 / 6)
    sets = np.random.default_rng(1).multinomial(dice_a_look, chances, (1000, looks)).cumsum(axis=1).tolist()
    return statistics.fmean(
        any(
            judge("pips", dict(zip(fair, counts, strict=True)), fair).verdict is Verdict.UNEVEN
            for counts in each
        )
        for each in sets
    )


def test_fair_dice_are_seldom_accused_and_loaded_ones_are_caught():
    wrongly = share_called_unfair([1 / 6] * 6, 20, 250)
    rightly = share_called_unfair([0.156] * 5 + [0.22], 1, 2000)
    print(f"Called unfair: {wrongly:.2%} of fair sets, {rightly:.1%} of those with a face at 22%")
    assert wrongly <= FALSE_ALARMS and rightly >= 0.9


def compare_bots(game, solution, games, dice):
    for weaker, stronger in pairwise(STRENGTHS):
        results = matches(game, bot(stronger, solution), bot(weaker, solution), games, dice)
        check(f"{stronger} beats {weaker}", list(results))


def turns_and_duels(title, game, games, dice):
    alone = game.start(["Ann"], game.rules.changed({"on_board": 0, "target": 10**9}))
    points = [float(turn(alone, bot("Hard"), dice).scores["Ann"]) for _ in range(10 * games)]
    check("points a turn", points, solo_odds(game.rules).mean_turn)
    duel = Duel(game.rules).solve()
    duel.turn = lru_cache(maxsize=20_000)(duel.turn)  # Thousands of games come back to the same scores.
    hard = bot("Hard", duel)
    behind = replace(game, seats=(game.seats[0], replace(game.seats[1], score=game.rules.target // 4)))
    for start, where in ((game, "from the start"), (behind, "a quarter behind")):
        chances = win_chances(start, duel)
        wins = [first_wins(start, hard, hard, dice) for _ in range(games)]
        check(f"first player wins {where}", wins, chances.shares["Ann"])
    if title in GAMES:
        compare_bots(game, duel, games, dice)


def cards(game, games, dice):
    solitaire = Solitaire(game.rules).solve()
    hard, alone = bot("Hard", solitaire), game.start(["Ann"], game.rules)
    scores = [float(ending(alone, hard, hard, dice).scores["Ann"]) for _ in range(2 * games)]
    check("score", scores, solitaire.mean_score)
    compare_bots(game, solitaire, games, dice)


def rounds(game, games, dice):
    start, results = game.start(["Ann", "Bo", "Cy"], game.rules), []
    for _ in range(2 * games):
        end = start
        while end.status["round"] == 1:
            end = turn(end, bot("Hard"), dice)
        gain = end.scores["Ann"] - start.scores["Ann"]
        results.append(float(gain == 0 if isinstance(game, LowestPays) else gain > 0))
    check("the first of three does well in a round", results, turn_worth(start))
    compare_bots(game, None, games, dice)


@pytest.mark.parametrize("title", RULE_SETS)
def test_played_games_agree_with_the_solver(title, some, seed):
    name, games, settings = RULE_SETS[title]
    kind = define_game(examples()[name]) if name in examples() else GAMES[name]
    in_order = {"roll_off": False} if kind.defaults.roll_off else {}
    game = kind.start(["Ann", "Bo"], kind.defaults.changed(settings | in_order))
    games, dice = some(games), random.Random(1 + seed)
    if isinstance(game, PushYourLuck):
        turns_and_duels(title, game, games, dice)
    else:
        (cards if isinstance(game, Scorecard) else rounds)(game, games, dice)
