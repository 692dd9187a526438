import io
import json
import shutil
import socket
from functools import partial

import cv2
import pytest
from PIL import Image

from dicetray_core.store import Store
from dicetray_firmware.cli import main
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_firmware.web import WebServer, server
from dicetray_scorer import GAMES
from dicetray_vision import Die, Rest
from tests.firmware.web.served import SAMPLES


def land(tray, *faces):
    """A face with a question mark is an unsure one."""
    dice = tuple(
        Die(face[0], 0.9, (50 * n, 0, 50 * n + 40, 40), sure="?" not in face, id=n + 1)
        for n, face in enumerate(faces)
    )
    tray.loop.call(partial(tray.loop.apply, Rest(tray.loop.clock(), dice))).result(30)


def test_a_post_answers_with_the_state_once_it_is_on_disk(tray, tmp_path):
    assert tray.play("throw 4 4 4 1 2")["turn_points"] == 500
    banked = tray.post("press", button="bank")
    wanted = {"game": "bones", "over": False, "winners": [], "to_play": "Bo", "scores": {"Ann": 500, "Bo": 0}}
    assert banked.items() >= wanted.items()
    assert tray.state == banked
    copy = shutil.copytree(tmp_path, tmp_path / "copy")
    with Store(copy) as store:
        assert store.latest().game.scores == wanted["scores"]


def test_moves_are_never_debounced_and_an_illegal_one_says_why(tray):
    assert tray.play("throw 1 2 3 4 5", "bank", "throw 2 3 4 5 6", "bank")["scores"] == {
        "Ann": 1000,
        "Bo": 1000,
    }
    assert tray.ask("/api/move", {"move": "bank"}) == (
        409,
        {"error": "there is nothing to bank: throw first"},
    )


def test_a_tap_on_an_old_page_is_not_applied_to_the_next_player(tray):
    seen = tray.play("throw 1 2 3 4 5")["version"]
    now = tray.play("bank", "throw 1 2 3 4 5")
    status, answer = tray.ask("/api/press", {"button": "bank", "version": seen})
    assert (status, "moved on" in answer["error"], tray.state) == (409, True, now)
    assert tray.post("press", button="bank", version=now["version"])["scores"]["Bo"] == 1000


def test_the_sheet_explains_each_turn(tray):
    state = tray.play(
        "throw 1 1 5 2 3", "keep 1", "throw 4 4 4 2", "bank", "throw 2 3 4 6 6", "pass", "join Cy"
    )
    results = [(turn["player"], turn["result"]["name"], turn["result"]["points"]) for turn in state["sheet"]]
    assert results == [("Ann", "bank", 500), ("Bo", "bust", 0), ("Ann", "pass", 0)]
    throws = tray.play("throw 1 1 5 2 3", "throw 5 2 3")["turn"]["throws"]
    assert [(throw["faces"][0], throw["points"]) for throw in throws] == [("1", 200), ("5", 50)]


def test_correcting_reverses_a_bust_and_waits_for_other_doubts(tray):
    land(tray, *"23466")
    state = tray.post("correct", place=2, face="1")
    assert (state["to_play"], state["turn_points"], state["question"]) == ("Ann", 100, None)
    tray.post("press", button="undo")
    land(tray, "2?", "3?", *"466")
    assert tray.post("correct", place=1, face="5")["question"] == "faces"
    assert tray.post("press", button="keep")["turn_points"] == 50


def test_a_photo_may_replace_a_miscount_but_must_wait_for_a_question_about_faces(tray):
    land(tray, *"2346")
    state = tray.ask("/api/state")[1]
    assert (state["question"], state["can"]["photo"]) == ("count", True)
    tray.post("press", button="undo")
    land(tray, "1?", *"3466")
    state = tray.ask("/api/state")[1]
    assert (state["question"], state["can"]["photo"]) == ("faces", False)


def test_redo_and_the_last_game(tray):
    assert not tray.play("throw 1 2 3 4 5", "bank")["can"]["last_game"]
    assert tray.post("press", button="undo")["can"]["redo"]
    assert tray.post("/page/redo")["scores"]["Ann"] == 1000
    assert tray.post("game", game="tali", players=["Cy", "Di"], settings={"chips": 4})["scores"] == {
        "Cy": 4,
        "Di": 4,
    }
    state = tray.post("/page/last-game")
    assert (state["scores"]["Ann"], state["can"]["last_game"]) == (1000, True)


def test_every_game_starts_with_the_settings_that_it_lists(tray):
    games = tray.ask("/page/games")[1]["games"]
    assert [game["name"] for game in games] == list(GAMES)
    for game in games:
        settings = {each["name"]: [each["default"], *each["choice_titles"]][-1] for each in game["settings"]}
        assert (
            tray.post("game", game=game["name"], players=["A", "B"], settings=settings)["settings"]
            == settings
        )


def test_presets_are_read_saved_and_deleted_and_a_damaged_file_is_left_alone(tray, tmp_path):
    shutil.copy(SAMPLES / "presets.json", tmp_path)
    (friday,) = tray.ask("/page/presets")[1]["presets"]
    assert tray.post("game", **friday["setup"])["scores"] == {"Red": 0, "Blue": 0}
    setup = {"game": "moguls", "players": ["Zoë", "Bo"], "settings": {}}
    tray.post("/page/presets", name="Hut", setup=setup)
    assert tray.post("/page/presets", name="friday", setup=None)["presets"] == [
        {"name": "Hut", "setup": setup}
    ]
    (tmp_path / "presets.json").write_text('{"version": 2}')
    assert tray.ask("/page/presets", {"name": "Hut", "setup": setup})[0] == 409
    assert (tmp_path / "presets.json").read_text() == '{"version": 2}'


def test_a_kiosk_keeps_its_game(serve, tmp_path):
    (tmp_path / "settings.toml").write_text("kiosk = true")
    tray = serve()
    tray.play("throw 1 2 3 4 5")
    assert tray.ask("/api/game", {"game": "tali", "players": ["A", "B"]})[0] == 403
    assert tray.ask("/page/last-game", {})[0] == 403
    for move in ("change target=3000", "join Cy", "rename Ann, Zed"):
        assert tray.ask("/api/move", {"move": move})[0] == 403


@pytest.mark.parametrize("scale", [1, 4])
def test_a_photo_is_read_upright_and_scored_and_the_game_is_untouched(tray, scale):
    virtual = VirtualTray(1, lambda: 0.0)
    virtual.throw("pips", 5, faces="44412")
    photo = Image.fromarray(cv2.resize(virtual.frame_at(9)[..., ::-1], None, fx=scale, fy=scale))
    (turned := Image.Exif())[0x0112] = 6
    photo.transpose(Image.Transpose.ROTATE_90).save(file := io.BytesIO(), "JPEG", quality=95, exif=turned)
    before = tray.state
    status, reading = tray.ask("/api/read", file.getvalue())
    assert (status, [die["face"] for die in reading["dice"]]) == (200, list("44412"))
    assert (reading["score"]["points"], tray.state) == (500, before)


def test_the_stream_gives_the_state_and_then_every_event(tray):
    with tray.open("/api/events") as stream:
        assert stream.readline() == b"event: state\n"
        tray.play("throw 1 2 3 4 5", "bank")
        data = (json.loads(line[6:]) for line in stream if line.startswith(b"data: "))
        events = (each for each in data if "event" in each)
        assert [(event["event"], event["points"]) for event in (next(events), next(events))] == [
            ("throw", 1000),
            ("bank", 1000),
        ]
        assert next(data)["scores"]["Ann"] == 1000


def test_a_taken_port_stops_play_only_if_it_was_named(monkeypatch, tmp_path, capsys):
    with socket.create_server(("127.0.0.1", 0)) as other:
        taken = other.getsockname()[1]
        monkeypatch.setattr(server, "USUAL_PORT", taken)
        with WebServer() as web:
            assert (web.port != taken, web.public, web.url) == (True, False, f"http://127.0.0.1:{web.port}")
        assert main(["play", "--camera", "none", "--data", str(tmp_path), "--port", str(taken)]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n"), f"port {taken}" in err) == ("", 1, True)
