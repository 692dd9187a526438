"""What the camera, the lamps and the players can and cannot see."""

import itertools
import math

import numpy as np
import pytest
from manifold3d import Manifold

from dicetray_core.camera.quality import LEAST_PIXELS
from dicetray_firmware.devices.pi_camera import FULL_VIEW_MODES, frame_size
from hardware.cad import console
from hardware.cad.lamps import strip
from hardware.cad.mast import pivot_height
from hardware.cad.solids import SKIN, to_mesh, union
from tests.hardware.model import SOLIDS, D, in_the_way, without

DIE = 16
MODULES = {"imx708": D.field_of_view, "imx219": (62.2, 48.8)}
LENS = np.array([0, 0, D.lens_height])
SIGNS = list(itertools.product((-1, 1), repeat=2))
DICE = [(x * (D.floor_length / 2 - 2), y * (D.floor_width / 2 - 2), z) for x, y in SIGNS for z in (1.1, DIE)]
"""The corners of the space in which dice lie."""
WALLS = ("tray-left", "tray-right", "felt")


def tipped(solid, degrees):
    return (
        solid.translate((0, 0, -pivot_height(D))).rotate((degrees, 0, 0)).translate((0, 0, pivot_height(D)))
    )


def sight(view, narrower=0):
    across, deep = (math.tan(math.radians(angle / 2 - narrower)) for angle in view)
    reach = D.lens_height + 60
    return Manifold.hull_points(
        [LENS, *(LENS + reach * np.array([x * across, y * deep, -1]) for x, y in SIGNS)]
    )


def shining_face(lamp):
    return to_mesh(strip(D, lamp, (-0.02, -0.01))).vertices


@pytest.mark.parametrize("sensor", MODULES)
def test_the_camera_sees_the_whole_floor_with_enough_pixels_a_die(sensor):
    across, deep = (2 * math.tan(math.radians(angle / 2)) for angle in MODULES[sensor])
    assert across * (D.lens_height - DIE) >= 1.1 * D.floor_length
    assert deep * (D.lens_height - DIE) >= 1.1 * D.floor_width
    width, _ = frame_size(*FULL_VIEW_MODES[sensor])
    assert DIE * width / (across * D.lens_height) >= 1.25 * LEAST_PIXELS
    assert in_the_way(Manifold.hull_points([*DICE, LENS])) == []


@pytest.mark.parametrize("lean", [-5, 5])
def test_the_cradle_makes_up_for_a_head_that_is_five_degrees_out(lean):
    dice = Manifold.hull_points(DICE)
    crooked = sight(D.field_of_view, narrower=1.5).translate(-LENS).rotate((lean, 0, 0)).translate(LENS)
    tilts = [0, *np.linspace(-D.camera_tilt, D.camera_tilt, 25)]
    sees_all = [(dice - tipped(crooked, tilt)).volume() < 0.01 for tilt in tilts]
    assert (sees_all[0], any(sees_all)) == (False, True)


@pytest.mark.parametrize("tilt", [-D.camera_tilt, 0, D.camera_tilt])
def test_at_any_tilt_the_cradle_is_free_and_no_lamp_button_or_led_is_in_the_picture(tilt):
    assert in_the_way(tipped(SOLIDS["cradle"] + SOLIDS["camera"], tilt), without("cradle", "camera")) == []
    for view in [D.field_of_view] if tilt else MODULES.values():  # Module 2 has 6° to spare, and stays level.
        seen = in_the_way(tipped(sight(view), tilt), without("cradle", "camera"))
        assert set(seen) <= {*WALLS, "tray's feet", "mast-lower"}


@pytest.mark.parametrize("die", [8, DIE, 25])
def test_no_flat_top_face_can_mirror_a_lamp_or_the_leds_into_the_lens(die):
    """A mirror at height `die` shows what is on the rays from the lens's image through the floor."""
    image = np.array([0, 0, 2 * die - D.lens_height])
    corners = [np.array([x * D.floor_length / 2, y * D.floor_width / 2, die]) for x, y in SIGNS]
    mirrored = Manifold.hull_points([*corners, *(image + 3 * (corner - image) for corner in corners)])
    assert (
        in_the_way(mirrored, {name: SOLIDS[name] for name in ("left strip", "right strip", "LED boards")})
        == []
    )
    assert in_the_way(mirrored, {"beside the lens": strip(D, (60, 0, D.lens_height), (0, 2))})


@pytest.mark.parametrize("lamp", D.lamps)
def test_the_whole_of_each_strip_shines_on_the_whole_floor(lamp):
    assert np.allclose(shining_face(lamp).mean(0), lamp, atol=0.02)
    assert in_the_way(Manifold.hull_points([*shining_face(lamp), *DICE]), without(*WALLS)) == []


@pytest.mark.parametrize("lamp", D.lamps)
def test_no_eye_20_cm_or_more_above_the_table_sees_a_strip(lamp):
    hoods = union([SOLIDS["lamp-left"], SOLIDS["lamp-right"]])
    for degrees, away, height in itertools.product(range(0, 360, 10), (350, 1500), (200, 400, 900)):
        eye = (away * math.cos(math.radians(degrees)), away * math.sin(math.radians(degrees)), height)
        assert all(hoods.ray_cast(point, eye) for point in shining_face(lamp)), eye


@pytest.mark.parametrize("seat", [-300, 0, 300])
def test_players_in_front_see_all_the_leds(seat):
    rows = (console.WINDOW_ROW, console.WINDOW_ROW + 24 * D.led_pitch)
    corners = [console.on_face(D, x * 16 * D.led_pitch, row, SKIN) for x in (-1, 1) for row in rows]
    assert in_the_way(Manifold.hull_points([*np.add(corners, console.origin(D)), (seat, -400, 400)])) == []
