import csv
import itertools
import math
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import trimesh
from manifold3d import Manifold, Mesh

from dicetray_firmware.checkup.advice import LEAST_PIXELS
from dicetray_firmware.devices.pi_camera import FULL_VIEW_MODES, _frame_size
from dicetray_firmware.display.frames import PLACE_COLUMNS
from hardware.cad import parts
from hardware.cad.dimensions import Dimensions
from hardware.cad.solids import box

HARDWARE = Path(__file__).parents[2] / "hardware"
D = Dimensions()
PARTS, BOLTS = parts.assembly(D)
DIE = 16


@pytest.fixture(scope="module")
def meshes():
    return {path.stem: trimesh.load_mesh(path) for path in (HARDWARE / "stl").glob("*.stl")}


@pytest.fixture(scope="module")
def built(meshes):
    """The exported files, taken off the bed and put together."""
    solids = {}
    for part in PARTS:
        mesh = meshes[part.name]
        solid = Manifold(Mesh(np.array(mesh.vertices, np.float32), np.array(mesh.faces, np.uint32)))
        solids[part.name] = solid.transform(np.linalg.inv(part.to_bed())[:3])
    return solids


def in_the_way(space, solids):
    return [name for name, solid in solids.items() if (solid ^ space).volume() > 0.2]


def test_the_exports_are_those_of_the_source(meshes, built):
    assert meshes.keys() == {part.name for part in PARTS}
    for part in PARTS:
        shared = (built[part.name] ^ part.solid).volume()
        assert built[part.name].volume() + part.solid.volume() - 2 * shared < 5, "run: make hardware"


def test_each_part_is_one_watertight_piece_that_prints_on_the_bed_without_supports(meshes):
    for name, mesh in meshes.items():
        assert (mesh.is_volume, mesh.body_count) == (True, 1), name
        assert max(mesh.extents) <= D.bed - 5, name
        facing_down, on_the_bed = mesh.face_normals[:, 2] < -0.75, mesh.triangles_center[:, 2] < 0.01
        overhang, footing = (mesh.area_faces[facing_down & side].sum() for side in (~on_the_bed, on_the_bed))
        assert overhang < 0.03 * footing, name  # Only the roofs of holes and lettering.


def test_no_two_parts_collide(built):
    for (name, one), (other_name, other) in itertools.combinations(built.items(), 2):
        assert (one ^ other).volume() < 1, (name, other_name)


def test_the_halves_of_the_tray_lock_together(built):
    for push in ((1, 0, 0), (0, 1, 0), (0, -1, 0)):
        assert (built["tray-left"] ^ built["tray-right"].translate(push)).volume() > 10
    assert (built["tray-left"] ^ built["tray-right"].translate((0, 0, 2))).volume() < 1


def test_every_bolt_passes_freely_and_grips_parts_that_touch(built):
    for bolt in BOLTS:
        assert in_the_way(bolt.rod(bolt.diameter), built) == []
        collar = bolt.rod(bolt.diameter + 1.5)
        assert set(in_the_way(collar, built)) == set(bolt.joins)
        filled = sum((built[name] ^ collar).volume() for name in bolt.joins)
        assert filled > 0.97 * (collar - bolt.rod(bolt.diameter + 2 * D.clearance)).volume(), "an air gap"
        heads = bolt.rod(1.9 * bolt.diameter, 2.4) - bolt.rod(3 * bolt.diameter, 0.01)
        assert in_the_way(heads, built) == [], "no room for the head or the nut"


def test_the_parts_list_has_the_bolts_and_costs_under_150_dollars():
    with (HARDWARE / "parts.csv").open(newline="") as file:
        rows = {row["part"]: row for row in csv.DictReader(file)}
    wanted = Counter(
        f"M{bolt.diameter} x {16 if math.dist(bolt.start, bolt.end) + 3 <= 16 else 30} bolt and nut"
        for bolt in BOLTS
    )
    assert wanted == {name: int(row["quantity"]) for name, row in rows.items() if "bolt" in name}
    assert sum(int(row["quantity"]) * float(row["estimated_usd_each"]) for row in rows.values()) < 150


@pytest.mark.parametrize(
    ("sensor", "view", "d"), [("imx708", (66, 41), D), ("imx219", (62.2, 48.8), replace(D, lens_height=260))]
)
def test_the_camera_sees_the_whole_floor_with_enough_pixels_a_die(sensor, view, d):
    across, deep = (2 * math.tan(math.radians(angle / 2)) for angle in view)
    to_die_tops = d.lens_height - DIE
    assert across * to_die_tops >= 1.1 * d.floor_length
    assert deep * to_die_tops >= 1.1 * d.floor_width
    width, _ = _frame_size(*FULL_VIEW_MODES[sensor])
    assert DIE * width / (across * d.lens_height) >= 1.25 * LEAST_PIXELS

    corners = itertools.product((-1, 1), (-1, 1), (0.1, DIE))
    floor = [(x * (d.floor_length / 2 - 2), y * (d.floor_width / 2 - 2), z) for x, y, z in corners]
    sight = Manifold.hull_points([*floor, (0, 0, d.lens_height)])
    assert in_the_way(sight, {part.name: part.solid for part in parts.assembly(d)[0]}) == []


def test_a_hand_has_room_to_throw_from_the_front_or_the_left(built):
    above = (D.wall_height + 1, D.wall_height + 250)
    assert in_the_way(box((-400, D.floor_length / 2), (-400, D.floor_width / 2), above), built) == []


def test_the_led_boards_fit_and_each_dies_button_is_under_it(built):
    rows = (parts.WINDOW_ROW, parts.WINDOW_ROW + 96)
    boards = box((-64, 64), rows, (-parts.SKIN - 0.01, 0.01 - parts.SKIN - D.led_board_depth))
    assert in_the_way(boards.transform(parts.panel_place(D)), built) == []
    assert in_the_way(boards.translate((0, 0, 1)).transform(parts.panel_place(D)), built) == ["panel"]
    assert D.die_columns == tuple(left + 2 for left in PLACE_COLUMNS)
