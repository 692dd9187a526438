"""What goes into a table, and what comes out. Times are in seconds, on the loop's clock or the video's."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from dicetray_core.coach.coaching import Coaching
from dicetray_core.games.journal import Journal, Source
from dicetray_core.languages import ENGLISH
from dicetray_scorer import Game, Move
from dicetray_vision.dice import Die
from dicetray_vision.sights import Rest, Rolling

PLACES = ("1", "2", "3", "4", "5", "6")
BUTTONS = (*PLACES, "keep", "bank", "undo")
MOST_VIRTUAL_DICE = 12


@dataclass(frozen=True)
class Press:
    t: float
    button: str
    held: bool = False
    last: bool = False
    """Whether this is the last die button of a panel that has fewer than `PLACES`."""


@dataclass(frozen=True)
class Correct:
    """Give a die its true face outright, and accept the throw unless another die is in doubt."""

    t: float
    place: int
    """The place counts from 0. The one after the thrown dice adds a die, unless `aside` means a kept one."""
    face: str
    aside: bool = False


@dataclass(frozen=True)
class Choose:
    """Keep the die in this place, counted from 0, or drop it."""

    t: float
    place: int


@dataclass(frozen=True)
class UndoAdjustment:
    """Take back the last move if it changed the players or the target, even while a question is open."""

    t: float


@dataclass(frozen=True)
class Photographed:
    """A whole throw in one picture. Its dice have ids that no camera gives out."""

    t: float
    dice: tuple[Die, ...]
    sure: bool = True
    """This is false if something else in the picture may be a die."""


@dataclass(frozen=True)
class Found:
    """The camera is back, and other dice lie there than when it went away."""

    t: float
    dice: tuple[Die, ...]


@dataclass(frozen=True)
class CameraChanged:
    t: float
    source: Source


@dataclass(frozen=True)
class Typed:
    """A move given outright, as in a record."""

    t: float
    move: Move
    by_hand: bool = False
    """Whether a person entered this throw. If it does not fit, the tray asks instead of refusing it."""


@dataclass(frozen=True)
class Start:
    t: float
    game: Game


@dataclass(frozen=True)
class Rematch:
    """Once the game is over, play it again with the same players and house rules."""

    t: float


@dataclass(frozen=True)
class Resume:
    """Put a saved game back on the table."""

    t: float
    journal: Journal


@dataclass(frozen=True)
class Reloaded:
    """The history has changed the game on the table, as a restore that extends it does."""

    t: float
    journal: Journal


@dataclass(frozen=True)
class Toss:
    """Throw the dice that are due, on the virtual tray."""

    t: float


@dataclass(frozen=True)
class Pick:
    """Choose from the menu outright, by its labels: `("Teach", "Begin")`."""

    t: float
    labels: tuple[str, ...]


@dataclass(frozen=True)
class Pause:
    """Keep the computer players waiting while a person looks at a throw. With no seconds, they go on."""

    t: float
    seconds: float


@dataclass(frozen=True)
class Tick:
    t: float


@dataclass(frozen=True)
class Trouble:
    """Something is wrong with a part of the tray. Another `Trouble` for that part, with no text, ends it."""

    t: float
    part: str
    text: str = ""


@dataclass(frozen=True)
class Said:
    """A passing message, such as how teaching went."""

    t: float
    text: str
    warning: bool = False
    about: str = ""


@dataclass(frozen=True)
class Shown:
    """The answer to `Teach("show")`: how many dice were found."""

    t: float
    count: int


@dataclass(frozen=True)
class Coached:
    t: float
    coaching: Coaching


PlayersEvent = (
    Press | Typed | Choose | UndoAdjustment | Correct | Photographed | Start | Rematch | Resume | Toss | Pick
)
Event = (
    PlayersEvent
    | Rolling
    | Rest
    | Found
    | CameraChanged
    | Reloaded
    | Pause
    | Tick
    | Trouble
    | Said
    | Shown
    | Coached
)


@dataclass(frozen=True)
class Notice:
    """Something happened that tunes, `--json` and other listeners may want to know."""

    event: str
    details: Mapping[str, Any] = field(default_factory=dict)

    @property
    def text(self) -> str:
        text: str = self.details.get("text", "")
        return text


@dataclass(frozen=True)
class Learn:
    die: Die
    face: str


@dataclass(frozen=True)
class Confirm:
    """A player has vouched for this die's face."""

    die: Die


@dataclass(frozen=True)
class Unlearn:
    die: Die


@dataclass(frozen=True)
class Teach:
    step: Literal["show", "finish", "cancel", "undo"]
    face: str = ""


@dataclass(frozen=True)
class Calibrate:
    pass


@dataclass(frozen=True)
class Report:
    """Save the last few throws as a fault report."""

    record: str


@dataclass(frozen=True)
class Care:
    """For the machine of an installed tray."""

    step: Literal["address", "hotspot", "restart", "shutdown"]


@dataclass(frozen=True)
class ThrowDice:
    """For the virtual tray: throw one of `counts`, leaving the dice with these ids where they lie."""

    counts: tuple[int, ...]
    leave: frozenset[int]
    chances: Mapping[str, float]


@dataclass(frozen=True)
class LayDice:
    """For the virtual tray: show the game's dice, which may be typed, corrected, undone or the computer's."""

    thrown: tuple[Die, ...]
    aside: tuple[Die, ...]


@dataclass(frozen=True)
class Preferences:
    """The tray's settings that a table needs. It gives them out again when the menu changes one."""

    sound: bool = True
    brightness: int = 3
    kiosk: bool = False
    idle_minutes: float = 5
    hints: bool = False
    die_buttons: int = 5
    language: str = ENGLISH


Job = Learn | Confirm | Unlearn | Teach | Calibrate | Report | ThrowDice | LayDice
Effect = Notice | Preferences | Care | Job
