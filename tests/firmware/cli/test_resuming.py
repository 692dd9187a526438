import json
import shlex
from pathlib import Path

import pytest

from dicetray_firmware.cli import main
from dicetray_firmware.host.tray import Tray
from tests.firmware.devices.test_cameras import write_video
from tests.firmware.history.games import WIN, bones, save


@pytest.fixture
def play(tmp_path, monkeypatch, capsys):
    """Starts, takes one step, and gives the events and the standard error."""
    monkeypatch.setattr(Tray, "run", lambda tray, *_: tray._loop.step(0))

    def run(*words, status=0):
        assert (
            main(["play", *words, "--camera", "none", "--port", "0", "--json", "--data", str(tmp_path)])
            == status
        )
        out, err = capsys.readouterr()
        return [*map(json.loads, out.splitlines())], err

    return run


def test_a_new_game_gives_the_way_back_and_it_leads_back(tmp_path, play, capsys):
    save(tmp_path, bones("Ed, Flo", *WIN), bones("Ann, Bo", "pass"))
    assert main(["play", "pig", "--camera", "none", "--port", "0", "--data", str(tmp_path)]) == 0
    assert capsys.readouterr().out == "Bones with Ann and Bo is unfinished: dicetray play --resume 2\n"
    assert any("is unfinished" in event.get("text", "") for event in play("moguls")[0])
    save(tmp_path, bones("Cy, Di", *WIN), bones("Cy, Di", *WIN))
    events, err = play("--resume", "2")
    assert (events[0]["to_play"], err) == ("Bo", "")
    for words, cause in {("1",): "is finished", ("99",): "no such game", ("2", "pig"): "keeps its"}.items():
        assert cause in play("--resume", *words, status=2)[1]


def test_a_video_keeps_its_own_times_when_it_puts_a_game_aside(tmp_path, capsys):
    save(tmp_path, bones("Ann, Bo", "pass"))
    (presses := tmp_path / "presses").write_text("0.2 undo")
    film = write_video(tmp_path / "film.avi", [0] * 4)
    words = ["--camera", film, "--presses", str(presses), "--json", "--data", str(tmp_path)]
    assert main(["play", "pig", *words]) == 0
    events = [*map(json.loads, capsys.readouterr().out.splitlines())][:-1]
    assert [(each["event"], each["t"]) for each in events] == [("start", 0), ("message", 0), ("refused", 0.2)]


def test_make_run_resumes_whatever_game_is_unfinished(tmp_path, play):
    makefile = (Path(__file__).parents[3] / "Makefile").read_text("utf-8")
    words = shlex.split(makefile.partition("/dicetray play ")[2].partition(" --camera")[0])
    assert list(play(*words)[0][0]["scores"]) == ["Ann", "Bo"]
    save(tmp_path, bones("Cy, Di", "pass"))
    assert play(*words)[0][0]["to_play"] == "Di"
    save(tmp_path, bones("Cy, Di", *WIN))
    assert play(*words)[0][0]["to_play"] == "Ann"
