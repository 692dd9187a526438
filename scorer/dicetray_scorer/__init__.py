"""The rules of the tray's games. States are immutable, and nothing here touches a user's file or a clock."""

from dicetray_scorer.errors import IllegalMove, ScorerError
from dicetray_scorer.game import Game
from dicetray_scorer.games import GAMES, define_game, find_game, new_game
from dicetray_scorer.house_rules import read_house_rules
from dicetray_scorer.moves import (
    Bank,
    Change,
    Fill,
    Join,
    Keep,
    Leave,
    Move,
    Pass,
    Rename,
    Reorder,
    Throw,
    parse_move,
)
from dicetray_scorer.outcome import Cue, Outcome, Score
from dicetray_scorer.records import Record, replay
from dicetray_scorer.rules import Rules

__all__ = [
    "GAMES",
    "Bank",
    "Change",
    "Cue",
    "Fill",
    "Game",
    "IllegalMove",
    "Join",
    "Keep",
    "Leave",
    "Move",
    "Outcome",
    "Pass",
    "Record",
    "Rename",
    "Reorder",
    "Rules",
    "Score",
    "ScorerError",
    "Throw",
    "define_game",
    "find_game",
    "new_game",
    "parse_move",
    "read_house_rules",
    "replay",
]
