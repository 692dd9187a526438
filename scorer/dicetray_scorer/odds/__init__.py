"""The odds under the rules in force. Unlike the rest of the scorer, this needs numpy."""

from dicetray_scorer.errors import ScorerError
from dicetray_scorer.game import Game
from dicetray_scorer.games.astragali import Astragali
from dicetray_scorer.games.bones import Bones
from dicetray_scorer.games.moguls import Moguls
from dicetray_scorer.odds import astragali, bones, moguls
from dicetray_scorer.odds.advice import Advice, Chances, Measure, Option
from dicetray_scorer.odds.duel import Duel
from dicetray_scorer.odds.solo import SoloOdds, solo_odds

__all__ = ["Advice", "Chances", "Duel", "Measure", "Option", "SoloOdds", "advise", "solo_odds", "win_chances"]


def advise(game: Game, duel: Duel | None = None) -> Advice | None:
    """The player's options, if there are any. Without a solved duel, Bones gets the best single turn."""
    if game.over or not game.in_turn:
        return None
    if isinstance(game, Bones):
        return bones.advise(game, _fitting(duel, game))
    return moguls.advise(game) if isinstance(game, Moguls) else None


def win_chances(game: Game, duel: Duel | None = None) -> Chances | None:
    """For two or more sides at Bones, Moguls or Astragali."""
    if len(game.seats) < 2 or not isinstance(game, Bones | Moguls | Astragali):
        return None
    if game.over:
        return Chances({name: (name in game.winners) / len(game.winners) for name in game.scores})
    if isinstance(game, Bones):
        return bones.win_chances(game, _fitting(duel, game))
    return moguls.win_chances(game) if isinstance(game, Moguls) else astragali.win_chances(game)


def _fitting(duel: Duel | None, game: Game) -> Duel | None:
    if duel and duel.rules != game.rules:
        raise ScorerError("that duel was solved for other rules than this game's")
    return duel
