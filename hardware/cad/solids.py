"""Shapes, bolts and parts, on top of Manifold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import trimesh
from manifold3d import CrossSection, Manifold

Point = tuple[float, float, float]
Span = tuple[float, float]


@dataclass(frozen=True)
class Bolt:
    start: Point
    end: Point
    joins: tuple[str, ...]
    diameter: float = 3

    def rod(self, diameter: float, beyond: float = 0) -> Manifold:
        start, end = np.array(self.start), np.array(self.end)
        length = float(np.linalg.norm(end - start))
        along = (end - start) / length
        turn = trimesh.geometry.align_vectors([0, 0, 1], along)[:3, :3]
        place = np.column_stack([turn, start - along * beyond])
        return Manifold.cylinder(length + 2 * beyond, diameter / 2, quality=24).transform(place)


@dataclass(frozen=True)
class Part:
    name: str
    solid: Manifold
    """Where it sits in the finished tray."""
    down: Point
    """The direction, in the finished tray, of the side that lies on the printer's bed."""

    def to_bed(self) -> np.ndarray:
        """The 4×4 matrix that lays it on the middle of the bed."""
        _, y, z = self.down
        matrix: np.ndarray = trimesh.transformations.rotation_matrix(-np.pi / 2 - np.arctan2(z, y), (1, 0, 0))
        low, high = np.reshape(self.solid.transform(matrix[:3]).bounding_box(), (2, 3))
        matrix[:3, 3] = -(low + high) / 2
        matrix[2, 3] = -low[2]
        return matrix


def box(x: Span, y: Span, z: Span) -> Manifold:
    low, high = np.sort([x, y, z]).T
    return Manifold.cube(high - low).translate(low)


def rounded(length: float, width: float, radius: float, z: Span) -> Manifold:
    outline = CrossSection.square((length - 2 * radius, width - 2 * radius), center=True)
    return outline.offset(radius, quality=48).extrude(z[1] - z[0]).translate((0, 0, z[0]))


def post(x: float, y: float, z: Span, diameter: float) -> Manifold:
    return Manifold.cylinder(z[1] - z[0], diameter / 2, quality=48).translate((x, y, z[0]))


def plate(x: Span, outline: Sequence[Span]) -> Manifold:
    """A convex outline in y and z, given thickness in x."""
    return Manifold.hull_points([(side, *corner) for side in x for corner in outline])


def union(solids: Sequence[Manifold]) -> Manifold:
    return sum(solids, Manifold())


def to_mesh(solid: Manifold) -> trimesh.Trimesh:
    mesh = solid.to_mesh()
    return trimesh.Trimesh(mesh.vert_properties[:, :3], mesh.tri_verts, process=False)
