"""A round of Moguls, in which each player makes the keep that is least likely to cost them a chip."""

import math
from collections import defaultdict
from functools import lru_cache
from itertools import combinations, product
from typing import NamedTuple

from dicetray_scorer.game import Cue
from dicetray_scorer.games.moguls import FACES, Moguls, MogulsRules
from dicetray_scorer.moves import Bank, Faces, Keep
from dicetray_scorer.odds.advice import Advice, Chances, Measure, Option
from dicetray_scorer.odds.race import highest_normal


class _Round(NamedTuple):
    rules: MogulsRules
    to_play: int
    lowest: float
    stalemate: bool
    """Everyone is on their last chip and the hands so far tie, so that perhaps nobody will pay."""

    def after(self, points: int) -> "_Round":
        tied = self.lowest in (points, math.inf)
        return _Round(self.rules, self.to_play - 1, min(self.lowest, points), self.stalemate and tied)


def advise(game: Moguls) -> Advice:
    options = _options(_round_of(game), tuple(sorted(game.hand)))
    if game.kept is not None:
        options = [each for each in options if each.move in (Bank(), Keep(tuple(sorted(game.kept))))]
    return Advice.ranking(options, Measure.SAFE)


def safe_chance(game: Moguls) -> float:
    """That the player who is about to throw does not pay in this round."""
    now = _round_of(game)
    return sum(chance * _safety(now, hand) for hand, chance in _final_hands(now).items())


def win_chances(game: Moguls) -> Chances:
    """An estimate from the chips alone, as if all lost them at one rate.

    The time that a player lasts then has a gamma distribution, whose cube root is nearly normal.
    """
    lasting = {
        name: (chips ** (1 / 3) * (1 - 1 / (9 * chips)), chips ** (-1 / 6) / 3)
        for name, chips in game.scores.items()
        if chips
    }
    return Chances(dict.fromkeys(game.scores, 0.0) | dict(highest_normal(lasting).shares), exact=False)


@lru_cache(maxsize=256)
def hands_after(kept: Faces, rules: MogulsRules) -> dict[Faces, float]:
    """The chance of each hand, when the dice that are not kept are thrown."""
    hands: dict[Faces, float] = defaultdict(float)
    for thrown in product(FACES, repeat=Moguls.dice.count - len(kept)):
        chance = math.prod(rules.faces.count(face) / len(rules.faces) for face in thrown)
        hands[tuple(sorted(kept + thrown))] += chance
    return dict(hands)


def _round_of(game: Moguls) -> _Round:
    hands = dict(game.results)
    last_chips = all(game.scores[name] == 1 for name in (*hands, *game.queue))
    lowest = min(hands.values(), default=math.inf)
    return _Round(game.rules, len(game.queue), lowest, last_chips and len(set(hands.values())) <= 1)


def _options(now: _Round, hand: Faces) -> list[Option]:
    """Standing comes first, and then the keeps with the best chance of a Mogul."""
    keeps = sorted({keep for size in range(len(hand)) for keep in combinations(hand, size)})
    keeps.sort(key=lambda keep: -_mogul_chance(keep, now.rules))
    throwing = [Option(Keep(keep), _keep_safety(now, keep), len(hand) - len(keep)) for keep in keeps]
    return [Option(Bank(), _safety(now, hand)), *throwing]


@lru_cache(maxsize=256)
def _mogul_chance(kept: Faces, rules: MogulsRules) -> float:
    hands = hands_after(kept, rules).items()
    return sum(chance for hand, chance in hands if Moguls.score(hand, rules).cue is Cue.MOGUL)


@lru_cache(maxsize=8192)
def _keep_safety(now: _Round, kept: Faces) -> float:
    return sum(chance * _safety(now, hand) for hand, chance in hands_after(kept, now.rules).items())


@lru_cache(maxsize=8192)
def _safety(now: _Round, hand: Faces) -> float:
    score = Moguls.score(hand, now.rules)
    if score.cue:
        return float(score.cue is Cue.MOGUL)
    mogul, lowest_pays = _ending(now.after(score.points))
    return 1 - mogul - (lowest_pays if score.points <= now.lowest else 0)


@lru_cache(maxsize=1024)
def _ending(now: _Round) -> tuple[float, float]:
    """The chance that a Mogul is still to come, and the chance that the lowest hand so far pays as such."""
    if not now.to_play:
        return 0.0, float(not now.stalemate)
    mogul = lowest_pays = 0.0
    for hand, chance in _final_hands(now).items():
        score = Moguls.score(hand, now.rules)
        if score.cue is Cue.MOGUL:
            mogul += chance
        elif score.cue is None:
            later_mogul, still_lowest = _ending(now.after(score.points))
            mogul += chance * later_mogul
            lowest_pays += chance * still_lowest * (score.points >= now.lowest)
    return mogul, lowest_pays


def _final_hands(now: _Round) -> dict[Faces, float]:
    finals: dict[Faces, float] = defaultdict(float)
    for first, chance in hands_after((), now.rules).items():
        move = Advice.ranking(_options(now, first), Measure.SAFE).best.move
        for hand, then in hands_after(move.faces if isinstance(move, Keep) else first, now.rules).items():
            finals[hand] += chance * then
    return finals
