"""One game's rows, from a journal and back."""

import sqlite3

from dicetray_firmware.journal import Entry, Journal, Source
from dicetray_firmware.store.summary import Summary
from dicetray_scorer import Record, parse_move


def replay_moves(saved: sqlite3.Connection, game_id: int, journal: Journal) -> None:
    """Play the undone ones too. If one is damaged, the journal keeps those before it."""
    moves = "SELECT number, line, source, inferred FROM moves WHERE game_id = ? ORDER BY number"
    for number, line, source, inferred in saved.execute(moves, [game_id]):
        if number != journal.played:
            raise sqlite3.DatabaseError(f"move {journal.played + 1} of game {game_id} is missing")
        journal.play(Entry(parse_move(line), Source(source), bool(inferred)))


def add_move(saved: sqlite3.Connection, game_id: int, journal: Journal, number: int, made_at: float) -> None:
    entry = journal.entries[number]
    player = journal.states[number].to_play if number < journal.played else None
    saved.execute(
        "INSERT INTO moves VALUES (?, ?, ?, ?, ?, ?, ?)",
        [game_id, number, str(entry.move), player, entry.source.value, entry.inferred, made_at],
    )


def times_of(saved: sqlite3.Connection, game_id: int) -> list[float]:
    moves = "SELECT made_at FROM moves WHERE game_id = ? ORDER BY number"
    return [made_at for (made_at,) in saved.execute(moves, [game_id])]


def rewrite(saved: sqlite3.Connection, game_id: int, journal: Journal, times: list[float]) -> None:
    """The setup, and as many moves as there are `times`."""
    setup = Record(journal.states[0]).text(every_setting=True)
    saved.execute("UPDATE games SET setup = ? WHERE id = ?", [setup, game_id])
    saved.execute("DELETE FROM moves WHERE game_id = ?", [game_id])
    for number, made_at in enumerate(times):
        add_move(saved, game_id, journal, number, made_at)
    summarise(saved, game_id, journal)


def summarise(saved: sqlite3.Connection, game_id: int, journal: Journal) -> None:
    Summary().write(saved, game_id, journal)
