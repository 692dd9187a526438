import asyncio
import io
import json
import re
import shutil
import socket
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import aiohttp
import numpy as np
import pytest
from PIL import Image

from dicetray_core.command_table import COMMANDS
from dicetray_core.errors import Refusal
from dicetray_core.games.journal import Journal
from dicetray_core.store import Store, copies
from dicetray_core.table import Question, Table, View
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_firmware.display.frames import render
from dicetray_firmware.display.signs import Signboard
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.host.tray import Tray
from dicetray_firmware.web import WebServer, hub, pairing
from dicetray_firmware.web.commands import streams
from dicetray_scorer import new_game
from tests.firmware.web.served import PHONE, SAMPLES

POSTS = [re.sub(r"{.*}", "1", route.path) for route in COMMANDS.values() if route.method == "POST"]
UPLOADS = ("/api/read", "/api/history/restore", "/api/frame", "/page/aim")
DEFINITIONS = ("/page/own-games", "/page/own-games/import")
BANK = {"button": "bank"}


def run_apart(coroutine):
    """On another thread, since Playwright may have this one's event loop."""
    with ThreadPoolExecutor() as threads:
        return threads.submit(asyncio.run, coroutine).result()


def huge_png():
    Image.new("1", (4000, 4000)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def files_in(folder):
    """The tray takes its locks and makes its own backups on other threads, at times of its own."""
    return set(folder.glob("[!.]*")) - {folder / copies.FOLDER}


def shown_code(capsys):
    return re.findall(r"pairing code is (\d+)", capsys.readouterr().err)[-1]


def test_bad_requests_get_a_reason_and_change_nothing(tray, tmp_path):
    garbled = (
        b"{",
        b"[]",
        b"null",
        b"\xff\xfe\x00",
        b"[" * 9000,
        b'{"button": "\\ud800"}',
        b'{"surprise": 1}',
    )
    bad = [(path, body, {}, 400) for path in POSTS for body in garbled]
    bad += [(path, b" " * 16_001, {}, 413) for path in POSTS if path not in UPLOADS + DEFINITIONS]
    bad += [(path, b" " * 100_001, {}, 413) for path in DEFINITIONS]
    bad += [
        ("/api/press", {}, {}, 400),
        ("/api/press", {"button": 1}, {}, 400),
        ("/api/press", {"button": ["bank"]}, {}, 400),
        ("/api/press", {"button": "tilt"}, {}, 400),
        ("/api/press", {"button": "bank", "held": "yes"}, {}, 400),
        ("/api/press", iter([b" " * 9000] * 2), {}, 413),
        ("/api/move", {"move": None}, {}, 400),
        ("/api/move", {"move": "bank\nbank"}, {}, 400),
        ("/api/move", {"move": "join \x1b[2J"}, {}, 400),
        ("/api/correct", {"place": 41, "face": "1"}, {}, 400),
        ("/api/correct", {"place": 1, "face": "7"}, {}, 409),
        ("/api/game", {"game": "darts", "players": ["A"]}, {}, 400),
        ("/api/game", {"game": "bones", "players": ["A", "a"]}, {}, 400),
        ("/api/game", {"game": "bones", "players": list(map(str, range(1500)))}, {}, 400),
        ("/api/game", {"game": "bones", "players": ["A"], "settings": {"target": -1}}, {}, 400),
        ("/page/presets", {"name": "Solo", "setup": {"game": "moguls", "players": ["A"]}}, {}, 400),
        ("/api/read", b"", {"Content-Length": "20000001"}, 413),
        ("/api/history/restore", b"", {"Content-Length": "50000001"}, 413),
        ("/api/read", huge_png(), {}, 413),
        ("/api/press", None, {}, 405),
        ("/static/../site.py", None, {}, 404),
        ("/api/state", None, {"Host": "elsewhere.example"}, 403),
        ("/api/state", None, {"Host": "localhost.elsewhere.example"}, 403),
        ("/api/state", None, {"Origin": "http://elsewhere.example"}, 403),
        ("/api/press", BANK, {"Origin": "null"}, 403),
        ("/api/press", BANK, {"Origin": "http://127.0.0.1:1"}, 403),
        ("/api/press", BANK, {**PHONE, "Cookie": "dicetray=guess"}, 403),
        ("/api/camera.jpg", None, PHONE, 403),
    ]
    bad += [(path, BANK, PHONE, 403) for path in POSTS if "pair" not in path]
    before, files = tray.play("throw 1 2 3 4 5"), files_in(tmp_path)
    for path, body, headers, wanted in bad:
        status, answer = tray.ask(path, body, headers)
        assert (status, bool(answer["error"])) == (wanted, True), (path, str(body)[:40], headers, answer)
    assert (tray.state, files_in(tmp_path)) == (before, files)


def test_a_phone_watches_then_pairs_and_stays_paired_after_a_restart(serve, capsys):
    tray = serve()
    assert tray.ask("/api/state", headers=PHONE)[1]["to_play"] == "Ann"
    tray.ask("/api/pairing", {}, PHONE)
    code = shown_code(capsys)
    with tray.open("/api/pair", {"code": code}, PHONE) as response:
        cookie = response.headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Strict" in cookie
    assert tray.ask("/api/pair", {"code": code}, PHONE)[0] == 403
    tray.close()
    assert serve().ask("/api/move", {"move": "pass"}, {**PHONE, "Cookie": cookie.split(";")[0]})[0] == 200


def test_an_unpaired_page_gets_neither_the_code_nor_the_camera(serve, capsys):
    tray = serve("virtual", VirtualTray(1))

    async def watch(headers, enough):
        kinds = {}
        async with (
            aiohttp.ClientSession() as session,
            session.get(
                f"{tray.web.url}/api/events?page=camera", headers=headers, read_bufsize=2**20
            ) as live,
        ):
            while not enough <= kinds.keys():
                kind, content = re.findall(r": (.*)", (await live.content.readuntil(b"\n\n")).decode())
                kinds[kind] = json.loads(content)
        return kinds

    assert run_apart(watch({}, {"picture"}))["paired"]
    tray.ask("/api/pairing", {}, PHONE)
    assert shown_code(capsys)
    seen = run_apart(watch(PHONE, {"state", "leds"}))
    assert (seen["paired"], "picture" in seen, seen["state"]["prompt"]) == (False, False, None)
    top_board = np.packbits(render(tray.loop.table.view(), 0)[:8]).tobytes().hex()
    assert seen["leds"].startswith(top_board)


def test_wrong_codes_lock_pairing_for_longer_each_time(tmp_path):
    now, told = 0.0, []
    door = pairing.Pairing(tmp_path, Signboard(lambda: now, told.append), lambda: now)
    for minutes in (1, 2, 4):
        for status in (403, 403, 403, 403, 429):
            door.show_code()
            with pytest.raises(Refusal) as refused:
                door.redeem("wrong")
            assert refused.value.status == status
        now += 60 * minutes - 1
        with pytest.raises(Refusal, match="too many"):
            door.redeem(told[-1][-6:-1])
        now += 1
    door.show_code()
    now += pairing.CODE_SECONDS
    with pytest.raises(Refusal, match="no code"):
        door.redeem(told[-1][-6:-1])


def test_the_first_format_of_paired_devices_is_read(serve, tmp_path):
    shutil.copy(SAMPLES / "paired.json", tmp_path)
    assert serve().ask("/api/move", {"move": "pass"}, {**PHONE, "Cookie": "dicetray=sample-token"})[0] == 200


def test_a_sign_gives_way_to_time_to_play_and_to_questions():
    signs, game = Signboard(lambda: 10.0), new_game("bones", "Ann, Bo")
    signs.show({"Code": "12345"}, "The code is 12345.", seconds=30)
    assert signs.over(View(game), 11).prompt.short == "12345"
    for view, t in [
        (View(game), 41),
        (View(game, changed_at=10.5), 11),
        (View(game, question=Question.FACES), 11),
    ]:
        assert signs.over(view, t) is view


def test_the_address_and_the_code_reach_the_trays_own_display(tmp_path, capsys):
    with Store(tmp_path) as store, WebServer(port=0) as web:
        web.public = True
        loop = Loop(Table(Journal(new_game("bones", "Ann, Bo"))), store)
        thread = threading.Thread(target=Tray(loop, "none", tmp_path, web=web).run, args=[None])
        thread.start()
        try:
            for _ in range(3):  # Each waits for a step of the loop, which ends by drawing the display.
                loop.call(list).result(30)
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                f"{web.url}/api/pairing", b""
            ).close()
            loop.call(list).result(30)
        finally:
            loop.stop()
            thread.join()
    shown = capsys.readouterr().out
    assert f"follow the game at {web.url}" in shown
    assert re.search(r"pairing code is \d{5}", shown)


def test_viewers_are_limited(tray, monkeypatch):
    monkeypatch.setattr(hub, "MOST_VIEWERS", 3)
    with ExitStack() as streams:
        assert [streams.enter_context(tray.open("/api/events")).status for _ in range(4)] == [
            200,
            200,
            200,
            429,
        ]
        assert tray.play("pass")["to_play"] == "Bo"


def test_a_viewer_that_stops_reading_is_dropped_while_the_game_goes_on(tray, monkeypatch):
    monkeypatch.setattr(hub, "MOST_VIEWERS", 1)
    monkeypatch.setattr(streams, "STALL_SECONDS", 0.05)
    tray.post(
        "game", game="bones", players=[f"{n:x}" + "骰" * 63 for n in range(12)], settings={"roll_off": False}
    )
    with socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", tray.web.port))
        stalled.sendall(b"GET /api/events HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert stalled.recv(12) == b"HTTP/1.1 200"
        for _ in range(200):
            tray.play("pass")
            with tray.open("/api/events") as another:
                if another.status == 200:
                    return
        pytest.fail("the stalled viewer kept its place")
