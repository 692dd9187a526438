"""What the buttons under the dice do: mark dice as kept, and enter or correct their faces.

A button is given as the places that it serves. That is one, except for the last button when there are more
dice than buttons. A tap on that one goes through their combinations when choosing, or steps the one that
blinks; holding it moves on to the next.
"""

from dataclasses import replace

from dicetray_core.games.journal import Source
from dicetray_core.games.opponents import by_computer
from dicetray_core.table.counts import expected_counts, fits, may_have_had, wanted
from dicetray_core.table.draft import Draft, Purpose
from dicetray_core.table.hand import unseen_dice
from dicetray_core.table.histories import Question
from dicetray_core.table.selection import Selection
from dicetray_core.table.turn_log import TurnLog
from dicetray_messages import plural, say
from dicetray_scorer import IllegalMove
from dicetray_scorer.errors import unknown
from dicetray_vision.dice import NO_DIE


class DiceButtons:
    def __init__(self, log: TurnLog) -> None:
        self._log = log
        self.draft: Draft | None = None
        self._marks: tuple[object, frozenset[int]] | None = None
        """The state of the dice for which a player marked some places, and those places."""

    @property
    def question(self) -> Question | None:
        return Question.FACES if self.draft else self._log.question

    @property
    def in_question(self) -> Draft | None:
        """The throw that is not scored, as the buttons would change it."""
        log = self._log
        if self.draft or not log.asked:
            return self.draft
        most = max(expected_counts(log.game), default=0) * (log.question is Question.COUNT)
        return Draft(Purpose.ANSWER, log.asked.dice, log.reading.doubted, wanted=most)

    @property
    def miscount(self) -> str:
        """What is wanted, if a throw that is being entered or corrected has the wrong number of dice."""
        log, throw = self._log, self.in_question
        if throw is None or throw.purpose is Purpose.KEPT_DIE:
            return ""
        game = log.shown.before.game if log.shown and throw.purpose is Purpose.CORRECTION else log.game
        is_typed = log.asked is not None and log.asked.landing.source is Source.TYPED
        is_by_hand = throw.purpose is not Purpose.ANSWER or is_typed
        return wanted(game) if is_by_hand and len(throw.accepted) not in (0, *expected_counts(game)) else ""

    @property
    def is_correcting(self) -> bool:
        return self.draft is not None and self.draft.purpose in (Purpose.CORRECTION, Purpose.KEPT_DIE)

    # Marking.

    @property
    def selection(self) -> Selection | None:
        """The dice that are kept, or would be on KEEP, while a turn is open."""
        log, hand = self._log, self._log.hand
        if hand is None or not log.game.in_turn:
            return None
        if self._marks and self._marks[0] == self._moment:
            return Selection(hand, self._marks[1], by_player=True)
        if log.asked and log.question is Question.WHICH:
            return Selection.likeliest_before(log.asked, hand)
        return Selection.of_faces(hand, hand.game.preselected if hand.kept is None else hand.kept)

    @property
    def choosable_places(self) -> frozenset[int]:
        return frozenset(selection.keepable_places if (selection := self._open_selection) else ())

    def mark(self, places: frozenset[int] | None) -> None:
        """Mark these places as kept. None goes back to the game's own suggestion."""
        self._marks = None if places is None else (self._moment, places)

    def choose(self, places: range) -> None:
        log, selection = self._log, self._open_selection
        if (
            not selection
            or self.question not in (None, Question.WHICH)
            or places[0] >= len(selection.hand.open)
        ):
            raise IllegalMove(say("no die to choose there"))
        toggled = selection.toggled(places)
        if log.has_kept:
            log.take_back_last()
        self.mark(toggled)

    def answer_which(self) -> None:
        log, asked, selection = self._log, self._log.asked, self.selection
        assert asked and selection
        landing, keep = asked.landing, selection.faces
        if not fits(keep, len(asked.dice), log.game):
            # The tray may be the one that has miscounted, if it was unsure which dice were thrown.
            rivals = (
                each for each in landing.accounts if each.landed and fits(keep, len(each.landed), log.game)
            )
            if not (rival := next(rivals, None)):
                kept = len(log.game.choosing) - len(asked.dice)
                raise IllegalMove(plural("choose the {count} kept", "choose the {count} kept", kept))
            landing = replace(landing, dice=rival.landed, lying=rival.lying, accounts=(), doubted=True)
        log.amend(asked, replace(landing, marks=keep, claimed=True))

    @property
    def _moment(self) -> object:
        hand = self._log.hand
        return hand and [(die.id, die.face) for die in hand.dice], self._log.question is Question.WHICH

    @property
    def _open_selection(self) -> Selection | None:
        """The selection, if it can be changed. That includes one that KEEP has confirmed."""
        game = self._log.game
        return self.selection if game.dice.count > 1 and (game.choosing or self._log.has_kept) else None

    # Faces.

    def tap(self, places: range) -> None:
        log, hand, selection, place = self._log, self._log.hand, self._open_selection, places[0]
        if selection and selection.hand.source is Source.TYPED and not log.game.choosing:
            selection = None  # After KEEP on typed dice, a tap begins to enter the next throw.
        if self.question is Question.WHOSE:
            raise IllegalMove(say("answer first: whose throw is it?"))
        if (throw := self.in_question) and self.question is not Question.WHICH:
            self._step(throw, places)
        elif selection and place < len(selection.hand.open):
            self.choose(places)
        elif hand and not throw and place >= len(hand.thrown) and self._may_have_missed_a_die:
            self._step(self._correction(aside=False), places)
        elif selection and log.game.choosing:
            raise IllegalMove(say("no die to choose there"))
        else:
            self._step(self._entry(), places)

    def hold(self, places: range) -> None:
        hand, throw, place = self._log.hand, self.in_question, places[0]
        if throw is None:
            throw = self._correction(aside=hand is not None and len(hand.thrown) <= place < len(hand.dice))
        elif self.question not in (Question.WHOSE, Question.WHICH):
            place = places[(throw.focus(place) + 1 - place) % len(places)]
        if len(places) == 1:
            self._step(throw, places)
        else:
            self._check(throw, place)
            self.draft = throw.pointed_at(place)

    def begin_entering(self) -> None:
        self.draft = self._entry()

    def correct(self, place: int, face: str, *, aside: bool) -> bool:
        """Set a die's face. Says whether the throw is then ready to be accepted."""
        game, asked = self._log.game, self.in_question
        faces = game.dice.faces if aside else (*game.dice.faces, NO_DIE)
        if face not in faces:
            raise IllegalMove(unknown("face", face, faces))
        if asked and aside != (asked.purpose is Purpose.KEPT_DIE):
            raise IllegalMove(say("answer the question first"))
        throw = asked or self._correction(aside=aside)
        if place > len(throw.dice):
            raise IllegalMove(say("there is no die in place {place}", place=place + 1))
        self._check(throw, place)
        if face != (throw.dice[place].face if place < len(throw.dice) else NO_DIE):
            throw = throw.showing(place, face)
        elif self.question is not Question.FACES:
            return False
        self.draft = throw
        return not throw.blinking - {place}

    @property
    def _may_have_missed_a_die(self) -> bool:
        log, hand, shown = self._log, self._log.hand, self._log.shown
        if not (hand and shown and shown is log.reading.best.attempt) or hand.source is Source.TYPED:
            return False
        may_have = may_have_had(len(hand.thrown) + 1, shown.before.game, or_next_players=not hand.lying)
        return may_have and not by_computer(log.journal, hand.number)

    def _step(self, throw: Draft, places: range) -> None:
        place = throw.focus(places[0]) if len(places) > 1 else places[0]
        self._check(throw, place)
        stepped = throw.stepped(place, self._log.game)
        self.draft = stepped.pointed_at(place) if len(places) > 1 else stepped

    def _check(self, throw: Draft, place: int) -> None:
        """Only one kept die is corrected at a time, so that a refusal leaves nothing half done."""
        hand, most = self._log.hand, max(self._log.game.dice.count, len(throw.dice))
        if hand and throw.purpose is Purpose.KEPT_DIE:
            is_kept = len(hand.thrown) <= place < len(hand.dice)
            if not is_kept or not throw.edited <= {hand.dice[place].id}:
                raise IllegalMove(say("one kept die at a time: KEEP accepts it"))
        elif place >= most and throw.purpose is not Purpose.CORRECTION:
            raise IllegalMove(say("there is no die in place {place}", place=place + 1))

    def _correction(self, *, aside: bool) -> Draft:
        journal, hand = self._log.journal, self._log.hand
        if hand is None:
            raise IllegalMove(say("there is no throw to correct"))
        if by_computer(journal, hand.number):
            raise IllegalMove(say("that throw is the computer's: UNDO goes back to yours"))
        journal.require_unsealed(journal.step_start(hand.number))
        if not self._log.shown:
            raise IllegalMove(say("that throw was too long ago: UNDO back to it"))
        return Draft(Purpose.KEPT_DIE, hand.dice) if aside else Draft(Purpose.CORRECTION, hand.thrown)

    def _entry(self) -> Draft:
        game = self._log.game
        if game.over:
            raise IllegalMove(say("the game is over"))
        if not (count := max(expected_counts(game) if game.choosing else game.counts, default=0)):
            raise IllegalMove(wanted(game))
        return Draft(Purpose.ENTRY, unseen_dice([NO_DIE] * count))
