"""Checking the store and its own backups from end to end, without holding up a start."""

import sqlite3
import threading
from pathlib import Path

from dicetray_firmware.store import database
from dicetray_firmware.store.errors import StoreError, is_damage

MOST_BYTES_AT_ONCE = 4_000_000
"""Larger files are checked on a thread, while play goes on."""


class IntegrityChecks:
    def __init__(self, paths: list[Path], *, at_once: bool) -> None:
        self.damaged: list[Path] = []
        """The files that failed. The list is complete once `running` is false."""
        self._paths = paths
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="store checks", daemon=True)
        if at_once or all(path.stat().st_size <= MOST_BYTES_AT_ONCE for path in paths):
            self._run()
        else:
            self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        self._stop.set()
        if self.running:
            self._thread.join()

    def _run(self) -> None:
        for path in self._paths:
            try:
                database.check(path, self._stop.is_set)
            except (sqlite3.Error, UnicodeDecodeError, OSError, StoreError) as error:
                if is_damage(error):
                    self.damaged.append(path)
