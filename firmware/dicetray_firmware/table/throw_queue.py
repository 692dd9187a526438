"""Throws that have landed and are not scored yet: the pending one, and whatever waits behind it."""

from dataclasses import dataclass, replace
from itertools import dropwhile

from dicetray_firmware.journal import Entry, Source
from dicetray_firmware.opponents import strength_of
from dicetray_firmware.table.counts import Miscounts, expected_counts, fits, wanted
from dicetray_firmware.table.editor import JournalEditor
from dicetray_firmware.table.events import Learn, Press
from dicetray_firmware.table.hand import Hand, ids
from dicetray_firmware.table.pending import LaterMove, PendingThrow, Replacement, Stage
from dicetray_scorer import IllegalMove, Move
from dicetray_vision import Die, Rest


@dataclass(frozen=True)
class _Checkpoint:
    """How things stood before a correction or an answer, so that UNDO takes back that and not the throw."""

    start: int
    entries: tuple[Entry, ...]
    """The moves that stood after the first `start`."""
    asked: PendingThrow | None = None
    later: tuple[LaterMove, ...] | None = None
    """What first followed the throw. One correction may rule out a move that a second allows again."""


class ThrowQueue:
    def __init__(self, editor: JournalEditor) -> None:
        self._editor = editor
        self._pending: PendingThrow | None = None
        self._early: list[PendingThrow] = []
        """Thrown while the computer plays, and so the next person's."""
        self._waiting: list[Rest | Press] = []
        self._undisturbed: Entry | None = None
        """The last throw, if no die has been lifted since it was scored."""
        self._checkpoint: tuple[Entry, _Checkpoint] | None = None
        """It holds for as long as that entry is the last."""
        self._undone: tuple[Entry | None, _Checkpoint] | None = None
        """A correction that UNDO took back, and the last entry once it had."""
        self._miscounts = Miscounts()

    @property
    def can_redo(self) -> bool:
        return self._undone_correction is not None or self._editor.journal.can_redo

    @property
    def pending(self) -> PendingThrow | None:
        return self._pending

    @property
    def stage(self) -> Stage | None:
        return self._pending.stage if self._pending else None

    @property
    def blocked(self) -> bool:
        return self._pending is not None and self._pending.stage.blocks

    @property
    def early(self) -> PendingThrow | None:
        return self._early[0] if self._early else None

    @property
    def waiting(self) -> tuple[Rest | Press, ...]:
        return tuple(self._waiting)

    @property
    def throws_waiting(self) -> int:
        return sum(map(_brings_dice, self._waiting))

    # From the camera.

    def see(self, rest: Rest, source: Source) -> None:
        if self.stage is Stage.ENTERING and rest.landed:
            self._pending = None  # Real dice overrule a half-entered throw.
        pending, landed = self._pending, PendingThrow.landed(rest, source)
        if pending is None and self._early:
            self._waiting.append(rest)
        elif pending is None:
            self._see_between_throws(rest, landed)
        elif pending.stage is Stage.MISCOUNTED:
            self._pending = pending.recounted(rest, self._editor.game, landed)
        elif pending.stage.blocks:
            self._see_while_asking(pending, rest)

    def ask_before_lifting(self, rest: Rest) -> None:
        """Nobody saw that a throw in line had the wrong count, so lifting its dice did not give it up."""
        pending = self._pending
        if pending is None or pending.disturbed:  # Then it has been asked about.
            return
        if pending.stage is Stage.MISCOUNTED and ids(rest.lifted) & ids(pending.dice):
            self._ask(pending.after_lifting().at(Stage.EDITING))
            text = f"the tray saw {len(pending.faces)}: correct that, or UNDO drops the throw"
            self._editor.tell("message", text=text)

    def _see_between_throws(self, rest: Rest, landed: PendingThrow) -> None:
        editor, hand = self._editor, self._editor.hand()
        may_join = rest.landed and not rest.lifted and self._is_undisturbed
        if hand and may_join and editor.could_have_had(len(hand.thrown) + len(rest.landed)):
            self._pending = editor.reopen(PendingThrow.copy_of(hand, Stage.READY).joined_by(rest))
        elif hand and rest.landed and editor.game.takes_any_count and (left := self._left_lying(hand, rest)):
            self._pending = editor.reopen(
                replace(PendingThrow.copy_of(hand, Stage.READY), dice=left).joined_by(rest)
            )
        elif rest.landed:
            self._pending = landed
        if rest.landed or rest.lifted:
            self._undisturbed = None

    def _left_lying(self, hand: Hand, rest: Rest) -> tuple[Die, ...]:
        """Of the latest throw, if those that have landed can be the rest of it, thrown again."""
        left = tuple(die for die in hand.thrown if die.id in ids(rest.lying))
        fits_in = len(left) + len(rest.landed) <= len(hand.thrown)
        return left if fits_in and self._editor.could_have_had(len(left) + len(rest.landed)) else ()

    def _see_while_asking(self, pending: PendingThrow, rest: Rest) -> None:
        if not self.throws_waiting and not pending.stage.is_correction:
            pending = self._pending = pending.seen_again(rest)
            if mended := pending.with_cocked_dice_rethrown(rest):
                self._pending = mended
                self._waiting = [each for each in self._waiting if isinstance(each, Press)]
                return
            # An unsure die may be none, and this the one that was missing.
            most = len(pending.dice) + len(rest.landed)
            together = range(most - sum(not die.sure for die in pending.dice), most + 1)
            if rest.lifted:
                self._pending = pending.after_lifting()
            elif not pending.disturbed and expected_counts(self._editor.game).intersection(together):
                self._pending = pending.joined_by(rest)
                return
        if rest.landed or rest.lifted:
            self._waiting.append(rest)
        if rest.landed:
            self._editor.tell("waiting", dice=len(rest.landed))

    @property
    def _is_undisturbed(self) -> bool:
        return self._undisturbed is not None and self._editor.is_latest(self._undisturbed)

    # From the players.

    def put(self, throw: PendingThrow | None) -> None:
        """In place of the pending throw: its next state, another throw, or none."""
        self._pending = throw

    def wait(self, press: Press) -> None:
        self._waiting.append(press)

    def take_waiting(self) -> list[Rest | Press]:
        waiting, self._waiting = self._waiting, []
        return waiting

    def accept(self) -> None:
        """The faces on show are right."""
        editor, pending = self._editor, self._pending
        assert pending
        self._miscounts = Miscounts()
        if pending.stage is Stage.CORRECTING_KEPT:
            self._accept_kept(pending)
        else:
            self._accept_thrown(pending)
        for die in pending.dice:
            if die.id in pending.edited and die.crop is not None and not die.cocked:
                editor.emit(Learn(die, die.face))

    def answer_with_keep(self) -> None:
        editor, pending, game = self._editor, self._pending, self._editor.game
        assert pending
        count = len(pending.faces)
        if pending.stage is Stage.WHOSE:
            keep = next(iter(game.keeps(count)), None)
            refusal = f"{game.to_play} cannot throw {count}: BANK or UNDO"
        else:
            keep, refusal = editor.selected_faces(), f"choose the {len(game.choosing) - count} kept"
        if keep is None or not fits(keep, count, game):
            raise IllegalMove(refusal)
        self._score_answered(pending.after_keep(keep), self._before(pending, asked=True))

    def hand_on(self, ending: Move) -> None:
        """End the open turn with this move, and give the pending throw to the next player."""
        assert self._pending
        checkpoint = self._before(self._pending, asked=True)
        self._editor.play(Entry(ending))
        self._score_answered(self._pending.handed_on(), checkpoint)

    def drop(self) -> None:
        """The pending throw, with the presses that were waiting for it."""
        if self._pending:
            self._editor.give_up(self._pending)
        self._pending = None
        self._waiting = list(dropwhile(lambda each: not _brings_dice(each), self._waiting))

    def undo(self) -> Entry | None:
        """Take back the latest thing that a person did. Gives the move, if it was one."""
        editor, pending, undone = self._editor, self._pending, None
        if pending and pending.stage is Stage.MISCOUNTED and self._fits_without_keep(pending):
            undone = editor.take_back_keep()
        elif pending:
            self.drop()
        elif self._early:
            self._early, self._waiting = [], []
        elif checkpoint := self._valid_checkpoint:
            undone = editor.shown_entry()
            self._restore(checkpoint)
        else:
            undone = editor.undo()
        self._undisturbed = self._checkpoint = None
        self._miscounts = Miscounts()
        editor.choose(None)
        return undone

    def redo(self) -> None:
        editor, correction = self._editor, self._undone_correction
        if correction is None or editor.journal.can_redo:
            editor.redo()
        else:
            standing = self._standing_from(correction.start)
            editor.rewrite(correction.start, correction.entries)
            editor.choose(None)
            editor.tell("redo", move=str(editor.journal.entries[-1].move), text="redone: the correction")
            self._remember(standing)
        self._pending = None

    def forget_the_past(self) -> None:
        self._checkpoint = self._undone = self._undisturbed = None

    def _accept_thrown(self, pending: PendingThrow) -> None:
        editor, accepted = self._editor, pending.accepted()
        correcting = pending.stage is Stage.CORRECTING
        game = editor.before_shown() if correcting else editor.game
        must_fit = correcting or pending.source is Source.TYPED
        if must_fit and accepted.faces and len(accepted.faces) not in expected_counts(game):
            raise IllegalMove(wanted(game))
        if correcting:
            checkpoint = self._valid_checkpoint
            accepted = accepted if self._is_undisturbed else accepted.after_lifting()
            accepted = editor.reopen(accepted, checkpoint.later if checkpoint else None)
        self._pending = accepted

    def _accept_kept(self, pending: PendingThrow) -> None:
        editor, before = self._editor, self._standing_from(self._editor.turn_start())
        for die in pending.dice:
            if die.id in pending.edited:
                editor.correct_kept(die)
        self._pending = None
        self._remember(before)

    def _fits_without_keep(self, pending: PendingThrow) -> bool:
        selection = self._editor.selection()
        return bool(selection and self._editor.just_kept() and len(pending.faces) in selection.game.counts)

    # Scoring.

    def score_or_ask(self) -> None:
        editor = self._editor
        computers_turn = bool(strength_of(editor.game.to_play))
        if self._early and not self._pending and not computers_turn:
            self._pending = self._early.pop(0)
        pending = self._pending
        if pending is None or pending.stage.is_correction:
            return
        if computers_turn:
            editor.tell("waiting", dice=len(pending.faces))
            self._early.insert(0, pending.handed_on())
            self._pending = None
            return
        examined = self._with_true_keep(pending).examined(editor.game)
        if examined.stage in (Stage.READY, Stage.MISCOUNTED) and (editor.game.over or not examined.faces):
            if examined.faces:
                editor.tell("message", text="the game is over: KEEP for a rematch")
            editor.play_later_moves(examined)
            self._pending = None
        elif examined.stage is Stage.READY and not self._may_be_unclaimed(examined):
            self._score_if_keep_is_clear(examined, pending.stage)
        else:
            if examined.stage is Stage.READY:
                examined = examined.at(Stage.UNCLAIMED)
            elif examined.stage is Stage.MISCOUNTED:
                self._miscounts.add(examined.dice, editor.game)
            self._pending = examined
            if examined.stage is not pending.stage:
                self._ask(examined)

    def _may_be_unclaimed(self, throw: PendingThrow) -> bool:
        return throw.source is Source.REAL and self._miscounts.may_hide_a_turn(throw.dice, self._editor.game)

    def _with_true_keep(self, pending: PendingThrow) -> PendingThrow:
        """Take back a keep that was confirmed with KEEP, if the dice show that it was another."""
        editor, selection = self._editor, self._editor.selection()
        if selection is None or pending.stage.is_draft or not editor.just_kept():
            return pending
        if (keep := selection.overruled_by(pending)) is None:
            return pending
        editor.take_back_keep()
        return pending.after_keep(keep)

    def _score_if_keep_is_clear(self, throw: PendingThrow, was: Stage) -> None:
        editor = self._editor
        selection = editor.selection() if editor.game.choosing else None
        keep = selection.implied_by(throw) if selection else None
        if selection is None or keep is not None:
            checkpoint = self._before(throw)
            editor.score(throw, keep)
            self._pending = None
            # Saying which were kept confirms how many were thrown, so a later die is no straggler.
            self._undisturbed = None if throw.disturbed or was is Stage.WHICH else editor.shown_entry()
            if checkpoint.entries:
                self._remember(checkpoint)
        elif was is Stage.WHICH:
            self._pending = throw.at(Stage.WHICH)
        else:
            editor.choose(selection.best_guess(throw))
            self._ask(throw.at(Stage.WHICH))

    def _ask(self, throw: PendingThrow) -> None:
        self._pending = throw
        self._editor.tell("question", about=throw.stage.question, faces=list(throw.faces))

    def _score_answered(self, answered: PendingThrow, checkpoint: _Checkpoint) -> None:
        self._pending = answered
        self.score_or_ask()
        self._remember(checkpoint)

    # What UNDO goes back to.

    @property
    def _last_entry(self) -> Entry | None:
        journal = self._editor.journal
        return journal.entries[journal.played - 1] if journal.played else None

    @property
    def _valid_checkpoint(self) -> _Checkpoint | None:
        return self._checkpoint[1] if self._checkpoint and self._checkpoint[0] is self._last_entry else None

    @property
    def _undone_correction(self) -> _Checkpoint | None:
        return self._undone[1] if self._undone and self._undone[0] is self._last_entry else None

    def _standing_from(self, start: int) -> _Checkpoint:
        journal = self._editor.journal
        return _Checkpoint(start, tuple(journal.entries[start : journal.played]))

    def _before(self, throw: PendingThrow, *, asked: bool = False) -> _Checkpoint:
        journal, replaces = self._editor.journal, throw.replaces or Replacement()
        entries = tuple(journal.entries[journal.played : replaces.played])
        if asked:  # Its throw event has been given out, and must not be given again.
            return _Checkpoint(journal.played, entries, asked=replace(throw, replaces=replaces))
        return _Checkpoint(journal.played, entries, later=replaces.later)

    def _remember(self, checkpoint: _Checkpoint) -> None:
        entry = self._last_entry
        self._checkpoint = None if entry is None else (entry, checkpoint)

    def _restore(self, checkpoint: _Checkpoint) -> None:
        journal, corrected = self._editor.journal, self._standing_from(checkpoint.start)
        self._editor.rewrite(checkpoint.start, checkpoint.entries)
        if checkpoint.asked:
            journal.rewind(checkpoint.start)
            self._pending = checkpoint.asked
        else:
            self._undone = self._last_entry, corrected


def _brings_dice(waiting: Rest | Press) -> bool:
    return isinstance(waiting, Rest) and bool(waiting.landed)
