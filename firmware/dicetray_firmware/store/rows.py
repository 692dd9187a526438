"""One game's rows: a journal read from them, and the summaries that let the history answer at once."""

import sqlite3
from collections import Counter, defaultdict

from dicetray_firmware.journal import Entry, Journal, Source
from dicetray_scorer import Bank, Cue, Pass, Score, Throw, parse_move

_LOW_IS_GOOD = ("tali",)


def replay_moves(saved: sqlite3.Connection, game_id: int, journal: Journal) -> None:
    """Play the undone ones too. If one is damaged, the journal keeps those before it."""
    moves = "SELECT line, source, inferred FROM moves WHERE game_id = ? ORDER BY number"
    for line, source, inferred in saved.execute(moves, [game_id]):
        journal.play(Entry(parse_move(line), Source(source), bool(inferred)))


def add_move(saved: sqlite3.Connection, game_id: int, journal: Journal, number: int, made_at: float) -> None:
    entry = journal.entries[number]
    player = journal.states[number].to_play if number < journal.played else None
    saved.execute(
        "INSERT INTO moves VALUES (?, ?, ?, ?, ?, ?, ?)",
        [game_id, number, str(entry.move), player, entry.source.value, entry.inferred, made_at],
    )


def summarise(saved: sqlite3.Connection, game_id: int, journal: Journal) -> None:
    (counted_from,) = saved.execute("SELECT counted_from FROM games WHERE id = ?", [game_id]).fetchone()
    summaries = {
        "results": _results(journal),
        "turns": _turns(journal),
        "faces": _faces(journal, counted_from),
    }
    for table, rows in summaries.items():
        saved.execute(f"DELETE FROM {table} WHERE game_id = ?", [game_id])
        for row in rows:
            saved.execute(f"INSERT INTO {table} VALUES (?{', ?' * len(row)})", [game_id, *row])


def _results(journal: Journal) -> list[tuple[object, ...]]:
    game = journal.game
    return [
        (member, seat.name if seat.is_team else None, seat.score, seat.name in game.winners)
        for seat in (game.seats if game.over else ())
        for member in seat.members
    ]


def _turns(journal: Journal) -> list[tuple[object, ...]]:
    start = journal.states[0]
    turns: dict[str, list[Score]] = defaultdict(list, {member: [] for member in start.members})
    for entry, before, after in zip(journal.entries, journal.states, journal.states[1:], strict=False):
        if after.seats is not before.seats:
            turns.update({member: [] for member in after.members if member not in turns})
        ended = isinstance(entry.move, Throw | Bank | Pass) and not after.in_turn
        if ended and after.last and after.last is not before.last and before.phase != "roll-off":
            turns[after.last.player].append(after.last.score)
    ranked = start.name not in _LOW_IS_GOOD
    return [
        (
            player,
            len(scores),
            sum(score.cue is Cue.BUST for score in scores),
            max((score.points for score in scores if ranked), default=None),
        )
        for player, scores in turns.items()
        if journal.played
    ]


def _faces(journal: Journal, counted_from: int) -> list[tuple[object, ...]]:
    dice = journal.game.dice
    faces = Counter(
        face
        for entry in journal.entries[counted_from : journal.played]
        if entry.source is Source.REAL and isinstance(entry.move, Throw) and dice.faces_matter
        for face in entry.move.faces
    )
    return [(dice.kind, face, count) for face, count in faces.items()]
