"""A throw that is not scored yet, as a state machine. Each method returns the throw in its next state.

dice land ─→ READY ─examined─→ READY: it is scored
               ↑          └──→ UNSURE, COCKED, MISCOUNTED, WHOSE, UNCLAIMED or WHICH
               ├── an answer, a better look, or more dice ──┘   │ a die's button
               ├── KEEP ─── EDITING ←───────────────────────────┘
               ├── KEEP ─── ENTERING ←─── a die's button, when a throw is due
               └── KEEP ─── CORRECTING, CORRECTING_KEPT ←─── holding a scored die's button
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from typing import Self

from dicetray_firmware.journal import Entry, Source
from dicetray_firmware.table.counts import expected_counts, fits, may_be_next_players
from dicetray_firmware.table.events import PLACES
from dicetray_firmware.table.hand import Hand, ids, unseen_dice
from dicetray_scorer import Game
from dicetray_scorer.moves import Adjustment, Faces
from dicetray_vision import NO_DIE, Die, Rest


class Question(StrEnum):
    """What the players are asked. These words are in the state that other programs read."""

    FACES = "faces"
    COCKED = "cocked"
    COUNT = "count"
    WHOSE = "whose"
    WHICH = "which"


class Stage(Enum):
    READY = auto()
    """Nothing is known to stand between it and its score."""
    UNSURE = auto()
    COCKED = auto()
    MISCOUNTED = auto()
    """Too few dice or too many."""
    WHOSE = auto()
    """It is a full handful in an open turn."""
    UNCLAIMED = auto()
    """It is a full handful after several miscounted throws, in which the turn may have changed hands."""
    WHICH = auto()
    """It is unclear which dice were kept before it."""
    EDITING = auto()
    """A player has changed what the camera read."""
    ENTERING = auto()
    CORRECTING = auto()
    """It is a copy of the last scored throw, which stands until this is accepted."""
    CORRECTING_KEPT = auto()
    """The same, but of the whole hand, for the sake of a die from an earlier throw."""

    @property
    def is_correction(self) -> bool:
        return self in (Stage.CORRECTING, Stage.CORRECTING_KEPT)

    @property
    def is_draft(self) -> bool:
        """A player is setting its faces, so only a press moves it on."""
        return self.is_correction or self in (Stage.EDITING, Stage.ENTERING)

    @property
    def blocks(self) -> bool:
        """Later throws wait behind it. In the other stages, more dice mend it or take its place."""
        return self not in (Stage.MISCOUNTED, Stage.ENTERING)

    @property
    def question(self) -> Question | None:
        return Question.FACES if self.is_draft else _QUESTIONS.get(self)


_QUESTIONS = {
    Stage.UNSURE: Question.FACES,
    Stage.COCKED: Question.COCKED,
    Stage.MISCOUNTED: Question.COUNT,
    Stage.WHOSE: Question.WHOSE,
    Stage.UNCLAIMED: Question.WHOSE,
    Stage.WHICH: Question.WHICH,
}


@dataclass(frozen=True)
class LaterMove:
    entry: Entry
    same_turn: bool

    @property
    def is_adjustment(self) -> bool:
        return isinstance(self.entry.move, Adjustment)


@dataclass(frozen=True)
class Replacement:
    """What was taken back so that a throw could be scored anew."""

    played: int = 0
    """How many moves had been played. Giving up on the throw restores them."""
    later: tuple[LaterMove, ...] = ()
    """The moves that followed it, to be made again."""


@dataclass(frozen=True)
class PendingThrow:
    dice: tuple[Die, ...]
    """In the order of the display's places."""
    source: Source
    lying: frozenset[int] = frozenset()
    """The ids of earlier dice that were still in the tray."""
    stage: Stage = Stage.READY
    keep: Faces | None = None
    """The keep that came before it, once a player has said."""
    edited: frozenset[int] = frozenset()
    """The ids of dice whose faces were set by button."""
    cursor: int | None = None
    """The place that a button which serves several dice was last moved to."""
    disturbed: bool = False
    """Some die has been lifted since it landed, so one that lands now is no straggler."""
    replaces: Replacement | None = None

    @classmethod
    def landed(cls, rest: Rest, source: Source) -> Self:
        return cls(_in_places(rest.landed), source, ids(rest.lying))

    @classmethod
    def blank(cls, count: int) -> Self:
        return cls(unseen_dice([NO_DIE] * count), Source.TYPED, stage=Stage.ENTERING)

    @classmethod
    def copy_of(cls, hand: Hand, stage: Stage) -> Self:
        dice = hand.dice if stage is Stage.CORRECTING_KEPT else hand.thrown
        return cls(dice, hand.source, hand.lying, stage)

    @property
    def faces(self) -> Faces:
        return tuple(die.face for die in self.dice if die.face != NO_DIE)

    def doubted(self, game: Game) -> list[Die]:
        if game.dice.faces_matter:
            return [die for die in self.dice if die.cocked or not die.sure]
        return [die for die in self.dice if not die.sure and NO_DIE in die.guesses[:2]]

    def is_covered(self, game: Game) -> bool:
        """Whether a hand hides a die that is asked about, so that the face on show is only a guess."""
        return not self.stage.is_draft and any(die.covered for die in self.doubted(game))

    def blinking(self, game: Game) -> frozenset[int]:
        """The places of the dice that a player should look at."""
        marked = ids(self.doubted(game)) | (frozenset() if self.stage is Stage.ENTERING else self.edited)
        return frozenset(at for at, die in enumerate(self.dice) if die.id in marked or at == self.cursor)

    def focus(self, first: int, game: Game) -> int:
        """Which place is meant by a button that serves all from `first` on: the likeliest to need it."""
        if self.cursor is not None:
            return max(self.cursor, first)
        doubted = self.doubted(game)
        if places := [place for place, die in enumerate(self.dice) if place >= first and die in doubted]:
            return places[0]
        if self.stage is Stage.MISCOUNTED:
            short = len(self.dice) < max(expected_counts(game), default=0)
            return max(first, len(self.dice) if short else len(self.dice) - 1)
        return first

    # What the game makes of it.

    def examined(self, game: Game) -> Self:
        """Only the journal can tell whether the keep is clear, so this never leads to `WHICH`."""
        return self if self.stage.is_draft else self.at(self._obstacle(game))

    def at(self, stage: Stage) -> Self:
        return replace(self, stage=stage)

    def _obstacle(self, game: Game) -> Stage:
        counts, doubted, count = expected_counts(game), self.doubted(game), len(self.faces)
        fewest = len(self.dice) - sum(not die.sure for die in doubted)
        if doubted and any(fewest <= each <= len(self.dice) for each in counts):
            return Stage.COCKED if any(die.cocked for die in doubted) else Stage.UNSURE
        if count not in counts:
            return Stage.MISCOUNTED
        unclaimed = may_be_next_players(count, game) and not fits(self.keep, count, game)
        return Stage.WHOSE if unclaimed else Stage.READY

    # What the players do to it.

    def pointed_at(self, place: int) -> Self:
        return replace(self._drafted(place), cursor=place)

    def stepped(self, place: int, game: Game) -> Self:
        """Show the next likeliest face in this place. An empty place gets a die."""
        die = self._drafted(place).dice[place]
        order = list(dict.fromkeys((*die.guesses, *game.dice.faces, NO_DIE)))
        if self.stage is Stage.CORRECTING_KEPT:
            order.remove(NO_DIE)
        return self.showing(place, order[(order.index(die.face) + 1) % len(order)])

    def showing(self, place: int, face: str) -> Self:
        draft = self._drafted(place)
        dice = tuple(replace(die, face=face) if at == place else die for at, die in enumerate(draft.dice))
        return replace(draft, dice=dice, edited=self.edited | {dice[place].id})

    def accepted(self) -> Self:
        dice = tuple(
            replace(die, sure=True, cocked=False, covered=False) for die in self.dice if die.face != NO_DIE
        )
        return replace(self, dice=dice, stage=Stage.READY, edited=frozenset(), cursor=None)

    def after_keep(self, keep: Faces) -> Self:
        return replace(self, keep=keep)

    def handed_on(self) -> Self:
        """It is another player's, so nothing that its first owner did before or after it applies."""
        replaces = self.replaces and replace(
            self.replaces, later=tuple(each for each in self.replaces.later if each.is_adjustment)
        )
        return replace(self, stage=Stage.READY, keep=None, replaces=replaces)

    def _drafted(self, place: int) -> Self:
        blanks = unseen_dice([NO_DIE] * (place + 1 - len(self.dice)), besides=self.dice)
        stage = self.stage if self.stage.is_draft else Stage.EDITING
        return replace(self, dice=self.dice + blanks, stage=stage)

    # What the camera sees happen to it.

    def seen_again(self, rest: Rest) -> Self:
        """Take a better look at a doubted die, unless newly landed dice may have turned it."""
        covered = ids(die for die in self.dice if die.covered)
        clear = {die.id: die for die in rest.lying if (die.sure and not die.cocked) or die.id in covered}

        def best_look(die: Die) -> Die:
            now = clear.get(die.id)
            if now is None or die.id in self.edited or (die.sure and not die.cocked):
                return die
            return die if rest.landed and now.face != die.face else now

        return replace(self, dice=tuple(map(best_look, self.dice)))

    def joined_by(self, rest: Rest) -> Self:
        """A throw is as it lies when the last of its dice has landed, which may have turned the others."""
        lying = {die.id: die for die in rest.lying if die.id not in self.edited}
        turned = [now if (now := lying.get(die.id, die)).face != die.face else die for die in self.dice]
        return replace(self, dice=_in_places((*turned, *rest.landed)))

    def after_lifting(self) -> Self:
        return replace(self, disturbed=True)

    def recounted(self, rest: Rest, game: Game, afresh: Self) -> Self | None:
        """A miscounted throw is made up, given up, or replaced by the dice that landed `afresh`."""
        left = self._without(ids(rest.lifted)).seen_again(rest)
        left = left.after_lifting() if rest.lifted else left
        counts, landed = expected_counts(game), len(rest.landed)
        together = len(left.faces) + landed
        if not landed:
            # What is left when dice are picked out one by one is no throw, even if the number is right.
            return left if left.faces and together not in counts else None
        starts_over = landed in counts and (left.disturbed or together not in counts)
        if starts_over or together > max(counts, default=0):
            return afresh
        return replace(left.joined_by(rest), stage=Stage.READY, disturbed=False)

    def with_cocked_dice_rethrown(self, rest: Rest) -> Self | None:
        gone = frozenset(die.id for die in self.dice if die.id >= 0) - ids(rest.lying)
        cocked = ids(die for die in self.dice if die.cocked)
        if not (gone and gone <= cocked and len(rest.landed) == len(gone)):
            return None
        dice = _in_places((*self._without(gone).dice, *rest.landed))
        return replace(
            self, dice=dice, stage=self.stage if self.stage.is_draft else Stage.READY, disturbed=True
        )

    def _without(self, gone: frozenset[int]) -> Self:
        return replace(self, dice=tuple(die for die in self.dice if die.id not in gone))


def _in_places(dice: Iterable[Die]) -> tuple[Die, ...]:
    """From left to right. If there are more than the display holds, the doubtful ones are among the shown."""
    doubtful_first = sorted(dice, key=lambda die: (die.sure and not die.cocked, die.centre[0]))
    shown = sorted(doubtful_first[: len(PLACES)], key=lambda die: die.centre[0])
    return (*shown, *doubtful_first[len(PLACES) :])
