"""The settings of a scorecard game, and what its boxes pay."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from dicetray_messages import capital, term
from dicetray_scorer.combinations import Combination
from dicetray_scorer.conditions import Occasion
from dicetray_scorer.displays import Offer
from dicetray_scorer.moves import Faces, Fill
from dicetray_scorer.patterns import face_named
from dicetray_scorer.rules import Rules, cached_method

SHORT_LETTERS = 5
NO_OCCASION = Occasion(round=0, throw=0)


@dataclass(frozen=True)
class Box:
    name: str
    title: str
    short: str
    upper: bool
    face: str | None
    """The face that an upper box counts."""


class CardRules(Rules):
    throws: int
    roll_off: bool
    bonus: int = 0
    bonus_at: int = 0
    joker: str = "none"
    joker_box: str = ""
    extra_bonus: int = 0
    save_throws = False
    counts_throws = True

    @cached_property
    def lines(self) -> tuple[Combination, ...]:
        return tuple(each for each in self.combinations if each.table != "extras")

    @cached_property
    def extras(self) -> tuple[Combination, ...]:
        return tuple(each for each in self.combinations if each.table == "extras")

    @cached_property
    def boxes(self) -> tuple[Box, ...]:
        return tuple(map(self._box, self.lines))

    def winning_line(self, hand: Faces, occasion: Occasion) -> Combination | None:
        winning = (each for each in self.extras if each.effect)
        return next(
            (each for each in winning if each.matches(self.named(hand), self.face_values, occasion)), None
        )

    def extra_pay(self, box: str, hand: Faces, occasion: Occasion) -> int:
        """What the extras add, if the hand scores in this box."""
        extras = (each for each in self.extras if box in (each.boxes or (box,)) and self.pay(box, hand))
        return sum(each.pay(self.named(hand), self.face_values, occasion) or 0 for each in extras)

    def pay(self, box: str, hand: Faces) -> int:
        """With no joker and no bonus."""
        return self._pay_if_fitting(box, tuple(sorted(hand))) or 0

    def joker_pay(self, box: str, hand: Faces) -> int:
        """A lower box pays a joker as if all its dice fitted."""
        combination, names = self.line_named[box], self.named(hand)
        if self._pay_if_fitting(box, tuple(sorted(hand))) is None and combination.table == "lower":
            return combination.points.pay(names, names, self.face_values)
        return self.pay(box, hand)

    def upper_sum(self, filled: Mapping[str, int]) -> int:
        return sum(filled.get(box.name, 0) for box in self.boxes if box.upper)

    def upper_bonus(self, filled: Mapping[str, int]) -> int:
        return self.bonus if self.upper_sum(filled) >= self.bonus_at else 0

    def extra_for(self, hand: Faces, filled: Mapping[str, int]) -> int:
        """The bonus for throwing the joker's box again, once it holds points."""
        return self.extra_bonus if self._repeats(hand, filled) and filled[self.joker_box] else 0

    def offers(
        self, hand: Faces, filled: Mapping[str, int], occasion: Occasion = NO_OCCASION
    ) -> tuple[Offer, ...]:
        """The boxes that this hand may fill, the best paid first."""
        boxes, pay = [box for box in self.boxes if box.name not in filled], self.pay
        if self.joker != "none" and self._repeats(hand, filled):
            own = [box for box in boxes if box.face and self.named((box.face,)) == self.named(hand[:1])]
            pay = self.pay if own else self.joker_pay
            if self.joker == "forced":
                boxes = own or [box for box in boxes if not box.upper] or boxes
        extra, earned = self.extra_for(hand, filled), self.upper_bonus(filled)
        offers = []
        for box in boxes:
            points = pay(box.name, hand) + self.extra_pay(box.name, hand, occasion)
            bonus = self.upper_bonus({**filled, box.name: points}) - earned if box.upper else 0
            offers.append(Offer(Fill(box.name), points, box.title, box.short, bonus + extra))
        return tuple(sorted(offers, key=lambda offer: -offer.points - offer.bonus))

    @cached_property
    def line_named(self) -> dict[str, Combination]:
        return {each.name: each for each in self.lines}

    @cached_method
    def _pay_if_fitting(self, box: str, sorted_hand: Faces) -> int | None:
        return self.line_named[box].pay(self.named(sorted_hand), self.face_values, Occasion())

    def _repeats(self, hand: Faces, filled: Mapping[str, int]) -> bool:
        return self.joker_box in filled and len(set(self.named(hand))) == 1

    def _box(self, combination: Combination) -> Box:
        upper, word = combination.table == "upper", combination.pattern.counted_face
        name = face_named(word, self.face_values) if upper and word else None
        face = next((face for face in self.handful.faces if self.named((face,)) == (name,)), None)
        title = capital(combination.title)
        short = combination.short or (f"{name}s" if name and name.isdigit() else title.replace(" ", ""))
        short = short[:SHORT_LETTERS] if self.declared.own else term("LEDs", short[:SHORT_LETTERS])
        return Box(combination.name, title, short, upper, face)
