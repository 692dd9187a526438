import itertools
import sys
import threading

import numpy as np
import pytest

from dicetray_core.settings import CameraSettings, Settings
from dicetray_firmware.devices.camera import CameraLost
from dicetray_firmware.devices.cameras import has_pi_camera, open_camera
from dicetray_firmware.devices.pi_camera import PiCamera


def film(rig, **settings):
    return PiCamera(CameraSettings(**settings), rig.clock).frames()


def greys(frames, seconds):
    return [int(picture[0, 0, 0]) for _, picture in itertools.islice(frames, int(30 * seconds))]


@pytest.mark.parametrize(
    ("model", "resolution", "mode"),
    [
        ("imx708", (4608, 2592), (2304, 1296)),
        ("imx708_wide", (4608, 2592), (2304, 1296)),
        ("imx219", (3280, 2464), (1640, 1232)),
        ("ov5647", (2592, 1944), (2592, 1944)),
    ],
)
def test_r2_the_whole_sensor_is_used(rig, model, resolution, mode):
    rig.model, rig.resolution = model, resolution
    next(film(rig))
    width, height = rig.config["main"]["size"]
    assert rig.config["sensor"]["output_size"] == mode
    assert width / height == pytest.approx(mode[0] / mode[1], rel=0.003)
    assert (width % 2, height % 2, rig.config["main"]["format"]) == (0, 0, "RGB888")


@pytest.mark.parametrize(("mains", "shutter"), [(50, 20_000), (60, 24_999), (0, 27_000)])
def test_everything_is_locked_before_the_first_frame_in_whole_pulses_of_mains_light(rig, mains, shutter):
    next(film(rig, mains_hz=mains, focus=3.1))
    assert (rig.set["AfMode"], rig.set["LensPosition"]) == (0, 3.1)
    assert (rig.set["AeEnable"], rig.set["AwbEnable"], rig.set["ColourGains"]) == (False, False, (1.9, 1.6))
    assert rig.set["ExposureTime"] == shutter
    assert shutter * rig.set["AnalogueGain"] == pytest.approx(rig.needs)


def test_daylight_is_not_overexposed_for_the_sake_of_flicker(rig):
    rig.needs = 2000
    next(film(rig))
    assert rig.set["ExposureTime"] == 2000


def test_a_picture_so_dim_that_it_needs_digital_gain_keeps_its_brightness(rig):
    rig.needs = 27_000 * 16 * 2
    assert greys(film(rig), 1)[-1] == pytest.approx(110, abs=1)


def test_retrying_a_busy_camera_leaves_no_pipe_open(rig):
    rig.busy = True
    assert all("busy" in lost.reason for lost in itertools.islice(film(rig), 5))
    assert [pipe.closed for pipe in rig.pipes] == [True] * 5


def test_module_2_has_no_focus_motor(rig):
    rig.controls -= {"AfMode", "LensPosition"}
    camera = PiCamera(CameraSettings(), rig.clock)
    assert not isinstance(next(camera.frames()), CameraLost)
    assert not camera.focus(3.0)


def test_a_shadow_leaves_the_lock_alone_but_a_darker_room_is_locked_anew(rig):
    frames = film(rig)
    (bright,) = set(greys(frames, 1))
    locked = rig.set
    rig.needs *= 3
    assert max(greys(frames, 2)) < 0.7 * bright
    rig.needs //= 3
    assert set(greys(frames, 6)) == {bright}
    assert rig.set == locked

    rig.needs *= 3
    assert greys(frames, 8)[-1] == pytest.approx(bright, abs=1)
    assert rig.set["AeEnable"] is False


def test_r3_a_loose_ribbon_times_out_and_the_camera_comes_back(rig):
    frames = film(rig)
    next(frames)
    rig.streaming = False
    assert all("ribbon" in next(frames).reason for _ in range(2))
    rig.streaming = True
    assert next(frames)[1].shape == (36, 64, 3)
    assert rig.calls == ["open", "start", "close"] * 2 + ["open", "start"]


def test_r4_a_driver_that_hangs_blocks_nobody_and_is_reported(rig):
    entered, let_go = threading.Event(), threading.Event()

    def hang(_):
        entered.set()
        let_go.wait(30)
        return np.zeros((36, 64, 3), np.uint8)

    rig.scene = hang
    camera = PiCamera(CameraSettings(), rig.clock)
    worker = threading.Thread(target=list, args=[camera.frames()])
    worker.start()
    assert entered.wait(30)
    assert not camera.stuck
    rig.clock.now += 25
    assert camera.stuck
    camera.close()
    let_go.set()
    worker.join(30)
    assert rig.calls[-1] == "close"


@pytest.mark.parametrize(("fault", "words"), [({"busy": True}, "busy"), ({"plugged": False}, "no camera")])
def test_a_missing_or_busy_module_opens_as_lost(rig, fault, words):
    vars(rig).update(fault)
    assert words in next(open_camera("pi", Settings()).frames()).reason
    assert has_pi_camera() == rig.plugged


@pytest.mark.parametrize(("error", "words"), [("ValueError", "another numpy"), ("ImportError", "install.sh")])
def test_r1_a_picamera2_that_cannot_be_imported_is_explained(tmp_path, monkeypatch, error, words):
    (tmp_path / "picamera2.py").write_text(f"raise {error}('numpy.dtype size changed')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "picamera2", raising=False)
    assert not has_pi_camera()
    assert words in next(open_camera("pi", Settings()).frames()).reason, "the game goes on without it"


def test_the_picture_is_turned_clockwise(rig):
    scene = np.zeros((36, 64, 3), np.uint8)
    scene[0, 0] = 255
    rig.scene = lambda _: scene
    _, picture = next(film(rig, rotate=90))
    assert picture.shape == (64, 36, 3)
    assert picture[0, -1].all()
