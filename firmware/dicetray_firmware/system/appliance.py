"""The machine of an installed tray, which the program looks after."""

import os
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo

from dicetray_firmware.system.bus import service
from dicetray_firmware.system.networks import Hotspot
from dicetray_firmware.system.wifi import Wifi

CLOCK_SLACK_SECONDS = 60
LOG_CHARACTERS = 20_000

_CLOCK_IS_SET = Path("/run/systemd/timesync/synchronized")
_UPGRADE_UNDER_WAY = Path("/run/dicetray-upgrade/status")


@dataclass(frozen=True)
class Upgrade:
    outcome: str
    """It is "installing", "installed" or "failed"."""
    file: str


class Appliance:
    def __init__(self, program: Path, wifi: Wifi) -> None:
        """`program` is the installer's folder."""
        self._program, self.wifi = program, wifi

    @classmethod
    def start(cls, program: Path, data: Path) -> "Appliance":
        wifi = Wifi(Hotspot.of_tray(data))
        threading.Thread(target=wifi.run, name="wifi", daemon=True).start()
        return cls(program, wifi)

    def power(self, step: Literal["restart", "shutdown"]) -> None:
        """systemd then stops the tray as usual, so that it closes its store and puts out the LEDs."""
        method = "Reboot" if step == "restart" else "PowerOff"
        with service("org.freedesktop.login1") as logins:
            logins.call("/org/freedesktop/login1", f"org.freedesktop.login1.Manager.{method}", "b", False)

    def offer_date(self, now: float) -> bool:
        """Take a phone's date, unless the internet has given one. A Pi's clock stops while it is off."""
        if _CLOCK_IS_SET.exists() or abs(now - time.time()) < CLOCK_SLACK_SECONDS:
            return False
        time.clock_settime(time.CLOCK_REALTIME, now)
        return True

    def offer_time_zone(self, name: str) -> None:
        """The history's times are shown in it, until the tray restarts. The system's own stays as it is."""
        with suppress(ValueError, LookupError, OSError):
            os.environ["TZ"] = ZoneInfo(name).key
            time.tzset()

    def last_upgrade(self) -> Upgrade | None:
        """The latest release that was found on the card. `hardware/system/common.sh` describes the lines."""
        for path in (_UPGRADE_UNDER_WAY, self._program / "upgrades"):
            with suppress(OSError, ValueError, IndexError):
                outcome, _, _, file = path.read_text(errors="replace").splitlines()[-1].split(maxsplit=3)
                return Upgrade(outcome, file)
        return None

    def report(self) -> str:
        """For the doctor's file: the state of the network, with no names, and the last upgrade's log."""
        status, log = self.wifi.status, ""
        link = status.link and replace(status.link, network="joined" if status.link.network else "")
        with suppress(OSError):
            log = (self._program / "upgrade.log").read_text(errors="replace")[-LOG_CHARACTERS:]
        return f"\nNetwork: {link} {status.fault}\nLast upgrade: {self.last_upgrade()}\n\n{log}"
