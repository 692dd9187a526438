"""A tray that watches a film, with its buttons pressed by their keys."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from soak.trials.process import TrayProcess

START_SECONDS = 120


class FilmedTray(TrayProcess):
    def __init__(self, arguments: Sequence[str], camera: str, data: Path) -> None:
        keys, self._keyboard = os.pipe()
        where = ["--camera", camera, "--host", "127.0.0.1"]
        super().__init__(data, *arguments, *where, prepare=partial(os.dup2, keys, 0), cold=True)
        os.close(keys)

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        os.close(self._keyboard)

    def await_throw(self, seconds: float) -> bool:
        try:
            return bool(self.next("throw", seconds=seconds))
        except TimeoutError:
            return False

    def press(self, button: str) -> None:
        os.write(self._keyboard, button[0].encode())

    def finish(self) -> tuple[list[list[str]], dict[str, int]]:
        """Every throw that was scored, and the scores."""
        self.press("quit")
        scores = self.next("end", seconds=60)["scores"]
        return [sorted(event["faces"]) for event in self.events if event["event"] == "throw"], scores
