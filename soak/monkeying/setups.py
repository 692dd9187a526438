"""Games to set up and moves to type, as people might."""

import random
from contextlib import suppress
from typing import Any

from dicetray_core.games.presets import Setup
from dicetray_scorer import GAMES, Game, ScorerError

PEOPLE = (
    "Ann",
    "Bo",
    "Cy",
    "Zoë",
    "P3",
    "<b>Di</b>",
    "=1+1",
    "O'Neil; --",
    "שרה",
    "🎲",
    "team A: B",
    "Z" * 64,
)
COMPUTERS = ("Easy Bot", "Medium Bot", "Hard Bot")
_VALUES: dict[str, list[str | int | bool]] = {
    "target": [1, 12, 600, 2000],
    "on_board": [0, 300, 1000],
    "roll_off": [False],
    "hot_dice": [False],
    "final_round": [True],
    "five": [0, 75],
    "triple_ones": [1000],
    "five_kind": [0, 10**9],
    "style": ["poker"],
    "chips": [1, 2, 10**9],
    "rounds": [1, 2],
    "stake": [3],
    "venus": [14],
    "dogs": [30],
    "values": ["classical"],
    "dice": [1, 6, 7, 12],
    "exact_target": [True],
    "bust_penalty": [500],
    "chances": ["9,1,0,1"],
}


def playable_setup(rng: random.Random) -> dict[str, Any]:
    """As `POST /api/game` takes it. Settings that could never end a game are refused, and drawn again."""
    while True:
        with suppress(ScorerError):
            Setup.model_validate(setup := _random_setup(rng)).start()
            return setup


def _random_setup(rng: random.Random) -> dict[str, Any]:
    """Most are short, so that their ends are reached."""
    if rng.random() < 0.08:  # Ties are too rare otherwise.
        return {
            "game": "astragali",
            "players": list(PEOPLE[:3]),
            "settings": {"rounds": 1, "chances": "0,9,1,0"},
        }
    if rng.random() < 0.06:  # A scorecard cannot be shortened, and is seldom filled by several players.
        card, alone = rng.choice(["yahtzee", "yatzy", "maxi-yatzy"]), rng.choice([*PEOPLE[:3], "Easy Bot"])
        return {"game": card, "players": [alone], "settings": {}}
    game = GAMES[rng.choice([*GAMES, "bones", "farkle", "yahtzee", "moguls"])]
    names = rng.sample(PEOPLE, max(game.fewest_players, rng.choice([1, 2, 2, 2, 3, 4, 12])))
    if rng.random() < 0.25:
        for computer in rng.sample(COMPUTERS, rng.choice([1, 1, 2])):
            names[rng.randrange(len(names))] = computer
    in_teams = game.has_teams and len(names) > 2 and rng.random() < 0.7
    settings = [each.name for each in game.defaults.settings() if each.name in _VALUES]
    return {
        "game": game.name,
        "players": {"Red": names[::2], "Blue": names[1::2]} if in_teams else names,
        "settings": {name: rng.choice(_VALUES[name]) for name in settings if rng.random() < 0.45},
    }


def handful(game: Game, rng: random.Random) -> list[str]:
    """Mostly as many dice as are due. Loaded ones bring the ties that lead to sudden death."""
    count = rng.choice([*game.counts * 6, game.dice.count, rng.randint(1, 7)])
    return rng.choices(list(game.chances), list(game.chances.values()), k=count)


def move_line(game: Game, rng: random.Random) -> str:
    keep = rng.choice([game.preselected, [face for face in game.choosing if rng.random() < 0.5]])
    lines = {
        f"throw {' '.join(handful(game, rng))}": 16,
        f"keep {' '.join(keep)}": 6,
        "bank": 6,
        "pass": 2,
        f"score {rng.choice([row.name for row in game.card] or ['chance'])}": 6 if game.card else 0.2,
        adjustment_line(game, rng): 3,
        "throw 7 green": 0.3,
    }
    return rng.choices(list(lines), list(lines.values()))[0]


def adjustment_line(game: Game, rng: random.Random) -> str:
    someone = rng.choice(PEOPLE + COMPUTERS[:1])
    lines = {
        f"join {someone}": 1,
        f"join team {rng.choice(['Red', 'Gold', 'Ann'])}: {someone}": 0.4,
        f"leave {rng.choice([*game.members, someone])}": 1.4,
        f"rename {rng.choice(game.members)}, {someone}": 1,
        f"rename team {rng.choice(['Red', 'Gold'])}: {rng.choice(['Red', 'Gold', 'Ann'])}": 0.3,
        f"order {', '.join(rng.sample(game.members, len(game.members)))},": 1.2,
        f"change {game.lengths[0]}={rng.choice([1, 2, 3, 12, 600, 2000, 10_000])}": 1.2,
    }
    return rng.choices(list(lines), list(lines.values()))[0]
