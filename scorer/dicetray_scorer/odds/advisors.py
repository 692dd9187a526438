"""Who advises on which game. Two families have their own solvers, whose speed published figures need."""

from dicetray_messages import say
from dicetray_scorer.errors import ScorerError
from dicetray_scorer.formats.race import PushYourLuck
from dicetray_scorer.formats.scorecard import Scorecard
from dicetray_scorer.game import Game
from dicetray_scorer.moves import Fill
from dicetray_scorer.odds.advice import Advice, Chances
from dicetray_scorer.odds.matches.advisor import Advisor
from dicetray_scorer.odds.matches.outlook import has_chances
from dicetray_scorer.odds.push.advisor import PushAdvisor
from dicetray_scorer.odds.push.duel import Duel
from dicetray_scorer.odds.race import estimate
from dicetray_scorer.odds.scorecard.advisor import CardAdvisor
from dicetray_scorer.odds.scorecard.solitaire import Solitaire

Solution = Duel | Solitaire
"""Each has its `rules`, the `problem` that they come to, and a `table` that `solve` fills in."""


def advisor_for(game: Game) -> Advisor:
    if isinstance(game, PushYourLuck):
        return PushAdvisor()
    return CardAdvisor() if isinstance(game, Scorecard) else Advisor()


def advise(game: Game, duel: Solution | None = None) -> Advice | None:
    """The player's options, if there are any. `duel` is a solved `Duel` or `Solitaire`."""
    return advisor_for(game).advise(game, _checked(duel, game)) if game.in_turn and not game.over else None


def win_chances(game: Game, duel: Solution | None = None) -> Chances | None:
    """For two or more sides, in the games where they can be worked out."""
    if len(game.seats) < 2 or not has_chances(game):
        return None
    if game.over:
        return Chances({name: (name in game.winners) / len(game.winners) for name in game.scores})
    if game.rolling_off:
        return estimate(dict.fromkeys(game.scores, 1))
    return advisor_for(game).win_chances(game, _checked(duel, game))


def ranked_offers(game: Game) -> list[Fill]:
    """The best first, by an estimate that needs no solver."""
    return advisor_for(game).ranked_offers(game) if game.offers else []


def _checked(solution: Solution | None, game: Game) -> Solution | None:
    if solution is None or solution.rules == game.rules:
        return solution
    raise ScorerError(say("that was solved for other rules than this game's"))
