"""Dice and bones that really tumble, by MuJoCo. It works in centimetres, where its defaults behave."""

from collections.abc import Sequence

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from dicetray_training.scenes.colours import Array, Rng
from dicetray_training.scenes.compose import TRAY
from dicetray_training.scenes.things import Piece

STEP = 0.001
STOPPED = 0.25
"""Centimetres, or half radians, a second."""


def _geom(number: int, piece: Piece) -> tuple[str, str]:
    if not piece.is_bone:
        return "", f'<geom type="box" size="{f"{piece.size / 20} " * 3}"/>'
    points = " ".join(f"{x / 10:.3f}" for x in (piece.points() - piece.solid["centre"]).ravel())
    mesh = f'<mesh name="bone{number}" vertex="{points}" maxhullvert="120"/>'
    return mesh, f'<geom type="mesh" mesh="bone{number}" condim="6" friction="0.7 0.03 0.03"/>'


class World:
    """Moves the pieces' solids. Those not in the tray wait on the floor far outside it."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.pieces = pieces
        self._shapes = [piece.solid["axes"].copy() for piece in pieces]
        meshes, geoms = zip(*(_geom(number, piece) for number, piece in enumerate(pieces)), strict=True)
        x, y = TRAY[0] / 20 + 2, TRAY[1] / 20 + 2
        places = [(x, 0, 2, y), (-x, 0, 2, y), (0, y, x, 2), (0, -y, x, 2)]
        walls = "".join(f'<geom type="box" pos="{a} {b} 15" size="{c} {d} 15"/>' for a, b, c, d in places)
        self._model = mujoco.MjModel.from_xml_string(f"""<mujoco>
            <option timestep="{STEP}" gravity="0 0 -981" cone="elliptic"/>
            <default><geom friction="0.3 0.01 0.001" solref="0.008 0.27" density="1.2"/></default>
            <asset>{"".join(meshes)}</asset>
            <worldbody><geom type="plane" size="0 0 1"/>{walls}
            {"".join(f'<body><joint type="free" damping="0.05"/>{geom}</body>' for geom in geoms)}
            </worldbody></mujoco>""")
        self._data = mujoco.MjData(self._model)
        self._poses = self._data.qpos.reshape(-1, 7)
        self._speeds = self._data.qvel.reshape(-1, 6)
        self._paces = np.zeros(len(pieces))
        self._pinned: dict[int, Array] = {}
        for number in range(len(pieces)):
            self.remove(number)

    def remove(self, number: int) -> None:
        self._pinned.pop(number, None)
        self._poses[number] = (100 + 10 * number, 0, 1.5, 1, 0, 0, 0)
        self._speeds[number] = 0
        self._show()

    def launch(self, rng: Rng, number: int, at: Array, speed: Array) -> None:
        self._poses[number] = (*at / 10, *Rotation.random(random_state=rng).as_quat())
        self._speeds[number] = (*speed / 10, *rng.normal(0, 18, 3))
        self._show()

    def put(self, number: int, at: Array, turn: Rotation) -> None:
        self._poses[number], self._speeds[number] = (*at / 10, *np.roll(turn.as_quat(), 1)), 0
        self._show()

    def pin(self, number: int, at: Array, turn: Rotation) -> None:
        """It stays so until it is shifted, jolted or removed."""
        self.put(number, at, turn)
        self._pinned[number] = self._poses[number].copy()

    def shift(self, number: int, by: Array, yaw: float = 0) -> None:
        self._pinned.pop(number, None)
        pose = self._poses[number]
        turn = Rotation.from_euler("z", yaw) * Rotation.from_quat(np.roll(pose[3:], -1))
        self.put(number, 10 * pose[:3] + (*by[:2], 0), turn)

    def spin(self, number: int) -> float:
        """In radians a second."""
        return float(np.linalg.norm(self._speeds[number, 3:]))

    def jolt(self, number: int, speed: Array) -> None:
        self._pinned.pop(number, None)
        self._speeds[number, :3] += speed / 10

    def moving(self, number: int) -> bool:
        return bool(self._paces[number] > STOPPED)

    def run(self, seconds: float) -> None:
        before = self._poses.copy()
        mujoco.mj_step(self._model, self._data, max(1, round(seconds / STEP)))
        for number, pose in self._pinned.items():
            self._poses[number], self._speeds[number] = pose, 0
        self._paces = abs(self._poses - before).max(1) / seconds  # speeds would include contact's buzz
        self._show()

    def _show(self) -> None:
        turns = Rotation.from_quat(self._poses[:, [4, 5, 6, 3]]).as_matrix()
        for piece, shape, pose, turn in zip(self.pieces, self._shapes, self._poses, turns, strict=True):
            piece.solid["centre"], piece.solid["axes"] = pose[:3] * 10, shape @ turn.T
