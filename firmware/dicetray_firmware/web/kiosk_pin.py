"""The PIN that unlocks a kiosk from the page. Being paired is not enough: any visitor can pair."""

import json
import re
import secrets
import time
from contextlib import suppress
from pathlib import Path

from dicetray_core.errors import Refusal
from dicetray_core.files import write_safely
from dicetray_firmware.web.lockout import Lockout
from dicetray_firmware.web.pairing import digest
from dicetray_messages import say

FILE, VERSION = "kiosk-pin.json", 1


class KioskPin:
    """The PIN is kept apart from the settings, because those go into backups."""

    def __init__(self, data: Path) -> None:
        self._path, self._lockout = data / FILE, Lockout("PIN", time.monotonic)

    @property
    def is_set(self) -> bool:
        return self._stored() is not None

    def set(self, pin: str) -> None:
        salt = secrets.token_hex(16)
        saved = {"version": VERSION, "salt": salt, "digest": digest(salt + _checked(pin))}
        write_safely(self._path, json.dumps(saved))

    def require(self, pin: str) -> None:
        if (stored := self._stored()) is None:
            raise Refusal(403, say("this kiosk has no PIN: set kiosk = false in settings.toml, and restart"))
        self._lockout.require_open()
        salt, right = stored
        if not secrets.compare_digest(digest(salt + _checked(pin)).encode(), right.encode()):
            raise self._lockout.miss()
        self._lockout.reset()

    def forget(self) -> None:
        """Delete the PIN, so that it cannot open a kiosk that the owner later locks in the settings file."""
        with suppress(OSError):
            self._path.unlink()

    def _stored(self) -> tuple[str, str] | None:
        with suppress(OSError, ValueError, LookupError, TypeError):
            saved = json.loads(self._path.read_bytes())
            if saved["version"] == VERSION:
                return str(saved["salt"]), str(saved["digest"])
        return None


def _checked(pin: str) -> str:
    if not re.fullmatch(r"[0-9]{4,12}", digits := "".join(pin.split())):
        raise Refusal(400, say("a PIN has 4 to 12 digits"))
    return digits
