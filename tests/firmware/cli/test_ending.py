"""However a command is cut short, it ends with its status and no traceback."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = [sys.executable, "-m", "dicetray_firmware"]
INTERRUPTED_WHILE_IMPORTING = """
import signal, sys
from dicetray_firmware.__main__ import main

class Interrupter:
    def find_spec(self, name, *_):
        if name == {module!r}:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                raise {seen_as} from None

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Interrupter())
sys.exit(main())
"""


@pytest.mark.parametrize(
    ("module", "seen_as"),
    [("click", "KeyboardInterrupt"), ("dicetray_vision", "KeyboardInterrupt"), ("numpy", "ImportError")],
)
def test_ctrl_c_is_clean_even_while_a_library_loads(module, seen_as):
    script = INTERRUPTED_WHILE_IMPORTING.format(module=module, seen_as=seen_as)
    done = subprocess.run([sys.executable, "-c", script, "read", "throw.jpg"], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


@pytest.mark.parametrize("words", [["rules", "bones"], ["--help"]])
def test_a_closed_pipe_ends_quietly(words):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as closed:
        done = subprocess.run([*PROGRAM, *words], stdout=closed, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_to_a_full_disk_is_one_line():
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([*PROGRAM, "rules"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "dicetray: cannot write: No space left on device\n")
