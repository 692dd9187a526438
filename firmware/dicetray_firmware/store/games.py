"""Keeps the table's journal on disk, and keeps play going when it cannot."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from weakref import WeakKeyDictionary

from dicetray_firmware.journal import Entry, Journal
from dicetray_firmware.store import database, rows
from dicetray_firmware.store.database import StoreError
from dicetray_scorer import Record, replay

# The last three come of rows that no longer make a game.
_TROUBLE = (sqlite3.Error, OSError, ValueError, TypeError, AttributeError)


@dataclass
class _OnDisk:
    id: int
    entries: list[Entry] = field(default_factory=list)


class Store:
    """Only opening raises, with `StoreError`. Any other trouble is told in `warning` and `damage`."""

    def __init__(self, folder: Path, now: Callable[[], float] = time.time) -> None:
        from filelock import FileLock  # Slow to load, and the history has no need of it.

        self.warning = ""
        """Why the game is not being saved, for as long as it is not."""
        self.damage = ""
        """What became of a damaged file."""
        self._path = folder / database.FILE
        self._now = now
        self._lock = FileLock(folder / database.LOCK, thread_local=False)
        self._database: sqlite3.Connection | None = None
        self._on_disk: WeakKeyDictionary[Journal, _OnDisk] = WeakKeyDictionary()
        self._latest: object = None
        try:
            self._connect()
        except StoreError:
            self.close()
            raise
        except _TROUBLE as error:
            self._cope(error)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._disconnect()
        self._lock.release()

    def latest(self, back: int = 0) -> Journal | None:
        """The game last on the table, or the one `back` before it; if damaged, what is left of it."""
        journal = None
        if not self._path.is_file():
            return None
        try:
            with closing(database.open_for_reading(self._path)) as saved:
                games = "SELECT id, setup, played FROM games ORDER BY recency DESC LIMIT 1 OFFSET ?"
                for game_id, setup, played in saved.execute(games, [back]).fetchall():
                    journal = Journal(replay(setup))
                    rows.replay_moves(saved, game_id, journal)
                    journal.rewind(played)
                    self._on_disk[journal] = _OnDisk(game_id, list(journal.entries))
        except _TROUBLE as error:
            self._cope(error)
        return journal

    def save(self, journal: Journal) -> None:
        """Return once all is on disk. After a failure, the next change catches up."""
        version = (journal, journal.played, journal.entries[-1:])
        if version == self._latest:
            return
        self._latest = version
        for _ in range(2):
            try:
                self._write(journal)
                self.warning = ""
                return
            except (*_TROUBLE, StoreError) as error:
                if not self._cope(error):
                    return

    def _connect(self) -> sqlite3.Connection:
        if self._database is None:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            if not self._lock.is_locked:
                try:
                    self._lock.acquire(timeout=0)
                except TimeoutError:
                    raise StoreError(
                        f"another dicetray is already playing in {self._path.parent}: stop it, or use --data"
                    ) from None
                except OSError:
                    self._refuse_newer_format()
                    raise
            self._database = database.open_for_writing(self._path)
        return self._database

    def _refuse_newer_format(self) -> None:
        with suppress(sqlite3.Error):
            database.open_for_reading(self._path).close()

    def _disconnect(self) -> None:
        if self._database is not None:
            self._database.close()
            self._database = None

    def _cope(self, error: Exception) -> bool:
        """Return whether the way is clear for a fresh file."""
        self._disconnect()
        if not isinstance(error, StoreError) and database.is_damage(error):
            try:
                aside = database.set_aside(self._path)
            except OSError as stuck:
                error = stuck
            else:
                self.damage = f"The saved games were damaged, and are set aside as {aside}"
                self._on_disk.clear()
                self._latest = None
                return True
        self.warning = f"Not saving to {self._path.parent}: {getattr(error, 'strerror', None) or error}"
        return False

    def _write(self, journal: Journal) -> None:
        game, now = journal.game, self._now()
        with self._connect() as saved:
            saved.execute("BEGIN IMMEDIATE")
            on_disk = self._on_disk.get(journal)
            if not (on_disk and saved.execute("SELECT id FROM games WHERE id = ?", [on_disk.id]).fetchall()):
                on_disk = _OnDisk(
                    self._add_game(saved, journal)
                )  # New, or deleted since it was on the table.
            same = min(len(on_disk.entries), len(journal.entries))
            while same and on_disk.entries[same - 1] is not journal.entries[same - 1]:
                same -= 1
            saved.execute("DELETE FROM moves WHERE game_id = ? AND number >= ?", [on_disk.id, same])
            for number in range(same, len(journal.entries)):
                rows.add_move(saved, on_disk.id, journal, number, now)
            saved.execute(
                "UPDATE games SET played = ?, over = ?, played_at = ?, counted_from = min(counted_from, ?),"
                " recency = (SELECT max(recency) + 1 FROM games) WHERE id = ?",
                [journal.played, game.over, now, same, on_disk.id],
            )
            rows.summarise(saved, on_disk.id, journal)
        on_disk.entries[same:] = journal.entries[same:]
        self._on_disk[journal] = on_disk

    def _add_game(self, saved: sqlite3.Connection, journal: Journal) -> int:
        """It takes the place of the game before, if that never had a move."""
        saved.execute(
            "DELETE FROM games WHERE recency = (SELECT max(recency) FROM games)"
            " AND NOT EXISTS (SELECT * FROM moves WHERE game_id = games.id)"
        )
        start = journal.states[0]
        added = saved.execute(
            "INSERT INTO games VALUES (NULL, ?, ?, 0, 0, 0, ?, 0, 0)",
            [start.name, Record(start).text(every_setting=True), self._now()],
        )
        assert added.lastrowid is not None
        return added.lastrowid
