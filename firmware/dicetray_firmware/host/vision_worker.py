"""The vision worker: a tray's camera on a thread of its own, and the jobs that only a tray has."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path

from dicetray_core.camera.vision import Vision, not_after
from dicetray_core.settings.calibration import Area
from dicetray_core.table import Event, Table
from dicetray_core.table.events import Calibrate, Job, LayDice, Report, Said, ThrowDice
from dicetray_firmware.checkup.advice import examine
from dicetray_firmware.devices.camera import Camera, CameraLost
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_firmware.host.fault_reports import save_report
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.host.sleep import Sleep
from dicetray_messages import joined, say
from dicetray_vision import Picture, Reader
from dicetray_vision.reports.recorder import Recorder
from dicetray_vision.teaching.tonight import TonightsDice


class VisionWorker(Vision[Recorder]):
    """`follow` is a listener, on the loop's thread. `look` and `run` are for the worker."""

    def __init__(
        self,
        camera: Camera,
        table: Table,
        data: Path,
        area: Area | None = None,
        save_area: Callable[[Area], object] = lambda _: None,
        tonight: TonightsDice | None = None,
    ) -> None:
        # What was learnt about the owner's dice does not apply to drawn ones.
        is_real = not isinstance(camera, VirtualTray)
        super().__init__(table, data, Recorder, area, uses_lessons=is_real, tonight=tonight)
        self._camera, self._data, self._save_area = camera, data, save_area
        self._framing = camera.framing

    def run(self, loop: Loop, sleep: Sleep | None = None) -> None:
        """Look at frames until the camera is closed. `sleep` controls the tray's lamps, if it has any."""
        try:
            for seen in sleep.lit_frames(self._camera) if sleep else self._camera.frames():
                if isinstance(seen, CameraLost):
                    loop.post(self.lose_camera(loop.clock(), seen.reason))
                    events = self.work_without_frame(loop.clock())
                else:
                    events = self.look(*seen)
                for event in events:
                    loop.post(not_after(event, loop.clock()))
        # Stop the loop, or the tray would seem to play on while it reads nothing.
        except Exception as failure:
            loop.stop(failure)

    def look(self, t: float, picture: Picture) -> Iterator[Event]:
        if (framing := self._camera.framing) and framing is not self._framing:
            self._framing = framing
            self.reframe(framing)
        return super().look(t, picture)

    def report(self, record: str) -> bytes:
        """Make a fault report of the last few throws. Any thread may call this."""
        return self.watcher.report({"record.txt": record})

    def _change_dice(self) -> None:
        super()._change_dice()
        if isinstance(self._camera, VirtualTray):
            self._camera.clear()

    def _do(self, job: Job, t: float, picture: Picture | None) -> Iterator[Event]:
        kind = self.watcher.reader.kind
        match job:
            case ThrowDice() if isinstance(self._camera, VirtualTray):
                keep = [place for place, die in enumerate(self.dice) if die.id in job.leave]
                self._camera.throw(kind, random.choice(job.counts), keep=keep, chances=job.chances)
            case LayDice() if isinstance(self._camera, VirtualTray):
                self._lay_dice(self._camera, job, t)
            case Report(record):
                save_report(self._data, self.report(record))
                yield Said(t, say("saved: fetch the report from the page, under More"))
            case Calibrate() if picture is not None:
                found = examine(picture, Reader(kind, self._data).read(picture))
                if found.area:
                    self._save_area(found.area)
                    self._area = found.area
                    self.reload()
                faults = [
                    joined(": ", [each.check, each.words]) for each in found.findings if each.ok is False
                ]
                yield Said(t, faults[0] if faults else say("calibrated: all is well"))
            case _:
                yield from super()._do(job, t, picture)

    def _lay_dice(self, tray: VirtualTray, job: LayDice, t: float) -> None:
        """Lay dice out on the virtual tray, with the ids that the table knows, unless they lie so already."""
        wanted = {(die.id, die.face) for die in job.thrown + job.aside}
        if tray.is_still and wanted == {(die.id, die.face) for die in self.dice}:
            return
        self.dice = tray.lay(self.watcher.reader.kind, job.thrown, job.aside, self.dice)
        # Laid dice must not count as a throw, and a real one may come before the next frame. So the watcher
        # starts afresh from this picture.
        self.watcher.forget()
        self.watcher.see(tray.frame_at(t), t)
