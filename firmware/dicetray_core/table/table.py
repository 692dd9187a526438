"""Sends each event to the turn flow, the menu or the teaching, and sees to all that depends on time."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace

from dicetray_core.coach.coaching import Coaching
from dicetray_core.games.journal import Journal, Source
from dicetray_core.games.opponents import Opponents
from dicetray_core.roles import Role
from dicetray_core.table import choices, intake, turn_buttons
from dicetray_core.table import events as e
from dicetray_core.table.adjuster import latest_adjustment, take_back_adjustment
from dicetray_core.table.counts import expected_counts
from dicetray_core.table.histories import Question
from dicetray_core.table.menu import Menu, game_page
from dicetray_core.table.notices import NoticeBoard
from dicetray_core.table.pacing import Pacing
from dicetray_core.table.tabletop import Tabletop
from dicetray_core.table.view import View, last_place_of, places_of, points_of, prompt_of
from dicetray_core.table.virtual_dice import VirtualDice
from dicetray_messages import message_of, say
from dicetray_scorer import GAMES, Game, IllegalMove, ScorerError
from dicetray_scorer.errors import unknown
from dicetray_scorer.moves import Adjustment, Faces
from dicetray_vision.sights import Rest, Rolling

DOUBLE_TAP_SECONDS = 0.8
LONGEST_ROLL_SECONDS = 10.0
MENU_SECONDS = 60.0


class Table(Tabletop):
    def __init__(
        self,
        journal: Journal,
        source: Source = Source.REAL,
        preferences: e.Preferences | None = None,
        previous: Journal | None = None,
        games: Callable[[], Mapping[str, type[Game]]] = lambda: GAMES,
    ) -> None:
        """`source` is what the camera sees: real dice, virtual ones, or `TYPED` if there is no camera.

        `games` gives those that the menu offers.
        """
        super().__init__(journal, source, preferences, previous, games)
        self.opponents = Opponents()
        self._pacing = Pacing()
        self._virtual_dice = VirtualDice()
        self._board = NoticeBoard()
        self._coaching: Coaching | None = None
        self._banked_at = -math.inf

    @property
    def expected(self) -> tuple[frozenset[int], Faces | None]:
        """How many dice may land next, and the faces that may be kept, as `Watcher.expect` takes them."""
        if self.turns.question or self.turns.computer_plays:
            return frozenset(), None
        counts, hand = expected_counts(self.game), self.turns.log.hand
        if hand and self.game.in_turn and self.game.dice.count > 1:
            return counts, hand.keepable
        # Nobody sets a lone die aside, as in Pig or a roll-off.
        return counts, () if counts == {1} else None

    def offer_games(self) -> None:
        """Open the menu at the choice of game. A throw closes it and plays the game that is on the table."""
        if not self.preferences.kiosk:
            self.menu = Menu(game_page(self.games(), self.game))

    def handle(self, event: e.Event) -> list[e.Effect]:
        """An event that is not legal changes nothing, and gives a "refused" notice with the reason."""
        if self.now == -math.inf:
            self.changed_at = event.t
        self.now = max(self.now, event.t)
        if isinstance(event, e.PlayersEvent) or (isinstance(event, Rest) and event.landed):
            self.changed_at = self.now
            self._pacing.release(self.now)
            self._board.clear()
        try:
            self._dispatch(event)
        except ScorerError as error:
            self.tell("refused", message_of(error))
        if self.preferences.hints and self._coaching and self._coaching.advice:
            self.turns.boxes.follow(self._coaching.game, self._coaching.advice)
        self.presses.pass_turn_to(self.game.to_play)
        self.effects += self._virtual_dice.follow(self.turns, rolling=self.rolling)
        barred = (e.Learn, e.Confirm) if self.preferences.kiosk else ()
        effects = [each for each in self.effects if not isinstance(each, barred)]
        self.effects.clear()
        for notice in (each for each in effects if isinstance(each, e.Notice)):
            self._board.post(notice, self.now)
            self.won_at = self.now if notice.event == "win" else self.won_at
        return effects

    def view(self) -> View:
        turns = self.turns
        mode = self.teaching or self.menu
        return View(
            game=self.game,
            places=self.teaching.places() if self.teaching else () if self.menu else places_of(turns),
            points=points_of(turns),
            question=turns.question,
            last_place=last_place_of(turns),
            offers=turns.boxes.offers,
            offer=turns.boxes.offer,
            choosing_box=turns.boxes.is_open,
            die_buttons=self.preferences.die_buttons,
            language=self.preferences.language,
            waiting=len(turns.throws_waiting),
            prompt=mode.prompt() if mode else prompt_of(turns),
            message=self._board.message,
            troubles=dict(self.troubles),
            played_at=self._board.played_at,
            changed_at=max(self.changed_at, 0.0),
            message_at=self._board.message_at,
            next_player=turns.next_player,
            adjustment=latest_adjustment(turns),
            asked=turns.log.asked.dice if turns.log.asked and turns.question is Question.WHICH else (),
            coaching=self._coaching if self.preferences.hints else None,
        )

    def _dispatch(self, event: e.Event) -> None:
        match event:
            case e.Press():
                self._press(event)
            case Rolling():
                self.presses.begin(self.now)
            case Rest():
                self._rest(event)
            case e.Typed(move=move, by_hand=by_hand):
                if isinstance(move, Adjustment):
                    self.adjust(move)
                else:
                    self.presses.catch_up(self.turns)
                    intake.play_typed(self.turns, move, by_hand=by_hand)
                self.menu, self._banked_at = None, -math.inf
            case e.UndoAdjustment():
                self.presses.require_no_toss()
                take_back_adjustment(self.turns)
                self.menu = None
            case e.Choose() | e.Correct() if self.menu or self.teaching:
                raise IllegalMove(say("answer the question first"))
            case e.Choose(place=place):
                self.presses.require_no_toss()
                turn_buttons.choose(self.turns, place)
            case e.Correct():
                turn_buttons.correct(self.turns, event)
            case e.Photographed():
                if self.teaching:
                    raise IllegalMove(say("finish teaching first"))
                self.presses.catch_up(self.turns)
                intake.see_photo(self.turns, event)
                self.menu = None
            case e.Found(dice=dice) if not (self.teaching or self.game.over):
                intake.see_found(self.turns, dice)
            case e.CameraChanged(source=source):
                self.stop_teaching()
                self.presses.give_up(self.now, self.turns)
                self.turns.source = source
            case e.Start(game=game):
                self.switch(Journal(game))
            case e.Rematch():
                self.rematch()
            case e.Resume(journal=journal) | e.Reloaded(journal=journal):
                self.switch(journal)
            case e.Toss():
                self._toss()
            case e.Pick(labels=labels):
                choices.pick(self, labels)
            case e.Pause(seconds=seconds):
                self._pacing.pause_from(self.now + seconds)
            case e.Tick():
                self._tick()
            case e.Coached(coaching=coaching):
                self._take_coaching(coaching)
            case e.Trouble(part=part, text=text) if text != self.troubles.get(part, ""):
                self.troubles.pop(part, None)
                if text:
                    self.troubles[part] = text
                    self.tell("warning", text, part=part)
            case e.Said(text=text, warning=warning, about=about):
                self.tell("warning" if warning else "message", text, **({"about": about} if about else {}))
            case e.Shown(count=count) if self.teaching:
                if not count:
                    self.tell("message", say("no dice seen"))
                self.teach(self.teaching.shown(count))

    def _press(self, press: e.Press) -> None:
        if press.button not in e.BUTTONS:
            raise IllegalMove(unknown("button", press.button, e.BUTTONS))
        banked_at, self._banked_at = self._banked_at, press.t if press.button == "bank" else -math.inf
        if press.button == "bank" and not press.held and press.t - banked_at < DOUBLE_TAP_SECONDS:
            self.tell("ignored", say("two quick taps on BANK count as one"))
        elif self.teaching:
            self.teach(self.teaching.press(press.button))
        elif self.menu:
            choices.press(self, self.menu, press.button)
        elif press.button == "undo" and press.held:
            self.require_owner()
            self.menu = choices.main_menu(self)
        elif press.button == "keep" and self.game.over and not self.turns.question:
            self._after_the_game()
        else:
            self.presses.press(press, self.turns)

    def _take_coaching(self, coaching: Coaching) -> None:
        """Keep the first advice on a throw, or the box on offer could change just before a press of BANK."""
        if self._coaching and self._coaching.game is coaching.game and self._coaching.advice:
            coaching = replace(coaching, advice=self._coaching.advice)
        self._coaching = coaching

    def _rest(self, rest: Rest) -> None:
        if rest.landed and not self.presses.overtaken:
            self.menu = None
        self.presses.rest(rest, None if self.teaching else self.turns)

    def _tick(self) -> None:
        idle = self.now - self.changed_at
        patience = 0 if "camera" in self.troubles else LONGEST_ROLL_SECONDS
        if self.presses.rolling_since is not None and self.now - self.presses.rolling_since >= patience:
            self.presses.give_up(self.now, None if self.teaching else self.turns)
            self._virtual_dice.leave(self.turns)  # Tossed dice stay, since a slow machine may yet read them.
        self._board.age(self.now)
        if idle > MENU_SECONDS:
            self.menu = None
        begun = self.journal.entries or self.turns.question
        if self.preferences.kiosk and begun and idle > 60 * self.preferences.idle_minutes:
            self.switch(Journal(self.journal.afresh()))
        if not (self.menu or self.teaching or self.rolling):
            self._pacing.play_if_due(self.turns, self.opponents, self.now, self.changed_at)

    def _after_the_game(self) -> None:
        if self.role is Role.OWNER:
            self.menu = choices.main_menu(self)
        elif self.has_just_ended:
            self.tell("ignored", say("the game has only just ended"))
        else:
            self.rematch()

    def _toss(self) -> None:
        if self.source is not Source.VIRTUAL:
            raise IllegalMove(say("only the virtual tray throws by itself"))
        if self.rolling:
            raise IllegalMove(say("the dice are still rolling"))
        intake.toss(self.turns)
        self.menu = None
        self.presses.toss(self.now, self.game.to_play)
