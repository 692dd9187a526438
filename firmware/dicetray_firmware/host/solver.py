"""Solves the odds in a process of its own, at a low priority. Run as a program, this is that process."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path

import numpy as np

from dicetray_core.coach import cache
from dicetray_scorer import Game, ScorerError
from dicetray_scorer.messages import capital, joined, message_of, say
from dicetray_scorer.odds.advisors import Solution, advisor_for

_MEANWHILE = say("Until then, hints look less far ahead, and chances are estimates.")


class Solver:
    """Solving begins at once. `changed` is called, on another thread, when `solution` or `note` changes."""

    def __init__(self, folder: Path, game: Game, changed: Callable[[], object]) -> None:
        self.rules, self._advisor = game.rules, advisor_for(game)
        self.solution: Solution | None = None
        self.note: str = joined(" ", [say("Working out the odds."), _MEANWHILE])
        self._folder, self._changed = folder, changed
        self._closed = threading.Event()
        self._process: subprocess.Popen[bytes] | None = None
        threading.Thread(target=self._run, name="solver", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        if self._process:
            self._process.kill()

    def _run(self) -> None:
        try:
            solution = self._advisor.unsolved(self.rules)
            if not cache.load(self._folder, solution):
                self._solve(solution)
            self.solution, self.note = solution, ""
        except (OSError, ValueError) as error:
            is_explained = isinstance(error, ScorerError)
            why = capital(message_of(error)) if is_explained else say("The odds could not be worked out")
            self.note = say("{why}, so hints look less far ahead, and chances are estimates.", why=why)
        self._changed()

    def _solve(self, solution: Solution) -> None:
        why = say("The saved odds were damaged.") if cache.holds(self._folder, solution) else ""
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
                pickle.dump((self._advisor, self.rules), rules)
            while not self._closed.is_set() and (percent := lines.readline().strip()):
                progress = say("Working out the odds: {done:.0%}.", done=int(percent) / 100)
                self.note = joined(" ", [why, progress, _MEANWHILE])
                self._changed()
            if self._closed.is_set():
                self._process.kill()
            table = solution.table
            table[...] = np.frombuffer(lines.read(), table.dtype).reshape(table.shape)
        cache.save(self._folder, solution)


def main() -> None:
    """Read the rules; print percentages, a blank line and the table. Printing fails if the tray has gone."""
    if hasattr(os, "nice"):
        os.nice(10)
    out, told = sys.stdout.buffer, set()

    def tell(done: float) -> None:
        if (percent := int(done * 20) * 5) not in told:
            told.add(percent)
            out.write(b"%d\n" % percent)
            out.flush()

    advisor, rules = pickle.load(sys.stdin.buffer)
    table = advisor.unsolved(rules).solve(tell).table
    out.write(b"\n" + table.tobytes())


if __name__ == "__main__":
    main()
