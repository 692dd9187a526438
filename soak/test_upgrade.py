"""Upgrade a large store of format 1, whole and with kills on the way. Is every row still there?"""

import multiprocessing
import os
import random
import shutil
import signal
import time

from dicetray_core.history import History
from dicetray_core.store import Store, database
from soak.trials.old_store import SAMPLE, digest, multiplied

KILLS = 10


def is_killed_in_a_start(data, seconds):
    def start():
        signal.signal(signal.SIGPROF, signal.SIG_DFL)  # It ends the process at once, inside SQLite too.
        signal.setitimer(signal.ITIMER_PROF, seconds)
        Store(data).close()

    (child := multiprocessing.get_context("fork").Process(target=start)).start()
    child.join()
    assert child.exitcode in (0, -signal.SIGPROF)
    return child.exitcode != 0


def test_every_row_outlives_the_upgrade_kills_in_it_and_a_cut(tmp_path, some, seed):
    rng, old = random.Random(seed), multiplied(SAMPLE, tmp_path / "old", some(5000))
    wanted, seconds, killed = digest(old / database.FILE), 0.0, 0
    for trial in range(KILLS + 1):
        data = shutil.copytree(old, tmp_path / str(trial))
        # One kill comes in each equal share of the time that a whole start takes.
        killed += bool(trial) and is_killed_in_a_start(data, seconds * (trial - rng.random()) / KILLS)
        began = time.process_time()
        with Store(data) as store:
            seconds = seconds or time.process_time() - began
            assert not store.damage and not store.warning
        assert (digest(data / database.FILE), History(data).count()) == (wanted, some(5000))
    assert killed >= KILLS / 2, "a kill that comes after the upgrade shows nothing"
    os.truncate(data / database.FILE, (old / database.FILE).stat().st_size // 2)
    Store(data).close()
    assert digest(data / database.FILE) == wanted
    print(f"The upgrade takes {seconds:.1f} s of CPU time.")
