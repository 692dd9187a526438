"""Advice and chances for a position on a scorecard."""

import math
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from dicetray_scorer.formats.scorecard import Scorecard
from dicetray_scorer.moves import Fill, Keep, Move
from dicetray_scorer.odds.advice import Advice, Chances, Measure, Option
from dicetray_scorer.odds.arrays import Array
from dicetray_scorer.odds.matches.advisor import Advisor
from dicetray_scorer.odds.race import highest_normal, share_of_win
from dicetray_scorer.odds.scorecard.card import Future, States, card_under, is_modelled, state_of
from dicetray_scorer.odds.scorecard.estimate import estimate_for
from dicetray_scorer.odds.scorecard.solitaire import Solitaire
from dicetray_scorer.seats import leaders
from dicetray_scorer.turns.card import CardTurn

_FURTHEST_LOOK = 6
"""In throws, when many have been saved."""


class CardAdvisor(Advisor):
    def tabulate(self, game: Any) -> None:
        estimate_for(card_under(game.rules))

    def gains_by_solving(self, game: Any) -> bool:
        return True

    def unsolved(self, rules: Any) -> Solitaire:
        return Solitaire(rules)

    def advise(self, game: Any, solution: Solitaire | None) -> Advice:
        """For the highest mean final score; in the last turn of all, for the win, unless that is settled."""
        empty, modelled = _empty_boxes(game), is_modelled(game.rules)
        exact = modelled and (bool(solution) or empty[game.queue[0]] == 1)
        advice = Advice.ranking(_options(game, _future(game, solution)), Measure.POINTS, exact=exact)
        if len(empty) > 1 and sum(empty.values()) == 1:
            return advice.outranked_by(_to_win(game), Measure.WIN, exact=modelled)
        return advice

    def win_chances(self, game: Any, solution: Solitaire | None) -> Chances:
        """An estimate, from the mean and spread of each final score, until the last turn of all."""
        side, rules = game.queue[0], game.rules
        if game.in_turn and sum(_empty_boxes(game).values()) == 1:
            share = max(option.worth for option in _to_win(game))
            best = leaders({name: score for name, score in game.scores.items() if name != side})
            shares = {name: (1 - share) / len(best) * (name in best) for name in game.scores}
            return Chances(shares | {side: share}, is_modelled(rules))
        variance = estimate_for(card_under(rules)).variance
        spreads = {name: math.sqrt(variance(state_of(rules, game.filled(name)))[0]) for name in game.scores}
        return highest_normal(
            {name: (mean_final_score(game, name, solution), spreads[name]) for name in spreads}
        )

    def ranked_offers(self, game: Any) -> list[Fill]:
        boxes = _box_worths(game, _future(game, None))
        return list(map(Fill, sorted(boxes, key=boxes.__getitem__, reverse=True)))

    def easy_move(self, game: Any) -> Move:
        """Collect the commonest face, and fill the box that pays most."""
        if game.choosing:
            face, count = max(Counter(game.choosing).items(), key=lambda each: each[::-1])
            if count < len(game.choosing) and game.allows(keep := Keep((face,) * count)):
                return keep
        return Fill(game.offers[0].box)

    def medium_move(self, game: Any) -> Move:
        """Play each turn for the most points, with no thought for the rest of the card."""
        return max(_options(game, lambda states: np.zeros(1)), key=lambda option: option.worth).move


def mean_final_score(game: Scorecard, side: str, solitaire: Solitaire | None) -> float:
    future = _future(game, solitaire)
    if side == game.queue[0] and game.in_turn:
        return max(option.worth for option in _options(game, future))
    return game.scores[side] + float(future(state_of(game.rules, game.filled(side)))[0])


def _future(game: Scorecard, solitaire: Solitaire | None) -> Future:
    return solitaire.table.__getitem__ if solitaire else estimate_for(card_under(game.rules))


def _empty_boxes(game: Scorecard) -> dict[str, int]:
    return {name: len(game.rules.boxes) - len(game.filled(name)) for name in game.scores}


def _box_worths(game: Scorecard, future: Future) -> dict[str, float]:
    """The mean final score after each box that the hand may go in."""
    side, filled, offers = game.queue[0], game.filled(game.queue[0]), game.offers
    after = [state_of(game.rules, {**filled, offer.box: offer.points}) for offer in offers]
    to_come = np.broadcast_to(future(States(*np.hstack(after))), len(after)).tolist()
    return {
        offer.box: game.scores[side] + offer.points + offer.bonus + later
        for offer, later in zip(offers, to_come, strict=True)
    }


def _options(game: Scorecard, future: Future, utility: Callable[[Array], Array] = np.asarray) -> list[Option]:
    """`utility` gives the worth of each mean final score."""
    card, side = card_under(game.rules), game.queue[0]
    boxes = _box_worths(game, future).items()
    options = [Option(Fill(box), float(utility(np.array(score)))) for box, score in boxes]
    turn = game.turn
    assert isinstance(turn, CardTurn)
    if turn.counts:
        to_come = card.final_hands(state_of(game.rules, game.filled(side)), future)[:, 0]
        saves = game.rules.save_throws and _empty_boxes(game)[side] > 1
        cost = estimate_for(card).spare_throw * saves
        worths = card.rerolls.choices(
            utility(game.scores[side] + to_come), min(turn.spare, _FURTHEST_LOOK), cost
        )
        keeps = (
            [tuple(sorted(turn.kept))]
            if turn.kept is not None
            else [k for n in turn.counts for k in turn.keeps(n)]
        )
        options += [Option(Keep(keep), worths[keep], len(turn.hand) - len(keep)) for keep in keeps]
    return options


def _to_win(game: Scorecard) -> list[Option]:
    """The options of the last turn of all."""
    others = [score for name, score in game.scores.items() if name != game.queue[0]]
    return _options(game, _future(game, None), partial(share_of_win, others=others))
