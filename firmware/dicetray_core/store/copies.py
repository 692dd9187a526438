"""The store's copies: a mirror that follows every move, and dated backups, of which the newest follows games.

Each is a whole store. They are updated one at a time, so that a power cut can harm only one.
"""

import errno
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import date
from pathlib import Path

from dicetray_core.store import database, rows
from dicetray_core.store.checks import check
from dicetray_core.store.errors import UNREADABLE, Damaged, is_damage
from dicetray_core.store.rows import Header, StoredGame
from dicetray_core.store.saved_game import Change
from dicetray_messages import say

MIRROR, FOLDER = "games.mirror.sqlite", "backups"
MOST_BACKUPS = 3
_SPARE = "games.spare.sqlite"
"""Earlier releases kept a copy of the game on the table here, which the mirror replaces."""
_MOST_COPIED_SINGLY = 200
"""With more games to copy than this, it is quicker to copy the whole file."""


def backups(folder: Path) -> list[Path]:
    """The dated backups, oldest first."""
    return sorted((folder / FOLDER).glob("games-*.sqlite"))


def existing(folder: Path) -> list[Path]:
    return [path for path in (*backups(folder), folder / MIRROR, folder / _SPARE) if path.is_file()]


def followers(folder: Path, now: float) -> list[Path]:
    """The copies that are kept up to date: the mirror, and today's backup or one with a later date."""
    today = folder / FOLDER / f"games-{date.fromtimestamp(now)}.sqlite"
    return [folder / MIRROR, max([today, *backups(folder)])]


def require_store(folder: Path) -> None:
    """Raise `Damaged` if there are copies but no store, since the store was then lost."""
    if not (folder / database.FILE).exists() and existing(folder):
        raise Damaged(say("it has gone"))


@contextmanager
def locked(folder: Path, patience_seconds: float = 0) -> Iterator[None]:
    """Take the lock that `update` needs. Raises `TimeoutError` while another program holds it."""
    from filelock import FileLock

    with FileLock(folder / ".backing-up", timeout=patience_seconds):
        yield


def repeat_in_mirror(folder: Path, before: Header | None, change: Change) -> bool:
    """Far quicker than `update`, but possible only if the mirror has the game just as the store had it."""
    with suppress(*UNREADABLE), closing(database.open_unsynced(folder / MIRROR)) as mirror, mirror:
        mirror.execute("BEGIN IMMEDIATE")
        if rows.header_of(mirror, change.header.uid) == before:
            change.write(mirror)
            return True
    return False


def update(saved: sqlite3.Connection, path: Path, *, afresh: bool = False, only: str | None = None) -> None:
    """Bring a copy up to date. Raises `Damaged` if the store fails a checksum, or lacks what the copy has.

    That keeps a bad store from overwriting a good copy. A damaged copy is made anew. `only` is the uid of the
    one game that may have changed.
    """
    if not path.exists():
        if not (only or saved.execute(f"SELECT id FROM games WHERE {rows.BEGUN}").fetchone()):
            return
        _begin_from_an_older(path)
    with suppress(_BackupDamaged):
        if path.exists() and not afresh and _copy_changes(saved, path, only):
            return
    _copy_all(saved, path)


def _begin_from_an_older(path: Path) -> None:
    """Reuse the oldest backup as the new one, since updating it writes far less than a whole copy."""
    path.parent.mkdir(exist_ok=True)
    if path.name == MIRROR:
        database.remove(path.with_name(_SPARE))
    elif len(older := backups(path.parents[1])) >= MOST_BACKUPS:
        database.put_in_place(older[0], path)


class _BackupDamaged(Exception):
    pass


@contextmanager
def _blaming_the_backup() -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, UnicodeDecodeError) as error:
        if is_damage(error) or isinstance(error, sqlite3.IntegrityError):
            raise _BackupDamaged from error
        raise


def _copy_changes(saved: sqlite3.Connection, path: Path, only: str | None) -> bool:
    """Copy the games that have changed. If too many have, copy none and return False."""
    with _blaming_the_backup():
        backup = database.open_for_writing(path, "DELETE")
    with closing(backup), saved:
        with _blaming_the_backup():
            held, known_deleted = _revisions(backup, only), rows.deleted(backup)
        saved.execute("BEGIN")
        wanted, deleted = _revisions(saved, only), rows.deleted(saved)
        for uid, revision in held.items():
            if revision > wanted.get(uid, -1) and uid not in deleted:
                with _blaming_the_backup():
                    header = rows.header_of(backup, uid)
                    if not header or header.checksum is None:
                        raise _BackupDamaged
                    is_begun = StoredGame.read(backup, header).moves
                if is_begun:
                    raise Damaged(say("it lacks games that the tray's own backup has"))
        if (known_deleted - deleted) & wanted.keys():
            raise Damaged(say("it has games that were deleted"))
        stale = [uid for uid, revision in wanted.items() if held.get(uid) != revision]
        if len(stale) > _MOST_COPIED_SINGLY:
            return False
        games = [StoredGame.read(saved, header) for uid in stale if (header := rows.header_of(saved, uid))]
        with _blaming_the_backup(), backup:
            for uid in deleted - known_deleted:
                rows.delete_for_good(backup, uid)
            for uid in held.keys() - wanted.keys():  # These games never had a move.
                rows.remove(backup, uid)
            for game in games:
                game.write(backup)
    return True


def _copy_all(saved: sqlite3.Connection, path: Path) -> None:
    (size,) = saved.execute(
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    ).fetchone()
    if shutil.disk_usage(path.parent).free < 2 * size:  # The store itself must have room to grow.
        raise OSError(errno.ENOSPC, "no room")
    draft = database.draft_of(saved, path)
    try:
        check(draft)
        database.put_in_place(draft, path)
    finally:
        database.remove(draft)


def _revisions(saved: sqlite3.Connection, only: str | None) -> dict[str, int]:
    clause = "WHERE uid = :only" if only else ""
    revisions = dict(saved.execute(f"SELECT uid, revision FROM games {clause}", {"only": only}))
    if not all(isinstance(revision, int) for revision in revisions.values()):
        raise Damaged(say("a game's row is noise"))
    return revisions
