"""Computer players. Only its name marks one, so they are saved, resumed and rematched like anyone else."""

import random
import re
from collections.abc import Callable

from dicetray_core.games.journal import Entry, Journal, Source
from dicetray_scorer import Game, Move, Throw
from dicetray_scorer.moves import Adjustment
from dicetray_scorer.odds.advisors import Solution, advise, advisor_for

STRENGTHS = ("Easy", "Medium", "Hard")
_NAME = re.compile(rf"({'|'.join(STRENGTHS)})[- ]?bot ?\d*", re.IGNORECASE)


def strength_of(name: str | None) -> str | None:
    """The strength in a name such as "Hard Bot", "easybot" or "Medium Bot 2", or None for a person."""
    named = _NAME.fullmatch(name or "")
    return named[1].capitalize() if named else None


def by_computer(journal: Journal, number: int) -> bool:
    by_anyone = isinstance(journal.entries[number].move, Adjustment)
    return not by_anyone and bool(strength_of(journal.states[number].to_play))


class Opponents:
    def __init__(self, seed: int | None = None) -> None:
        self.solution_for: Callable[[Game], Solution | None] = lambda _: None
        self._seeds = random.Random(seed)
        self._journal: Journal | None = None
        self._seed = 0.0

    def play(self, journal: Journal) -> Entry:
        """The dice depend on the seed and the move's number, so undoing does not bring new ones."""
        game = journal.game
        if journal is not self._journal:
            self._journal, self._seed = journal, self._seeds.random()
        dice = random.Random(f"{self._seed} {journal.played}")
        return Entry(
            next_move(game, strength_of(game.to_play), self.solution_for(game), dice), Source.VIRTUAL
        )


def throw(game: Game, dice: random.Random, count: int = 0) -> Throw:
    faces, chances = zip(*game.chances.items(), strict=True)
    return Throw(tuple(dice.choices(faces, chances, k=count or dice.choice(game.counts))))


def must_choose(game: Game) -> bool:
    """Whether the next move is a decision, and not a throw."""
    return bool(game.choosing or not game.counts)


def next_move(game: Game, strength: str | None, solution: Solution | None, dice: random.Random) -> Move:
    """The computer's next move. Where a throw needs no keep before it, the advice says whether to throw."""
    if must_choose(game):
        return choose(game, strength, solution)
    is_open = game.in_turn and not game.current_turn.has_kept
    best = advice.best if is_open and (advice := advise(game, solution)) else None
    return best.move if best and not best.throws else throw(game, dice, best.throws if best else 0)


def choose(game: Game, strength: str | None, solution: Solution | None) -> Move:
    if strength == "Easy":
        return advisor_for(game).easy_move(game)
    advice = None if strength == "Medium" else advise(game, solution)
    return advice.best.move if advice else advisor_for(game).medium_move(game)
