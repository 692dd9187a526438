"""The things of a scene, each made of the tracer's solids."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from dicetray_training.scenes import bones, colours
from dicetray_training.scenes.colours import Array, Rng, between
from dicetray_training.scenes.decals import Design
from dicetray_training.scenes.geometry import BONE, BOX, FAR, SOLID

Solid = Any  # one record of SOLID
UPWARD = np.array([0.0, 0.0, 1.0])
NORMALS = np.array([[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]], float)
CUBE = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)
GLOVED = 0.2


@dataclass
class Piece:
    """A die or a bone."""

    solid: Solid
    kind: str
    faces: tuple[str, ...]
    normals: Array
    outline: Array
    """Points whose hull is its shape, in its own frame."""
    size: float
    """A die's edge; for a bone, the edge of the die that fills a close-up as well."""
    cocked: bool = False
    held: bool = False

    @property
    def _top(self) -> int:
        return int(np.argmax(self.normals @ self.solid["axes"][:, 2]))

    @property
    def face(self) -> str:
        return self.faces[self._top]

    @property
    def up(self) -> Array:
        if self.is_bone and self.cocked:  # It stands on its end, so no side is up.
            return UPWARD
        up = self.normals[self._top] @ self.solid["axes"]
        return np.asarray(up / np.linalg.norm(up))

    @property
    def top(self) -> Array:
        """The middle of the top face."""
        return np.asarray(self.solid["centre"] + self.up * self.size * (0.2 if self.is_bone else 0.5))

    @property
    def is_bone(self) -> bool:
        return self.kind == "astragali"

    def points(self) -> Array:
        return np.asarray(self.outline @ np.linalg.inv(self.solid["axes"]).T + self.solid["centre"])

    def turn(self, rotation: Array) -> None:
        self.solid["axes"] = self.solid["axes"] @ rotation.T

    def set_down(self, x: float, y: float, level: float = 0) -> None:
        self.solid["centre"] = (x, y, 0)
        self.solid["centre"][2] = level - self.points()[:, 2].min()


def yaw(angle: float) -> Array:
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def tip(angle: float, towards: float) -> Array:
    """Leans the upward direction by an angle, towards a bearing."""
    return np.asarray(
        Rotation.from_rotvec([-np.sin(towards) * angle, np.cos(towards) * angle, 0]).as_matrix()
    )


def solid(centre: ArrayLike, half: ArrayLike, colour: Array, bevel: float, **more: Any) -> Solid:
    record = np.zeros(1, SOLID)[0]
    values = {"shape": BOX, "axes": np.eye(3), "ball": FAR, "look": -1, "gloss": 0.3, "polish": 20, **more}
    reach = np.linalg.norm(np.asarray(half))
    values |= {"centre": centre, "half": half, "colour": colour**2, "bevel": bevel, "reach": reach}
    for name, value in values.items():
        record[name] = value
    return record


def _rock_to_rest(rng: Rng, piece: Piece) -> None:
    """Tips it until its centre of mass can sink no further."""
    points = piece.points()[::3]
    points, up = points - points.mean(0), UPWARD
    for reach in np.geomspace(0.1, 0.02, 10):
        tries = np.vstack([up, up + rng.normal(0, reach, (10, 3))])
        tries /= np.linalg.norm(tries, axis=1, keepdims=True)
        up = tries[(points @ tries.T).min(0).argmax()]
    if up @ piece.up > 0.8:  # or it would have rolled on to another side
        piece.turn(tip(-np.arccos(up[2]), np.arctan2(up[1], up[0])))


def lay(rng: Rng, piece: Piece, face: str | None = None) -> None:
    """Turns a face up, at any bearing."""
    side = rng.choice([n for n, name in enumerate(piece.faces) if face in (None, name)])
    normal = piece.normals[side] @ piece.solid["axes"]
    piece.turn(tip(-np.arccos(normal[2] / np.linalg.norm(normal)), np.arctan2(normal[1], normal[0])))
    if piece.is_bone:
        piece.turn(tip(np.radians(min(abs(rng.normal(0, 11)), 25)), rng.uniform(0, 7)))
        if rng.random() < 0.5:  # the rest are propped up by felt or a neighbour
            _rock_to_rest(rng, piece)
    piece.turn(yaw(rng.uniform(0, 2 * np.pi)))


def stand_on_end(rng: Rng, bone: Piece) -> None:
    """A bone's length lies along its own second axis."""
    length = bone.solid["axes"][1] * rng.choice([-1, 1])
    bone.turn(tip(-np.arccos(length[2] / np.linalg.norm(length)), np.arctan2(length[1], length[0])))
    bone.turn(yaw(rng.uniform(0, 7)) @ tip(np.radians(abs(rng.normal(0, 9))), rng.uniform(0, 7)))
    bone.cocked = True


def die(rng: Rng, design: Design, look: int, edge: float = 16, clear: float = 0) -> Piece:
    half = edge / 2
    bevel = half * between(rng, 0.04, 0.5)
    ball = half * (rng.uniform(1.25, 1.6) if rng.random() < 0.45 else 2)
    marbled = rng.random() < 0.15
    body = solid(
        (0, 0, half),
        (half,) * 3,
        design.body,
        bevel,
        ball=ball,
        look=look,
        clear=clear,
        gilt=rng.uniform(0, 0.6) * (design.kind != "moguls" and not clear and rng.random() < 0.25),
        dirt=rng.random() ** 2,
        gloss=between(rng, 0.15, 1.6),
        polish=between(rng, 15, 500),
        wax=rng.uniform(0, 0.4),
        stain=np.clip(design.body + rng.uniform(-0.2, 0.2) + rng.normal(0, 0.05, 3), 0, 1) ** 2,
        mottle=marbled * rng.uniform(0.3, 1),
        grain=between(rng, 0.12, 1.2),
    )
    return Piece(body, design.kind, design.faces, NORMALS, CUBE * half, edge)


def bone_finish(rng: Rng) -> dict[str, Any]:
    """Natural, dyed or cast."""
    style = rng.choice(3, p=[0.62, 0.26, 0.12])
    natural = colours.hsv(rng, (0.06, 0.15), (0.03, 0.5), (0.55, 0.97))
    metal = colours.hsv(rng, (0.05, 0.14), (0, 0.7), (0.55, 0.95))
    colour = [natural, colours.hsv(rng, saturation=(0.3, 0.95), value=(0.3, 0.95)), metal][style]
    stain = natural if style == 1 and rng.random() < 0.4 else colour * colours.wood(rng)
    return {
        "colour": colour,
        "stain": stain**2,
        "mottle": between(rng, 0.06, 0.5) * (rng.random() < 0.6),
        "grain": between(rng, 0.06, 0.6),
        "dirt": rng.uniform(0, 0.8) * (rng.random() < 0.4),
        "metal": float(style == 2),
        "gloss": rng.uniform(1.5, 4) if style == 2 else between(rng, 0.05, 1.3),
        "polish": between(rng, 6, 40 if style == 2 else 150),
        "wax": rng.uniform(0, 0.4) * (rng.random() < 0.5),
    }


def bone(rng: Rng, bone_shapes: bones.BoneShapes, sheep: int, finish: dict[str, Any]) -> Piece:
    scale = rng.uniform(0.8, 1)
    # Goats, deer and cattle have much the same bone in other proportions.
    stretch = scale * np.exp(rng.normal(0, 0.06, 3)) * (rng.choice([-1, 1]), 1, 1)
    outline = bone_shapes.outlines[sheep].astype(float)
    half = abs(outline).max(0) + 1
    body = solid((0, 0, 0), half, bevel=0, shape=BONE, look=sheep, axes=np.diag(1 / stretch), **finish)
    body["reach"] = np.linalg.norm(outline * stretch, axis=1).max() + 1
    return Piece(body, "astragali", tuple(bones.UP), np.array(list(bones.UP.values())), outline, 24 * scale)


def rod(start: Array, end: Array, radius: float, colour: Array, **more: Any) -> Solid:
    way = end - start
    length = float(np.linalg.norm(way))
    axes = tip(np.arccos(way[2] / length), np.arctan2(way[1], way[0])).T
    return solid((start + end) / 2, (radius, radius, length / 2 + radius), colour, radius, axes=axes, **more)


def hand(rng: Rng, at: Array, bearing: float, curl: float) -> list[Solid]:
    """A palm centred `at`, fingers towards the bearing and curled down (up if negative), and an arm."""
    colour = colours.hsv(rng) if rng.random() < GLOVED else colours.skin(rng)
    size, frame = rng.uniform(0.75, 1.1), yaw(bearing)
    look: dict[str, Any] = {
        "wax": 0.35,
        "gloss": between(rng, 0.05, 0.6),
        "polish": 12,
        "grain": between(rng, 0.04, 0.3),
    }
    look |= {"mottle": rng.random(), "stain": (colour * (0.72, 0.72, 0.92)) ** 2}

    def place(point: ArrayLike) -> Array:
        return np.asarray(at + frame @ np.asarray(point) * size)

    parts = [solid(at, np.array([48, 41, 13]) * size, colour, 12.5 * size, axes=frame.T, **look)]
    parts[0]["ball"] = 56 * size
    arm = colours.hsv(rng) if rng.random() < 0.3 else colour
    parts.append(rod(place((-50, 0, 0)), place((-90, 0, 12)), 25 * size, colour, **look))
    parts.append(rod(place((-110, 0, 18)), place((-400, 0, 110)), 31 * size, arm, **look))
    splay, thumb = rng.uniform(0, 0.25), rng.choice([-1, 1])
    fingers = [((40, 19.0 * n, 0), splay * n, 42 - 5 * abs(n)) for n in (-1.5, -0.5, 0.5, 1.5)]
    for root, angle, length in [*fingers, ((-12, 36.0 * thumb, 0), thumb * rng.uniform(0.4, 1), 32)]:
        joint = np.array(root, float)
        for bend, radius in ((0.6, 10), (1.5, 8.7)):
            slope = bend * (curl + rng.normal(0, 0.08))
            way = np.array([np.cos(angle) * np.cos(slope), np.sin(angle) * np.cos(slope), -np.sin(slope)])
            parts.append(rod(place(joint), place(joint + way * length), radius * size, colour, **look))
            joint = joint + way * length
    return parts


def walls(rng: Rng, width: float, depth: float, size: tuple[float, float] | None = None) -> list[Solid]:
    """`size` is their height and thickness."""
    colour = [colours.wood, colours.wood, colours.hsv, colours.black, colours.white][rng.integers(5)](rng)
    high, thick = np.divide(size, 2) if size else (rng.uniform(8, 24), rng.uniform(3, 10))
    look = {"mottle": 0.5, "grain": between(rng, 0.03, 0.4), "stain": (0.75 * colour) ** 2}
    sides = []
    for side in (-1, 1):
        x, y = width / 2 + thick, depth / 2 + thick
        sides.append(solid((side * x, 0, high), (thick, y + thick, high), colour, 1.5, **look))
        sides.append(solid((0, side * y, high), (x + thick, thick, high), colour, 1.5, **look))
    return sides
