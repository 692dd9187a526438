"""The manual's pages on rules, records and commands say what the program does."""

import re
from pathlib import Path

import pytest

from dicetray_firmware.appliance.presses import parse_presses
from dicetray_firmware.cli import COMMANDS, main
from dicetray_scorer import GAMES, read_house_rules, replay

DOCS = Path(__file__).parents[3] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", ["rules.md", "commands.md", "odds.md"])
def test_commands_print_what_is_shown(page, capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("DICETRAY_DATA", str(tmp_path))
    examples = re.findall(r"^\$ dicetray (.*)\n([^$]*)", "".join(blocks(page, "console")), re.MULTILINE)
    assert examples
    for command, shown in examples:
        assert (main(command.split()), capsys.readouterr().out) == (0, shown)


def test_the_sample_files_read():
    assert replay(*blocks("records.md", "record")).scores == {"Red": 700, "Blue": 0}
    assert read_house_rules(*blocks("records.md", "toml"), GAMES["bones"]).target == 5000
    assert parse_presses(*blocks("records.md", "presses"))[-1].held


def test_every_setting_is_listed_with_its_default():
    page = (DOCS / "rules.md").read_text(encoding="utf-8")
    for game in GAMES.values():
        for name, _, default, _ in game.defaults.settings():
            assert f"| `{name}` | {default} |" in page or f"`{name}` ({default})" in page


def test_every_command_is_listed():
    page = (DOCS / "commands.md").read_text(encoding="utf-8")
    assert [
        command for command in COMMANDS if not re.search(rf"^\| \[?`{command}\b", page, re.MULTILINE)
    ] == []
