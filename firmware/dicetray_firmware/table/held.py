"""A throw that has come to rest but is not scored yet, and what has to be asked about it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from dicetray_firmware.journal import Entry, Source
from dicetray_firmware.table.events import PLACES
from dicetray_scorer import Game, Keep
from dicetray_scorer.errors import listed
from dicetray_scorer.moves import Faces
from dicetray_vision import NO_DIE, Die, Rest


class Question(StrEnum):
    FACES = "faces"
    """Are these the faces? A die is unsure, or is being corrected or entered."""
    COCKED = "cocked"
    COUNT = "count"
    """Too few or too many. More dice may settle it, so nothing waits behind this one."""
    WHOSE = "whose"
    WHICH = "which"
    """Which dice were kept?"""


@dataclass(frozen=True)
class Held:
    dice: tuple[Die, ...]
    """In the order of the display's places."""
    source: Source
    lying: frozenset[int] = frozenset()
    """The ids of earlier dice that were still in the tray."""
    keep: Faces | None = None
    """The keep that came before it, once a player has said."""
    editing: bool = False
    touched: frozenset[int] = frozenset()
    """The ids of dice whose faces were set by button."""
    disturbed: bool = False
    """Some die has been lifted since, so one that lands now is no straggler."""
    corrects: int | None = None
    """The number of the journal's entry that it is going to replace."""
    announced: bool = False
    """It was scored once already."""
    taken_back_from: int = 0
    """How many moves had been played when it was taken back. Giving up on it restores them."""
    followed_by: tuple[tuple[Entry, bool], ...] = ()
    """Moves to make again afterwards, each with whether it belonged to the same turn."""

    @classmethod
    def landing(cls, rest: Rest, source: Source) -> Self:
        return cls(in_places(rest.landed), source, ids(rest.lying))

    @property
    def faces(self) -> Faces:
        return tuple(die.face for die in self.dice if die.face != NO_DIE)

    @property
    def being_entered(self) -> bool:
        return self.editing and self.source is Source.TYPED and self.corrects is None

    def doubts(self, die: Die, game: Game) -> bool:
        if game.dice.faces_matter:
            return die.cocked or not die.sure
        return not die.sure and NO_DIE in die.guesses[:2]

    def plus(self, dice: Iterable[Die]) -> Self:
        return replace(self, dice=in_places((*self.dice, *dice)))

    def joined_by(self, rest: Rest) -> Self:
        """A throw is as it lies when the last of its dice has landed, which may have turned the others."""
        lying = {die.id: die for die in rest.lying if die.id not in self.touched}
        turned = [now if (now := lying.get(die.id, die)).face != die.face else die for die in self.dice]
        return replace(self, dice=in_places((*turned, *rest.landed)))

    def without(self, gone: frozenset[int]) -> Self:
        return replace(self, dice=tuple(die for die in self.dice if die.id not in gone))

    def stepped(self, place: int, game: Game) -> Self:
        """Show the next likeliest face in this place. An empty place gets a die."""
        first_id = min([0, *ids(self.dice)]) - 1
        dice = [*self.dice, *(made_up(NO_DIE, first_id - n) for n in range(place + 1 - len(self.dice)))]
        die = dice[place]
        order = list(dict.fromkeys((*die.guesses, *game.dice.faces, NO_DIE)))
        dice[place] = replace(die, face=order[(order.index(die.face) + 1) % len(order)])
        return replace(self, dice=tuple(dice), editing=True, touched=self.touched | {die.id})

    def accepted(self) -> Self:
        dice = tuple(replace(die, sure=True, cocked=False) for die in self.dice if die.face != NO_DIE)
        return replace(self, dice=dice, editing=False, touched=frozenset())

    def seen_again(self, rest: Rest) -> Self:
        """Take a better look at a doubted die, unless newly landed dice may have turned it."""
        clear = {die.id: die for die in rest.lying if die.sure and not die.cocked}

        def best_look(die: Die) -> Die:
            now = clear.get(die.id)
            if now is None or die.id in self.touched or (die.sure and not die.cocked):
                return die
            return die if rest.landed and now.face != die.face else now

        return replace(self, dice=tuple(map(best_look, self.dice)))

    def question(self, game: Game) -> Question | None:
        """What stands between this throw and its score, apart from an unclear keep."""
        if self.editing:
            return Question.FACES
        wanted = expected_counts(game)
        doubted = [die for die in self.dice if self.doubts(die, game)]
        fewest = len(self.dice) - sum(not die.sure for die in doubted)
        if doubted and any(fewest <= count <= len(self.dice) for count in wanted):
            return Question.COCKED if any(die.cocked for die in doubted) else Question.FACES
        count = len(self.faces)
        if count not in wanted:
            return Question.COUNT
        return Question.WHOSE if is_unannounced(count, game) and not fits(self.keep, count, game) else None


def expected_counts(game: Game) -> frozenset[int]:
    """What the player may throw, and the full handful of a next player who did not wait for BANK."""
    if game.over:
        return frozenset()
    return frozenset((*game.counts, game.dice.count) if game.in_turn else game.counts)


def wanted(game: Game) -> str:
    if not game.counts:
        return "no dice are left to throw: bank"
    return f"throw {listed(game.counts, 'or')} {'die' if game.counts == (1,) else 'dice'}"


def is_unannounced(count: int, game: Game) -> bool:
    return game.in_turn and count == game.dice.count and (bool(game.choosing) or count not in game.counts)


def fits(keep: Faces | None, count: int, game: Game) -> bool:
    """Whether `keep` may be made now, and leaves `count` dice to throw."""
    if keep is None or not game.allows(Keep(keep)):
        return False
    after = game.play(Keep(keep))
    return after.in_turn and count in after.counts


def ids(dice: Iterable[Die]) -> frozenset[int]:
    return frozenset(die.id for die in dice)


def made_up(face: str, die_id: int) -> Die:
    """A die that no camera saw. Its id is negative."""
    return Die(face, 1.0, (0, 0, 0, 0), id=die_id)


def in_places(dice: Iterable[Die]) -> tuple[Die, ...]:
    """From left to right. If there are too many to show, the likeliest to be wrong get the places."""
    doubtful_first = list(dice)
    if len(doubtful_first) > len(PLACES):
        doubtful_first.sort(key=lambda die: die.confidence)
    shown = sorted(doubtful_first[: len(PLACES)], key=lambda die: die.centre[0])
    return (*shown, *doubtful_first[len(PLACES) :])
