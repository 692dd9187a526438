"""Plays seeded games through the real scorer, against the solvers' figures; and tries the fairness test."""

import math
import multiprocessing
import os
import random
import statistics
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise

import click
import numpy as np

from dicetray_core.games.opponents import STRENGTHS, choose, must_choose, throw
from dicetray_core.history.fairness import FALSE_ALARMS, Verdict, judge
from dicetray_scorer import GAMES, Game, Move
from dicetray_scorer.formats.chips import LowestPays
from dicetray_scorer.formats.race import PushYourLuck
from dicetray_scorer.formats.rounds import RoundGame
from dicetray_scorer.formats.scorecard import Scorecard
from dicetray_scorer.games import define_game, examples
from dicetray_scorer.odds import Duel, Solitaire, solo_odds, win_chances
from dicetray_scorer.odds.advisors import Solution
from dicetray_scorer.odds.matches.advisor import turn_worth

Policy = Callable[[Game], Move]
RULE_SETS: dict[str, tuple[str, int, dict[str, object]]] = {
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


def bot(strength: str, solution: Solution | None = None) -> Policy:
    return partial(choose, strength=strength, solution=solution)


def turn(game: Game, policy: Policy, dice: random.Random) -> Game:
    game = game.play(throw(game, dice))
    while game.in_turn:
        game = game.play(policy(game) if must_choose(game) else throw(game, dice))
    return game


def ending(game: Game, first: Policy, others: Policy, dice: random.Random) -> Game:
    while not game.over:
        game = turn(game, first if game.to_play == "Ann" else others, dice)
    return game


def first_wins(game: Game, first: Policy, second: Policy, dice: random.Random) -> float:
    winners = ending(game, first, second, dice).winners
    return ("Ann" in winners) / len(winners)


def matches(game: Game, one: Policy, other: Policy, games: int, dice: random.Random) -> Iterator[float]:
    """Taking turns to start."""
    for _ in range(games // 2):
        yield first_wins(game, one, other, dice)
        yield 1 - first_wins(game, other, one, dice)


def report(what: str, samples: list[float], expected: float | None = None) -> bool:
    """The mean must agree with `expected`, or if there is none, be clearly above a half."""
    mean, error = statistics.fmean(samples), statistics.stdev(samples) / math.sqrt(len(samples))
    solved = "" if expected is None else f", solver {expected:.4f}"
    passed = mean - 2 * error > 0.5 if expected is None else abs(mean - expected) < 3.5 * error
    print(
        f"{what}: {mean:.4f} ± {error:.4f} over {len(samples):,}{solved}{'' if passed else '  MISSED'}",
        flush=True,
    )
    return passed


def share_called_unfair(chances: list[float], looks: int, dice_a_look: int) -> float:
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


def fairness() -> bool:
    wrongly, rightly = (
        share_called_unfair([1 / 6] * 6, 20, 250),
        share_called_unfair([0.156] * 5 + [0.22], 1, 2000),
    )
    print(f"called unfair: {wrongly:.2%} of fair sets, {rightly:.1%} of those with a face at 22%")
    return wrongly <= FALSE_ALARMS and rightly >= 0.9


def compare_bots(
    title: str, game: Game, solution: Solution | None, games: int, dice: random.Random
) -> Iterator[bool]:
    for weaker, stronger in pairwise(STRENGTHS):
        results = matches(game, bot(stronger, solution), bot(weaker, solution), games, dice)
        yield report(f"{title}: {stronger} beats {weaker}", list(results))


def turns_and_duels(title: str, game: PushYourLuck, games: int, dice: random.Random) -> Iterator[bool]:
    alone = game.start(["Ann"], game.rules.changed({"on_board": 0, "target": 10**9}))
    points = [float(turn(alone, bot("Hard"), dice).scores["Ann"]) for _ in range(10 * games)]
    yield report(f"{title}: points a turn", points, solo_odds(game.rules).mean_turn)
    duel = Duel(game.rules).solve()
    duel.turn = lru_cache(maxsize=20_000)(duel.turn)  # Thousands of games come back to the same scores.
    hard = bot("Hard", duel)
    behind = replace(game, seats=(game.seats[0], replace(game.seats[1], score=game.rules.target // 4)))
    for start, where in ((game, "from the start"), (behind, "a quarter behind")):
        chances = win_chances(start, duel)
        assert chances
        wins = [first_wins(start, hard, hard, dice) for _ in range(games)]
        yield report(f"{title}: first player wins {where}", wins, chances.shares["Ann"])
    if title in GAMES:
        yield from compare_bots(title, game, duel, games, dice)


def cards(title: str, game: Scorecard, games: int, dice: random.Random) -> Iterator[bool]:
    solitaire = Solitaire(game.rules).solve()
    hard, alone = bot("Hard", solitaire), game.start(["Ann"], game.rules)
    scores = [float(ending(alone, hard, hard, dice).scores["Ann"]) for _ in range(2 * games)]
    yield report(f"{title}: score", scores, solitaire.mean_score)
    yield from compare_bots(title, game, solitaire, games, dice)


def rounds(title: str, game: RoundGame, games: int, dice: random.Random) -> Iterator[bool]:
    start, results = game.start(["Ann", "Bo", "Cy"], game.rules), []
    for _ in range(2 * games):
        end: Game = start
        while end.status["round"] == 1:
            end = turn(end, bot("Hard"), dice)
        gain = end.scores["Ann"] - start.scores["Ann"]
        results.append(float(gain == 0 if isinstance(game, LowestPays) else gain > 0))
    yield report(f"{title}: the first of three does well in a round", results, turn_worth(start))
    yield from compare_bots(title, game, None, games, dice)


def checks(title: str, share: float) -> Iterator[bool]:
    name, games, settings = RULE_SETS[title]
    games = round(games * share)
    kind, dice = define_game(examples()[name]) if name in examples() else GAMES[name], random.Random(1)
    in_order = {"roll_off": False} if kind.defaults.roll_off else {}
    game = kind.start(["Ann", "Bo"], kind.defaults.changed(settings | in_order))
    if isinstance(game, PushYourLuck):
        return turns_and_duels(title, game, games, dice)
    if isinstance(game, Scorecard):
        return cards(title, game, games, dice)
    assert isinstance(game, RoundGame)
    return rounds(title, game, games, dice)


def passes(share: float, title: str) -> bool:
    return all(list(checks(title, share)))  # In a list first, so that a miss does not stop the other checks.


@click.command()
@click.argument("titles", nargs=-1, type=click.Choice(list(RULE_SETS)))
@click.option("--share", default=1.0, help="Of the games to play.")
def main(titles: tuple[str, ...], share: float) -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # There is a process for each core.
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as processes:
        is_fair = processes.submit(fairness)
        passed = list(processes.map(partial(passes, share), titles or RULE_SETS))
    raise SystemExit(not (is_fair.result() and all(passed)))


if __name__ == "__main__":
    main()
