"""Computer players. A name makes one, so they are saved, resumed and rematched like anyone else."""

import random
import re
from collections.abc import Callable

from dicetray_firmware.journal import Entry, Journal, Source
from dicetray_scorer import Game, Move, Throw
from dicetray_scorer.moves import Adjustment
from dicetray_scorer.odds import advise
from dicetray_scorer.odds.solutions import Solution
from dicetray_scorer.odds.strategies import easy_move, medium_move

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
        if must_choose(game):
            return Entry(choose(game, strength_of(game.to_play), self.solution_for(game)), Source.VIRTUAL)
        return Entry(throw(game, random.Random(f"{self._seed} {journal.played}")), Source.VIRTUAL)


def throw(game: Game, dice: random.Random) -> Throw:
    faces, chances = zip(*game.chances.items(), strict=True)
    return Throw(tuple(dice.choices(faces, chances, k=dice.choice(game.counts))))


def must_choose(game: Game) -> bool:
    """Whether the next move is a decision, and not a throw."""
    return bool(game.choosing or not game.counts)


def choose(game: Game, strength: str | None, solution: Solution | None) -> Move:
    if strength == "Easy":
        return easy_move(game)
    if strength == "Medium":
        return medium_move(game)
    advice = advise(game, solution)
    assert advice
    return advice.best.move
