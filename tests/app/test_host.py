"""The app's host, on this Python. `make check-app` tries it in browsers."""

import io
import json
import struct
from urllib.parse import quote

import numpy as np
import pytest
from PIL import Image

from dicetray_app import codec
from dicetray_app.host import App
from dicetray_app.saving import BLOCK_BYTES, SavedFolder
from dicetray_core.listeners.solver import solve
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_vision import NO_DIE


def packed(picture):
    return struct.pack("<II", *picture.shape[1::-1]) + picture.tobytes()


def thrown(faces):
    (tray := VirtualTray(1, lambda: 0.0)).throw("pips", len(faces), faces=faces)
    return tray


class Phone:
    """Does what the worker does, with a dictionary for the browser's database."""

    def __init__(self, folder, database):
        self.now, self.database, self.solving, self.heard = 0.0, database, [], []
        self.folder = SavedFolder(folder, [(*key, content) for key, content in sorted(database.items())])
        self.app = App(folder, lambda *job: self.solving.append(job) or list, lambda: self.now)
        self.save()

    def save(self):
        changes = self.folder.changes()
        for file, number, content in changes:
            self.database[file, number] = content
            if content is None:
                del self.database[file, number]
        self.folder.confirm()
        self.heard += [(kind, json.loads(text)) for kind, text in self.app.news()]
        return changes

    def ask(self, path, body=None, status=200):
        content = body if isinstance(body, bytes) else json.dumps(body).encode() if body else b""
        answer = self.app.request("GET" if body is None else "POST", path, content)
        self.save()
        assert answer.status == status, answer
        return json.loads(answer.content) if answer.media_type == "application/json" else answer

    def wait(self, seconds):
        self.now += seconds
        self.app.tick()
        self.save()

    def film(self, tray, seconds):
        for _ in range(round(10 * seconds)):
            self.wait(0.1)
            frame = packed(tray.frame_at(self.now))
            self.ask(f"/api/frame?about={about(frames=[[self.now, len(frame)]])}", frame)

    @property
    def state(self):
        return [news for kind, news in self.heard if kind == "state"][-1]

    @property
    def faces(self):
        return "".join(place["face"] for place in self.state["places"])


def about(**fields):
    return quote(json.dumps({"sender": "me", **fields}))


@pytest.fixture
def start(tmp_path):
    database, phones = {}, []

    def start():
        phones.append(Phone(tmp_path / str(len(phones)), database))
        return phones[-1]

    yield start
    for phone in phones:
        phone.app.core.store.close()


def test_a_photo_is_scored_and_is_there_after_the_tab_is_killed(start):
    phone = start()
    phone.ask("/api/read?play=1", packed(thrown("15523").frame_at(9)))
    phone.ask("/page/choose", {"place": 2})
    assert [kind for kind, _ in phone.heard if kind != "state"][:2] == ["message", "call"]
    again = start()
    assert again.faces == "15523"
    assert [place["kept"] for place in again.state["places"]] == [True, False, True, False, False]
    assert again.ask("/api/history/1.txt").content.decode().count("throw") == 1


def test_correcting_a_photo_teaches(start):
    phone = start()
    phone.ask("/api/read?play=1", packed(thrown("15523").frame_at(9)))
    phone.ask("/api/correct", {"place": 4, "face": "3"})
    phone.wait(0.1)
    assert start().ask("/page/taught")["kinds"]["pips"]["corrections"] == 1


def test_a_correction_that_is_undone_changed_or_forgotten_does_not_stay_taught(start):
    def after(path, body):
        phone.ask(path, body)
        phone.wait(0.5)
        return phone.ask("/page/taught")["kinds"]["pips"]["corrections"]

    phone, photo = start(), packed(thrown("15523").frame_at(9))
    read = phone.ask("/api/read?play=1", photo)["dice"]
    assert after("/api/correct", {"place": 4, "face": "6"}) == 1
    assert after("/api/press", {"button": "undo"}) == 0
    assert phone.ask("/api/read", photo)["dice"] == read
    assert after("/page/redo", {}) == 1
    assert after("/api/correct", {"place": 4, "face": "2"}) == 1
    assert phone.ask("/api/read", photo)["dice"] == read
    assert after("/page/teach", {"step": "forget"}) == 0


def test_a_correction_that_cannot_be_accepted_is_undone_and_not_dropped(start):
    phone = start()
    phone.ask("/api/read?play=1", packed(thrown("15523").frame_at(9)))
    phone.ask("/api/correct", {"place": 2, "face": NO_DIE})
    assert phone.state["actions"][-1]["label"]["code"] == "Undo"


def test_watching_scores_a_throw_and_says_when_the_camera_stops(start):
    phone = start()
    tray = VirtualTray(1, lambda: phone.now)
    assert phone.ask(f"/page/aim?about={about()}", packed(thrown("66").frame_at(9)))["dice"][0]["face"] == "6"
    phone.film(tray, 0.3)
    tray.throw("pips", 5, faces="11234")
    phone.film(tray, 2.5)
    assert (phone.faces, phone.state["camera"], phone.state["troubles"]) == ("11234", "real", {})
    phone.wait(9)  # It was only busy.
    assert not phone.state["troubles"]
    for _ in range(3):
        phone.wait(1)
    assert "stopped" in phone.state["troubles"]["camera"]["code"]
    phone.ask(f"/api/frame?about={about(stop=True)}", b"")
    assert (phone.faces, phone.state["camera"], phone.state["troubles"]) == ("11234", "none", {})


def test_hints_come_at_once_and_are_exact_once_the_odds_are_solved(start):
    phone = start()
    phone.ask("/api/game", {"game": "pig", "players": ["Ann", "Bo"], "settings": {"roll_off": False}})
    phone.ask("/page/hints", {"on": True})
    phone.ask("/api/move", {"move": "throw 4"})
    phone.wait(0.1)
    assert phone.state["coach"]["hint"] and not phone.state["coach"]["chances"]["exact"]
    ((problem, advance, finish),) = phone.solving
    finish(solve(problem, advance))
    phone.wait(0.1)
    assert phone.state["coach"]["chances"]["exact"]
    (again := start()).wait(0.1)
    assert again.state["coach"]["chances"]["exact"] and not again.solving


def test_refusals_and_a_store_that_fails_are_named(start):
    phone = start()
    assert phone.ask("/api/move", {"move": "bank"}, 409)["error"]
    assert phone.ask("/page/nothing", None, 404)["error"]
    assert phone.ask("/api/history/restore", b"no backup", 400)["error"]
    for error, words in (("QuotaExceededError", "is full"), ("UnknownError", "refuses")):
        phone.app.tell_of_saving(error)
        phone.save()
        assert words in phone.state["troubles"]["browser"]["code"]
    phone.app.tell_of_saving("")
    phone.save()
    assert not phone.state["troubles"]


def test_only_changed_blocks_are_saved_and_they_wait_until_that_is_confirmed(tmp_path):
    folder = SavedFolder(tmp_path, [("a/b", 0, b"x" * BLOCK_BYTES), ("a/b", 1, b"y" * BLOCK_BYTES)])
    assert folder.changes() == []
    (tmp_path / "a/b").write_bytes(b"x" * BLOCK_BYTES + b"z" * BLOCK_BYTES)
    (tmp_path / "empty").touch()
    (tmp_path / ".lock").touch()
    wanted = [("a/b", 1, b"z" * BLOCK_BYTES), ("empty", 0, b"")]
    assert sorted(folder.changes()) == sorted(folder.changes()) == wanted
    folder.confirm()
    (tmp_path / "a/b").write_bytes(b"x")
    (tmp_path / "empty").unlink()
    assert sorted(folder.changes()) == [("a/b", 0, b"x"), ("a/b", 1, None), ("empty", 0, None)]


def test_a_picture_for_the_page_is_a_true_bmp():
    picture = np.random.default_rng(0).integers(256, size=(5, 7, 3), dtype=np.uint8)
    assert (np.asarray(Image.open(io.BytesIO(codec.file(picture).content)))[..., ::-1] == picture).all()


def test_a_finished_game_is_still_on_show_after_a_restart(start):
    phone = start()
    phone.ask("/api/game", {"game": "bones", "players": ["Ann"], "settings": {"target": 1000}})
    for move in ("throw 1 2 3 4 5", "bank"):
        phone.ask("/api/move", {"move": move})
    assert start().state["winners"] == ["Ann"]


def test_a_photo_in_question_is_still_asked_about_after_a_reload(start):
    phone = start()
    phone.ask("/api/read?play=1", packed(thrown("12345").frame_at(9)[::4, ::4]))  # Too small to be sure of.
    assert phone.state["question"] == "faces"
    again = start()
    assert (again.state["question"], again.faces) == ("faces", phone.faces)
    assert again.ask("/api/press", {"button": "bank"})["scores"] == {"P1": 1000, "P2": 0}
