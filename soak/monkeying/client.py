"""Requests of every route, sound and broken, to the checked loop's own server on loopback."""

import json
import random
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache
from http.client import HTTPConnection
from typing import Any
from urllib.parse import quote

import cv2

from dicetray_core.table import BUTTONS
from dicetray_scorer import GAMES, replay
from dicetray_scorer.games import examples
from soak.monkeying.coverage import ROUTE_NAMES
from soak.monkeying.devices import POLL_SECONDS, QUESTION, five_dice
from soak.monkeying.loop import CheckedLoop
from soak.monkeying.reports import game_in_report
from soak.monkeying.setups import PEOPLE, move_line, playable_setup

Body = dict[str, Any] | bytes | None
Headers = dict[str, str]

_FILES = ("/", "/overlay", "/static/main.js", "/static/flat.png", "/api/nothing")
_ROUTES = {name: each.name for name, each in ROUTE_NAMES.items()} | {f"GET {path}": "" for path in _FILES}
WEIGHTS = {"press": 25, "move": 25, "correct": 12, "state": 8, "enter": 5, "undo_adjustment": 3}
WEIGHTS |= dict.fromkeys(["choose", "throw", "start", "redo"], 4)
WEIGHTS |= dict.fromkeys(["close_up", "last_game", "teach", "delete", "report"], 2)
"""By command. Any other has a weight of a half."""
QUERIES = {
    "events": ["", "?page=camera"],
    "read": ["", "?play=1"],
    "frame": ["?t=1"],
    "language": ["?wanted=de"],
    "player": [f"?name={quote(name)}" for name in PEOPLE],
}
_SETTING_UP: tuple[str, Body] = ("POST /page/setup", {"part": "camera", "on": True})
FIRST_STEPS: dict[str, tuple[str, Body]] = {
    "calibrate": _SETTING_UP,
    "forget_outline": _SETTING_UP,
    "kiosk": ("POST /page/kiosk", {"on": True, "pin": "1234"}),
    "report": ("GET /page/reports", None),
}
"""What the page asks for first. Without it, these commands would hardly ever get past a refusal."""
_ODD_VALUES = (None, True, -1, 0, 1.5, 10**30, "", " ", "\0", "\ud800", "x" * 5000, (), [[0]], {"": ()})
_ODD_HEADERS = ({"X-Forwarded-For": "a phone"}, {"Origin": "null"}, {"Cookie": "dicetray=\xff; ;="})
_ODD_QUERIES = ("?skip=-1", "?skip=20", "?game=darts", "?game=%00", "?%ff=%ff", "/")


class RandomClient:
    def __init__(self, loop: CheckedLoop, rng: random.Random, opened: ExitStack) -> None:
        self._loop, self._rng = loop, rng
        self._connection = HTTPConnection("127.0.0.1", loop.web.port, timeout=60)
        self._thread = ThreadPoolExecutor(1)
        self._versions: list[str] = []
        self._backup = b""
        self._reports: list[str] = []
        opened.callback(self._thread.shutdown, wait=False)
        opened.callback(self._connection.close)

    def call(self) -> None:
        rng = self._rng
        (route,) = rng.choices(list(_ROUTES), [WEIGHTS.get(command, 0.5) for command in _ROUTES.values()])
        command = _ROUTES[route]
        if command in FIRST_STEPS and rng.random() < 0.8:
            first, body = FIRST_STEPS[command]
            self._request(first, first.split()[1], body, {})
        path = route.split()[1].format(
            id=rng.randrange(12),
            file="yacht.toml",
            kind="pips",
            face=rng.randrange(8),
            die=rng.choice([0, *(place.die for place in self._loop.view.places)]),
            name=rng.choice(
                ["now", rng.choice(self._reports or ["dicetray-report-0.zip", "..%2Fsettings.toml"])]
            ),
        )
        path += rng.choice(QUERIES.get(command, [""]))
        body = self._body_for(command) if route.startswith("POST") else None
        headers = Headers()
        match rng.choices(["sound", "body", "header", "query", "method"], [75, 17, 4, 2, 2])[0]:
            case "body" if body is not None:
                body = self._corrupted(body)
            case "header":
                headers |= rng.choice(_ODD_HEADERS)
            case "query":
                path += rng.choice(_ODD_QUERIES)
                route = "another path" if path.endswith("/") else route
            case "method":
                route, body = "another method", {} if body is None else None
        self._request(route, path, body, headers)

    def _request(self, route: str, path: str, body: Body, headers: Headers) -> None:
        loop, method = self._loop, "GET" if body is None else "POST"
        loop.steps.append(f"  {method} {path} {headers or ''} {body!r:.300}")
        before, overtaking = loop.snapshot(), loop.pressed_in_roll
        sent = json.dumps(body).encode() if isinstance(body, dict) else body
        asking = self._thread.submit(self._ask, method, path, sent, headers)
        asking.add_done_callback(lambda _: loop.call(bool))  # To wake the loop.
        while not asking.done():
            loop.step(1)
        status, answer = asking.result()
        loop.steps.append(f"    {status} {answer!r:.100}")
        assert status < 500, "the server failed"
        loop.coverage.add("routes" if status < 400 else "refused routes", route)
        loop.coverage.add("statuses", str(status))
        if method == "GET" or (status >= 400 and not overtaking):
            loop.require_unchanged(before)
        self._check(route, path, status, answer)

    def _ask(self, method: str, path: str, body: bytes | None, headers: Headers) -> tuple[int, bytes]:
        self._connection.request(method, path, body, headers)
        response = self._connection.getresponse()
        endless = response.getheader("Content-Type") == "text/event-stream"
        answer = response.readline() if endless else response.read()
        if endless or response.status >= 400:
            response.close()
            self._connection.close()
        return response.status, answer

    def _check(self, route: str, path: str, status: int, answer: bytes) -> None:
        if status >= 400:
            assert len(json.loads(answer)["error"].splitlines()) == 1, f"{answer!r} is not one line"
        elif route == "GET /api/history/backup":
            self._backup = answer
        elif route == "GET /api/history/{id}.txt":
            replay(answer)
        elif route == "GET /page/reports":
            self._reports = json.loads(answer)["saved"]
        elif route == "GET /page/reports/{name}":
            game, is_new = game_in_report(answer), "/now" in path
            assert game == self._loop.table.journal.game or not is_new, "the report is of another game"
            self._loop.coverage.add("reports", "made for the page" if is_new else "fetched")
        elif path.startswith("/page/doctor"):
            self._await_doctor()
        elif answer.startswith(b'{"game":') and "version" in (state := json.loads(answer)):
            assert state.items() >= self._loop.view.summary().items(), "the answer is not the table's state"
            self._versions.append(state["version"])

    def _await_doctor(self) -> None:
        """Until its thread has ended or waits for an answer, so that it never outlives its stand-in."""
        while True:
            status, answer = self._ask("GET", "/page/doctor", None, {})
            if status == 404 or not (run := json.loads(answer))["running"] or run["question"]:
                return
            time.sleep(POLL_SECONDS)

    def _body_for(self, command: str) -> Body:
        body, rng = self.bodies().get(command, {}), self._rng
        if isinstance(body, dict) and self._versions and rng.random() < 0.1:
            return body | {"version": rng.choice(self._versions[-2:])}
        return body

    def bodies(self) -> dict[str, Body]:
        """A random one for each command that takes a body."""
        rng, game = self._rng, self._loop.table.game
        example, text = rng.choice(list(examples().items()))
        place, on = rng.randint(1, game.dice.count + 1), rng.random() < 0.5
        corners = [[rng.random(), rng.random()] for _ in range(rng.randint(3, 6))]
        setup = playable_setup(rng)
        return {
            **dict.fromkeys(["read", "frame", "aim"], rng.choice([_photo(), _photo()[:300]])),
            "restore": self._backup,
            "import_own_game": text.encode(),
            "press": {"button": rng.choice(BUTTONS), "held": rng.random() < 0.15},
            "move": {"move": move_line(game, rng)},
            "enter": {"move": move_line(game, rng)},
            "correct": {
                "place": place,
                "aside": rng.random() < 0.2,
                "face": rng.choice([*game.dice.faces, "none"]),
            },
            "choose": {"place": place},
            "save_own_game": {"text": text}
            if on
            else {"file": f"{example}.toml", "text": rng.choice([text, None])},
            "start": setup,
            "teach": {"step": rng.choice(["begin", "forget"])},
            "hints": {"on": on},
            "pause": {"on": on},
            "save_preset": {
                "name": rng.choice(PEOPLE[:3]),
                "setup": rng.choice([None, setup]),
                "replace": on,
            },
            "delete": {"game": rng.randrange(12)} if on else {"player": rng.choice(PEOPLE)},
            "new_dice": {"kind": rng.choice(list(GAMES.values())).dice.kind},
            "choose_camera": {"source": rng.choice(["virtual", "none", "film.mp4"])},
            "change_settings": {"changes": {rng.choice(["brightness", "sleep_minutes"]): rng.randrange(20)}},
            "change_list": {"name": "web.allowed_hosts", "add": f"tray{rng.randrange(30)}.example"},
            "kiosk": {"on": False, "pin": rng.choices(["1234", "4321"], [9, 1])[0]},
            "setup": {"part": rng.choice(["camera", "leds"]), "on": on},
            "doctor": {
                "step": rng.choice(["check", "guide", "guide", "stop", "yes", "no"]),
                "question": QUESTION,
            },
            "calibrate": {"corners": corners} if on else {},
            "change_wifi": {
                "step": rng.choice(["join", "join", "forget", "search", "hotspot"]),
                "name": "Home",
                "password": "right password" if on else "wrong password",
            },
            "power": {"step": rng.choice(["restart", "shutdown"])},
            "offer_date": {"now": rng.uniform(1.8e9, 2e9)},
            "unpair": {"ids": ["nobody"]},
            "pair": {"code": re.sub(r"\D", "", self._loop.sign)},
        }

    def _corrupted(self, body: dict[str, Any] | bytes) -> Body:
        rng = self._rng
        if isinstance(body, dict) and rng.random() < 0.6:
            return self._with_odd_value(body)
        data = bytearray(json.dumps(body).encode() if isinstance(body, dict) else body)
        for _ in range(1 + len(data) // 500 if data else 0):
            data[rng.randrange(len(data))] = rng.randrange(256)
        return bytes(rng.choice([data, data, data[: len(data) // 2], data + b" " * 16_000]))

    def _with_odd_value(self, body: dict[str, Any]) -> dict[str, Any]:
        key, odd = self._rng.choice([*body, *body, "version"]), self._rng.choice(_ODD_VALUES)
        if isinstance(inner := body.get(key), dict):
            return {**body, key: self._with_odd_value(inner)}
        return {**body, key: [odd] if isinstance(inner, list) else odd}


@cache
def _photo() -> bytes:
    return cv2.imencode(".jpg", five_dice())[1].tobytes()
