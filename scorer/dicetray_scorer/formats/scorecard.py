"""Scorecard games: each turn's hand fills one box, until the cards are full."""

from dataclasses import dataclass, replace
from typing import Self

from dicetray_scorer.dice import NUMBER_WORDS
from dicetray_scorer.displays import CardRow
from dicetray_scorer.errors import listed
from dicetray_scorer.game import Game
from dicetray_scorer.turn import Turn
from dicetray_scorer.turns.card import BOX, CardTurn, filled_boxes
from dicetray_scorer.turns.card_rules import CardRules

_JOKERS = {
    "forced": "They are a joker, and go in their face's upper box if that is empty, or else in a lower box, "
    "which pays in full, or else as 0 in an upper box.",
    "free": "They may go in any empty box, and if their face's upper box is filled, lower boxes pay in full.",
    "none": "",
}


@dataclass(frozen=True, kw_only=True)
class Scorecard(Game):
    """`queue` holds the seats that have an empty box."""

    turn_type = CardTurn
    has_choices = True
    bank_word = "Score"

    rules: CardRules

    @classmethod
    def explain(cls, rules: CardRules) -> str:
        turn = f"Throw up to {NUMBER_WORDS[rules.throws]} times, keeping any dice in between, and"
        keeping = rules.declared.keeping.in_words
        paragraphs = [
            cls._explain_start(rules, " and a scorecard"),
            f"{turn if rules.throws > 1 else 'Throw once, and'} then fill one empty box. "
            "Dice that do not fit it score 0."
            + (f" But {keeping}." if keeping else "")
            + " Throws that you do not use are saved for any later turn." * rules.save_throws,
            f"The boxes: {'; '.join(each.in_words for each in rules.lines)}.",
            *(each.as_an_extra for each in rules.extras),
        ]
        if rules.bonus:
            uppers = listed(each.title for each in rules.lines if each.table == "upper")
            paragraphs.append(f"Making {rules.bonus_at} in {uppers} earns {rules.bonus} more.")
        if rules.joker_box and (rules.extra_bonus or rules.joker != "none"):
            paragraphs.append(
                f"Once {rules.joker_box.replace('_', ' ')} is filled, dice that are all alike earn "
                f"{rules.extra_bonus} more, unless it holds 0. {_JOKERS[rules.joker]}"
            )
        return "\n".join(map(str.strip, [*paragraphs, "When the cards are full, the top total wins."]))

    def filled(self, seat: str) -> dict[str, int]:
        return filled_boxes(self, seat)

    @property
    def status(self) -> dict[str, int]:
        if self.over or self.rolling_off:
            return {}
        saved = {"saved throws": self.figure("saved", self.queue[0])} if self.rules.save_throws else {}
        return {"round": len(self.filled(self.queue[0])) + 1, **saved}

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
            extras = {seat: self.figure("extra", seat) for seat in cards}
            rows.append(CardRow("extra_bonus", "Extra bonus", "Extra", extras, is_box=False))
        return tuple(rows)

    def _ended(self, turn: Turn) -> Self:
        assert isinstance(turn, CardTurn) and turn.chosen
        side, rules = self.queue[0], self.rules
        extra = self.figure("extra", side) + rules.extra_for(turn.hand, dict(turn.filled))
        game = self._add(side, turn.made_points)._with_figure(BOX + turn.chosen.box, side, turn.chosen.points)
        game = game._with_figure("extra", side, extra)._with_figure(
            "saved", side, turn.spare * rules.save_throws
        )
        has_boxes = len(turn.filled) + 1 < len(rules.boxes)
        return replace(game, queue=self.queue[1:] + (side,) * has_boxes)._carry_on()
