"""A scorecard as plain tables, and what a hand is worth on it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from dicetray_scorer.conditions import Occasion
from dicetray_scorer.odds.arrays import Array
from dicetray_scorer.odds.rerolls import Rerolls
from dicetray_scorer.turns.card_rules import CardRules


class States(NamedTuple):
    """All that matters about some cards for the points still to come, one card to a lane."""

    filled: Array
    """Bit `n` is set when box `n` is filled."""
    subtotal: Array
    """The points that count towards the bonus, up to its threshold."""
    extra: Array
    """1 if a joker earns its extra points, or else 0."""


Future = Callable[[States], Array]
"""The mean points still to come."""


@dataclass(frozen=True, eq=False)
class Joker:
    """Some hands follow other rules once a certain box is filled."""

    box: int
    extra: int
    """Earned by each joker, if that box holds points."""
    hands: Array
    """The rows of those hands."""
    homes: Array
    """For each of them, the bit of the box that must be filled before it earns `pays`, or 0."""
    pays: Array
    """By box and by each of `hands`."""
    ranks: Array
    """By box and hand too. A joker must go in an empty box of the lowest rank."""


@dataclass(frozen=True, eq=False)
class Card:
    rerolls: Rerolls
    throws: int
    pays: Array
    """By box and hand."""
    upper: tuple[bool, ...]
    """Whether each box counts towards the bonus."""
    threshold: int = 0
    bonus: int = 0
    joker: Joker | None = None
    served: "Card | None" = None
    """The card as it pays at the first throw of a turn, if that is more."""

    @property
    def boxes(self) -> range:
        return range(len(self.pays))

    def filling(self, states: States, box: int, pays: Array) -> tuple[Array, States]:
        """The points, with any bonus that they earn, and the cards after an empty box is filled."""
        subtotal, extra = states.subtotal, states.extra
        if self.joker and box == self.joker.box:
            extra = np.minimum(pays, 1)
        if self.upper[box]:
            subtotal = np.minimum(subtotal + pays, self.threshold)
            pays = pays + self.bonus * ((states.subtotal < self.threshold) & (subtotal == self.threshold))
        return pays, States(states.filled | 1 << box, subtotal, extra)

    def worth(self, states: States, box: int, pays: Array, future: Future) -> Array:
        """The points now and to come, or minus infinity where the box is taken."""
        points, after = self.filling(states, box, pays)
        return np.asarray(points + future(after) - np.where(states.filled >> box & 1, np.inf, 0))

    def final_hands(self, states: States, future: Future) -> Array:
        """The points now and to come, by hand and lane, when the hand goes in its best box."""
        best = np.full((len(self.rerolls.hands), len(states.filled)), -np.inf)
        for box in self.boxes:
            if not (states.filled >> box & 1).all():
                pays, row_of_hand = self._distinct_pays[box]
                np.maximum(best, self.worth(states, box, pays[:, None], future)[row_of_hand], out=best)
        if self.joker and (wild := states.filled & 1 << self.joker.box > 0).any():
            rows = self.joker.hands
            best[rows] = np.where(wild, self._jokers(self.joker, states, future), best[rows])
        return best

    def turn(self, states: States, future: Future) -> Array:
        """The mean points to come, in each lane, before the first throw."""
        hands = self.rerolls.with_throws_left(self.final_hands(states, future), self.throws - 1)
        if self.served:
            hands = np.maximum(hands, self.served.final_hands(states, future))
        return np.asarray(self.rerolls.first_throw @ hands)

    def _jokers(self, joker: Joker, states: States, future: Future) -> Array:
        taken = states.filled >> np.array(self.boxes)[:, None, None] & 1
        ranks = np.where(taken, np.inf, joker.ranks[:, :, None])
        homes = joker.homes[:, None]
        pays = np.where(
            states.filled & homes == homes, joker.pays[..., None], self.pays[:, joker.hands, None]
        )
        worths = [self.worth(states, box, pays[box], future) for box in self.boxes]
        best = np.where(ranks == ranks.min(axis=0), worths, -np.inf).max(axis=0)
        return np.asarray(best + joker.extra * states.extra)

    @cached_property
    def _distinct_pays(self) -> list[tuple[Array, Array]]:
        return [np.unique(pays, return_inverse=True) for pays in self.pays]


@lru_cache(maxsize=8)
def card_under(rules: CardRules) -> Card:
    rerolls = Rerolls(rules)
    pays = np.array([[rules.pay(box.name, hand) for hand in rerolls.hands] for box in rules.boxes], np.int64)
    upper = tuple(box.upper and rules.bonus > 0 for box in rules.boxes)
    # A threshold that no card can reach would only make the solver's table larger.
    threshold = min(rules.bonus_at, int(pays.max(axis=1) @ upper) + 1) if rules.bonus else 0
    card = Card(rerolls, rules.throws, pays, upper, threshold, rules.bonus, _joker(rules, rerolls))
    if not rules.extras:
        return card
    extras = np.array(
        [[rules.extra_pay(box.name, hand, Occasion()) for hand in rerolls.hands] for box in rules.boxes]
    )
    return replace(card, served=replace(card, pays=pays + extras * ~np.array(upper)[:, None]))


def is_modelled(rules: CardRules) -> bool:
    """The solver knows of extras only for a first throw in a lower box, and lets any dice be kept."""
    lower = {box.name for box in rules.boxes if not (box.upper and rules.bonus)}
    served = all(
        [(one.subject, one.text) for one in each.conditions] == [("throw", "1")]
        and set(each.boxes or (box.name for box in rules.boxes)) <= lower
        for each in rules.extras
    )
    return (
        served
        and not (rules.save_throws or any(each.effect for each in rules.extras))
        and rules.declared.keeping.is_free
    )


def state_of(rules: CardRules, filled: Mapping[str, int]) -> States:
    """One lane, from the points in each filled box."""
    bits = sum(1 << place for place, box in enumerate(rules.boxes) if box.name in filled)
    card = card_under(rules)
    subtotal = min(rules.upper_sum(filled), card.threshold)
    extra = bool(card.joker and filled.get(rules.joker_box))
    return States(*np.array([[bits], [subtotal], [extra]], np.int64))


def _joker(rules: CardRules, rerolls: Rerolls) -> Joker | None:
    if not rules.joker_box:
        return None
    alike = [hand for hand in rerolls.hands if len(set(rules.named(hand))) == 1]
    faces = [rules.named((box.face,)) if box.face else () for box in rules.boxes]
    at_home = np.array([[face == rules.named(hand[:1]) for hand in alike] for face in faces])
    pay = rules.pay if rules.joker == "none" else rules.joker_pay
    ranks = np.where(at_home, 0, [[2 if box.upper else 1] for box in rules.boxes])
    return Joker(
        box=[box.name for box in rules.boxes].index(rules.joker_box),
        extra=rules.extra_bonus,
        hands=np.array([rerolls.row_of_hand[hand] for hand in alike]),
        homes=(1 << np.arange(len(rules.boxes))) @ at_home,
        pays=np.array([[pay(box.name, hand) for hand in alike] for box in rules.boxes]),
        ranks=ranks * (rules.joker == "forced"),
    )
