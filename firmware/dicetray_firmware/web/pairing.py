"""Whoever can see the tray's display may play: a code shown there is swapped for a lasting token."""

import hashlib
import json
import math
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from dicetray_core.errors import Refusal
from dicetray_core.files import write_safely
from dicetray_firmware.devices import DeviceError
from dicetray_firmware.display.signs import Signboard
from dicetray_firmware.web.lockout import Lockout
from dicetray_messages import say, say_in

COOKIE = "dicetray"
FILE, VERSION = "paired.json", 1
DIGITS = 5
CODE_SECONDS = 120
MOST_DEVICES = 100

# In each table, the first mark found in a User-Agent wins, since browsers also name those that they mimic.
_BROWSERS = {"Edg": "Edge", "Samsung": "Samsung Internet", "Firefox": "Firefox", "FxiOS": "Firefox"}
_BROWSERS |= {"CriOS": "Chrome", "Chrome": "Chrome", "Safari": "Safari"}
_SYSTEMS: dict[str, str] = {"iPhone": say("an iPhone"), "iPad": say("an iPad"), "TV": say("a television")}
_SYSTEMS |= {"Android": "Android", "Windows": "Windows", "Macintosh": say("a Mac or iPad")}
_SYSTEMS |= {"CrOS": say("a Chromebook"), "Linux": "Linux"}
_UNNAMED, _PROGRAM = say("A device"), say("A program")


@dataclass(frozen=True)
class Device:
    name: str = _UNNAMED
    paired_at: float | None = None
    """When it was paired, in seconds since 1970. Version 1.0.0 kept neither this nor the name."""

    @property
    def title(self) -> str:
        """The name as a translatable message. It is saved in English, so its parts are looked up."""
        messages = {each: each for each in (_UNNAMED, _PROGRAM, *_SYSTEMS.values())}
        browser, _, system = (messages.get(part, part) for part in str(self.name).partition(" on "))
        # Translators: a paired device, as in "Safari on an iPhone".
        return say("{browser} on {system}", browser=browser, system=system) if system else browser


class Pairing:
    """The paired devices, and the code on show. Asking for a new code keeps the count of wrong guesses."""

    def __init__(self, data: Path, signs: Signboard, clock: Callable[[], float] = time.monotonic) -> None:
        self._path, self._signs, self._clock = data / FILE, signs, clock
        self.devices = _load(self._path)
        """The paired devices by the digests of their tokens, oldest first."""
        self._code, self._expires = "", -math.inf
        self._lockout = Lockout("code", clock)

    def knows(self, token: str) -> bool:
        return digest(token) in self.devices

    def show_code(self) -> None:
        self._lockout.require_open()
        if self._clock() >= self._expires:
            self._code = f"{secrets.randbelow(10**DIGITS):0{DIGITS}}"
        self._expires = self._clock() + CODE_SECONDS
        self._signs.show(
            {say_in("LEDs", "Code"): self._code}, f"The pairing code is {self._code}.", seconds=30
        )

    def redeem(self, code: str, user_agent: str = "") -> str:
        """The new device's token. A code that is empty or unfinished is no guess, and uses up no try."""
        self._lockout.require_open()
        if self._clock() >= self._expires:
            raise Refusal(403, say("no code is on show: ask for a new one"))
        typed = "".join(code.split())
        if len(typed) < DIGITS:
            raise Refusal(403, say("type the {count} digits that the tray shows", count=DIGITS))
        if not secrets.compare_digest(digest(typed), digest(self._code)):
            refusal = self._lockout.miss()
            if self._lockout.locked:
                self._withdraw_code()
            raise refusal
        self._withdraw_code()
        self._lockout.reset()
        return self.admit(user_agent)

    def admit(self, user_agent: str = "") -> str:
        """A token for a device that has shown its right to one."""
        token = secrets.token_urlsafe(32)
        newcomer = digest(token), Device(_name_of(user_agent), time.time())
        self.devices = dict([*self.devices.items(), newcomer][-MOST_DEVICES:])
        with suppress(DeviceError):  # On a read-only disk, a pairing lasts until the tray is switched off.
            self._save(self.devices)
        return token

    def unpair(self, digests: list[str]) -> None:
        """Raises `DeviceError` if it cannot be saved, since a restart would then let them in again."""
        staying = {key: device for key, device in self.devices.items() if key not in digests}
        self._save(staying)
        self.devices = staying

    def _save(self, devices: dict[str, Device]) -> None:
        about = {key: asdict(device) for key, device in devices.items()}
        write_safely(self._path, json.dumps({"version": VERSION, "devices": list(devices), "about": about}))

    def _withdraw_code(self) -> None:
        self._expires = -math.inf
        self._signs.clear()


def _name_of(user_agent: str) -> str:
    browser = next((name for mark, name in _BROWSERS.items() if mark in user_agent), _PROGRAM)
    system = next((name for mark, name in _SYSTEMS.items() if mark in user_agent), None)
    return f"{browser} on {system}" if system else browser


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _load(path: Path) -> dict[str, Device]:
    """Read the paired devices. A file that cannot be used gives none, so they must pair again."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        saved = json.loads(path.read_bytes())
        if saved["version"] == VERSION:
            return {str(key): Device(**saved.get("about", {}).get(key, {})) for key in saved["devices"]}
    return {}
