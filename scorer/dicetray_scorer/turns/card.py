"""A turn whose hand fills one box of a scorecard."""

from dataclasses import dataclass, replace
from typing import Self

from dicetray_messages import Message, say, uncapital
from dicetray_scorer.dice import check_count
from dicetray_scorer.displays import Offer
from dicetray_scorer.errors import listed, unknown
from dicetray_scorer.game import Game
from dicetray_scorer.moves import Bank, Choice, Faces, Fill, Keep, Throw
from dicetray_scorer.outcome import Cue, Effect, Score
from dicetray_scorer.rules import Rules
from dicetray_scorer.turns.hands import HandTurn

BOX = "box "
"""It begins the name of each of a game's `figures` that is a filled box."""


@dataclass(frozen=True)
class CardTurn(HandTurn):
    _choose_first = say("keep or score a box before throwing again")
    _no_throw_left = say("no throw is left: score a box")
    _kept_already = say("the dice are kept already: throw or score a box")

    filled: tuple[tuple[str, int], ...] = ()
    saved: int = 0
    """Throws that earlier turns did not use."""
    chosen: Offer | None = None

    @classmethod
    def opening(cls, game: Game) -> Self:
        side = game.queue[0]
        filled = tuple(filled_boxes(game, side).items())
        return cls(game.rules, round=len(filled) + 1, filled=filled, saved=game.figure("saved", side))

    @classmethod
    def worth(cls, faces: Faces, rules: Rules) -> Score:
        """The best-paid box of an empty card, with no extra for any one throw or round."""
        check_count(faces, [rules.handful.count])
        best = max(rules.offers(faces, {}), key=lambda offer: offer.points)
        return Score(best.points, uncapital(best.title))

    @property
    def spare(self) -> int:
        return super().spare + self.saved

    @property
    def offers(self) -> tuple[Offer, ...]:
        return self.rules.offers(self.hand, dict(self.filled), self._occasion) if self.hand else ()

    def play(self, move: Throw | Choice) -> Self:
        """A keep may be made again, and may be of all the dice."""
        if isinstance(move, Keep) and self.hand and self.spare:
            turn = replace(self, kept=None)
            if sorted(move.faces) == sorted(self.hand):
                return replace(turn, kept=tuple(move.faces))
            return HandTurn.play(turn, move)
        return super().play(move)

    def _judged(self) -> Self:
        best = max(self.offers, key=lambda offer: offer.points)
        if winning := self.rules.winning_line(self.hand, self._occasion):
            return self.ending(Score(0, winning.title, Cue.VENUS), effect=Effect.WINS_GAME)
        return replace(self, score=Score(best.points, uncapital(best.title)), points=best.points)

    def _endings(self) -> dict[Choice, Self]:
        return {offer.move: replace(self, chosen=offer).ending(offer.score) for offer in self.offers}

    def _refusal(self, move: Choice) -> Message:
        names = [box.name for box in self.rules.boxes]
        if isinstance(move, Bank):
            if self.hand:
                return say("nothing is banked in {game}: score a box", game=self.rules.game_name)
            return say("nothing is banked in {game}: throw first", game=self.rules.game_name)
        if not isinstance(move, Fill):
            return super()._refusal(move)
        if move.box not in names or move != Fill(move.box):
            return unknown("box", move.box, names)
        if not self.hand:
            return say("there is nothing to score: throw first")
        if move.box in dict(self.filled):
            return say("{box} is filled already", box=move.box)
        allowed = {offer.box for offer in self.offers}
        return say("this joker must go in {boxes}", boxes=listed(sorted(allowed, key=names.index), "or"))


def filled_boxes(game: Game, side: str) -> dict[str, int]:
    figures = ((what, points) for what, seat, points in game.figures if seat == side)
    return {what.removeprefix(BOX): points for what, points in figures if what.startswith(BOX)}
