"""Install dicetray as users will, and play it: `make check-package`.

Each Python named on the command line gets four fresh environments: from a wheel of the working tree and
from the last commit by its git URL, each with the lowest and the newest dependencies that have wheels.
"""

import itertools
import json
import os
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
from chromium import chromium
from playwright.sync_api import Browser, Error, expect
from uv import find_uv_bin

from dicetray_firmware.devices.virtual import VirtualTray

REPO = Path(__file__).resolve().parents[2]
RESOLUTIONS = {"lowest": "lowest-direct", "newest": "highest"}
REPORTED = ("numpy", "opencv-python-headless", "onnxruntime", "aiohttp")
PATIENCE_SECONDS = 120


class Failure(Exception):
    pass


def run(*command: str | Path, quietly: bool = True) -> str:
    """Its output. A warning is a failure too, if it should run `quietly`."""
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode or (quietly and done.stderr):
        said = "\n".join((done.stderr or done.stdout).splitlines()[-12:])
        raise Failure(f"{' '.join(map(str, command))} ended with status {done.returncode}:\n{said}")
    return done.stdout


def uv(*arguments: str | Path) -> str:
    return run(find_uv_bin(), *arguments, quietly=False)


def install(python: str, source: str, resolution: str) -> str:
    """Into .venv, here. Returns the versions that matter most."""
    uv("venv", "--python", python)
    # The dependencies are installed first, since `lowest-direct` applies only to what is named directly.
    wanted = ("--requirements", REPO / "pyproject.toml")
    uv("pip", "install", "--resolution", resolution, "--only-binary", ":all:", *wanted)
    uv("pip", "install", source)
    uv("pip", "check")
    versions = {each["name"]: each["version"] for each in json.loads(uv("pip", "list", "--format", "json"))}
    return ", ".join(f"{name} {versions[name]}" for name in REPORTED)


def film_a_throw(video: str) -> None:
    tray, rate = VirtualTray(1, lambda: 0.0), 10
    tray.throw("pips", 5, faces="12345")
    frames = [tray.frame_at(number / rate) for number in range(round((tray.still_from + 1) * rate))]
    writer = cv2.VideoWriter(video, cv2.VideoWriter.fourcc(*"mp4v"), rate, frames[0].shape[1::-1])
    for frame in frames:
        writer.write(frame)
    writer.release()


def try_commands(dicetray: Path) -> None:
    if not json.loads(run(dicetray, "demo", "--data", "data", "--json").splitlines()[-1])["over"]:
        raise Failure("the demo did not end")
    run(dicetray, "calibrate", "--camera", "virtual", "--picture", "tray.jpg")
    film_a_throw("tray.mp4")
    if "1 2 3 4 5" not in (read := run(dicetray, "read", "tray.jpg", "tray.mp4", "--draw", "marked")):
        raise Failure(f"the throw was not read: {read}")
    run(dicetray, "play", "bones", "--camera", "tray.mp4")
    run(dicetray, "odds", "bones", "--set", "target=1000", "--scores", "0,500")
    run(dicetray, "history", "players")
    run(dicetray, "doctor")


def try_page(dicetray: Path, browser: Browser) -> None:
    """Throw the virtual dice from the page, and see them scored there."""
    command = [str(dicetray), "play", "astragali", "--camera", "virtual", "--port", "0", "--json"]
    pipes = subprocess.PIPE
    with (
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=pipes, stderr=pipes, text=True) as tray,
        browser.new_page() as page,
    ):
        assert tray.stdout
        faults: list[object] = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("response", lambda answer: None if answer.ok else faults.append(answer.url))
        try:
            page.goto(json.loads(tray.stdout.readline())["url"])
            page.get_by_role("button", name="Throw").click()
            expect(page.locator("#tray .marks > *")).to_have_count(4)
        except (AssertionError, Error, ValueError) as error:
            faults.append(error)
        finally:
            tray.terminate()
        complaints = tray.communicate()[1]
    if faults or complaints or tray.returncode:
        raise Failure(f"the page failed, and play ended with status {tray.returncode}: {faults} {complaints}")


def find(python: str) -> str:
    """Its real path, which holds in any folder."""
    try:
        return run(python, "-c", "import sys; print(sys.executable)").strip()
    except (OSError, Failure):
        raise SystemExit(f"cannot run {python}: name the interpreters with PYTHONS=...") from None


def main(pythons: list[str]) -> int:
    os.environ["DICETRAY_DATA"] = "data"
    os.environ["UV_PYTHON"] = ".venv"
    os.environ.pop("PYTHONPATH", None)
    expect.set_options(timeout=1000 * PATIENCE_SECONDS)
    failures = 0
    with TemporaryDirectory() as scratch, chromium() as browser:
        uv("build", "--python", sys.executable, "--out-dir", scratch, REPO)  # From the sdist, to check that.
        sources = {"wheel": str(*Path(scratch).glob("*.whl")), "git URL": f"git+{REPO.as_uri()}"}
        for python, source, age in itertools.product(pythons, sources, RESOLUTIONS):
            print(f"{run(python, '--version').strip()}, {source}, {age}: ", end="", flush=True)
            with TemporaryDirectory() as folder, chdir(folder):
                try:
                    versions = install(python, sources[source], RESOLUTIONS[age])
                    dicetray = Path(folder, ".venv", "bin", "dicetray")
                    try_commands(dicetray)
                    try_page(dicetray, browser)
                    print(f"ok, with {versions}")
                except Failure as failure:
                    print(f"FAILED: {failure}")
                    failures += 1
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main([find(python) for python in sys.argv[1:]]))
