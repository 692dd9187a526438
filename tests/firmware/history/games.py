"""Short games, saving them, and damage."""

import os
from pathlib import Path

from dicetray_core.games.journal import Entry, Journal, Source
from dicetray_core.store import Store
from dicetray_scorer import new_game, parse_move

PAGE = 4096
SAMPLES = Path(__file__).parent / "samples"
WIN = ("throw 2 2 3 4 6", "throw 1 1 5 2 3", "keep 1 1", "throw 6 6 6", "bank")


def played(journal, *lines, source=Source.REAL):
    for line in lines:
        journal.play(Entry(parse_move(line), source))
    return journal


def bones(players="Ann, Bo", *lines):
    return played(Journal(new_game("bones", players, roll_off=False, target=800)), *lines)


def save(folder, *journals):
    with Store(folder) as store:
        for journal in journals:
            store.save(journal)


def overwrite(path, start, content):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(content)


DAMAGE = {
    "12 KB cut off": lambda path: os.truncate(path, path.stat().st_size - 3 * PAGE),
    "cut in half": lambda path: os.truncate(path, path.stat().st_size // 2),
    "emptied": lambda path: os.truncate(path, 0),
    "first page spoilt": lambda path: overwrite(path, 0, b"\x55" * PAGE),
    "second page spoilt": lambda path: overwrite(path, PAGE, b"\x55" * PAGE),
    "one legal throw for another": lambda path: path.write_bytes(
        path.read_bytes().replace(b"throw 6 6 6", b"throw 5 5 5")
    ),
    "gone": lambda path: path.unlink(),
}
