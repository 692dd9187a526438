"""The vision worker: frames to sights, and the slow jobs that need the reader or a picture."""

import math
import queue
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from dicetray_core.core import Update
from dicetray_core.games.journal import Source
from dicetray_core.settings.calibration import Area
from dicetray_core.table import Event, Table
from dicetray_core.table.events import (
    Calibrate,
    Found,
    Job,
    LayDice,
    Learn,
    Report,
    Said,
    Teach,
    ThrowDice,
    Trouble,
)
from dicetray_core.table.hand import faces_of
from dicetray_firmware.checkup.advice import examine
from dicetray_firmware.devices import DeviceError
from dicetray_firmware.devices.camera import Camera, CameraLost
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_firmware.host.fault_reports import save_report
from dicetray_firmware.host.lessons import Lessons
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.host.sleep import Sleep
from dicetray_firmware.host.virtual_dice import lay_dice, throw_dice
from dicetray_scorer.dice import within
from dicetray_scorer.messages import joined, message_of, say
from dicetray_scorer.moves import Faces
from dicetray_vision import Die, Picture, Reader, Rest, VisionError
from dicetray_vision.reports.recorder import Recorder


class VisionWorker:
    """`follow` is a listener, on the loop's thread. `look` and `run` are for the worker."""

    def __init__(
        self,
        camera: Camera,
        table: Table,
        data: Path,
        area: Area | None = None,
        save_area: Callable[[Area], object] = lambda _: None,
    ) -> None:
        self.picture: Picture | None = None
        """The latest frame."""
        self.dice: tuple[Die, ...] = ()
        """All that lay in the tray at the latest rest."""
        self._camera, self._table, self._data = camera, table, data
        self._area, self._save_area = area, save_area
        self._wanted = table.game.dice.kind, table.expected_counts
        self._jobs: queue.SimpleQueue[tuple[str, Job]] = queue.SimpleQueue()
        """The waiting jobs, each with the kind of dice that it is for."""
        self._warning: str | None = None
        """A warning about the taught dice that has not been shown yet."""
        self._watcher = Recorder(self._new_reader())
        self.lessons = Lessons(data, lambda: setattr(self._watcher, "reader", self._new_reader()))
        self._play: object = table.game, table.view().changed_at
        """A value that changes with every move or press."""
        self._played_at = -math.inf
        # This is `_play` as it was when the camera was lost, or None. It starts as lost, so that the first
        # frame clears an earlier camera's trouble.
        self._lost_in: object = self._play
        self._framing = camera.framing
        self._before_break: Faces | None = None
        """The faces that lay in the tray when the camera went away. They are kept until the next rest."""

    def follow(self, update: Update) -> None:
        self._wanted = update.view.game.dice.kind, self._table.expected_counts
        if (play := (update.view.game, update.view.changed_at)) != self._play:
            self._play, self._played_at = play, update.t
        for effect in update.effects:
            if isinstance(effect, Job):
                self._jobs.put((update.view.game.dice.kind, effect))

    def run(self, loop: Loop, sleep: Sleep | None = None) -> None:
        """Look at frames until the camera is closed. `sleep` controls the tray's lamps, if it has any."""
        try:
            for seen in sleep.lit_frames(self._camera) if sleep else self._camera.frames():
                if isinstance(seen, CameraLost):
                    self._lost_in = self._lost_in or self._play
                    loop.post(Trouble(loop.clock(), "camera", seen.reason))
                else:
                    for event in self.look(*seen):
                        # A sender's clock may run ahead of ours, and the table's must not follow it.
                        loop.post(replace(event, t=min(event.t, loop.clock())))
        # Stop the loop, or the tray would seem to play on while it reads nothing.
        except Exception as failure:
            loop.stop(failure)

    def look(self, t: float, picture: Picture) -> Iterator[Event]:
        is_first, self.picture = self.picture is None, picture
        if (framing := self._camera.framing) and framing is not self._framing:
            self._before_break = None if is_first or framing.follows_aiming else faces_of(self.dice)
            self._framing, self._area, self.dice = framing, framing.area, ()
            self._watcher.reader = self._new_reader()
            self._watcher.forget()
        if self._lost_in:
            # If play went on by button meanwhile, the dice in view may be scored already. So frames from
            # before the last move are skipped, and the watcher starts afresh.
            if self._lost_in != self._play and not is_first:
                if t < self._played_at:
                    return
                self._watcher.forget()
                self._before_break = None
                yield Said(t, say("the camera is back: dice thrown while it was away are not counted"))
            self._lost_in = None
            yield Trouble(t, "camera")
        # The jobs are taken before `_wanted` is read, so that none is for a newer game than the reader.
        jobs = [self._jobs.get() for _ in range(self._jobs.qsize())]
        kind, counts = self._wanted
        if kind != self._watcher.reader.kind:
            self._watcher.reader = self._new_reader()
            self.dice = ()
            self.lessons.cancel()
            if isinstance(self._camera, VirtualTray):
                self._camera.clear()
        if self._warning:
            yield Said(t, self._warning, warning=True)
            self._warning = None
        self._watcher.expect(counts)
        for sight in self._watcher.see(picture, t):
            # Virtual dice that were laid out keep the table's ids, so only a throw replaces `self.dice`.
            if isinstance(sight, Rest) and (sight.landed or self._table.source is not Source.VIRTUAL):
                self.dice = sight.dice
            yield sight
            if isinstance(sight, Rest) and self._before_break is not None:
                if not (sight.landed or within(faces_of(sight.lying), self._before_break)):
                    yield Found(t, sight.lying)
                self._before_break = None
        for number, (job_kind, job) in enumerate(jobs, 1):
            if isinstance(job, LayDice) and any(isinstance(later, LayDice) for _, later in jobs[number:]):
                continue  # A later layout replaces this one, so drawing it would only delay that.
            try:
                if job_kind == self._watcher.reader.kind:
                    yield from self._do(job, t, picture)
            except (VisionError, DeviceError) as error:
                yield Said(t, message_of(error), warning=True)

    def report(self, record: str) -> bytes:
        """Make a fault report of the last few throws. Any thread may call this."""
        return self._watcher.report({"record.txt": record})

    def _do(self, job: Job, t: float, picture: Picture) -> Iterator[Event]:
        kind = self._watcher.reader.kind
        match job:
            case Learn(die, face):
                self._watcher.reader.learn(die, face)
            case ThrowDice() if isinstance(self._camera, VirtualTray):
                throw_dice(self._camera, job, kind, self.dice)
            case LayDice() if isinstance(self._camera, VirtualTray):
                self.dice = lay_dice(self._camera, job, self._watcher, self.dice, t)
            case Teach():
                yield from self.lessons.do(job, kind, t, picture)
            case Report(record):
                save_report(self._data, self.report(record))
                yield Said(t, say("saved: fetch the report from the page, under More"))
            case Calibrate():
                found = examine(picture, Reader(kind, self._data).read(picture))
                if found.area:
                    self._save_area(found.area)
                    self._area = found.area
                    self._watcher.reader = self._new_reader()
                faults = [
                    joined(": ", [each.check, each.words]) for each in found.findings if each.ok is False
                ]
                yield Said(t, faults[0] if faults else say("calibrated: all is well"))

    def _new_reader(self) -> Reader:
        # What was learnt about the owner's dice does not apply to drawn ones.
        data = None if isinstance(self._camera, VirtualTray) else self._data
        try:
            reader = Reader(self._wanted[0], data, area=self._area)
            self._warning = reader.warning
        except VisionError as error:
            reader = Reader(self._wanted[0], area=self._area)
            self._warning = say("{cause}. Reading without the taught dice", cause=message_of(error))
        return reader
