"""Who may do what. Every command declares the least role that it needs."""

from enum import IntEnum

from dicetray_core.errors import Refusal
from dicetray_messages import say


class Role(IntEnum):
    WATCHER = 0
    """Any device on the network."""
    PLAYER = 1
    """The buttons or a paired device, while the tray is locked as a kiosk."""
    OWNER = 2
    """The buttons or a paired device, while the tray is not locked."""


LOCKED = say("this tray is a kiosk: only its owner may do that")


def require(needed: Role, held: Role) -> None:
    if held < needed:
        unpaired = say("pair this device first, with the code on the tray's display")
        raise Refusal(403, unpaired if held is Role.WATCHER else LOCKED)
