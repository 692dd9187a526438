"""From a move's request to its state at each of 50 viewers, and the memory of the serving process.

The viewers are streams with no browser, and share the server's cores.
"""

import asyncio
import io
import json
import os
import socket
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

import aiohttp
from PIL import Image

PROGRAM = [sys.executable, "-c", "import sys, dicetray_firmware.cli as cli; sys.exit(cli.main())"]
VIEWERS = 50
MOST_MS, MOST_MB = 100, 300
MOVES = ["throw 1 1 5 2 3", "throw 1 4", "bank"] * 70
SETTINGS = {"roll_off": False, "on_board": 0, "target": 100_000}


class Viewer:
    """A page's stream, with its states, LED frames and pictures. It notes when each state arrives."""

    def __init__(self, live: aiohttp.ClientResponse) -> None:
        self._states: asyncio.Queue[tuple[float, str]] = asyncio.Queue()
        self._task = asyncio.create_task(self._read(live))

    async def got(self, *wanted: str) -> float:
        while True:
            t, state = await self._states.get()
            if all(part in state for part in wanted):
                return t

    async def _read(self, live: aiohttp.ClientResponse) -> None:
        while news := await live.content.readuntil(b"\n\n"):
            if news.startswith(b"event: state"):
                self._states.put_nowait((time.perf_counter(), news.decode()))


async def post(session: aiohttp.ClientSession, path: str, **body: object) -> Any:
    async with session.post(f"/api/{path}", json=body) as response:
        return await response.json()


async def slowest_viewers(session: aiohttp.ClientSession, viewers: list[Viewer]) -> list[float]:
    await post(session, "game", game="bones", players=["Ann", "Bo", "Cy", "Di"], settings=SETTINGS)
    waits = []
    for move in MOVES:
        sent = time.perf_counter()
        version = (await post(session, "move", move=move))["version"]
        waits.append(1000 * (max([await viewer.got(f'"{version}"') for viewer in viewers]) - sent))
        await asyncio.sleep(0.03)
    return sorted(waits)


async def throw_every_kind(session: aiohttp.ClientSession, viewer: Viewer) -> None:
    for game in ("bones", "moguls", "astragali") * 2:
        await post(
            session,
            "game",
            game=game,
            players=["Ann", "Bo"],
            settings={"roll_off": False} if game == "bones" else {},
        )
        await post(session, "throw")
        await viewer.got('"rolling": true')
        await viewer.got('"rolling": false')


async def read_phone_photo(session: aiohttp.ClientSession) -> None:
    async with session.get("/api/camera.jpg") as response:
        Image.open(io.BytesIO(await response.read())).resize((4032, 3024)).save(photo := io.BytesIO(), "JPEG")
    async with session.post("/api/read", data=photo.getvalue()) as response:
        assert "dice" in await response.json()


async def measure(url: str, pid: int) -> bool:
    """Returns whether it is all within the limits."""

    def peak() -> float:
        return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024

    with socket.create_connection(("127.0.0.1", urlsplit(url).port)) as stalled:
        stalled.sendall(b"GET /api/events HTTP/1.1\r\nHost: localhost\r\n\r\n")
        async with aiohttp.ClientSession(url, raise_for_status=True, read_bufsize=2**20) as session:
            viewers = [Viewer(await session.get("/api/events?page=camera")) for _ in range(VIEWERS)]
            await throw_every_kind(session, viewers[0])
            waits = await slowest_viewers(session, viewers)
            print(
                f"request to the last of {VIEWERS} viewers, with one more stalled: "
                f"median {statistics.median(waits):.0f} ms, 99% {waits[len(waits) * 99 // 100]:.0f} ms, "
                f"worst of {len(waits)} {waits[-1]:.0f} ms (limit {MOST_MS})"
            )
            print(f"peak memory after those and six virtual throws: {peak():.0f} MB")
            await read_phone_photo(session)
            print(f"after a 12-megapixel photo too: {peak():.0f} MB (limit {MOST_MB})")
            return waits[-1] <= MOST_MS and peak() <= MOST_MB


def main() -> None:
    print(f"Wall-clock times, with a load of {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    with TemporaryDirectory() as folder, Path(folder, "events").open("w") as log:
        command = [*PROGRAM, "play", "--camera", "virtual", "--data", folder, "--port", "0", "--json"]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log) as process:
            try:
                while not (printed := Path(log.name).read_text()) and process.poll() is None:
                    time.sleep(0.1)
                sys.exit(not asyncio.run(measure(json.loads(printed.splitlines()[0])["url"], process.pid)))
            finally:
                process.terminate()


if __name__ == "__main__":
    main()
