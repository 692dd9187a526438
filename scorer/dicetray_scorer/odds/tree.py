"""Any turn, solved from what each of its results is worth. It uses nothing but the protocol of `Turn`.

States are laid out by depth. A pass from the deepest up gives the worth of each, and a pass down the chance
of each result. A single turn of Bones is past its budget, so that family has a solver of its own.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dicetray_scorer.moves import Bank, Keep
from dicetray_scorer.odds.advice import SAME_TO_DIGITS
from dicetray_scorer.odds.arrays import Array
from dicetray_scorer.odds.rerolls import throw_chances, with_tie_break
from dicetray_scorer.outcome import Result, Score
from dicetray_scorer.turn import Turn

MOST_STEPS, MOST_MOVES = 250_000, 200
"""The budget: steps between states in all, and moves deep. A turn that is cut off counts as it stands."""
_UNLIKELY = 1e-9
"""Nor is a state followed if no play reaches it with this chance, unless the turn must end soon anyway."""
_SHORT_TURN = 12

Way = list[tuple[int, float]]
"""A move, or a throw of so many dice: the states that it may lead to, with their chances."""


class _Layer(NamedTuple):
    """The states that are so many moves deep. Each has some ways on, and each way some steps."""

    states: Array
    first_ways: Array
    first_steps: Array
    targets: Array
    chances: Array

    @property
    def state_of_way(self) -> Array:
        return np.repeat(np.arange(len(self.states)), np.diff(self.first_ways, append=len(self.first_steps)))

    @property
    def way_of_step(self) -> Array:
        return np.repeat(
            np.arange(len(self.first_steps)), np.diff(self.first_steps, append=len(self.targets))
        )

    def ways(self, values: Array) -> Array:
        return np.asarray(np.add.reduceat(values[self.targets] * self.chances[:, None], self.first_steps))


@dataclass(frozen=True, eq=False)
class Worths:
    tree: "Tree"
    values: Array

    def of(self, turn: Turn) -> float:
        """In the first lane. A state that the tree never reached is worth what the nearest result is."""
        number = self.tree.numbers.get(turn.result or turn.essence())
        if number is None:
            number = self.tree.ends[int(abs(self.tree.points - turn.points_now - turn.made_points).argmin())]
        return float(self.values[number, 0])

    def throwing(self, turn: Turn, count: int) -> float:
        throws = throw_chances(turn.rules, count).items()
        return sum(chance * self.of(turn.thrown(faces)) for faces, chance in throws)


class Tree:
    """Worths have a row for each of `results`, and a column, or lane, for each case solved at once."""

    def __init__(self, opening: Turn) -> None:
        self.opening, self.exact = opening, True
        self.numbers: dict[Turn | Result, int] = {}
        self._turns: list[Turn] = []
        self._ways: dict[int, list[Way]] = {}
        self._layers: list[_Layer] = []
        self._steps = 0
        reach = {self._number(opening): 1.0}
        while reach and len(self._layers) < MOST_MOVES:
            reach = self._grow(reach)
        for number, turn in enumerate(self._turns):
            if not (turn.result or number in self._ways):
                self._turns[number], self.exact = turn.ending(Score(turn.points_now, "unfinished")), False
        self._ways.clear()  # The layers hold the same in a tenth of the memory.
        self.ends = np.array([number for number, turn in enumerate(self._turns) if turn.result])
        self.finished = [self._turns[number] for number in self.ends]
        self.results = [turn.result for turn in self.finished if turn.result]
        self.points = np.array([result.score.points for result in self.results], float)

    def solved(self, worths: Array) -> Worths:
        values = np.zeros((len(self._turns), worths.reshape(len(self.ends), -1).shape[1]))
        values[self.ends] = worths.reshape(len(self.ends), -1)
        for layer in reversed(self._layers):
            values[layer.states] = np.maximum.reduceat(layer.ways(values), layer.first_ways)
        return Worths(self, values)

    def endings(self, worths: Array) -> Array:
        """The chance of each result, by lane, for a player who plays for these worths."""
        values = self.solved(worths).values
        values[self.ends] = with_tie_break(values[self.ends])
        chances, lanes = np.zeros_like(values), np.arange(values.shape[1])
        chances[0] = 1
        for layer in self._layers:
            ways, owners = layer.ways(values).round(SAME_TO_DIGITS), layer.state_of_way
            is_best = ways == np.maximum.reduceat(ways, layer.first_ways)[owners]
            best = np.minimum.reduceat(
                np.where(is_best, np.arange(len(ways))[:, None], len(ways)), layer.first_ways
            )
            taken = np.zeros_like(ways)
            taken[best, lanes], chances[layer.states] = chances[layer.states], 0
            cells = (layer.targets[:, None] * len(lanes) + lanes).ravel()
            flow = taken[layer.way_of_step] * layer.chances[:, None]
            chances += np.bincount(cells, flow.ravel(), chances.size).reshape(chances.shape)
        return np.asarray(chances[self.ends] / chances[self.ends].sum(axis=0))

    @cached_property
    def first_throws(self) -> dict[Result, float] | None:
        """The chance of each result for one who stands at once, if the turn allows that."""
        chances: dict[Result, float] = defaultdict(float)
        for faces, chance in throw_chances(self.opening.rules, max(self.opening.counts)).items():
            after = self.opening.thrown(faces)
            if not (result := after.result or after.choices().get(Bank(), after).result):
                return None
            chances[result] += chance
        return dict(chances)

    def _number(self, turn: Turn) -> int:
        key = turn.result or turn.essence()
        if (number := self.numbers.setdefault(key, len(self._turns))) == len(self._turns):
            self._turns.append(key if isinstance(key, Turn) else turn)
        return number

    def _ways_from(self, number: int) -> list[Way]:
        if number not in self._ways:
            turn = self._turns[number]
            choices = turn.choices()
            ways = [[(self._number(after), 1.0)] for after in choices.values()]
            for count in () if any(isinstance(move, Keep) for move in choices) else turn.counts:
                throws = throw_chances(turn.rules, count).items()
                ways.append([(self._number(turn.thrown(faces)), chance) for faces, chance in throws])
            self._ways[number] = ways
            self._steps += sum(map(len, ways))
        return self._ways[number]

    def _grow(self, reach: dict[int, float]) -> dict[int, float]:
        """Adds a layer. `reach` is at least the chance of coming to each of its states, however one plays."""
        states, first_ways, first_steps = list[int](), list[int](), list[int]()
        steps: Way = []
        later: dict[int, float] = {}
        for number, chance in sorted(reach.items(), key=lambda each: -each[1]):
            is_unlikely = chance < _UNLIKELY and len(self._layers) >= _SHORT_TURN
            if (
                self._turns[number].result
                or is_unlikely
                or (self._steps > MOST_STEPS and number not in self._ways)
            ):
                continue
            states.append(number)
            first_ways.append(len(first_steps))
            for way in self._ways_from(number):
                first_steps.append(len(steps))
                steps += way
                for target, share in way:
                    later[target] = min(1, later.get(target, 0) + chance * share)
        if states:
            self._layers.append(
                _Layer(*map(np.array, (states, first_ways, first_steps, *zip(*steps, strict=True))))
            )
        return later
