"""Requests of every route, sound and broken, to the checked loop's own server on loopback."""

import json
import random
import re
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from http.client import HTTPConnection
from typing import Any, Self
from urllib.parse import quote

import cv2

from dicetray_core.table import BUTTONS
from dicetray_scorer import GAMES, replay
from dicetray_scorer.games import examples
from soak.monkeying.coverage import route_of
from soak.monkeying.devices import POLL_SECONDS, QUESTION, five_dice
from soak.monkeying.loop import CheckedLoop
from soak.monkeying.reports import game_in_report
from soak.monkeying.setups import PEOPLE, move_line, playable_setup

Body = dict[str, Any] | bytes | None
Headers = dict[str, str]

WEIGHTS = {
    "/api/state": 8,
    "/api/press": 25,
    "/api/move": 25,
    "/api/correct": 12,
    "/page/choose": 4,
    "/page/enter": 5,
    "/page/close-up/{die}.jpg": 2,
    "/page/undo-adjustment": 3,
    "/api/throw": 4,
    "/api/game": 4,
    "/page/redo": 4,
    "/page/last-game": 2,
    "/page/teach": 1.5,
    "/page/hints": 1,
    "/page/pause": 0.5,
    "/page/games": 0.5,
    "/page/own-games": 0.7,
    "/page/own-games/yacht.toml": 0.2,
    "/page/own-games/import": 0.2,
    "/page/rematch": 1,
    "/page/presets": 1.5,
    "/api/history": 0.7,
    "/api/history/{id}.txt": 1,
    "/api/history/{id}/resume": 1,
    "/page/history/{id}": 0.7,
    "/page/history/player?name={player}": 0.3,
    "/api/history/results.csv": 0.5,
    "/api/history/backup": 0.7,
    "/api/history/restore": 0.7,
    "/page/history/delete": 1.5,
    "/page/history/new-dice": 0.5,
    "/api/events": 0.5,
    "/api/events?page=camera": 0.5,
    "/page/language?wanted=de": 0.2,
    "/page/reload": 0.3,
    "/api/camera.jpg": 0.5,
    "/api/read": 0.5,
    "/api/read?play=1": 0.5,
    "/api/frame?t=1": 0.3,
    "/page/aim": 0.3,
    "/page/cameras": 0.7,
    "/page/invitation": 0.3,
    "/page/settings": 0.7,
    "/page/settings/list": 0.3,
    "/page/kiosk": 0.5,
    "/page/setup": 0.3,
    "/page/calibrate": 0.3,
    "/page/calibrate/forget": 0.3,
    "/page/doctor": 1,
    "/page/doctor/report.txt": 0.3,
    "/page/system": 0.3,
    "/page/wifi": 0.7,
    "/page/power": 0.3,
    "/page/date": 0.3,
    "/page/devices": 0.3,
    "/page/devices/remove": 0.3,
    "/page/taught": 0.3,
    "/page/taught/pips/{face}.jpg": 0.5,
    "/page/reports": 0.3,
    "/page/reports/now": 0.5,
    "/page/reports/{report}": 1,
    "/overlay": 0.3,
    "/api/pairing": 1,
    "/api/pair": 1,
    "/": 0.3,
    "/static/main.js": 0.3,
    "/static/flat.png": 0.3,
    "/api/nothing": 0.3,
}
_SETTING_UP: tuple[str, Body] = ("/page/setup", {"part": "camera", "on": True})
_FIRST_STEPS: dict[str, tuple[str, Body]] = {
    "/page/calibrate": _SETTING_UP,
    "/page/calibrate/forget": _SETTING_UP,
    "/page/kiosk": ("/page/kiosk", {"on": True, "pin": "1234"}),
    "/page/reports/{report}": ("/page/reports", None),
}
"""What the page asks for first. Without it, these routes would hardly ever get past a refusal."""
_ODD_VALUES = (None, True, -1, 0, 1.5, 10**30, "", " ", "\0", "\ud800", "x" * 5000, (), [[0]], {"": ()})
_ODD_HEADERS = ({"X-Forwarded-For": "a phone"}, {"Origin": "null"}, {"Cookie": "dicetray=\xff; ;="})
_ODD_QUERIES = ("?skip=-1", "?skip=20", "?game=darts", "?game=%00", "?%ff=%ff", "/")


class RandomClient:
    def __init__(self, loop: CheckedLoop, rng: random.Random) -> None:
        self._loop, self._rng = loop, rng
        self._connection = HTTPConnection("127.0.0.1", loop.web.port, timeout=60)
        self._thread = ThreadPoolExecutor(1)
        self._versions: list[str] = []
        self._backup = b""
        self._reports: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()
        self._thread.shutdown(wait=False)

    def call(self) -> None:
        rng = self._rng
        (route,) = rng.choices(list(WEIGHTS), list(WEIGHTS.values()))
        if route in _FIRST_STEPS and rng.random() < 0.8:
            path, body = _FIRST_STEPS[route]
            self._request(path, path, body, {})
        path = route.format(
            id=rng.randrange(12),
            player=quote(rng.choice(PEOPLE)),
            face=rng.randrange(8),
            die=rng.choice([0, *(place.die for place in self._loop.view.places)]),
            report=rng.choice(self._reports or ["dicetray-report-0.zip", "..%2Fsettings.toml"]),
        )
        body = self._body_for(route)
        headers = Headers()
        match rng.choices(["sound", "body", "header", "query", "method"], [75, 17, 4, 2, 2])[0]:
            case "body" if body is not None:
                body = self._corrupted(body)
            case "header":
                headers |= rng.choice(_ODD_HEADERS)
            case "query":
                path += rng.choice(_ODD_QUERIES)
            case "method":
                body = {} if body is None else None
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
        loop.coverage.add("routes" if status < 400 else "refused routes", route_of(method, path))
        loop.coverage.add("statuses", str(status))
        if method == "GET" or (status >= 400 and not overtaking):
            loop.require_unchanged(before)
        self._check(route, status, answer)

    def _ask(self, method: str, path: str, body: bytes | None, headers: Headers) -> tuple[int, bytes]:
        self._connection.request(method, path, body, headers)
        response = self._connection.getresponse()
        endless = response.getheader("Content-Type") == "text/event-stream"
        answer = response.readline() if endless else response.read()
        if endless or response.status >= 400:
            response.close()
            self._connection.close()
        return response.status, answer

    def _check(self, route: str, status: int, answer: bytes) -> None:
        if status >= 400:
            assert len(json.loads(answer)["error"].splitlines()) == 1, f"{answer!r} is not one line"
        elif route == "/api/history/backup":
            self._backup = answer
        elif route == "/api/history/{id}.txt":
            replay(answer)
        elif route == "/page/reports":
            self._reports = json.loads(answer)["saved"]
        elif route == "/page/reports/now":
            assert game_in_report(answer) == self._loop.table.game, "the report is of another game"
            self._loop.coverage.add("reports", "made for the page")
        elif route == "/page/reports/{report}":
            game_in_report(answer)
            self._loop.coverage.add("reports", "fetched")
        elif route == "/page/doctor":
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

    def _body_for(self, route: str) -> Body:
        rng, game = self._rng, self._loop.table.game
        version = (
            {"version": rng.choice(self._versions[-2:])} if self._versions and rng.random() < 0.1 else {}
        )
        match route:
            case "/api/press":
                return {"button": rng.choice(BUTTONS), "held": rng.random() < 0.15, **version}
            case "/api/move" | "/page/enter":
                return {"move": move_line(game, rng), **version}
            case "/api/correct":
                return {
                    "place": rng.randint(1, game.dice.count + 1),
                    "aside": rng.random() < 0.2,
                    "face": rng.choice([*game.dice.faces, "none"]),
                    **version,
                }
            case "/page/choose":
                return {"place": rng.randint(1, game.dice.count + 1), **version}
            case (
                "/page/reload"
                | "/api/throw"
                | "/page/undo-adjustment"
                | "/page/redo"
                | "/page/last-game"
                | "/page/rematch"
            ):
                return version
            case "/api/history/{id}/resume":
                return version
            case "/page/own-games/import":
                return rng.choice(list(examples().values())).encode()
            case "/page/own-games" if rng.random() < 0.7:
                name, text = rng.choice(list(examples().items()))
                if rng.random() < 0.4:
                    return {"text": text}
                return {"file": f"{name}.toml", "text": rng.choice([text, None])}
            case "/api/game":
                return playable_setup(rng)
            case "/page/teach":
                return {"step": rng.choice(["begin", "forget"])}
            case "/page/hints" | "/page/pause":
                return {"on": rng.random() < 0.5}
            case "/page/presets" if rng.random() < 0.7:
                setup = rng.choice([None, playable_setup(rng)])
                return {"name": rng.choice(PEOPLE[:3]), "setup": setup, "replace": rng.random() < 0.5}
            case "/api/history/restore":
                return self._backup
            case "/page/history/delete":
                return {"game": rng.randrange(12)} if rng.random() < 0.5 else {"player": rng.choice(PEOPLE)}
            case "/page/history/new-dice":
                return {"kind": rng.choice(list(GAMES.values())).dice.kind}
            case "/page/cameras" if rng.random() < 0.7:
                return {"source": rng.choice(["virtual", "none", "film.mp4"])}
            case "/page/settings" if rng.random() < 0.7:
                return {"changes": {rng.choice(["brightness", "sleep_minutes"]): rng.randrange(20)}}
            case "/page/settings/list":
                return {"name": "web.allowed_hosts", "add": f"tray{rng.randrange(30)}.example"}
            case "/page/kiosk":
                return {"on": False, "pin": rng.choices(["1234", "4321"], [9, 1])[0]}
            case "/page/setup":
                return {"part": rng.choice(["camera", "leds"]), "on": rng.random() < 0.5}
            case "/page/doctor" if rng.random() < 0.6:
                step = rng.choice(["check", "guide", "guide", "stop", "yes", "no"])
                return {"step": step, "question": QUESTION}
            case "/page/calibrate" if rng.random() < 0.5:
                return {"corners": [[rng.random(), rng.random()] for _ in range(rng.randint(3, 6))]}
            case "/page/wifi":
                step = rng.choice(["join", "join", "forget", "search", "hotspot"])
                return {
                    "step": step,
                    "name": "Home",
                    "password": rng.choice(["right password", "wrong password"]),
                }
            case "/page/power":
                return {"step": rng.choice(["restart", "shutdown"])}
            case "/page/date":
                return {"now": rng.uniform(1.8e9, 2e9)}
            case "/page/devices/remove":
                return {"ids": ["nobody"]}
            case "/api/read" | "/api/read?play=1" | "/api/frame?t=1" | "/page/aim":
                return rng.choice([_photo(), _photo()[:300]])
            case "/api/pairing" | "/page/calibrate" | "/page/calibrate/forget":
                return {}
            case "/api/pair":
                return {"code": re.sub(r"\D", "", self._loop.sign)}
        return None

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
