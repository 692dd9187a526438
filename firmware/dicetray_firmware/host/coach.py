"""The coach at a running tray: it follows the game, thinks on its own thread, and posts what it finds."""

import threading
from pathlib import Path
from typing import Self

from dicetray_core.coach.coaching import Coaching, coach, forget, prepare
from dicetray_core.core import Update
from dicetray_core.games.journal import Entry
from dicetray_core.games.opponents import strength_of
from dicetray_core.table.events import Coached
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.host.solver import Solver
from dicetray_scorer import Game
from dicetray_scorer.messages import say
from dicetray_scorer.odds.advisors import Solution, advisor_for


class Coach:
    """The odds are solved only once hints are on or a hard opponent plays."""

    def __init__(self, loop: Loop, folder: Path) -> None:
        self._loop, self._folder = loop, folder
        self._solver: Solver | None = None
        self._game: Game | None = None
        self._hints = self._closed = False
        self._so_far: tuple[list[Game], list[Entry]] | None = None
        self._due = threading.Event()
        self._thread = threading.Thread(target=self._work, name="coach", daemon=True)

    def __enter__(self) -> Self:
        self._loop.listeners.append(self._follow)
        self._loop.table.opponents.solution_for = self._solution_for
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.listeners.remove(self._follow)
        self._closed = True
        self._due.set()
        if self._solver:
            self._solver.close()
        self._thread.join(5)

    def _follow(self, update: Update) -> None:
        table, game = self._loop.table, update.view.game
        if game is self._game and table.preferences.hints == self._hints:
            return
        self._game, self._hints = game, table.preferences.hints
        wanted = self._hints or "Hard" in map(strength_of, game.members)
        rules = game.rules if wanted and advisor_for(game).gains_by_solving(game) else None
        if rules != (self._solver and self._solver.rules):
            if self._solver:
                self._solver.close()
                forget()
            self._solver = Solver(self._folder, game, self._due.set) if rules else None
        journal = table.journal
        self._so_far = (list(journal.states), journal.entries[: journal.played]) if self._hints else None
        self._due.set()

    def _solution_for(self, game: Game) -> Solution | None:
        solver = self._solver
        return solver.solution if solver and solver.rules == game.rules else None

    def _work(self) -> None:
        while self._due.wait() and not self._closed:
            self._due.clear()
            game = self._game
            if game and (self._hints or game.card or any(map(strength_of, game.members))):
                # Prepare here, so that a bot's first move or the best box does not hold up the loop's thread.
                prepare(game)
            if so_far := self._so_far:
                states, entries = so_far
                game, note = states[-1], self._solver.note if self._solver else ""
                try:
                    coaching = coach(
                        states, [entry.move for entry in entries], self._solution_for(game), note
                    )
                except Exception as error:  # A fault in one hint must not end the game, or the later hints.
                    coaching = Coaching(game, note=say("The coach is at a loss: {cause}", cause=repr(error)))
                self._loop.post(Coached(self._loop.clock(), coaching))
