"""What can happen at the table, acted out frame by frame."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from scipy.spatial.transform import Rotation

from dicetray_training.scenes import compose, things
from dicetray_training.scenes.colours import Array, Rng
from dicetray_training.scenes.physics import World
from dicetray_training.scenes.scene import Pixels
from dicetray_training.simulation import places
from dicetray_training.simulation.camera import Film, InView
from dicetray_training.simulation.hand import CUP_RADIUS, POSES, Reach

OFF_STAGE = 300.0
"""Millimetres from the middle at which a palm is out of view."""
COCKED = np.cos(np.radians(20))
TUMBLING = 6.0
"""Radians a second."""
CUBE_TURNS = Rotation.create_group("O")


@dataclass(frozen=True)
class Truth:
    """A die that lies on the table."""

    throw: int
    """It stays the same until this die is thrown again."""
    x: float
    y: float
    size: float


class Stage:
    def __init__(
        self,
        rng: Rng,
        props: places.Props,
        kind: str,
        dice: int,
        show: Callable[[float, Pixels], None],
        in_tray: bool = True,
    ) -> None:
        self._rng, self._show = rng, show
        self.scene = places.tray(rng) if in_tray else places.table(rng, props.stock)
        self.pieces = self.scene.pieces = compose.dice_set(rng, self.scene, props.stock, kind, dice)
        filming, self._clock = rng.spawn(2)
        self.film = Film(filming, self.scene, props.hands, on_a_stand=not in_tray)
        self._world = World(self.pieces)
        self.rate = int(rng.choice([12, 20, 30]))
        self.is_uneven = rng.random() < 0.4
        self.is_filmed = True
        """If not, every frame is the first one again."""
        self._frame: Pixels | None = None
        self._live = False
        self._to_wedge: int | None = None
        self._numbers = count()
        self.landings: dict[int, int] = {}
        """For each piece, a number that is new whenever it is thrown."""
        self._in_hand: dict[int, tuple[InView, Array]] = {}
        """Dice that show in the hand, and where each is from the palm."""
        self.lying: list[int] = []
        self.t = self.stopped = 0.0
        self.dark_until = 0.0
        """No frames come before then."""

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
        piece = self.pieces[number]
        top = piece.solid["centre"] + things.UPWARD * piece.size * (0.2 if piece.is_bone else 0.5)
        return np.asarray(self.scene.camera.project(top) + self.film.shift)

    def truth(self) -> list[Truth]:
        scale = self.pieces[0].size * self.scene.camera.pixels_per_mm(np.zeros(3))
        places = {self.landings[number]: self.in_picture(number).tolist() for number in self.lying}
        return [Truth(throw, x, y, scale) for throw, (x, y) in places.items()]

    def wait(self, seconds: float, each: Callable[[float], object] = lambda share: None) -> None:
        began = self.t
        while self.t < began + seconds:
            step = (self._clock.uniform(0.7, 1.5) if self.is_uneven else 1) / self.rate
            self.t += step
            each(min(1, (self.t - began) / seconds))
            if self._live:
                self._world.run(step)
                self._wedge()
                if any(self._world.moving(number) for number in self.lying):
                    self.stopped = self.t
                self._live = self.t - self.stopped < 0.15
            if self.t < self.dark_until:
                continue
            repeats = self._frame is not None and self.is_uneven and self._clock.random() < 0.1
            if self._frame is None or (self.is_filmed and not repeats):
                self._frame = self.film.frame(self.t, self._in_view())
            self._show(self.t, self._frame)

    def _in_view(self) -> dict[int, InView]:
        world, hand = self._world, self.film.hand
        dice = {n: InView(self.pieces[n], world.moving(n) and world.spin(n) > TUMBLING) for n in self.lying}
        for number, (held, offset) in self._in_hand.items() if hand else ():
            assert hand
            held.piece.solid["centre"] = np.array([*hand.at, 0]) + offset
            dice[len(self.pieces) + number] = held
        return dice

    # The hand.

    def reach(self, to: Array, seconds: float, height: float = 30, cup: bool = False) -> None:
        rng, start = self._rng, self.film.hand
        if start is None:
            start = Reach(to, np.pi / 2 + rng.normal(0, 0.4), 70)
            start = replace(start, at=to - start.forward * (OFF_STAGE + to @ start.forward))
        pose, turn = int(rng.integers(POSES)), rng.normal(0, 0.1)

        def move(share: float) -> None:
            eased = share * share * (3 - 2 * share)
            self.film.hand = Reach(
                start.at + (to - start.at) * eased,
                start.bearing + turn * eased,
                start.height + (height - start.height) * eased,
                pose if share > 0.5 else start.pose,
                cup,
            )

        self.wait(seconds, move)

    def withdraw(self) -> None:
        if hand := self.film.hand:
            away = hand.at - hand.forward * (OFF_STAGE + hand.at @ hand.forward)
            self.reach(away, self._rng.uniform(0.2, 0.45), 70, hand.cup)
            self.film.hand, self._in_hand = None, {}

    def is_under_the_hand(self, number: int) -> bool:
        hand = self.film.hand
        return hand is not None and bool(
            np.linalg.norm(self.place(number) - hand.at - 40 * hand.forward) < 110
        )

    def _grip(self, at: Array, seconds: float, reach: float) -> None:
        """Brings the palm so many millimetres short of a place."""
        forward = self.film.hand.forward if self.film.hand else np.array([0, 1])
        self.reach(at - reach * forward, seconds)

    def _hold(self, number: int, offset: Array, on_palm: bool) -> None:
        piece = copy.deepcopy(self.pieces[number])
        if on_palm:
            things.lay(self._rng, piece)
        self._in_hand[number] = InView(piece, on_palm=on_palm), offset

    def rest_hand(self, holding: Sequence[int] = ()) -> None:
        """It hovers, or shows dice on its palm and perhaps rattles them."""
        rng = self._rng
        for place, number in enumerate(holding):
            self._hold(number, things.yaw(2.1 * place)[:, 0] * self.pieces[0].size + (0, 0, 45), on_palm=True)
        self.reach(rng.uniform((-60, -80), (60, 30)), 0.3)
        for _ in range(4 * (rng.random() < 0.3)):
            assert self.film.hand
            self.reach(self.film.hand.at + rng.normal(0, 12, 2), 0.1)
        self.wait(rng.uniform(0.3, 1))
        self.withdraw()

    # Throwing.

    def _put_down(self, number: int) -> None:
        self.lying.append(number)
        self.landings[number] = next(self._numbers)

    def launch(self, numbers: Sequence[int], wedging: bool = False, lingering: bool = False) -> None:
        """Out of a hand at the near side, or from out of view. If `wedging`, one may stick, cocked."""
        self._to_wedge = numbers[0] if wedging else None
        rng, x = self._rng, self._rng.uniform(-50, 50)
        if rng.random() < 0.7 or self.film.hand or lingering:
            self.reach(np.array([x, -125.0]), 0.2, 60)
        self._in_hand, force = {}, rng.choice([1, 0.3], p=[0.85, 0.15])
        for place, number in enumerate(numbers):
            gap = 40 if self.pieces[number].is_bone else 30
            at = np.array([x + gap * (place % 3 - 1), -76 + gap * (place // 3), rng.uniform(38, 55)])
            self._world.launch(
                rng, number, at, force * np.array([rng.normal(0, 200), rng.uniform(400, 900), 0])
            )
            self._put_down(number)
        self._live, self.stopped, self.film.jolted = True, self.t, self.t + 0.1
        self.wait(0.08)
        if lingering:
            self.reach(np.array([x, rng.uniform(-190, -150)]), 0.3)
        else:
            self.withdraw()

    def throw_from_a_cup(self, numbers: Sequence[int]) -> bool:
        """It is set down and lifted, so the dice are never seen to roll. False if there is no room."""
        rng, size = self._rng, self.pieces[0].size
        spots = rng.uniform(-1, 1, (20, 2)) * (np.divide(compose.TRAY, 2) - CUP_RADIUS)
        free = [at for at in spots if all(np.linalg.norm(at - self.place(n)) > 55 for n in self.lying)]
        if not free:
            return False
        self._in_hand = {}
        self.reach(free[0], 0.35, cup=True)
        start = rng.uniform(0, 7)
        for place, number in enumerate(numbers):
            at = np.array([*free[0], size / 2]) + things.yaw(start + place * 1.04)[:, 0] * 24
            self._world.put(
                number, at, Rotation.from_euler("z", rng.uniform(0, 7)) * CUBE_TURNS[rng.integers(24)]
            )
            self._put_down(number)
        self.wait(rng.uniform(0.15, 0.6))
        self.withdraw()
        self.stopped = self.t
        return True

    def _wedge(self) -> None:
        """Sharp dice on a flat floor hardly ever lean, so this one is held leaning on the far wall."""
        if self._to_wedge is None:
            return
        number, wall = self._to_wedge, compose.TRAY[1] / 2
        size, (x, y) = self.pieces[number].size, self.place(number)
        if y > wall - 1.5 * size and abs(x) < compose.TRAY[0] / 2 - size:
            lean = np.radians(self._rng.uniform(24, 38))
            reach = size / 2 * (np.cos(lean) + np.sin(lean))
            turn = Rotation.from_euler("x", lean) * CUBE_TURNS[self._rng.integers(24)]
            self._world.pin(number, np.array([x, wall - reach, reach]), turn)
            self._to_wedge = None

    def settle(self) -> None:
        began = self.t
        while self._live and self.t - began < 4:
            self.wait(0.001)
        self._live, self._to_wedge = False, None

    # Between throws.

    def lift(self, numbers: Sequence[int], hurried: bool = False) -> None:
        """Each die is scooped up under the palm, or pinched, and may then show at the fingertips."""
        rng = self._rng
        grip = rng.choice([25, rng.uniform(60, 95)], p=[0.6, 0.4])
        for number in sorted(numbers, key=lambda number: self.place(number)[0]):
            self._in_hand = {}
            self._grip(self.place(number), 0.12 if hurried or self.film.hand else 0.3, grip)
            assert self.film.hand
            self._hold(number, np.array([*self.place(number) - self.film.hand.at, 14]), on_palm=False)
            self.lying.remove(number)
            self._world.remove(number)
        self.film.jolted = self.t
        if any(self.is_cocked(number) for number in self.lying):  # It may have lost its prop.
            self._live, self.stopped = True, self.t

    def slide_aside(self, number: int) -> None:
        """Under the palm or ahead of the fingertips, and it may be turned on the way."""
        rng, start = self._rng, self.place(number)
        others = [self.place(other) for other in self.lying if other != number]
        spots = [np.array([x, y], float) for x in (-108, 108) for y in (78, 40, 0)]
        spots += [np.array([x, 78.0]) for x in (-70, -32, 32, 70)]
        free = [spot for spot in spots if all(np.linalg.norm(spot - other) > 36 for other in others)]
        end = min(free or spots, key=lambda spot: np.linalg.norm(spot - start) + rng.uniform(0, 80))
        self._grip(start, 0.25, rng.choice([25, rng.uniform(70, 115)]))
        hand, twist = self.film.hand, rng.choice([0, rng.normal(0, 4)])
        assert hand

        def push(share: float) -> None:
            way = (end - start) * share * share * (3 - 2 * share)
            self._world.shift(number, start + way - self.place(number), twist / self.rate)
            self.film.hand = replace(hand, at=hand.at + way)

        self.wait(rng.uniform(0.2, 0.5), push)
        self.wait(rng.choice([0.01, 0.3]))

    def jolt(self, numbers: Sequence[int]) -> None:
        way = self._rng.normal(0, 130, 2)
        for number in numbers:
            self._world.jolt(number, np.array([*way + self._rng.normal(0, 25, 2), 90]))
        self._live, self.stopped, self.film.jolted = True, self.t, self.t

    def bump(self) -> None:
        self.jolt(self.lying)
        self.settle()

    def pass_shadow(self) -> None:
        self.wait(0.8, lambda share: setattr(self.film, "shadow", 1.4 * share - 0.2))
        self.film.shadow = None

    def switch_lamp(self) -> None:
        self.film.lamp = np.ones(3) if self.film.lamp[1] != 1 else np.array([0.5, 0.6, 0.7])
