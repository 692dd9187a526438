"""Watching the table through this device's own camera. Until it is started, the game has no camera."""

from pydantic import Json

from dicetray_app import codec
from dicetray_core.camera.aim import advice_on_aim
from dicetray_core.camera.sender import AIMING, SILENCE_SECONDS, About, Framing
from dicetray_core.camera.timeline import Timeline
from dicetray_core.camera.vision import Vision, not_after
from dicetray_core.command_table import Command
from dicetray_core.core import Core
from dicetray_core.games.journal import Source
from dicetray_core.roles import Role
from dicetray_core.settings.calibration import Area
from dicetray_core.table.events import CameraChanged, Trouble
from dicetray_messages import say
from dicetray_vision.throws.watcher import Watcher

PAUSED = say("the camera has stopped: keep the screen on, with this page at the front")
LONGEST_TICK_SECONDS = 1.0
"""A gap between ticks adds at most this to a silence: a longer one means that the worker itself was busy."""


class Filming:
    def __init__(self, core: Core) -> None:
        self._core, self._ticked, self._silence = core, core.clock(), 0.0
        core.seen = self.vision = Vision(core.table, core.data, Watcher, tonight=core.tonight)
        self._timeline: Timeline | None = None
        """None while the camera is being aimed, or is off."""
        self._area: Area | None = None
        self.commands = [
            Command(self.aim, "POST", "/page/aim", Role.PLAYER),
            Command(self.frames, "POST", "/api/frame", Role.PLAYER),
        ]

    def aim(self, content: bytes, about: Json[About]) -> object:
        core, self._timeline = self._core, None
        if core.table.source is Source.REAL:
            core.apply(self.vision.lose_camera(core.clock(), AIMING))
        return advice_on_aim(codec.photo(content), about, core.table.game.dice.kind, core.data)

    def frames(self, content: bytes, about: Json[About]) -> object:
        core = self._core
        if about.stop:
            self._stop()
            return {}
        if core.table.source is not Source.REAL:
            core.apply(CameraChanged(core.clock(), Source.REAL))
        if self._timeline is None or about.area != self._area:
            self.vision.reframe(Framing(about.area, follows_aiming=self._timeline is None))
            self._timeline, self._area = Timeline(), about.area
        for stamp, packed in about.frames_in(content):
            picture = codec.photo(packed) if packed else None
            for frame in self._timeline.add(stamp, picture, core.clock(), may_pause=False):
                for event in self.vision.look(*frame):
                    core.apply(not_after(event, core.clock()))
        self._silence = 0
        return {"has_picture": self._timeline.picture is not None}

    def tick(self, t: float) -> None:
        core = self._core
        self._silence += min(t - self._ticked, LONGEST_TICK_SECONDS)
        self._ticked = t
        is_silent = self._timeline is not None and self._silence > SILENCE_SECONDS
        if is_silent and "camera" not in core.table.troubles:
            core.apply(self.vision.lose_camera(t, PAUSED))
        if is_silent or self._timeline is None:
            for event in self.vision.work_without_frame(t):
                core.apply(event)

    def _stop(self) -> None:
        core = self._core
        self.vision.picture = self._timeline = None
        core.apply(Trouble(core.clock(), "camera"))
        core.apply(CameraChanged(core.clock(), Source.TYPED))
