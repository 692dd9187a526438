"""From wherever the tray is, get back to a scored throw with nothing but the buttons and patience."""

from collections import Counter

from dicetray_core.games.journal import Source
from dicetray_core.games.opponents import strength_of
from dicetray_core.table import BUTTONS, Notice, Press, View
from dicetray_scorer import Pass
from soak.monkeying.loop import CheckedLoop
from soak.monkeying.players import RandomPlayers

MOST_STEPS = 300
"""Enough for the computers to play out a game that every person has lost."""
MOST_REMATCHES = 20
"""Under some rules a computer that begins ends every game at once, as in Tali with loaded bones."""


def find_way_out(loop: CheckedLoop, players: RandomPlayers) -> None:
    """Then, if there is a camera, the next throw that it sees has to count as well."""
    loop.steps.append("Looking for the way out")
    _clear_the_way(loop)
    loop.effects.clear()
    if loop.view.computer_plays:
        loop.wait(3)
    else:
        loop.apply(Press(loop.now, "keep", held=True))
        players.enter(max(loop.view.game.counts))
    assert _scored(loop), "a throw entered by button was not scored"
    if loop.source is Source.REAL:
        _clear_the_way(loop)
        loop.effects.clear()
        if not loop.view.computer_plays:
            players.throw_cleanly(max(loop.view.game.counts))
            assert _scored(loop), "a clean throw was not scored"


def _clear_the_way(loop: CheckedLoop) -> None:
    """Until a person has to throw, or a computer is to begin if the rules give no person a turn."""
    rematches = 0
    for _ in range(MOST_STEPS):
        view, game = loop.view, loop.view.game
        if view.prompt:
            _tap(loop, "undo")
        elif loop.table.rolling:
            loop.wait(3)
        elif game.over:
            _start_again(loop)
            rematches += 1
        elif view.computer_plays and (game.in_turn or (_someone_is_in(view) and rematches < MOST_REMATCHES)):
            loop.wait(3)
        elif game.in_turn and (game.bank_move or game.allows(Pass())):
            loop.wait(1)
            loop.apply(Press(loop.now, "bank", held=game.bank_move is None))
        elif button := _wrong_mark(view):
            _tap(loop, button)
        else:
            return
    raise AssertionError("there is no way out")


def _wrong_mark(view: View) -> str | None:
    """Where the rules choose the keep, a throw after other marks rightly brings a question."""
    wanted = Counter(view.game.preselected)
    marked = Counter(place.face for place in view.places if place.kept or place.aside)
    for button, place in zip(BUTTONS, view.places if view.game.choosing else (), strict=False):
        if not place.aside and place.face in (marked - wanted if place.kept else wanted - marked):
            return button
    return None


def _start_again(loop: CheckedLoop) -> None:
    """KEEP does it on a kiosk. Elsewhere it opens the menu, where Players works even if too few are left."""
    loop.wait(3)  # A press just after the end is taken for a late one, and ignored.
    _tap(loop, "keep")
    for _ in range(MOST_STEPS):
        if not loop.view.prompt:
            return
        _tap(loop, *(["keep", "keep"] if loop.view.prompt.short == "Players" else ["5"]))


def _tap(loop: CheckedLoop, *buttons: str) -> None:
    for button in buttons:
        loop.apply(Press(loop.now, button))


def _someone_is_in(view: View) -> bool:
    seats = [seat for seat in view.game.seats if seat.score or "pot" not in view.game.status]
    return any(not strength_of(member) for seat in seats for member in seat.members)


def _scored(loop: CheckedLoop) -> bool:
    return any(isinstance(effect, Notice) and effect.event == "throw" for effect in loop.effects)


def situation(loop: CheckedLoop) -> str:
    view = loop.view
    situations = {
        "teaching": loop.table.teaching,
        "the menu": view.prompt and view.prompt.title,
        f"{view.question}?": view.question,
        "the boxes": view.choosing_box,
        "rolling": loop.table.rolling,
        "the end": view.game.over,
        "a computer's turn": view.computer_plays,
        "a turn": view.game.in_turn,
    }
    return next((name for name, holds in situations.items() if holds), "between turns")
