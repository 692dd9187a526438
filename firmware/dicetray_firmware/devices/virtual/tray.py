"""The virtual tray as a camera."""

import functools
import math
import threading
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dicetray_core.table.events import MOST_VIRTUAL_DICE
from dicetray_firmware.devices.camera import Camera, Frame
from dicetray_firmware.devices.device import Clock
from dicetray_firmware.devices.virtual import scene
from dicetray_firmware.devices.virtual.bones import draw_bone
from dicetray_firmware.devices.virtual.cubes import draw_cube
from dicetray_firmware.devices.virtual.motion import LEAVE_SECONDS, Pose, Trajectory, plan_throw
from dicetray_vision import Die, Picture

FRAME_SECONDS = 1 / 30
PAUSE_SECONDS = 0.6
"""The tray lies still at least this long between one movement and the next."""
CHANCES: Mapping[str, Mapping[str, float]] = {
    "pips": dict.fromkeys("123456", 1),
    "moguls": {"green": 2, "blue": 2, "black": 1, "double": 1},
    "astragali": {"flat": 4, "concave": 4, "convex": 1, "sinuous": 1},
}
_ROOM_MM = {"pips": 28.0, "moguls": 28.0, "astragali": 39.0}


@dataclass(frozen=True)
class _Die:
    kind: str
    face: str
    path: Trajectory


class VirtualTray(Camera):
    """One thread may throw while another takes frames. A throw made while dice still move waits its turn."""

    def __init__(self, seed: int | None = None, clock: Clock = time.monotonic) -> None:
        self._face_rng, self._path_rng = map(np.random.default_rng, np.random.SeedSequence(seed).spawn(2))
        self._clock = clock
        self._closed = threading.Event()
        self._dice: tuple[_Die, ...] = ()
        self._drawn: tuple[object, Picture] | None = None
        self._first_frame = math.inf
        self.still_from = -math.inf
        """When the last movement that was asked for ends."""

    def throw(
        self,
        kind: str,
        count: int,
        *,
        keep: Collection[int] = (),
        faces: Sequence[str] | None = None,
        chances: Mapping[str, float] | None = None,
    ) -> None:
        """Take out all dice but those at the places in `keep`, counted from 0 at the left; throw `count`.

        Forced `faces` come to lie in that order from left to right. `chances` are weights, by face.
        """
        faces = pick_faces(self._face_rng, kind, count, chances) if faces is None else faces
        kept = [die for place, die in enumerate(self._lying()) if place in keep]
        if (
            len(faces) != count
            or not set(faces) <= set(CHANCES[kind])
            or len(kept) + count > MOST_VIRTUAL_DICE
        ):
            raise ValueError(f"the virtual tray cannot throw {count} {kind} showing {' '.join(faces)}")
        self._take_out(kept)
        paths = plan_throw(
            self._path_rng, self._next_move(), count, _ROOM_MM[kind], [die.path for die in kept]
        )
        paths.sort(key=lambda path: path.rest.x)
        self._dice += tuple(_Die(kind, face, path) for face, path in zip(faces, paths, strict=True))
        self.still_from = max([self.still_from, *(path.stops for path in paths)])

    def lay(
        self, kind: str, thrown: Sequence[Die], aside: Sequence[Die], seen: Sequence[Die]
    ) -> tuple[Die, ...]:
        """Show just these dice, at once. Gives them from left to right, each with its box in the picture.

        `seen` are those that lie there now, from left to right. A die that is among them stays where it is.
        """
        lying = dict(zip((die.id for die in seen), self._lying(), strict=False))
        placed = {
            die.id: lying.pop(die.id).path for die in (*thrown, *aside) if die.id >= 0 and die.id in lying
        }
        for die in aside:
            alike = [key for key, other in lying.items() if other.face == die.face]
            if die.id not in placed and alike:
                placed[die.id] = lying.pop(die.id if die.id in alike else alike[0]).path
        new, now = [die.id for die in (*thrown, *aside) if die.id not in placed], self._clock()
        paths = plan_throw(self._path_rng, now, len(new), _ROOM_MM[kind], list(placed.values()))
        placed |= zip(new, sorted(paths, key=lambda path: path.rest.x), strict=True)
        dice = sorted((*thrown, *aside), key=lambda die: placed[die.id].rest.x)
        self._dice = tuple(
            _Die(kind, die.face, replace(placed[die.id], thrown=-math.inf, stops=-math.inf)) for die in dice
        )
        self.still_from = now
        return tuple(replace(die, box=_box(kind, placed[die.id].rest)) for die in dice)

    def clear(self) -> None:
        self._take_out([])

    @property
    def is_still(self) -> bool:
        return self._clock() >= self.still_from

    def wait_until_still(self) -> None:
        self._closed.wait(max(0, self.still_from - self._clock()))

    def frame_at(self, t: float) -> Picture:
        """Draw the tray at `t`. The array is read-only, and is the same one for as long as nothing moves."""
        self._first_frame = min(self._first_frame, t)
        placed = [(die, pose) for die in self._dice if (pose := die.path.pose(t))]
        if self._drawn is None or self._drawn[0] != placed:
            layers = [
                _at_rest(die.kind, die.face, pose)
                if pose == die.path.rest
                else _draw(die.kind, die.face, pose)
                for die, pose in sorted(placed, key=lambda pair: pair[1].lift)
            ]
            frame = scene.empty_tray().copy()
            for layer in [shadow for shadow, _ in layers] + [body for _, body in layers]:
                layer.lay_on(frame)
            frame.flags.writeable = False
            self._drawn = placed, frame
        return self._drawn[1]

    def frames(self) -> Iterator[Frame]:
        while not self._closed.is_set():
            t = self._clock()
            yield t, self.frame_at(t)
            self._closed.wait(t + FRAME_SECONDS - self._clock())

    def close(self) -> None:
        self._closed.set()

    def _lying(self) -> list[_Die]:
        return sorted(
            (die for die in self._dice if die.path.taken == math.inf), key=lambda die: die.path.rest.x
        )

    def _next_move(self) -> float:
        """When the next movement may begin. It waits for the first frames, or it would count as no throw."""
        now = self._clock()
        return max(now, self.still_from + PAUSE_SECONDS, min(self._first_frame, now) + PAUSE_SECONDS)

    def _take_out(self, kept: Sequence[_Die]) -> None:
        t, long_ago = self._next_move(), self._clock() - 5
        leaving = [die for die in self._lying() if die not in kept]
        if leaving:
            self.still_from = t + LEAVE_SECONDS
        self._dice = tuple(
            replace(die, path=replace(die.path, taken=t)) if die in leaving else die
            for die in self._dice
            if die.path.taken > long_ago
        )


def pick_faces(
    random: np.random.Generator, kind: str, count: int, chances: Mapping[str, float] | None = None
) -> list[str]:
    chances = chances or CHANCES[kind]
    weights = np.array(list(chances.values()), float)
    return [str(face) for face in random.choice(list(chances), count, p=weights / weights.sum())]


def _box(kind: str, pose: Pose) -> tuple[float, float, float, float]:
    reach = _ROOM_MM[kind] / 3
    corners = np.array(
        [[pose.x + side * reach, pose.y + side * reach, reach] for side in (-1, 1)], np.float32
    )
    left, top, right, bottom = map(float, scene.project(corners).ravel())
    return left, top, right, bottom


def _draw(kind: str, face: str, pose: Pose, *, fine: bool = False) -> tuple[scene.Layer, scene.Layer]:
    return draw_bone(face, pose) if kind == "astragali" else draw_cube(kind, face, pose, fine=fine)


@functools.lru_cache(maxsize=2 * MOST_VIRTUAL_DICE)
def _at_rest(kind: str, face: str, pose: Pose) -> tuple[scene.Layer, scene.Layer]:
    return _draw(kind, face, pose, fine=True)
