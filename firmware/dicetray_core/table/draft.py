"""A throw whose faces a player is looking over or setting. Each method returns its next state."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Self

from dicetray_core.table.events import Confirm, Learn
from dicetray_core.table.hand import ids, unseen_dice
from dicetray_scorer import Game
from dicetray_vision.dice import NO_DIE, Die


class Purpose(Enum):
    ANSWER = auto()
    ENTRY = auto()
    CORRECTION = auto()
    """A correction of the throw on show, which stands until the draft is accepted."""
    KEPT_DIE = auto()
    """A correction of a die from an earlier throw, so the draft holds the whole hand."""


@dataclass(frozen=True)
class Draft:
    purpose: Purpose
    dice: tuple[Die, ...]
    """The dice, in the order of the display's places."""
    doubted: frozenset[int] = frozenset()
    edited: frozenset[int] = frozenset()
    """`doubted` and `edited` both hold the ids of dice."""
    cursor: int | None = None
    """The place that a button which serves several dice was last moved to."""
    wanted: int = 0
    """The most dice that may be thrown, if there are too many here or too few."""

    @property
    def accepted(self) -> tuple[Die, ...]:
        return tuple(
            replace(die, sure=True, cocked=False, covered=False) for die in self.dice if die.face != NO_DIE
        )

    @property
    def blinking(self) -> frozenset[int]:
        """The places of the dice that a player should look at."""
        marked = self.doubted | (frozenset() if self.purpose is Purpose.ENTRY else self.edited)
        return frozenset(at for at, die in enumerate(self.dice) if die.id in marked or at == self.cursor)

    @property
    def lessons(self) -> list[Learn | Confirm]:
        """What the answers teach. A die that was not thrown is left out if it may still be a die."""
        struck_out = [die for die in self.dice if die.face == NO_DIE and die.id in self.doubted]
        was_moved = ids(die for die in struck_out if die.sure or die.may_be_old)
        # One answer teaches a logo, even if it only agrees with the guess.
        answered = self.edited | ids(die for die in self.dice if die.logo and not die.sure)
        seen = [die for die in self.dice if die.crop is not None and not die.cocked]
        checked = (die for die in seen if die.id in self.doubted | self.edited)
        return [
            *(Learn(die, die.face) for die in seen if die.id in answered - was_moved),
            *(Confirm(die) for die in checked if die.face != NO_DIE and not die.covered),
        ]

    def focus(self, first: int) -> int:
        """The place meant by a button that serves all from `first` on: the one likeliest to need a change."""
        if self.cursor is not None:
            return max(self.cursor, first)
        if places := [
            place for place, die in enumerate(self.dice) if place >= first and die.id in self.doubted
        ]:
            return places[0]
        return max(first, len(self.dice) - (len(self.dice) >= self.wanted)) if self.wanted else first

    def pointed_at(self, place: int) -> Self:
        return replace(self._reaching(place), cursor=place)

    def stepped(self, place: int, game: Game) -> Self:
        """Show the next likeliest face in this place. An empty place gets a die."""
        die = self._reaching(place).dice[place]
        order = list(dict.fromkeys((*die.guesses, *game.dice.faces, NO_DIE)))
        if self.purpose is Purpose.KEPT_DIE:
            order.remove(NO_DIE)
        return self.showing(place, order[(order.index(die.face) + 1) % len(order)])

    def showing(self, place: int, face: str) -> Self:
        draft = self._reaching(place)
        dice = tuple(replace(die, face=face) if at == place else die for at, die in enumerate(draft.dice))
        return replace(draft, dice=dice, edited=self.edited | {dice[place].id})

    def _reaching(self, place: int) -> Self:
        return replace(self, dice=self.dice + unseen_dice([NO_DIE] * (place + 1 - len(self.dice))))
