"""A browser's Python is newer than the tray's, and its numpy counts in 32 bits."""

import json
import subprocess
import sys
from pathlib import Path

from firmware.tools import chromium

SCRIPT = Path(__file__).with_name("every_game.py")
WORKER = """
    import { startPython } from "./static/python.js";
    onmessage = async ({ data: source }) => {
        const python = await startPython();
        python.setStdout({ batched: (printed) => postMessage(printed) });
        python.pyimport("gc").enable();
        python.runPythonAsync(source).catch(({ message }) => postMessage(message));
    };
"""
RUN = """([url, source]) => new Promise((done) => {
    const worker = new Worker(url, { type: "module" });
    worker.onmessage = ({ data }) => done(data);
    worker.postMessage(source);
})"""


def test_moves_hints_and_scores_are_those_of_the_tray(site):
    (site.folder / "probe.js").write_text(WORKER)
    with chromium.chromium(program=chromium.LIGHTEST) as browser:
        (page := browser.new_page()).goto(f"{site.url}static/")
        there = page.evaluate(RUN, [f"{site.url}probe.js", SCRIPT.read_text("utf-8")])
    assert there.startswith("{"), there
    here = subprocess.run([sys.executable, SCRIPT], capture_output=True, check=True).stdout
    assert json.loads(there) == json.loads(here)
