"""The numbered games of a seed."""

import os
from multiprocessing.pool import Pool
from pathlib import Path

import cv2
import numpy as np

from dicetray_scorer import find_game, new_game
from dicetray_training.simulation.places import load_props
from dicetray_training.simulation.players import Evening
from dicetray_training.simulation.tray import Tray

THROWS_PER_GAME = 15
GAMES = (
    *("bones", "moguls", "yahtzee", "astragali", "farkle", "bones", "moguls", "tali"),
    *("bones", "yatzy", "pentelitha", "bones", "pig", "astragaloi", "farkle", "moguls"),
    *(
        "midnight",
        "ten-thousand",
        "shut-the-box",
        "poker-dice",
        "going-to-boston",
        "drop-dead",
        "bunco",
        "generala",
    ),
)


def evening(outside: Path, seed: int, number: int, mischief: float = 1, data: Path | None = None) -> Evening:
    """Without the outside data, Bones takes the place of the games of knucklebones."""
    props, name = load_props(outside), GAMES[number % len(GAMES)]
    if find_game(name).dice.kind == "astragali" and not props.stock.bone_shapes:
        name = "bones"
    game = new_game(name, ["Ann", "Bo", "Cy"])
    if game.rolling_off and mischief > 1:  # Little can go wrong with one die.
        game = new_game(name, game.members, roll_off=False)
    return Evening(np.random.default_rng([seed, number]), props, Tray(game, data), number, mischief)


def _one_thread() -> None:
    os.environ["DICETRAY_THREADS"] = "1"
    cv2.setNumThreads(1)


def workers(outside: Path) -> Pool:
    """One for each core. The props are made first, or each would write their cache at once."""
    _one_thread()  # A process that is forked while OpenCV has threads hangs.
    load_props(outside)
    return Pool(initializer=_one_thread)
