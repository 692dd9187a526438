"""Turn flow: from dice at rest and presses to moves. It names no game, and knows no time.

A throw is held until nothing is left to ask about it. While it is, whatever else happens waits in line.
A press that is not legal raises `IllegalMove`.
"""

from dataclasses import replace
from itertools import dropwhile

from dicetray_firmware.journal import Entry, Journal, Source
from dicetray_firmware.opponents import by_computer, strength_of
from dicetray_firmware.table.arrivals import recounted, with_cocked_dice_rethrown
from dicetray_firmware.table.events import Effect, Learn, Notice, Press
from dicetray_firmware.table.held import Held, Question, expected_counts, fits, made_up, wanted
from dicetray_firmware.table.sheet import Sheet
from dicetray_scorer import Bank, Game, IllegalMove, Join, Keep, Leave, Move, Pass
from dicetray_vision import NO_DIE, Rest


class Turns:
    def __init__(self, journal: Journal, source: Source, effects: list[Effect]) -> None:
        self.sheet = Sheet(journal, effects)
        self.held: Held | None = None
        self.question: Question | None = None
        self.waiting: list[Rest | Press] = []
        self.early: Held | None = None
        """Thrown while the computer plays, and so the next person's."""
        self._source = source
        self._effects = effects
        self._open_to_stragglers: int | None = None
        """How many moves were played when the last throw was scored, if no die has been lifted since."""
        self._answered: tuple[Held, int, Entry] | None = None
        """A throw that was asked about, the moves before the answer, and its entry: UNDO asks again."""

    @property
    def game(self) -> Game:
        return self.sheet.game

    @property
    def blocked(self) -> bool:
        return self.held is not None and self.question is not Question.COUNT and not self.held.being_entered

    @property
    def computer_plays(self) -> bool:
        """It waits while a throw from before its turn is corrected."""
        return self.held is None and bool(strength_of(self.game.to_play))

    def play_for_computer(self, entry: Entry) -> None:
        self.sheet.play(entry)
        self._advance()

    def see(self, rest: Rest) -> None:
        self._see(rest)
        self._advance()

    def tap(self, place: int) -> None:
        self._require_person()
        shown = self.sheet.shown()
        thrown = len(shown.dice) if shown else 0
        if self.question is Question.WHOSE:
            raise IllegalMove("answer first: whose throw is it?")
        if self.held and self.question is not Question.WHICH:
            self.held = self.held.stepped(place, self.game)
        elif place < thrown and self.game.choosing:
            self.sheet.toggle(place)
        elif shown and shown.source is not Source.TYPED and place < thrown and self.sheet.just_kept():
            selection = self.sheet.selection()
            self.sheet.journal.undo()
            self.sheet.picked = selection ^ {place}
        elif shown and place >= thrown and self.sheet.could_have_had(thrown + 1) and not self.held:
            self.correct(place)
        elif self.game.choosing:
            raise IllegalMove("no die to choose there")
        else:
            self.enter()
            self.tap(place)
        self._advance()

    def correct(self, place: int) -> None:
        if self.held is None:
            shown = self.sheet.shown()
            if shown is None:
                raise IllegalMove("there is no throw to correct")
            number = self.sheet.shown_number()
            if number is not None and by_computer(self.sheet.journal, number):
                raise IllegalMove("that throw is the computer's: UNDO goes back to yours")
            self.held = replace(shown, corrects=number)
        self.held = self.held.stepped(place, self.game)
        self._advance()

    def enter(self) -> None:
        """Begin a throw by button."""
        self.require_free()
        blanks = range(
            max(expected_counts(self.game)) if self.game.choosing else max(self.game.counts, default=0)
        )
        if not blanks:
            raise IllegalMove("no dice are left to throw: bank")
        self.held = Held(tuple(made_up(NO_DIE, -1 - n) for n in blanks), Source.TYPED, editing=True)
        self._advance()

    def keep(self) -> None:
        self._require_person()
        held = self.held
        if held is None:
            self.sheet.play(Entry(Keep(self.sheet.selected_faces())))
        elif self.question is Question.COUNT:
            raise IllegalMove(wanted(self.game))
        elif self.question in (Question.WHOSE, Question.WHICH):
            self._answer_with_keep(held)
        else:
            self._accept(held)
        self._advance()

    def bank(self, press: Press, *, saw_question: bool = True) -> None:
        if self.computer_plays:
            if not self.early:
                self._require_person()
            self.waiting.append(press)
            self._effects.append(Notice("waiting", {"button": press.button}))
        elif self.question is Question.WHOSE:
            self._hand_on(passing=press.held)
        elif not self.blocked and not (self.held and self.held.editing and self.held.faces):
            self.sheet.play(Entry(Pass() if press.held else Bank()))
            self.held = self.held if self.question is Question.COUNT else None
        elif self.question is Question.WHICH or self._dice_waiting() or not saw_question:
            self.waiting.append(press)
            self._effects.append(Notice("waiting", {"button": press.button}))
        else:  # The faces on show are what the player means to bank.
            assert self.held
            if press.held:
                self.game.play(Pass())  # Raises if there is no passing.
            self._accept(self.held)
            self._advance()
            if self.game.in_turn and self.question in (None, Question.WHOSE):
                self._bank_or_say(press)
        self._advance()

    def announce(self, press: Press, count: int) -> None:
        """Say whose the full handful is that is about to be seen, so that there is no need to ask."""
        if self.blocked or self.computer_plays:
            return
        if press.button == "bank":
            self.sheet.play(Entry(Bank() if self.game.allows(Bank()) else Pass()))
        elif press.button == "keep" and (keeps := self.game.keeps(count)):
            self.sheet.play(Entry(Keep(keeps[0])))

    def undo(self) -> None:
        journal = self.sheet.journal
        undone = None
        if self.held and self.question is Question.COUNT and self.sheet.fits_without_keep(self.held):
            undone = journal.undo()
        elif self.held:
            while journal.played < self.held.taken_back_from and journal.can_redo:
                journal.redo()
            self.held = None
            self.waiting = list(dropwhile(lambda each: not _brings_dice(each), self.waiting))
        elif self.early:
            self.early, self.waiting = None, []
        elif self._answered and journal.entries[: journal.played][-1:] == [self._answered[2]]:
            self.held, played, undone = self._answered
            self.held = replace(self.held, announced=True, taken_back_from=0)
            journal.rewind(played)
        else:
            self.sheet.take_back_computers_moves()
            undone = journal.undo()
        self.sheet.picked = self._open_to_stragglers = self._answered = None
        self._effects.append(Notice("undo", {"move": undone and str(undone.move)}))
        self._advance()

    def redo(self) -> None:
        if self.blocked:
            self.require_free()
        redone = self.sheet.journal.redo()
        self.held = self.question = self.sheet.picked = None
        self._effects.append(Notice("redo", {"move": str(redone.move)}))
        self._advance()

    def play(self, move: Move) -> None:
        if not (self.computer_plays and isinstance(move, Join | Leave)):
            self.require_free()
        self.sheet.play(Entry(move))
        self.held = self.question = None
        if isinstance(move, Keep):
            self.sheet.picked = None
        self._advance()

    def _require_person(self) -> None:
        if self.computer_plays:
            raise IllegalMove(f"wait: {self.game.to_play} is playing")

    def require_free(self) -> None:
        self._require_person()
        if self.blocked:
            raise IllegalMove("answer the tray's question first, or UNDO it")
        if self.game.over:
            raise IllegalMove("the game is over")

    # Dice.

    def _see(self, rest: Rest) -> None:
        if self.held and self.held.being_entered:
            if not rest.landed:
                return
            self.held = None  # Real dice overrule a half-entered throw.
        if self.held and self.question is Question.COUNT:
            self.held = recounted(self.held, rest, self.game, Held.landing(rest, self._source))
            if rest.landed:
                self.question = None
        elif self.held:
            self._see_while_asking(self.held, rest)
        elif self.early:
            self.waiting.append(rest)
        elif rest.lifted or rest.landed:
            shown, number = self.sheet.shown(), self.sheet.shown_number()
            if shown and number is not None and not rest.lifted and self._is_straggler(shown, rest):
                self.held = self.sheet.reopened(shown.plus(rest.landed), number)
            elif rest.landed:
                self.held = Held.landing(rest, self._source)
            self._open_to_stragglers = None

    def _is_straggler(self, shown: Held, rest: Rest) -> bool:
        undisturbed = self._open_to_stragglers == self.sheet.journal.played
        return undisturbed and self.sheet.could_have_had(len(shown.dice) + len(rest.landed))

    def _see_while_asking(self, held: Held, rest: Rest) -> None:
        if not self._dice_waiting() and held.corrects is None:
            held = self.held = held.seen_again(rest)
            if mended := with_cocked_dice_rethrown(held, rest):
                self.held, self.question = mended, None
                self.waiting = [each for each in self.waiting if isinstance(each, Press)]
                return
            if rest.lifted:
                self.held = replace(held, disturbed=True)
            elif not held.disturbed and len(held.dice) + len(rest.landed) in expected_counts(self.game):
                self.held = held.plus(rest.landed)
                return
        if rest.landed or rest.lifted:
            self.waiting.append(rest)
        if rest.landed:
            self._effects.append(Notice("waiting", {"dice": len(rest.landed)}))

    def _dice_waiting(self) -> bool:
        return any(map(_brings_dice, self.waiting))

    def _advance(self) -> None:
        """Score the held throw and those behind it, as far as that needs no answer."""
        if self.early and not self.held and not self.computer_plays:
            self.held, self.early = self.early, None
        self._score_or_ask()
        if self.blocked or self.early:
            return
        line, self.waiting = self.waiting, []
        for each in line:
            if isinstance(each, Rest):
                self.see(each)
            elif self.blocked or self.early:
                self.waiting.append(each)
            else:
                self._bank_or_say(each)

    def _bank_or_say(self, press: Press) -> None:
        """Something has changed already, so a BANK that fails now is no refusal."""
        try:
            self.bank(press)
        except IllegalMove as error:
            self._effects.append(Notice("message", {"text": str(error)}))

    def _score_or_ask(self) -> None:
        if self.held and self.held.corrects is None and strength_of(self.game.to_play):
            self._effects.append(Notice("waiting", {"dice": len(self.held.faces)}))
            self.early = replace(self.held, keep=None, followed_by=())
            self.held = None
        if self.held and self.sheet.kept_by_leaving(self.held):
            self.sheet.journal.undo()
        held, game, asked = self.held, self.game, self.question
        self.question = held.question(game) if held else None
        if held is None:
            return
        if self.question in (None, Question.COUNT) and (game.over or not held.faces):
            if held.faces:
                self._effects.append(Notice("message", {"text": "the game is over: KEEP for a rematch"}))
            self.sheet.play_again_after(held)
            self.held = self.question = None
        elif self.question is None:
            keep = self.sheet.keep_before(held) if game.choosing else None
            if game.choosing and keep is None:
                self.question = Question.WHICH
                if asked is not Question.WHICH:
                    self.sheet.picked = self.sheet.places_lying(held)
            else:
                self.sheet.score(held, keep)
                self.held = None
                self._open_to_stragglers = None if held.disturbed else self.sheet.journal.played
        if self.question not in (None, asked) and not held.editing:
            self._effects.append(Notice("question", {"about": self.question, "faces": list(held.faces)}))

    # Answers.

    def _accept(self, held: Held) -> None:
        journal, accepted = self.sheet.journal, held.accepted()
        game = self.game if held.corrects is None else journal.states[journal.step_start(held.corrects)]
        must_fit = held.corrects is not None or held.source is Source.TYPED
        if must_fit and accepted.faces and len(accepted.faces) not in expected_counts(game):
            raise IllegalMove(wanted(game))
        for die in held.dice:
            if die.id in held.touched and die.crop is not None and not die.cocked:
                self._effects.append(Learn(die, die.face))
        if held.corrects is not None:
            accepted = replace(
                self.sheet.reopened(accepted, held.corrects), disturbed=not self._open_to_stragglers
            )
        self.held = accepted

    def _answer_with_keep(self, held: Held) -> None:
        count = len(held.faces)
        if self.question is Question.WHOSE:
            keep = next(iter(self.game.keeps(count)), None)
            if not fits(keep, count, self.game):
                raise IllegalMove(f"{self.game.to_play} cannot throw {count}: BANK or UNDO")
        else:
            keep = self.sheet.selected_faces()
            if not fits(keep, count, self.game):
                raise IllegalMove(f"choose the {len(self.game.choosing) - count} kept")
        self._score_answered(replace(held, keep=keep), held, self.sheet.journal.played)

    def _hand_on(self, *, passing: bool) -> None:
        assert self.held
        played = self.sheet.journal.played
        self.sheet.play(Entry(Pass() if passing or not self.game.allows(Bank()) else Bank()))
        self._score_answered(replace(self.held, keep=None, followed_by=()), self.held, played)

    def _score_answered(self, answered: Held, asked: Held, played: int) -> None:
        self.held = answered
        self._score_or_ask()
        journal = self.sheet.journal
        self._answered = (asked, played, journal.entries[journal.played - 1])


def _brings_dice(waiting: Rest | Press) -> bool:
    return isinstance(waiting, Rest) and bool(waiting.landed)
