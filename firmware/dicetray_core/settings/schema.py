"""Which settings there are, with their defaults and the values that they may take."""

import dataclasses
import difflib
import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic.dataclasses import dataclass

from dicetray_core.errors import DeviceError
from dicetray_core.languages import ENGLISH, LANGUAGES
from dicetray_core.settings.camera_sources import Kind, StreamAddress, kind_of
from dicetray_messages import joined, message_of, say
from dicetray_scorer.errors import listed

MOST_ADDRESSES = 20
"""The most addresses in each list under [web]."""
LONGEST_ADDRESS = 500

BUZZER, LIGHT = say("the buzzer"), say("the light")
_TAKEN_PINS = {3: say("the shutdown button")} | dict.fromkeys(range(7, 12), say("the display's SPI bus"))
_USUAL_PORTS = {"http": ":80", "https": ":443"}
_section = ConfigDict(extra="forbid")
_AS_NUMBER = BeforeValidator(lambda given: int(given) if re.fullmatch(r"-?\d{1,9}", str(given)) else given)
"""This reads a quoted number for a `Literal`, the one type for which pydantic does not."""
Pin = Annotated[int, Field(ge=2, le=27)]


class InvalidSetting(DeviceError):
    """The message names the setting and what is wrong with its value."""

    def __init__(self, place: tuple[str | int, ...], reason: str) -> None:
        name = ".".join(key for key in place if isinstance(key, str))
        super().__init__(joined(": ", [ascii(name), reason]))
        self.place = place
        """The section if there is one, the entry, and for one item of a list its index."""


@dataclass(frozen=True, config=_section)
class Pins:
    """BCM numbers."""

    dice: Annotated[tuple[Pin, ...], Field(min_length=5, max_length=6)] = (5, 6, 13, 19, 26)
    """The dice buttons' BCM numbers, from the left. For a sixth button, add 22."""
    keep: Pin = 16
    """The KEEP button."""
    bank: Pin = 20
    """The BANK button."""
    undo: Pin = 21
    """The UNDO button."""
    buzzer: Pin = 12
    """The buzzer's driver."""
    light: Pin = 17
    """The lamps' driver."""
    chip: Annotated[int, Field(ge=0)] | None = None
    """The N of /dev/gpiochipN. When it is unset, the chip is found by its label."""

    @property
    def buttons(self) -> dict[str, int]:
        dice = {str(place): pin for place, pin in enumerate(self.dice, start=1)}
        return dice | {"keep": self.keep, "bank": self.bank, "undo": self.undo}

    @model_validator(mode="after")
    def _each_pin_has_one_job(self) -> Self:
        jobs = {say("button {name}", name=name): pin for name, pin in self.buttons.items()}
        taken = dict(_TAKEN_PINS)
        for job, pin in (jobs | {BUZZER: self.buzzer, LIGHT: self.light}).items():
            if pin in taken:
                raise ValueError(
                    say("GPIO{pin} cannot serve both {one} and {other}", pin=pin, one=taken[pin], other=job)
                )
            taken[pin] = job
        return self


@dataclass(frozen=True, config=_section)
class Display:
    """How the three boards of four 8×8 blocks are built and chained."""

    block_orientation: Annotated[Literal[-90, 0, 90, 180], _AS_NUMBER] = -90
    """How each 8×8 block of LEDs is turned: -90, 0, 90 or 180."""
    mirror_blocks: bool = False
    """Each block is mirrored."""
    reverse_blocks: bool = False
    """Each board's four blocks run the other way."""
    board_order: tuple[int, ...] = (1, 2, 3)
    """From the top down, before `upside_down`, each board's place in the chain; 1 is wired to the Pi."""
    upside_down: bool = False
    """The whole display is turned half round."""
    spi_hz: Annotated[Literal[500_000, 1_000_000, 2_000_000, 4_000_000, 8_000_000], _AS_NUMBER] = 1_000_000
    """500000, or 1, 2, 4 or 8 million. Long wires want less."""

    @field_validator("board_order")
    @classmethod
    def _each_board_once(cls, order: tuple[int, ...]) -> tuple[int, ...]:
        if sorted(order) != [1, 2, 3]:
            raise ValueError(say("should list 1, 2 and 3, each once"))
        return order


@dataclass(frozen=True, config=_section)
class CameraSettings:
    source: str | None = None
    """As for `--camera`, which overrides it, but no video. Unset, it is pi if there is one, else virtual."""
    rotate: Annotated[Literal[0, 90, 180, 270], _AS_NUMBER] = 0
    """0, 90, 180 or 270 degrees clockwise, so that left in the picture is the players' left."""
    mains_hz: Annotated[Literal[0, 50, 60], _AS_NUMBER] = 50
    """50, 60, or 0 for daylight. A Pi's camera is timed to it, so that room lights do not flicker."""
    focus: Annotated[float, Field(ge=0, le=15)] = 3.3
    """For a Pi's camera, one over the distance in metres. Calibrating sets it."""
    exposure: Annotated[float, Field(ge=-4, le=4)] = -0.5
    """For a Pi's camera, in stops. It is a little under, since metering on dark felt burns out white dice."""

    @field_validator("source", mode="before")
    @classmethod
    def _is_a_live_camera(cls, given: object) -> str | None:
        if given is None:
            return None
        source = str(given).strip()
        if kind_of(source) is Kind.STREAM:
            try:
                StreamAddress(source)
            except DeviceError as error:
                raise ValueError(message_of(error)) from None
            return source
        if kind_of(source.lower()) is Kind.VIDEO:
            raise ValueError(
                say("should be pi, phone, virtual, none, a webcam's number or an http:// address")
            )
        return source.lower()


def _host_name(text: str) -> str:
    """The host's name alone, since people paste the whole address as the browser shows it."""
    name = (urlsplit(text if "://" in text else f"//{text}").hostname or "").rstrip(".")
    if not re.fullmatch(r"[\w.:-]+", name):
        raise ValueError(say("should be a name like dice.example.org"))
    return name.encode("idna").decode()


def _origin(text: str) -> str:
    """The site, spelt as browsers spell it in the Origin header."""
    if text == "*":
        return text
    _require_http(text, "http://192.168.1.30:8123")
    scheme = urlsplit(text).scheme
    return site_of(text).lower().removesuffix(_USUAL_PORTS[scheme])


def _webhook(text: str) -> str:
    _require_http(text, "http://192.168.1.30:8123/api/webhook/dice")
    return text


def _require_http(text: str, example: str) -> None:
    try:
        parts = urlsplit(text)
        valid = parts.scheme in _USUAL_PORTS and bool(parts.hostname) and parts.port != 0
    except ValueError:  # Its message could quote a password.
        valid = False
    if not valid or " " in text or not text.isprintable():
        raise ValueError(say("should be an address like {example}", example=example))


def _language(text: str) -> str:
    if (language := text.strip().lower()) not in LANGUAGES:
        raise ValueError(say("should be {choices}", choices=listed(LANGUAGES, "or")))
    return language


def site_of(address: str) -> str:
    """An address without its login and path, either of which may be a secret."""
    parts = urlsplit(address)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


_Address = Annotated[str, Field(max_length=LONGEST_ADDRESS), AfterValidator(str.strip)]
_AS_LIST = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
_ONCE_EACH = AfterValidator(lambda items: tuple(dict.fromkeys(items)))
_FEW = Field(max_length=MOST_ADDRESSES)


@dataclass(frozen=True, config=_section)
class WebSettings:
    allowed_hosts: Annotated[
        tuple[Annotated[_Address, AfterValidator(_host_name)], ...], _FEW, _AS_LIST, _ONCE_EACH
    ] = ()
    """Names of the tray, besides those that home networks give it."""
    allowed_origins: Annotated[
        tuple[Annotated[_Address, AfterValidator(_origin)], ...], _FEW, _AS_LIST, _ONCE_EACH
    ] = ()
    """Sites whose pages may read the state and the stream."""
    webhooks: Annotated[
        tuple[Annotated[_Address, AfterValidator(_webhook)], ...], _FEW, _AS_LIST, _ONCE_EACH
    ] = ()
    """Addresses to which every event is posted."""


@dataclass(frozen=True, config=_section)
class Settings:
    """Change one with `dataclasses.replace`, which validates too."""

    sound: bool = True
    """The buzzer."""
    brightness: Annotated[int, Field(ge=0, le=15)] = 3
    """The LEDs, from 0 to 15."""
    kiosk: bool = False
    """Lock the tray for visitors."""
    hints: bool = False
    """Show the best move."""
    language: Annotated[str, AfterValidator(_language)] = ENGLISH
    """The language of the LEDs, such as de. Each page has its own."""
    idle_minutes: Annotated[float, Field(gt=0, le=24 * 60)] = 5
    """How long a kiosk waits with nobody playing, before it starts its game afresh."""
    sleep_minutes: Annotated[float, Field(ge=0, le=24 * 60)] = 30
    """How long a Pi's lamps and LEDs stay on with nobody playing; 0 for ever."""
    pins: Pins = dataclasses.field(default_factory=Pins)
    display: Display = dataclasses.field(default_factory=Display)
    camera: CameraSettings = dataclasses.field(default_factory=CameraSettings)
    web: WebSettings = dataclasses.field(default_factory=WebSettings)


def by_name(settings: Settings) -> dict[str, Any]:
    """Every value, under names like "sound" and "camera.rotate"."""
    values: dict[str, Any] = {}
    for name, value in dataclasses.asdict(settings).items():
        inner = value if isinstance(value, dict) else {"": value}
        values |= {f"{name}.{key}".rstrip("."): each for key, each in inner.items()}
    return values


def changed(settings: Settings, changes: Mapping[str, object]) -> Settings:
    """The settings with new values for some of the names that `by_name` gives. Raises `InvalidSetting`."""
    entries, known = dataclasses.asdict(settings), by_name(settings)
    for name, value in changes.items():
        if name not in known:
            raise InvalidSetting((name[:40],), say("no such setting"))
        section, _, key = name.rpartition(".")
        (entries[section] if section else entries)[key] = value
    return validated(entries)


def validated(entries: Mapping[str, object]) -> Settings:
    """Make settings from nested tables, as in the file. Raises `InvalidSetting` for the first fault."""
    try:
        return TypeAdapter(Settings).validate_python(entries)
    except ValidationError as error:
        fault = error.errors()[0]
    if fault["type"] == "unexpected_keyword_argument":
        raise InvalidSetting(fault["loc"], _unknown(str(fault["loc"][-1])))
    if fault["type"] == "value_error":
        raise InvalidSetting(fault["loc"], message_of(fault["ctx"]["error"]))
    raise InvalidSetting(fault["loc"], fault["msg"].removeprefix("Input "))


def _unknown(key: str) -> str:
    hints = {}
    for section, _, name in (each.rpartition(".") for each in by_name(Settings())):
        if section:
            hints[name] = say(
                "no such setting; did you mean {name} under [{section}]?", name=name, section=section
            )
            hints[section] = say("no such setting; did you mean [{section}]?", section=section)
        else:
            hints[name] = say("no such setting; did you mean {name}, above the first [section]?", name=name)
    nearest = difflib.get_close_matches(key, hints, n=1)
    return hints[nearest[0]] if nearest else say("no such setting")
