"""Backing up, restoring and deleting. All of it is safe beside a playing tray."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from dicetray_firmware.history.past import FORMER, History, told_plainly
from dicetray_firmware.journal import Journal
from dicetray_firmware.store import StoreError, database, rows
from dicetray_scorer import GAMES, Join, Leave, Move, Record, replay
from dicetray_scorer.seats import Players

MOST_MOVES = 100_000
"""In one game of a backup."""
_PATIENCE_MS = 10_000
_YEAR_3000 = 32_503_680_000


@dataclass(frozen=True)
class Restored:
    added: int
    present: int
    damaged: int

    def __str__(self) -> str:
        damaged = f", and {self.damaged} could not be read" if self.damaged else ""
        games = "game" if self.added == 1 else "games"
        return f"Restored {self.added} {games}; {self.present} already here{damaged}."


def back_up(folder: Path, file: Path) -> None:
    """Never over a file that is there."""
    path = folder / database.FILE
    if not path.exists():
        raise StoreError(f"there are no saved games in {folder}")
    if file.exists():
        raise StoreError(f"{file} exists already: name a new file")
    if not file.parent.is_dir():
        raise StoreError(f"there is no folder {file.parent}")
    with told_plainly(path), TemporaryDirectory(dir=file.parent) as drafts:
        draft = Path(drafts) / database.FILE
        with closing(database.open_for_reading(path)) as saved, closing(sqlite3.connect(draft)) as copy:
            saved.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        draft.replace(file)


def restore(folder: Path, file: Path) -> Restored:
    """Add the backup's games that are not here, each checked move by move. Nothing here is lost."""
    file.open("rb").close()
    added = present = damaged = 0
    with _backup(file) as (backup, games), _writing(folder) as saved:
        saved.execute("PRAGMA synchronous = NORMAL")
        known = set(saved.execute("SELECT started_at, game FROM games"))
        for game_id, name, setup, played, counted_from, started_at, played_at in games:
            if (started_at, name) in known:
                present += 1
                continue
            try:
                journal = Journal(replay(setup))
                moves = "SELECT made_at FROM moves WHERE game_id = ? ORDER BY number LIMIT ?"
                times = [at for (at,) in backup.execute(moves, [game_id, MOST_MOVES + 1])]
                if (
                    len(times) > MOST_MOVES
                    or not 0 <= played <= len(times)
                    or counted_from != int(counted_from)
                ):
                    raise ValueError(game_id)
                if not all(0 <= at < _YEAR_3000 for at in (started_at, played_at, *times)):
                    raise ValueError(game_id)
                rows.replay_moves(backup, game_id, journal)
                journal.rewind(played)
            except (sqlite3.Error, ValueError, TypeError, AttributeError, OverflowError):
                damaged += 1
                continue
            with saved:  # Behind every game that is here, so that the one on the table stays there.
                new_id = saved.execute(
                    "INSERT INTO games VALUES (NULL, ?, '', ?, ?,"
                    " (SELECT coalesce(min(recency), 1) - 1 FROM games), ?, ?, ?)",
                    [
                        journal.game.name,
                        played,
                        journal.game.over,
                        started_at,
                        played_at,
                        max(counted_from, 0),
                    ],
                ).lastrowid
                assert new_id is not None
                _rewrite(saved, new_id, journal, times)
            added += 1
    return Restored(added, present, damaged)


def delete_game(folder: Path, game_id: int) -> None:
    History(folder).require(game_id)
    with _writing(folder) as saved, saved:
        _refuse_the_table(folder, saved, game_id, f"game {game_id} is on the table")
        saved.execute("DELETE FROM games WHERE id = ?", [game_id])


def delete_player(folder: Path, player: str) -> int:
    """Their name and figures go. Games that others were in stay, with a former player. Returns how many."""
    names = History(folder).spellings(player)
    name, changed = names[0].casefold(), 0
    with _writing(folder) as saved:
        # By the text, which also finds the games where nothing stands played. The latest is seen to first.
        mentions = {
            row
            for spelling in names
            for row in saved.execute(
                "SELECT recency, id, setup, played FROM games WHERE instr(setup, ?1)"
                " OR id IN (SELECT game_id FROM moves WHERE line LIKE 'join%' AND instr(line, ?1))",
                [spelling],
            )
        }
        for _, game_id, setup, played in sorted(mentions, reverse=True):
            journal = Journal(replay(setup))
            rows.replay_moves(saved, game_id, journal)
            everyone = {member.casefold() for game in journal.states for member in game.members}
            if name not in everyone:
                continue
            _refuse_the_table(folder, saved, game_id, f"{names[0]} is at the table")
            changed += 1
            with saved:
                if all(other.startswith(FORMER.lower()) for other in everyone - {name}):
                    saved.execute("DELETE FROM games WHERE id = ?", [game_id])
                    continue
                former = next(f"{FORMER} {n}" for n in count(1) if f"{FORMER} {n}".lower() not in everyone)
                journal = _renamed(journal, name, former)
                journal.rewind(played)
                moves = "SELECT made_at FROM moves WHERE game_id = ? ORDER BY number"
                _rewrite(saved, game_id, journal, [at for (at,) in saved.execute(moves, [game_id])])
    return changed


def reset_dice(folder: Path, kind: str) -> None:
    """Count faces from nothing again, for a new set of dice."""
    games = [[name] for name, game in GAMES.items() if game.dice.kind == kind]
    with _writing(folder) as saved, saved:
        saved.executemany("UPDATE games SET counted_from = played WHERE game = ?", games)
        saved.execute("DELETE FROM faces WHERE kind = ?", [kind])


@contextmanager
def _writing(folder: Path) -> Iterator[sqlite3.Connection]:
    path = folder / database.FILE
    folder.mkdir(parents=True, exist_ok=True)
    with told_plainly(path), closing(database.open_for_writing(path)) as saved:
        saved.execute(f"PRAGMA busy_timeout = {_PATIENCE_MS}")
        saved.execute("PRAGMA secure_delete = ON")
        yield saved
        saved.execute("PRAGMA busy_timeout = 100")
        saved.execute("PRAGMA wal_checkpoint(TRUNCATE)")


@contextmanager
def _backup(file: Path) -> Iterator[tuple[sqlite3.Connection, list[sqlite3.Row]]]:
    """The file, and its games from the latest back."""
    try:
        with closing(database.open_for_reading(file)) as backup:
            kinds = backup.execute(
                "SELECT type FROM sqlite_master WHERE name IN ('games', 'moves')"
            ).fetchall()
            if kinds != [("table",), ("table",)]:
                raise sqlite3.DatabaseError
            games = backup.execute(
                "SELECT id, game, setup, played, counted_from, started_at, played_at FROM games"
                " WHERE played ORDER BY recency DESC"
            ).fetchall()
            yield backup, games
    except sqlite3.Error:
        raise StoreError(f"{file.name} is not a dicetray backup, or is damaged") from None


def _rewrite(saved: sqlite3.Connection, game_id: int, journal: Journal, times: list[float]) -> None:
    setup = Record(journal.states[0]).text(every_setting=True)
    saved.execute("UPDATE games SET setup = ? WHERE id = ?", [setup, game_id])
    saved.execute("DELETE FROM moves WHERE game_id = ?", [game_id])
    for number, made_at in enumerate(times):
        rows.add_move(saved, game_id, journal, number, made_at)
    rows.summarise(saved, game_id, journal)


def _refuse_the_table(folder: Path, saved: sqlite3.Connection, game_id: int, reason: str) -> None:
    (latest,) = saved.execute("SELECT id FROM games ORDER BY recency DESC LIMIT 1").fetchone()
    if latest == game_id and database.is_played_on(folder):
        raise StoreError(f"{reason}: start another game first")


def _renamed(journal: Journal, name: str, new: str) -> Journal:
    def called(someone: str) -> str:
        return new if someone.casefold() == name.casefold() else someone

    def move(made: Move) -> Move:
        if isinstance(made, Join):
            return Join(called(made.name), made.team and called(made.team))
        return Leave(called(made.name)) if isinstance(made, Leave) else made

    start = journal.states[0]
    players: Players = {called(seat.name): [*map(called, seat.members)] for seat in start.seats}
    if not any(seat.is_team for seat in start.seats):
        players = list(players)
    renamed = Journal(start.start(players, start.rules))
    for entry in journal.entries:
        renamed.play(replace(entry, move=move(entry.move)))
    return renamed
