"""Twelve simulated hours through the real loop, vision, store, coach, LEDs and page. Does anything grow?

Then one game goes on for longer than any night, because undo and resuming are replays.
"""

import gc
import random
import statistics
import time
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import pytest

from dicetray_core.games.journal import Journal
from dicetray_core.store import Store
from dicetray_core.table import Press, Start, Table, Typed
from dicetray_firmware.host.coach import Coach
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.host.tray import Tray
from dicetray_firmware.web import WebServer
from dicetray_scorer import new_game
from dicetray_vision.teaching.examples import MOST_CORRECTIONS
from soak.trials.process import some_move
from soak.trials.scripted_camera import GAMES, ScriptedCamera

SAMPLES = 12
VISITS_A_SAMPLE = 3
"""How often a phone opens the page anew between two samples."""


class Sample(NamedTuple):
    megabytes: float
    objects: int
    threads: int
    files: int
    throw_ms: float
    log_kb: int
    folder_kb: int

    @classmethod
    def take(cls, data, throw_seconds):
        time.sleep(0.3)  # For the server to close its end of the last connection.
        gc.collect()
        status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
        return cls(
            megabytes=int(status["VmRSS"].split()[0]) / 1024,
            objects=len(gc.get_objects()) + gc.get_freeze_count(),
            threads=int(status["Threads"]),
            files=len(list(Path("/proc/self/fd").iterdir())),
            throw_ms=1000 * statistics.median(throw_seconds or [np.nan]),
            log_kb=(data / "games.sqlite-wal").stat().st_size // 1000,
            folder_kb=sum(file.stat().st_size for file in data.rglob("*")) // 1000,
        )


class GrowthCheck:
    def __init__(self, data, hours, moves):
        self.faults = []
        self._data, self._hours, self._moves = data, hours, moves

    def script(self, camera):
        samples = []
        print("".join(f"{name:>11}" for name in ("hour", "throws", *Sample._fields)))
        for visit in range(1, SAMPLES * VISITS_A_SAMPLE + 1):
            yield from camera.play_until(3600 * self._hours * visit / (SAMPLES * VISITS_A_SAMPLE))
            if visit % VISITS_A_SAMPLE == 0:
                samples.append(last := Sample.take(self._data, camera.throw_seconds))
                camera.throw_seconds.clear()
                figures = (camera.now / 3600, camera.throws, *last)
                print("".join(f"{round(figure, 1):11}" for figure in figures))
        print(
            f"{camera.games} games, {camera.corrections} corrections, "
            f"{camera.page_messages} messages to the page"
        )
        assert camera.games and camera.corrections and camera.page_messages, "too little happened to judge by"
        self._judge(samples[3:6], samples[-3:])
        self._long_game(camera.loop)

    def limit(self, what, value, most):
        self.faults += [] if value <= most else [what]
        print(f"{what}: {value:.4g} (at most {most:g})")

    def _judge(self, early, late):
        """The first quarter is for warming up. The coach's caches take all night to fill."""

        def middle(samples, figure):
            return float(np.nanmedian([getattr(sample, figure) for sample in samples]))

        for figure, most in (("megabytes", 15), ("objects", 10_000), ("threads", 1), ("files", 0)):
            self.limit(f"more {figure}", middle(late, figure) - middle(early, figure), most)
        self.limit("time a throw, late to early", middle(late, "throw_ms") / middle(early, "throw_ms"), 1.4)
        self.limit("the store's log, kB", late[-1].log_kb, 1000)
        pictures = [len(np.load(file)["crops"]) for file in (self._data / "taught").glob("*.npz")]
        self.limit("saved pictures of one kind of dice", max(pictures), MOST_CORRECTIONS)

    def _long_game(self, loop):
        def milliseconds(event):
            began = time.thread_time()
            refusal = loop.apply(event).refusal
            assert not refusal, refusal
            loop.step(0)
            return 1000 * (time.thread_time() - began)

        rng, t = random.Random(0), loop.clock()
        milliseconds(Start(t, new_game("bones", "Ann, Bo, Cy", target=10**7)))
        times = [milliseconds(Typed(t, some_move(loop.table.game, rng))) for _ in range(self._moves)]
        quarter = self._moves // 4  # The page's score sheet is full by then.
        first, last = statistics.median(times[quarter : 2 * quarter]), statistics.median(times[-quarter:])
        print(f"A game of {self._moves} moves: {first:.1f} ms a move in its second quarter")
        self.limit("ms a move in its last quarter", last, 1.4 * first)
        self.limit("ms an undo", statistics.median(milliseconds(Press(t, "undo")) for _ in range(20)), 50)


@pytest.mark.alone
def test_nothing_grows(tmp_path, some):
    (data := tmp_path / "data").mkdir()
    cv2.setNumThreads(1)
    (data / "settings.toml").write_text("hints = true\n")
    growth = GrowthCheck(data, hours=some(12), moves=some(8000))
    with Store(data) as store:
        loop = Loop(Table(Journal(GAMES[-1])), store)
        with Coach(loop, data), WebServer(port=0) as web:
            Tray(loop, "film", data, draw=False, web=web).run(ScriptedCamera(loop, web.port, growth.script))
    began = time.process_time()
    with Store(data) as store:
        resumed = store.latest()
    growth.limit("seconds to resume it", time.process_time() - began, 1)
    assert (resumed.game, growth.faults) == (loop.table.game, [])
