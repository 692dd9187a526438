"""The role that each of the players' events needs."""

from dicetray_core.roles import Role
from dicetray_core.table import events as e
from dicetray_core.table.menu import ENTRY_ROLES
from dicetray_scorer.moves import Adjustment


def role_for(event: e.PlayersEvent) -> Role:
    """What is not granted to players here is the owner's."""
    match event:
        case e.Press(button="undo", held=True):  # It opens the menu.
            return Role.OWNER
        case e.Press() | e.Choose() | e.Correct() | e.Photographed() | e.Toss() | e.Rematch():
            return Role.PLAYER
        case e.Typed(move=move) if not isinstance(move, Adjustment):
            return Role.PLAYER
        case e.Pick(labels=(entry, *_)):
            return ENTRY_ROLES.get(entry, Role.OWNER)
    return Role.OWNER
