"""Tells those at the table where the page is, at start-up and whenever the network gives another address."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from dicetray_core.core import Update
from dicetray_firmware.display.signs import Signboard
from dicetray_messages import say_in
from dicetray_scorer.errors import listed

if TYPE_CHECKING:
    from dicetray_firmware.system.wifi import Wifi

LOOK_SECONDS = 5.0
SHOW_SECONDS = 30.0
"""This is long enough for both addresses to scroll past three times."""
HOTSPOT_SECONDS = 600.0
"""The hotspot's sign stays this long, since nobody can reach the page without its password."""

# Translators: it stands above the address of the tray's page.
_WEB = say_in("LEDs", "Web")
# Translators: it stands above the password of the tray's own Wi-Fi network.
_PASSWORD = say_in("LEDs", "Password")


class AddressSign:
    """A listener. It looks again and again, because the service often starts before Wi-Fi is up."""

    def __init__(self, urls: Callable[[], list[str]], signs: Signboard, wifi: "Wifi | None" = None) -> None:
        self._urls, self._signs, self._wifi = urls, signs, wifi
        self._shown: object = None
        self._due = -math.inf

    def show_again(self) -> None:
        self._shown, self._due = None, -math.inf

    def __call__(self, update: Update) -> None:
        # The address is ignored while the Wi-Fi looks for networks, since it is gone only for that moment.
        is_moving = self._wifi and self._wifi.status.busy
        if update.t < self._due or update.view.message or update.view.question or is_moving:
            return
        self._due = update.t + LOOK_SECONDS
        link = self._wifi and self._wifi.status.link
        urls, hotspot = self._urls(), self._wifi.hotspot if self._wifi and link and link.hotspot else None
        if (urls, hotspot) == self._shown:
            return
        self._shown = urls, hotspot
        short = [url.removeprefix("http://") for url in urls]
        # The sentence goes into the log, so it has no password.
        sentence = f"Phones can follow the game at {' or '.join(urls)}"
        if hotspot:
            half = len(hotspot.password) // 2
            password = f"{hotspot.password[:half]}\n{hotspot.password[half:]}"
            cards: dict[str, str] = {
                say_in("LEDs", "Wi-Fi"): hotspot.name,
                _PASSWORD: password,
                _WEB: short[0],
            }
            self._signs.show(cards, f"{sentence}, on the network {hotspot.name}", seconds=HOTSPOT_SECONDS)
        else:
            self._signs.show({_WEB: listed(short, "or")}, sentence, seconds=SHOW_SECONDS)
