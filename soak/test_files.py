"""The other files of the data folder are damaged, or are from a newer dicetray."""

import io
import multiprocessing
import random
from functools import partial
from unittest.mock import patch

import numpy as np
import pytest

from dicetray_core.coach import cache
from dicetray_scorer import new_game
from dicetray_scorer.odds.advisors import advisor_for
from soak.trials.hardware import FRAME_SECONDS, on_a_pi
from soak.trials.process import until
from soak.trials.trial import expect_on_disk, playing

NOISE = random.Random(0).randbytes(3000)
np.savez(NEWER_DICE := io.BytesIO(), version=np.array(2))
FILES = {
    "damaged settings": ("settings.toml", NOISE, "settings.toml is not valid"),
    "newer settings": ("settings.toml", b"version = 2\n", "version 2"),
    "damaged calibration": ("calibration.json", NOISE, "calibration.json is damaged"),
    "newer calibration": ("calibration.json", b'{"version": 2}', "newer"),
    "damaged taught dice": ("taught/pips.npz", NOISE, "taught dice were damaged"),
    "newer taught dice": ("taught/pips.npz", NEWER_DICE.getvalue(), "newer"),
}


@pytest.mark.parametrize(("name", "content", "cause"), FILES.values(), ids=FILES)
def test_a_file_that_cannot_be_read(name, content, cause, data):
    """A throw is read and banked, a setting is changed, and the file's content is still somewhere."""
    (data / name).parent.mkdir(exist_ok=True)
    (data / name).write_bytes(content)
    with on_a_pi(data, "0") as (tray, parts):
        parts.wait(FRAME_SECONDS)  # The taught dice are complained of at the first frame.
        said = tray.warning(cause)
        parts.throw("12345")
        tray.next("throw")
        tray.ask("/api/press", {"button": "bank"})
        assert "error" not in tray.ask("/page/hints", {"on": False})
    expect_on_disk(data, 4, Ann=1000, Bo=1000)
    holders = [file.name for file in data.rglob("*") if file.is_file() and file.read_bytes() == content]
    assert holders, f"what was in {name} is lost"
    assert "damaged" not in holders[0] or not ("newer" in said or "version" in said), "a newer file was moved"


def test_a_slip_in_a_kiosks_settings(data):
    (data / "settings.toml").write_text("kiosk = true\nbrightness = bright\n")
    with playing(data) as tray:
        tray.warning("brightness")
        assert tray.ask("/api/state")["kiosk"], "the kiosk is unlocked"


def test_damaged_odds(data):
    game = new_game("bones", "Ann", target=2000)
    unsolved = partial(advisor_for(game).unsolved, game.rules)
    cache.save(data, unsolved())
    (file,) = (data / "odds").iterdir()
    file.write_bytes(file.read_bytes()[:500] + NOISE)
    (data / "settings.toml").write_text("hints = true\n")
    seen, save = multiprocessing.Event(), cache.save

    def save_once_seen(folder, solution):
        """The note goes when the odds are saved, which could otherwise happen between two looks at it."""
        seen.wait()
        save(folder, solution)

    with playing(data, prepare=patch.object(cache, "save", save_once_seen).start) as tray:
        tray.ask("/api/game", {"game": "bones", "players": ["Ann", "Bo"], "settings": {"target": 2000}})

        def note():
            return (tray.ask("/api/state")["coach"] or {}).get("note") or ""

        until(lambda: "damaged" in note(), "the coach tells of the damage")
        seen.set()
        until(lambda: not note() and cache.load(data, unsolved()), "the odds are worked out again")
