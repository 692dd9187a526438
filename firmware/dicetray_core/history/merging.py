"""Adding one game from a backup to a store that may hold a copy of it."""

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

from dicetray_core.games.journal import Journal
from dicetray_core.history.names import is_former, names_in, renamed
from dicetray_core.store import rows
from dicetray_core.store.errors import UNREADABLE
from dicetray_core.store.rows import StoredGame
from dicetray_scorer import GAMES

MOST_MOVES = 250_000
"""The limit for one game of a backup, which is also a record's."""


class MergeResult(Enum):
    ADDED = auto()
    EXTENDED = auto()
    DIVERGED = auto()
    """The game was added beside a copy that was played on in another way."""
    PRESENT = auto()
    DAMAGED = auto()
    NOT_INSTALLED = auto()
    """The game is written in Python, and its package is not installed."""


class Merger:
    """Two games are copies if they are of the same kind and began at the same microsecond."""

    def __init__(self, saved: sqlite3.Connection) -> None:
        self._saved = saved
        self._deleted = rows.deleted(saved)
        # Only games that were here before are compared, since those of one backup are all distinct.
        self._here: dict[tuple[float, str], list[str]] = defaultdict(list)
        for header in rows.headers(saved):
            self._here[header.started_at, header.game].append(header.uid)

    def merge(self, theirs: StoredGame) -> MergeResult:
        if not theirs.is_whole or len(theirs.moves) > MOST_MOVES:
            return MergeResult.DAMAGED
        same = self._copy(theirs.header.uid)
        if (
            same
            and same.header.setup == theirs.header.setup
            and _begins_with(_standing(same), _standing(theirs))
        ):
            return MergeResult.PRESENT  # The usual case, which needs no replay.
        try:
            journal = theirs.journal()
        except UNREADABLE:
            is_known = theirs.header.game in GAMES or "\ndefine " in theirs.header.setup
            return MergeResult.DAMAGED if is_known else MergeResult.NOT_INSTALLED
        with self._saved:
            self._saved.execute("BEGIN IMMEDIATE")
            return self._place(theirs, journal)

    def _place(self, theirs: StoredGame, journal: Journal) -> MergeResult:
        uids = self._here[theirs.header.started_at, theirs.header.game]
        shorter = []
        for ours in filter(None, map(self._copy, uids)):
            try:
                our_journal = ours.journal()
            except UNREADABLE:  # Ours counts as having no moves, so the backup's copy replaces it.
                our_journal = Journal(journal.states[0])
            journal = _with_the_names_of(our_journal, journal)
            if _continues(our_journal, journal):
                return MergeResult.PRESENT
            if _continues(journal, our_journal):
                shorter.append(ours)
        if shorter:
            ours = max(shorter, key=lambda copy: copy.header.played)
            header = ours.header._replace(
                played_at=theirs.header.played_at,
                listed_at=max(ours.header.listed_at, theirs.header.listed_at),
                counted_from=max(ours.header.counted_from, theirs.header.counted_from),
            )
            replace(theirs, header=header).with_journal(journal).write(self._saved)
            return MergeResult.EXTENDED
        uid = theirs.header.uid
        is_free = uid not in self._deleted and not rows.header_of(self._saved, uid)
        header = theirs.header._replace(id=0, uid=uid if is_free else rows.new_uid(), recency=0, revision=0)
        replace(theirs, header=header).with_journal(journal).write(self._saved)
        return MergeResult.DIVERGED if uids else MergeResult.ADDED

    def _copy(self, uid: str) -> StoredGame | None:
        header = rows.header_of(self._saved, uid)
        return StoredGame(header, rows.moves_of(self._saved, header.id), {}) if header else None


def _standing(game: StoredGame) -> list[str]:
    return [move.line for move in game.moves[: game.header.played]]


def _begins_with(longer: Sequence[object], shorter: Sequence[object]) -> bool:
    return longer[: len(shorter)] == shorter


def _continues(longer: Journal, shorter: Journal) -> bool:
    one, other = longer.record(), shorter.record()
    return one.start == other.start and _begins_with(one.moves, other.moves)


def _with_the_names_of(ours: Journal, theirs: Journal) -> Journal:
    """The backup's game with our names, where either copy has had a player deleted, so the two can match."""
    pairs = zip(names_in(ours), names_in(theirs), strict=False)
    changes = {
        their.casefold(): our for our, their in pairs if our != their and (is_former(our) or is_former(their))
    }
    try:
        return renamed(theirs, changes) if changes else theirs
    except ValueError:  # A name would be used twice, so they are not the same people.
        return theirs
