"""Solves the odds in a process of its own, at a low priority. Run as a program, this is that process."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from dicetray_core.listeners.solver import BaseSolver, solve
from dicetray_scorer import Game


class Solver(BaseSolver):
    """Solving begins at once, and `changed` is called on another thread."""

    def __init__(self, folder: Path, game: Game, changed: Callable[[], object]) -> None:
        super().__init__(folder, game, changed)
        self._closed = threading.Event()
        self._process: subprocess.Popen[bytes] | None = None
        threading.Thread(target=self._run, name="solver", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        if self._process:
            self._process.kill()

    def _run(self) -> None:
        if problem := self.begin():
            table = b""
            with suppress(OSError, ValueError):
                table = self._solve(problem)
            self.finish(table)

    def _solve(self, problem: bytes) -> bytes:
        with subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        ) as self._process:
            rules, lines = self._process.stdin, self._process.stdout
            assert rules and lines
            with rules:
                rules.write(problem)
            while not self._closed.is_set() and (percent := lines.readline().strip()):
                self.advance(int(percent))
            if self._closed.is_set():
                self._process.kill()
            return lines.read()


def main() -> None:
    """Read the problem; print percentages, a blank line and the table. Printing fails if the tray is gone."""
    if hasattr(os, "nice"):
        os.nice(10)
    out = sys.stdout.buffer

    def tell(percent: int) -> None:
        out.write(b"%d\n" % percent)
        out.flush()

    table = solve(sys.stdin.buffer.read(), tell)
    out.write(b"\n" + table)


if __name__ == "__main__":
    main()
