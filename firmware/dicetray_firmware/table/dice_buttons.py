"""What the buttons under the dice do: choose dice, and enter or correct their faces.

A button is given as the places that it serves. That is one, except for the last button when there are more
dice than buttons. A tap on that one goes through their combinations when choosing, or steps the one that
blinks; holding it moves on to the next.
"""

from dicetray_firmware.journal import Source
from dicetray_firmware.opponents import by_computer
from dicetray_firmware.table.counts import expected_counts, wanted
from dicetray_firmware.table.editor import JournalEditor
from dicetray_firmware.table.pending import PendingThrow, Stage
from dicetray_firmware.table.selection import Selection
from dicetray_firmware.table.throw_queue import ThrowQueue
from dicetray_scorer import IllegalMove
from dicetray_scorer.errors import unknown
from dicetray_vision import NO_DIE


class DiceButtons:
    def __init__(self, editor: JournalEditor, queue: ThrowQueue) -> None:
        self._editor, self._queue = editor, queue

    def tap(self, places: range) -> None:
        editor, pending, place = self._editor, self._queue.pending, places[0]
        hand, selection = editor.hand(), self._open_selection()
        if selection and selection.hand.source is Source.TYPED and not editor.game.choosing:
            selection = None  # After KEEP, the buttons are due to enter the next throw.
        if pending and pending.stage is Stage.WHOSE:
            raise IllegalMove("answer first: whose throw is it?")
        if pending and pending.stage is not Stage.WHICH:
            self._step(pending, places)
        elif selection and place < len(selection.game.choosing):
            self.choose(places)
        elif (
            hand and not pending and place >= len(hand.thrown) and editor.could_have_had(len(hand.thrown) + 1)
        ):
            self._step(self._correction(aside=False), places)
        elif selection and editor.game.choosing:
            raise IllegalMove("no die to choose there")
        else:
            self._step(self._entry(), places)

    def choose(self, places: range) -> None:
        editor, selection = self._editor, self._open_selection()
        if (
            not selection
            or self._queue.stage not in (None, Stage.WHICH)
            or places[0] >= len(selection.game.choosing)
        ):
            raise IllegalMove("no die to choose there")
        editor.choose(selection.toggled(places))
        if editor.just_kept():
            editor.take_back_keep()

    def hold(self, places: range) -> None:
        pending, hand = self._queue.pending, self._editor.hand()
        if pending is None:
            aside = hand is not None and len(hand.thrown) <= places[0] < len(hand.dice)
            throw, place = self._correction(aside=aside), places[0]
        else:
            throw, place = pending, places[0]
            if len(places) > 1 and pending.stage not in (Stage.WHOSE, Stage.WHICH):
                place = places[(pending.focus(places[0], self._editor.game) + 1 - places[0]) % len(places)]
        if len(places) == 1:
            self._step(throw, places)
        else:
            self._check(throw, place)
            self._queue.put(throw.pointed_at(place))

    def begin_entering(self) -> None:
        self._queue.put(self._entry())

    def correct(self, place: int, face: str, *, aside: bool) -> bool:
        """Set a die's face. Says whether the throw is then ready to be accepted."""
        game, pending = self._editor.game, self._queue.pending
        faces = game.dice.faces if aside else (*game.dice.faces, NO_DIE)
        if face not in faces:
            raise IllegalMove(unknown("face", face, faces))
        if pending and (pending.stage is Stage.WHICH or aside != (pending.stage is Stage.CORRECTING_KEPT)):
            raise IllegalMove("answer the tray's question first")
        throw = pending or self._correction(aside=aside)
        if place > len(throw.dice):
            raise IllegalMove(f"there is no die in place {place + 1}")
        self._check(throw, place)
        if face != (throw.dice[place].face if place < len(throw.dice) else NO_DIE):
            throw = throw.showing(place, face)
        elif not pending or not (throw.stage.is_draft or throw.stage is Stage.UNSURE):
            return False
        self._queue.put(throw)
        return not throw.blinking(game) - {place}

    def choosable_places(self) -> frozenset[int]:
        selection = self._open_selection()
        return frozenset(selection.keepable_places if selection else ())

    def _open_selection(self) -> Selection | None:
        """A choice that was confirmed can be made again."""
        editor, selection = self._editor, self._editor.selection()
        if editor.game.dice.count == 1:
            return None
        return selection if editor.game.choosing or editor.just_kept() else None

    def _step(self, throw: PendingThrow, places: range) -> None:
        game = self._editor.game
        place = throw.focus(places[0], game) if len(places) > 1 else places[0]
        self._check(throw, place)
        stepped = throw.stepped(place, game)
        self._queue.put(stepped.pointed_at(place) if len(places) > 1 else stepped)

    def _check(self, throw: PendingThrow, place: int) -> None:
        """Only one kept die is corrected at a time, so that a refusal leaves nothing half done."""
        hand = self._editor.hand()
        if hand and throw.stage is Stage.CORRECTING_KEPT:
            is_kept = len(hand.thrown) <= place < len(hand.dice)
            if not is_kept or not throw.edited <= {hand.dice[place].id}:
                raise IllegalMove("one kept die at a time: KEEP accepts it")
        elif (
            place >= max(self._editor.game.dice.count, len(throw.dice))
            and throw.stage is not Stage.CORRECTING
        ):
            raise IllegalMove(f"there is no die in place {place + 1}")

    def _correction(self, *, aside: bool) -> PendingThrow:
        editor, hand, number = self._editor, self._editor.hand(), self._editor.shown_number()
        if hand is None or number is None:
            raise IllegalMove("there is no throw to correct")
        if by_computer(editor.journal, number):
            raise IllegalMove("that throw is the computer's: UNDO goes back to yours")
        editor.journal.require_unsealed(editor.turn_start() if aside else editor.journal.step_start(number))
        return PendingThrow.copy_of(hand, Stage.CORRECTING_KEPT if aside else Stage.CORRECTING)

    def _entry(self) -> PendingThrow:
        game = self._editor.game
        if game.over:
            raise IllegalMove("the game is over")
        if not (count := max(expected_counts(game) if game.choosing else game.counts, default=0)):
            raise IllegalMove(wanted(game))
        return PendingThrow.blank(count)
