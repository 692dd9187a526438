"""`make` picks a Python that dicetray can be installed on. These stand-ins know only their version."""

import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[1] / "firmware" / "tools" / "make_venv.sh"
PYTHON = """#!/bin/sh
case "$*" in
    -V) echo "Python 3.{minor}.0" ;;
    *venv*) mkdir -p .venv/bin && cp "$0" .venv/bin/python && cp "$0" .venv/bin/pip ;;
    *onnxruntime) exit 1 ;;
    *"import pip"*) [ {minor} -le 14 ] ;;
    *) [ {minor} -ge 11 ] ;;
esac
"""


@pytest.mark.parametrize(
    ("pythons", "chosen", "cause"),
    [
        ({"python3": 12}, "3.12", ""),
        ({"python3": 15, "python3.13": 13}, "3.13", ""),
        ({"python3": 9, "python3.11": 11}, "3.11", ""),
        ({"python3": 15}, None, "has no build for Python 3.15"),
        ({"python3": 9}, None, "needs Python 3.11 or later"),
    ],
)
def test_it_takes_one_that_serves_or_says_why_none_does_in_one_line(tmp_path, pythons, chosen, cause):
    (tools := tmp_path / "bin").mkdir()
    for tool in ("sh", "mkdir", "cp", "rm"):
        (tools / tool).symlink_to(shutil.which(tool))
    for name, minor in pythons.items():
        (tools / name).write_text(PYTHON.format(minor=minor))
        (tools / name).chmod(0o755)
    run = subprocess.run(
        ["sh", SCRIPT], cwd=tmp_path, env={"PATH": str(tools)}, capture_output=True, text=True
    )
    assert (run.returncode, len(run.stderr.splitlines())) == ((0, 0) if chosen else (1, 1))
    assert cause in run.stderr
    assert (
        chosen in (tmp_path / ".venv/bin/python").read_text() if chosen else not (tmp_path / ".venv").exists()
    )
