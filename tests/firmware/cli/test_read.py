import json

import cv2
import numpy as np
import pytest

from dicetray_firmware.cli import main
from dicetray_firmware.devices.virtual import VirtualTray


def test_a_bad_file_does_not_stop_the_rest_and_no_input_is_drawn_over(tmp_path, capsys):
    good, bad = tmp_path / "throw.jpg", tmp_path / "gone.jpg"
    tray = VirtualTray(1, lambda: 0.0)
    tray.throw("pips", 5, faces="62145")
    cv2.imwrite(str(good), cv2.resize(tray.frame_at(9), (768, 432), interpolation=cv2.INTER_AREA))
    before = good.read_bytes()
    folders = ["--draw", str(tmp_path), "--data", str(tmp_path)]
    assert main(["read", str(bad), str(good), "--json", *folders]) == 2
    said = capsys.readouterr()
    assert said.err == f"dicetray: {bad}: no such file or directory\n"
    reading = json.loads(said.out)
    assert (reading["file"], reading["sure"]) == (str(good), True)
    assert [die["face"] for die in reading["dice"]] == list("62145")
    assert good.read_bytes() == before
    assert cv2.imread(str(tmp_path / "throw-2.jpg")).shape == (432, 768, 3)


def test_a_video_lists_all_dice_lying_at_each_throw(shared, tmp_path, capsys):
    assert main(["read", str(shared / "clips" / "dim-webcam.mp4"), "--json", "--data", str(tmp_path)]) == 0
    throws = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [len(throw["dice"]) for throw in throws] == [1, 2, 2]
    assert [throw["t"] for throw in throws] == pytest.approx([1.54, 3.17, 8.86], abs=0.3)


def test_a_video_with_no_throw_says_so(tmp_path, capsys):
    video = cv2.VideoWriter(
        str(path := tmp_path / "still.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (64, 48)
    )
    for _ in range(5):
        video.write(np.full((48, 64, 3), 90, np.uint8))
    video.release()
    assert main(["read", str(path), "--data", str(tmp_path)]) == 0
    said = capsys.readouterr()
    assert (said.out, said.err.startswith(f"dicetray: {path}: no throw was seen")) == ("", True)


def test_a_drawing_replaces_an_earlier_drawing_and_no_other_file(tmp_path):
    cv2.imwrite(str(tmp_path / "b.png"), np.full((90, 120, 3), 99, np.uint8))
    cv2.imwrite(str(tmp_path / "b.jpg"), np.zeros((9, 9, 3), np.uint8))
    unrelated = (tmp_path / "b.jpg").read_bytes()
    for _ in range(2):
        assert main(["read", str(tmp_path / "b.png"), "--draw", str(tmp_path), "--data", str(tmp_path)]) == 0
    assert sorted(path.name for path in tmp_path.glob("*.jpg")) == ["b-2.jpg", "b.jpg"]
    assert (tmp_path / "b.jpg").read_bytes() == unrelated
