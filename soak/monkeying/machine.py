"""Stand-ins for an installed tray's machine. `make check-boot` tries the real NetworkManager and systemd."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import cast

from dicetray_firmware.system.appliance import Appliance
from dicetray_firmware.system.network_manager import NetworkManager
from dicetray_firmware.system.networks import Hotspot, Joining, Link, Network
from dicetray_firmware.system.wifi import Job, Wifi


class Radio:
    """It acts as NetworkManager does, and at once."""

    def __init__(self) -> None:
        self.in_range = {"Home": "right password", "Café": ""}
        self.saved: dict[str, str] = {}
        self.network, self.hotspot, self.cable, self.guests, self.on = "", False, False, False, True
        self.hotspots_started = 0

    def link(self) -> Link:
        self.network = self.network if self.network in self.in_range else ""
        return Link(self.cable, self.on, self.network, self.hotspot)

    def known(self) -> list[str]:
        return sorted(self.saved)

    def scan(self) -> list[Network]:
        assert not self.hotspot, "a hotspot cannot scan"
        return [Network(name, 60, bool(password)) for name, password in self.in_range.items()]

    def join(self, network: Network, password: str) -> Joining:
        self.network, self.hotspot = "", False
        password = password or self.saved.get(network.name, "")
        if self.in_range.get(network.name) != password:
            return Joining.NOT_LET_IN
        self.network, self.saved[network.name] = network.name, password
        return Joining.JOINED

    def rejoin(self) -> bool:
        self.network = next(
            (name for name, word in self.saved.items() if self.in_range.get(name) == word), ""
        )
        return bool(self.network)

    def forget(self, name: str) -> None:
        self.saved.pop(name, None)
        self.network = "" if self.network == name else self.network

    def start_hotspot(self, _: Hotspot) -> None:
        self.network, self.hotspot = "", True
        self.hotspots_started += 1

    def stop_hotspot(self) -> None:
        self.hotspot = False

    def has_guests(self) -> bool:
        return self.guests


class _PromptWifi(Wifi):
    def ask(self, job: Job) -> None:
        super().ask(job)
        self.step(self._jobs.get())


class Machine(Appliance):
    """It notes what is asked of the power and the clock, and touches neither."""

    def __init__(self, folder: Path, clock: Callable[[], float] = lambda: 0.0) -> None:
        self.radio, self.asked = Radio(), list[object]()
        manager = cast(NetworkManager, self.radio)
        super().__init__(folder, _PromptWifi(Hotspot.of_tray(folder), lambda: nullcontext(manager), clock))
        self.wifi.step()

    def power(self, step: str) -> None:
        self.asked.append(step)

    def offer_date(self, now: float) -> bool:
        self.asked.append(now)
        return True

    def offer_time_zone(self, name: str) -> None:
        self.zone = name
