"""`make app`: the whole app as a static folder."""

import base64
import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

from app.tools.pictures import MOST_IN_A_SAMPLE, SAMPLES, write_icons, write_samples
from app.tools.runtime import APP, ROOT, write_runtime
from dicetray_core.commands.language import for_a_page
from dicetray_core.languages import LANGUAGES
from dicetray_firmware.web.page_files import STATIC
from dicetray_models import EXPERT, EXPERTS_WEIGHTS

BUILT = ROOT / "build/app"
LATE_FILES = EXPERT.name, EXPERTS_WEIGHTS.name
"""They are as large as all the rest, so the first throw does not wait for them."""
POLICY = (
    "default-src 'self'; img-src 'self' blob: data:; script-src 'self' 'wasm-unsafe-eval'; base-uri 'none'"
)
HEAD = f"""\
  <meta http-equiv="Content-Security-Policy" content="{POLICY}">
  <meta name="theme-color" content="#1b6548">
  <link rel="manifest" href="manifest.json">
  <link rel="apple-touch-icon" href="icon-192.png">
  <link rel="stylesheet" href="static/app.css">
"""
FIRST_SCREEN = '  <div id="first-screen"><progress aria-label="dicetray"></progress></div>\n'


def _replace(file: Path, old: str, new: str) -> None:
    text = file.read_text("utf-8")
    assert text.count(old) == 1, f"{file.name} must have {old} once"
    file.write_text(text.replace(old, new), "utf-8")


def _write_models(folder: Path) -> None:
    folder.mkdir()
    for model in EXPERT.parent.glob("*.onnx*"):
        shutil.copy(model, folder)


def _write_page(folder: Path) -> None:
    """It is the tray's page. Where the app has a script of the same name, that takes its place."""
    static = shutil.copytree(STATIC, folder / "static", ignore=shutil.ignore_patterns("overlay.*"))
    shutil.copytree(APP / "static", static, dirs_exist_ok=True)
    index = (static / "index.html").rename(folder / "index.html")
    _replace(index, '  <link rel="modulepreload"', f'{HEAD}  <link rel="modulepreload"')
    _replace(index, "  <main hidden>", f"{FIRST_SCREEN}  <main hidden>")
    _replace(index, " The tray itself plays without it.", "")
    shutil.copy(APP / "manifest.json", folder)
    (folder / "languages").mkdir()
    for code in LANGUAGES:
        (folder / f"languages/{code}.json").write_text(json.dumps(for_a_page(code)))


def _fill_in(folder: Path) -> None:
    """Gives the scripts what only the build knows."""
    static = folder / "static"
    models = sorted(each for each in (folder / "models").iterdir() if each.name not in LATE_FILES)
    to_start = sum(
        each.stat().st_size for each in (*models, *(folder / "runtime").iterdir()) if each.suffix != ".mjs"
    )
    _replace(static / "host.js", '["LANGUAGES"]', json.dumps(LANGUAGES))
    _replace(static / "worker.js", '["MODELS"]', json.dumps([each.name for each in models]))
    _replace(static / "worker.js", '["LATE_FILES"]', json.dumps(LATE_FILES))
    _replace(static / "worker.js", '"BYTES_TO_START"', str(to_start))
    _replace(static / "cameras.js", '"SAMPLES"', str(SAMPLES))
    _replace(static / "cameras.js", '"MOST_IN_A_SAMPLE"', str(MOST_IN_A_SAMPLE))


def write_service_worker(folder: Path) -> None:
    """It lists every other file with its digest, so any change makes it a new version."""
    (script := folder / "service-worker.js").unlink(missing_ok=True)
    digests = {
        path.relative_to(folder).as_posix(): f"sha256-{base64.b64encode(digest).decode()}"
        for path in sorted(folder.rglob("*"))
        if path.is_file() and (digest := hashlib.sha256(path.read_bytes()).digest())
    }
    shutil.copy(APP / script.name, script)
    _replace(script, '{ FILES: "" }', json.dumps(digests, indent=2))


def build(folder: Path = BUILT) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    write_runtime(folder / "runtime", ROOT / "build/app-downloads")
    _write_models(folder / "models")
    for licence in ROOT.glob("LICENSE*"):
        shutil.copy(licence, folder)
    _write_page(folder)
    write_icons(folder)
    write_samples(folder / "samples")
    _fill_in(folder)
    write_service_worker(folder)


if __name__ == "__main__":
    if not (shutil.which("node") and shutil.which("npm")):
        sys.exit("building the app needs Node.js 20 or later, with npm")
    try:
        build()
    except subprocess.CalledProcessError as error:
        sys.exit(f"the app was not built, because this failed: {' '.join(error.cmd[:4])}")
    print(f"The app is in {BUILT.relative_to(ROOT)}. Any HTTPS host can serve that folder.")
