"""A second, unsynced store with only the game on the table, which the tray's own backups do not follow."""

import sqlite3
from contextlib import closing
from pathlib import Path

from dicetray_firmware.store import database, rows, schema
from dicetray_firmware.store.rows import Header


class Spare:
    """It never raises: where it fails, the real store has the same trouble, and tells of it."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / database.SPARE
        self._database: sqlite3.Connection | None = None
        self._header: Header | None = None
        self._good_moves = 0

    def changed_from(self, move: int) -> None:
        self._good_moves = min(self._good_moves, move)

    def keep(self, saved: sqlite3.Connection, header: Header) -> None:
        """Copy what is new in this game. A rescue works its figures out again."""
        try:
            if not (
                self._database and self._header and self._header.uid == header.uid and self._path.exists()
            ):
                self._database = self._open_empty()
            elif header == self._header:
                return
            moves = rows.moves_of(saved, header.id, self._good_moves)
            with self._database as spare:
                spare.execute("DELETE FROM games")
                spare.execute(
                    "DELETE FROM moves WHERE game_id = ? AND number >= ?", [header.id, self._good_moves]
                )
                rows.add_moves(spare, rows.add_header(spare, header), moves)
            self._header, self._good_moves = header, self._good_moves + len(moves)
        except (OSError, sqlite3.Error):
            self.close()

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database, self._good_moves = None, 0

    def _open_empty(self) -> sqlite3.Connection:
        self.close()
        with closing(schema.in_memory()) as empty:
            self._path.write_bytes(empty.serialize())
        spare = sqlite3.connect(self._path, check_same_thread=False)
        spare.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY")
        return spare
