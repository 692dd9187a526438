"""The numbered games of a seed."""

from pathlib import Path

import numpy as np

from dicetray_scorer import find_game, new_game
from soak.simulation.places import load_props
from soak.simulation.players import Evening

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


def evening(outside: Path, seed: int, number: int, mischief: float = 1) -> Evening:
    """Without the outside data, Bones takes the place of the games of knucklebones."""
    props, name = load_props(outside), GAMES[number % len(GAMES)]
    if find_game(name).dice.kind == "astragali" and not props.stock.bone_shapes:
        name = "bones"
    game = new_game(name, ["Ann", "Bo", "Cy"])
    if game.rolling_off and mischief > 1:  # Little can go wrong with one die.
        game = new_game(name, game.members, roll_off=False)
    return Evening(np.random.default_rng([seed, number]), props, game, number, mischief)
