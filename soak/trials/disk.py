"""What a data folder holds, read with none of the tray's own code, and without healing it."""

import random
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, Self

from dicetray_core.games.journal import Journal
from dicetray_scorer import Game, Record, replay

STORE, MIRROR = "games.sqlite", "games.mirror.sqlite"
PAGE = 4096
MAGIC = b"SQLite format 3\0"


class DiskGame(NamedTuple):
    setup: str
    moves: tuple[str, ...]
    played: int
    inferred: frozenset[int]

    @classmethod
    def of(cls, journal: Journal) -> Self:
        moves = tuple(str(entry.move) for entry in journal.entries)
        inferred = frozenset(number for number, entry in enumerate(journal.entries) if entry.inferred)
        return cls(Record(journal.states[0]).text(every_setting=True), moves, journal.played, inferred)

    @property
    def game(self) -> Game:
        return replay("\n".join([self.setup, *self.moves[: self.played]]))


@contextmanager
def _copy_of(data: Path, name: str) -> Iterator[Path]:
    with TemporaryDirectory() as copy:
        for file in data.glob(f"{name}*"):
            shutil.copyfile(file, Path(copy, file.name))
        yield Path(copy, name)


def can_be_opened(data: Path) -> bool:
    with _copy_of(data, STORE) as copy, closing(sqlite3.connect(copy)) as store, suppress(sqlite3.Error):
        store.execute("SELECT * FROM games")
        return True
    return False


def saved_games(data: Path, name: str = STORE) -> list[DiskGame]:
    """The one on the table comes last. Of the others, only those with moves count."""
    if not (data / name).exists():
        return []
    with _copy_of(data, name) as copy:
        overwrite(copy, 0, MAGIC)  # `test_kills` spoils it, to kill the tray during a rescue.
        with closing(sqlite3.connect(copy)) as store:
            assert store.execute("PRAGMA integrity_check").fetchall() == [("ok",)], "the store is damaged"
            games = []
            for game_id, setup, played in store.execute(
                "SELECT id, setup, played FROM games ORDER BY recency"
            ):
                moves = "SELECT number, line, inferred FROM moves WHERE game_id = ? ORDER BY number"
                rows = store.execute(moves, [game_id]).fetchall()
                inferred = frozenset(number for number, _, inferred in rows if inferred)
                games.append(DiskGame(setup, tuple(line for _, line, _ in rows), played, inferred))
    return [game for game in games[:-1] if game.moves] + games[-1:]


def overwrite(path: Path, offset: int, content: bytes) -> None:
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(content)


def spoil(path: Path, start: int = 0, length: int | None = None, rng: random.Random | None = None) -> None:
    """Write noise over a part of a file, or over all of it."""
    overwrite(path, start, (rng or random.Random(0)).randbytes(length or path.stat().st_size))
