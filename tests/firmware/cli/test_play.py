import json
import signal
import subprocess
import sys

import pytest

from dicetray_core.games.catalogue import Catalogue
from dicetray_core.games.journal import Entry, Journal
from dicetray_core.games.opponents import Opponents
from dicetray_core.store import Store
from dicetray_firmware.cli import main
from dicetray_firmware.cli.game_request import GameRequest
from dicetray_scorer import Bank, new_game

PROGRAM = [sys.executable, "-c", "import sys, dicetray_firmware.cli as cli; sys.exit(cli.main())"]


class Running:
    def __init__(self, data, *arguments, stdin=subprocess.PIPE):
        command = [*PROGRAM, *arguments, "--data", data, "--json"]
        self.process = subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, text=True)

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.process.kill()
        self.process.__exit__(*failure)

    def type(self, keys):
        self.process.stdin.write(keys)
        self.process.stdin.flush()

    def next(self, *kinds):
        return next(event for event in map(json.loads, self.process.stdout) if event["event"] in kinds)


def test_a_killed_game_resumes_and_runs_on_with_no_standard_input(tmp_path):
    (presses := tmp_path / "presses").write_text("0.3 undo")
    with Running(tmp_path, "play", "pentelitha", "--players", "Ann,Bo", "--camera", "none") as tray:
        tray.type("b")
        tray.next("bank")
    with Running(tmp_path, "--camera", "none", "--presses", presses, stdin=subprocess.DEVNULL) as tray:
        assert tray.next("start")["scores"] == {"Ann": 5, "Bo": 0}
        tray.next("undo")
        tray.process.send_signal(signal.SIGINT)
        assert (tray.next("end")["scores"], tray.process.wait()) == ({"Ann": 0, "Bo": 0}, 0)


def test_space_throws_on_the_virtual_tray_before_and_after_the_doctor_has_been(tmp_path):
    with Running(tmp_path, "play", "astragali", "--camera", "virtual") as tray:
        tray.type(" ")
        assert len(tray.next("throw", "question")["faces"]) == 4
        assert main(["doctor", "--data", str(tmp_path)]) in (0, 1)
        tray.type("u ")
        assert len(tray.next("throw", "question")["faces"]) == 4
        tray.type("q")
        assert tray.next("end")["game"] == "astragali"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_during_start_up_leaves_the_unfinished_game_on_the_table(tmp_path, monkeypatch, number):
    with Store(tmp_path) as store:
        store.save(Journal(new_game("tali", "Ann, Bo")))
    set_up = Opponents.__init__
    monkeypatch.setattr(Opponents, "__init__", lambda *given: signal.raise_signal(number) or set_up(*given))
    assert main(["play", "bones", "--camera", "none", "--port", "0", "--data", str(tmp_path)]) == 0
    with Store(tmp_path) as store:
        assert store.latest().game.name == "tali"


def test_the_demo_plays_to_a_win(capsys):
    assert main(["demo", "--json"]) == 0
    out, err = capsys.readouterr()
    events = [json.loads(line) for line in out.splitlines()]
    assert (events[-1]["over"], err) == (True, "")
    assert {"bust", "hot dice", "bank"} <= {event.get("cue") for event in events}


def test_presses_after_a_videos_last_frame_still_apply(shared, tmp_path, capsys):
    (presses := tmp_path / "presses").write_text("999 bank")
    game = ["play", "bones", "--players", "Ann,Bo", "--set", "roll_off=false", "--set", "on_board=0"]
    assert (
        main([*game, "--camera", str(shared / "clips/red-1.mp4"), "--presses", str(presses), "--json"]) == 0
    )
    _, throw, bank, end = map(json.loads, capsys.readouterr().out.splitlines())
    assert (sorted(throw["faces"]), bank["t"], end["scores"]) == (list("11234"), 999, {"Ann": 200, "Bo": 0})


@pytest.mark.parametrize(
    ("asked", "resumes"),
    [
        ((None, None, None, ()), True),
        ((None, ["Ann", "Bo"], None, ["chips=5"]), True),
        ((None, ["Ann", "Cy"], None, ()), False),
        ((None, None, None, ["chips=2"]), False),
        (("moguls", None, None, ()), False),
    ],
)
def test_only_a_game_that_fits_the_options_is_resumed(tmp_path, asked, resumes):
    saved = Journal(new_game("moguls", "Ann, Bo", chips=5))
    with Store(tmp_path) as store:
        store.save(saved)
        journal, previous = GameRequest(*asked, Catalogue(tmp_path)).journals(store, kiosk=False)
    assert (journal if resumes else previous).game == saved.game
    assert (journal.game.rules.chips == 5) == resumes


def test_after_a_finished_game_only_a_kiosk_keeps_its_settings(tmp_path):
    finished = Journal(new_game("pentelitha", "Ann, Bo", target=5))
    finished.play(Entry(Bank()))
    with Store(tmp_path) as store:
        store.save(finished)
        games = [
            GameRequest(None, None, None, (), Catalogue(tmp_path)).journals(store, kiosk=kiosk)[0].game
            for kiosk in (False, True)
        ]
    assert games == [new_game("bones", "P1, P2"), finished.states[0]]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("darts", "unknown game"),
        ("bones --set taget=5", "did you mean target"),
        ("bones --players Ann,ann", "used twice"),
        ("bones --team Red", "--team Red:Ann,Cy"),
        ("bones --camera missing.mp4", "missing.mp4"),
        ("bones --camera empty", "empty"),
        ("bones --camera noise", "noise"),
        ("bones --camera none --presses noise", "noise: line 1"),
        ("bones --camera none --data busy", "already playing"),
    ],
)
def test_a_users_fault_is_one_line_and_status_2(line, cause, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DICETRAY_DATA", str(tmp_path / "data"))
    (tmp_path / "empty").touch()
    (tmp_path / "noise").write_bytes(bytes(range(255, 0, -1)) * 9)
    with Store(tmp_path / "busy"):
        assert main(["play", *line.split()]) == 2
    out, err = capfd.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


def test_a_game_opened_and_never_played_does_not_hide_the_last_one(tmp_path):
    with Store(tmp_path) as store:
        played = Journal(new_game("pentelitha", "Ann, Bo"))
        played.play(Entry(Bank()))
        store.save(played)
        store.save(Journal(new_game("tali", "Cy, Di")))
        _, previous = GameRequest("bones", None, None, (), Catalogue(tmp_path)).journals(store, kiosk=False)
    assert previous.game == played.game


def test_the_games_are_offered_at_every_start_until_one_is_played(tmp_path):
    with Store(tmp_path) as store:
        for _ in range(2):
            asked = GameRequest(None, None, None, (), Catalogue(tmp_path))
            store.save(asked.journals(store, kiosk=False)[0])
            assert asked.undecided
