"""Throws that have landed and are not scored yet: the one that is held, and whatever waits behind it."""

from dataclasses import replace
from itertools import dropwhile

from dicetray_firmware.journal import Source
from dicetray_firmware.opponents import strength_of
from dicetray_firmware.table.arrivals import recounted, with_cocked_dice_rethrown
from dicetray_firmware.table.events import Press
from dicetray_firmware.table.held import Held, Question, expected_counts, ids
from dicetray_firmware.table.sheet import Sheet
from dicetray_vision import Rest


class Line:
    def __init__(self, sheet: Sheet, source: Source) -> None:
        self.held: Held | None = None
        self.question: Question | None = None
        self.early: Held | None = None
        """Thrown while the computer plays, and so the next person's."""
        self.waiting: list[Rest | Press] = []
        self.open_to_stragglers: int | None = None
        """How many moves were played when the last throw was scored, if no die has been lifted since."""
        self._sheet, self._source = sheet, source

    @property
    def blocked(self) -> bool:
        return self.held is not None and self.question is not Question.COUNT and not self.held.being_entered

    @property
    def throws_waiting(self) -> int:
        return sum(map(_brings_dice, self.waiting))

    def drop_held(self) -> None:
        """With the presses that were waiting for it."""
        self.held = self.question = None
        self.waiting = list(dropwhile(lambda each: not _brings_dice(each), self.waiting))

    def see(self, rest: Rest) -> None:
        sheet = self._sheet
        if self.held and self.held.being_entered:
            if not rest.landed:
                return
            self.held = None  # Real dice overrule a half-entered throw.
        if self.held and self.question is Question.COUNT:
            self.held = recounted(self.held, rest, sheet.game, Held.landing(rest, self._source))
            if rest.landed:
                self.question = None
        elif self.held:
            self._see_while_asking(self.held, rest)
        elif self.early:
            self.waiting.append(rest)
        elif rest.lifted or rest.landed:
            shown, number = sheet.shown(), sheet.shown_number()
            if shown and number is not None and not rest.lifted and self._is_straggler(shown, rest):
                self.held = sheet.reopened(shown.joined_by(rest), number)
            elif rest.landed:
                self.held = Held.landing(rest, self._source)
            self.open_to_stragglers = None

    def ask_before_lifting(self, rest: Rest) -> None:
        """Nobody saw that a throw in line had the wrong count, so lifting its dice did not give it up."""
        if self.held is None or self.held.disturbed:  # Then it has been asked about.
            return
        if self.question is Question.COUNT and ids(rest.lifted) & ids(self.held.dice):
            self.held, self.question = replace(self.held, editing=True, disturbed=True), Question.FACES
            self._sheet.tell("question", about=self.question, faces=list(self.held.faces))
            self._sheet.tell(
                "message", text=f"{len(self.held.faces)} were seen: correct them, or UNDO drops them"
            )

    def score_or_ask(self) -> None:
        sheet = self._sheet
        if self.early and not self.held and not strength_of(sheet.game.to_play):
            self.held, self.early = self.early, None
        if self.held and self.held.corrects is None and strength_of(sheet.game.to_play):
            sheet.tell("waiting", dice=len(self.held.faces))
            self.early = replace(self.held, keep=None, followed_by=())
            self.held = None
        if self.held and sheet.kept_by_leaving(self.held):
            sheet.journal.undo()
        held, game, asked = self.held, sheet.game, self.question
        self.question = held.question(game) if held else None
        if held is None:
            return
        if self.question in (None, Question.COUNT) and (game.over or not held.faces):
            if held.faces:
                sheet.tell("message", text="the game is over: KEEP for a rematch")
            sheet.play_again_after(held)
            self.held = self.question = None
        elif self.question is None:
            keep = sheet.keep_before(held) if game.choosing else None
            if game.choosing and keep is None:
                self.question = Question.WHICH
                if asked is not Question.WHICH:
                    sheet.picked = sheet.places_lying(held)
            else:
                sheet.score(held, keep)
                self.held = None
                self.open_to_stragglers = None if held.disturbed else sheet.journal.played
        if self.question not in (None, asked) and not held.editing:
            sheet.tell("question", about=self.question, faces=list(held.faces))

    def _is_straggler(self, shown: Held, rest: Rest) -> bool:
        undisturbed = self.open_to_stragglers == self._sheet.journal.played
        return undisturbed and self._sheet.could_have_had(len(shown.dice) + len(rest.landed))

    def _see_while_asking(self, held: Held, rest: Rest) -> None:
        if not self.throws_waiting and held.corrects is None:
            held = self.held = held.seen_again(rest)
            if mended := with_cocked_dice_rethrown(held, rest):
                self.held, self.question = mended, None
                self.waiting = [each for each in self.waiting if isinstance(each, Press)]
                return
            # An unsure die may be none, and this the one that was missing.
            most = len(held.dice) + len(rest.landed)
            together = range(most - sum(not die.sure for die in held.dice), most + 1)
            if rest.lifted:
                self.held = replace(held, disturbed=True)
            elif not held.disturbed and expected_counts(self._sheet.game).intersection(together):
                self.held = held.joined_by(rest)
                return
        if rest.landed or rest.lifted:
            self.waiting.append(rest)
        if rest.landed:
            self._sheet.tell("waiting", dice=len(rest.landed))


def _brings_dice(waiting: Rest | Press) -> bool:
    return isinstance(waiting, Rest) and bool(waiting.landed)
