"""The happenings of the turn, and the journal that follows their reading.

Whatever a player says of a throw is an edit of the happenings, which are then read afresh.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile

from dicetray_core.games.journal import Entry, Journal, Source
from dicetray_core.games.opponents import by_computer
from dicetray_core.games.recent_moves import after_move
from dicetray_core.table.announcer import Announcer
from dicetray_core.table.events import Confirm, Learn, Unlearn
from dicetray_core.table.hand import Hand, ids, unseen_dice
from dicetray_core.table.happenings import Happening, Landing, Moment, Stated, brings_dice
from dicetray_core.table.histories import Attempt, Question, Step
from dicetray_core.table.reading import TurnReader, read_turn
from dicetray_core.table.recall import MOST_RECALLED, Evidence, recall, restated, with_kept_die
from dicetray_messages import say
from dicetray_scorer import Game, IllegalMove, Keep, Move, Throw
from dicetray_vision.dice import Die


class TurnLog:
    def __init__(self, journal: Journal, announcer: Announcer) -> None:
        self.journal, self._announcer = journal, announcer
        self._before_edit: Evidence | None = None
        self._undone_edit: Evidence | None = None
        self._taught: Sequence[Learn | Confirm] = ()
        """The dice that the latest edit has taught the reader."""
        self._evidence = self._recalled()
        self._reader = TurnReader()
        self.reading = self._reader.read(*self._evidence)

    @property
    def game(self) -> Game:
        """The game after the moves on which the likely histories agree."""
        return self.journal.states[self.reading.agreed[-1].played]

    @property
    def hand(self) -> Hand | None:
        return self.reading.agreed[-1].hand

    @property
    def asked(self) -> Attempt | None:
        return self.reading.asked

    @property
    def question(self) -> Question | None:
        return self.asked.question if self.asked else None

    @property
    def is_blocked(self) -> bool:
        return self.question not in (None, Question.COUNT)

    @property
    def waiting(self) -> Sequence[Happening]:
        """The happenings that wait behind the question, or behind the computer's turn."""
        return self._happenings[self.asked.span.stop if self.asked else self._front :]

    @property
    def unscored(self) -> Sequence[Happening]:
        """What has happened but is not in the journal. A miscount is left out, since it is no throw."""
        if self._is_asked_throw_scored:
            return self._happenings[self.reading.raised_at :]
        if self.asked and self.is_blocked:
            return (replace(self.asked.landing, dice=self.asked.dice), *self.asked.since, *self.waiting)
        return self.waiting

    @property
    def shown(self) -> Attempt | None:
        """The throw on show, unless it is too old to change."""
        scored = (each for each in reversed(self.reading.best.attempts) if not each.question)
        return next((each for each in scored if self.hand and ids(each.dice) == ids(self.hand.thrown)), None)

    @property
    def may_be_no_throw(self) -> bool:
        """Whether to ask so. UNDO must then drop the throw, which it does not do to a scored one."""
        return self.reading.may_be_no_throw and not self._is_asked_throw_scored

    @property
    def can_redo(self) -> bool:
        return self._undone_edit is not None or self.journal.can_redo

    @property
    def _happenings(self) -> tuple[Happening, ...]:
        return self._evidence.happenings

    @property
    def _is_asked_throw_scored(self) -> bool:
        """Later evidence has put a throw in doubt that is in the journal already."""
        return len(self.reading.standing) > len(self.reading.agreed)

    @property
    def _front(self) -> int:
        """Where the happenings begin that have not been played."""
        waits_from = self.reading.best.waits_from
        return (
            self.asked.span.start
            if self.asked
            else len(self._happenings)
            if waits_from is None
            else waits_from
        )

    # Going forward.

    def add(self, happening: Happening) -> None:
        earlier = list(self._happenings)
        if isinstance(happening, Landing):
            may_have_turned = bool(happening.dice)
            for at, each in reversed(list(enumerate(earlier))):
                if isinstance(each, Landing):
                    earlier[at] = each.seen_again(happening, may_have_turned=may_have_turned)
                    may_have_turned |= bool(each.dice)
        if brings_dice(happening) or isinstance(happening, Stated):
            self._before_edit = self._undone_edit = None
        self._read((*earlier, happening))
        if isinstance(happening, Landing) and happening.dice and happening in self.waiting:
            self._announcer.tell("waiting", dice=len(happening.dice))

    def play(self, entry: Entry, *, is_answer: bool = False, before: Attempt | None = None) -> None:
        """Play a move ahead of whatever is in question or waits, or ahead of the scored throw `before`."""
        game, front = (before.before.game, before.span.start) if before else (self.game, self._front)
        after_move(game, entry.move)
        later = self._happenings[front:]
        if is_answer:  # A BANK that came as those dice fell was this very answer.
            later = tuple(each for each in later if not (self.asked and each in self.asked.since))
        stated: Happening = Stated(entry, Moment.of(game))
        if isinstance(entry.move, Throw):
            stated = Landing(
                unseen_dice(entry.move.faces), entry.source, confirmed=True, moment=Moment.of(game)
            )
        self._edit((*self._happenings[:front], stated, *later), undoable=is_answer)

    def amend(self, attempt: Attempt, landing: Landing, *, undoable: bool = True) -> None:
        """Replace a throw's landing with an amended one. A confirmed one replaces its late dice too."""
        start, stop = attempt.span.start, attempt.span.stop
        within = (
            each
            for each in self._happenings[start + 1 : stop]
            if not landing.confirmed or isinstance(each, Stated)
        )
        self._edit((*self._happenings[:start], landing, *within, *self._happenings[stop:]), undoable=undoable)

    def correct_kept(self, die: Die) -> None:
        steps, later = read_turn(*self._recalled()).agreed, self._happenings[self._front :]
        if not any(
            step.hand and die.id in ids(step.hand.thrown) for step in steps if step.played > steps[0].played
        ):
            raise IllegalMove(say("that die was thrown too long ago: UNDO back to that throw"))
        corrected = restated(with_kept_die(steps, die))
        if read_turn(steps[0], corrected).best.dropped:
            raise IllegalMove(say("the turn could not have gone on so: UNDO back to that throw"))
        self._before_edit, self._undone_edit, self._taught = self._evidence, None, ()
        self._read(corrected + later, steps[0])

    def teach(self, lessons: Sequence[Learn | Confirm]) -> None:
        """The reader learns these from the latest edit, and unlearns them if UNDO follows it."""
        self._taught = lessons
        self._announcer.effects += lessons

    # Going back.

    def undo(self) -> Move | None:
        """Take back the latest thing that a person did. Gives the move, if it was one."""
        asked, hand = self.asked, self.hand
        if self._before_edit:
            self._announcer.effects += map(Unlearn, dict.fromkeys(each.die for each in self._taught))
        if (
            asked
            and hand
            and self.question is Question.COUNT
            and self.has_kept
            and len(asked.dice) in hand.game.counts
        ):
            return self.take_back_last()
        if asked or self.waiting:
            self.drop(unless_scored=True)
            return None
        if self._before_edit:
            move = self.journal.entries[hand.number].move if hand else None
            undone, before, self._before_edit = self._evidence, self._before_edit, None
            self._read(before.happenings, before.start, quietly=True)
            self._undone_edit = None if self.asked else undone
            return move
        played = self.journal.played
        while played > self.journal.sealed and by_computer(self.journal, played - 1):
            played -= 1
        if played == self.journal.sealed:
            raise IllegalMove(say("there is nothing to undo"))
        self.journal.rewind(played)
        move = self.journal.undo().move
        self.start_afresh()
        return move

    def redo(self) -> tuple[Move, bool]:
        """Gives the last move, and whether it is a correction that was made again."""
        if edit := self._undone_edit:
            self._before_edit, self._undone_edit = self._evidence, None
            self._read(edit.happenings, edit.start, quietly=True)
            self.teach(self._taught)
            return self.journal.entries[-1].move, True
        waiting = () if self.asked else self.waiting
        move = self.journal.redo().move
        self.start_afresh(waiting)
        return move, False

    @property
    def has_kept(self) -> bool:
        return bool(self.game.in_turn and self.hand and self.hand.kept is not None)

    def take_back_last(self, kind: type = Keep) -> Move:
        """Take back the last move of this kind. Whatever came after it stands."""
        earlier = list(enumerate(self._happenings[: self._front]))
        for at, each in reversed(earlier):
            if isinstance(each, Stated) and isinstance(each.entry.move, kind):
                self._edit(self._happenings[:at] + self._happenings[at + 1 :], undoable=False)
                return each.entry.move
        self.journal.require_unsealed(self.journal.played - 1)
        raise IllegalMove(say("that was too long ago: UNDO back to it"))

    def drop(self, *, unless_scored: bool) -> None:
        """Drop the throw in question and the presses that waited for it, or all behind the computer.

        If `unless_scored`, a throw that is in the journal stays, and only what has put it in doubt goes.
        """
        start, later = self._front, tuple[Happening, ...]()
        if self.asked:
            if unless_scored and self._is_asked_throw_scored:
                start = max(start, self.reading.raised_at)
            rest = self._happenings[max(start + 1, self.asked.span.stop) :]
            later = tuple(dropwhile(lambda each: not brings_dice(each), rest))
        self._edit(
            (*self._happenings[:start], Landing((), Source.TYPED, confirmed=True), *later), undoable=False
        )

    def start_afresh(self, later: Sequence[Happening] = ()) -> None:
        """Rebuild the happenings from the journal alone, and add the `later` ones."""
        self._before_edit = self._undone_edit = None
        start, happenings = self._recalled()
        self._read((*happenings, *later), start)

    def seal(self) -> None:
        """Nothing that has been played can be taken back or corrected from now on."""
        self.journal.seal()
        self.start_afresh(() if self._is_asked_throw_scored else self._happenings[self._front :])

    # Keeping the journal in step.

    def _recalled(self) -> Evidence:
        return recall(self.journal, self._announcer.hands)

    def _edit(self, happenings: tuple[Happening, ...], *, undoable: bool) -> None:
        before = self._evidence
        self._read(happenings)
        self._before_edit, self._undone_edit, self._taught = before if undoable else None, None, ()

    def _read(
        self, happenings: tuple[Happening, ...], start: Step | None = None, *, quietly: bool = False
    ) -> None:
        evidence = Evidence(start or self._evidence.start, happenings)
        reading = self._reader.read(*evidence)
        self._announcer.write(self.journal, self.reading, reading, quietly=quietly)
        self._evidence, self.reading = evidence, reading
        if (shorter := self._shortened()) is not evidence:
            self._read(shorter.happenings, shorter.start, quietly=quietly)

    def _shortened(self) -> Evidence:
        """The evidence without earlier turns, which are dropped once a later turn has an agreed throw."""
        happenings, front, is_long = self._happenings, self._front, self._front > MOST_RECALLED
        for attempt in reversed(self.reading.best.attempts):
            start, first = attempt.before.steps[-1], attempt.span.start
            is_agreed = (
                not attempt.question
                and attempt.span.stop <= front
                and len(attempt.before.steps) < len(self.reading.agreed)
            )
            if first and is_agreed and (is_long or not (start.game.in_turn or self.asked)):
                return Evidence(start, happenings[first:])
        if front > 4 * MOST_RECALLED and not self._is_asked_throw_scored:
            start, recalled = self._recalled()
            return Evidence(start, recalled + happenings[front:])
        return self._evidence
