"""Scorecard games: each turn's hand fills one box, until the cards are full."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from dicetray_scorer.dice import NUMBER_WORDS, check_count
from dicetray_scorer.displays import CardRow, Offer
from dicetray_scorer.engines.card_rules import Box, CardRules
from dicetray_scorer.engines.keeping import KeepingGame
from dicetray_scorer.engines.turns import TurnGame, explain_start
from dicetray_scorer.errors import IllegalMove, listed, unknown
from dicetray_scorer.moves import Faces, Move
from dicetray_scorer.outcome import Cue, Score
from dicetray_scorer.seats import Renaming

__all__ = ["Box", "CardRow", "CardRules", "Offer", "Scorecard"]

_JOKERS = {
    "forced": "They are a joker, and go in their face's upper box if that is empty, or else in a lower box, "
    "which pays in full, or else as 0 in an upper box.",
    "free": "They may go in any empty box, and if their face's upper box is filled, lower boxes pay in full.",
    "none": "",
}


class Mark(NamedTuple):
    seat: str
    box: str
    points: int
    extra_bonus: int


@dataclass(frozen=True, kw_only=True)
class Scorecard(KeepingGame, TurnGame):
    """`queue` holds the seats that have an empty box."""

    has_choices = True
    bank_word = "Score"
    _ending_verb = "score a box"

    rules: CardRules
    marks: tuple[Mark, ...] = ()

    @classmethod
    def explain(cls, rules: CardRules) -> str:
        turn = f"Throw up to {NUMBER_WORDS[rules.throws]} times, keeping any dice in between, and"
        boxes = (f"{each.title} ({each.pattern.text}), {each.points.in_words}" for each in rules.combinations)
        paragraphs = [
            f"{cls.dice.in_words} and a scorecard, for players or teams. "
            f"{explain_start(rules.roll_off)} {cls.about}",
            f"{turn if rules.throws > 1 else 'Throw once, and'} then fill one empty box. "
            "Dice that do not fit it score 0.",
            f"The boxes: {'; '.join(boxes)}.",
        ]
        if rules.bonus:
            uppers = listed(each.title for each in rules.combinations if each.table == "upper")
            paragraphs.append(f"Making {rules.bonus_at} in {uppers} earns {rules.bonus} more.")
        if rules.joker_box and (rules.extra_bonus or rules.joker != "none"):
            paragraphs.append(
                f"Once {rules.joker_box.replace('_', ' ')} is filled, dice that are all alike earn "
                f"{rules.extra_bonus} more, unless it holds 0. {_JOKERS[rules.joker]}"
            )
        return "\n".join(map(str.strip, [*paragraphs, "When the cards are full, the top total wins."]))

    def filled(self, seat: str) -> dict[str, int]:
        return {mark.box: mark.points for mark in self.marks if mark.seat == seat}

    @property
    def counts(self) -> tuple[int, ...]:
        return (1,) if self.rolling_off else super().counts

    @property
    def turn_points(self) -> int:
        return max((offer.points for offer in self.offers), default=0)

    @property
    def status(self) -> dict[str, int]:
        if self.over or self.rolling_off:
            return {}
        return {"round": len(self.filled(self.queue[0])) + 1}

    @property
    def offers(self) -> tuple[Offer, ...]:
        return self.rules.offers(self.hand, self.filled(self.queue[0])) if self.hand else ()

    @property
    def bank_move(self) -> Move | None:
        return self.offers[0].move if self.hand else None

    @property
    def card(self) -> tuple[CardRow, ...]:
        rules, cards = self.rules, {seat: self.filled(seat) for seat in self.scores}
        offered = {offer.box: offer.points for offer in self.offers}

        def boxes(*, upper: bool) -> list[CardRow]:
            return [
                CardRow(
                    box.name,
                    box.title,
                    box.short,
                    {seat: card.get(box.name) for seat, card in cards.items()},
                    offered.get(box.name),
                )
                for box in rules.boxes
                if box.upper == upper
            ]

        rows = boxes(upper=True)
        if rules.bonus:
            sums = {seat: rules.upper_sum(card) for seat, card in cards.items()}
            bonuses = {seat: rules.upper_bonus(card) for seat, card in cards.items()}
            rows.append(CardRow("upper sum", "Sum", "Sum", sums, is_box=False))
            rows.append(CardRow("bonus", f"Bonus at {rules.bonus_at}", "Bonus", bonuses, is_box=False))
        rows += boxes(upper=False)
        if rules.extra_bonus:
            extras = {
                seat: sum(mark.extra_bonus for mark in self.marks if mark.seat == seat) for seat in cards
            }
            rows.append(CardRow("extra_bonus", "Extra bonus", "Extra", extras, is_box=False))
        return tuple(rows)

    @classmethod
    def _score(cls, faces: Faces, rules: CardRules) -> Score:
        """The best-paid box of an empty card."""
        check_count(faces, [cls.dice.count])
        box = max(rules.boxes, key=lambda box: rules.pay(box.name, faces))
        return Score(rules.pay(box.name, faces), box.title.lower())

    def _throw(self, faces: Faces) -> Self:
        if self.rolling_off:
            return self._roll(faces)
        game = self._with_throw(faces)
        best = max(game.offers, key=lambda offer: offer.points)
        return game._scored(Score(best.points, best.title.lower()), game.hand)

    def _bank(self) -> Self:
        raise IllegalMove(
            f"nothing is banked in {self.name}: {'score a box' if self.hand else 'throw first'}"
        )

    def _pass(self) -> Self:
        return self._rolled(Score(0, "pass")) if self.rolling_off else super()._pass()

    def _fill(self, box: str) -> Self:
        side, names = self.queue[0], [each.name for each in self.rules.boxes]
        filled, offers = self.filled(side), {offer.box: offer for offer in self.offers}
        if box not in names:
            raise IllegalMove(unknown("box", box, names))
        if not self.hand:
            raise IllegalMove("there is nothing to score: throw first")
        if box in filled:
            raise IllegalMove(f"{box} is filled already")
        if box not in offers:
            raise IllegalMove(
                f"this joker must go in {listed((name for name in names if name in offers), 'or')}"
            )
        offer = offers[box]
        points = offer.points + offer.bonus
        mark = Mark(side, box, offer.points, self.rules.extra_for(self.hand, filled))
        game = replace(self._without_hand(), marks=(*self.marks, mark))._add(side, points)
        name = offer.title.lower() + (f" + a bonus of {offer.bonus}" if offer.bonus else "")
        game = game._scored(Score(points, name, Cue.BANK if points else None), self.hand)
        return game._hand_over(self.queue[1:] + ((side,) if len(filled) + 1 < len(names) else ()))

    def _renamed(self, called: Renaming) -> Self:
        marks = tuple(mark._replace(seat=called(mark.seat)) for mark in self.marks)
        return replace(super()._renamed(called), marks=marks)

    def _unseated(self, name: str, before: Self) -> Self:
        game = replace(self, marks=tuple(mark for mark in self.marks if mark.seat != name))
        return super(Scorecard, game)._unseated(name, before)
