"""The product at the simulated table: frames and presses go in, and the players see only its view."""

from pathlib import Path

import numpy as np

from dicetray_core.games.journal import Journal
from dicetray_core.table import Effect, Notice, Press, Table, Tick
from dicetray_core.table.events import Confirm, Learn, Typed, Unlearn
from dicetray_scorer import Game, Move, Throw
from dicetray_training.scenes.colours import Array
from dicetray_training.scenes.scene import Pixels
from dicetray_vision import Die, Reader, Rest, Watcher


class Tray:
    def __init__(self, game: Game, data: Path | None = None) -> None:
        """With a `data` folder, it learns from the players' corrections as a real tray does."""
        self.table = Table(Journal(game))
        self.log: list[str] = []
        self.scored_at = 0.0
        self.asked_at = 0.0
        self.doubted_at = 0.0
        """When the last question about faces or counts was put."""
        self.pieces: dict[int, int] = {}
        """Which piece each die that the tray has reported really is, by the die's id."""
        self.landings: dict[int, int] = {}
        """Likewise, which of that piece's landings it lay from when it was first reported."""
        self.watcher = Watcher(Reader(game.dice.kind, data))

    @property
    def throws(self) -> list[tuple[str | None, int]]:
        """For whom each throw was scored, and of how many dice."""
        journal = self.table.journal
        moves = zip(journal.states, journal.entries[: journal.played], strict=False)
        return [(game.to_play, len(each.move.faces)) for game, each in moves if isinstance(each.move, Throw)]

    def see(self, t: float, frame: Pixels, places: dict[int, Array]) -> None:
        """`places` says where each piece lies in the picture, or last lay."""
        self.watcher.expect(*self.table.expected)
        self._note(t, self.table.handle(Tick(t)))
        for sight in self.watcher.see(frame, t):
            if isinstance(sight, Rest):
                self._identify(sight, places)
            self._note(t, self.table.handle(sight))

    def press(self, t: float, button: str, held: bool = False) -> None:
        self.log.append(f"{t:.2f} {'hold' if held else 'press'} {button}")
        self._note(t, self.table.handle(Press(t, button, held)))

    def tap(self, t: float, move: Move) -> None:
        """On the page."""
        self._note(t, self.table.handle(Typed(t, move)))

    def _identify(self, rest: Rest, places: dict[int, Array]) -> None:
        for piece, place in places.items():
            nearest = min(rest.dice, key=lambda die: np.linalg.norm(place - die.centre), default=None)
            if nearest and np.linalg.norm(place - nearest.centre) < 0.6 * nearest.size:
                self.pieces[nearest.id] = piece
        parts = {"landed": rest.landed, "lying": rest.lying, "lifted": rest.lifted}
        told = [f"{name} {' '.join(map(_short, dice))}" for name, dice in parts.items() if dice]
        self.log.append(f"{rest.t:.2f} seen: {', '.join(told)}")

    def _note(self, t: float, effects: list[Effect]) -> None:
        for effect in effects:
            match effect:
                case Learn(die, face):
                    self.watcher.reader.learn(die, face)
                case Confirm(die):
                    self.watcher.reader.confirm(die, die.face)
                case Unlearn(die):
                    self.watcher.reader.unlearn(die)
        for notice in (each for each in effects if isinstance(each, Notice)):
            details = notice.details
            self.log.append(f"{t:.2f} tray: {notice.event} {details.get('about', details.get('text', ''))}")
            if notice.event == "throw":
                self.scored_at = t
            elif notice.event == "question":
                self.asked_at = t
                self.doubted_at = t if details["about"] in ("faces", "cocked", "count") else self.doubted_at


def _short(die: Die) -> str:
    return f"{die.face}{'?' * (not die.sure)}{'/' * die.cocked}#{die.id}"
