"""What a game in Python is written with. `docs/library.md` shows one."""

from dicetray_scorer.dice import pips
from dicetray_scorer.displays import Tile
from dicetray_scorer.formats.chips import BestTakesPot, LowestPays
from dicetray_scorer.formats.race import Race
from dicetray_scorer.formats.rounds import BestHand, RoundRace, Totals
from dicetray_scorer.options import Number, Switch
from dicetray_scorer.outcome import Effect, Result
from dicetray_scorer.turn import Turn

__all__ = [
    "BestHand",
    "BestTakesPot",
    "Effect",
    "LowestPays",
    "Number",
    "Race",
    "Result",
    "RoundRace",
    "Switch",
    "Tile",
    "Totals",
    "Turn",
    "pips",
]
