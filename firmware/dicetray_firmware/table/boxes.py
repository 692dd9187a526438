"""Which box of a scorecard BANK fills: the best one, unless a player has stepped to another."""

from collections.abc import Sequence

from dicetray_firmware.journal import Entry
from dicetray_firmware.table.editor import JournalEditor
from dicetray_firmware.table.pending import Stage
from dicetray_firmware.table.throw_queue import ThrowQueue
from dicetray_scorer import Fill, Game
from dicetray_scorer.displays import Offer
from dicetray_scorer.odds import Advice
from dicetray_scorer.odds.advisors import ranked_offers

_BACK = ("1", "2")


class BoxChooser:
    def __init__(self, editor: JournalEditor, queue: ThrowQueue) -> None:
        self._editor, self._queue = editor, queue
        self._ranked: tuple[Game, tuple[Offer, ...]] | None = None
        self._chosen: tuple[Entry | None, str] | None = None
        """A throw, and the box that was stepped to after it."""
        self._opened_in: Game | None = None

    @property
    def offers(self) -> tuple[Offer, ...]:
        """The best, then others that pay. With no hint, an estimate that needs no solver ranks them."""
        game = self._editor.game
        if self._ranked is None or self._ranked[0] is not game:
            self._rank(game, ranked_offers(game))
        assert self._ranked
        return self._ranked[1]

    def follow(self, game: Game, advice: Advice) -> None:
        """Rank them as the hint does, so that BANK fills the box that it names."""
        if game is self._editor.game:
            self._rank(game, [each.move for each in advice.options if isinstance(each.move, Fill)])

    def _rank(self, game: Game, moves: Sequence[Fill]) -> None:
        offers = {offer.move: offer for offer in game.offers}
        ranked = [offers[move] for move in moves]
        self._ranked = game, (*ranked[:1], *sorted(ranked[1:], key=lambda offer: not offer.points))

    @property
    def stepped_to(self) -> str | None:
        return self._chosen[1] if self._chosen and self._chosen[0] is self._editor.shown_entry() else None

    @property
    def offer(self) -> Offer | None:
        chosen = (each for each in self.offers if each.box == self.stepped_to)
        return next(chosen, next(iter(self.offers), None))

    @property
    def is_open(self) -> bool:
        """The die buttons step through the boxes. They do so unasked whenever they have no dice to choose."""
        stage = self._queue.stage
        unasked = stage is Stage.WHOSE or (stage is None and not self._editor.game.counts)
        return bool(self.offers) and (unasked or self.was_opened)

    @property
    def was_opened(self) -> bool:
        return self._opened_in is self._editor.game and self._queue.stage in (None, Stage.MISCOUNTED)

    def open(self) -> None:
        self._opened_in = self._editor.game

    def close(self) -> None:
        """Back to the dice, and to the best box."""
        self._opened_in = self._chosen = None

    def step(self, button: str) -> None:
        assert self.offer
        at = self.offers.index(self.offer) + (-1 if button in _BACK else 1)
        self.step_to(self.offers[at % len(self.offers)].box)

    def step_to(self, box: str | None) -> None:
        self._chosen = (self._editor.shown_entry(), box) if box else None
