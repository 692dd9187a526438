"""The coach at a running tray: it thinks on its own thread, and posts what it finds."""

import threading
from pathlib import Path
from typing import Self

from dicetray_core.listeners.coach import BaseCoach
from dicetray_core.table.events import Coached
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.host.solver import Solver


class Coach(BaseCoach):
    def __init__(self, loop: Loop, folder: Path) -> None:
        self._loop, self._due, self._closed = loop, threading.Event(), False
        super().__init__(loop, lambda game: Solver(folder, game, self._due.set), self._due.set)
        self._thread = threading.Thread(target=self._work, name="coach", daemon=True)

    def __enter__(self) -> Self:
        self._loop.listeners.append(self.follow)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.listeners.remove(self.follow)
        self._closed = True
        self._due.set()
        if self.solver:
            self.solver.close()
        self._thread.join(5)

    def _work(self) -> None:
        while self._due.wait() and not self._closed:
            self._due.clear()
            if coaching := self.think():
                self._loop.post(Coached(self._loop.clock(), coaching))
