"""Computer players begin every game, with the coach. It prints what must be the same on any host."""

import json
import random

from dicetray_core.coach.coaching import coach
from dicetray_core.games.opponents import next_move
from dicetray_scorer import GAMES, Move
from dicetray_scorer.odds.advisors import advisor_for

MOVES = 40
SHORTER = {"bones": {"target": 2000}}
SOLVED = ("bones", "pig", "yahtzee")
"""One for each solver. The others take too long."""


def played(name: str) -> list[object]:
    rules, dice = GAMES[name].defaults.changed(SHORTER.get(name, {})), random.Random(1)
    states, moves = (
        [GAMES[name].start(["Ann", "Bo", "Cy"][: 2 if name in SOLVED else 3], rules)],
        list[Move](),
    )
    solution = advisor_for(states[0]).unsolved(rules).solve(lambda _: None) if name in SOLVED else None
    told: list[object] = []
    while len(moves) < MOVES and not states[-1].over:
        moves.append(next_move(states[-1], "Hard", solution, dice))
        states.append(states[-1].play(moves[-1]))
        told.append([str(moves[-1]), coach(states[-1:], [], solution).hint])
    return [*told, states[-1].summary()]


if __name__ == "__main__":
    print(json.dumps({name: played(name) for name in GAMES}))
