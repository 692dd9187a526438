"""Noticing that the date has jumped. A Pi has no battery for it, and learns it late from the network."""

import time

from dicetray_messages import joined, say

NOTABLE_DAYS = 30
"""A smaller jump only means that the tray was switched off for a while."""


class WallClock:
    def __init__(self) -> None:
        self._seen = time.time()

    def jump_warning(self) -> str:
        """A line about any jump since the last call, or nothing."""
        before, self._seen = self._seen, time.time()
        days = round((self._seen - before) / 86_400)
        if abs(days) < NOTABLE_DAYS:
            return ""
        forward = say("The clock jumped {days} days forward.", days=days)
        jump = forward if days > 0 else say("The clock jumped {days} days back.", days=-days)
        return joined(" ", [jump, say("Only the history's dates depend on it.")])
