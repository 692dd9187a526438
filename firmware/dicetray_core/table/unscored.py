"""Throws and presses that wait for an answer, in a form that outlives a restart."""

from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from dicetray_core.games.journal import Entry, Source
from dicetray_core.table.hand import unseen_dice
from dicetray_core.table.happenings import Happening, Landing, Stated, is_plain
from dicetray_core.table.turn_log import TurnLog
from dicetray_scorer import Bank, Pass, parse_move
from dicetray_scorer.moves import Faces


@dataclass(frozen=True)
class SavedThrow:
    dice: tuple[Annotated[Faces, Field(min_length=1)], ...]
    """Each die's face, and after it the other guesses if it is unsure."""
    marks: Faces | None
    source: Source

    def landing(self) -> Landing:
        """It is asked about in any case, since nobody knows what has happened at the table meanwhile."""
        unseen = unseen_dice(guesses[0] for guesses in self.dice)
        dice = (
            replace(die, sure=len(guesses) == 1, guesses=guesses, box=(place, 0, place, 0))
            for place, (die, guesses) in enumerate(zip(unseen, self.dice, strict=True))
        )
        return Landing(tuple(dice), self.source, marks=self.marks, pictured=True, doubted=True, unseen=True)


@dataclass(frozen=True)
class Unscored:
    after: str
    """Tells the game and the moment, so that nothing is added to any other."""
    waiting: tuple[SavedThrow | str, ...]
    """A press is its line in a record."""

    @classmethod
    def of(cls, log: TurnLog) -> "Unscored | None":
        waiting = tuple(filter(None, map(_saved, log.unscored)))
        return cls(_moment(log), waiting) if waiting else None

    def restore(self, log: TurnLog) -> None:
        for each in self.waiting if self.after == _moment(log) else ():
            log.add(each.landing() if isinstance(each, SavedThrow) else Stated(Entry(parse_move(each))))


def _moment(log: TurnLog) -> str:
    game = log.journal.game
    return f"{game.name} {log.journal.played} {game.scores}"


def _saved(happening: Happening) -> SavedThrow | str | None:
    """Virtual dice are gone after a restart, and are simply thrown again."""
    if isinstance(happening, Stated):
        return str(happening.entry.move) if isinstance(happening.entry.move, Bank | Pass) else None
    if not happening.dice or happening.source is Source.VIRTUAL:
        return None
    dice = ((die.face,) if is_plain(die) else (die.face, *die.guesses[1:]) for die in happening.dice)
    return SavedThrow(tuple(dice), happening.marks, happening.source)
