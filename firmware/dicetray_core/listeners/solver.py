"""Solving a game's odds. That takes up to a minute, so the host runs `solve` apart from the game."""

import pickle
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from dicetray_core.coach import cache
from dicetray_messages import capital, joined, message_of, say
from dicetray_scorer import Game, ScorerError
from dicetray_scorer.odds.advisors import Solution, advisor_for

_MEANWHILE = say("Until then, hints look less far ahead, and chances are estimates.")


def solve(problem: bytes, progress: Callable[[int], object]) -> bytes:
    """Returns the table for `BaseSolver.finish`. `progress` is told each fifth percent once."""
    told = set()

    def tell(done: float) -> None:
        if (percent := int(done * 20) * 5) not in told:
            told.add(percent)
            progress(percent)

    advisor, rules = pickle.loads(problem)
    return bytes(advisor.unsolved(rules).solve(tell).table.tobytes())


class BaseSolver(ABC):
    """`changed` is called when `solution` or `note` changes."""

    def __init__(self, folder: Path, game: Game, changed: Callable[[], object]) -> None:
        self.rules, self._advisor = game.rules, advisor_for(game)
        self.solution: Solution | None = None
        self.note: str = joined(" ", [say("Working out the odds."), _MEANWHILE])
        self._folder, self._changed, self._why = folder, changed, ""

    @abstractmethod
    def close(self) -> None:
        """Stop solving."""

    def begin(self) -> bytes | None:
        """Returns the problem for `solve`, unless its solution was saved, or it cannot have one."""
        with self._telling_the_outcome():
            self._unsolved = self._advisor.unsolved(self.rules)
            if not cache.load(self._folder, self._unsolved):
                if cache.holds(self._folder, self._unsolved):
                    self._why = say("The saved odds were damaged.")
                return pickle.dumps((self._advisor, self.rules))
            self.solution, self.note = self._unsolved, ""
        return None

    def advance(self, percent: int) -> None:
        progress = say("Working out the odds: {done:.0%}.", done=percent / 100)
        self.note = joined(" ", [self._why, progress, _MEANWHILE])
        self._changed()

    def finish(self, solved: bytes) -> None:
        """Anything but a whole table means that solving failed."""
        with self._telling_the_outcome():
            table = self._unsolved.table
            table[...] = np.frombuffer(solved, table.dtype).reshape(table.shape)
            cache.save(self._folder, self._unsolved)
            self.solution, self.note = self._unsolved, ""

    @contextmanager
    def _telling_the_outcome(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:
            is_explained = isinstance(error, ScorerError)
            why = capital(message_of(error)) if is_explained else say("The odds could not be worked out")
            self.note = say("{why}, so hints look less far ahead, and chances are estimates.", why=why)
        self._changed()
