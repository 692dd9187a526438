"""Scorecard games: each turn's hand fills one box, until the cards are full."""

from dataclasses import dataclass, replace
from typing import Self

from dicetray_messages import Message, capital, joined, plural, say, say_in
from dicetray_scorer.combinations import Combination
from dicetray_scorer.dice import number_in_words
from dicetray_scorer.displays import CardRow
from dicetray_scorer.errors import listed
from dicetray_scorer.game import ROUND, Game
from dicetray_scorer.turn import Turn
from dicetray_scorer.turns.card import BOX, CardTurn, filled_boxes
from dicetray_scorer.turns.card_rules import CardRules

_JOKERS = {
    "forced": say(
        "They are a joker, and go in their face's upper box if that is empty, or else in a lower box, "
        "which pays in full, or else as 0 in an upper box."
    ),
    "free": say(
        "They may go in any empty box, and if their face's upper box is filled, lower boxes pay in full."
    ),
    "none": "",
}


@dataclass(frozen=True, kw_only=True)
class Scorecard(Game):
    """`queue` holds the seats that have an empty box."""

    turn_type = CardTurn
    rules_type = CardRules
    has_choices = True
    bank_word = capital(say_in("move", "score"))

    rules: CardRules

    @classmethod
    def rule_lines(cls, rules: CardRules) -> list[Message]:
        throws = plural(
            "Throw once, and then fill one empty box.",
            "Throw up to {number} times, keeping any dice in between, and then fill one empty box.",
            rules.throws,
            number=number_in_words(rules.throws),
        )
        saving = say("Throws that you do not use are saved for any later turn.") if rules.save_throws else ""
        lines = [
            cls._explain_start(rules, say("{dice} and a scorecard", dice=cls.dice.in_words)),
            joined(" ", [throws, say("Dice that do not fit it score 0."), cls.keeping.caveat, saving]),
            say("The boxes: {boxes}.", boxes=joined("; ", (each.in_words for each in rules.lines))),
            *(_explain_extra(each, rules) for each in rules.extras),
        ]
        if rules.bonus:
            uppers = listed(each.title for each in rules.lines if each.table == "upper")
            parts = {"points": rules.bonus_at, "boxes": uppers, "bonus": rules.bonus}
            lines.append(say("Making {points} in {boxes} earns {bonus} more.", **parts))
        if rules.joker_box and (rules.extra_bonus or rules.joker != "none"):
            bonus = say(
                "Once {box} is filled, dice that are all alike earn {bonus} more, unless it holds 0.",
                box=rules.line_named[rules.joker_box].label,
                bonus=rules.extra_bonus,
            )
            lines.append(joined(" ", [bonus, _JOKERS[rules.joker]]))
        return [*lines, say("When the cards are full, the top total wins.")]

    def filled(self, seat: str) -> dict[str, int]:
        return filled_boxes(self, seat)

    @property
    def status(self) -> dict[str, int]:
        if self.over or self.rolling_off:
            return {}
        status: dict[str, int] = {ROUND: len(self.filled(self.queue[0])) + 1}
        if self.rules.save_throws:
            status[say_in("status", "saved throws")] = self.figure("saved", self.queue[0])
        return status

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
            rows.append(CardRow("upper sum", say("Sum"), say_in("LEDs", "Sum"), sums, is_box=False))
            title = say("Bonus at {points}", points=rules.bonus_at)
            rows.append(CardRow("bonus", title, say_in("LEDs", "Bonus"), bonuses, is_box=False))
        rows += boxes(upper=False)
        if rules.extra_bonus:
            extras = {seat: self.figure("extra", seat) for seat in cards}
            title = say("Extra bonus")
            rows.append(CardRow("extra_bonus", title, say_in("LEDs", "Extra"), extras, is_box=False))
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


def _explain_extra(extra: Combination, rules: CardRules) -> Message:
    parts = {"title": capital(extra.title), "dice": extra.needs, "points": extra.points.in_words}
    if extra.effect:
        return say("{title} ({dice}) wins the game.", **parts)
    if not extra.boxes:
        return say("{title} ({dice}) is worth {points} more in any box, if it scores there.", **parts)
    boxes = listed((rules.line_named[box].label for box in extra.boxes), "or")
    return say(
        "{title} ({dice}) is worth {points} more in {boxes}, if it scores there.", boxes=boxes, **parts
    )
