import json

import cv2
import numpy as np
import pytest

from dicetray_core.settings import Settings
from dicetray_core.settings.calibration import load_area
from dicetray_firmware.checkup import advice
from dicetray_firmware.checkup.floor import find_floor
from dicetray_firmware.cli import main
from dicetray_firmware.devices.cameras import open_camera
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_firmware.devices.virtual.scene import FLOOR, project
from dicetray_vision import Die, Reader, Reading


@pytest.fixture(scope="module")
def scene():
    """The virtual tray on a wider table, with five dice in it and a copy of one beside it."""
    tray = VirtualTray(3, lambda: 0.0)
    tray.throw("pips", 5, faces="12345")
    picture = cv2.copyMakeBorder(tray.frame_at(9), 0, 0, 0, 200, cv2.BORDER_CONSTANT, value=(74, 108, 30))
    tops = project(np.array([(die.path.rest.x, die.path.rest.y, 16) for die in tray._lying()]))
    x, y = tops[0].astype(int)
    picture[260:350, 1210:1300] = picture[y - 45 : y + 45, x - 45 : x + 45]
    centres = [*tops.tolist(), (1255, 305)]
    dice = [
        Die(face, 1, (x - 35, y - 35, x + 35, y + 35)) for face, (x, y) in zip("123451", centres, strict=True)
    ]
    return picture, Reading(tuple(dice), True)


def faults(picture, reading):
    return {each.check: each.words for each in advice.examine(picture, reading).findings if not each.ok}


def film(path, pictures):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, pictures[0].shape[1::-1])
    for picture in pictures:
        writer.write(picture)
    writer.release()
    return str(path)


@pytest.mark.parametrize("colours", [[0, 1, 2], [1, 0, 2], [0, 2, 1], [1, 1, 1]], ids=str)
def test_the_outline_is_the_floors_whatever_its_colour(scene, colours):
    picture, reading = scene
    outline = np.array(find_floor(picture[..., colours].copy(), reading.dice)) * picture.shape[1::-1]
    corners = project(np.array([(-1, -1, 0), (1, 1, 0)]) * (*FLOOR, 0))
    assert [outline.min(axis=0), outline.max(axis=0)] == pytest.approx(corners, abs=20)


def test_a_hard_shadow_does_not_cut_the_floor(scene):
    picture, reading = scene
    shaded = picture.copy()
    shaded[:, :260] //= 2
    whole, found = (cv2.contourArea(np.float32(find_floor(each, reading.dice))) for each in (picture, shaded))
    assert found == pytest.approx(whole, rel=0.03)


def test_a_good_picture_needs_no_fix_and_the_die_beside_the_tray_is_told(scene):
    assert faults(*scene) == {}
    assert "1 lying beside it" in advice.examine(*scene).findings[0].words


@pytest.mark.parametrize(
    ("spoil", "check", "words"),
    [
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 3), "focus", "blurred"),
        (lambda picture: picture // 4, "light", "dim"),
        (lambda picture: cv2.convertScaleAbs(picture, alpha=1.8), "light", "burnt out"),
        (lambda picture: picture[:540], "tray", "runs off the picture (bottom)"),
    ],
)
def test_each_flaw_gets_its_own_advice(scene, spoil, check, words):
    found = faults(spoil(scene[0]), scene[1])
    assert list(found) == [check]
    assert words in found[check]


def test_small_dice_and_no_dice_get_advice(scene):
    picture, reading = scene
    halved = [Die(die.face, 1, tuple(side / 2 for side in die.box)) for die in reading.dice]
    small = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    assert "lower the camera" in faults(small, Reading(tuple(halved), True))["die size"]
    assert "lay five" in faults(picture, Reading((), True))["dice"]


def test_no_edge_is_made_up_for_a_patterned_cloth():
    squares = np.random.default_rng(0).integers(0, 255, (18, 32, 3), np.uint8)
    cloth = cv2.resize(squares, (1152, 648), interpolation=cv2.INTER_NEAREST)
    assert advice.examine(cloth, Reading((), True)).area is None


@pytest.mark.parametrize(("depth", "steady"), [(0, True), (0.15, False)])
def test_rolling_bands_are_flicker(tmp_path, depth, steady):
    rows = np.arange(72)[:, None, None]
    frames = [np.full((72, 128, 3), 120) * (1 + depth * np.sin(rows / 6 + 2 * n)) for n in range(12)]
    camera = open_camera(film(tmp_path / "film.avi", np.array(frames, np.uint8)), Settings())
    assert advice.check_flicker(camera).ok is steady


def test_after_calibrating_a_die_beside_the_tray_does_not_count(scene, tmp_path, capsys):
    source, drawn = film(tmp_path / "film.avi", [scene[0]] * 10), tmp_path / "tray.png"
    main(["calibrate", "--camera", source, "--data", str(tmp_path), "--picture", str(drawn), "--json"])
    area = load_area(tmp_path, source, Settings())
    assert json.loads(capsys.readouterr().out)["area"] == [list(corner) for corner in area]
    assert (len(Reader().read(scene[0]).dice), len(Reader(area=area).read(scene[0]).dice)) == (6, 5)
    assert cv2.imread(str(drawn)).shape == scene[0].shape


def test_corners_may_be_given_in_any_order(scene, tmp_path):
    source = film(tmp_path / "film.avi", [scene[0]] * 10)
    main(["calibrate", "--camera", source, "--data", str(tmp_path), "--corners", "5,10 80,90 80,10 5,90"])
    assert cv2.contourArea(np.float32(load_area(tmp_path, source, Settings()))) == pytest.approx(0.6)


@pytest.mark.parametrize(
    "arguments",
    [["--camera", "97"], ["--corners", "1,2 3"], ["--corners", "0,0 500,0 500,300"], ["--camera", "x.mp4"]],
)
def test_a_fault_of_the_users_is_one_line_and_saves_nothing(arguments, tmp_path, capsys):
    assert main(["calibrate", "--data", str(tmp_path), *arguments]) == 2
    assert capsys.readouterr().err.count("\n") == 1
    assert not (tmp_path / "calibration.json").exists()
