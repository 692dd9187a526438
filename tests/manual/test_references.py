"""Whatever the manual names exists: pages, headings, files, make targets, commands, flags and settings."""

import re
from urllib.parse import unquote, urlsplit

import pytest

from dicetray_firmware.cli import COMMANDS
from firmware.tools import reference
from tests.manual.pages import PAGES, REPO, anchors, blocks, flags, inline_code, links, name

FOLDERS = "app|benchmarks|docs|firmware|hardware|messages|models|scorer|soak|tests|training|vision"
every_page = pytest.mark.parametrize("page", PAGES, ids=name)


def code(page):
    """Inline code and lines for the shell."""
    lines = [line.partition(" #")[0] for block in blocks("sh", [page]) for line in block.text.splitlines()]
    return [*inline_code(page), *lines]


@every_page
def test_links_lead_somewhere(page):
    for link in links(page):
        address = urlsplit(link)
        if not address.scheme:
            target = page.parent / unquote(address.path) if address.path else page
            assert target.exists(), link
            assert not address.fragment or address.fragment in anchors(target), link


def test_the_readme_links_to_every_page():
    linked = {REPO / urlsplit(link).path for link in links(REPO / "README.md")}
    assert set(REPO.glob("docs/*.md")) - linked == set()


@every_page
def test_files_and_scripts_exist(page):
    for text in code(page):
        for path in re.findall(rf"(?:^| )((?:{FOLDERS})/[a-z_./-]*)(?= |$)", text):
            assert (REPO / path).exists(), text
        for module in re.findall(r"python -m ((?:soak|benchmarks)\.\w+)\b(?<![A-Z])", text):
            assert (REPO / f"{module.replace('.', '/')}.py").exists(), text


@every_page
def test_make_targets_and_their_variables_exist(page):
    makefile = (REPO / "Makefile").read_text(encoding="utf-8")
    for text in code(page):
        if text.startswith("make "):
            assert f"\n{text.split()[1]}:" in makefile, text
            assert all(f"$({variable})" in makefile for variable in re.findall(r" (\w+)=", text)), text


@every_page
def test_commands_and_flags_exist(page):
    """A flag with no command before it may be any command's, or a script's."""
    known = reference.every_command()
    scripts = [REPO / "hardware/install.sh", *REPO.glob("soak/*.py"), *REPO.glob("benchmarks/*.py")]
    anywhere = " ".join(script.read_text(encoding="utf-8") for script in scripts)
    any_flag = set(re.findall(r"--[a-z-]+", anywhere)).union(*map(flags, known.values()))
    for text in code(page):
        words = text.removeprefix(".venv/bin/").split()
        named = set(re.findall(r"(?<![\w-])--[a-z-]+", text))
        if words and words[0] in COMMANDS:
            words.insert(0, "dicetray")
        if words[:1] == ["dicetray"]:
            path = "dicetray"
            for word in words[1:]:
                if not (word.isalpha() and word.islower() and hasattr(known[path], "commands")):
                    break
                path = f"{path} {word}"
                assert path in known, text
            default = {"dicetray": "dicetray play", "dicetray history": "dicetray history games"}
            assert named <= flags(known[path]) | flags(known[default.get(path, path)]), text
        elif text.startswith("--") or re.search(rf"\b({FOLDERS})[/.]", text):
            assert named <= any_flag, text


def test_the_reference_is_what_the_code_gives():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), "run: make reference"
