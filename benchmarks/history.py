"""How long a large history takes to answer."""

import random
import resource
import sqlite3
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from dicetray_core.games.journal import Entry, Journal, Source
from dicetray_core.games.opponents import choose, must_choose, throw
from dicetray_core.history import KINDS, History
from dicetray_core.store import Store, database
from dicetray_scorer import Game, new_game

GAMES = 10_000
MOST_MS = 200


def cpu_ms(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return 1000 * (time.process_time() - began)


def play(game: Game, dice: random.Random) -> Journal:
    journal = Journal(game)
    while not (game := journal.game).over:
        journal.play(
            Entry(choose(game, "Medium", None) if must_choose(game) else throw(game, dice), Source.REAL)
        )
    return journal


def fill(folder: Path, journals: list[Journal]) -> None:
    """The games are saved as a tray does it, and then copied."""
    with Store(folder) as store:
        for journal in journals:
            store.save(journal)
    with closing(sqlite3.connect(folder / database.FILE)) as saved, saved:
        for table in ("games", "moves", "results", "turns", "faces"):
            key, *rest = (column for _, column, *_ in saved.execute(f"PRAGMA table_info({table})"))
            columns = ", ".join(f"{column} + n" if column == "recency" else column for column in rest)
            saved.execute(
                "WITH RECURSIVE copies(n) AS"
                " (SELECT ?1 UNION ALL SELECT n + ?1 FROM copies WHERE n + ?1 < ?2)"
                f" INSERT INTO {table} SELECT {key} + n, {columns} FROM copies, {table} WHERE {key} <= ?1",
                [len(journals), GAMES],
            )


def time_history(folder: Path) -> bool:
    """Returns whether every question is answered within the limit. An export is no question."""
    past = History(folder)
    questions: dict[str, Callable[[], object]] = {
        "the latest games": past.games,
        "one player's games": lambda: past.games(player=past.journal(1).game.members[0]),
        "every player's figures": past.tallies,
        "fairness of all dice": lambda: [past.fairness(kind) for kind in KINDS],
        "a record": lambda: past.journal(5000).record().text(),
    }
    print(f"history of {past.count():,} games, {(folder / database.FILE).stat().st_size / 1e6:.0f} MB:")
    assert past.count() == GAMES
    times = {
        name: statistics.median(cpu_ms(question) for _ in range(5)) for name, question in questions.items()
    }
    for name, ms in times.items():
        print(f"  {name}: {ms:.0f} ms (limit {MOST_MS})")
    print(f"  all results as CSV: {cpu_ms(past.results_csv):.0f} ms")
    for part in ("games", "players", "dice"):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [Path(sys.executable).with_name("dicetray"), "history", part, "--data", folder]
        subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
        used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])
        print(f"  dicetray history {part}, with Python's start: {1000 * used:.0f} ms")
    return max(times.values()) <= MOST_MS


def main() -> None:
    dice, names = random.Random(1), [f"Player {number}" for number in range(30)]
    journals = [
        play(new_game(name, dice.sample(names, 2 + number % 3)), dice)
        for name, count in (("bones", 20), ("moguls", 5))
        for number in range(count)
    ]
    with TemporaryDirectory() as folder:
        fill(Path(folder), journals)
        sys.exit(not time_history(Path(folder)))


if __name__ == "__main__":
    main()
