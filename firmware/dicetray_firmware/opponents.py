"""Computer players. A name makes one, so they are saved, resumed and rematched like anyone else."""

import random
import re
from collections.abc import Callable

from dicetray_firmware.journal import Entry, Journal, Source
from dicetray_scorer import Bank, Game, Join, Keep, Leave, Move, Pass, Throw
from dicetray_scorer.games.bones import Bones
from dicetray_scorer.games.moguls import Moguls
from dicetray_scorer.odds import Duel, advise

STRENGTHS = ("Easy", "Medium", "Hard")
_NAME = re.compile(rf"({'|'.join(STRENGTHS)})[- ]?bot ?\d*", re.IGNORECASE)


def strength_of(name: str | None) -> str | None:
    """Of "Hard Bot", "easybot" or "Medium Bot 2". A person has none."""
    named = _NAME.fullmatch(name or "")
    return named[1].capitalize() if named else None


def by_computer(journal: Journal, number: int) -> bool:
    by_anyone = isinstance(journal.entries[number].move, Join | Leave)
    return not by_anyone and bool(strength_of(journal.states[number].to_play))


class Opponents:
    def __init__(self, seed: int | None = None) -> None:
        self.duel_for: Callable[[Game], Duel | None] = lambda _: None
        self._seeds = random.Random(seed)
        self._journal: Journal | None = None
        self._seed = 0.0

    def play(self, journal: Journal) -> Entry:
        """The dice depend on the seed and the move's number, so undoing does not bring new ones."""
        game = journal.game
        if journal is not self._journal:
            self._journal, self._seed = journal, self._seeds.random()
        if game.choosing:
            return Entry(choose(game, strength_of(game.to_play), self.duel_for(game)), Source.VIRTUAL)
        if not game.counts:
            return Entry(Bank(), Source.VIRTUAL)
        return Entry(throw(game, random.Random(f"{self._seed} {journal.played}")), Source.VIRTUAL)


def throw(game: Game, dice: random.Random) -> Throw:
    faces, chances = zip(*game.chances.items(), strict=True)
    return Throw(tuple(dice.choices(faces, chances, k=dice.choice(game.counts))))


def choose(game: Game, strength: str | None, duel: Duel | None) -> Move:
    """Only Hard looks at how the others stand."""
    if strength == "Easy":
        return _by_rule_of_thumb(game)
    if strength == "Medium" and isinstance(game, Moguls):
        better = tuple(face for face in game.choosing if face != "green")
        return Keep(better) if "green" in game.choosing else Bank()
    advice = advise(game, duel if strength == "Hard" else None)
    assert advice
    return advice.best.move


def _by_rule_of_thumb(game: Game) -> Move:
    if not isinstance(game, Bones):
        return Keep(()) if game.choosing.count("green") > 1 else Bank()
    behind = game.closing and game.scores[game.queue[0]] + game.turn_points < max(game.scores.values())
    if game.turn_points >= game.par and not behind:
        return Bank()
    return Keep(game.preselected) if game.play(Keep(game.preselected)).counts else Pass()
