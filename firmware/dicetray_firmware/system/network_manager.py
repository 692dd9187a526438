"""The Pi's network, through NetworkManager. This carries out what `wifi.py` decides."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from dicetray_core.errors import DeviceError
from dicetray_firmware.system.bus import Refused, Service, plain, service
from dicetray_firmware.system.networks import Hotspot, Joining, Link, Network
from dicetray_messages import say

NM, MANAGER = "org.freedesktop.NetworkManager", "/org/freedesktop/NetworkManager"
HOTSPOT_ID = "dicetray-hotspot"
POLL_SECONDS, SCAN_SECONDS, CONNECT_SECONDS = 0.5, 20, 90

_WIFI, _SECURITY = "802-11-wireless", "802-11-wireless-security"
# These are NetworkManager's numbers for kinds of device, their states, and a network's ways to log in.
_CABLE, _RADIO = 1, 2
_DISCONNECTED, _PREPARING, _GETTING_ADDRESS, _ACTIVATED = 30, 40, 70, 100
_PSK, _SAE = 0x100, 0x400
_CONNECTION_ACTIVATED = 2
_DISABLED = 1


class NetworkManager:
    """Any method may take many seconds, and raise `DeviceError`. All but `link` need a radio."""

    def __init__(self, bus: Service) -> None:
        self._bus = bus
        devices = {path: self._device(path) for path in bus.call(MANAGER, f"{NM}.GetDevices")}
        self._cables = [path for path, each in devices.items() if each["DeviceType"] == _CABLE]
        radios = (path for path, each in devices.items() if each["DeviceType"] == _RADIO)
        self._radio = next((path for path in radios if devices[path]["State"] >= _DISCONNECTED), "")

    def link(self) -> Link:
        cable = any(_PREPARING <= self._device(each)["State"] <= _ACTIVATED for each in self._cables)
        if not self._radio or (radio := self._device(self._radio))["State"] != _ACTIVATED:
            return Link(cable, radio=bool(self._radio))
        profile = self._profile(self._active(radio["ActiveConnection"])["Connection"])
        if profile["id"] == HOTSPOT_ID:
            return Link(cable, hotspot=True)
        return Link(cable, network=_text(profile["ssid"]))

    def known(self) -> list[str]:
        return sorted(set(self._saved().values()))

    def scan(self) -> list[Network]:
        """The networks in range that a password can open, strongest first. A hotspot cannot scan."""
        wireless, deadline = f"{NM}.Device.Wireless", time.monotonic() + SCAN_SECONDS
        before = radio = self._bus.properties(self._radio, wireless)
        while radio["LastScan"] == before["LastScan"] and time.monotonic() < deadline:
            with suppress(Refused):  # It refuses while it is connecting, or still leaving the hotspot.
                self._bus.call(self._radio, f"{wireless}.RequestScan", "a{sv}", {})
            time.sleep(4 * POLL_SECONDS)
            radio = self._bus.properties(self._radio, wireless)
        found: dict[str, Network] = {}
        for each in sorted(self._networks(radio["AccessPoints"]), key=lambda each: -each.strength):
            found.setdefault(each.name, each)
        return list(found.values())

    def join(self, network: Network, password: str) -> Joining:
        """The network is saved only once it works, so a wrong password cannot replace a right one.

        With no password, a saved one is used.
        """
        saved = self._saved_as(network.name)
        if saved and not password:
            return self._activate_saved(saved[0])
        settings = {
            "connection": {"id": ("s", network.name), "type": ("s", _WIFI)},
            _WIFI: {"ssid": ("ay", network.name.encode()), "hidden": ("b", not network.strength)},
        }
        if password:
            login = "sae" if network.only_wpa3 else "wpa-psk"
            settings[_SECURITY] = {"key-mgmt": ("s", login), "psk": ("s", password)}
        profile = self._activate_unsaved(settings)
        outcome = self._await(profile)
        if outcome is Joining.JOINED:
            self._bus.call(profile, f"{NM}.Settings.Connection.Save")
            self._delete(saved)
        return outcome

    def rejoin(self) -> bool:
        """Join the best of the saved networks, if any is in range."""
        return self._activate_saved("/") is Joining.JOINED

    def forget(self, name: str) -> None:
        self._delete(self._saved_as(name))

    def start_hotspot(self, hotspot: Hotspot) -> None:
        """It offers WPA2 alone, which every Pi and phone can do, on a channel that every country allows."""
        radio = {"mode": ("s", "ap"), "band": ("s", "bg"), "channel": ("u", 6)}
        ciphers = {"proto": ("as", ["rsn"]), "pairwise": ("as", ["ccmp"]), "group": ("as", ["ccmp"])}
        extras = {"pmf": ("i", _DISABLED), "wps-method": ("u", _DISABLED)}
        address = {"address": ("s", hotspot.address), "prefix": ("u", 24)}
        settings: dict[str, Any] = {
            "connection": {"id": ("s", HOTSPOT_ID), "type": ("s", _WIFI), "autoconnect": ("b", False)},
            _WIFI: {"ssid": ("ay", hotspot.name.encode()), **radio},
            _SECURITY: {"key-mgmt": ("s", "wpa-psk"), "psk": ("s", hotspot.password), **ciphers, **extras},
            "ipv4": {"method": ("s", "shared"), "address-data": ("aa{sv}", [address])},
            "ipv6": {"method": ("s", "disabled")},
        }
        if self._await(self._activate_unsaved(settings)) is not Joining.JOINED:
            raise DeviceError(say("the tray's own network did not start"))

    def stop_hotspot(self) -> None:
        if self.link().hotspot:
            self._bus.call(
                MANAGER, f"{NM}.DeactivateConnection", "o", self._device(self._radio)["ActiveConnection"]
            )

    def has_guests(self) -> bool:
        """Whether any device has joined the hotspot, which NetworkManager cannot tell."""
        command = ["iw", "dev", self._device(self._radio)["Interface"], "station", "dump"]
        return b"Station" in subprocess.run(command, capture_output=True, check=False).stdout

    def _device(self, path: str) -> dict[str, Any]:
        return self._bus.properties(path, f"{NM}.Device")

    def _active(self, path: str) -> dict[str, Any]:
        return self._bus.properties(path, f"{NM}.Connection.Active")

    def _profile(self, path: str) -> dict[str, Any]:
        sections = self._bus.call(path, f"{NM}.Settings.Connection.GetSettings")
        return plain(sections["connection"] | sections.get(_WIFI, {}))

    def _saved(self) -> dict[str, str]:
        """The names of the networks that the tray would join, by the paths of their profiles."""
        paths = self._bus.call(f"{MANAGER}/Settings", f"{NM}.Settings.ListConnections")
        saved = {}
        for path in paths:
            with suppress(Refused):  # An unsaved profile goes as soon as it is disconnected.
                profile = self._profile(path)
                if profile["type"] == _WIFI and profile.get("mode") != "ap":
                    saved[path] = _text(profile["ssid"])
        return saved

    def _saved_as(self, name: str) -> list[str]:
        return [path for path, saved in self._saved().items() if saved == name]

    def _delete(self, paths: list[str]) -> None:
        for path in paths:
            self._bus.call(path, f"{NM}.Settings.Connection.Delete")
        os.sync()  # NetworkManager does not wait for the card, and owners soon pull the plug.

    def _networks(self, paths: list[str]) -> Iterator[Network]:
        for path in paths:
            with suppress(Refused):  # It has gone out of range meanwhile.
                seen = self._bus.properties(path, f"{NM}.AccessPoint")
                logins, locked = (
                    (seen["WpaFlags"] | seen["RsnFlags"]) & (_PSK | _SAE),
                    bool(seen["Flags"] & 1),
                )
                if any(seen["Ssid"]) and (logins or not locked):
                    yield Network(_text(seen["Ssid"]), max(seen["Strength"], 1), locked, logins == _SAE)

    def _activate_saved(self, profile: str) -> Joining:
        try:
            active = self._bus.call(MANAGER, f"{NM}.ActivateConnection", "ooo", profile, self._radio, "/")
            return self._await(self._active(active)["Connection"])
        except Refused:
            return Joining.NOT_LET_IN

    def _activate_unsaved(self, settings: object) -> str:
        """Gives the profile's path. It goes by itself when it is disconnected, unless it has been saved."""
        arguments = settings, self._radio, "/", {"persist": ("s", "volatile")}
        return str(self._bus.call(MANAGER, f"{NM}.AddAndActivateConnection2", "a{sa{sv}}ooa{sv}", *arguments))

    def _await(self, profile: str) -> Joining:
        outcome, deadline = Joining.NOT_LET_IN, time.monotonic() + CONNECT_SECONDS
        while time.monotonic() < deadline and (attempt := self._attempt_with(profile)):
            if attempt["State"] == _CONNECTION_ACTIVATED:
                return Joining.JOINED
            radio = self._device(self._radio)
            if _GETTING_ADDRESS <= radio["State"] < _ACTIVATED:
                outcome = Joining.NO_ADDRESS
            time.sleep(POLL_SECONDS)
        return outcome

    def _attempt_with(self, profile: str) -> dict[str, Any] | None:
        for path in self._bus.properties(MANAGER, NM)["ActiveConnections"]:
            with suppress(Refused):  # The connection before it has just gone.
                active = self._active(path)
                if active["Connection"] == profile and active["State"] <= _CONNECTION_ACTIVATED:
                    return active
        return None


@contextmanager
def network_manager() -> Iterator[NetworkManager]:
    with service(NM) as bus:
        yield NetworkManager(bus)


def _text(name: bytes) -> str:
    return name.decode(errors="replace")
