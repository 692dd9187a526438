"""What the file holds of one journal, so that a save writes only what has changed."""

import sqlite3
from dataclasses import dataclass, field

from dicetray_firmware.journal import Entry, Journal
from dicetray_firmware.store import rows
from dicetray_firmware.store.summary import Summary
from dicetray_scorer import Record, replay


@dataclass
class SavedGame:
    id: int = 0
    started_at: float = 0.0
    """It tells the game from another with its `id`, in a file that has taken this one's place."""
    entries: list[Entry] = field(default_factory=list)
    summary: Summary = field(default_factory=Summary)

    def write(self, saved: sqlite3.Connection, journal: Journal, now: float) -> None:
        with saved:
            saved.execute("BEGIN IMMEDIATE")
            found = saved.execute(
                "SELECT id, started_at, (SELECT coalesce(max(number) + 1, 0) FROM moves WHERE game_id = id)"
                " FROM games WHERE id = ? AND started_at = ?",
                [self.id, self.started_at],
            ).fetchone()
            game_id, started_at, moves = found or (*self._add(saved, journal, now), 0)
            same = min(moves, len(self.entries), len(journal.entries))
            while same and self.entries[same - 1] is not journal.entries[same - 1]:
                same -= 1
            if found and not _is_latest(saved, game_id):  # The history may have taken a name out of it.
                rows.rewrite(saved, game_id, journal, rows.times_of(saved, game_id)[:same])
            saved.execute("DELETE FROM moves WHERE game_id = ? AND number >= ?", [game_id, same])
            for number in range(same, len(journal.entries)):
                rows.add_move(saved, game_id, journal, number, now)
            saved.execute(
                "UPDATE games SET played = ?, over = ?, played_at = ?, counted_from = min(counted_from, ?),"
                " recency = (SELECT max(recency) + 1 FROM games) WHERE id = ?",
                [journal.played, journal.game.over, now, same, game_id],
            )
            self.summary.write(saved, game_id, journal)
        self.id, self.started_at = game_id, started_at
        self.entries[same:] = journal.entries[same:]

    def _add(self, saved: sqlite3.Connection, journal: Journal, now: float) -> tuple[int, float]:
        """In place of the game before, if that never had a move. A game that was lost keeps its id."""
        saved.execute(
            "DELETE FROM games WHERE recency = (SELECT max(recency) FROM games)"
            " AND NOT EXISTS (SELECT * FROM moves WHERE game_id = games.id)"
        )
        is_free = self.id and not saved.execute("SELECT id FROM games WHERE id = ?", [self.id]).fetchall()
        start, started_at = journal.states[0], self.started_at if self.id else now
        added = saved.execute(
            "INSERT INTO games VALUES (?, ?, ?, 0, 0, 0, ?, 0, 0)",
            [self.id if is_free else None, start.name, Record(start).text(every_setting=True), started_at],
        )
        assert added.lastrowid is not None
        return added.lastrowid, started_at


def read_game(saved: sqlite3.Connection, back: int = 0) -> tuple[Journal, SavedGame] | None:
    """The game last on the table, or the one `back` before it."""
    games = "SELECT id, started_at, setup, played FROM games ORDER BY recency DESC LIMIT 1 OFFSET ?"
    for game_id, started_at, setup, played in saved.execute(games, [back]).fetchall():
        journal = Journal(replay(setup))
        rows.replay_moves(saved, game_id, journal)
        if not 0 <= played <= journal.played:
            raise sqlite3.DatabaseError(f"moves of game {game_id} are missing")
        journal.rewind(played)
        return journal, SavedGame(game_id, started_at, list(journal.entries))
    return None


def _is_latest(saved: sqlite3.Connection, game_id: int) -> bool:
    return (game_id,) in saved.execute("SELECT id FROM games ORDER BY recency DESC LIMIT 1").fetchall()
