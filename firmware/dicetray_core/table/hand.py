"""The dice on show after a throw has been scored. A place is a die's position among them, from 0."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

from dicetray_core.games.journal import Source
from dicetray_core.table.events import PLACES
from dicetray_scorer import Game
from dicetray_scorer.moves import Faces
from dicetray_vision.dice import Die

_UNSEEN_IDS = count(-1, -1)


@dataclass(frozen=True)
class Hand:
    thrown: tuple[Die, ...]
    aside: tuple[Die, ...]
    """The dice kept from earlier throws. Each has the face that it was scored with, even if knocked over."""
    source: Source
    lying: tuple[Die, ...]
    """The earlier dice that were still in the tray when these landed."""
    number: int
    """The throw's number among the journal's moves."""
    game: Game
    """The game straight after the throw, when the choice was open."""
    kept: Faces | None = None
    """The keep that has been made since."""

    @property
    def dice(self) -> tuple[Die, ...]:
        return self.thrown + self.aside

    @property
    def faces(self) -> Faces:
        return faces_of(self.dice)

    @property
    def open(self) -> tuple[Die, ...]:
        """The dice that a keep is chosen from."""
        return self.dice[: len(self.game.choosing)]

    @property
    def fixed(self) -> tuple[Die, ...]:
        """The dice that stay aside whatever is chosen."""
        return self.dice[len(self.open or self.thrown) :]

    @property
    def keepable(self) -> Faces:
        """The faces of all the dice that may stay out of the next throw."""
        return faces_of(self.fixed) + (self.game.keepable if self.kept is None else self.kept)

    def open_faces(self, die_ids: frozenset[int]) -> Faces:
        return faces_of(die for die in self.open if die.id in die_ids)


def places_showing(wanted: Faces, faces: Faces, preferred: Iterable[int]) -> list[int]:
    """A place for each wanted face that can be found, trying them in the preferred order."""
    left, places = Counter(wanted), []
    for place in preferred:
        if left[faces[place]]:
            left[faces[place]] -= 1
            places.append(place)
    return places


def in_places(dice: Iterable[Die]) -> tuple[Die, ...]:
    """Order dice from left to right. If the display cannot hold them all, the doubtful ones are shown."""
    doubtful_first = sorted(dice, key=lambda die: (die.sure and not die.cocked, die.centre[0]))
    shown = sorted(doubtful_first[: len(PLACES)], key=lambda die: die.centre[0])
    return (*shown, *doubtful_first[len(PLACES) :])


def ids(dice: Iterable[Die]) -> frozenset[int]:
    return frozenset(die.id for die in dice)


def faces_of(dice: Iterable[Die]) -> Faces:
    return tuple(die.face for die in dice)


def unseen_dice(faces: Iterable[str]) -> tuple[Die, ...]:
    """Dice that no camera saw. Their ids are negative."""
    return tuple(Die(face, 1.0, (0, 0, 0, 0), id=next(_UNSEEN_IDS)) for face in faces)
