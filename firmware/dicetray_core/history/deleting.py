"""Forgetting a game, a player or a set of dice."""

import sqlite3
import struct
import time
from collections.abc import Collection
from itertools import count
from pathlib import Path

from dicetray_core.history.connections import mend, writing
from dicetray_core.history.names import FORMER, is_former, names_in, people_in, renamed
from dicetray_core.history.queries import History
from dicetray_core.store import StoreError, copies, database, rows
from dicetray_core.store.rescue import damaged_files
from dicetray_core.store.rows import Header, StoredGame
from dicetray_messages import say


def delete_game(folder: Path, game_id: int) -> None:
    mend(folder)
    header = History(folder).header(game_id)
    with writing(folder) as saved:
        with saved:
            saved.execute("BEGIN IMMEDIATE")
            if _is_on_the_table(folder, saved, header):
                raise StoreError(say("that game is on the table: start another game first"))
            rows.delete_for_good(saved, header.uid)
        _drop_other_copies(folder, [header.setup.encode(), struct.pack(">d", header.started_at)])


def delete_player(folder: Path, player: str) -> int:
    """Delete a player, and return how many games changed. Shared games stay, with a "Former player"."""
    mend(folder)
    spellings = History(folder).spellings(player)
    name = spellings[0].casefold()
    with writing(folder, leave_no_trace=True) as saved:
        # Searching the text, and not the figures, also finds games whose moves were all undone.
        saved.create_function("mentions", 1, lambda text: name in text.casefold())
        found = rows.headers(
            saved,
            "WHERE mentions(setup) OR id IN"
            " (SELECT game_id FROM moves WHERE (line GLOB 'join*' OR line GLOB 'rename*') AND mentions(line))"
            f" {rows.LATEST_FIRST}",
        )
        changed = sum(_remove_player(folder, saved, header.uid, spellings[0]) for header in found)
        _drop_other_copies(folder, [spelling.encode() for spelling in spellings])
    return changed


def reset_dice(folder: Path, kind: str) -> None:
    """Count faces from nothing again, for a new set of dice."""
    mend(folder)
    with writing(folder) as saved, saved:
        saved.execute(
            "UPDATE games SET counted_from = played, revision = revision + 1"
            " WHERE id IN (SELECT game_id FROM faces WHERE kind = ?)",
            [kind],
        )
        saved.execute("DELETE FROM faces WHERE kind = ?", [kind])


def _remove_player(folder: Path, saved: sqlite3.Connection, uid: str, player: str) -> bool:
    """Take a player out of one game, in its own transaction, so that a playing tray can save in between."""
    with saved:
        saved.execute("BEGIN IMMEDIATE")
        if not (header := rows.header_of(saved, uid)):
            return False
        game, name = StoredGame.read(saved, header), player.casefold()
        journal = game.journal(undone_too=True)
        people = people_in(journal)
        if not any(name in names for names in people.values()):
            return False
        if _is_on_the_table(folder, saved, header):
            raise StoreError(say("{player} is at the table: start another game first", player=player))
        if name in people and all(map(is_former, people.keys() - {name})):
            rows.delete_for_good(saved, uid)
            return True
        taken = {each.casefold() for each in names_in(journal)}
        formers = (f"{FORMER} {n}" for n in count(1) if f"{FORMER} {n}".casefold() not in taken)
        earlier_names = sorted(people.get(name, set()) - people.keys())
        journal = renamed(journal, dict(zip((name, *earlier_names), formers, strict=False)))
        journal.rewind(header.played)
        game.with_journal(journal).write(saved)
    return True


def _drop_other_copies(folder: Path, traces: Collection[bytes]) -> None:
    """Delete the copies that `writing` does not bring up to date, and damaged files that hold `traces`."""
    followers = copies.followers(folder, time.time())
    # A power cut may have left a half-written copy, which is deleted too.
    drafts = [*folder.glob(database.DRAFTS), *(folder / copies.FOLDER).glob(database.DRAFTS)]
    for older in {*copies.existing(folder), *drafts} - set(followers):
        database.remove(older)
    for damaged in damaged_files(folder):
        contents = (file.read_bytes() for file in folder.glob(f"{damaged.name}*"))
        if any(trace in content for content in contents for trace in traces):
            database.remove(damaged)


def _is_on_the_table(folder: Path, saved: sqlite3.Connection, header: Header) -> bool:
    latest = rows.headers(saved, f"{rows.LATEST_FIRST} LIMIT 1")
    return [header.uid] == [each.uid for each in latest] and database.is_played_on(folder)
