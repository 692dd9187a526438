"""Own games in the data folder and by path, through the commands and the store."""

import json
import random

import pytest

from dicetray_core.games.catalogue import Catalogue
from dicetray_core.games.journal import Entry, Journal
from dicetray_core.store import Store
from dicetray_firmware.cli import main
from dicetray_scorer import Throw, replay
from dicetray_scorer.games import examples

PORCH = 'engine = "push your luck"\ndice = 2\n[scores]\none = { dice = "1", points = 70 }\n'


@pytest.fixture
def games(tmp_path, monkeypatch):
    monkeypatch.setenv("DICETRAY_DATA", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "games").mkdir()
    (tmp_path / "games/Porch.toml").write_text(PORCH)
    return tmp_path / "games"


@pytest.fixture
def run(capsys):
    return lambda line: (main(line.split()), *capsys.readouterr())


@pytest.mark.parametrize("game", ["porch", "PORCH", "games/Porch.toml"])
def test_a_game_goes_by_its_name_or_its_path(game, games, run):
    assert run(f"score {game} 1 1") == (0, "two 1s = 140\n", "")


def test_a_file_in_the_working_folder_is_suggested_but_hides_no_game(games, run, tmp_path):
    for name in ("Balut", "bones", "porch"):
        (tmp_path / f"{name}.toml").write_text(PORCH)
    assert "did you mean the file Balut.toml?" in run("play balut")[2]
    assert [run(f"score {name} 1")[1] for name in ("bones", "porch")] == ["a 1 = 100\n", "a 1 = 70\n"]


def test_an_edit_shows_at_once(games):
    catalogue = Catalogue(games.parent)
    assert catalogue.find("porch").defaults.one == 70
    (games / "Porch.toml").write_text(PORCH.replace("70", "700"))
    assert catalogue.find("porch").defaults.one == 700


@pytest.mark.parametrize("name", ["farkle", "yacht"])
def test_a_printed_definition_is_ready_to_use(name, games, run):
    (games / "ours.toml").write_text(run(f"rules {name} --toml")[1])
    assert run("score ours 5 5 5 5 5")[1] == {"farkle": "five 5s = 2000\n", "yacht": "yacht = 50\n"}[name]


def test_a_bad_file_is_named_and_hides_no_other(games, run):
    (games / "bad.toml").write_text(PORCH.replace("dice = 2", "dice = 20"))
    (games / "bones.toml").write_text(PORCH)
    (games / "twin.toml").write_text('name = "porch"\n' + PORCH)
    (games / "._Porch.toml").write_bytes(b"\0\5\26\7")
    status, listed, faults = run("rules")
    assert (status, "\nporch " in listed) == (2, True)
    assert [line.split("games/")[1] for line in faults.splitlines()] == [
        "bad.toml: line 2: dice must be a whole number from 1 to 6, not '20'",
        "bones.toml: line 1: bones is the name of a built-in game: choose another",
        "twin.toml: Porch.toml has the name porch already",
    ]
    assert "bad.toml: line 2" in run("score bad 1")[2]
    assert run("score bones 1")[1] == "a 1 = 100\n"


def test_typed_records_and_house_rules_may_name_an_own_game(games, run, tmp_path):
    (tmp_path / "typed.txt").write_text("game porch\nplayers Ann\nthrow 1 2\nbank\n")
    (tmp_path / "house.toml").write_text("[porch]\none = 5\n[bones]\none = 6\n")
    assert json.loads(run("replay typed.txt --json")[1])["scores"] == {"Ann": 70}
    assert run("score bones 1 --rules house.toml")[1] == "a 1 = 6\n"


def test_replay_warns_of_a_name_with_another_scripts_comma(games, run, tmp_path):
    (tmp_path / "typed.txt").write_text("game bones\nplayers 花子、太郎\n", encoding="utf-8")
    status, _, warning = run("replay typed.txt")
    assert (status, "'花子、太郎' is read as one player" in warning) == (0, True)


@pytest.mark.parametrize("name", examples())
def test_a_saved_game_outlives_its_file(name, games):
    path, luck = games / "ours.toml", random.Random(0)
    path.write_text(examples()[name])
    journal = Journal(Catalogue(games.parent).find(name).start(["Ann", "Bo"]))
    while journal.played < 9:
        game = journal.game
        throws = [Throw(tuple(luck.choices(game.dice.faces, k=count))) for count in game.counts]
        journal.play(Entry(luck.choice([*game.moves(), *filter(game.allows, throws)])))
    journal.undo()
    with Store(games.parent) as store:
        store.save(journal)
    path.unlink()
    with Store(games.parent) as store:
        resumed = store.latest()
    assert resumed.game == journal.game == replay(resumed.record().text())
    assert resumed.redo().move == journal.redo().move
