"""Tells those at the table where the page is, at start-up and whenever the network gives another address."""

import math
from collections.abc import Callable

from dicetray_core.core import Update
from dicetray_firmware.display.signs import Signboard
from dicetray_scorer.errors import listed
from dicetray_scorer.messages import say_in

LOOK_SECONDS = 5.0
SHOW_SECONDS = 30.0
"""This is long enough for both addresses to scroll past three times."""


class AddressSign:
    """A listener. It looks again and again, because the service often starts before Wi-Fi is up."""

    def __init__(self, urls: Callable[[], list[str]], signs: Signboard) -> None:
        self._urls, self._signs = urls, signs
        self._shown: list[str] = []
        self._due = -math.inf

    def __call__(self, update: Update) -> None:
        if update.t < self._due or update.view.message or update.view.question:
            return
        self._due = update.t + LOOK_SECONDS
        if (urls := self._urls()) != self._shown:
            self._shown = urls
            short = listed((url.removeprefix("http://") for url in urls), "or")
            sentence = f"Phones can follow the game at {' or '.join(urls)}"
            # Translators: it stands above the address of the tray's page.
            self._signs.show(say_in("LEDs", "Web"), short, sentence, seconds=SHOW_SECONDS)
