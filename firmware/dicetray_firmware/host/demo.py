"""A short game that plays itself on the virtual tray. The faces reach it only through the real model."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from dicetray_core.core import Update
from dicetray_core.table import Event, Press, Question, Toss, Typed, View
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.host.vision_worker import VisionWorker
from dicetray_scorer import Game, Keep
from dicetray_scorer.moves import Faces

FRAME_SECONDS = 1 / 15
LONGEST_THROW_SECONDS = 12
MOST_STEPS = 1000
ENDLESS_STEPS = 10
GOOD_BOX_POINTS = 12


def short_game(game: type[Game]) -> Game:
    """Start the menu's shortest game that one throw cannot end, with no roll-off."""
    settings: dict[str, object] = {
        each.name: False for each in game.defaults.settings() if each.name == "roll_off"
    }
    if not game.endless:
        setting, values = game.lengths
        settings[setting] = min((value for value in values if value > 1), default=1)
    return game.start(["Ann", "Bo"], game.defaults.changed(settings))


def play_by_itself(loop: Loop, data: Path, seed: int) -> Iterator[Update]:
    """Yields after each throw and each press. The clock is stepped, so nothing waits."""
    now = 0.0
    loop.clock = lambda: now
    tray = VirtualTray(seed, loop.clock)
    vision = VisionWorker(tray, loop.table, data)
    loop.listeners.append(vision.follow)
    for _ in range(ENDLESS_STEPS if loop.table.game.endless else MOST_STEPS):
        if loop.table.game.over:
            return
        now += 1
        update = loop.apply(_next_step(loop.table.view(), now))
        deadline = now + LONGEST_THROW_SECONDS
        while loop.table.rolling and now < deadline:
            now += FRAME_SECONDS
            for event in vision.look(now, tray.frame_at(now)):
                update = loop.apply(event)
            loop.step(0)
        yield update


def _next_step(view: View, t: float) -> Event:
    """The next move of a cautious player, who accepts the tray's reading whenever it asks."""
    game = view.game
    if view.question in (Question.FACES, Question.COCKED):
        return Press(t, "keep")
    if view.question:
        return Press(t, "undo")
    if not game.in_turn:
        return Toss(t)
    if view.offer:
        if (
            game.card
            and game.choosing
            and view.points < GOOD_BOX_POINTS
            and (alike := _commonest(game.choosing))
        ):
            return Typed(t, Keep(alike))
        return Toss(t) if game.counts and not game.choosing else Press(t, "bank")
    has_fresh_dice = game.preselected and game.keeps(game.dice.count)
    safe_to_go_on = has_fresh_dice and view.points < getattr(game.rules, "target", 0) / 4
    return Press(t, "bank") if game.bank_move and not safe_to_go_on else Toss(t)


def _commonest(hand: Faces) -> Faces:
    """The dice that show the commonest face; none if all are alike, which would leave none to throw."""
    face, count = Counter(hand).most_common(1)[0]
    return (face,) * count if count < len(hand) else ()
