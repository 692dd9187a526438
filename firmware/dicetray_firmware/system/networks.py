"""What is known of networks, and the tray's own."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Annotated, ClassVar, Literal, Self

from pydantic import BaseModel, Field

from dicetray_core.errors import DeviceError
from dicetray_core.files import write_safely

FILE = "hotspot.json"
PASSWORD_DIGITS = 12
"""It has only digits, because the LEDs have only capitals. This many fill two of their rows."""


@dataclass(frozen=True)
class Network:
    name: str
    strength: int = 0
    """In percent. It is 0 for a network that was not seen, and may be hidden."""
    locked: bool = True
    only_wpa3: bool = False


@dataclass(frozen=True)
class Link:
    cable: bool = False
    radio: bool = True
    """Whether there is a Wi-Fi radio that is switched on."""
    network: str = ""
    hotspot: bool = False

    @property
    def is_lost(self) -> bool:
        return self.radio and not (self.cable or self.network or self.hotspot)


class Joining(Enum):
    JOINED = auto()
    NOT_LET_IN = auto()
    NO_ADDRESS = auto()


class Hotspot(BaseModel):
    """The tray's own network. It is kept apart from the settings, because those go into backups."""

    address: ClassVar[str] = "10.42.0.1"

    version: Literal[1] = 1
    name: Annotated[str, Field(min_length=1, max_length=32)]
    password: Annotated[str, Field(min_length=8, max_length=63)]

    @classmethod
    def of_tray(cls, data: Path) -> Self:
        """It is made on first use, so that no two cards from one image share it."""
        with suppress(OSError, ValueError):
            return cls.model_validate_json((data / FILE).read_bytes())
        hotspot = cls(name=f"dicetray-{_digits(4)}", password=_digits(PASSWORD_DIGITS))
        with suppress(DeviceError):  # On a read-only card, it lasts until the tray is switched off.
            write_safely(data / FILE, hotspot.model_dump_json(), private=True)
        return hotspot


def _digits(count: int) -> str:
    return f"{secrets.randbelow(10**count):0{count}}"
