"""Keeps the table's journal on disk, and keeps play going when it cannot."""

import math
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Self, TypeVar
from weakref import WeakKeyDictionary

from dicetray_core.games.journal import Journal
from dicetray_core.store import copies, database, rows, schema
from dicetray_core.store.checks import IntegrityChecks
from dicetray_core.store.errors import UNREADABLE, Damaged, StoreError, cause_of, is_damage
from dicetray_core.store.rescue import Rescue
from dicetray_core.store.saved_game import Change, SavedGame, read_game
from dicetray_messages import message_of, plural, say

RETRY_SECONDS = 3.0
MOST_UNSAVED = 1000
"""The most games that may wait in memory for the disk to be mended."""
MOST_RESCUES = 5
"""The most rescues in one run, since an SD card that keeps damaging the file is not worth writing to."""

Result = TypeVar("Result")
_FILE_ERRORS = (OSError, *UNREADABLE)
_BAD_GAME_ERRORS = (ValueError, TypeError, OverflowError, sqlite3.IntegrityError)
"""These stop one game from being written, and say nothing about the file or the disk."""


class Store:
    """Opening and `unfinished` raise `StoreError`. All other trouble is told in `warning` and `damage`."""

    def __init__(
        self, folder: Path, now: Callable[[], float] = time.time, *, check_at_once: bool = False
    ) -> None:
        """A large file is checked for damage a little at each `tend`, unless `check_at_once` is set."""
        from filelock import FileLock  # It is slow to load, and most history commands need no lock.

        self.warning = ""
        """Why the game is not being saved, for as long as it is not."""
        self.damage = ""
        """The latest news of a damaged file, or of a backup that could not be made."""
        self.folder, self._path = folder, folder / database.FILE
        self._now, self._patient = now, check_at_once
        self._lock = FileLock(folder / database.LOCK, thread_local=False)
        self._unsaved_lock = FileLock(folder / database.UNSAVED_LOCK, thread_local=False)
        self._database: sqlite3.Connection | None = None
        self._checks = IntegrityChecks([], at_once=True)
        self._backups_due: list[Path] = []
        self._last_status: tuple[int, ...] = ()
        self._data_version: object = None
        self._has_moves_in_log = False
        self._saved: WeakKeyDictionary[Journal, SavedGame] = WeakKeyDictionary()
        self._unsaved: list[Journal] = []
        self._unmirrored: list[tuple[str, rows.Header | None, Change | None]] = []
        self._dropped = 0
        """The number of unsaved games that were dropped for lack of memory."""
        self._on_table: Journal | None = None
        self._last_state: object = None
        self._retry_at = -math.inf
        self._rescue: Rescue | None = None
        self._rescues = 0
        try:
            self._with_rescue(self._connect)
        except StoreError:
            self._disconnect()
            self._lock.release()
            raise
        self.changed_elsewhere()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._disconnect_if_tampered()
        self._write_unsaved()
        self.mirror()
        if self._database:
            self._backups_due = self._followers
            with suppress(StoreError):
                self._with_rescue(self._back_up_all)
        self._disconnect()
        self._unsaved_lock.release(force=True)
        self._lock.release()

    @property
    def unsaved(self) -> list[Journal]:
        """The games that the disk lacks, wholly or in part."""
        return [journal for journal in self._unsaved if journal.entries]

    def with_unsaved(self) -> sqlite3.Connection | None:
        """A copy in memory of all that can be read, with the `unsaved` games. None if there are none."""
        if not self.unsaved:
            return None
        copy = schema.in_memory()
        with suppress(StoreError, *_FILE_ERRORS):
            if self._rescue:
                copy = database.copy_in_memory(self._rescue.games)
            elif self._path.is_file():
                with closing(database.open_for_reading(self._path)) as saved:
                    copy = database.copy_in_memory(saved)
        for journal in self.unsaved:
            with suppress(*_BAD_GAME_ERRORS):
                self._saved[journal].write_copy(copy, journal, self._now())
        return copy

    def latest(self, back: int = 0) -> Journal | None:
        """The game last on the table, or the one `back` before it; if damaged, what is left of it."""
        return self._load(f"{rows.LATEST_FIRST} LIMIT 1 OFFSET ?", back)

    def unfinished(self, game_id: int) -> Journal:
        """The game with this id, for resuming. Raises `StoreError` if it is missing or finished.

        A journal that is still in use is given again, since a second one of the same game would fall behind.
        """
        in_use = {
            journal: saved.header.revision
            for journal, saved in self._saved.items()
            if saved.header and saved.header.id == game_id and (journal.entries or journal is self._on_table)
        }
        journal = self.current(max(in_use, key=in_use.__getitem__)) if in_use else None
        if not journal and 0 < game_id <= rows.LARGEST_ID:
            journal = self._load("WHERE id = ?", game_id)
        if not journal:
            raise StoreError(say("there is no such game in the history"))
        if journal.game.over:
            raise StoreError(say("that game is finished, so there is nothing to resume"))
        return journal

    def id_of(self, journal: Journal) -> int | None:
        saved = self._saved.get(journal)
        return saved.header.id if saved and saved.header else None

    def changed_elsewhere(self) -> bool:
        """Whether the history may have changed any game since this was last asked."""
        before = self._data_version
        if self._database:
            with suppress(sqlite3.Error):
                self._data_version = self._database, self._database.execute("PRAGMA data_version").fetchone()
        return before != self._data_version

    def current(self, journal: Journal) -> Journal | None:
        """The journal itself, or what the history has since made of its game. None if that was deleted."""
        saved = self._saved.get(journal)
        with suppress(StoreError):
            if (
                saved
                and saved.header
                and self._with_rescue(lambda: saved.was_changed_elsewhere(self._connect()))
            ):
                return self._load("WHERE uid = ?", saved.header.uid)
        return journal

    def save(self, journal: Journal) -> None:
        """Return once all is on disk, or `warning` says why not."""
        self.write(journal)
        self.mirror()

    def write(self, journal: Journal) -> None:
        """The first half of `save`, after which a move may be shown."""
        state = (journal, journal.played, journal.entries[-1:])
        if state != self._last_state:
            self._on_table, self._last_state = journal, state
            earlier = [each for each in self._unsaved if each.entries and each is not journal]
            self._saved.setdefault(journal, SavedGame()).begin(journal, self._now())
            self._dropped += len(earlier) >= MOST_UNSAVED
            self._unsaved = [*earlier, journal][-MOST_UNSAVED:]
            self._disconnect_if_tampered()
            self._write_unsaved()

    def mirror(self) -> None:
        """The second half, so that no move is in one file alone. The next backup reports a failure."""
        written, self._unmirrored = self._unmirrored, []
        for uid, before, change in written:
            with suppress(StoreError, *_FILE_ERRORS):
                if self._database and not (change and copies.repeat_in_mirror(self.folder, before, change)):
                    with copies.locked(self.folder):
                        copies.update(self._database, self.folder / copies.MIRROR, only=uid)

    def tend(self, t: float) -> None:
        """Call on every tick, for the work that no move should wait for."""
        if not self._on_table:
            return
        if self._disconnect_if_tampered():
            self._retry_at = -math.inf
        if self._unsaved and t >= self._retry_at:
            self._retry_at = t + RETRY_SECONDS
            self._write_unsaved()
        self.mirror()
        self._checks.advance()
        if self._database and not self._checks.running and (self._backups_due or self._checks.damaged):
            with suppress(StoreError):
                self._with_rescue(self._back_up_next)
        if self._database and self._has_moves_in_log:
            # SQLite silently ignores a damaged write-ahead log, so its moves are copied into the file now.
            with suppress(sqlite3.Error):
                self._database.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
            self._has_moves_in_log = False
            self._last_status = self._last_status[:1] + _file_status(self._path)[1:]

    def _disconnect_if_tampered(self) -> bool:
        """Close the file if another program has changed or deleted it, which SQLite may never notice."""
        if not self._database or self._last_status == _file_status(self._path):
            return False
        self._disconnect()
        self._unsaved = self._unsaved or ([self._on_table] if self._on_table else [])
        return True

    def _load(self, clause: str, *values: object) -> Journal | None:
        def read(saved: sqlite3.Connection) -> Journal | None:
            try:
                found = read_game(saved, clause, *values)
            except ValueError as error:  # Its rows are as they were saved, so they are left alone.
                self.damage = say("A saved game cannot be played on: {cause}", cause=message_of(error))
                return None
            if found:
                journal, self._saved[journal] = found
            return journal if found else None

        def from_file() -> Journal | None:
            copies.require_store(self.folder)
            if not self._path.is_file():
                return None
            with closing(database.open_for_reading(self._path)) as saved:
                return read(saved)

        journal = None if self._rescue else self._with_rescue(from_file)
        return read(self._rescue.games) if self._rescue else journal

    def _write_unsaved(self) -> None:
        def write() -> None:
            while self._unsaved:
                saved, journal = self._connect(), self._unsaved[0]
                try:
                    self._write(saved, journal)
                    self.warning = ""
                except _BAD_GAME_ERRORS as error:
                    self.warning = say("Not saving this game: {cause}", cause=message_of(error))
                del self._unsaved[0]

        try:
            self._with_rescue(write)
        except StoreError as error:
            self.warning = say("Not saving: {cause}", cause=message_of(error))
        if self._dropped:
            self.damage = plural(
                "Too many games could not be saved, and the oldest {count} are lost",
                "Too many games could not be saved, and the oldest {count} are lost",
                self._dropped,
            )
        with suppress(OSError):  # This includes the timeout, when another program is testing the lock.
            if not self.unsaved:
                self._unsaved_lock.release(force=True)
            elif self._lock.is_locked:
                self._unsaved_lock.acquire(timeout=0)

    def _write(self, saved: sqlite3.Connection, journal: Journal) -> None:
        game = self._saved[journal]
        before = game.header
        change = game.write(saved, journal, self._now())
        if game.header:
            self._unmirrored.append((game.header.uid, before, change))
        self._has_moves_in_log = True
        came_to_the_table = not (before and game.header and before.recency == game.header.recency)
        if game.header != before and (journal.game.over or came_to_the_table):
            self._backups_due = list(dict.fromkeys(self._backups_due + self._followers))

    @property
    def _followers(self) -> list[Path]:
        return copies.followers(self.folder, self._now())

    def _back_up_all(self) -> None:
        self._connect()
        for _ in self._followers:
            if not self._checks.running:
                self._back_up_next()

    def _back_up_next(self) -> None:
        """Update only one copy, so that a press never has to wait for both."""
        saved, damaged = self._connect(), self._checks.damaged
        if self._path in damaged:
            raise Damaged(say("it failed its check"))
        if not (path := next(iter(self._backups_due + damaged), None)):
            return
        try:
            with copies.locked(self.folder):
                copies.update(saved, path, afresh=path in damaged)
        except TimeoutError:  # The history holds the lock. The copy stays due, as it may miss this game.
            return
        except (StoreError, *_FILE_ERRORS) as error:
            if is_damage(error):
                raise
            if not self.warning:
                self.damage = say("The tray cannot make its own backup: {cause}", cause=cause_of(error, path))
        self._backups_due = [each for each in self._backups_due if each != path]
        self._checks.damaged = [each for each in damaged if each != path]

    def _with_rescue(self, work: Callable[[], Result]) -> Result | None:
        """If the file turns out to be damaged, rescue it and try once more."""
        try:
            try:
                return work()
            except _FILE_ERRORS as error:
                if self._rescue or self._rescues == MOST_RESCUES or not is_damage(error):
                    raise
            self._disconnect()
            self._rescues += 1
            self._rescue = Rescue(self.folder)
            self._unsaved = self._unsaved or ([self._on_table] if self._on_table else [])
            self._connect()
            return work()
        except _FILE_ERRORS as error:
            self._disconnect()
            cause = cause_of(error, self._path)
            self.warning = say("Not saving: {cause} ({folder})", cause=cause, folder=str(self.folder))
            return None

    def _connect(self) -> sqlite3.Connection:
        if self._database is None:
            self._claim_folder()
            rescued = bool(self._rescue)
            if self._rescue:
                self.damage, self._rescue = self._rescue.put_in_place(), None
            copies.require_store(self.folder)
            self._database = database.open_for_writing(self._path)
            self._last_status = _file_status(self._path)
            self._backups_due = self._followers
            self._checks = IntegrityChecks([], at_once=True)
            if rescued:  # The copies are made anew, since they may hold parts that the rescue left out.
                self._checks.damaged = [path for path in self._followers if path.exists()]
            if rescued or not self.warning:  # On a full disk, every move would otherwise try this again.
                self._back_up_all()
            if not (rescued or self.warning):
                self._checks = IntegrityChecks([self._path, *self._followers], at_once=self._patient)
                self._back_up_all()
        return self._database

    def _claim_folder(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            if not self._lock.is_locked:
                self._lock.acquire(timeout=0)
        except TimeoutError:
            raise StoreError(
                say(
                    "another dicetray is already playing in {folder}: stop it, or use --data",
                    folder=str(self.folder),
                )
            ) from None
        except OSError:
            with suppress(sqlite3.Error):  # A newer format is refused on a read-only disk too.
                database.open_as_it_is(self._path).close()
            raise

    def _disconnect(self) -> None:
        if self._database is not None:
            self._database.close()
            self._database = None


def _file_status(path: Path) -> tuple[int, ...]:
    """The inode, which shows a replaced file; then the size and the time, which show a changed one."""
    with suppress(OSError):
        status = path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns
    return ()
