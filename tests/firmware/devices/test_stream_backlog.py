from itertools import islice

from dicetray_firmware.devices import mjpeg


def test_the_frames_that_pile_up_in_a_stall_are_skipped(monkeypatch):
    monkeypatch.setattr(mjpeg.MjpegCamera, "_receive", lambda _: None)
    monkeypatch.setattr(mjpeg, "decode_frame", bytes.decode)
    monkeypatch.setattr(mjpeg, "rotated", lambda picture, _: picture)
    camera = mjpeg.MjpegCamera("http://127.0.0.1:9/video")
    for frame in [(0.0, b"first"), (0.1, b"second"), (3.0, b"stale"), (3.0, b"stale"), (3.01, b"fresh")]:
        camera._put(frame)
    assert list(islice(camera.frames(), 3)) == [(0.0, "first"), (0.1, "second"), (3.01, "fresh")]
