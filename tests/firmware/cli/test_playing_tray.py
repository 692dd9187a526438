"""The commands that need a camera, while a tray is playing with it."""

import json

import pytest

from dicetray_core.settings import Settings
from dicetray_core.settings.calibration import load_area
from dicetray_firmware.cli import main
from dicetray_firmware.host.playing_tray import PlayingTray, TraysCamera
from soak.monkeying.devices import StillCamera, five_dice
from tests.firmware.waiting import until
from tests.firmware.web.served import Served


@pytest.fixture
def cameras(monkeypatch):
    """Each that the tray has opened. A webcam can be opened only once at a time."""
    opened = []

    def open_camera(*_, **__):
        assert all(camera._closed.is_set() for camera in opened), "the camera is busy"
        opened.append(StillCamera())
        return opened[-1]

    for module in ("host.camera_choice", "cli.calibrate", "checkup.hardware"):
        monkeypatch.setattr(f"dicetray_firmware.{module}.open_camera", open_camera)
    return opened


@pytest.fixture
def kiosk(tmp_path, cameras):
    (tmp_path / "settings.toml").write_text("kiosk = true\n[camera]\nsource = 0")
    tray = Served(tmp_path, "0")
    yield tray
    tray.close()


def test_calibrate_asks_the_tray_even_if_it_is_a_kiosk(kiosk, tmp_path, capsys):
    main(["calibrate", "--data", str(tmp_path), "--json", "--picture", str(tmp_path / "seen.jpg")])
    area = json.loads(capsys.readouterr().out)["area"]
    assert area == [list(corner) for corner in load_area(tmp_path, "0", Settings())]
    assert (tmp_path / "seen.jpg").stat().st_size > 10_000
    until(lambda: not kiosk.state["troubles"])


def test_the_tray_closes_its_camera_for_the_doctor_and_then_plays_on(kiosk, tmp_path, cameras, capsys):
    main(["doctor", "--data", str(tmp_path), "--json"])
    findings = {each["check"]: each for each in map(json.loads, capsys.readouterr().out.splitlines())}
    assert "at 10 frames a second" in findings["camera"]["words"]
    until(lambda: len(cameras) == 3)


def test_a_lesson_gets_the_trays_pictures_and_no_throw_counts_meanwhile(kiosk, tmp_path):
    with TraysCamera(PlayingTray.find(tmp_path)) as camera:
        assert next(camera.frames())[1].shape == five_dice().shape
        assert "setup" in kiosk.state["troubles"]


def test_the_address_of_a_tray_that_has_stopped_is_not_used(tmp_path):
    Served(tmp_path).close()
    assert (PlayingTray.find(tmp_path), (tmp_path / ".address").stat().st_mode & 0o777) == (None, 0o600)
