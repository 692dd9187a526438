"""What saving adds to a press, and to the tick that follows it.

It is CPU time, so the wait for an SD card is left out.
"""

import random
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from dicetray_core.games.journal import Entry, Journal, Source
from dicetray_core.games.opponents import throw
from dicetray_core.store import Store
from dicetray_scorer import Bank, new_game

GAMES = 4
MOST_MS = 50
"""A press has no longer than this to reach the LEDs, and it may have to wait for either."""


def bytes_written() -> int:
    return int(Path("/proc/self/io").read_text().partition("wchar:")[2].split()[0])


def main() -> None:
    rng = random.Random(1)
    costs: dict[str, list[tuple[float, int]]] = {"a move": [], "the tick after it": []}
    with TemporaryDirectory() as folder, Store(Path(folder)) as store:
        for _ in range(GAMES):
            journal = Journal(new_game("bones", ["Ann", "Bo"], roll_off=False, target=5000))
            while not (game := journal.game).over:
                banks = game.in_turn and game.allows(Bank())
                journal.play(Entry(Bank() if banks else throw(game, rng), Source.REAL))
                for what, cost in costs.items():
                    written, began = bytes_written(), time.thread_time()
                    store.save(journal)
                    if what != "a move":
                        store.tend(0)
                    cost.append((1000 * (time.thread_time() - began), bytes_written() - written))
        assert not store.warning, store.warning
    for what, cost in costs.items():
        times, sizes = zip(*cost, strict=True)
        print(
            f"{what}: median {statistics.median(times):.2f} ms of CPU, mean {statistics.mean(times):.2f},"
            f" worst of {len(times)} {max(times):.1f}; writes {statistics.mean(sizes) / 1000:.0f} KB"
        )
    raise SystemExit(any(ms > MOST_MS for cost in costs.values() for ms, _ in cost))


if __name__ == "__main__":
    main()
