"""The saved games are damaged, or their disk is full or read-only."""

import os
import resource
import shutil
import signal
import subprocess
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

from dicetray_core.store import Store
from soak.trials.disk import PAGE, STORE, overwrite, saved_games, spoil
from soak.trials.process import ProcessEnded
from soak.trials.trial import Trial, expect_on_disk, playing, save_some_games

IN_PLAY = {
    "header": partial(spoil, start=0, length=100),
    "middle pages": partial(spoil, start=5 * PAGE, length=3 * PAGE),
    "nothing but noise": spoil,
    "cut short": partial(os.truncate, length=PAGE + 100),
}
AT_REST = IN_PLAY | {
    "format's number": partial(spoil, start=60, length=4),
    "first page": partial(spoil, start=0, length=PAGE),
    "cut short": partial(os.truncate, length=5 * PAGE),
    "emptied": partial(os.truncate, length=0),
}


@pytest.mark.parametrize("damage", AT_REST.values(), ids=AT_REST)
def test_damage_at_rest(damage, data):
    """All four games must be left."""
    before = saved_games(data)
    damage(data / STORE)
    damaged = (data / STORE).read_bytes()
    with playing(data) as tray:
        tray.warning("saved games were damaged")
        tray.play_turn()
        tray.expect("Ann", Ann=1000, Bo=1000)
    assert (data / "games.damaged-1.sqlite").read_bytes() == damaged, "the damaged file is not kept"
    assert saved_games(data)[:-1] == before[:-1], "earlier games are lost"
    expect_on_disk(data, 4, Ann=1000, Bo=1000)


@pytest.mark.parametrize("damage", IN_PLAY.values(), ids=IN_PLAY)
def test_damage_in_play(damage, data):
    with playing(data) as tray:
        tray.play_turn()
        tray.ask("/api/press", {"button": "undo"})
        tray.await_tick()
        damage(data / STORE)
        tray.warning("saved games were damaged")
        tray.ask("/api/move", {"move": "bank"})
        expect_on_disk(data, 4, Ann=1000, Bo=1000)


@pytest.mark.parametrize(
    "damage", [Path.unlink, lambda path: spoil(Path(f"{path}-wal"))], ids=["deleted", "log"]
)
def test_a_loss_in_play(damage, data):
    with Trial(data, "--camera", "none") as tray:
        tray.start()
        tray.play_turn()
        tray.await_tick()
        damage(data / STORE)
        tray.play_turn()
        tray.await_tick()
    expect_on_disk(data, 4, Ann=2000, Bo=1000)


def test_a_damaged_log_after_a_kill(data):
    with Trial(data, "--camera", "none") as tray:
        tray.start()
        tray.play_turn()
        tray.await_tick()
    spoil(data / f"{STORE}-wal")
    with playing(data) as tray:
        tray.expect("Ann", Ann=1000, Bo=1000)
    expect_on_disk(data, 4, Ann=1000, Bo=1000)


def test_damage_to_every_page_in_turn(tmp_path):
    """Of a larger store: spoilt, half spoilt, or the first that is cut off. Every game must come back."""
    sound, tried = tmp_path / "sound", tmp_path / "tried"
    save_some_games(sound, 30)
    games = saved_games(sound)
    for page in range((sound / STORE).stat().st_size // PAGE):
        for damage in (
            partial(spoil, start=page * PAGE, length=PAGE),
            partial(spoil, start=page * PAGE + PAGE // 2, length=PAGE // 2),
            partial(os.truncate, length=page * PAGE),
        ):
            shutil.copytree(sound, tried)
            damage(tried / STORE)
            with Store(tried) as store:
                assert not store.warning, store.warning
            assert saved_games(tried) == games, f"page {page}: {store.damage or 'nothing was said'}"
            shutil.rmtree(tried)


def test_a_newer_format(data):
    overwrite(data / STORE, 60, (3).to_bytes(4))
    before = (data / STORE).read_bytes()
    with Trial(data, "--camera", "none") as tray:
        with suppress(ProcessEnded):
            tray.start()
        assert (tray.end(signal.SIGTERM), tray.log.count("\n")) == (2, 1), tray.log
    assert (data / STORE).read_bytes() == before


def _mount(*words):
    subprocess.run(["mount", *words], check=True)


@pytest.fixture
def small_disk(tmp_path):
    _mount("-t", "tmpfs", "-o", "size=1m", "tmpfs", tmp_path)
    save_some_games(tmp_path)
    yield tmp_path
    subprocess.run(["umount", tmp_path], check=True)


def _fill(data):
    with suppress(OSError), (data / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(PAGE))


def _play_unsaved(tray, data, cause, mend):
    """Two games wait for the disk, and are saved with no further move."""
    tray.play_turn()
    tray.ask("/api/game", {"game": "bones", "players": ["Cy", "Di"], "settings": {"roll_off": False}})
    for _ in range(200):  # A full disk takes moves for as long as the file has room inside.
        tray.ask("/api/move", {"move": "pass"})
    tray.play_turn()
    tray.warning(cause)
    assert cause in tray.ask("/api/state")["troubles"]["store"]
    mend()
    tray.await_no_trouble()
    expect_on_disk(data, 5, Cy=1000, Di=0)
    assert saved_games(data)[-2].game.scores == {"Ann": 1000, "Bo": 1000}


@pytest.mark.mounts
@pytest.mark.parametrize("at_start", [False, True])
def test_a_full_disk(small_disk, at_start):
    if at_start:
        _fill(small_disk)
    with playing(small_disk) as tray:
        tray.expect("Bo", Ann=1000, Bo=0)
        _fill(small_disk)
        _play_unsaved(tray, small_disk, "disk is full", (small_disk / "filler").unlink)


@pytest.mark.mounts
@pytest.mark.parametrize("damaged", [False, True])
def test_a_read_only_disk(small_disk, damaged):
    if damaged:
        spoil(small_disk / STORE, 0, 100)
    _mount("-o", "remount,ro", small_disk)
    with playing(small_disk) as tray:
        _play_unsaved(tray, small_disk, "read-only", lambda: _mount("-o", "remount,rw", small_disk))
        if damaged:
            tray.warning("damaged")


def test_writes_that_fail_in_play(data):
    """A disk cannot be made read-only under an open file, so every write is made to fail instead."""
    with playing(data) as tray:
        tray.expect("Bo", Ann=1000, Bo=0)
        usual = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.prlimit(tray.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
        mend = partial(resource.prlimit, tray.pid, resource.RLIMIT_FSIZE, usual)
        _play_unsaved(tray, data, "disk I/O error", mend)
