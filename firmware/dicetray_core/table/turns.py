"""The turn in play: its log, what is being marked or edited, and what must wait. It knows no time."""

from dataclasses import replace

from dicetray_core.games.journal import Journal, Source
from dicetray_core.games.opponents import strength_of
from dicetray_core.table.announcer import Announcer
from dicetray_core.table.boxes import BoxChooser
from dicetray_core.table.counts import may_be_next_players
from dicetray_core.table.dice_buttons import DiceButtons
from dicetray_core.table.draft import Purpose
from dicetray_core.table.events import Effect
from dicetray_core.table.happenings import Happening, Landing
from dicetray_core.table.histories import Question
from dicetray_core.table.turn_log import TurnLog
from dicetray_messages import say
from dicetray_scorer import Bank, Game, IllegalMove, Move, Pass
from dicetray_scorer.moves import Faces


class Turns:
    def __init__(self, journal: Journal, effects: list[Effect], source: Source) -> None:
        self.announcer = Announcer(effects)
        self.log = TurnLog(journal, self.announcer)
        self.dice = DiceButtons(self.log)
        self.boxes = BoxChooser(self.log, self.dice)
        self.source = source
        self._held: list[Happening] = []
        """Happenings that are held back while a player sets faces, so that the dice on show stay put."""
        self.photographed: object = None
        """What the last photo showed, to tell if it is sent again."""

    @property
    def game(self) -> Game:
        return self.log.game

    @property
    def question(self) -> Question | None:
        return self.dice.question

    @property
    def is_blocked(self) -> bool:
        return self.log.is_blocked or self.is_editing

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
        if self.question is not Question.WHOSE:
            return None
        if not self.game.allows(ending := self.ending_for_next_player()):
            return None
        player = self.game.play(ending).to_play
        return None if strength_of(player) or player == self.game.to_play else player

    @property
    def marked(self) -> Faces:
        selection = self.dice.selection
        return selection.faces if selection and self.game.choosing else ()

    def seal(self) -> None:
        self.close_draft()
        self.log.seal()

    def add(self, happening: Happening) -> None:
        is_in_line = self.is_blocked or self.computer_plays
        if isinstance(happening, Landing):
            happening = replace(
                happening, unseen=is_in_line, marks=None if is_in_line else self.players_marks
            )
        if not self.is_editing:
            self.log.add(happening)
            return
        self._held.append(happening)
        if isinstance(happening, Landing) and happening.dice:
            self.announcer.tell("waiting", dice=len(happening.dice))

    @property
    def players_marks(self) -> Faces | None:
        selection = self.dice.selection
        return selection.faces if selection and selection.by_player and self.game.choosing else None

    @property
    def is_editing(self) -> bool:
        return self.dice.draft is not None and self.dice.draft.purpose is not Purpose.ENTRY

    def close_draft(self) -> None:
        held, self._held, self.dice.draft = self._held, [], None
        for happening in held:
            self.log.add(happening)

    def drop_throw(self, *, unless_scored: bool = False) -> None:
        """Drop the throw in question or a half-entered one, so that a move meets the game that is on show."""
        if self.log.asked:
            self.log.drop(unless_scored=unless_scored)
        self.close_draft()

    def ending(self) -> Move:
        offer = self.boxes.offer
        return offer.move if offer else Bank()

    def ending_for_next_player(self) -> Move:
        """The move that ends the turn for the next player's throw.

        It is a pass if banking is not allowed, or if the question is about throws that went unscored.
        """
        game = self.game
        is_unscored = self.question is Question.WHOSE and not may_be_next_players(game.dice.count, game)
        return Pass() if is_unscored or not game.allows(self.ending()) else self.ending()

    def require_person(self) -> None:
        if self.computer_plays:
            raise IllegalMove(say("wait: {player} is playing", player=self.game.to_play))

    def require_free(self) -> None:
        self.require_person()
        if self.is_blocked:
            raise IllegalMove(say("answer the question first, or UNDO it"))
        if self.game.over:
            raise IllegalMove(say("the game is over"))
