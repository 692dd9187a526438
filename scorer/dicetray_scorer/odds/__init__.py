"""The odds under the rules in force. Unlike the rest of the scorer, this needs numpy."""

from typing import TypeVar

from dicetray_scorer.engines.hands import Hands
from dicetray_scorer.engines.push import PushYourLuck
from dicetray_scorer.engines.scorecard import Scorecard
from dicetray_scorer.errors import ScorerError
from dicetray_scorer.game import Game
from dicetray_scorer.odds.advice import Advice, Chances, Measure, Option
from dicetray_scorer.odds.hands import advisor as hands_advisor
from dicetray_scorer.odds.push import advisor as push_advisor
from dicetray_scorer.odds.push.duel import Duel
from dicetray_scorer.odds.push.solo import SoloOdds, solo_odds
from dicetray_scorer.odds.scorecard import advisor as card_advisor
from dicetray_scorer.odds.scorecard.solitaire import Solitaire
from dicetray_scorer.odds.solutions import Solution

__all__ = [
    "Advice",
    "Chances",
    "Duel",
    "Measure",
    "Option",
    "Solitaire",
    "SoloOdds",
    "advise",
    "solo_odds",
    "win_chances",
]
_Kind = TypeVar("_Kind", Duel, Solitaire)


def advise(game: Game, duel: Solution | None = None) -> Advice | None:
    """The player's options, if there are any. `duel` is a solved `Duel` or `Solitaire`."""
    if game.over or not game.in_turn:
        return None
    if isinstance(game, PushYourLuck):
        return push_advisor.advise(game, _checked(duel, Duel, game))
    if isinstance(game, Scorecard):
        return card_advisor.advise(game, _checked(duel, Solitaire, game))
    return hands_advisor.advise(game) if isinstance(game, Hands) else None


def win_chances(game: Game, duel: Solution | None = None) -> Chances | None:
    """For two or more sides, in the games where they can be worked out."""
    if len(game.seats) < 2:
        return None
    if isinstance(game, Hands) and not hands_advisor.has_chances(game):
        return None
    if game.over and isinstance(game, PushYourLuck | Scorecard | Hands):
        return Chances({name: (name in game.winners) / len(game.winners) for name in game.scores})
    if isinstance(game, PushYourLuck):
        return push_advisor.win_chances(game, _checked(duel, Duel, game))
    if isinstance(game, Scorecard):
        return card_advisor.win_chances(game, _checked(duel, Solitaire, game))
    return hands_advisor.win_chances(game) if isinstance(game, Hands) else None


def ranked_boxes(game: Game) -> tuple[str, ...]:
    """The boxes that the hand may go in, the best first, by an estimate that needs no solver."""
    return card_advisor.ranked_boxes(game) if isinstance(game, Scorecard) and game.offers else ()


def _checked(solution: Solution | None, kind: type[_Kind], game: Game) -> _Kind | None:
    if solution is None or (isinstance(solution, kind) and solution.rules == game.rules):
        return solution
    raise ScorerError("that was solved for other rules than this game's")
