"""A round of Moguls, in which each player makes the keep that is least likely to cost them a chip."""

import math
from collections import defaultdict
from functools import lru_cache
from itertools import combinations, combinations_with_replacement, product
from typing import NamedTuple

from dicetray_scorer.games.moguls import FACES, Moguls, MogulsRules
from dicetray_scorer.moves import Bank, Faces, Keep
from dicetray_scorer.odds.advice import SAME_TO_DIGITS, Advice, Chances, Measure, Option
from dicetray_scorer.odds.race import highest_normal
from dicetray_scorer.outcome import Cue

_score = lru_cache(maxsize=256)(Moguls.score)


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
    hand, safeties = tuple(sorted(game.hand)), _safeties(_round_of(game))
    keeps = _keeps(hand, game.rules) if game.kept is None else [tuple(sorted(game.kept))]
    throwing = [Option(Keep(keep), safeties[keep], len(hand) - len(keep)) for keep in keeps]
    return Advice.ranking([Option(Bank(), safeties[hand]), *throwing], Measure.SAFE)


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


@lru_cache(maxsize=256)
def _keeps(hand: Faces, rules: MogulsRules) -> list[Faces]:
    """The best chance of a Mogul comes first, which decides between keeps that are equally safe."""

    def mogul_chance(kept: Faces) -> float:
        hands = hands_after(kept, rules).items()
        return sum(chance for then, chance in hands if _score(then, rules).cue is Cue.MOGUL)

    keeps = sorted({keep for size in range(len(hand)) for keep in combinations(hand, size)})
    return sorted(keeps, key=mogul_chance, reverse=True)


@lru_cache(maxsize=1024)
def _safeties(now: _Round) -> dict[Faces, float]:
    """The chance not to pay after each keep. To keep all three is to stand."""
    hands = {hand: _safety(now, hand) for hand in hands_after((), now.rules)}
    keeps = (
        keep
        for size in range(Moguls.dice.count)
        for keep in combinations_with_replacement(sorted(FACES), size)
    )
    return hands | {
        keep: sum(chance * hands[hand] for hand, chance in hands_after(keep, now.rules).items())
        for keep in keeps
    }


def _safety(now: _Round, hand: Faces) -> float:
    score = _score(hand, now.rules)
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
        score = _score(hand, now.rules)
        if score.cue is Cue.MOGUL:
            mogul += chance
        elif score.cue is None:
            later_mogul, still_lowest = _ending(now.after(score.points))
            mogul += chance * later_mogul
            lowest_pays += chance * still_lowest * (score.points >= now.lowest)
    return mogul, lowest_pays


def _final_hands(now: _Round) -> dict[Faces, float]:
    finals: dict[Faces, float] = defaultdict(float)
    safeties = {keep: round(safety, SAME_TO_DIGITS) for keep, safety in _safeties(now).items()}
    for first, chance in hands_after((), now.rules).items():
        kept = max((first, *_keeps(first, now.rules)), key=safeties.__getitem__)
        for hand, then in hands_after(kept, now.rules).items():
            finals[hand] += chance * then
    return finals
