"""The system's own Firefox, driven by WebDriver BiDi. Playwright can only drive a build of its own."""

import asyncio
import json
import re
import shutil
import subprocess
from contextlib import asynccontextmanager

import aiohttp
import pytest

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
FAKE_CAMERA = ("media.navigator.streams.fake", "media.navigator.permission.disabled")

HELPERS = """
    const { askQuietly, tray } = await import(`${location.pathname}static/link.js`);
    const $ = (selector) => document.querySelector(selector);
    const tap = (text) => [...document.querySelectorAll("button")].find((b) => b.innerText === text).click();
    const until = async (holds) => { while (!holds()) await new Promise((done) => setTimeout(done, 100)); };
    await until(() => $("body.ready, body.stopped"));
    if ($("body.stopped")) throw new Error($("#first-screen").innerText);
"""
PHOTO = """
    const chosen = new DataTransfer();
    chosen.items.add(new File([await (await fetch("samples/pips-5-0.jpg")).blob()], "throw.jpg"));
    Object.assign($("#shutter"), { files: chosen.files }).dispatchEvent(new Event("change"));
    await until(() => tray.state.places.length && navigator.serviceWorker.controller);
    return tray.state.places;
"""
WATCH = """
    tap("Watch from a stand");
    await until(() => $("dialog .checks li"));
    tap("Start");
    await until(() => tray.state.camera === "real");
    return { places: tray.state.places, games: (await askQuietly("/api/history")).count };
"""


@asynccontextmanager
async def firefox(profile):
    """Gives a function that loads a page, and then runs a script in it."""
    (profile / "user.js").write_text("".join(f'user_pref("{name}", true);\n' for name in FAKE_CAMERA))
    command = [FIREFOX, "--headless", "--remote-debugging-port=0", "--profile", profile]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    try:
        address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
        async with aiohttp.ClientSession() as session, session.ws_connect(f"{address}/session") as socket:

            async def call(method, **params):
                await socket.send_json({"id": 1, "method": method, "params": params})
                answer = await socket.receive_json(timeout=120)
                assert answer["type"] == answer["result"].get("type", "success") == "success", answer
                return answer["result"]

            async def run(url, script):
                await call("browsingContext.navigate", context=tab, url=url, wait="complete")
                whole = f"(async () => {{ {HELPERS} {script} }})().then(JSON.stringify)"
                ran = await call(
                    "script.evaluate", expression=whole, target={"context": tab}, awaitPromise=True
                )
                return json.loads(ran["result"]["value"])

            await call("session.new", capabilities={})
            tab = (await call("browsingContext.create", type="tab"))["context"]
            yield run
    finally:
        process.terminate()
        process.communicate()


@pytest.mark.skipif(not FIREFOX, reason="Firefox is not on PATH")
def test_a_photo_then_a_start_with_no_network_and_the_camera(site, tmp_path):
    """Its fake camera cannot play a film, so watching is only seen to begin."""

    async def play():
        async with firefox(tmp_path) as run:
            thrown = await run(site.url, PHOTO)
            site.is_up = False
            return thrown, await run(site.url, WATCH)

    thrown, later = asyncio.run(play())
    assert len(thrown) == 5
    assert later == {"places": thrown, "games": 1}
