"""Past games: lists and tallies, the fairness of the dice, and backing up, restoring and deleting."""

from dicetray_core.history.backups import Restored, back_up, backup_of, restore
from dicetray_core.history.deleting import delete_game, delete_player, reset_dice
from dicetray_core.history.queries import KINDS, History

__all__ = [
    "KINDS",
    "History",
    "Restored",
    "back_up",
    "backup_of",
    "delete_game",
    "delete_player",
    "reset_dice",
    "restore",
]
