"""The points still to come on a card, estimated box by box. It needs no solving beforehand."""

import math
from functools import lru_cache

import numpy as np

from dicetray_scorer.odds.arrays import Array
from dicetray_scorer.odds.race import normal_below
from dicetray_scorer.odds.scorecard.card import Card, States

_GAMES = 500


class Estimate:
    """With `n` boxes empty, each is valued as if it alone could be tried for in about √n turns."""

    def __init__(self, card: Card) -> None:
        self._card, self._upper = card, np.array(card.upper)
        pays, counts = card.pays.T.astype(float), np.arange(len(card.boxes) + 1)
        tries = [np.zeros(len(card.boxes))]
        while len(tries) <= math.sqrt(len(card.boxes)) + 1:
            tries.append(card.rerolls.turn(np.maximum(pays, tries[-1]), card.throws))
        self._box_values = np.transpose(
            [np.interp(counts**0.5, range(len(tries)), box) for box in np.transpose(tries)]
        )
        self.spare_throw = float(np.mean(card.rerolls.turn(pays, card.throws + 1) - tries[1]))
        """What one more throw adds to a box, on average."""
        chances = card.rerolls.final_hands(pays, card.throws)
        self._variances = (chances * (pays - tries[1]) ** 2).sum(axis=0)
        self._joker_chance = float(chances[card.joker.hands].sum(axis=0).mean()) if card.joker else 0.0

    def __call__(self, states: States) -> Array:
        card, empty = self._card, self._empty(states)
        points = (empty * self._box_values[empty.sum(axis=-1)]).sum(
            axis=-1
        ) + card.bonus * self._bonus_chance(states)
        if card.joker:
            points = points + card.joker.extra * self._joker_chance * empty.sum(axis=-1) * states.extra
        return np.asarray(points)

    def variance(self, states: States) -> Array:
        chance = self._bonus_chance(states)
        return np.asarray(self._empty(states) @ self._variances + self._card.bonus**2 * chance * (1 - chance))

    def played_mean(self) -> float:
        """The mean score of seeded games played by this estimate, in which a joker is an ordinary hand."""
        card, dice, lanes = self._card, np.random.default_rng(0), np.arange(_GAMES)
        states, scores = States(*np.zeros((3, _GAMES), np.int64)), np.zeros(_GAMES)
        for _ in card.boxes:
            chances = card.rerolls.final_hands(card.final_hands(states, self), card.throws)
            pays = card.pays[:, (chances.cumsum(axis=0) > dice.random(_GAMES)).argmax(axis=0)]
            best = np.argmax([card.worth(states, box, pays[box], self) for box in card.boxes], axis=0)
            fillings = [card.filling(states, box, pays[box]) for box in card.boxes]
            points, *after = np.array([[points, *after] for points, after in fillings])[best, :, lanes].T
            states, scores = States(*after), scores + points
        return float(scores.mean())

    def _bonus_chance(self, states: States) -> Array:
        """The chance that the bonus, if it has not been earned yet, will be."""
        empty, missing = self._empty(states), self._card.threshold - states.subtotal
        mean = (empty * self._upper * self._box_values[empty.sum(axis=-1)]).sum(axis=-1)
        spread = np.sqrt(empty * self._upper @ self._variances)
        return np.asarray((missing > 0) * normal_below(mean - missing + 0.5, spread))

    def _empty(self, states: States) -> Array:
        return np.asarray(~states.filled[..., None] >> np.array(self._card.boxes) & 1)


estimate_for = lru_cache(maxsize=8)(Estimate)
