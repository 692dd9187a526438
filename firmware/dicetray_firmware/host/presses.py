"""Presses from keys and files."""

import re

from dicetray_core.command_table import Call
from dicetray_core.commands.play import pressed, throw
from dicetray_core.table import BUTTONS
from dicetray_scorer import ScorerError
from dicetray_scorer.errors import quoted, unknown
from dicetray_scorer.text import at_line, numbered_lines

QUIT_KEY = "q"
KEYS_HELP = (
    "b BANK   1-6 choose dice   k KEEP   u UNDO",
    "p pass   h then 1-6 correct a die   e enter a throw   m menu   q quit",
)

_TAPS = {button[0]: button for button in BUTTONS} | {"\n": "keep"}
_HOLDS = {"p": "bank", "m": "undo", "e": "keep"}
_LINE = re.compile(r"([0-9]{1,9}(?:[.,][0-9]+)?|\.[0-9]+) ?s?[\s,;:]+(.+)")


class Keyboard:
    """A terminal cannot tell a held key, so `h` before a key stands for holding its button."""

    def __init__(self) -> None:
        self._holding = False

    def event(self, key: str, t: float) -> Call | None:
        key = key.lower()
        held, self._holding = self._holding, key == "h"
        if key in _TAPS:
            return pressed(t, _TAPS[key], held)
        if key in _HOLDS:
            return pressed(t, _HOLDS[key], held=True)
        return Call(t, throw.__name__) if key == " " else None


def parse_presses(text: str | bytes) -> list[Call]:
    """Lines like `12.40 bank` or `15 hold 3`, in time order whatever their order in the file."""
    presses = []
    for number, line in numbered_lines(text):
        with at_line(number):
            match = _LINE.fullmatch(line.lower())
            words = re.findall(r"[^\s,;]+", match[2]) if match else []
            buttons = [word for word in words if word != "hold"]
            if not match or len(buttons) != 1:
                raise ScorerError(f'a press is written like "12.40 bank", not {quoted(line)}')
            if buttons[0] not in BUTTONS:
                raise ScorerError(unknown("button", buttons[0], BUTTONS))
            presses.append(pressed(float(match[1].replace(",", ".")), buttons[0], held="hold" in words))
    return sorted(presses, key=lambda press: press.t)
