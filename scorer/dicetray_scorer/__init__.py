"""The rules of the tray's games. States are immutable, and nothing here touches a file or a clock."""

from dicetray_scorer.errors import IllegalMove, ScorerError
from dicetray_scorer.game import Game
from dicetray_scorer.games import GAMES, find_game, new_game
from dicetray_scorer.house_rules import read_house_rules
from dicetray_scorer.moves import Bank, Join, Keep, Leave, Move, Pass, Throw, parse_move
from dicetray_scorer.outcome import Cue, Outcome, Score
from dicetray_scorer.records import Record, replay
from dicetray_scorer.rules import Rules

__all__ = [
    "GAMES",
    "Bank",
    "Cue",
    "Game",
    "IllegalMove",
    "Join",
    "Keep",
    "Leave",
    "Move",
    "Outcome",
    "Pass",
    "Record",
    "Rules",
    "Score",
    "ScorerError",
    "Throw",
    "find_game",
    "new_game",
    "parse_move",
    "read_house_rules",
    "replay",
]
