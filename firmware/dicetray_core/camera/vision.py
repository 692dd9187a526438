"""Frames to sights, and the slow jobs that need the reader or a picture."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from dicetray_core.camera.lessons import TESTING, Lessons
from dicetray_core.camera.sender import Framing
from dicetray_core.core import Update
from dicetray_core.errors import DeviceError
from dicetray_core.games.journal import Source
from dicetray_core.settings.calibration import Area
from dicetray_core.table import Event, Table
from dicetray_core.table.events import Confirm, Found, Job, LayDice, Learn, Said, Teach, Trouble, Unlearn
from dicetray_core.table.hand import faces_of
from dicetray_messages import message_of, say
from dicetray_scorer.dice import within
from dicetray_scorer.moves import Faces
from dicetray_vision.dice import Die, Picture, VisionError
from dicetray_vision.reader import Reader
from dicetray_vision.sights import Rest
from dicetray_vision.teaching.tonight import TonightsDice
from dicetray_vision.throws.watcher import Watcher

AnyWatcher = TypeVar("AnyWatcher", bound=Watcher)


def not_after(event: Event, now: float) -> Event:
    """A sender's clock may run ahead of ours, and the table's must not follow it."""
    return replace(event, t=min(event.t, now))


class Vision(Generic[AnyWatcher]):
    """`follow` is a listener, on the core's thread. The other methods may have one thread of their own."""

    def __init__(
        self,
        table: Table,
        data: Path,
        watcher: Callable[[Reader], AnyWatcher],
        area: Area | None = None,
        *,
        uses_lessons: bool = True,
        tonight: TonightsDice | None = None,
    ) -> None:
        self.picture: Picture | None = None
        """The latest frame."""
        self.dice: tuple[Die, ...] = ()
        """All that lay in the tray at the latest rest."""
        self._tonight = tonight
        self._table, self._taught, self._area = table, data if uses_lessons else None, area
        self._wanted = table.game.dice.kind, table.expected
        self._jobs: deque[tuple[str, Job]] = deque()
        """The waiting jobs, each with the kind of dice that it is for."""
        self._warning: str | None = None
        """A warning about the taught dice that has not been shown yet."""
        self.watcher = watcher(self._new_reader())
        self.lessons = Lessons(data, self.reload)
        self._play: object = table.game, table.view().changed_at
        """A value that changes with every move or press."""
        self._played_at = -math.inf
        # This is `_play` as it was when the camera was lost, or None. It starts as lost, so that the first
        # frame clears an earlier camera's trouble.
        self._lost_in: object = self._play
        self._before_break: Faces | None = None
        """The faces that lay in the tray when the camera went away. They are kept until the next rest."""

    def follow(self, update: Update) -> None:
        self._wanted = update.view.game.dice.kind, self._table.expected
        if (play := (update.view.game, update.view.changed_at)) != self._play:
            self._play, self._played_at = play, update.t
        for effect in update.effects:
            if effect == Teach("finish"):  # The page asks at once, and the job waits for the next frame.
                self.lessons.progress = TESTING
            if isinstance(effect, Job):
                self._jobs.append((update.view.game.dice.kind, effect))

    def reframe(self, framing: Framing) -> None:
        """The frames that follow cannot be compared with those before."""
        is_expected = self.picture is None or framing.follows_aiming
        self._before_break = None if is_expected else faces_of(self.dice)
        self._area, self.dice = framing.area, ()
        self.reload()
        self.watcher.forget()

    def reload(self) -> None:
        """Read from now on with what is taught now."""
        self.watcher.reader = self._new_reader()

    def lose_camera(self, t: float, reason: str) -> Trouble:
        self._lost_in = self._lost_in or self._play
        return Trouble(t, "camera", reason)

    def look(self, t: float, picture: Picture) -> Iterator[Event]:
        is_first, self.picture = self.picture is None, picture
        if self._lost_in:
            # If play went on by button meanwhile, the dice in view may be scored already. So frames from
            # before the last move are skipped, and the watcher starts afresh.
            if self._lost_in != self._play and not is_first:
                if t < self._played_at:
                    return
                self.watcher.forget()
                self._before_break = None
                yield Said(t, say("the camera is back: dice thrown while it was away are not counted"))
            self._lost_in = None
            yield Trouble(t, "camera")
        jobs = self._take_jobs()
        if self._warning:
            yield Said(t, self._warning, warning=True)
            self._warning = None
        for sight in self.watcher.see(picture, t):
            # Virtual dice that were laid out keep the table's ids, so only a throw replaces `self.dice`.
            if isinstance(sight, Rest) and (sight.landed or self._table.source is not Source.VIRTUAL):
                self.dice = sight.dice
            yield sight
            if isinstance(sight, Rest) and self._before_break is not None:
                if not (sight.landed or within(faces_of(sight.lying), self._before_break)):
                    yield Found(t, sight.lying)
                self._before_break = None
        yield from self._do_all(jobs, t, picture)

    def work_without_frame(self, t: float) -> Iterator[Event]:
        """Do the waiting jobs while no frames come, so that a corrected photo is learnt with no camera."""
        return self._do_all(self._take_jobs() if self._jobs else [], t, None)

    def _take_jobs(self) -> list[Job]:
        """Set the watcher to the game's dice, and return the waiting jobs that are for those."""
        # The jobs are taken before `_wanted` is read, so that none is for a newer game than the reader.
        jobs = [self._jobs.popleft() for _ in range(len(self._jobs))]
        kind, expected = self._wanted
        if kind != self.watcher.reader.kind:
            self._change_dice()
        self.watcher.expect(*expected)
        return [job for job_kind, job in jobs if job_kind == self.watcher.reader.kind]

    def _do_all(self, jobs: list[Job], t: float, picture: Picture | None) -> Iterator[Event]:
        for number, job in enumerate(jobs, 1):
            if isinstance(job, LayDice) and any(isinstance(later, LayDice) for later in jobs[number:]):
                continue  # A later layout replaces this one, so drawing it would only delay that.
            try:
                yield from self._do(job, t, picture)
            except (VisionError, DeviceError) as error:
                yield Said(t, message_of(error), warning=True)

    def _change_dice(self) -> None:
        self.reload()
        self.dice = ()
        self.lessons.cancel()

    def _do(self, job: Job, t: float, picture: Picture | None) -> Iterator[Event]:
        match job:
            case Learn(die, face):
                self.watcher.reader.learn(die, face)
            case Confirm(die):
                self.watcher.reader.confirm(die, die.face)
            case Unlearn(die):
                self.watcher.reader.unlearn(die)
            case Teach():
                yield from self.lessons.do(job, self.watcher.reader.kind, t, picture)

    def _new_reader(self) -> Reader:
        new_reader = partial(Reader, self._wanted[0], area=self._area, _tonight=self._tonight)
        try:
            reader = new_reader(self._taught)
            self._warning = reader.warning
        except VisionError as error:
            reader = new_reader()
            self._warning = say("{cause}. Reading without the taught dice", cause=message_of(error))
        return reader
