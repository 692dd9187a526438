"""Past games: lists and tallies, the fairness of the dice, and backing up, restoring and deleting."""

from dicetray_firmware.history.keeping import (
    Restored,
    back_up,
    delete_game,
    delete_player,
    reset_dice,
    restore,
)
from dicetray_firmware.history.past import KINDS, History

__all__ = ["KINDS", "History", "Restored", "back_up", "delete_game", "delete_player", "reset_dice", "restore"]
