"""Listeners that show the game in a terminal, in the log and as JSON."""

from collections.abc import Callable, Mapping, Sequence

from dicetray_core.core import Update
from dicetray_firmware.devices.terminal import Terminal, log
from dicetray_firmware.display import words
from dicetray_firmware.display.frames import render


def draw_game(terminal: Terminal, update: Update, footer: Sequence[str] = ()) -> None:
    """Show the LEDs in the terminal, with the same news in words beneath them."""
    terminal.show(render(update.view, update.t), [*words.lines(update.view), *footer])


class Events:
    """Every notice as a JSON-ready object, timed in seconds from `origin`."""

    def __init__(self, write: Callable[[Mapping[str, object]], object], origin: float = 0.0) -> None:
        self._write, self._origin = write, origin

    def __call__(self, update: Update) -> None:
        for notice in update.notices:
            self._write({"event": notice.event, "t": round(update.t - self._origin, 3), **notice.details})


def log_warnings(update: Update) -> None:
    for notice in update.notices:
        if notice.event == "warning":
            log(f"warning: {notice.details['text']}")
