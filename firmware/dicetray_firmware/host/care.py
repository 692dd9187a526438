"""Looking after an installed tray: what the button menu and the page may ask of its machine."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from dicetray_core.core import Update
from dicetray_core.errors import DeviceError, Refusal
from dicetray_core.table.events import Care
from dicetray_firmware.host.loop import Loop
from dicetray_messages import message_of, say, say_in

if TYPE_CHECKING:
    from dicetray_firmware.system.appliance import Appliance


def require_all_saved(loop: Loop) -> None:
    """Call this on the loop's thread, before the power goes."""
    if loop.store.unsaved:
        raise Refusal(409, say("some games are not saved, and would be lost: download a backup first"))


class Caretaker:
    """A listener. It carries out what is chosen in the button menu, and says if no network can be had."""

    def __init__(self, loop: Loop, appliance: "Appliance", show_address: Callable[[], object]) -> None:
        self._loop, self._appliance, self._show_address = loop, appliance, show_address

    def __call__(self, update: Update) -> None:
        status = self._appliance.wifi.status
        # A fault with no link means that there is no NetworkManager. That is left unreported.
        self._loop.report("wifi", status.fault if status.link else "")
        for effect in update.effects:
            if isinstance(effect, Care):
                threading.Thread(target=self._carry_out, args=[effect], name="care", daemon=True).start()

    def _carry_out(self, care: Care) -> None:
        loop, wifi = self._loop, self._appliance.wifi
        try:
            match care.step:
                case "address":
                    self._show_address()
                case "hotspot":
                    wifi.ask(wifi.use_hotspot)
                    loop.tell(say_in("LEDs", "WAIT"))
                    self._show_address()
                case "restart" | "shutdown":
                    loop.call(lambda: require_all_saved(loop)).result()
                    self._appliance.power(care.step)
        except (DeviceError, Refusal) as error:
            loop.tell(message_of(error), warning=True)
