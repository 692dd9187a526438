"""A `dicetray play` process of our own, seen as its users see it: by its events, its log and its page."""

import http.client
import json
import logging
import os
import random
import select
import signal
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn, Self

from dicetray_core.games.opponents import throw
from dicetray_firmware import cli
from dicetray_scorer import Bank, Game, Move

PATIENCE_SECONDS = 30
Json = dict[str, Any]

# Loaded once and inherited by every fork, which makes a start some twenty times cheaper.
for module in ("host.coach", "host.panel", "host.tray", "cli.game_request", "cli.play", "web"):
    import_module(f"dicetray_firmware.{module}")


class ProcessEnded(Exception):
    """The process has ended."""


class TrayProcess:
    def __init__(
        self, data: Path, *words: str, prepare: Callable[[], object] = lambda: None, cold: bool = False
    ) -> None:
        """`prepare` runs in the new process. A `cold` one is a new interpreter, with all to load."""
        self.events: list[Json] = []
        self.port, self.log = 0, ""
        self.status: int | None = None
        self._unread, self._read_to = b"", 0
        (self._out, out), (self._errors, errors) = os.pipe(), os.pipe()
        sys.stdout.flush()
        self.pid = os.fork()
        if not self.pid:
            _play(["play", *words, "--data", str(data), "--port", "0", "--json"], out, errors, prepare, cold)
        os.close(out)
        os.close(errors)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end(signal.SIGKILL)

    def send(self, number: int) -> None:
        os.kill(self.pid, number)

    def heeds_signals(self) -> bool:
        caught = Path(f"/proc/{self.pid}/status").read_text().partition("SigCgt:")[2].split()[0]
        return bool(int(caught, 16) >> (signal.SIGTERM - 1) & 1)

    def end(self, number: int = signal.SIGTERM) -> int:
        """Returns the exit status, having read all that was printed."""
        if self.status is None:
            self.send(number)
            while self._read(PATIENCE_SECONDS):
                pass
            self.status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
            os.close(self._out)
            with os.fdopen(self._errors, errors="replace") as errors:
                self.log = errors.read()
        return self.status

    def start(self, seconds: float = PATIENCE_SECONDS) -> Json:
        started = self.next("start", seconds=seconds)
        self.port = int(started["url"].rpartition(":")[2])
        return started

    def next(self, *kinds: str, seconds: float = PATIENCE_SECONDS) -> Json:
        deadline = time.monotonic() + seconds
        while True:
            for event in self.events[self._read_to :]:
                self._read_to += 1
                if event["event"] in kinds:
                    return event
            if not self._read(max(0, deadline - time.monotonic())):
                raise ProcessEnded

    def ask(self, path: str, body: Json | None = None) -> Json:
        """A POST if there is a body."""
        answer: Json = json.loads(fetch(self.port, path, body))
        return answer

    def _read(self, seconds: float) -> bool:
        if not select.select([self._out], [], [], seconds)[0]:
            raise TimeoutError(f"the tray has fallen silent after {self.events[-3:]}")
        more = os.read(self._out, 1 << 16)
        *lines, self._unread = (self._unread + more).split(b"\n")
        self.events += map(json.loads, lines)
        return bool(more)


def fetch(port: int, path: str, body: Json | None = None) -> bytes:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)
    try:
        connection.request(
            "GET" if body is None else "POST", path, None if body is None else json.dumps(body)
        )
        return connection.getresponse().read()
    except (ConnectionError, http.client.HTTPException):
        raise ProcessEnded from None
    finally:
        connection.close()


def until(holds: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not holds():
        assert time.monotonic() < deadline, f"waited in vain until {what}"
        time.sleep(0.02)


def some_move(game: Game, rng: random.Random) -> Move:
    """A random legal move."""
    moves: list[Move] = [
        *[game.bank_move or Bank()] * 6,
        *rng.sample(legal := game.moves(), min(len(legal), 2)),
    ]
    moves += [throw(game, rng)] * 6 if game.counts else []
    return rng.choice([move for move in moves if game.allows(move)])


def _leave_pytest() -> None:
    """A fork inherits pytest's hooks, which would keep a thread's crash or a warning out of its log."""
    sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__
    threading.excepthook, sys.unraisablehook = threading.__excepthook__, sys.__unraisablehook__
    logging.root.handlers.clear()
    warnings.showwarning = lambda message, *_, **__: print(message, file=sys.stderr)
    for category in (DeprecationWarning, ResourceWarning):
        warnings.simplefilter("ignore", category)


def _play(words: list[str], out: int, errors: int, prepare: Callable[[], object], cold: bool) -> NoReturn:
    status = 1
    try:
        for source, stream in enumerate((os.open(os.devnull, os.O_RDONLY), out, errors)):
            os.dup2(stream, source)
        _leave_pytest()
        prepare()
        if cold:
            program = str(Path(sys.executable).with_name("dicetray"))
            os.execv(program, [program, *words])
        status = cli.main(words)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)
