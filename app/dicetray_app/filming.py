"""Watching the table through this device's own camera. Until it is started, the game has no camera."""

from pydantic import Json

from dicetray_app import codec
from dicetray_core.camera.aim import advice_on_aim
from dicetray_core.camera.sender import AIMING, SILENCE_SECONDS, About, Framing
from dicetray_core.camera.timeline import Timeline
from dicetray_core.camera.vision import Vision, not_after
from dicetray_core.command_table import Command
from dicetray_core.core import Core, Update
from dicetray_core.games.journal import Source
from dicetray_core.roles import Role
from dicetray_core.settings.calibration import Area
from dicetray_core.table.events import CameraChanged, Learn, Said, Trouble
from dicetray_scorer.messages import message_of, say
from dicetray_vision.dice import VisionError
from dicetray_vision.reader import Reader
from dicetray_vision.throws.watcher import Watcher

PAUSED = say("the camera has stopped: keep the screen on, with this page at the front")
LONGEST_TICK_SECONDS = 1.0
"""After a longer gap the worker was busy, and the frames of that time are still waiting for it."""


class Filming:
    def __init__(self, core: Core) -> None:
        self._core, self._ticked, self._silence = core, core.clock(), 0.0
        self._corrections: list[tuple[str, Learn]] = []
        """Those of photos, each with its kind of dice."""
        self._vision: Vision[Watcher] | None = None
        self._timeline: Timeline | None = None
        """None while the camera is being aimed."""
        self._area: Area | None = None
        self.commands = [
            Command(self.aim, "POST", "/page/aim", Role.PLAYER),
            Command(self.frames, "POST", "/api/frame", Role.PLAYER),
        ]

    def aim(self, content: bytes, about: Json[About]) -> object:
        core, self._timeline = self._core, None
        if self._vision:
            core.apply(self._vision.lose_camera(core.clock(), AIMING))
        return advice_on_aim(codec.photo(content), about, core.table.game.dice.kind, core.data)

    def frames(self, content: bytes, about: Json[About]) -> object:
        core = self._core
        if about.stop:
            self._stop()
            return {}
        vision = self._vision or self._start()
        if self._timeline is None or about.area != self._area:
            vision.reframe(Framing(about.area, follows_aiming=self._timeline is None))
            self._timeline, self._area = Timeline(), about.area
        for stamp, packed in about.frames_in(content):
            picture = codec.photo(packed) if packed else None
            for frame in self._timeline.add(stamp, picture, core.clock(), may_pause=False):
                for event in vision.look(*frame):
                    core.apply(not_after(event, core.clock()))
        self._silence = 0
        return {"has_picture": self._timeline.picture is not None}

    def follow(self, update: Update) -> None:
        if self._vision:
            self._vision.follow(update)
        else:
            kind = update.view.game.dice.kind
            self._corrections += [(kind, each) for each in update.effects if isinstance(each, Learn)]

    def tick(self, t: float) -> None:
        core = self._core
        self._silence += min(t - self._ticked, LONGEST_TICK_SECONDS)
        self._ticked = t
        is_silent = self._timeline is not None and self._silence > SILENCE_SECONDS
        if self._vision and is_silent and "camera" not in core.table.troubles:
            core.apply(self._vision.lose_camera(t, PAUSED))
        while self._corrections:
            kind, correction = self._corrections.pop(0)
            try:
                Reader(kind, core.data).learn(correction.die, correction.face)
            except VisionError as error:
                core.apply(Said(t, message_of(error), warning=True))

    def reload(self) -> None:
        if self._vision:
            self._vision.reload()

    def _start(self) -> Vision[Watcher]:
        core = self._core
        core.apply(CameraChanged(core.clock(), Source.REAL))
        core.seen = self._vision = Vision(core.table, core.data, Watcher)
        return self._vision

    def _stop(self) -> None:
        core = self._core
        core.seen = self._vision = self._timeline = None
        core.apply(Trouble(core.clock(), "camera"))
        core.apply(CameraChanged(core.clock(), Source.TYPED))
