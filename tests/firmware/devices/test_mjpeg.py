import io

import cv2
import numpy as np
import pytest

from dicetray_core.settings import CameraSettings, Settings, SettingsError, change_settings, load_settings
from dicetray_core.settings.calibration import load_area, save_area
from dicetray_firmware.cli import main
from dicetray_firmware.devices.camera import CameraLost
from dicetray_firmware.devices.cameras import open_camera
from dicetray_firmware.devices.mjpeg import split_jpegs
from soak.filming.network import mjpeg_server

JPEG = cv2.imencode(".jpg", np.full((60, 80, 3), 90, np.uint8))[1].tobytes()
PASSWORD = "s3cR#t/@x"


@pytest.fixture(autouse=True)
def _quick_retries(monkeypatch):
    monkeypatch.setattr("dicetray_firmware.devices.camera.RETRY_SECONDS", 0.05)


@pytest.mark.parametrize("size", [1, 7, 100_000])
def test_frames_are_found_however_they_are_cut_and_whatever_thumbnail_they_hold(size):
    with_thumbnail = JPEG[:2] + b"\xff\xe1" + (len(JPEG) + 2).to_bytes(2) + JPEG + JPEG[2:]
    stream = io.BytesIO(
        b"--a\r\n\r\n" + with_thumbnail + b"\r\n--a\nContent-Length: 1\n\n" + JPEG + JPEG[:99]
    )
    first, second, _ = split_jpegs(lambda _: stream.read(size), "http://camera")
    assert (first[: len(with_thumbnail)], second) == (with_thumbnail, JPEG)


def test_a_stream_that_ends_is_lost_until_it_is_back_and_a_broken_frame_is_skipped():
    broken = JPEG[:2] + b"\xff\xda\0\2\xff\xd9"
    with (
        mjpeg_server(lambda: [broken, JPEG], f"ann:{PASSWORD}") as port,
        open_camera(
            f"HTTP://ann:{PASSWORD}@127.0.0.1:{port}/video?pwd=s3c",
            Settings(camera=CameraSettings(rotate=90)),
        ) as camera,
    ):
        frames = camera.frames()
        lost = next(seen for seen in frames if isinstance(seen, CameraLost))
        _, picture = next(seen for seen in frames if not isinstance(seen, CameraLost))
    assert lost.reason.startswith(f"the camera at http://127.0.0.1:{port} is not sending")
    assert (picture.shape, list(frames)) == ((80, 60, 3), [])


def test_a_password_stays_out_of_messages_reports_and_the_calibration(tmp_path, capsys):
    with mjpeg_server(list, "ann:another") as port:
        source = f"http://ann:{PASSWORD}@127.0.0.1:{port}/s3c?pwd=s3c"
        settings = change_settings(tmp_path, {"camera.source": source})
        assert main(["calibrate", "--data", str(tmp_path)]) == 2
        main(["doctor", "--data", str(tmp_path), "--report", str(tmp_path / "report.txt")])
    for wrong in ("rtsp://ann:s3c@127.0.0.1/", "http://ann:s3c", "http://ann:s3c@"):
        assert main(["play", "--camera", wrong, "--data", str(tmp_path)]) == 2
    save_area(tmp_path, source, settings, area := ((0, 0), (1, 0), (1, 1)))
    assert load_area(tmp_path, source, settings) == area
    told = "".join(
        [
            *capsys.readouterr(),
            *((tmp_path / name).read_text() for name in ("report.txt", "calibration.json")),
        ]
    )
    assert "wants the right login" in told
    assert "s3c" not in told


@pytest.mark.parametrize(
    ("line", "source"),
    [
        ('source = "phone"', "phone"),
        ("Source = Phone  # in the hall", "phone"),
        ("source = 2", "2"),
        (f'SOURCE="http://Ann:{PASSWORD}@127.0.0.1/Video"', f"http://Ann:{PASSWORD}@127.0.0.1/Video"),
        ("source = http://127.0.0.1/Video", "http://127.0.0.1/Video"),
    ],
)
def test_the_camera_is_a_setting_however_it_is_typed(tmp_path, line, source):
    (tmp_path / "settings.toml").write_text(f"[camera]\n{line}\n")
    change_settings(tmp_path, {"sound": False})
    assert load_settings(tmp_path).camera.source == source


def test_a_video_is_no_setting(tmp_path):
    (tmp_path / "settings.toml").write_text('[camera]\nsource = "film.mp4"')
    with pytest.raises(SettingsError, match="should be pi, phone"):
        load_settings(tmp_path)
