"""The parts print, and go together."""

import itertools
import math

import numpy as np
import pytest
import trimesh
from manifold3d import Manifold, Mesh

from dicetray_firmware.display.frames import SIX_COLUMNS
from hardware.cad import console
from hardware.cad.solids import box, to_mesh, union
from tests.hardware.model import BOLT_ENDS, BUILT, HARDWARE, SOLIDS, D, in_the_way, without

STAND = ["tray-left", "tray-right", "mast-lower", "mast-upper", "arm", "cradle", "lamp-left", "lamp-right"]


@pytest.fixture(scope="module")
def meshes():
    return {path.stem: trimesh.load_mesh(path) for path in (HARDWARE / "stl").glob("*.stl")}


def test_the_exports_are_those_of_the_source(meshes):
    assert meshes.keys() == {part.name for part in BUILT.printed}
    for part in BUILT.printed:
        mesh = meshes[part.name]
        exported = Manifold(Mesh(np.array(mesh.vertices, np.float32), np.array(mesh.faces, np.uint32)))
        shared = (exported.transform(np.linalg.inv(part.to_bed())[:3]) ^ part.solid).volume()
        assert exported.volume() + part.solid.volume() - 2 * shared < 5, "run: make hardware"


def test_each_part_is_one_watertight_piece_that_prints_on_the_bed_without_supports(meshes):
    for name, mesh in meshes.items():
        assert (mesh.is_volume, mesh.body_count) == (True, 1), name
        assert max(mesh.extents) <= D.bed - 5, name
        facing_down, on_the_bed = mesh.face_normals[:, 2] < -0.75, mesh.triangles_center[:, 2] < 0.01
        overhang, footing = (mesh.area_faces[facing_down & side].sum() for side in (~on_the_bed, on_the_bed))
        assert overhang < 0.03 * footing, name  # Only the roofs of holes and lettering.


def test_no_two_parts_collide_whether_printed_or_bought():
    pairs = itertools.combinations(SOLIDS.items(), 2)
    assert [
        (name, other_name) for (name, one), (other_name, other) in pairs if (one ^ other).volume() > 1
    ] == []


def test_the_halves_of_the_tray_lock_together():
    for push in ((1, 0, 0), (0, 1, 0), (0, -1, 0)):
        assert (SOLIDS["tray-left"] ^ SOLIDS["tray-right"].translate(push)).volume() > 10
    assert (SOLIDS["tray-left"] ^ SOLIDS["tray-right"].translate((0, 0, 2))).volume() < 1


def test_every_bolt_passes_freely_and_grips_parts_that_touch():
    for bolt, name in zip(BUILT.bolts, BOLT_ENDS, strict=True):
        assert in_the_way(bolt.rod(bolt.diameter)) == [bolt.joins[-1]] * bolt.tapped, name
        collar = bolt.rod(bolt.diameter + 1.5) - bolt.rod(bolt.diameter + 2 * D.clearance + 0.05)
        assert set(in_the_way(collar)) == set(bolt.joins), name
        grips = [(SOLIDS[part] ^ collar).volume() / collar.volume() for part in bolt.joins]
        assert sum(grips) > 0.97, f"{name} crosses an air gap"
        assert not bolt.tapped or grips[-1] * bolt.length >= 1.5 * bolt.diameter, (
            f"{name} has too little thread"
        )
        assert in_the_way(bolt.ends(), SOLIDS | without(name, among=BOLT_ENDS)) == [], name


def test_a_press_cannot_shake_the_camera_through_any_part():
    box_of_buttons = SOLIDS["panel"] + SOLIDS["base"]
    assert box_of_buttons.min_gap(union([SOLIDS[name] for name in STAND]), 50) > 20


@pytest.mark.parametrize(("feet", "parts"), [("tray's feet", STAND), ("console's feet", ["panel", "base"])])
def test_each_stands_on_its_feet_and_rights_itself_from_a_tilt_of_20_degrees(feet, parts):
    whole = to_mesh(union([SOLIDS[name] for name in parts]))
    low, high = np.reshape(SOLIDS[feet].bounding_box(), (2, 3))
    assert whole.bounds[0, 2] - low[2] > 2
    to_edge = min(*(whole.center_mass - low)[:2], *(high - whole.center_mass)[:2]) - 6
    assert math.degrees(math.atan2(to_edge, whole.center_mass[2] - low[2])) > 20


def test_a_hand_has_room_to_throw_from_the_front_and_from_either_side():
    x, y, wall = D.floor_length / 2, D.floor_width / 2, D.wall_height + 1
    assert in_the_way(box((-x - 40, x + 40), (-400, y), (wall, wall + 250))) == []
    assert in_the_way(box((-400, x + 100), (-400, y), (wall, wall + 125))) == []


def test_the_led_boards_are_held_and_each_of_six_dice_has_its_button_beneath():
    for direction in np.vstack([console.face_place(D)[:, :3].T * sign for sign in (-1, 1)]):
        assert in_the_way(SOLIDS["LED boards"].translate(direction), without("LED boards"))
    assert D.die_columns == tuple(left + 2 for left in SIX_COLUMNS)


def test_the_console_keeps_out_a_die_and_has_vents_low_and_high():
    shell = union([SOLIDS[name] for name in SOLIDS if name not in STAND])
    x, y, z = console.origin(D)
    inside = console.half_width(D) - 3
    floor = box((x - inside, x + inside), (y + 3, y + console.DEPTH - 3), (z + 1, z + 2))
    back = box((x - inside, x + inside), (y + console.DEPTH - 1, y + console.DEPTH), (z + 3, z + 168))
    for wall in (floor, back):
        gaps = [gap for gap in (wall - shell).decompose() if gap.volume() > 1]
        assert sum(gap.volume() for gap in gaps) > 900, "square millimetres of vent"
        widths = [
            np.sort(np.ptp(np.reshape(gap.bounding_box(), (2, 3)), axis=0))[1]
            for gap in gaps
            if gap.volume() > 30
        ]
        assert max(widths) < 4
