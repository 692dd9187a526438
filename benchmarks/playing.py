"""From a press to its LED frame during a reading; the playing process's memory; start-up times.

Debouncing, which takes 20 ms, and SPI are left out.
"""

import compileall
import json
import os
import statistics
import subprocess
import sys
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from dicetray_core.core import Update
from dicetray_core.games.journal import Journal
from dicetray_core.store import Store
from dicetray_core.table import Table, Typed
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_firmware.display.frames import render
from dicetray_firmware.host.debouncer import Edge
from dicetray_firmware.host.loop import Loop
from dicetray_scorer import new_game, parse_move
from dicetray_vision import Reader

PROGRAM = [sys.executable, "-c", "import sys, dicetray_firmware.cli as cli; sys.exit(cli.main())"]
PRESSES = 300
THROWS = 8
MOST_PRESS_MS, MOST_MB, MOST_READY_SECONDS, MOST_HELP_SECONDS = 50, 250, 2, 0.3
PACKAGES = ("messages", "scorer", "models", "vision", "firmware")


def press_to_frame(folder: Path) -> list[float]:
    """Every press is a move that goes to disk, and another thread reads five dice without a pause."""
    tray = VirtualTray(1, lambda: 0.0)
    tray.throw("pips", 5)
    picture, reader, drawn = tray.frame_at(60), Reader("pips"), threading.Event()

    def draw(update: Update) -> None:
        render(update.view, update.t)
        if update.notices:
            drawn.set()

    def read() -> None:
        while not loop.stopped:
            reader.read(picture)

    def run() -> None:
        while not loop.stopped:
            loop.step()

    with Store(folder) as store:
        loop = Loop(Table(Journal(new_game("bones", ["Ann", "Bo"], roll_off=False))), store)
        loop.apply(Typed(loop.clock(), parse_move("throw 1 2 3 4 5")))
        loop.listeners.append(draw)
        threads = [threading.Thread(target=read), threading.Thread(target=run)]
        for thread in threads:
            thread.start()
        waits = []
        for button in ["bank", "undo"] * (PRESSES // 2):
            loop.post(Edge(loop.clock(), button, down=True))
            time.sleep(0.08)  # Any faster would pass for a chattering button.
            drawn.clear()
            released = loop.clock()
            loop.post(Edge(released, button, down=False))
            drawn.wait()
            waits.append(1000 * (loop.clock() - released))
        loop.stop()
        for thread in threads:
            thread.join()
    return sorted(waits)


def playing_process(folder: Path) -> tuple[float, float]:
    """Seconds until its reader has its first frame, and its peak megabytes over some throws."""
    command = [
        *PROGRAM,
        "play",
        "astragali",
        "--camera",
        "virtual",
        "--data",
        str(folder),
        "--port",
        "0",
        "--json",
    ]
    began = time.monotonic()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def press(keys: str, *until: str) -> None:
            assert process.stdin and process.stdout
            print(keys, end="", file=process.stdin, flush=True)
            next(line for line in process.stdout if json.loads(line)["event"] in until)

        assert process.stdout
        await_picture(json.loads(process.stdout.readline())["url"])
        ready = time.monotonic() - began
        for _ in range(THROWS):
            press(" ", "throw", "question")
            press("u", "undo")
        status = Path(f"/proc/{process.pid}/status").read_text()
        press("q", "end")
    return ready, int(status.partition("VmHWM:")[2].split()[0]) / 1024


def await_picture(url: str) -> None:
    """The page has one from the moment that the loaded reader is first given a frame."""
    while True:
        try:
            build_opener(ProxyHandler({})).open(f"{url}/api/camera.jpg").close()
            return
        except HTTPError:
            time.sleep(0.01)


def help_seconds() -> float:
    began = time.monotonic()
    subprocess.run([*PROGRAM, "--help"], check=True, capture_output=True)
    return time.monotonic() - began


def main() -> None:
    print(f"Wall-clock times, with a load of {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    for package in PACKAGES:  # As installing does. A fresh checkout would be compiled during the timed start.
        compileall.compile_dir(Path(__file__).parents[1] / package / f"dicetray_{package}", quiet=1)
    with TemporaryDirectory() as folder:
        waits = press_to_frame(Path(folder, "presses"))
        ready, megabytes = playing_process(Path(folder, "process"))
    nearly_all, helped = waits[PRESSES * 99 // 100], min(help_seconds() for _ in range(5))
    print(
        f"press to LED frame during a reading: median {statistics.median(waits):.1f} ms, "
        f"99% {nearly_all:.1f} ms (limit {MOST_PRESS_MS}), worst of {PRESSES} {waits[-1]:.1f} ms"
    )
    print(f"playing process: peak {megabytes:.0f} MB over {THROWS} virtual throws (limit {MOST_MB})")
    print(f"from launch until ready to read dice: {ready:.2f} s (limit {MOST_READY_SECONDS})")
    print(f"dicetray --help: {helped:.2f} s (limit {MOST_HELP_SECONDS})")
    sys.exit(
        nearly_all > MOST_PRESS_MS
        or megabytes > MOST_MB
        or ready > MOST_READY_SECONDS
        or helped > MOST_HELP_SECONDS
    )


if __name__ == "__main__":
    main()
