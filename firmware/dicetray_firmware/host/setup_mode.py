"""Setting the tray up from the page, while the game keeps running but takes no throws from the camera."""

import math
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from dicetray_core.errors import DeviceError
from dicetray_core.table.events import Trouble
from dicetray_firmware.devices.camera import Camera, CameraLost
from dicetray_firmware.host.loop import Loop
from dicetray_messages import say
from dicetray_vision import Die, Picture

LEASE_SECONDS = 8.0

Result = TypeVar("Result")


class Lease:
    """A flag that expires unless renewed, so a phone that is put away cannot leave the tray in set-up."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock, self._until = clock, -math.inf

    @property
    def held(self) -> bool:
        return self._clock() < self._until

    def hold(self, on: bool = True) -> None:
        self._until = self._clock() + LEASE_SECONDS if on else -math.inf


class CameraPreview:
    """Takes the vision worker's place. It shows frames and reads none, so dice laid out are no throw."""

    def __init__(self, camera: Camera) -> None:
        self.picture: Picture | None = None
        self.dice: tuple[Die, ...] = ()
        self._camera = camera
        self._jobs: queue.SimpleQueue[tuple[Callable[[Camera], Any], Future[Any]]] = queue.SimpleQueue()
        self._working = threading.Event()

    @property
    def busy(self) -> bool:
        """Whether a job is running or waiting, so that the camera must stay open."""
        return self._working.is_set() or not self._jobs.empty()

    def call(self, work: Callable[[Camera], Result]) -> Future[Result]:
        """Have `work` done with the camera, on the thread that reads it."""
        answer: Future[Result] = Future()
        self._jobs.put((work, answer))
        return answer

    def run(self, loop: Loop) -> None:
        """Keep the latest picture and do the jobs, until the camera is closed."""
        told = None
        try:
            for seen in self._camera.frames():
                trouble = seen.reason if isinstance(seen, CameraLost) else ""
                if trouble != told:
                    loop.post(Trouble(loop.clock(), "camera", told := trouble))
                if not isinstance(seen, CameraLost):
                    self.picture = seen[1]
                self._do_jobs(trouble)
            self._do_jobs(say("the camera was closed meanwhile: try again"))
        except Exception as failure:
            loop.stop(failure)

    def _do_jobs(self, trouble: str) -> None:
        while not self._jobs.empty():
            self._working.set()
            work, answer = self._jobs.get()
            if answer.set_running_or_notify_cancel():
                try:
                    if trouble:
                        raise DeviceError(trouble)
                    answer.set_result(work(self._camera))
                except Exception as error:  # The future raises it again in the thread that asked.
                    answer.set_exception(error)
            self._working.clear()
