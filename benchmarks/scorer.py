"""The time of one move with its scoring, and how replay grows with the length of a game.

The slowest moves are pauses of the garbage collector.
"""

import random
import time

from dicetray_scorer import GAMES, Game, Move, Record, Throw, new_game, replay
from dicetray_scorer.formats.scorecard import Scorecard

PLAYERS = [f"P{number}" for number in range(1, 13)]
LENGTHS = ("target", "rounds", "chips")
MOST_MOVE_MS = 1
MOST_RATIO = 15
"""For ten times the moves. Replay that grew with their square would take a hundred times as long."""


def long_game(name: str, length: int) -> tuple[Record, list[float]]:
    rng = random.Random(1)
    endless = {key: 10**9 for key in LENGTHS if hasattr(GAMES[name].defaults, key)}
    start = new_game(name, PLAYERS, **endless)
    game: Game = start
    moves: list[Move] = []
    seconds = []
    while len(moves) < length and not game.over:
        move: Move | None = game.bank_move if game.in_turn else None
        if move is None:
            move = Throw(tuple(rng.choices(game.dice.faces, k=rng.choice(game.counts))))
        began = time.process_time()
        game = game.play(move)
        seconds.append(time.process_time() - began)
        moves.append(move)
    return Record(start, tuple(moves)), sorted(seconds)


def replay_ms(record: Record, length: int) -> float:
    text = Record(record.start, record.moves[:length]).text()
    began = time.process_time()
    replay(text)
    return 1000 * (time.process_time() - began)


def main() -> None:
    print(f"Twelve players, ms of CPU. Limits: {MOST_MOVE_MS} for 99.9% of moves, {MOST_RATIO} for the ratio")
    missed = False
    print(f"{'game':<20}{'mean move':>10}{'99.9%':>8}{'replay 1,000':>14}{'10,000':>8}{'ratio':>7}")
    # A scorecard has no setting that makes a game long.
    for name in (name for name, game in GAMES.items() if not issubclass(game, Scorecard)):
        record, seconds = long_game(name, 10_000)
        if len(seconds) < 10_000:
            print(f"{name:<20}ends by itself after {len(seconds)} moves")
            continue
        short, long = (min(replay_ms(record, length) for _ in range(3)) for length in (1000, 10_000))
        mean, worst = 1000 * sum(seconds) / len(seconds), 1000 * seconds[-10]
        print(f"{name:<20}{mean:>10.3f}{worst:>8.3f}{short:>14.0f}{long:>8.0f}{long / short:>7.1f}")
        missed |= worst > MOST_MOVE_MS or long / short > MOST_RATIO
    raise SystemExit(missed)


if __name__ == "__main__":
    main()
