"""Every example in the manual and in the commands' help is run."""

import doctest
import glob
import json
import re
import shlex
import tomllib
from urllib.parse import urlsplit

import numpy as np
import pytest
from numpy.random import SeedSequence

from dicetray_core.settings import load_settings
from dicetray_firmware.cli import main
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.host.presses import parse_presses
from dicetray_firmware.web import server
from dicetray_scorer import GAMES, define_game, read_house_rules, replay
from firmware.tools.reference import every_command
from tests.firmware.web.served import Served
from tests.manual.pages import PAGES, REPO, blocks, help_examples, name

NOT_RUN = ("make", "sudo", "pip", "journalctl")
"""These change the machine. test_references.py checks the targets, scripts and flags that they name."""


def pages_with(language):
    return pytest.mark.parametrize("page", [page for page in PAGES if blocks(language, [page])], ids=name)


def shell_lines(pages=PAGES):
    lines = [line for block in blocks("sh", pages) for line in block.text.splitlines()]
    return [re.sub(r"^\.venv/bin/|\s+#.*", "", line) for line in lines if line]


def command_lines():
    lines = [*shell_lines(), *(line for each in every_command().values() for line in help_examples(each))]
    return sorted({line for line in lines if line.startswith("dicetray")})


def arguments(line):
    """As a shell would pass them, with any file that it would write kept in the working folder."""
    words = shlex.split(line.partition(" > ")[0].replace("/tmp/", ""))[1:]
    return [found for word in words for found in (glob.glob(word) if "*" in word else [word])]  # noqa: PTH207


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_every_block_is_labelled_as_a_kind_that_is_checked(page):
    kinds = {"sh", "console", "python", "pycon", "record", "toml", "presses", "json", "text"}
    if name(page) == "docs/programs.md":
        kinds |= {"css", "yaml", "js"}  # test_other_programs.py runs these.
    assert {block.language for block in blocks(pages=[page])} <= kinds
    assert {line.split()[0] for line in shell_lines([page])} <= {"dicetray", "curl", *NOT_RUN}


@pytest.mark.parametrize("path", every_command())
def test_every_command_has_an_example_in_its_help(path, capsys):
    assert main([*path.split()[1:], "--help"]) == 0
    assert f"  {path}" in capsys.readouterr().out.partition("Example")[2]


@pytest.mark.parametrize("line", command_lines())
def test_commands_run(line, desk, capsys, monkeypatch):
    """The virtual tray stands in for a camera, questions are answered yes, and live play is quit at once."""
    words = arguments(line)
    if words == ["demo"]:
        return  # test_play.py plays this very game to its end.
    if words[:1] == ["teach"]:
        given = every_command()["dicetray teach"].make_context("teach", words[1:]).params
        if not (given["folder"] or given["undo"]):
            return  # It parses, and would now wait to be shown dice.
    if "evening.mp4" not in words:
        if words[:1] in (["play"], ["calibrate"], ["doctor"]):
            words += ["--camera", "virtual"]
            monkeypatch.setattr(np.random, "SeedSequence", lambda _: SeedSequence(0))  # The same throws.
        if words[:1] in (["play"], []):
            monkeypatch.setattr(server, "USUAL_PORT", 0)
            monkeypatch.setattr(Loop, "step", lambda loop, *_, **__: loop.stop())
    if {"delete", "--reset"} & set(words):
        words.append("--yes")
    fine = (0, 1) if words[:1] == ["doctor"] else (0,)  # The doctor may find fault with this machine.
    assert (main(words) in fine, capsys.readouterr().err) == (True, "")


@pages_with("console")
def test_commands_print_what_is_shown(page, desk, capsys):
    before, *examples = re.split(
        r"^\$ ", "".join(block.text for block in blocks("console", [page])), flags=re.M
    )
    assert not before
    for line, _, shown in (example.partition("\n") for example in examples):
        assert (main(arguments(line)), capsys.readouterr().out) == (0, shown)


def test_requests_are_answered(tmp_path):
    requests = [shlex.split(line.partition(" | ")[0]) for line in shell_lines() if line.startswith("curl")]
    assert requests
    tray = Served(tmp_path)
    try:
        tray.play("throw 4 4 4 4 2", "bank", "throw 2 3 4 6 6")  # On board, so that the examples may bank.
        for words in requests:
            (path,) = [urlsplit(word).path for word in words if word.startswith("http://127.0.0.1:8080/")]
            with tray.open(path, words[words.index("-d") + 1] if "-d" in words else None) as response:
                assert response.status == 200, (words, response.read())
    finally:
        tray.close()


@pages_with("python")
def test_programs_run(page, desk):
    names = {}
    for block in blocks("python", [page]):
        exec(compile(block.text, name(page), "exec"), names)


@pages_with("pycon")
def test_python_sessions_give_what_is_shown(page, desk):
    text = "\n".join(block.text for block in blocks("pycon", [page]))
    failed, tried = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, {}, name(page), None, 0)
    )
    assert (failed, tried > 0) == (0, True)


def test_sample_files_read(tmp_path):
    for language, read in {"record": replay, "presses": parse_presses, "json": json.loads}.items():
        assert all(read(block.text) for block in blocks(language))
    for block in blocks("toml"):
        keys = tomllib.loads(re.sub(r"(?<=\d),(?=\d{3})", "", block.text)).keys()
        if "engine" in keys:
            assert define_game(block.text).start(["Ann", "Bo"])
        elif games := keys & GAMES.keys():
            assert all(read_house_rules(block.text, GAMES[game]) != GAMES[game].defaults for game in games)
        else:
            (tmp_path / "settings.toml").write_text(block.text, encoding="utf-8")
            load_settings(tmp_path, warn=pytest.fail)


def test_the_sample_record_scores_as_its_comments_say():
    assert replay(blocks("record", [REPO / "docs/files.md"])[0].text).scores == {"Red": 700, "Blue": 0}
