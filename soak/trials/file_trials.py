"""The other files of the data folder are damaged, or are from a newer dicetray."""

import io
import multiprocessing
import random
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

from dicetray_core.coach import cache
from dicetray_scorer import Rules, new_game
from dicetray_scorer.odds.advisors import Solution, advisor_for
from soak.trials.hardware import FRAME_SECONDS, FakeHardware, FakeParts
from soak.trials.process import until
from soak.trials.trial import Trial, expect_on_disk, playing, save_some_games, warning

NOISE = random.Random(0).randbytes(3000)


def damaged(name: str, content: bytes, cause: str, data: Path) -> str:
    """A throw is read and banked, a setting is changed, and the file's content is still somewhere."""
    save_some_games(data)
    (data / name).parent.mkdir(exist_ok=True)
    (data / name).write_bytes(content)
    hardware = FakeHardware()
    with playing(data, "0", hardware.install) as tray:
        hardware.do(FakeParts.wait, FRAME_SECONDS)  # The taught dice are complained of at the first frame.
        said = warning(tray, cause)
        hardware.do(FakeParts.throw, "12345")
        tray.next("throw")
        tray.ask("/api/press", {"button": "bank"})
        assert "error" not in tray.ask("/page/hints", {"on": False})
    expect_on_disk(data, 4, Ann=1000, Bo=1000)
    holders = [file.name for file in data.rglob("*") if file.is_file() and file.read_bytes() == content]
    assert holders, f"what was in {name} is lost"
    assert "damaged" not in holders[0] or not ("newer" in said or "version" in said), "a newer file was moved"
    return said


def typo_in_a_kiosk(data: Path) -> str:
    save_some_games(data)
    (data / "settings.toml").write_text("kiosk = true\nbrightness = bright\n")
    with playing(data) as tray:
        said = warning(tray, "brightness")
        assert tray.ask("/api/state")["kiosk"], "the kiosk is unlocked"
    return said


def damaged_odds(data: Path) -> str:
    rules = new_game("bones", "Ann", target=2000).rules
    cache.save(data, _unsolved(rules))
    (file,) = (data / "odds").iterdir()
    file.write_bytes(file.read_bytes()[:500] + NOISE)
    (data / "settings.toml").write_text("hints = true\n")
    seen, save = multiprocessing.Event(), cache.save

    def save_once_seen(folder: Path, solution: Solution) -> None:
        """The note goes when the odds are saved, which could otherwise happen between two looks at it."""
        seen.wait()
        save(folder, solution)

    with playing(data, prepare=patch.object(cache, "save", save_once_seen).start) as tray:
        tray.ask("/api/game", {"game": "bones", "players": ["Ann", "Bo"], "settings": {"target": 2000}})
        notes = [""]

        def note() -> str:
            notes.append((tray.ask("/api/state")["coach"] or {}).get("note") or "")
            return notes[-1]

        until(lambda: "damaged" in note(), "the coach tells of the damage")
        said = notes[-1]
        seen.set()
        until(lambda: not note() and cache.load(data, _unsolved(rules)), "the odds are worked out again")
    return said


def _newer_taught_dice() -> bytes:
    np.savez(file := io.BytesIO(), version=np.array(2))
    return file.getvalue()


TRIALS: dict[str, Trial] = {
    "settings: noise": partial(damaged, "settings.toml", NOISE, "settings.toml is not valid"),
    "settings: a newer format": partial(damaged, "settings.toml", b"version = 2\n", "version 2"),
    "settings: a slip, in a kiosk": typo_in_a_kiosk,
    "calibration: noise": partial(damaged, "calibration.json", NOISE, "calibration.json is damaged"),
    "calibration: a newer format": partial(damaged, "calibration.json", b'{"version": 2}', "newer"),
    "taught dice: noise": partial(damaged, "taught/pips.npz", NOISE, "taught dice were damaged"),
    "taught dice: a newer format": partial(damaged, "taught/pips.npz", _newer_taught_dice(), "newer"),
    "odds: noise": damaged_odds,
}


def _unsolved(rules: Rules) -> Solution:
    solution: Solution = advisor_for(new_game(rules.game_name, "Ann")).unsolved(rules)
    return solution
