"""A second, unsynced store with only the game on the table, whose pages are the likeliest to be damaged."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from dicetray_firmware.journal import Journal
from dicetray_firmware.store import database
from dicetray_firmware.store.database import StoreError
from dicetray_firmware.store.saved_game import SavedGame, read_game


class Spare:
    """It never raises: where it fails, the real store has the same trouble, and tells of it."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / database.SPARE
        self._kept: tuple[Journal, SavedGame, sqlite3.Connection] | None = None

    def keep(self, journal: Journal, original: SavedGame, now: float) -> None:
        try:
            if not (self._kept and self._kept[0] is journal and self._path.exists()):
                self.close()
                with closing(database.in_memory()) as empty:
                    self._path.write_bytes(empty.serialize())
                spare = sqlite3.connect(self._path, check_same_thread=False)
                self._kept = journal, SavedGame(original.id, original.started_at), spare
                spare.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY")
            _, saved_game, spare = self._kept
            saved_game.write(spare, journal, now)
        except (OSError, sqlite3.Error):
            self.close()

    def game(self) -> tuple[Journal, SavedGame] | None:
        with (
            suppress(StoreError, *database.UNREADABLE),
            closing(database.open_for_reading(self._path)) as spare,
        ):
            return read_game(spare)
        return None

    def close(self) -> None:
        if self._kept:
            self._kept[2].close()
        self._kept = None
