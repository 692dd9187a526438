"""Puts the parts together and runs them. Pi, webcam, video and virtual tray differ only in their devices."""

import sys
import threading
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from dicetray_core.command_table import Call
from dicetray_core.core import Listener
from dicetray_core.listeners.tentative_file import TentativeFile
from dicetray_core.settings import CameraSettings, Pins, Settings
from dicetray_core.settings.calibration import Area, load_area, save_area
from dicetray_core.settings.camera_sources import is_fixed
from dicetray_core.table.events import CameraChanged, Trouble
from dicetray_firmware.devices import DeviceError, is_pi
from dicetray_firmware.devices.camera import Camera, CameraLost
from dicetray_firmware.devices.terminal import Terminal, log
from dicetray_firmware.devices.wall_clock import WallClock
from dicetray_firmware.devices.watchdog import Watchdog
from dicetray_firmware.devices.webcam import SLOW_SECONDS
from dicetray_firmware.display.signs import Signboard
from dicetray_firmware.host.address_sign import AddressSign
from dicetray_firmware.host.camera_choice import NoCamera, dice_source, open_source
from dicetray_firmware.host.care import Caretaker
from dicetray_firmware.host.console import Console
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.host.outputs import log_warnings
from dicetray_firmware.host.parts import PageServer, TrayParts
from dicetray_firmware.host.presses import QUIT_KEY, Keyboard
from dicetray_firmware.host.setup_mode import CameraPreview
from dicetray_firmware.host.vision_worker import VisionWorker
from dicetray_messages import message_of, say
from dicetray_vision import Rest

if TYPE_CHECKING:
    from dicetray_firmware.system.appliance import Appliance

_SETTING_UP = say("the camera is being set up, so throws do not count")


@dataclass(frozen=True)
class _DevicePlan:
    """All that cannot change without opening the devices afresh."""

    source: str
    camera: CameraSettings | None
    pins: Pins | None
    previewing: bool
    opening: int
    lent: bool


class Tray:
    def __init__(
        self,
        loop: Loop,
        source: str,
        data: Path,
        *,
        draw: bool = True,
        web: PageServer | None = None,
        appliance: "Appliance | None" = None,
    ) -> None:
        self._loop, self._data, self._draw, self._is_pi = loop, data, draw, is_pi()
        self._keyboard, self._web = Keyboard(), web
        self._signs = Signboard(lambda: loop.clock(), self._log_sign)
        self._parts = TrayParts(loop, data, source, self._signs, appliance)
        self._cameras, self._settings = self._parts.cameras, self._parts.settings

    def run(self, camera: Camera | None, presses: Sequence[Call] = ()) -> None:
        """Play until the loop is stopped or the video ends. `camera` is the source, if it is open already."""
        live = camera is None or camera.live
        self._cameras.camera = camera
        with Terminal(self._on_key if live else None) as terminal, ExitStack() as listening:
            self._listen(listening, listening.enter_context(closing(self._parts.webhooks)))
            if live:
                self._listen(listening, TentativeFile(self._loop.table, self._data))
                self._loop.take_moment(self._loop.table.view())
            if self._web:
                self._serve(listening, self._web)
            if self._draw:
                self._listen(
                    listening, self._with_signs(Console(terminal, self._cameras, self._web, live=live))
                )
            if not self._has_screen:
                self._listen(listening, log_warnings)
            if camera is None or camera.live:
                self._play_live(camera, presses)
            else:
                self._play_video(camera, presses)

    def _serve(self, until: ExitStack, web: PageServer) -> None:
        web.serve(self._parts)
        appliance = self._parts.appliance
        sign = AddressSign(web.urls, self._signs, appliance.wifi if appliance else None)
        if web.public:
            self._listen(until, sign)
        if appliance:
            self._loop.table.installed = True
            self._listen(until, Caretaker(self._loop, appliance, sign.show_again))

    def _play_video(self, camera: Camera, presses: Iterable[Call]) -> None:
        """Play a video on one thread and by its own clock, so that every run is the same."""
        loop, due, now = self._loop, deque(presses), 0.0
        loop.clock = lambda: now
        self._settings.reload()
        with ExitStack() as devices:
            vision = self._open_vision(devices, camera, self._settings.current)
            for seen in camera.frames():
                if loop.stopped or isinstance(seen, CameraLost):
                    return
                now, picture = seen
                while due and due[0].t <= now:
                    loop.post(due.popleft())
                loop.step(0)
                for event in vision.look(now, picture):
                    loop.apply(event)
            # End with a rest, since presses may be waiting for dice that never came to one.
            loop.apply(Rest(now, lying=vision.dice))
            for press in due:
                loop.take(press)

    def _play_live(self, camera: Camera | None, presses: Iterable[Call]) -> None:
        """Play until stopped. The devices are reopened after the doctor's use or a change on the page."""
        loop, watchdog, wall_clock = self._loop, Watchdog(), WallClock()
        began = loop.clock()
        due = deque(replace(press, t=began + press.t) for press in presses)
        while not loop.stopped:
            with ExitStack() as devices:
                plan = self._plan_devices()
                if plan.lent:
                    self._parts.devices_closed.set()
                    devices.callback(self._parts.devices_closed.clear)
                elif not loop.stopped:
                    camera = self._open_devices(devices, camera, plan)
                while not (loop.stopped or self._must_reopen(plan)):
                    while due and due[0].t <= loop.clock():
                        loop.post(due.popleft())
                    if jump_warning := wall_clock.jump_warning():
                        loop.tell(jump_warning, warning=True)
                    loop.step()
                    watchdog.feed(camera)
            camera = None
        loop.step(0)

    def _plan_devices(self) -> _DevicePlan:
        self._settings.reload()
        self._cameras.remember(self._settings.current.camera.source)
        if self._cameras.wanted != self._cameras.source:
            self._change_camera()
        return self._plan_for(self._cameras.source)

    def _plan_for(self, source: str) -> _DevicePlan:
        settings, fixed = self._settings.current, is_fixed(source)
        return _DevicePlan(
            source,
            settings.camera if fixed else None,
            settings.pins if self._is_pi else None,
            previewing=fixed and self._parts.camera_setup.held,
            opening=self._cameras.openings,
            lent=self._parts.devices_wanted.is_set(),
        )

    def _must_reopen(self, plan: _DevicePlan) -> bool:
        vision = self._loop.seen
        is_busy = isinstance(vision, CameraPreview) and vision.busy
        return not is_busy and plan != self._plan_for(self._cameras.wanted)

    def _open_devices(self, devices: ExitStack, camera: Camera | None, plan: _DevicePlan) -> Camera:
        loop, parts, settings = self._loop, self._parts, self._settings.current
        loop.post(Trouble(loop.clock(), "setup", _SETTING_UP if plan.previewing else ""))
        camera = self._cameras.camera = camera or self._reopen(settings)
        devices.callback(setattr, self._cameras, "camera", None)
        devices.callback(setattr, loop, "seen", None)
        panel = None
        if self._is_pi:
            # The import is here because a PC starts sooner without gpiozero and luma.
            from dicetray_firmware.host.panel import Panel

            panel = devices.enter_context(Panel(loop, settings))
            self._listen(
                devices, lambda _: panel.adjust(self._settings.current, test_pattern=parts.test_pattern.held)
            )
            self._listen(devices, self._with_signs(panel))
        if plan.previewing:
            loop.seen = preview = CameraPreview(camera)
            work = partial(preview.run, loop)
        else:
            vision = self._open_vision(devices, camera, settings)
            work = partial(vision.run, loop, panel.sleep if panel else None)
            if plan.source.isdigit():
                self._tell_if_slow(devices, vision)
        worker = threading.Thread(target=work, name="vision", daemon=True)
        worker.start()
        devices.callback(worker.join, 5)
        devices.callback(camera.close)
        return camera

    def _change_camera(self) -> None:
        loop, source = self._loop, self._cameras.wanted
        self._cameras.source = source
        loop.step(0)  # The last camera's events come first.
        loop.apply(Trouble(loop.clock(), "camera"))
        loop.apply(CameraChanged(loop.clock(), dice_source(source)))
        self._settings.change_or_warn({"camera.source": source})

    def _tell_if_slow(self, until: ExitStack, vision: VisionWorker) -> None:
        def tell() -> None:
            if vision.picture is None and "camera" not in self._loop.table.troubles:
                self._loop.tell(say("the webcam is opening, which can take a while"))

        timer = threading.Timer(SLOW_SECONDS, tell)
        timer.start()
        until.callback(timer.cancel)

    @property
    def _has_screen(self) -> bool:
        return self._draw and sys.stdout.isatty()

    def _with_signs(self, display: Listener) -> Listener:
        return lambda update: display(replace(update, view=self._signs.over(update.view, update.t)))

    def _log_sign(self, text: str) -> None:
        if not self._has_screen:
            log(text)

    def _reopen(self, settings: Settings) -> Camera:
        try:
            if self._web and self._cameras.source == "phone":
                self._web.admit_phones(self._data)
                # Translators: {network} is "the home network" or "this machine only".
                self._loop.tell(say("listening for a phone on {network}", network=self._web.phone_reach))
            return open_source(self._cameras.source, settings, keep_trying=True)
        except DeviceError as error:
            return NoCamera(message_of(error))

    def _open_vision(self, devices: ExitStack, camera: Camera, settings: Settings) -> VisionWorker:
        area: Area | None = None
        name = self._cameras.source
        try:
            area = load_area(self._data, name, settings)
        except DeviceError as error:
            self._loop.tell(message_of(error), warning=True)
        # A phone's area is not saved: it stands somewhere else each time, and must not replace a fixed
        # camera's.
        save = (lambda _: None) if name == "phone" else partial(save_area, self._data, name, settings)
        vision = VisionWorker(camera, self._loop.table, self._data, area, save, self._loop.tonight)
        self._loop.seen = vision
        self._listen(devices, vision.follow)
        return vision

    def _on_key(self, key: str) -> None:
        if key.lower() == QUIT_KEY:
            self._loop.stop()
        elif event := self._keyboard.event(key, self._loop.clock()):
            self._loop.post(event)

    def _listen(self, until: ExitStack, listener: Listener) -> None:
        self._loop.listeners.append(listener)
        until.callback(self._loop.listeners.remove, listener)
