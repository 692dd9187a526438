"""Turn flow: what each button does, and when throws are scored. It names no game, and knows no time.

A throw is held until nothing is left to ask about it. While it is, whatever else happens waits in line.
A press that is not legal raises `IllegalMove`.
"""

from dataclasses import replace

from dicetray_firmware.journal import Entry, Journal, Source
from dicetray_firmware.opponents import by_computer, strength_of
from dicetray_firmware.table.events import PLACES, Effect, Learn, Press, ThrowDice
from dicetray_firmware.table.held import Held, Question, expected_counts, fits, made_up, wanted
from dicetray_firmware.table.line import Line
from dicetray_firmware.table.sheet import Sheet
from dicetray_scorer import Bank, Game, IllegalMove, Join, Keep, Leave, Move, Pass
from dicetray_vision import NO_DIE, Rest


class Turns:
    def __init__(self, journal: Journal, source: Source, effects: list[Effect]) -> None:
        self.sheet = Sheet(journal, effects)
        self.line = Line(self.sheet, source)
        self._effects = effects
        self._answered: tuple[Held, int, Entry] | None = None
        """A throw that was asked about, the moves before the answer, and its entry: UNDO asks again."""

    @property
    def game(self) -> Game:
        return self.sheet.game

    @property
    def computer_plays(self) -> bool:
        """It waits while a throw from before its turn is corrected."""
        return self.line.held is None and bool(strength_of(self.game.to_play))

    def play_for_computer(self, entry: Entry) -> None:
        self.sheet.play(entry)
        self._advance()

    def see(self, rest: Rest) -> None:
        self.line.see(rest)
        self._advance()

    def press(self, press: Press, *, saw_question: bool = True) -> None:
        match press.button, press.held:
            case "undo", _:
                self._undo()
            case "bank", _:
                self._bank(press, saw_question=saw_question)
            case "keep", True if not self.line.held:
                self._enter()
            case "keep", _:
                self._keep()
            case place, True:
                self._correct(PLACES.index(place))
            case place, False:
                self._tap(PLACES.index(place))
        self._advance()

    def press_late(self, press: Press, *, saw_question: bool) -> None:
        """Something has changed since it was made, so a failure now is no refusal."""
        try:
            self.press(press, saw_question=saw_question)
        except IllegalMove as error:
            self.sheet.tell("message", text=str(error))

    def announce(self, press: Press, count: int) -> None:
        """Say whose the full handful is that is about to be seen, so that there is no need to ask."""
        if self.line.blocked or self.computer_plays:
            return
        if press.button == "bank":
            self.sheet.play(Entry(Bank() if self.game.allows(Bank()) else Pass()))
        elif press.button == "keep" and (keeps := self.game.keeps(count)):
            self.sheet.play(Entry(Keep(keeps[0])))

    def redo(self) -> None:
        line = self.line
        if line.blocked:
            self._require_free()
        redone = self.sheet.journal.redo()
        line.held = line.question = self.sheet.picked = None
        self.sheet.tell("redo", move=str(redone.move))
        self._advance()

    def play(self, move: Move) -> None:
        if not (self.computer_plays and isinstance(move, Join | Leave)):
            self._require_free()
        self.sheet.play(Entry(move))
        self.line.held = self.line.question = None
        if isinstance(move, Keep):
            self.sheet.picked = None
        self._advance()

    def toss(self) -> None:
        """Keep the chosen dice, and have the virtual tray throw the others."""
        self._require_free()
        keep = Keep(self.sheet.selected_faces()) if self.game.choosing else None
        if not (self.game.play(keep) if keep else self.game).counts:
            raise IllegalMove("no dice are left to throw: bank")
        self.line.drop_held()
        if keep:
            self.sheet.play(Entry(keep))
        game, shown, leave = self.game, self.sheet.shown(), frozenset[int]()
        if shown and game.in_turn and game.dice.count not in game.counts:
            leave = shown.lying | {shown.dice[place].id for place in self.sheet.selection()}
        self._effects.append(ThrowDice(game.counts, leave, game.chances))

    def _tap(self, place: int) -> None:
        line = self.line
        self._require_person()
        shown = self.sheet.shown()
        thrown = len(shown.dice) if shown else 0
        if line.question is Question.WHOSE:
            raise IllegalMove("answer first: whose throw is it?")
        if line.held and line.question is not Question.WHICH:
            line.held = line.held.stepped(place, self.game)
        elif place < thrown and self.game.choosing:
            self.sheet.toggle(place)
        elif shown and shown.source is not Source.TYPED and place < thrown and self.sheet.just_kept():
            selection = self.sheet.selection()
            self.sheet.journal.undo()
            self.sheet.picked = selection ^ {place}
        elif shown and place >= thrown and self.sheet.could_have_had(thrown + 1) and not line.held:
            self._correct(place)
        elif self.game.choosing:
            raise IllegalMove("no die to choose there")
        else:
            self._enter()
            self._tap(place)

    def _correct(self, place: int) -> None:
        line = self.line
        if line.held is None:
            shown = self.sheet.shown()
            if shown is None:
                raise IllegalMove("there is no throw to correct")
            number = self.sheet.shown_number()
            if number is not None and by_computer(self.sheet.journal, number):
                raise IllegalMove("that throw is the computer's: UNDO goes back to yours")
            line.held = replace(shown, corrects=number)
        line.held = line.held.stepped(place, self.game)

    def _enter(self) -> None:
        """Begin a throw by button."""
        self._require_free()
        blanks = range(
            max(expected_counts(self.game)) if self.game.choosing else max(self.game.counts, default=0)
        )
        if not blanks:
            raise IllegalMove("no dice are left to throw: bank")
        self.line.held = Held(tuple(made_up(NO_DIE, -1 - n) for n in blanks), Source.TYPED, editing=True)
        self._advance()

    def _keep(self) -> None:
        line = self.line
        self._require_person()
        held = line.held
        if held is None:
            self.sheet.play(Entry(Keep(self.sheet.selected_faces())))
        elif line.question is Question.COUNT:
            raise IllegalMove(wanted(self.game))
        elif line.question in (Question.WHOSE, Question.WHICH):
            self._answer_with_keep(held)
        else:
            self._accept(held)

    def _bank(self, press: Press, *, saw_question: bool) -> None:
        line = self.line
        if self.computer_plays:
            if not line.early:
                self._require_person()
            line.waiting.append(press)
            self.sheet.tell("waiting", button=press.button)
        elif line.question is Question.WHOSE:
            self._hand_on(passing=press.held)
        elif not line.blocked and not (line.held and line.held.editing and line.held.faces):
            self.sheet.play(Entry(Pass() if press.held else Bank()))
            line.held = line.held if line.question is Question.COUNT else None
        elif line.question is Question.WHICH or line.throws_waiting or not saw_question:
            line.waiting.append(press)
            self.sheet.tell("waiting", button=press.button)
        else:  # The faces on show are what the player means to bank.
            assert line.held
            if press.held:
                self.game.play(Pass())  # Raises if there is no passing.
            self._accept(line.held)
            self._advance()
            if self.game.in_turn and line.question in (None, Question.WHOSE):
                self.press_late(press, saw_question=True)

    def _undo(self) -> None:
        line = self.line
        journal = self.sheet.journal
        undone = None
        if line.held and line.question is Question.COUNT and self.sheet.fits_without_keep(line.held):
            undone = journal.undo()
        elif line.held:
            while journal.played < line.held.taken_back_from and journal.can_redo:
                journal.redo()
            line.drop_held()
        elif line.early:
            line.early, line.waiting = None, []
        elif self._answered and journal.entries[: journal.played][-1:] == [self._answered[2]]:
            line.held, played, undone = self._answered
            line.held = replace(line.held, announced=True, taken_back_from=0)
            journal.rewind(played)
        else:
            self.sheet.take_back_computers_moves()
            undone = journal.undo()
        self.sheet.picked = line.open_to_stragglers = self._answered = None
        self.sheet.tell("undo", move=undone and str(undone.move))

    def _require_person(self) -> None:
        if self.computer_plays:
            raise IllegalMove(f"wait: {self.game.to_play} is playing")

    def _require_free(self) -> None:
        self._require_person()
        if self.line.blocked:
            raise IllegalMove("answer the tray's question first, or UNDO it")
        if self.game.over:
            raise IllegalMove("the game is over")

    def _advance(self) -> None:
        """Score the held throw and those behind it, as far as that needs no answer."""
        line = self.line
        line.score_or_ask()
        if line.blocked or line.early:
            return
        behind, line.waiting = line.waiting, []
        for each in behind:
            if isinstance(each, Rest):
                line.ask_before_lifting(each)
                self.see(each)
            elif line.blocked or line.early:
                line.waiting.append(each)
            else:
                self.press_late(each, saw_question=True)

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
                self.sheet.reopened(accepted, held.corrects), disturbed=not self.line.open_to_stragglers
            )
        self.line.held = accepted

    def _answer_with_keep(self, held: Held) -> None:
        count = len(held.faces)
        if self.line.question is Question.WHOSE:
            keep = next(iter(self.game.keeps(count)), None)
            if not fits(keep, count, self.game):
                raise IllegalMove(f"{self.game.to_play} cannot throw {count}: BANK or UNDO")
        else:
            keep = self.sheet.selected_faces()
            if not fits(keep, count, self.game):
                raise IllegalMove(f"choose the {len(self.game.choosing) - count} kept")
        self._score_answered(replace(held, keep=keep), held, self.sheet.journal.played)

    def _hand_on(self, *, passing: bool) -> None:
        line = self.line
        assert line.held
        played = self.sheet.journal.played
        self.sheet.play(Entry(Pass() if passing or not self.game.allows(Bank()) else Bank()))
        self._score_answered(replace(line.held, keep=None, followed_by=()), line.held, played)

    def _score_answered(self, answered: Held, asked: Held, played: int) -> None:
        self.line.held = answered
        self.line.score_or_ask()
        journal = self.sheet.journal
        self._answered = (asked, played, journal.entries[journal.played - 1])
