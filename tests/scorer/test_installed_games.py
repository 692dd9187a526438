"""The manual's game in Python, installed as its package would be."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from dicetray_core.history import restore

MANUAL = Path(__file__).parents[2] / "docs" / "library.md"
RECORD = "game twenty-one\nplayers Ann, Bo\nset rounds=1\nset roll_off=false\nset limit=8\n"
ANNS_TURN = "throw 4\nthrow 3\nbank\n"


@pytest.fixture
def dicetray(tmp_path):
    (tmp_path / "twenty_one.py").write_text(
        re.search(r"# twenty_one.py\n(.*?)```", MANUAL.read_text(), re.S)[1]
    )
    (info := tmp_path / "twenty_one-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: twenty-one\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "[dicetray.games]\ntwenty-one = twenty_one:TwentyOne\nlost = nowhere:Lost\n"
    )

    def run(*words, record=""):
        (tmp_path / "game.txt").write_text(record)
        env = {
            **os.environ,
            "PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path]),
            "DICETRAY_DATA": str(tmp_path / "data"),
        }
        command = [sys.executable, "-m", "dicetray_firmware", *words]
        return subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)

    return run


def test_it_is_listed_and_a_broken_package_is_named(dicetray):
    done = dicetray("rules")
    assert "twenty-one" in done.stdout
    assert "the installed game lost cannot be played" in done.stderr


def test_it_replays_and_has_odds(dicetray):
    end = json.loads(
        dicetray("replay", "game.txt", "--json", record=f"{RECORD}{ANNS_TURN}throw 6\nthrow 3\n").stdout
    )
    assert end["winners"] == ["Ann"]
    odds = json.loads(
        dicetray("odds", "--record", "game.txt", "--json", record=f"{RECORD}{ANNS_TURN}throw 6\n").stdout
    )
    assert (odds["best"], odds["options"][0]["worth"]) == ("throw", pytest.approx(2 / 6))


def test_a_backup_with_a_game_that_is_not_installed_says_so(dicetray, tmp_path):
    saving = "from dicetray_scorer import *; from tests.firmware.history.games import *; import pathlib; "
    saving += (
        f"save(pathlib.Path({str(tmp_path / 'data')!r}), played(Journal(replay({RECORD!r})), 'throw 4'))"
    )
    subprocess.run(
        [sys.executable, "-c", saving],
        env={**os.environ, "PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])},
        check=True,
    )
    assert dicetray("history", "backup", "all.sqlite").returncode == 0
    told = str(restore(tmp_path / "elsewhere", tmp_path / "all.sqlite"))
    assert "1 game whose package is not installed" in told and "could not be read" not in told
