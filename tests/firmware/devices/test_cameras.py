import cv2
import numpy as np
import pytest

from dicetray_core.settings import Settings
from dicetray_firmware.devices import DeviceError, webcam
from dicetray_firmware.devices.camera import CameraLost
from dicetray_firmware.devices.cameras import open_camera, still_picture


@pytest.fixture
def usb(tmp_path, monkeypatch):
    """Webcam 0, plugged in."""

    class Capture:
        working = True
        open = 0

        def __init__(self, number, backend):
            self.found = number == 0
            Capture.open += 1

        def set(self, name, value):
            return True

        def grab(self):
            return self.found and Capture.working

        def read(self):
            return (True, np.zeros((72, 128, 3), np.uint8)) if self.grab() else (False, None)

        def release(self):
            Capture.open -= 1

    (tmp_path / "video0").touch()
    monkeypatch.setattr(webcam, "_DEVICES", tmp_path)
    monkeypatch.setattr(webcam, "list_webcams", lambda: {0: "Built-in", 2: "C920"})
    monkeypatch.setattr(webcam, "_LINUX", True)
    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    monkeypatch.setattr("dicetray_firmware.devices.camera.RETRY_SECONDS", 0)
    return Capture


def write_video(path, greys):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, (128, 72))
    for grey in greys:
        writer.write(np.full((72, 128, 3), grey, np.uint8))
    writer.release()
    return str(path)


def test_a_missing_webcam_is_one_line_with_no_noise_from_opencv(capfd):
    with pytest.raises(DeviceError, match="webcam 97"):
        open_camera("97", Settings())
    assert capfd.readouterr().err == ""


def test_a_busy_webcam_is_told_from_a_missing_one(usb, tmp_path):
    usb.working = False
    with pytest.raises(DeviceError, match="webcam 0 is busy"):
        open_camera("0", Settings())
    (tmp_path / "video1").touch()  # Linux gives each webcam a second number, which has no pictures.
    with pytest.raises(DeviceError, match=r"there is no webcam 1: .* 0 \(Built-in\) or 2 \(C920\)"):
        open_camera("1", Settings())
    assert usb.open == 0


def test_an_unplugged_webcam_is_lost_until_it_returns(usb):
    with open_camera("0", Settings()) as camera:
        frames = camera.frames()
        first, _ = next(frames)
        usb.working = False
        assert [type(next(frames)) for _ in range(3)] == [CameraLost] * 3
        usb.working = True
        assert next(frames)[0] >= first
    assert (list(frames), usb.open) == ([], 0)


def test_a_video_plays_on_its_own_times(tmp_path):
    with open_camera(write_video(tmp_path / "film.avi", [0] * 4), Settings()) as camera:
        assert not camera.live
        assert [t for t, _ in camera.frames()] == pytest.approx([0, 0.1, 0.2, 0.3])


@pytest.mark.parametrize("content", [None, b"", b"not a video" * 50])
def test_a_bad_video_is_refused_on_opening(tmp_path, content):
    if content is not None:
        (tmp_path / "film.mp4").write_bytes(content)
    with pytest.raises(DeviceError, match=r"film\.mp4"):
        open_camera(str(tmp_path / "film.mp4"), Settings())


def test_a_still_picture_waits_for_movement_to_end(tmp_path):
    path = write_video(tmp_path / "film.avi", [0, 250, 0, 250, *[120] * 8, 0])
    assert still_picture(open_camera(path, Settings())).mean() == pytest.approx(120, abs=3)
    path = write_video(tmp_path / "restless.avi", [0, 250] * 60)
    with pytest.raises(DeviceError, match="never keeps still"):
        still_picture(open_camera(path, Settings()))
