"""The core with no host at all, as a browser runs it."""

import subprocess
import sys

PROGRAM = """
import sys, tempfile, threading, pathlib
for absent in ("cv2", "PIL", "onnxruntime", "av", "aiohttp", "gpiozero", "dicetray_firmware"):
    sys.modules[absent] = None
threading.Thread.start = None

import dicetray_core.commands
from dicetray_core.command_table import Call
from dicetray_core.core import Core
from dicetray_core.games.journal import Journal
from dicetray_core.roles import Role
from dicetray_core.store import Store
from dicetray_core.table import Table
from dicetray_core.view.state import state_of
from dicetray_scorer import new_game
from dicetray_vision import Die, Rest

with tempfile.TemporaryDirectory() as folder, Store(pathlib.Path(folder)) as store:
    core = Core(Table(Journal(new_game("pig", "A"))), store, lambda: 1.0)
    give = lambda name, **arguments: core.carry_out_at_once(Call(1.0, name, arguments), Role.OWNER)
    give("start", game="bones", players=["Ann", "Bo"], settings={"roll_off": False, "target": 1000})
    core.apply(Rest(1.0, tuple(Die(face, 1, (n, 0, n + 1, 1), id=n) for n, face in enumerate("12345", 1))))
    print(*(action["label"] for action in state_of(core.moment)["actions"] if action["open"]), sep=", ")
    give("press", button="bank")
    print(give("overview")["games"][0]["winners"])
"""


def test_a_game_is_played_and_saved_with_no_thread_device_or_opencv():
    ran = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert ran.stdout.splitlines() == ["Keep, Bank 1,000, Pass, Correct, Undo", "['Ann']"], ran.stderr
