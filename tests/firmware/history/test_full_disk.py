"""Games that the disk has no room for can be exported and backed up, and are never dropped in silence."""

import re
import sqlite3
import tempfile

import pytest

from dicetray_core.history import History, restore
from dicetray_core.store import database
from dicetray_core.store.saved_game import SavedGame
from dicetray_core.table import Typed
from dicetray_firmware.cli import main
from dicetray_scorer import parse_move
from tests.firmware.web.served import Served


@pytest.fixture
def fill_the_disk(monkeypatch):
    write = SavedGame.write

    def only_in_memory(self, saved, *arguments):
        if saved.execute("PRAGMA database_list").fetchone()[2]:
            raise sqlite3.OperationalError("database or disk is full")
        return write(self, saved, *arguments)

    return lambda full=True: monkeypatch.setattr(SavedGame, "write", only_in_memory if full else write)


def win(tray, name):
    tray.post("game", game="pig", players=[name], settings={"roll_off": False, "target": 5})
    tray.play("throw 6", "bank")


def test_the_page_has_every_game_and_the_command_says_that_it_has_not(tmp_path, fill_the_disk, capsys):
    tray, file = Served(data := tmp_path / "data"), tmp_path / "page.sqlite"
    try:
        win(tray, "Ann")
        tray.post("game", game="pig", players=["Bo"], settings={"roll_off": False, "target": 5})
        tray.play("throw 6")
        fill_the_disk()
        tray.play("bank")
        win(tray, "Cy")
        games = tray.ask("/api/history")[1]["games"]
        assert [game["winners"] for game in games] == [["Cy"], ["Bo"], ["Ann"]]
        assert b"players Cy" in tray.open(f"/api/history/{games[0]['id']}.txt").read()
        assert b'"Cy"' in tray.open("/api/history/results.csv").read()
        file.write_bytes(tray.open("/api/history/backup").read())

        assert main(["history", "backup", str(tmp_path / "short.sqlite"), "--data", str(data)]) == 2
        assert "holds games that it could not save" in capsys.readouterr().err
        for command in ("games", "players", "dice", "csv"):
            assert main(["history", command, "--data", str(data)]) == 2
        fill_the_disk(False)
        win(tray, "Di")
        assert not database.has_unsaved_games(data)
    finally:
        tray.close()
    assert restore(tmp_path / "elsewhere", file).added == 3
    assert (restore(data, file).present, History(data).count()) == (3, 4)


@pytest.mark.parametrize("room_elsewhere", [True, False])
def test_play_ends_by_handing_over_what_it_could_not_save(
    tmp_path, fill_the_disk, capsys, monkeypatch, room_elsewhere
):
    def play_a_move(tray, *_):
        tray._loop.apply(Typed(0, parse_move("throw 4")))

    monkeypatch.setattr("dicetray_firmware.host.tray.Tray.run", play_a_move)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path if room_elsewhere else tmp_path / "missing"))
    fill_the_disk()
    command = [
        "play",
        "pig",
        "--players",
        "Ann",
        "--set",
        "roll_off=false",
        "--camera",
        "none",
        "--port",
        "0",
    ]
    assert main([*command, "--data", str(tmp_path / "data")]) == 2
    told = capsys.readouterr().err
    assert "1 game could not be saved" in told
    if room_elsewhere:
        fill_the_disk(False)
        assert (
            main(["history", *re.search(r"(restore) (.*)", told).groups(), "--data", str(tmp_path / "data")])
            == 0
        )
        assert [game.players for game in History(tmp_path / "data").games()] == [["Ann"]]
    else:
        assert "throw 4" in told
