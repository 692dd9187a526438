"""The mean points still to come on every card that can arise, when it is played for the most.

Cards are solved from the fullest to the empty one, leaving out upper sums that cannot arise.
"""

import math
from collections.abc import Callable
from dataclasses import astuple
from typing import Self

import numpy as np

from dicetray_messages import say
from dicetray_scorer.errors import ScorerError
from dicetray_scorer.odds.arrays import Array
from dicetray_scorer.odds.scorecard.card import Card, States, card_under
from dicetray_scorer.turns.card_rules import CardRules

_LANES = 192
"""Few enough for a turn's tables to stay in the processor's cache."""
_MOST_CARDS = 2**23
_MOST_WORK = 12e9
"""Cards, times the keeps and the throws of a turn. Yatzy has a quarter of both limits."""


class Solitaire:
    """`table[filled, subtotal, extra]` holds the mean points to come. See `States` for the three."""

    def __init__(self, rules: CardRules) -> None:
        """It is not solved yet."""
        if not isinstance(rules, CardRules):
            raise ScorerError(say("{game} has no scorecard", game=rules.game_name))
        self.rules, self.card = rules, card_under(rules)
        shape = 1 << len(rules.boxes), self.card.threshold + 1, 2 if self.card.joker else 1
        work = math.prod(shape) * len(self.card.rerolls.keeps) * rules.throws
        if math.prod(shape) > _MOST_CARDS or work > _MOST_WORK:
            raise ScorerError(say("this card is too large to solve"))
        self.table: Array = np.zeros(shape, np.float32)

    def solve(self, progress: Callable[[float], object] = lambda _: None) -> Self:
        _fill(self.table, self.card, progress)
        return self

    @property
    def mean_score(self) -> float:
        return float(self.table[0, 0, 0])

    @property
    def problem(self) -> tuple[object, ...]:
        """All that the table depends on."""
        card = self.card
        joker = card.joker and astuple(card.joker)
        plain = (
            card.rerolls.first_throw,
            card.throws,
            card.pays,
            card.upper,
            card.threshold,
            card.bonus,
            joker,
        )
        return (*plain, card.served.pays) if card.served else plain


def _fill(table: Array, card: Card, progress: Callable[[float], object]) -> None:
    """A turn always fills a box, so cards are solved from the fullest to the empty one."""
    arises, hopeless = _subtotals(card)
    wanted = np.zeros(table.shape, bool)
    wanted[:, :, 0] = arises & ~hopeless
    wanted[:, -1, 0] = True
    cards = np.arange(len(table))
    if card.joker:
        wanted[:, :, 1] = wanted[:, :, 0] & (cards[:, None] & 1 << card.joker.box > 0)
    boxes_filled = sum(cards >> box & 1 for box in card.boxes)
    done, work = 0, wanted[:-1].sum()
    for count in reversed(card.boxes):
        level = cards[boxes_filled == count]
        rows, subtotals, extras = wanted[level].nonzero()
        for start in range(0, len(rows), _LANES):
            lanes = slice(start, start + _LANES)
            states = States(level[rows[lanes]], subtotals[lanes], extras[lanes])
            table[states] = card.turn(states, table.__getitem__)
            done += len(states.filled)
            progress(float(done / work))
        # A bonus that is out of reach adds no more than one that has been earned already.
        table[level] = np.where(hopeless[level, :, None], table[level, -1:], table[level])


def _subtotals(card: Card) -> tuple[Array, Array]:
    """By filled boxes and subtotal: whether it can arise, and whether the bonus is then out of reach."""
    subtotals = np.arange(card.threshold + 1)
    arises, most_to_come = (subtotals == 0)[None], np.zeros(1, int)
    for box in card.boxes:
        pays = np.unique(np.r_[card.pays[box], card.joker.pays[box] if card.joker else 0]) * card.upper[box]
        filled = np.zeros_like(arises)
        for pay in np.unique(pays[pays <= card.threshold]):
            filled[:, pay:] |= arises[:, : len(subtotals) - pay]
        arises, most_to_come = np.vstack([arises, filled]), np.r_[most_to_come + pays.max(), most_to_come]
    return arises, subtotals + most_to_come[:, None] < card.threshold
