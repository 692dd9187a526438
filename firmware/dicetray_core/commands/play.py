"""Every way to change the game that is being played."""

from typing import Annotated, Literal

from pydantic import Field

from dicetray_core.command_table import Call, command
from dicetray_core.core import Core
from dicetray_core.errors import Refusal
from dicetray_core.roles import Role
from dicetray_core.table import events as e
from dicetray_core.table import menu
from dicetray_scorer import parse_move
from dicetray_scorer.errors import unknown
from dicetray_vision.dice import NO_DIE

PAUSE_SECONDS = 30
Place = Annotated[int, Field(ge=1, le=40)]


@command("POST /api/press", Role.PLAYER)
def press(t: float, *, button: str, held: bool = False, last: bool = False) -> e.Press:
    if button not in e.BUTTONS:
        raise Refusal(400, unknown("button", button, e.BUTTONS))
    return e.Press(t, button, held, last)


def pressed(t: float, button: str, held: bool = False, last: bool = False) -> Call:
    """The call of `press` that a physical button or a key makes."""
    return Call(t, press.__name__, {"button": button, "held": held, "last": last})


@command("POST /api/move", Role.PLAYER)
def move(t: float, *, move: str) -> e.Typed:
    return e.Typed(t, parse_move(move))


@command("POST /page/enter", Role.PLAYER)
def enter(t: float, *, move: str) -> e.Typed:
    return e.Typed(t, parse_move(move), by_hand=True)


@command("POST /api/throw", Role.PLAYER)
def throw(t: float) -> e.Toss:
    return e.Toss(t)


@command("POST /page/choose", Role.PLAYER)
def choose(t: float, *, place: Place) -> e.Choose:
    return e.Choose(t, place - 1)


@command("POST /api/correct", Role.PLAYER)
def correct(core: Core, t: float, *, place: Place, face: str, aside: bool = False) -> e.Correct:
    if face not in (faces := (*core.table.game.dice.faces, NO_DIE)):
        raise Refusal(409, unknown("face", face, faces))
    return e.Correct(t, place - 1, face, aside)


@command("POST /page/redo", Role.PLAYER)
def redo(t: float) -> e.Pick:
    return e.Pick(t, (menu.REDO,))


@command("POST /page/rematch", Role.PLAYER)
def rematch(t: float) -> e.Rematch:
    return e.Rematch(t)


@command("POST /page/pause", Role.PLAYER)
def pause(t: float, *, on: bool) -> e.Pause:
    return e.Pause(t, PAUSE_SECONDS if on else 0)


@command("POST /page/undo-adjustment", Role.OWNER)
def undo_adjustment(t: float) -> e.UndoAdjustment:
    return e.UndoAdjustment(t)


@command("POST /page/last-game", Role.OWNER)
def last_game(t: float) -> e.Pick:
    return e.Pick(t, (menu.LAST_GAME,))


@command("POST /page/teach", Role.OWNER)
def teach(t: float, *, step: Literal["begin", "forget"]) -> e.Pick:
    return e.Pick(t, (menu.TEACH, step.capitalize()))


@command("POST /page/hints", Role.OWNER)
def hints(t: float, *, on: bool) -> e.Pick:
    return e.Pick(t, ("Hints", "On" if on else "Off"))
