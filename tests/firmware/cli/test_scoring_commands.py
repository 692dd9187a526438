import json
import subprocess
import sys
from pathlib import Path

import pytest

from dicetray_firmware.cli import COMMANDS, dicetray, main
from dicetray_scorer import GAMES

RECORDS = Path(__file__).parents[2] / "scorer" / "records"


def test_score(capsys):
    assert main(["score", "BONES", "4", "4,4", "2", "3", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"points": 400, "name": "three 4s"}


def test_set_overrides_the_house_rules(tmp_path, capsys):
    (rules := tmp_path / "house.toml").write_text("one = 200\nfive = 75\n")
    main(["score", "bones", "1", "5", "--rules", str(rules), "--set", "one=1,000"])
    assert capsys.readouterr().out == "a 1 + a 5 = 1075\n"


def test_a_bad_record_does_not_stop_the_rest(tmp_path, capsys):
    (bad := tmp_path / "bad.txt").write_text("game bones\nplayers Ann\nbank\n")
    assert main(["replay", str(bad), str(tmp_path), str(RECORDS / "tali.txt"), "--json"]) == 2
    out, err = capsys.readouterr()
    assert json.loads(out)["winners"] == ["Bo"]
    assert err.splitlines() == [
        f"dicetray: {bad}: line 3: there is nothing to bank: throw first",
        f"dicetray: {tmp_path}: Is a directory",
    ]


def test_a_file_over_10_mb_is_refused(tmp_path, capsys):
    with (huge := tmp_path / "huge").open("wb") as file:
        file.truncate(10_000_001)
    assert main(["replay", str(huge)]) == main(["rules", "bones", "--rules", str(huge)]) == 2
    assert capsys.readouterr().err.count("the limit is 10 MB") == 2


@pytest.mark.parametrize("game", GAMES)
def test_rules_show_the_settings_in_force(game, capsys):
    setting, _ = GAMES[game].lengths
    value, told = {"throws": (4, "four times"), "dice": (11, "11 dice")}.get(setting, (77, " 77"))
    assert main(["rules", game, "--set", f"{setting}={value}"]) == 0
    printed = capsys.readouterr().out.replace("\n", " ")
    assert (printed.count(told), printed.count(f"{setting}={value}")) == (1, 1)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("score darts 1", "unknown game 'darts'"),
        ("score bones", "not 0"),
        ("score bones 1 --set taget=1", "did you mean target?"),
        ("score bones 1 --set target", "KEY=VALUE"),
        ("score moguls green green", "throw 3 dice, not 2"),
        ("score", "Missing argument 'GAME'"),
        ("replay nowhere.txt", "nowhere.txt: No such file"),
        ("rules --colour", "No such option"),
        ("bones", "no command 'bones'; the commands are play, demo"),
        ("teach --camera virtual", "cannot be shown your dice"),
    ],
)
def test_a_users_fault_is_one_line_and_status_2(line, cause, capsys):
    assert main(line.split()) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


def test_help_loads_nothing_slow():
    script = "import sys, dicetray_firmware.cli as c; c.main(['--help']); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_the_list_of_commands_has_each_ones_first_sentence():
    assert {name: dicetray.get_command(None, name).get_short_help_str(200) for name in COMMANDS} == COMMANDS
