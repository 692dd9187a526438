"""The table: events in, effects and a view out. It touches no device, file or clock."""

from dicetray_core.table.events import (
    BUTTONS,
    Effect,
    Event,
    Notice,
    Preferences,
    Press,
    Resume,
    Start,
    Tick,
    Toss,
    Typed,
)
from dicetray_core.table.histories import Question
from dicetray_core.table.table import Table
from dicetray_core.table.view import View

__all__ = [
    "BUTTONS",
    "Effect",
    "Event",
    "Notice",
    "Preferences",
    "Press",
    "Question",
    "Resume",
    "Start",
    "Table",
    "Tick",
    "Toss",
    "Typed",
    "View",
]
