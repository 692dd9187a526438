"""Sends each event to the turn flow, the menu or the teaching, and sees to all that depends on time."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace

from dicetray_core.coach.coaching import Coaching
from dicetray_core.games.journal import Journal, Source
from dicetray_core.games.opponents import Opponents, by_computer
from dicetray_core.roles import LOCKED, Role
from dicetray_core.table import events as e
from dicetray_core.table.adjuster import adjust, is_same_turn, latest_adjustment, take_back_adjustment
from dicetray_core.table.counts import expected_counts
from dicetray_core.table.histories import Question
from dicetray_core.table.menu import (
    Action,
    Choice,
    Menu,
    Prefer,
    Presets,
    as_defined_now,
    game_page,
    main_page,
)
from dicetray_core.table.notices import NoticeBoard
from dicetray_core.table.press_buffer import PressBuffer
from dicetray_core.table.teaching import Teaching
from dicetray_core.table.turns import Tentative, Turns
from dicetray_core.table.view import View, last_place_of, places_of, points_of, prompt_of
from dicetray_scorer import GAMES, Change, Game, IllegalMove, Join, Leave, Rename, ScorerError
from dicetray_scorer.errors import unknown
from dicetray_scorer.messages import message_of, say
from dicetray_scorer.moves import Adjustment
from dicetray_vision.sights import Rest, Rolling

DOUBLE_TAP_SECONDS = 0.8
LONGEST_ROLL_SECONDS = 10.0
MENU_SECONDS = 60.0
WIN_SECONDS = 2.0
"""A press that comes sooner after a win was meant for the game, and must not begin the next one."""
COMPUTER_SECONDS = {"first": 2.5, "next": 1.3, "hurried": 0.3}
"""The computer's pause before a move. The first is long enough to correct the throw before its turn."""


class Table:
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
        self._games = games
        self.presets: Callable[[], Presets] = dict
        """Gives the presets that the menu offers."""
        self._preferences = e.Preferences()
        self.opponents = Opponents()
        self._coaching: Coaching | None = None
        self._computer_at = -math.inf
        self.previous = previous
        """The game that the menu swaps back to."""
        self._effects: list[e.Effect] = []
        self._turns = Turns(journal, self._effects, source)
        self._menu: Menu | None = None
        self._teaching: Teaching | None = None
        self.troubles: dict[str, str] = {}
        self._laid: e.LayDice | None = None
        self._board = NoticeBoard()
        self._presses = PressBuffer()
        self.now = self._changed_at = self._banked_at = self._won_at = -math.inf
        self.preferences = preferences or self._preferences

    @property
    def preferences(self) -> e.Preferences:
        return self._preferences

    @preferences.setter
    def preferences(self, new: e.Preferences) -> None:
        """Locking the tray closes the menu, stops teaching, and forbids undoing what has been played."""
        old, self._preferences = self._preferences, new
        if new.kiosk and not old.kiosk:
            self._menu = None
            self._stop_teaching()
            self._turns.seal()
        elif not new.kiosk:
            self.journal.sealed = 0

    @property
    def role(self) -> Role:
        """The role of whoever is at the buttons, or at a paired device."""
        return Role.PLAYER if self.preferences.kiosk else Role.OWNER

    @property
    def journal(self) -> Journal:
        return self._turns.log.journal

    @property
    def game(self) -> Game:
        return self._turns.game

    @property
    def source(self) -> Source:
        return self._turns.source

    @property
    def can_redo(self) -> bool:
        return self._turns.log.can_redo

    @property
    def rolling(self) -> bool:
        return self._presses.rolling_since is not None

    @property
    def has_just_ended(self) -> bool:
        return self.now - self._won_at < WIN_SECONDS

    @property
    def teaching(self) -> bool:
        return self._teaching is not None

    @property
    def expected_counts(self) -> frozenset[int]:
        """How many dice may land next; empty when the table cannot tell."""
        return (
            frozenset() if self._turns.question or self._turns.computer_plays else expected_counts(self.game)
        )

    @property
    def tentative(self) -> Tentative | None:
        """What has been chosen, but is no move yet."""
        return self._turns.tentative

    def restore(self, tentative: Tentative) -> None:
        self._turns.restore(tentative)

    def offer_games(self) -> None:
        """Open the menu at the choice of game. A throw closes it and plays the game that is on the table."""
        if not self.preferences.kiosk:
            self._menu = Menu(game_page(self._games(), self.game))

    def handle(self, event: e.Event) -> list[e.Effect]:
        """An event that is not legal changes nothing, and gives a "refused" notice with the reason."""
        if self.now == -math.inf:
            self._changed_at = event.t
        self.now = max(self.now, event.t)
        if isinstance(event, e.PlayersEvent) or (isinstance(event, Rest) and event.landed):
            self._changed_at, self._computer_at = self.now, min(self._computer_at, self.now)
            self._board.clear()
        try:
            self._dispatch(event)
        except ScorerError as error:
            self._tell("refused", message_of(error))
        if self.preferences.hints and self._coaching and self._coaching.advice:
            self._turns.boxes.follow(self._coaching.game, self._coaching.advice)
        self._presses.pass_turn_to(self.game.to_play)
        self._lay_virtual_dice()
        effects = [
            each for each in self._effects if not (self.preferences.kiosk and isinstance(each, e.Learn))
        ]
        self._effects.clear()
        for notice in (each for each in effects if isinstance(each, e.Notice)):
            self._board.post(notice, self.now)
            self._won_at = self.now if notice.event == "win" else self._won_at
        return effects

    def view(self) -> View:
        turns = self._turns
        mode = self._teaching or self._menu
        return View(
            game=self.game,
            places=self._teaching.places() if self._teaching else () if self._menu else places_of(turns),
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
            changed_at=max(self._changed_at, 0.0),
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
                self._presses.begin(self.now)
            case Rest():
                self._rest(event)
            case e.Typed(move=move, by_hand=by_hand):
                if isinstance(move, Adjustment):
                    self._adjust(move)
                else:
                    self._presses.catch_up(self._turns)
                    self._turns.play(move, by_hand=by_hand)
                self._menu, self._banked_at = None, -math.inf
            case e.UndoAdjustment():
                self._presses.require_no_toss()
                take_back_adjustment(self._turns)
                self._menu = None
            case e.Choose() | e.Correct() if self._menu or self._teaching:
                raise IllegalMove(say("answer the tray's question first"))
            case e.Choose(place=place):
                self._presses.require_no_toss()
                self._turns.choose(place)
            case e.Correct():
                self._turns.correct(event)
            case e.Photographed():
                if self._teaching:
                    raise IllegalMove(say("finish teaching first"))
                self._presses.catch_up(self._turns)
                self._turns.see_photo(event)
                self._menu = None
            case e.Found(dice=dice) if not (self._teaching or self.game.over):
                self._turns.see_found(dice)
            case e.CameraChanged(source=source):
                self._stop_teaching()
                self._presses.give_up(self.now, self._turns)
                self._turns.source = source
            case e.Start(game=game):
                self._switch(Journal(game))
            case e.Rematch():
                self._rematch()
            case e.Resume(journal=journal) | e.Reloaded(journal=journal):
                self._switch(journal)
            case e.Toss():
                self._toss()
            case e.Pick(labels=labels):
                self._pick(labels)
            case e.Pause(seconds=seconds):
                self._computer_at = self.now + seconds
            case e.Tick():
                self._tick()
                self._let_computer_play()
            case e.Coached(coaching=coaching):
                self._take_coaching(coaching)
            case e.Trouble(part=part, text=text) if text != self.troubles.get(part, ""):
                self.troubles.pop(part, None)
                if text:
                    self.troubles[part] = text
                    self._effects.append(e.Notice("warning", {"part": part, "text": text}))
            case e.Said(text=text, warning=warning, about=about):
                self._tell("warning" if warning else "message", text, **({"about": about} if about else {}))
            case e.Shown(count=count) if self._teaching:
                if not count:
                    self._tell("message", say("no dice seen"))
                self._teach(self._teaching.shown(count))

    def _press(self, press: e.Press) -> None:
        if press.button not in e.BUTTONS:
            raise IllegalMove(unknown("button", press.button, e.BUTTONS))
        banked_at, self._banked_at = self._banked_at, press.t if press.button == "bank" else -math.inf
        if press.button == "bank" and not press.held and press.t - banked_at < DOUBLE_TAP_SECONDS:
            self._tell("ignored", say("two quick taps on BANK count as one"))
        elif self._teaching:
            self._teach(self._teaching.press(press.button))
        elif self._menu:
            menu = self._menu
            choice = menu.press(press.button)
            self._menu = None if menu.closed else menu
            if choice is not None:
                self._choose(choice)
        elif press.button == "undo" and press.held:
            self._require_owner()
            self._menu = self._main_menu()
        elif press.button == "keep" and self.game.over and not self._turns.question:
            self._after_the_game()
        else:
            self._presses.press(press, self._turns)

    def _take_coaching(self, coaching: Coaching) -> None:
        """Keep the first advice on a throw, or the box on offer could change just before a press of BANK."""
        if self._coaching and self._coaching.game is coaching.game and self._coaching.advice:
            coaching = replace(coaching, advice=self._coaching.advice)
        self._coaching = coaching

    def _require_owner(self) -> None:
        """Guard what only the owner may do, but a player's command can ask for, such as opening the menu."""
        if self.role is not Role.OWNER:
            raise IllegalMove(LOCKED)

    def _adjust(self, move: Adjustment) -> None:
        self._require_owner()
        before = self.game
        adjust(self._turns, move)
        if isinstance(move, Rename) and is_same_turn(move, before, self.game):
            self._presses.keep_for(self.game.to_play)

    def _rest(self, rest: Rest) -> None:
        if rest.landed and not self._presses.overtaken:
            self._menu = None
        self._presses.rest(rest, None if self._teaching else self._turns)

    def _tick(self) -> None:
        idle = self.now - self._changed_at
        patience = 0 if "camera" in self.troubles else LONGEST_ROLL_SECONDS
        if self._presses.rolling_since is not None and self.now - self._presses.rolling_since >= patience:
            self._presses.give_up(self.now, None if self._teaching else self._turns)
            self._laid = self._dice_to_lay()  # Tossed dice stay, since a slow machine may yet read them.
        self._board.age(self.now)
        if idle > MENU_SECONDS:
            self._menu = None
        begun = self.journal.entries or self._turns.question
        if self.preferences.kiosk and begun and idle > 60 * self.preferences.idle_minutes:
            self._switch(Journal(self.journal.afresh()))

    def _let_computer_play(self) -> None:
        turns = self._turns
        if not turns.computer_plays or self._menu or self._teaching or self.rolling:
            return
        awaited = sum(len(each.dice) for each in turns.throws_waiting) >= self.game.dice.count
        pause = COMPUTER_SECONDS["hurried" if awaited else "next" if self.game.in_turn else "first"]
        if self.now - max(self._changed_at, self._computer_at) >= pause:
            self._computer_at = self.now
            if self.journal.can_redo and by_computer(self.journal, self.journal.played):
                turns.redo()
            else:
                turns.log.play(self.opponents.play(self.journal))

    def _lay_virtual_dice(self) -> None:
        if self.source is not Source.VIRTUAL or self.rolling or self._turns.question:
            self._laid = None
        elif (wanted := self._dice_to_lay()) != self._laid:
            self._laid = wanted
            self._effects.append(wanted)

    def _dice_to_lay(self) -> e.LayDice:
        hand = self._turns.log.hand
        return (
            e.LayDice(hand.thrown, hand.aside)
            if hand and len(hand.dice) <= e.MOST_VIRTUAL_DICE
            else e.LayDice((), ())
        )

    def _toss(self) -> None:
        if self.source is not Source.VIRTUAL:
            raise IllegalMove(say("only the virtual tray throws by itself"))
        if self.rolling:
            raise IllegalMove(say("the dice are still rolling"))
        self._turns.toss()
        self._menu = None
        self._presses.toss(self.now, self.game.to_play)

    def _after_the_game(self) -> None:
        if self.role is Role.OWNER:
            self._menu = self._main_menu()
        elif self.has_just_ended:
            self._tell("ignored", say("the game has only just ended"))
        else:
            self._rematch()

    def _rematch(self) -> None:
        """A kiosk keeps to the game that its owner locked, even if that game's file is edited."""
        if not self.game.over:
            raise IllegalMove(say("the game is not over"))
        kind, rules = as_defined_now(self.game, self._games())
        again = self.journal.afresh() if self.preferences.kiosk else kind.start(self.game.players, rules)
        self._switch(Journal(again))

    def _main_menu(self) -> Menu:
        page = main_page(
            self.game,
            self.preferences,
            self._games,
            redo=self.can_redo,
            last_game=self.previous is not None,
            camera=self.source is Source.REAL and "camera" not in self.troubles,
            presets=self.presets(),
        )
        return Menu(page)

    def _pick(self, labels: tuple[str, ...]) -> None:
        menu, self._menu = self._main_menu(), None
        if (choice := menu.pick(labels)) is not None:
            self._choose(choice)
        self._menu = None  # Choosing Redo opens the menu again.

    def _choose(self, choice: Choice) -> None:
        match choice:
            case Game():
                self._switch(Journal(choice))
            case Join() | Leave() | Change():
                self._adjust(choice)
            case Prefer(name, value):
                self.preferences = replace(self.preferences, **{name: value})
                self._effects.append(self.preferences)
            case e.Teach() | e.Calibrate():
                self._effects.append(choice)
            case Action.REDO:
                self._turns.redo()
                if self.can_redo:
                    self._menu = self._main_menu()
            case Action.LAST_GAME if self.previous:
                self._switch(self.previous)
            case Action.REPORT:
                self._effects.append(e.Report(self.journal.record().text()))
            case Action.TEACH:
                self._teaching = Teaching(self.game.dice)

    def _switch(self, journal: Journal) -> None:
        if self.journal.entries or journal is self.previous:
            self.previous = self.journal
        self._stop_teaching()
        self._turns, journal.sealed = Turns(journal, self._effects, self.source), 0
        if self.preferences.kiosk:
            self._turns.seal()
        self._menu, self._changed_at = None, self.now
        self._presses.abandon()
        self._effects.append(e.Notice("start", journal.game.summary()))

    def _teach(self, steps: list[e.Teach]) -> None:
        self._effects += steps
        if self._teaching and self._teaching.done:
            self._teaching = None

    def _stop_teaching(self) -> None:
        if self._teaching:
            self._teach(self._teaching.press("undo"))

    def _tell(self, event: str, text: str, **details: str) -> None:
        self._effects.append(e.Notice(event, {"text": text, **details}))
