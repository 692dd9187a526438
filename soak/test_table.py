"""Simulated players throw through the real camera code and turn flow: is any throw missed or misplaced?

A game ends at its first fault, unless a die was only misread. A fault that follows a question which the
players fail to put right counts all the same. `--seed S --first N --throws 1` plays game N again.
"""

import secrets
from functools import partial

import numpy as np
from scipy.stats import binom

from dicetray_training.simulation.evenings import THROWS_PER_GAME, evening, workers
from dicetray_training.simulation.oracle import ORACLES
from dicetray_training.simulation.tally import ASKED, TABLE, TRAY, Tally
from soak.filming.films import OUTSIDE

MOST_FAULTS, MOST_ASKED = {TRAY: 0.001, TABLE: 0.003}, 0.02
"""For each throw. A fault is a throw silently missed, doubled, misread, or given to the wrong player."""
SIGNIFICANCE = 0.01
"""The check fails on a count that a tray at those very rates would reach in fewer runs than this."""


def play(seed, oracle, folder, number):
    game = evening(OUTSIDE, seed, number, data=folder / str(number))
    if oracle:
        game.tray.watcher = ORACLES[oracle](game.tray.watcher.reader, game.stage)
    game.stage.is_filmed = oracle != "sights"
    game.play(THROWS_PER_GAME)
    return game.tally


def is_too_many(count, throws, rate):
    """By the one-sided exact binomial test."""
    return bool(binom.sf(count - 1, throws, rate) < SIGNIFICANCE)


def test_few_throws_are_missed_misplaced_or_asked_about(pytestconfig, some, tmp_path):
    seed, throws, first, oracle = map(pytestconfig.getoption, ("seed", "throws", "first", "oracle"))
    seed = 10**6 + secrets.randbelow(10**9) if seed is None else seed
    print(f"Seed {seed}")
    if not (OUTSIDE / "bones").is_dir():
        print(f"No knucklebones, real tables or real hands: {OUTSIDE} is absent.")
    totals = {place: Tally(place) for place in MOST_FAULTS}
    with workers(OUTSIDE) as pool:
        games = pool.imap(partial(play, seed, oracle, tmp_path), range(first, first + some(throws)))
        for number, tally in enumerate(games, first):
            totals[tally.place].add(tally)
            for fault in tally.faults:
                print(fault)
            played = sum(total.throws for total in totals.values())
            print(f"game {number}: {played} throws")
            if played >= some(throws):
                break
    passed = [report(total) for total in totals.values()]
    assert all(passed), f"seed {seed} misses the goals"


def report(total):
    """Whether it meets its goals."""
    faults, asked = total.silent_faults, total.counts[ASKED]
    print(f"On {total.place}: {total.throws} throws, {faults} silent faults, {asked} questions")
    print("\n".join(f"{n:5} {name}" for name, n in sorted(total.counts.items())))
    if total.delays:
        middle, most = np.percentile(total.delays, [50, 99])
        print(f"Delay at 30 frames a second: {middle:.2f} s, and 99% within {most:.2f} s")
    limits = (faults, MOST_FAULTS[total.place]), (asked, MOST_ASKED)
    return not any(is_too_many(count, total.throws, rate) for count, rate in limits)
