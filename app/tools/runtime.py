"""The app's Python and ONNX Runtime, and the packages that run on them."""

import gzip
import hashlib
import io
import json
import shutil
import subprocess
import sys
import tomllib
import zipfile
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[2]
APP = ROOT / "app"
PACKAGES = (
    *("scorer/dicetray_scorer", "models/dicetray_models", "vision/dicetray_vision"),
    *("messages/dicetray_messages", "firmware/dicetray_core", "app/dicetray_app"),
)
FROM_NPM = (
    *(f"pyodide/pyodide.{ending}" for ending in ("mjs", "asm.mjs", "asm.wasm")),
    *(f"onnxruntime-web/dist/ort-wasm-simd-threaded.{ending}" for ending in ("mjs", "wasm")),
)
UNUSED = (
    "tests",
    "f2py",
    "testing",
    "include",
    "bin",
    "__pycache__",
    "*.pyi",
    "*.a",
    "*.onnx*",
    "RECORD",
    "METADATA",
    "sboms",
)


def _run(*command: object) -> None:
    subprocess.run([str(each) for each in command], check=True)


def _compiled(downloads: Path, sources: Iterable[Path]) -> dict[str, bytes]:
    """Each file by its path, with bytecode in place of Python."""
    with TemporaryDirectory() as scratch:
        for source in sources:
            copy = shutil.copytree if source.is_dir() else shutil.copy
            copy(source, Path(scratch, source.name))
        for unused in (each for pattern in UNUSED for each in list(Path(scratch).rglob(pattern))):
            shutil.rmtree(unused) if unused.is_dir() else unused.unlink(missing_ok=True)
        _run("node", APP / "tools/compile.mjs", downloads / "node_modules/pyodide", scratch)
        paths = (each for each in sorted(Path(scratch).rglob("*")) if each.is_file() and each.suffix != ".py")
        return {path.relative_to(scratch).as_posix(): path.read_bytes() for path in paths}


def _packed(files: dict[str, bytes]) -> bytes:
    """A line of JSON with each file's length, and then the files. `static/python.js` lays them out."""
    index = json.dumps([(name, len(content)) for name, content in files.items()])
    return gzip.compress(b"".join([index.encode(), b"\n", *files.values()]), mtime=0)


def _zipped(files: dict[str, bytes]) -> bytes:
    """Pyodide wants its standard library as a zip. With no dates in it, an update need not fetch it again."""
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as zipped:
        for name, content in files.items():
            zipped.writestr(zipfile.ZipInfo(name), content)
    return gzip.compress(archive.getvalue(), mtime=0)


def _download(folder: Path, wheels: list[str]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    (runtime := folder / "runtime").mkdir(parents=True)
    for name in ("package.json", "package-lock.json"):
        shutil.copy(APP / name, folder)
    _run("npm", "ci", "--silent", "--ignore-scripts", "--prefix", folder)
    modules = folder / "node_modules"
    for name in FROM_NPM:
        shutil.copy(modules / name, runtime)
    lock = json.loads((modules / "pyodide/pyodide-lock.json").read_bytes())["info"]
    (runtime / "pyodide-lock.json").write_text(json.dumps({"info": lock, "packages": {}}))
    target = f"--platform=pyemscripten_{lock['abi_version']}_wasm32", f"--python-version={lock['python']}"
    options = "--quiet", "--no-deps", "--no-compile", "--only-binary=:all:", f"--target={folder / 'wheels'}"
    _run(sys.executable, "-m", "pip", "install", *options, *target, *wheels)
    (runtime / "libraries.bin").write_bytes(_packed(_compiled(folder, (folder / "wheels").iterdir())))
    shutil.unpack_archive(modules / "pyodide/python_stdlib.zip", folder / "stdlib")
    (runtime / "stdlib.bin").write_bytes(_zipped(_compiled(folder, (folder / "stdlib").iterdir())))


def write_runtime(folder: Path, downloads: Path) -> None:
    """What is downloaded is kept in `downloads` for as long as the pinned versions stay the same."""
    wheels = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["dependency-groups"]["app"]
    recipe = (APP / "package-lock.json", APP / "tools/compile.mjs", Path(__file__))
    pins = hashlib.sha256(repr([wheels, *(each.read_bytes() for each in recipe)]).encode()).hexdigest()
    if not (done := downloads / pins).exists():
        _download(downloads, wheels)
        done.touch()
    shutil.copytree(downloads / "runtime", folder)
    (folder / "dicetray.bin").write_bytes(_packed(_compiled(downloads, (ROOT / each for each in PACKAGES))))
