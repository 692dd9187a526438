"""Solves a duel in a process of its own, at a low priority. Run as a program, this is that process."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path

import numpy as np

from dicetray_firmware.coach import cache
from dicetray_scorer import ScorerError
from dicetray_scorer.games.bones_scoring import BonesRules
from dicetray_scorer.odds import Duel

_MEANWHILE = "hints are for the best single turn, and chances are estimates"


class Solver:
    """Begins at once. `changed` is called, on another thread, whenever `duel` or `note` has."""

    def __init__(self, folder: Path, rules: BonesRules, changed: Callable[[], object]) -> None:
        self.rules = rules
        self.duel: Duel | None = None
        self.note = f"Working out the odds. Until then, {_MEANWHILE}."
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
            self.duel, self.note = cache.load(self._folder, self.rules) or self._solve(), ""
        except ScorerError as error:
            self.note = f"{str(error).capitalize()}, so {_MEANWHILE}."
        except (OSError, ValueError):
            self.note = f"The odds could not be worked out, so {_MEANWHILE}."
        self._changed()

    def _solve(self) -> Duel:
        duel = Duel(self.rules)
        why = "The saved odds were damaged. " if cache.holds(self._folder, self.rules) else ""
        settings = json.dumps({each.name: each.value for each in self.rules.settings()})
        with subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, settings],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        ) as self._process:
            lines = self._process.stdout
            assert lines
            while not self._closed.is_set() and (percent := lines.readline().strip()):
                self.note = f"{why}Working out the odds: {int(percent)}%. Until then, {_MEANWHILE}."
                self._changed()
            if self._closed.is_set():
                self._process.kill()
            duel.wins[:] = np.frombuffer(lines.read()).reshape(duel.wins.shape)
        cache.save(self._folder, duel)
        return duel


def main(settings: str) -> None:
    """Print percentages, a blank line and the table. If the tray has gone, printing ends the process."""
    if hasattr(os, "nice"):
        os.nice(10)
    out, told = sys.stdout.buffer, set()

    def tell(done: float) -> None:
        if (percent := int(done * 20) * 5) not in told:
            told.add(percent)
            out.write(b"%d\n" % percent)
            out.flush()

    wins = Duel(BonesRules().changed(json.loads(settings))).solve(tell).wins
    out.write(b"\n" + wins.tobytes())


if __name__ == "__main__":
    main(sys.argv[1])
