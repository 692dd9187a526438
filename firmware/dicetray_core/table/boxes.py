"""Which box of a scorecard BANK fills: the best one, unless a player has stepped to another."""

from collections.abc import Sequence

from dicetray_core.table.dice_buttons import DiceButtons
from dicetray_core.table.histories import Question
from dicetray_core.table.turn_log import TurnLog
from dicetray_scorer import Fill, Game
from dicetray_scorer.displays import Offer
from dicetray_scorer.odds import Advice
from dicetray_scorer.odds.advisors import ranked_offers

_BACK = ("1", "2")


class BoxChooser:
    def __init__(self, log: TurnLog, dice: DiceButtons) -> None:
        self._log, self._dice = log, dice
        self._ranked: tuple[Game, tuple[Offer, ...]] | None = None
        self._chosen: tuple[object, str] | None = None
        """A throw, and the box that was stepped to after it."""
        self._opened_in: Game | None = None
        self._followed: Advice | None = None

    @property
    def offers(self) -> tuple[Offer, ...]:
        """The best box, then the others that pay, then the rest. With no hint, an estimate ranks them."""
        game = self._log.game
        if self._ranked is None or self._ranked[0] is not game:
            self._rank(game, ranked_offers(game))
            self._followed = None
        assert self._ranked
        return self._ranked[1]

    def follow(self, game: Game, advice: Advice) -> None:
        """Rank the boxes as the hint does, so that BANK fills the box that it names."""
        if game is self._log.game and advice is not self._followed:
            self._followed = advice
            self._rank(game, [each.move for each in advice.options if isinstance(each.move, Fill)])

    def _rank(self, game: Game, moves: Sequence[Fill]) -> None:
        offers = {offer.move: offer for offer in game.offers}
        ranked = [offers[move] for move in moves]
        self._ranked = game, (*ranked[:1], *sorted(ranked[1:], key=lambda offer: not offer.points))

    @property
    def stepped_to(self) -> str | None:
        return self._chosen[1] if self._chosen and self._chosen[0] == self._throw else None

    @property
    def offer(self) -> Offer | None:
        chosen = (each for each in self.offers if each.box == self.stepped_to)
        return next(chosen, next(iter(self.offers), None))

    @property
    def is_open(self) -> bool:
        """Whether the die buttons step through the boxes. They do so unasked when no die can be chosen."""
        question = self._dice.question
        unasked = question is Question.WHOSE or (question is None and not self._log.game.counts)
        return bool(self.offers) and (unasked or self.was_opened)

    @property
    def was_opened(self) -> bool:
        return self._opened_in is self._log.game and self._dice.question in (None, Question.COUNT)

    def open(self) -> None:
        self._opened_in = self._log.game

    def close(self) -> None:
        """Give the die buttons back to the dice, and offer the best box again."""
        self._opened_in = self._chosen = None

    def step(self, button: str) -> None:
        assert self.offer
        at = self.offers.index(self.offer) + (-1 if button in _BACK else 1)
        self.step_to(self.offers[at % len(self.offers)].box)

    def step_to(self, box: str | None) -> None:
        self._chosen = (self._throw, box) if box else None

    @property
    def _throw(self) -> object:
        return self._log.hand and self._log.hand.thrown
