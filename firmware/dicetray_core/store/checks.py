"""Checking a store or a copy from end to end, without holding up a start or a press."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from dicetray_core.store import database, rows, schema
from dicetray_core.store.errors import Damaged, StoreError, is_damage
from dicetray_messages import say

MOST_BYTES_AT_ONCE = 4_000_000
GAMES_AT_ONCE = 40
"""A file over `MOST_BYTES_AT_ONCE` is checked this many games at a time, while play goes on."""


def check(path: Path) -> None:
    """Read every page, and every game against its checksum."""
    with closing(database.open_as_it_is(path)) as saved:
        _require_ok(saved, "quick_check(1)")
    for _ in _checking_games(path):
        pass


def _require_ok(saved: sqlite3.Connection, pragma: str) -> None:
    if (verdict := saved.execute(f"PRAGMA {pragma}").fetchone()[0]) != "ok":
        raise Damaged(" ".join(verdict.split()))


def _checking_games(path: Path) -> Iterator[None]:
    """Check a few games at each step. The file is closed between steps, so that it can be replaced."""
    last = 0
    while True:
        with closing(database.open_as_it_is(path)) as saved:
            saved.execute("BEGIN")
            if not last:
                if not schema.has_format(saved, database.version_of(saved, path)):
                    raise Damaged(say("a table or a column is missing"))
                # The indexes are checked, since a write-ahead log from another copy may spoil only them.
                _require_ok(saved, "integrity_check(games)")
            headers = rows.headers(saved, "WHERE id > ? ORDER BY id LIMIT ?", last, GAMES_AT_ONCE)
            for header in (each for each in headers if each.checksum is not None):
                if header != header.with_checksum(rows.stored_sum(saved, header.id)):
                    raise Damaged(say("game {id} is not as it was saved", id=header.id))
        if len(headers) < GAMES_AT_ONCE:
            return
        last = headers[-1].id
        yield


class IntegrityChecks:
    def __init__(self, paths: list[Path], *, at_once: bool) -> None:
        self.damaged: list[Path] = []
        """The files that failed. The list is complete once `running` is false."""
        self._steps = self._checking(paths, at_once=at_once)
        self.advance()

    def advance(self) -> None:
        self.running = next(self._steps, False)

    def _checking(self, paths: list[Path], *, at_once: bool) -> Iterator[bool]:
        for path in paths:
            try:
                if at_once or path.stat().st_size <= MOST_BYTES_AT_ONCE:
                    check(path)
                else:
                    yield True
                    yield from (True for _ in _checking_games(path))
            except (sqlite3.Error, UnicodeDecodeError, OSError, StoreError) as error:
                if is_damage(error):
                    self.damaged.append(path)
