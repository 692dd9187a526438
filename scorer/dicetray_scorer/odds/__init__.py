"""The odds under the rules in force. Unlike the rest of the scorer, this needs numpy."""

from dicetray_scorer.odds.advice import Advice, Chances, Measure, Option
from dicetray_scorer.odds.advisors import advise, win_chances
from dicetray_scorer.odds.push.duel import Duel
from dicetray_scorer.odds.push.solo import SoloOdds, solo_odds
from dicetray_scorer.odds.scorecard.solitaire import Solitaire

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
