"""The doctor's checks, run for the page, which also stands in for the person at the keyboard."""

import queue
import threading
import time
from contextlib import closing, suppress
from dataclasses import asdict

from dicetray_core.finding import Finding
from dicetray_core.settings.camera_sources import is_fixed
from dicetray_core.table.events import Trouble
from dicetray_firmware.devices import is_pi
from dicetray_firmware.host.parts import TrayParts
from dicetray_firmware.host.setup_mode import Lease
from dicetray_messages import say

POLL_SECONDS = 0.2
HANDOVER_SECONDS = 20.0


class _Abandoned(Exception):
    """No page is watching any more, so the tray should have its devices back."""


class DoctorRun:
    """One run of the checks. It starts at once, on a thread of its own."""

    def __init__(self, tray: TrayParts, *, guided: bool) -> None:
        """If `guided`, it asks about the LEDs, lamps and buzzer, and has each button pressed."""
        self.watched = Lease(time.monotonic)
        self.watched.hold()
        self._tray, self._guided = tray, guided
        self.findings: list[Finding] = []
        self._instruction = self._question = ""
        self._answers: queue.SimpleQueue[tuple[str, bool]] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="doctor", daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def report(self) -> dict[str, object]:
        running = self.running  # Read first, so that a finished run has all its findings.
        return {
            "running": running,
            "findings": [asdict(finding) for finding in self.findings],
            "instruction": self._instruction,
            "question": self._question,
            "question_key": str(self._question),
        }

    def answer(self, question: str, yes: bool) -> None:
        self._answers.put((question, yes))

    def tell(self, words: str) -> None:
        self._instruction = words

    def confirms(self, question: str) -> bool:
        self._question = question
        while self.watched.held:
            with suppress(queue.Empty):
                answered, yes = self._answers.get(timeout=POLL_SECONDS)
                # A page sends back the question, so that a double tap cannot answer the next.
                if answered == question:
                    return yes
        raise _Abandoned

    def _run(self) -> None:
        # The import is here because it would slow every start of the tray.
        from dicetray_firmware.checkup.doctor import check_everything

        tray, loop, source = self._tray, self._tray.loop, self._tray.cameras.source
        checks = check_everything(tray.data, source, self if self._guided else None)
        try:
            if is_pi() or is_fixed(source):
                loop.post(
                    Trouble(loop.clock(), "doctor", say("the doctor is at work, so throws do not count"))
                )
                tray.devices_wanted.set()
                tray.devices_closed.wait(HANDOVER_SECONDS)
            with suppress(_Abandoned), closing(checks):
                for finding in checks:
                    self._instruction = self._question = ""
                    self.findings.append(finding)
                    if not self.watched.held:
                        break
        finally:
            self._instruction = self._question = ""
            tray.devices_wanted.clear()
            loop.post(Trouble(loop.clock(), "doctor"))
