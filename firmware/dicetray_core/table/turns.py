"""What KEEP, BANK and UNDO do, and how each kind of throw reaches the log. It knows no time.

A press that is not legal raises `IllegalMove`.
"""

from dataclasses import dataclass, replace

from dicetray_core.games.journal import Entry, Journal, Source
from dicetray_core.games.opponents import strength_of
from dicetray_core.table.adjustment_news import news_of, news_of_undoing
from dicetray_core.table.announcer import Announcer
from dicetray_core.table.boxes import BoxChooser
from dicetray_core.table.counts import expected_counts, fits, may_be_next_players, wanted
from dicetray_core.table.dice_buttons import DiceButtons
from dicetray_core.table.draft import Draft, Purpose
from dicetray_core.table.events import (
    MOST_VIRTUAL_DICE,
    PLACES,
    Correct,
    Effect,
    Photographed,
    Press,
    ThrowDice,
)
from dicetray_core.table.hand import unseen_dice
from dicetray_core.table.happenings import Happening, Landing, Stated
from dicetray_core.table.histories import Question
from dicetray_core.table.turn_log import TurnLog
from dicetray_messages import message_of, say
from dicetray_scorer import Bank, Fill, Game, IllegalMove, Keep, Move, Pass, Throw
from dicetray_scorer.moves import Adjustment, Faces
from dicetray_vision.dice import Die
from dicetray_vision.sights import Rest


@dataclass(frozen=True)
class Tentative:
    """The dice and the box that are chosen after a throw. They are in no record until KEEP or BANK."""

    number: int
    """The throw's number among the journal's moves."""
    faces: tuple[str, ...]
    places: frozenset[int] | None
    box: str | None


class Turns:
    def __init__(self, journal: Journal, effects: list[Effect], source: Source) -> None:
        self.announcer = Announcer(effects)
        self.log = TurnLog(journal, self.announcer)
        self.dice = DiceButtons(self.log)
        self.boxes = BoxChooser(self.log, self.dice)
        self.source = source
        self._held: list[Happening] = []
        """Happenings that are held back while a player sets faces, so that the dice on show stay put."""
        self._photographed: object = None

    @property
    def game(self) -> Game:
        return self.log.game

    @property
    def question(self) -> Question | None:
        return self.dice.question

    @property
    def is_blocked(self) -> bool:
        return self.log.is_blocked or self._is_editing

    @property
    def throws_waiting(self) -> list[Landing]:
        waiting = (*self.log.waiting, *self._held)
        return [each for each in waiting if isinstance(each, Landing) and each.dice]

    @property
    def computer_plays(self) -> bool:
        """Whether the computer may move. It waits while a throw from before its turn is in question."""
        return not self.question and bool(strength_of(self.game.to_play))

    @property
    def next_player(self) -> str | None:
        """Who a full handful in question would be handed on to, if that is another person."""
        if self.question is not Question.WHOSE or not self.game.allows(
            ending := self._ending_for_next_player()
        ):
            return None
        player = self.game.play(ending).to_play
        return None if strength_of(player) or player == self.game.to_play else player

    @property
    def miscount(self) -> str:
        """What is wanted, if a throw that is being entered or corrected has the wrong number of dice."""
        log, throw = self.log, self.dice.in_question
        if throw is None or throw.purpose is Purpose.KEPT_DIE:
            return ""
        game = log.shown.before.game if log.shown and throw.purpose is Purpose.CORRECTION else self.game
        is_typed = log.asked is not None and log.asked.landing.source is Source.TYPED
        is_by_hand = throw.purpose is not Purpose.ANSWER or is_typed
        return wanted(game) if is_by_hand and len(throw.accepted) not in (0, *expected_counts(game)) else ""

    @property
    def marked(self) -> Faces:
        selection = self.dice.selection
        return selection.faces if selection and self.game.choosing else ()

    @property
    def tentative(self) -> Tentative | None:
        selection = self.dice.selection
        if selection is None or not (selection.by_player or self.boxes.stepped_to):
            return None
        places = selection.places if selection.by_player else None
        return Tentative(selection.hand.number, selection.hand.faces, places, self.boxes.stepped_to)

    def restore(self, choice: Tentative) -> None:
        """Bring back a saved choice, unless it is about another throw than the one on show."""
        selection = self.dice.selection
        if selection and (choice.number, choice.faces) == (selection.hand.number, selection.hand.faces):
            self.dice.mark(
                None if choice.places is None else choice.places.intersection(selection.keepable_places)
            )
            self.boxes.step_to(choice.box)

    def seal(self) -> None:
        self._close_draft()
        self.log.seal()

    # Throws.

    def see(self, rest: Rest, *, doubted: bool = False) -> None:
        landing = replace(Landing.of_rest(rest, self.source), doubted=doubted)
        if landing.dice and not self._is_editing:
            self.dice.draft = None  # Real dice overrule a half-entered throw.
        self._add(landing)

    def see_photo(self, photo: Photographed) -> None:
        self._require_free()
        self.dice.draft = None
        is_sent_again = self.game.in_turn and _spots(photo.dice) == self._photographed
        is_sure = photo.sure and all(die.sure for die in photo.dice) and not is_sent_again
        self._photographed = _spots(photo.dice)
        self._add(Landing(photo.dice, Source.REAL, pictured=True, doubted=not is_sure))

    def see_found(self, dice: tuple[Die, ...]) -> None:
        self._add(Landing(dice, self.source, pictured=True, doubted=True))
        text = say("these dice came while the camera was away: UNDO if they are no throw")
        self.announcer.tell("message", text=text)

    def toss(self) -> None:
        """Keep the marked dice, and have the virtual tray throw the others."""
        self._require_free()
        keep = Keep(self.marked) if self.game.choosing else None
        if not (after := self.game.play(keep) if keep else self.game).counts:
            raise IllegalMove(wanted(after))
        if not (counts := tuple(count for count in after.counts if count <= MOST_VIRTUAL_DICE)):
            raise IllegalMove(
                say(
                    "the virtual tray holds {most} dice: enter this throw, or choose a camera",
                    most=MOST_VIRTUAL_DICE,
                )
            )
        self.drop_unscored()
        if keep:
            self.log.play(Entry(keep))
        game, selection, leave = self.game, self.dice.selection, frozenset[int]()
        if selection and game.dice.count not in game.counts:
            leave = frozenset(die.id for die in selection.kept_dice)
        self.announcer.effects.append(ThrowDice(counts, leave, game.chances))

    def _enter(self, throw: Throw, *, by_hand: bool) -> None:
        """Play a typed throw, keeping the marked dice. One that does not fit is asked about if `by_hand`."""
        game, marks, count = self.game, self._players_marks, len(throw.faces)
        is_marked = bool(game.choosing) and fits(self.marked, count, game)
        is_plain = marks is None and (game.allows(throw) or not (by_hand or (self.marked and is_marked)))
        if is_plain or count not in game.counts or not game.choosing:
            game.play(throw)
        game.dice.check(throw.faces)
        self.drop_unscored()
        if is_plain or not game.choosing:
            self.log.play(Entry(throw))
        else:
            landing = Landing(unseen_dice(throw.faces), Source.TYPED, confirmed=True)
            self.log.add(
                replace(
                    landing, marks=self.marked if is_marked else marks, claimed=is_marked or marks is None
                )
            )

    def _add(self, happening: Happening) -> None:
        is_in_line = self.is_blocked or self.computer_plays
        if isinstance(happening, Landing):
            happening = replace(
                happening, unseen=is_in_line, marks=None if is_in_line else self._players_marks
            )
        if not self._is_editing:
            self.log.add(happening)
            return
        self._held.append(happening)
        if isinstance(happening, Landing) and happening.dice:
            self.announcer.tell("waiting", dice=len(happening.dice))

    @property
    def _players_marks(self) -> Faces | None:
        selection = self.dice.selection
        return selection.faces if selection and selection.by_player and self.game.choosing else None

    # Moves and presses.

    def play(self, move: Move, *, by_hand: bool = False) -> None:
        if isinstance(move, Fill) and self.question is Question.WHOSE:
            self.log.play(Entry(move), is_answer=True)  # Naming a box says that the turn was over.
            return
        self._require_free()
        if isinstance(move, Throw):
            self._enter(move, by_hand=by_hand)
            return
        self.game.play(move)
        self.drop_unscored()
        self.log.play(Entry(move))
        if isinstance(move, Keep):
            self.dice.mark(None)

    def press(self, press: Press, *, saw_question: bool = True) -> None:
        match press.button, press.held:
            case "undo" | "keep", False if self.boxes.was_opened:
                self.boxes.close()
            case "bank", True if (
                self.boxes.offers and not self.computer_plays and self.question in (None, Question.COUNT)
            ):
                self.boxes.open()
            case "undo", _:
                self._undo()
            case "bank", _:
                self._bank(press, saw_question=saw_question)
            case "keep", True if not self.question:
                self._require_free()
                self.dice.begin_entering()
            case "keep", _:
                self._keep()
            case _, True:
                self.dice.hold(self._places_of(press))
            case button, False:
                self._require_person()
                if self.boxes.is_open:
                    self.boxes.step(button)
                else:
                    self.dice.tap(self._places_of(press))

    def press_late(self, press: Press, *, saw_question: bool) -> None:
        """Play a press that had to wait. Things have changed since, so a failure is only a message."""
        try:
            self.press(press, saw_question=saw_question)
        except IllegalMove as error:
            self.announcer.tell("message", text=message_of(error))

    def press_before_throw(self, press: Press) -> None:
        """Let a press say whose the coming full handful is, so that there is no need to ask."""
        if self.is_blocked or self.computer_plays:
            return
        if press.button == "bank" and self.game.allows(ending := self._ending_for_next_player()):
            self.log.play(Entry(ending))
        elif press.button == "keep" and (keeps := self.game.keeps(self.game.dice.count)):
            self.log.play(Entry(Keep(keeps[0])))

    def bank_as_dice_fell(self) -> None:
        self._add(Stated(Entry(Bank()), as_dice_fell=not self.throws_waiting))

    def correct(self, correction: Correct) -> None:
        if self.dice.correct(correction.place, correction.face, aside=correction.aside):
            self.press_late(Press(correction.t, "keep"), saw_question=True)

    def choose(self, place: int) -> None:
        """Keep or drop a die as its button does, but never begin to enter a throw."""
        self._require_person()
        self.dice.choose(range(place, place + 1))

    def redo(self) -> None:
        if self.is_blocked:
            self._require_free()
        move, is_correction = self.log.redo()
        self.dice.draft = None
        self.dice.mark(None)
        news = news_of(move, self.game)["text"] if isinstance(move, Adjustment) else ""
        text = say("redone: the correction") if is_correction else news and say("redone: {news}", news=news)
        self.announcer.tell("redo", move=str(move), **({"text": text} if text else {}))

    def _undo(self) -> None:
        draft, undone = self.dice.draft, None
        if draft:
            self.drop_unscored()
        else:
            undone = self.log.undo()
        self.dice.mark(None)
        self.announcer.tell("undo", **news_of_undoing(undone, self.game))

    def _keep(self) -> None:
        self._require_person()
        log, game, throw = self.log, self.game, self.dice.in_question
        match self.question:
            case None if log.has_kept:
                raise IllegalMove(say("the dice are kept already"))
            case None:
                log.play(Entry(Keep(self.marked)))
            case Question.COUNT:
                raise IllegalMove(wanted(game))
            case Question.WHICH:
                self.dice.answer_which()
            case Question.WHOSE if log.asked:
                if (count := len(log.asked.dice)) not in game.counts:
                    raise IllegalMove(
                        say("{player} cannot throw {count}: BANK or UNDO", player=game.to_play, count=count)
                    )
                log.amend(log.asked, replace(log.asked.landing, marks=None, claimed=True))
            case _ if throw:
                self._accept(throw)

    def _bank(self, press: Press, *, saw_question: bool) -> None:
        throw, question = self.dice.in_question, self.question
        is_covered = throw and not self.dice.draft and any(die.covered for die in throw.dice)
        if self.computer_plays and not self.throws_waiting:
            self._require_person()
        elif question is Question.WHOSE:
            self.log.play(Entry(Pass() if press.held else self._ending_for_next_player()), is_answer=True)
        elif not (self.is_blocked or self.computer_plays or (throw and throw.edited)):
            ending = Pass() if press.held else self._ending()
            if (miscount := self.log.asked) and not self.game.allows(ending):
                # The press is refused, but the players may take the turn for ended all the same.
                self.log.amend(miscount, replace(miscount.landing, banked=True), undoable=False)
            self.log.play(Entry(ending))
            self.dice.draft = None
        elif not throw or question is Question.WHICH or self.throws_waiting or is_covered or not saw_question:
            self._add(Stated(Entry(Pass() if press.held else Bank())))
            self.announcer.tell("waiting", button=press.button)
        else:  # The faces on show are what the player means to bank.
            if press.held:
                self.game.play(Pass())  # Raises if there is no passing.
            self._accept(throw)
            if self.game.in_turn and self.question in (None, Question.WHOSE):
                self.press_late(press, saw_question=True)

    def _accept(self, throw: Draft) -> None:
        log, dice = self.log, throw.accepted
        attempt = log.shown if throw.purpose is Purpose.CORRECTION else log.asked
        if miscount := self.miscount:
            raise IllegalMove(miscount)
        if throw.purpose is Purpose.KEPT_DIE:
            for die in (each for each in dice if each.id in throw.edited):
                log.correct_kept(die)
        elif attempt:
            log.amend(attempt, attempt.landing.with_dice(dice))
        else:
            self._add(Landing(dice, Source.TYPED, confirmed=True))
        if throw.lessons:
            log.teach(throw.lessons)
        self._close_draft()

    @property
    def _is_editing(self) -> bool:
        return self.dice.draft is not None and self.dice.draft.purpose is not Purpose.ENTRY

    def _close_draft(self) -> None:
        held, self._held, self.dice.draft = self._held, [], None
        for happening in held:
            self.log.add(happening)

    def drop_unscored(self) -> None:
        """Drop the throw in question, or one that is half entered."""
        if self.log.asked:
            self.log.drop()
        self._close_draft()

    def _places_of(self, press: Press) -> range:
        """The last die button also serves every die beyond its own."""
        place, throw = PLACES.index(press.button), self.dice.in_question
        is_last = press.last or press.button == PLACES[-1]
        dice = max(self.game.dice.count, len(throw.dice) if throw else 0)
        return range(place, max(place + 1, dice if is_last else 0))

    def _ending(self) -> Move:
        offer = self.boxes.offer
        return offer.move if offer else Bank()

    def _ending_for_next_player(self) -> Move:
        """The move that ends the turn for the next player's throw.

        It is a pass if banking is not allowed, or if the question is about throws that went unscored.
        """
        game = self.game
        is_unscored = self.question is Question.WHOSE and not may_be_next_players(game.dice.count, game)
        return Pass() if is_unscored or not game.allows(self._ending()) else self._ending()

    def _require_person(self) -> None:
        if self.computer_plays:
            raise IllegalMove(say("wait: {player} is playing", player=self.game.to_play))

    def _require_free(self) -> None:
        self._require_person()
        if self.is_blocked:
            raise IllegalMove(say("answer the question first, or UNDO it"))
        if self.game.over:
            raise IllegalMove(say("the game is over"))


def _spots(dice: tuple[Die, ...]) -> object:
    return [(die.face, die.box) for die in dice]
