"""Keeps the table's journal on disk, and keeps play going when it cannot."""

import math
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Self, TypeVar
from weakref import WeakKeyDictionary

from dicetray_firmware.journal import Journal
from dicetray_firmware.store import database
from dicetray_firmware.store.database import StoreError
from dicetray_firmware.store.rescue import Rescue
from dicetray_firmware.store.saved_game import SavedGame, read_game
from dicetray_firmware.store.spare import Spare

RETRY_SECONDS = 3.0
MOST_UNSAVED = 100
"""Games that wait in memory for the disk to be mended."""
MOST_RESCUES = 5
"""In one run. A card that goes on spoiling the file is not worth writing to."""

Result = TypeVar("Result")
_TROUBLE = (OSError, *database.UNREADABLE)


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
        self._spare = Spare(folder)
        self._left_as: tuple[int, ...] = ()
        self._logged = False
        self._saved: WeakKeyDictionary[Journal, SavedGame] = WeakKeyDictionary()
        self._unsaved: list[Journal] = []
        self._on_table: tuple[Journal, int, object] | None = None
        self._retry_at = -math.inf
        self._rescue: Rescue | None = None
        self._rescues = 0
        try:
            self._coping(self._connect)
        except StoreError:
            self._lock.release()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._catch_up()
        self._disconnect()
        self._spare.close()
        self._lock.release()

    def latest(self, back: int = 0) -> Journal | None:
        """The game last on the table, or the one `back` before it; if damaged, what is left of it."""

        def from_file() -> Journal | None:
            with closing(database.open_for_reading(self._path)) as saved:
                return self._read(saved, back)

        journal = self._coping(from_file) if self._path.is_file() and not self._rescue else None
        return self._read(self._rescue.games, back) if self._rescue else journal

    def save(self, journal: Journal) -> None:
        """Return once all is on disk, or `warning` says why not."""
        state = (journal, journal.played, journal.entries[-1:])
        if state != self._on_table:
            self._on_table = state
            earlier = [each for each in self._unsaved if each.entries and each is not journal]
            self._unsaved = [*earlier, journal][-MOST_UNSAVED:]
            self._catch_up()

    def tend(self, t: float) -> None:
        """Call on every tick, for the work that no move should wait for."""
        if not self._on_table:
            return
        journal = self._on_table[0]
        if self._database and self._left_as != _looks(self._path):
            # Another program has changed, spoilt or deleted the file, which SQLite may never notice.
            self._disconnect()
            self._unsaved = self._unsaved or [journal]
        if self._unsaved and t >= self._retry_at:
            self._retry_at = t + RETRY_SECONDS
            self._catch_up()
        if self._database and self._logged:
            # SQLite passes over a damaged log in silence, so no move is left only there.
            with suppress(sqlite3.Error):
                self._database.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
            self._logged, self._left_as = False, self._left_as[:1] + _looks(self._path)[1:]
            self._spare.keep(journal, self._saved[journal], self._now())

    def _read(self, saved: sqlite3.Connection, back: int) -> Journal | None:
        if found := read_game(saved, back):
            journal, self._saved[journal] = found
            return journal
        return None

    def _catch_up(self) -> None:
        def write() -> None:
            while self._unsaved:
                journal = self._unsaved[0]
                self._saved.setdefault(journal, SavedGame()).write(self._connect(), journal, self._now())
                del self._unsaved[0]
                self.warning, self._logged = "", True

        try:
            self._coping(write)
        except StoreError as error:
            self.warning = f"Not saving: {error}"

    def _coping(self, work: Callable[[], Result]) -> Result | None:
        """If the file turns out to be damaged, rescue it and try once more."""
        try:
            try:
                return work()
            except _TROUBLE as error:
                if self._rescue or self._rescues == MOST_RESCUES or not database.is_damage(error):
                    raise
            self._disconnect()
            self._rescues += 1
            self._rescue = Rescue(self._path, self._spare.game())
            self._connect()
            return work()
        except _TROUBLE as error:
            self._disconnect()
            self.warning = f"Not saving: {database.cause_of(error, self._path.parent)} ({self._path.parent})"
            return None

    def _connect(self) -> sqlite3.Connection:
        if self._database is None:
            self._claim_folder()
            if self._rescue:
                self.damage, self._rescue = self._rescue.put_in_place(), None
            self._database = database.open_for_writing(self._path)
            self._left_as = _looks(self._path)
            if not self.warning:  # A full disk has it opened anew for every move.
                database.check_pages(self._database, self._path)
        return self._database

    def _claim_folder(self) -> None:
        folder = self._path.parent
        folder.mkdir(parents=True, exist_ok=True)
        try:
            if not self._lock.is_locked:
                self._lock.acquire(timeout=0)
        except TimeoutError:
            raise StoreError(
                f"another dicetray is already playing in {folder}: stop it, or use --data"
            ) from None
        except OSError:
            with suppress(sqlite3.Error):  # A newer format is refused on a read-only disk too.
                database.open_for_reading(self._path).close()
            raise

    def _disconnect(self) -> None:
        if self._database is not None:
            self._database.close()
            self._database = None


def _looks(path: Path) -> tuple[int, ...]:
    """Which file it is, and then what changes when it is written to."""
    with suppress(OSError):
        status = path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns
    return ()
