"""What the file holds of one journal, so that a save writes only what has changed."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from dicetray_core.games.journal import Entry, Journal
from dicetray_core.store import rows, summary
from dicetray_core.store.rows import Header, MoveRow, StoredGame

_CHANGED_BY_A_MOVE = ("played", "over", "played_at", "counted_from", "revision", "checksum")
"""The columns that a move updates. No index has them, so a move writes few pages."""


@dataclass(frozen=True)
class Change:
    """The rows that one save changes."""

    header: Header
    first: int
    moves: list[MoveRow]
    """These replace all from number `first` on."""
    figures: summary.Figures
    figures_before: summary.Figures | None

    def write(self, saved: sqlite3.Connection) -> None:
        rows.update_header(saved, self.header, _CHANGED_BY_A_MOVE)
        rows.replace_moves(saved, self.header.id, self.first, self.moves)
        summary.write(saved, self.header.id, self.figures, self.figures_before)


class SavedGame:
    def __init__(self, stored: StoredGame | None = None, entries: Sequence[Entry] = ()) -> None:
        self.header = stored.header if stored else None
        """The game's header, as this process last read or wrote it."""
        self._entries = list(entries)
        self._sums = _running_sums(stored.moves if stored else [], 0)
        """`_sums[n]` is the checksum of the first n moves."""
        self._summary = summary.Summary()
        self._figures: summary.Figures | None = None
        self._first_header: Header | None = None

    def begin(self, journal: Journal, now: float) -> None:
        """Fix the game's uid and date now, so that they stay the same however long it waits to be written."""
        self._first_header = self._first_header or _new_header(journal, now)

    def write_copy(self, copy: sqlite3.Connection, journal: Journal, now: float) -> None:
        """Write the game to another database, without changing what is known of the store's own file."""
        twin = SavedGame()
        twin.header, twin._first_header = self.header, self._first_header
        twin._entries, twin._sums = list(self._entries), list(self._sums)
        twin.write(copy, journal, now)

    def was_changed_elsewhere(self, saved: sqlite3.Connection) -> bool:
        """Whether the history has since extended the game, taken a name out of it, or deleted it."""
        if not self.header:
            return False
        if not (found := rows.header_of(saved, self.header.uid)):
            return self.header.uid in rows.deleted(saved)
        return found.checksum != self.header.checksum and found.revision > self.header.revision

    def write(self, saved: sqlite3.Connection, journal: Journal, now: float) -> Change | None:
        """Returns the change if it is all that was written, as it is for a move in the latest game."""
        known, entries = len(self._entries), journal.entries
        same = min(known, len(entries))
        while same and self._entries[same - 1] is not entries[same - 1]:
            same -= 1
        untouched = bool(
            self.header and self.header.played == journal.played and same == known == len(entries)
        )
        with saved:
            saved.execute("BEGIN IMMEDIATE")
            goes_on = None if self._is_emptied(journal) else self.header
            if is_latest := goes_on and _is_unchanged_and_latest(saved, goes_on):
                header, is_there = None if untouched else self.header, True
            else:
                header, is_there = self._bring_to_the_table(saved, journal, now, untouched)
            if not header:
                return None
            first = same if is_there else 0
            moves = [MoveRow.of(journal, number, now) for number in range(first, len(entries))]
            sums = _running_sums(moves, self._sums[first])
            header = header._replace(
                played=journal.played,
                over=journal.game.over,
                played_at=header.played_at if untouched else float(now),
                counted_from=min(header.counted_from, same),
                revision=header.revision + 1,
            ).with_checksum(sums[-1])
            if not is_there:
                rows.remove(saved, header.uid)
                header = header._replace(id=rows.add_header(saved, header))
            figures = self._summary.figures(journal, header.counted_from)
            change = Change(header, first, moves, figures, self._figures if is_latest else None)
            change.write(saved)
        self.header, self._figures = header, figures
        self._entries[same:], self._sums[first:] = entries[same:], sums
        return change if is_latest else None

    def _is_emptied(self, journal: Journal) -> bool:
        return bool(self._entries) and not journal.entries

    def _bring_to_the_table(
        self, saved: sqlite3.Connection, journal: Journal, now: float, untouched: bool
    ) -> tuple[Header | None, bool]:
        """Returns the header to go on from, or None to write nothing; and whether our moves are there."""
        mine = self.header or self._first_header or _new_header(journal, now)
        found = rows.header_of(saved, mine.uid)
        if self.was_changed_elsewhere(saved):
            if untouched:
                return None, True
            # A move was made just as the history changed this game, so both versions are kept.
            found, mine = None, mine._replace(id=0, uid=rows.new_uid())
        elif self._is_emptied(journal):
            # It goes on as a new game, or a copy that has its moves would take their loss for damage.
            rows.delete_for_good(saved, mine.uid)
            found, mine = None, mine._replace(id=0, uid=rows.new_uid())
        is_there = bool(found and found.checksum == mine.checksum)
        header = (found or mine)._replace(
            setup=mine.setup, revision=max((found or mine).revision, mine.revision)
        )
        return _made_latest(saved, header, now), is_there


def read_game(saved: sqlite3.Connection, clause: str, *values: object) -> tuple[Journal, SavedGame] | None:
    """The first game that the clause gives."""
    saved.execute("BEGIN")  # The history may be rewriting it.
    try:
        found = [StoredGame.read(saved, header) for header in rows.headers(saved, clause, *values)]
    finally:
        saved.rollback()
    if not found:
        return None
    journal = found[0].journal()
    return journal, SavedGame(found[0], journal.entries)


def _running_sums(moves: Sequence[MoveRow], earlier: int) -> list[int]:
    return list(accumulate(moves, lambda total, move: rows.sum_of([move], total), initial=earlier))


def _new_header(journal: Journal, now: float) -> Header:
    start = float(now)
    return Header(0, journal.game.name, rows.setup_of(journal), 0, 0, 0, start, start, 0, rows.new_uid())


def _is_unchanged_and_latest(saved: sqlite3.Connection, header: Header) -> bool:
    """Whether the file's latest game is exactly this one. A save then needs no other check."""
    latest = "SELECT id, revision, checksum FROM games WHERE recency > 0 ORDER BY recency DESC LIMIT 1"
    return saved.execute(latest).fetchall() == [(header.id, header.revision, header.checksum)]


def _made_latest(saved: sqlite3.Connection, header: Header, now: float) -> Header:
    """Make this the game on the table. If the one there never had a move, it is deleted."""
    recency, listed_at = saved.execute(
        "SELECT coalesce(max(recency), 0), (SELECT coalesce(max(listed_at), 0) FROM games) FROM games"
    ).fetchone()
    saved.execute(
        f"DELETE FROM games WHERE recency = ? AND uid != ? AND NOT {rows.BEGUN}", [recency, header.uid]
    )
    header = header._replace(recency=max(recency, 0) + 1, listed_at=max(float(now), listed_at + rows.INSTANT))
    saved.execute(
        "UPDATE games SET recency = ?, listed_at = ? WHERE uid = ?",
        [header.recency, header.listed_at, header.uid],
    )
    return header
