"""Matching the LED boards by the buttons alone. While they are jumbled, no phone can be paired to do it."""

import queue
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import permutations
from pathlib import Path
from typing import Any

from dicetray_core.settings import change_settings, load_settings
from dicetray_firmware.devices.matrix import Matrix, numbered_blocks

IDLE_SECONDS = 20.0
STEPS: Mapping[str, tuple[str, Sequence[object]]] = {
    "1": ("block_orientation", (-90, 0, 90, 180)),
    "2": ("mirror_blocks", (False, True)),
    "3": ("reverse_blocks", (False, True)),
    "4": ("board_order", tuple(permutations((1, 2, 3)))),
    "5": ("upside_down", (False, True)),
}
"""The setting that each button steps through, with its values."""


def match_leds(data: Path, presses: "queue.SimpleQueue[str]", spi: Any = None) -> None:
    """Show the test pattern until another button is pressed, or none is. Each step is saved at once."""
    with suppress(queue.Empty):
        while True:
            settings = load_settings(data, warn=lambda _: None)
            with Matrix(settings, spi) as matrix:
                matrix.show(numbered_blocks())
                button = presses.get(timeout=IDLE_SECONDS)
            if button not in STEPS:
                return
            name, values = STEPS[button]
            following = values[(values.index(getattr(settings.display, name)) + 1) % len(values)]
            change_settings(data, {f"display.{name}": following})
