"""Who may do what. Every route, event and menu entry declares the least role that it needs."""

from enum import IntEnum


class Role(IntEnum):
    WATCHER = 0
    """Any device on the network."""
    PLAYER = 1
    """The buttons or a paired device, while the tray is locked as a kiosk."""
    OWNER = 2
    """The same, while it is not."""


def role_at_the_table(*, kiosk: bool) -> Role:
    return Role.PLAYER if kiosk else Role.OWNER


LOCKED = "this tray is a kiosk: only its owner may do that"
