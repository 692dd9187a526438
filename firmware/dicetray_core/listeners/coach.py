"""The coach follows the game, and asks its host for time to work out a hint after each move."""

from collections.abc import Callable

from dicetray_core.coach.coaching import Coaching, coach, forget, prepare
from dicetray_core.core import Core, Update
from dicetray_core.games.journal import Entry
from dicetray_core.games.opponents import strength_of
from dicetray_core.listeners.solver import BaseSolver
from dicetray_messages import say
from dicetray_scorer import Game
from dicetray_scorer.odds.advisors import Solution, advisor_for


class BaseCoach:
    """The odds are solved only once hints are on or a hard opponent plays."""

    def __init__(
        self, core: Core, solver_for: Callable[[Game], BaseSolver], due: Callable[[], object]
    ) -> None:
        """`due` tells the host to call `think`, which it may do on another thread."""
        self._table, self._solver_for, self._tell_due = core.table, solver_for, due
        self.solver: BaseSolver | None = None
        self._game: Game | None = None
        self._hints = False
        self._so_far: tuple[list[Game], list[Entry]] | None = None
        core.table.opponents.solution_for = self._solution_for

    def follow(self, update: Update) -> None:
        table, game = self._table, update.view.game
        if game is self._game and table.preferences.hints == self._hints:
            return
        self._game, self._hints = game, table.preferences.hints
        wanted = self._hints or "Hard" in map(strength_of, game.members)
        rules = game.rules if wanted and advisor_for(game).gains_by_solving(game) else None
        if rules != (self.solver and self.solver.rules):
            if self.solver:
                self.solver.close()
                forget()
            self.solver = self._solver_for(game) if rules else None
        journal = table.journal
        self._so_far = (list(journal.states), journal.entries[: journal.played]) if self._hints else None
        self._tell_due()

    def _solution_for(self, game: Game) -> Solution | None:
        solver = self.solver
        return solver.solution if solver and solver.rules == game.rules else None

    def think(self) -> Coaching | None:
        game = self._game
        if game and (self._hints or game.card or any(map(strength_of, game.members))):
            prepare(game)  # Done here, so that no press waits for the tables of a bot's move or a box.
        if not (so_far := self._so_far):
            return None
        states, entries = so_far
        game, note = states[-1], self.solver.note if self.solver else ""
        try:
            return coach(states, [entry.move for entry in entries], self._solution_for(game), note)
        except Exception as error:  # A fault in one hint must not end the game, or the later hints.
            return Coaching(game, note=say("The coach is at a loss: {cause}", cause=repr(error)))
