"""Backups: making one, and adding its games to those that are here."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from dicetray_firmware.history.files import reading, whole_journal, writing
from dicetray_firmware.journal import Journal
from dicetray_firmware.store import StoreError, database, rows

MOST_MOVES = 100_000
"""In one game of a backup."""
_YEAR_3000 = 32_503_680_000


class _Listed(NamedTuple):
    """From a game's row in a backup, not checked yet."""

    id: int
    game: str
    started_at: float
    played_at: float
    counted_from: int


@dataclass(frozen=True)
class Restored:
    added: int
    present: int
    damaged: int

    def __str__(self) -> str:
        damaged = f", and {self.damaged} could not be read" if self.damaged else ""
        games = "game" if self.added == 1 else "games"
        return f"Restored {self.added} {games}; {self.present} already here{damaged}."


def back_up(folder: Path, file: Path) -> None:
    """Never over a file that is there."""
    if not (folder / database.FILE).exists():
        raise StoreError(f"there are no saved games in {folder}")
    if file.exists():
        raise StoreError(f"{file} exists already: name a new file")
    if not file.parent.is_dir():
        raise StoreError(f"there is no folder {file.parent}")
    with reading(folder) as saved, TemporaryDirectory(dir=file.parent) as drafts:
        draft = Path(drafts) / database.FILE
        with closing(sqlite3.connect(draft)) as copy:
            saved.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        draft.replace(file)


def restore(folder: Path, file: Path, progress: Callable[[float], object] = lambda _: None) -> Restored:
    """Add the backup's games that are not here, each checked move by move. Nothing here is lost."""
    file.open("rb").close()  # SQLite would not say that it is missing, or may not be read.
    added = present = damaged = 0
    with _backup(file) as (backup, games), writing(folder) as saved:
        saved.execute("PRAGMA synchronous = NORMAL")
        known = set(saved.execute("SELECT started_at, game FROM games"))
        for done, listed in enumerate(games, start=1):
            if (listed.started_at, listed.game) in known:
                present += 1
            elif sound := _checked(backup, listed):
                _add(saved, listed, *sound)
                added += 1
            else:
                damaged += 1
            progress(done / len(games))
    return Restored(added, present, damaged)


@contextmanager
def _backup(file: Path) -> Iterator[tuple[sqlite3.Connection, list[_Listed]]]:
    """The file, and its games from the latest back."""
    try:
        with closing(database.open_for_reading(file)) as backup:
            kinds = backup.execute(
                "SELECT type FROM sqlite_master WHERE name IN ('games', 'moves')"
            ).fetchall()
            if kinds != [("table",), ("table",)]:
                raise sqlite3.DatabaseError
            games = backup.execute(
                f"SELECT {', '.join(_Listed._fields)} FROM games WHERE played ORDER BY recency DESC"
            )
            yield backup, list(map(_Listed._make, games))
    except database.UNREADABLE:
        raise StoreError(f"{file.name} is not a dicetray backup, or is damaged") from None


def _checked(backup: sqlite3.Connection, listed: _Listed) -> tuple[Journal, list[float]] | None:
    """The game and the times of its moves, unless it is damaged."""
    try:
        times = rows.times_of(backup, listed.id)
        dated = all(0 <= at < _YEAR_3000 for at in (listed.started_at, listed.played_at, *times))
        if not dated or len(times) > MOST_MOVES or not isinstance(listed.counted_from, int):
            return None
        journal, played = whole_journal(backup, listed.id)
        journal.rewind(played)
    except database.UNREADABLE:
        return None
    return journal, times


def _add(saved: sqlite3.Connection, listed: _Listed, journal: Journal, times: list[float]) -> None:
    """Behind every game that is here, so that the one on the table stays there."""
    game, dates = journal.game, (listed.started_at, listed.played_at)
    with saved:
        game_id = saved.execute(
            "INSERT INTO games VALUES (NULL, ?, '', ?, ?,"
            " (SELECT coalesce(min(recency), 1) - 1 FROM games), ?, ?, ?)",
            [game.name, journal.played, game.over, *dates, max(listed.counted_from, 0)],
        ).lastrowid
        assert game_id is not None
        rows.rewrite(saved, game_id, journal, times)
