"""A database file: opening, checking and copying it."""

import os
import sqlite3
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from urllib.parse import quote

from dicetray_core.files import too_new
from dicetray_core.store import schema
from dicetray_core.store.errors import Damaged, StoreError, code_of
from dicetray_core.store.upgrade import upgrade
from dicetray_messages import say

FILE = "games.sqlite"
DRAFTS = ".*.new"
LOCK = ".playing"
UNSAVED_LOCK = ".unsaved"
"""A tray holds this lock while it has games in memory alone. Holding a lock takes no room on the disk."""
_SIDE_FILES = ("-wal", "-shm", "-journal")
_HIGHEST_VERSION = 0xFFFF
"""A higher version number means a damaged header, and not a newer format."""


def draft_of(database: sqlite3.Connection, path: Path) -> Path:
    """A synced copy beside `path`, to be renamed, so that a power cut never leaves half a store there."""
    draft = path.with_name(DRAFTS.replace("*", path.name))
    remove(draft)
    with ExitStack() as on_failure:
        on_failure.callback(remove, draft)
        with closing(sqlite3.connect(draft)) as copy:
            copy.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            database.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        on_failure.pop_all()
    return draft


def copy_in_memory(database: sqlite3.Connection) -> sqlite3.Connection:
    """Copy a database into memory. Any thread may use the copy, one at a time."""
    copy = sqlite3.connect(":memory:", check_same_thread=False)
    database.backup(copy)
    # VACUUM clears the header's mark of a write-ahead log, which the copy does not have.
    copy.executescript("PRAGMA temp_store = MEMORY; VACUUM; PRAGMA foreign_keys = ON")
    return copy


def put_in_place(draft: Path, path: Path) -> None:
    for ending in _SIDE_FILES:  # The old file's log would spoil the new one.
        Path(f"{path}{ending}").unlink(missing_ok=True)
    draft.replace(path)


def remove(path: Path) -> None:
    for ending in (*_SIDE_FILES, ""):
        Path(f"{path}{ending}").unlink(missing_ok=True)


def open_for_writing(path: Path, journal_mode: str = "WAL") -> sqlite3.Connection:
    if not path.exists():
        with closing(schema.in_memory()) as empty:
            put_in_place(draft_of(empty, path), path)
    with ExitStack() as on_failure:
        # The loop may run on another thread than the one that opened the store, but only it writes.
        database = sqlite3.connect(path, timeout=0.5, check_same_thread=False)
        on_failure.callback(database.close)
        version = version_of(database, path)
        database.execute(f"PRAGMA journal_mode = {journal_mode}")
        database.executescript(
            "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON"
        )
        if version < schema.VERSION:
            upgrade(database)
        on_failure.pop_all()
    return database


def open_unsynced(path: Path) -> sqlite3.Connection:
    """For a move that is synced in the store already, so that a press does not wait for the disk twice."""
    database = _open_uri(path, "mode=rw", "PRAGMA synchronous = OFF")
    database.execute("PRAGMA secure_delete = ON")
    return database


def open_for_reading(path: Path) -> sqlite3.Connection:
    """Open a store in the present format. An older file is left alone, and a copy in memory is upgraded."""
    database = open_as_it_is(path)
    if version_of(database, path) == schema.VERSION:
        return database
    with closing(database), ExitStack() as on_failure:
        copy = sqlite3.connect(":memory:")
        on_failure.callback(copy.close)
        database.backup(copy)
        copy.execute("PRAGMA foreign_keys = ON")
        upgrade(copy)
        on_failure.pop_all()
    return copy


def open_as_it_is(path: Path) -> sqlite3.Connection:
    """Open a store read-only, with no upgrade. This works beside a tray, and on a full or read-only disk."""
    if Path(f"{path}-journal").exists():  # Only a writer can roll back a write that was cut short.
        with suppress(sqlite3.Error):
            _open_uri(path, "mode=rw").close()
    try:
        return _open_uri(path, "mode=ro")
    except sqlite3.OperationalError as error:
        if code_of(error) == sqlite3.SQLITE_BUSY:
            raise
    # The disk has no room for the log's index file. With an exclusive lock, SQLite keeps that in memory.
    with suppress(sqlite3.OperationalError):
        if Path(f"{path}-wal").exists():
            return _open_uri(path, "mode=ro&vfs=unix-none", "PRAGMA locking_mode = EXCLUSIVE")
    return _open_uri(path, "immutable=1")


def version_of(database: sqlite3.Connection, path: Path) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if not 0 < version <= _HIGHEST_VERSION:
        raise Damaged(say("it is empty, or holds no saved games"))
    if version > schema.VERSION:
        raise StoreError(too_new(path, version, schema.VERSION))
    return version


def is_played_on(folder: Path) -> bool:
    return _is_locked(folder / LOCK)


def has_unsaved_games(folder: Path) -> bool:
    """Whether a tray is playing there, and holds games that it could not save."""
    with suppress(OSError):
        return (folder / UNSAVED_LOCK).exists() and _is_locked(folder / UNSAVED_LOCK)
    return False


def _is_locked(path: Path) -> bool:
    from filelock import FileLock, Timeout

    try:
        with FileLock(path, timeout=0):
            return False
    except Timeout:
        return True


def uri_of(path: Path, query: str) -> str:
    """`Path.as_uri` would load all of `urllib.request`, which a phone's start would feel."""
    return f"file:{quote(os.fsencode(path.resolve().as_posix()))}?{query}"


def _open_uri(path: Path, query: str, first: str = "") -> sqlite3.Connection:
    with ExitStack() as on_failure:
        database = sqlite3.connect(uri_of(path, query), uri=True)
        on_failure.callback(database.close)
        database.execute(first)
        version_of(database, path)
        on_failure.pop_all()
    return database
