"""What the store's failures mean."""

import errno
import os
import shutil
import sqlite3
from contextlib import suppress
from functools import partial
from pathlib import Path

from dicetray_messages import message_of, say

UNREADABLE = (sqlite3.Error, ValueError, TypeError, AttributeError, OverflowError)
"""What reading a damaged file can raise. All but the first come from rows that no longer make a game."""
DISK_FULL = say("the disk is full")
_LEAST_FREE_BYTES = 100_000
# The store's own statements are sound, so SQLITE_ERROR means that a table or a column has gone.
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class StoreError(Exception):
    """The saved games cannot be used as asked. The message is one line, fit for the user."""


class DiskError(StoreError):
    """A disk is full, read-only or failing."""


class Damaged(sqlite3.DatabaseError):
    """A file was read, and does not hold what was written to it."""


def is_damage(error: Exception) -> bool:
    """Only what was read can show damage. A write that fails, for whatever reason, never does."""
    if isinstance(error, Damaged | UnicodeDecodeError):
        return True
    # Python gives no code where it meets stored text that is not UTF-8.
    undecodable = isinstance(error, sqlite3.OperationalError) and not code_of(error)
    return undecodable or code_of(error) in _DAMAGE_CODES


def code_of(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def cause_of(error: BaseException, path: Path) -> str:
    """Why this file could not be written. SQLite calls most causes an I/O error."""
    if code_of(error) == sqlite3.SQLITE_FULL or getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT):
        return DISK_FULL
    may_write = partial(os.access, mode=os.W_OK, effective_ids=os.access in os.supports_effective_ids)
    with suppress(OSError):
        if any(each.exists() and not may_write(each) for each in (path.parent, path)):
            return say("the folder is read-only")
        if shutil.disk_usage(path.parent).free < _LEAST_FREE_BYTES:
            return DISK_FULL
    return getattr(error, "strerror", None) or message_of(error)
