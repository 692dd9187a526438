"""Turns a pin's edges into taps and holds, and notices a button that chatters or sticks."""

import math
from collections import defaultdict
from dataclasses import dataclass

from dicetray_core.command_table import Call
from dicetray_core.commands.play import pressed
from dicetray_core.table.events import Said
from dicetray_messages import joined, say, say_in

HOLD_SECONDS = 0.7
STUCK_SECONDS = 8.0
LONGEST_BANK_SECONDS = 3.0
"""Holding BANK gives up a turn, so it acts only on being let go, and not if that takes longer than this."""
FASTEST_TAP_SECONDS = 0.11
SHORTEST_GAP_SECONDS = 0.04
"""A press that comes sooner than these after the last press, or the last release, is a bounce."""
CHATTER_BOUNCES = 4
QUIET_SECONDS = 2.0
"""Bounces add up until the button has been still for this long."""
SETTLE_SECONDS = 0.3
"""A press that comes sooner than this after a bounce is ignored."""


@dataclass(frozen=True)
class Edge:
    t: float
    button: str
    down: bool
    ignored: bool = False
    """True if this is no press: the button was down when the pins were opened, or it woke the tray."""
    last: bool = False
    """True for the panel's last die button."""


@dataclass
class _Contact:
    down: bool = False
    closed_at: float = -math.inf
    opened_at: float = -math.inf
    bounced_at: float = -math.inf
    bounces: int = 0
    pressing: bool = False
    """True while a press is under way that has not yet counted as a tap or a hold."""
    armed: bool = False
    """True if this is BANK, and it has been held long enough to count as a hold when it is let go."""
    last: bool = False

    def close(self, t: float) -> None:
        if t - self.bounced_at >= QUIET_SECONDS:
            self.bounces = 0
        too_soon = t - self.closed_at < FASTEST_TAP_SECONDS or t - self.opened_at < SHORTEST_GAP_SECONDS
        if too_soon or self.chatters(t):
            self.bounces, self.bounced_at = self.bounces + 1, t
        self.closed_at, self.pressing = t, t - self.bounced_at >= SETTLE_SECONDS

    def chatters(self, t: float) -> bool:
        return self.bounces >= CHATTER_BOUNCES and t - self.bounced_at < QUIET_SECONDS


class Debouncer:
    """A button let go soon is a tap. One kept down is a hold: at once, or for BANK on its release."""

    def __init__(self) -> None:
        self._contacts: dict[str, _Contact] = defaultdict(_Contact)

    def edge(self, edge: Edge) -> list[Call | Said]:
        presses, contact = self.holds(edge.t), self._contacts[edge.button]
        contact.down, contact.last = edge.down, edge.last
        if edge.down:
            contact.close(edge.t)
            contact.pressing &= not edge.ignored
        else:
            if contact.pressing or (contact.armed and edge.t - contact.closed_at < LONGEST_BANK_SECONDS):
                presses.append(pressed(edge.t, edge.button, held=contact.armed, last=edge.last))
            contact.opened_at, contact.pressing, contact.armed = edge.t, False, False
        return presses

    def holds(self, t: float) -> list[Call | Said]:
        held: list[Call | Said] = []
        for button, contact in self._contacts.items():
            if contact.pressing and t - contact.closed_at >= HOLD_SECONDS:
                contact.pressing, contact.armed = False, button == "bank"
                at = contact.closed_at + HOLD_SECONDS
                # Translators: a button has been held for long enough, and is to be let go.
                let_go = Said(at, say_in("LEDs", "let go"))
                held.append(let_go if contact.armed else pressed(at, button, True, contact.last))
        return held

    def fault(self, t: float) -> str:
        faults = []
        for button, contact in self._contacts.items():
            patience = LONGEST_BANK_SECONDS if contact.armed else STUCK_SECONDS
            if contact.chatters(t):
                faults.append(
                    say("Button {name} chatters, and is ignored: check its wires.", name=button.upper())
                )
            elif contact.down and t - contact.closed_at >= patience:
                faults.append(say("Button {name} is stuck down: free it.", name=button.upper()))
        return joined(" ", faults)
