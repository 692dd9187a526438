"""Forgetting a game, a player or a set of dice."""

import sqlite3
from dataclasses import replace
from itertools import count
from pathlib import Path

from dicetray_firmware.history.files import whole_journal, writing
from dicetray_firmware.history.past import FORMER, History
from dicetray_firmware.journal import Journal
from dicetray_firmware.store import StoreError, database, rows
from dicetray_scorer import GAMES, Join, Leave, Move
from dicetray_scorer.seats import Players


def delete_game(folder: Path, game_id: int) -> None:
    History(folder).require(game_id)
    with writing(folder) as saved, saved:
        _refuse_the_table(folder, saved, game_id, f"game {game_id} is on the table")
        saved.execute("DELETE FROM games WHERE id = ?", [game_id])
    _drop_spare(folder)


def delete_player(folder: Path, player: str) -> int:
    """Their name and figures go. Games that others were in stay, with a former player. Returns how many."""
    names = History(folder).spellings(player)
    name, changed = names[0].casefold(), 0
    with writing(folder) as saved:
        # By the text, which also finds the games where nothing stands played. The latest is seen to first.
        mentions = {
            row
            for spelling in names
            for row in saved.execute(
                "SELECT recency, id FROM games WHERE instr(setup, ?1)"
                " OR id IN (SELECT game_id FROM moves WHERE line LIKE 'join%' AND instr(line, ?1))",
                [spelling],
            )
        }
        for _, game_id in sorted(mentions, reverse=True):
            journal, played = whole_journal(saved, game_id)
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
                rows.rewrite(saved, game_id, journal, rows.times_of(saved, game_id))
    _drop_spare(folder)
    return changed


def reset_dice(folder: Path, kind: str) -> None:
    """Count faces from nothing again, for a new set of dice."""
    games = [[name] for name, game in GAMES.items() if game.dice.kind == kind]
    with writing(folder) as saved, saved:
        saved.executemany("UPDATE games SET counted_from = played WHERE game = ?", games)
        saved.execute("DELETE FROM faces WHERE kind = ?", [kind])


def _drop_spare(folder: Path) -> None:
    """It may hold what was deleted. A playing tray makes another at its next move."""
    (folder / database.SPARE).unlink(missing_ok=True)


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
    if not start.in_teams:
        players = list(players)
    renamed = Journal(start.start(players, start.rules))
    for entry in journal.entries:
        renamed.play(replace(entry, move=move(entry.move)))
    return renamed
