"""What can happen at the tray, acted out frame by frame."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from dicetray_training.scenes import compose
from dicetray_training.scenes.colours import Array, Rng
from dicetray_training.scenes.physics import World
from dicetray_training.scenes.scene import Pixels
from soak.simulation.camera import Film

WIDTH = 768
OFF_STAGE = np.array([0.0, -250.0])
COCKED = np.cos(np.radians(20))


class Stage:
    def __init__(
        self, rng: Rng, stock: compose.Stock, kind: str, count: int, show: Callable[[float, Pixels], None]
    ) -> None:
        self._rng, self._show = rng, show
        self.scene = compose.empty_tray(rng, WIDTH)
        self.pieces = self.scene.pieces = compose.dice_set(rng, self.scene, stock, kind, count)
        filming, self._clock = rng.spawn(2)
        self.film = Film(filming, self.scene)
        self._world = World(self.pieces)
        self._rate = rng.choice([12, 20, 30])
        self._uneven = rng.random() < 0.4
        self._frame: Pixels | None = None
        self._live = False
        self._to_wedge: int | None = None
        self.lying: list[int] = []
        self.t = self.stopped = 0.0
        self.filming = True
        """While False, frames are dropped."""

    def face(self, number: int) -> str:
        return self.pieces[number].face

    def is_cocked(self, number: int) -> bool:
        piece = self.pieces[number]
        if piece.is_bone:
            return bool(piece.up[2] < 0.8)
        return bool(piece.up[2] < COCKED or piece.solid["centre"][2] > piece.size)

    def place(self, number: int) -> Array:
        return np.array(self.pieces[number].solid["centre"][:2])

    def in_picture(self, number: int) -> Array:
        return self.scene.camera.project(self.pieces[number].top)

    def wait(self, seconds: float, each: Callable[[float], object] = lambda share: None) -> None:
        began = self.t
        while self.t < began + seconds:
            step = (self._clock.uniform(0.7, 1.5) if self._uneven else 1) / self._rate
            self.t += step
            each(min(1, (self.t - began) / seconds))
            if self._live:
                self._world.run(step)
                self._wedge()
                if any(self._world.moving(number) for number in self.lying):
                    self.stopped = self.t
                self._live = self.t - self.stopped < 0.15
            if not self.filming:
                continue
            if self._frame is None or not (self._uneven and self._clock.random() < 0.1):  # else it repeats
                self._frame = self.film.frame({number: self.pieces[number] for number in self.lying})
            self._show(self.t, self._frame)

    def reach(self, to: Array, seconds: float) -> None:
        start = OFF_STAGE + to * (1, 0) if self.film.hand is None else self.film.hand
        self.wait(seconds, lambda share: setattr(self.film, "hand", start + (to - start) * share))

    def withdraw(self) -> None:
        if self.film.hand is not None:
            self.reach(OFF_STAGE + self.film.hand * (1, 0), self._rng.uniform(0.15, 0.3))
            self.film.hand = None

    def launch(self, numbers: Sequence[int], wedging: bool = False) -> None:
        """Out of a hand at the near wall, or from out of view. If `wedging`, one may stick, cocked."""
        self._to_wedge = numbers[0] if wedging else None
        rng, x = self._rng, self._rng.uniform(-50, 50)
        if rng.random() < 0.7 or self.film.hand is not None:
            self.reach(np.array([x, -115.0]), 0.2)
        for place, number in enumerate(numbers):
            gap = 40 if self.pieces[number].is_bone else 30
            at = np.array([x + gap * (place % 3 - 1), -76 + gap * (place // 3), rng.uniform(38, 55)])
            self._world.launch(rng, number, at, np.array([rng.normal(0, 200), rng.uniform(400, 900), 0]))
            self.lying.append(number)
        self._live, self.stopped = True, self.t
        self.wait(0.08)
        self.withdraw()

    def _wedge(self) -> None:
        """Sharp dice on a flat floor hardly ever lean, so this one is held leaning on the far wall."""
        if self._to_wedge is None:
            return
        number, wall = self._to_wedge, compose.TRAY[1] / 2
        size, (x, y) = self.pieces[number].size, self.place(number)
        if y > wall - 1.5 * size and abs(x) < compose.TRAY[0] / 2 - size:
            lean = np.radians(self._rng.uniform(24, 38))
            reach = size / 2 * (np.cos(lean) + np.sin(lean))
            turn = Rotation.from_euler("x", lean) * Rotation.create_group("O")[self._rng.integers(24)]
            self._world.pin(number, np.array([x, wall - reach, reach]), turn)
            self._to_wedge = None

    def settle(self) -> None:
        began = self.t
        while self._live and self.t - began < 4:
            self.wait(0.001)
        self._live, self._to_wedge = False, None

    def lift(self, numbers: Sequence[int], hurried: bool = False) -> None:
        for number in sorted(numbers, key=lambda number: self.place(number)[0]):
            self.reach(self.place(number) - (0, 35), 0.12 if hurried or self.film.hand is not None else 0.3)
            self.lying.remove(number)
            self._world.remove(number)
        if any(self.is_cocked(number) for number in self.lying):  # it may have lost its prop
            self._live, self.stopped = True, self.t

    def slide_aside(self, number: int) -> None:
        others = [self.place(other) for other in self.lying if other != number]
        spots = [np.array([x, y], float) for x in (-108, 108) for y in (78, 40, 0)]
        free = [spot for spot in spots if all(np.linalg.norm(spot - other) > 36 for other in others)]
        start = self.place(number)
        end = min(free or spots, key=lambda spot: np.linalg.norm(spot - start))
        grip = np.array([0, self._rng.choice([35, 95])])  # under the palm, or at the fingertips

        def push(share: float) -> None:
            self._world.shift(number, start + (end - start) * share - self.place(number))
            self.film.hand = self.place(number) - grip

        self.reach(start - grip, 0.25)
        self.wait(0.3, push)

    def bump(self) -> None:
        way = self._rng.normal(0, 130, 2)
        for number in self.lying:
            self._world.jolt(number, np.array([*way + self._rng.normal(0, 25, 2), 90]))
        self._live, self.stopped = True, self.t
        self.settle()

    def pass_shadow(self) -> None:
        self.wait(0.8, lambda share: setattr(self.film, "shadow", 1.4 * share - 0.2))
        self.film.shadow = None

    def switch_lamp(self) -> None:
        self.film.gain = np.ones(3) if self.film.gain[1] != 1 else np.array([0.5, 0.6, 0.7])

    def rest_hand(self, palm_up: bool = False) -> None:
        self.film.palm_up = palm_up
        self.reach(self._rng.uniform(-60, 30, 2), 0.3)
        self.wait(0.8)
        self.withdraw()
        self.film.palm_up = False
