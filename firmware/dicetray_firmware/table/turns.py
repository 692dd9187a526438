"""Turn flow: what each button does, and when throws are scored. It names no game, and knows no time.

A throw is pending until nothing is left to ask about it. While it is, whatever else happens waits in line.
A press that is not legal raises `IllegalMove`.
"""

from dataclasses import dataclass

from dicetray_firmware.journal import Entry, Journal, Source
from dicetray_firmware.opponents import strength_of
from dicetray_firmware.table.adjuster import Adjuster
from dicetray_firmware.table.adjustment_news import news_of_undoing
from dicetray_firmware.table.boxes import BoxChooser
from dicetray_firmware.table.counts import wanted
from dicetray_firmware.table.dice_buttons import DiceButtons
from dicetray_firmware.table.editor import JournalEditor
from dicetray_firmware.table.events import PLACES, Correct, Effect, Press, ThrowDice
from dicetray_firmware.table.hand import places_showing
from dicetray_firmware.table.pending import PendingThrow, Stage
from dicetray_firmware.table.throw_queue import ThrowQueue
from dicetray_firmware.virtual.tray import MOST_DICE
from dicetray_scorer import Bank, Fill, Game, IllegalMove, Keep, Move, Pass
from dicetray_scorer.moves import Adjustment
from dicetray_vision import Die, Rest


@dataclass(frozen=True)
class Tentative:
    """The dice and the box that are chosen after a throw. They are in no record until KEEP or BANK."""

    number: int
    """Of the throw among the moves."""
    faces: tuple[str, ...]
    places: frozenset[int] | None
    box: str | None


class Turns:
    def __init__(self, journal: Journal, effects: list[Effect], source: Source) -> None:
        self.editor = JournalEditor(journal, effects)
        self.queue = ThrowQueue(self.editor)
        self._dice = DiceButtons(self.editor, self.queue)
        self.boxes = BoxChooser(self.editor, self.queue)
        self.adjuster = Adjuster(self.editor, self.queue)
        self._source = source

    @property
    def game(self) -> Game:
        return self.editor.game

    @property
    def computer_plays(self) -> bool:
        """It waits while a throw from before its turn is corrected."""
        return self.queue.pending is None and bool(strength_of(self.game.to_play))

    @property
    def next_player(self) -> str | None:
        """Who a full handful in question would be handed on to, if that is another person."""
        if self.queue.stage not in (Stage.WHOSE, Stage.UNCLAIMED):
            return None
        if not self.game.allows(ending := self._ending_for_next_player()):
            return None
        player = self.game.play(ending).to_play
        return None if strength_of(player) or player == self.game.to_play else player

    @property
    def tentative(self) -> Tentative | None:
        number, selection = self.editor.shown_number(), self.editor.selection()
        if number is None or selection is None or not (selection.by_button or self.boxes.stepped_to):
            return None
        places = selection.places if selection.by_button else None
        return Tentative(number, selection.hand.faces, places, self.boxes.stepped_to)

    def restore(self, choice: Tentative) -> None:
        """Unless it is about another throw than the one on show."""
        selection = self.editor.selection()
        if selection and (choice.number, choice.faces) == (self.editor.shown_number(), selection.hand.faces):
            self.editor.choose(
                None if choice.places is None else choice.places.intersection(selection.keepable_places)
            )
            self.boxes.step_to(choice.box)

    def choosable_places(self) -> frozenset[int]:
        return frozenset() if self.boxes.is_open else self._dice.choosable_places()

    def seal(self) -> None:
        """Nothing that has been played can be taken back or corrected from now on."""
        if (pending := self.queue.pending) and (pending.replaces or pending.stage.is_correction):
            self.queue.drop()
        self.queue.forget_the_past()
        self.editor.journal.seal()

    def change_source(self, source: Source) -> None:
        self._source = source

    def play_for_computer(self, entry: Entry) -> None:
        self.editor.play(entry)
        self._advance()

    def see(self, rest: Rest) -> None:
        self.queue.see(rest, self._source)
        self._advance()

    def see_photo(self, dice: tuple[Die, ...]) -> None:
        """Kept dice that lie in the picture are told from the thrown ones if a person has said which."""
        self._require_free()
        selection, keep = self.editor.selection(), None
        if (
            selection
            and (selection.by_button or self.editor.just_kept() or not self.game.has_choices)
            and len(dice) == self.game.dice.count
        ):
            kept = tuple(die.face for die in selection.kept_dice)
            places = places_showing(kept, tuple(die.face for die in dice), range(len(dice)))
            if 0 < len(places) == len(kept) < len(dice):
                dice, keep = tuple(die for at, die in enumerate(dice) if at not in places), selection.faces
        throw = PendingThrow.landed(Rest(0, dice), Source.REAL).after_lifting()
        self.queue.drop()
        self.queue.put(throw if keep is None else throw.after_keep(keep))
        self._advance()

    def press(self, press: Press, *, saw_question: bool = True) -> None:
        match press.button, press.held:
            case "undo" | "keep", False if self.boxes.was_opened:
                self.boxes.close()
            case "bank", True if self._may_open_boxes:
                self.boxes.open()
            case "undo", _:
                undone = self.queue.undo()
                self.editor.tell("undo", **news_of_undoing(undone.move if undone else None, self.game))
            case "bank", _:
                self._bank(press, saw_question=saw_question)
            case "keep", True if not self.queue.pending:
                self._require_free()
                self._dice.begin_entering()
            case "keep", _:
                self._keep()
            case _, True:
                self._dice.hold(self._places_of(press))
            case button, False:
                self._require_person()
                if self.boxes.is_open:
                    self.boxes.step(button)
                else:
                    self._dice.tap(self._places_of(press))
        self._advance()

    def press_late(self, press: Press, *, saw_question: bool) -> None:
        """Something has changed since it was made, so a failure now is no refusal."""
        try:
            self.press(press, saw_question=saw_question)
        except IllegalMove as error:
            self.editor.tell("message", text=str(error))

    def correct(self, correction: Correct) -> None:
        if self._dice.correct(correction.place, correction.face, aside=correction.aside):
            self.press_late(Press(correction.t, "keep"), saw_question=True)

    def announce(self, press: Press) -> None:
        """Say whose the full handful is that is about to be seen, so that there is no need to ask."""
        if self.queue.blocked or self.computer_plays:
            return
        if press.button == "bank" and self.game.allows(ending := self._ending_for_next_player()):
            self.editor.play(Entry(ending))
        elif press.button == "keep" and (keeps := self.game.keeps(self.game.dice.count)):
            self.editor.play(Entry(Keep(keeps[0])))

    def redo(self) -> None:
        if self.queue.blocked:
            self._require_free()
        self.queue.redo()
        self._advance()

    def play(self, move: Move) -> None:
        if isinstance(move, Fill) and self.queue.stage is Stage.WHOSE:
            self.queue.hand_on(move)  # Naming a box says that the turn was over.
        else:
            self._require_free()
            self.editor.play(Entry(move))
            self.queue.put(None)
        if isinstance(move, Keep):
            self.editor.choose(None)
        self._advance()

    def adjust(self, move: Adjustment | None) -> None:
        """None takes back the latest."""
        if move:
            self.adjuster.make(move)
        else:
            self.adjuster.take_back()
        if not self.queue.pending:  # A question stays as it was asked.
            self._advance()

    def choose(self, place: int) -> None:
        """As a die's button does, except that it never begins to enter a throw."""
        self._require_person()
        self._dice.choose(range(place, place + 1))
        self._advance()

    def toss(self) -> None:
        """Keep the chosen dice, and have the virtual tray throw the others."""
        self._require_free()
        keep = Keep(self.editor.selected_faces()) if self.game.choosing else None
        if not (after := self.game.play(keep) if keep else self.game).counts:
            raise IllegalMove(wanted(after))
        if not (counts := tuple(count for count in after.counts if count <= MOST_DICE)):
            raise IllegalMove(
                f"the virtual tray holds {MOST_DICE} dice: enter this throw, or choose a camera"
            )
        self.queue.drop()
        if keep:
            self.editor.play(Entry(keep))
        game, selection, leave = self.game, self.editor.selection(), frozenset[int]()
        if selection and game.dice.count not in game.counts:
            leave = frozenset(die.id for die in selection.kept_dice)
        self.editor.emit(ThrowDice(counts, leave, game.chances))

    def _places_of(self, press: Press) -> range:
        """The last die button also serves every die beyond its own."""
        place, pending = PLACES.index(press.button), self.queue.pending
        is_last = press.last or press.button == PLACES[-1]
        dice = max(self.game.dice.count, len(pending.dice) if pending else 0)
        return range(place, max(place + 1, dice if is_last else 0))

    def _keep(self) -> None:
        self._require_person()
        match self.queue.stage:
            case None if self.editor.just_kept():
                raise IllegalMove("the dice are kept already")
            case None:
                self.editor.play(Entry(Keep(self.editor.selected_faces())))
            case Stage.MISCOUNTED:
                raise IllegalMove(wanted(self.game))
            case Stage.WHOSE | Stage.WHICH:
                self.queue.answer_with_keep()
            case _:
                self.queue.accept()

    def _bank(self, press: Press, *, saw_question: bool) -> None:
        queue, pending = self.queue, self.queue.pending
        if self.computer_plays:
            if not queue.early:
                self._require_person()
            self._wait(press)
        elif queue.stage in (Stage.WHOSE, Stage.UNCLAIMED):
            queue.hand_on(Pass() if press.held else self._ending_for_next_player())
        elif pending is None or pending.stage is Stage.MISCOUNTED:
            self.editor.play(Entry(Pass() if press.held else self._ending()))
        elif pending.stage is Stage.ENTERING and not pending.faces:
            self.editor.play(Entry(Pass() if press.held else self._ending()))
            queue.put(None)
        elif (
            pending.stage is Stage.WHICH
            or queue.throws_waiting
            or not saw_question
            or pending.is_covered(self.game)
        ):
            self._wait(press)
        else:  # The faces on show are what the player means to bank.
            if press.held:
                self.game.play(Pass())  # Raises if there is no passing.
            queue.accept()
            self._advance()
            if self.game.in_turn and queue.stage in (None, Stage.WHOSE):
                self.press_late(press, saw_question=True)

    @property
    def _may_open_boxes(self) -> bool:
        return (
            bool(self.boxes.offers)
            and not self.computer_plays
            and self.queue.stage in (None, Stage.MISCOUNTED)
        )

    def _ending(self) -> Move:
        offer = self.boxes.offer
        return offer.move if offer else Bank()

    def _ending_for_next_player(self) -> Move:
        """The turn has to end, so a bank that is too small passes."""
        return self._ending() if self.game.allows(self._ending()) else Pass()

    def _wait(self, press: Press) -> None:
        self.queue.wait(press)
        self.editor.tell("waiting", button=press.button)

    def _require_person(self) -> None:
        if self.computer_plays:
            raise IllegalMove(f"wait: {self.game.to_play} is playing")

    def _require_free(self) -> None:
        self._require_person()
        if self.queue.blocked:
            raise IllegalMove("answer the tray's question first, or UNDO it")
        if self.game.over:
            raise IllegalMove("the game is over")

    def _advance(self) -> None:
        """Score the pending throw and those behind it, as far as that needs no answer."""
        queue = self.queue
        queue.score_or_ask()
        while queue.early and not queue.pending and not self.computer_plays:
            queue.score_or_ask()
        if queue.blocked or queue.early:
            return
        for each in queue.take_waiting():
            if isinstance(each, Rest):
                queue.ask_before_lifting(each)
                self.see(each)
            elif queue.blocked or queue.early:
                queue.wait(each)
            else:
                self.press_late(each, saw_question=True)
