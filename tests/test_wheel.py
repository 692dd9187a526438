"""The wheel holds the whole product and nothing else. `make check-package` installs it in earnest."""

import json
import os
import subprocess
import sys
import sysconfig
import threading
import zipfile
from contextlib import closing
from http.client import HTTPConnection
from importlib.metadata import Distribution
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from hatchling.builders.wheel import WheelBuilder

REPO = Path(__file__).parents[1]
PACKAGES = [
    REPO / part / f"dicetray_{part}" for part in ("messages", "scorer", "models", "vision", "firmware")
]
PACKAGES += [REPO / "firmware" / "dicetray_core"]
SHIPPED = {".py", ".typed", ".onnx", ".data", ".png", ".html", ".css", ".js", ".svg", ".toml", ".po"}


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    (wheel,) = WheelBuilder(str(REPO)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def files(package):
    paths = (path for path in package.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(package) for path in paths if not path.name.startswith(".")}


def test_it_holds_the_packages_whole_and_nothing_else(unpacked):
    (about,) = unpacked.glob("dicetray-*.dist-info")
    assert {path.name for path in unpacked.iterdir()} == {about.name, *(each.name for each in PACKAGES)}
    assert (about / "licenses" / "LICENSE").exists()
    for package in PACKAGES:
        shipped = files(unpacked / package.name)
        assert shipped == files(package)
        assert Path("py.typed") in shipped
        assert {path.suffix for path in shipped} <= SHIPPED


def test_its_command_reads_dice_and_serves_the_page_away_from_the_checkout(unpacked, tmp_path):
    (command,) = Distribution.at(*unpacked.glob("*.dist-info")).entry_points.select(name="dicetray")
    script = f"import sys, {command.module} as entry; sys.exit(entry.{command.attr}())"
    # With -S no .pth file is read, and it is one of those that leads to the checkout.
    libraries = os.pathsep.join([str(unpacked), *map(sysconfig.get_path, ("purelib", "platlib"))])
    play = ["play", "astragali", "--camera", "virtual", "--port", "0", "--data", ".", "--json"]
    with subprocess.Popen(
        [sys.executable, "-S", "-c", script, *play],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": libraries},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
    ) as tray:
        (patience := threading.Timer(120, tray.kill)).start()
        try:
            events = map(json.loads, tray.stdout)
            url = next(events)["url"]
            assert b"static/main.js" in fetch(url, "GET", "/")
            assert b"import" in fetch(url, "GET", "/static/main.js")
            fetch(url, "POST", "/api/throw")
            read = next(event for event in events if event["event"] in ("throw", "question", "warning"))
            assert len(read.get("faces", ())) == 4, read
        finally:
            patience.cancel()
            tray.kill()


def fetch(url, method, path):
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
        connection.request(method, path, "{}" if method == "POST" else None)
        response = connection.getresponse()
        assert response.status == 200, response.read()
        return response.read()
