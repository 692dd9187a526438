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
from soak.trials.process import ProcessEnded, TrayProcess
from soak.trials.trial import (
    await_no_trouble,
    await_tick,
    expect,
    expect_on_disk,
    play_turn,
    playing,
    save_some_games,
    warning,
)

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
    save_some_games(data, 3)
    before = saved_games(data)
    damage(data / STORE)
    damaged = (data / STORE).read_bytes()
    with playing(data) as tray:
        warning(tray, "saved games were damaged")
        play_turn(tray)
        expect(tray, "Ann", Ann=1000, Bo=1000)
    assert (data / "games.damaged-1.sqlite").read_bytes() == damaged, "the damaged file is not kept"
    assert saved_games(data)[:-1] == before[:-1], "earlier games are lost"
    expect_on_disk(data, 4, Ann=1000, Bo=1000)


@pytest.mark.parametrize("damage", IN_PLAY.values(), ids=IN_PLAY)
def test_damage_in_play(damage, data):
    save_some_games(data, 3)
    with playing(data) as tray:
        play_turn(tray)
        tray.ask("/api/press", {"button": "undo"})
        await_tick(tray)
        damage(data / STORE)
        warning(tray, "saved games were damaged")
        tray.ask("/api/move", {"move": "bank"})
        expect_on_disk(data, 4, Ann=1000, Bo=1000)


@pytest.mark.parametrize(
    "damage", [Path.unlink, lambda path: spoil(Path(f"{path}-wal"))], ids=["deleted", "log"]
)
def test_a_loss_in_play(damage, data):
    save_some_games(data, 3)
    with TrayProcess(data, "--camera", "none") as tray:
        tray.start()
        play_turn(tray)
        await_tick(tray)
        damage(data / STORE)
        play_turn(tray)
        await_tick(tray)
    expect_on_disk(data, 4, Ann=2000, Bo=1000)


def test_a_damaged_log_after_a_kill(data):
    save_some_games(data, 3)
    with TrayProcess(data, "--camera", "none") as tray:
        tray.start()
        play_turn(tray)
        await_tick(tray)
    spoil(data / f"{STORE}-wal")
    with playing(data) as tray:
        expect(tray, "Ann", Ann=1000, Bo=1000)
    expect_on_disk(data, 4, Ann=1000, Bo=1000)


def test_damage_to_every_page_in_turn(data):
    """Of a larger store: spoilt, half spoilt, or the first that is cut off. Every game must come back."""
    save_some_games(data / "sound", 30)
    sound = saved_games(data / "sound")
    for page in range((data / "sound" / STORE).stat().st_size // PAGE):
        for damage in (
            partial(spoil, start=page * PAGE, length=PAGE),
            partial(spoil, start=page * PAGE + PAGE // 2, length=PAGE // 2),
            partial(os.truncate, length=page * PAGE),
        ):
            shutil.copytree(data / "sound", data / "tried")
            damage(data / "tried" / STORE)
            with Store(data / "tried") as store:
                assert not store.warning, store.warning
            assert saved_games(data / "tried") == sound, f"page {page}: {store.damage or 'nothing was said'}"
            shutil.rmtree(data / "tried")


def test_a_newer_format(data):
    save_some_games(data)
    overwrite(data / STORE, 60, (3).to_bytes(4))
    before = (data / STORE).read_bytes()
    with TrayProcess(data, "--camera", "none") as tray:
        with suppress(ProcessEnded):
            tray.start()
        assert (tray.end(signal.SIGTERM), tray.log.count("\n")) == (2, 1), tray.log
    assert (data / STORE).read_bytes() == before


def _mount(*words):
    subprocess.run(["mount", *words], check=True)


@pytest.fixture
def small_disk(data):
    _mount("-t", "tmpfs", "-o", "size=1m", "tmpfs", data)
    yield data
    subprocess.run(["umount", data], check=True)


def _fill(data):
    with suppress(OSError), (data / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(PAGE))


def _play_unsaved(tray, data, cause, mend):
    """Two games wait for the disk, and are saved with no further move."""
    play_turn(tray)
    tray.ask("/api/game", {"game": "bones", "players": ["Cy", "Di"], "settings": {"roll_off": False}})
    for _ in range(200):  # A full disk takes moves for as long as the file has room inside.
        tray.ask("/api/move", {"move": "pass"})
    play_turn(tray)
    warning(tray, cause)
    assert cause in tray.ask("/api/state")["troubles"]["store"]
    mend()
    await_no_trouble(tray)
    expect_on_disk(data, 5, Cy=1000, Di=0)
    assert saved_games(data)[-2].game.scores == {"Ann": 1000, "Bo": 1000}


@pytest.mark.mounts
@pytest.mark.parametrize("at_start", [False, True])
def test_a_full_disk(small_disk, at_start):
    save_some_games(small_disk)
    if at_start:
        _fill(small_disk)
    with playing(small_disk) as tray:
        expect(tray, "Bo", Ann=1000, Bo=0)
        _fill(small_disk)
        _play_unsaved(tray, small_disk, "disk is full", (small_disk / "filler").unlink)


@pytest.mark.mounts
@pytest.mark.parametrize("damaged", [False, True])
def test_a_read_only_disk(small_disk, damaged):
    save_some_games(small_disk)
    if damaged:
        spoil(small_disk / STORE, 0, 100)
    _mount("-o", "remount,ro", small_disk)
    with playing(small_disk) as tray:
        _play_unsaved(tray, small_disk, "read-only", lambda: _mount("-o", "remount,rw", small_disk))
        if damaged:
            warning(tray, "damaged")


def test_writes_that_fail_in_play(data):
    """A disk cannot be made read-only under an open file, so every write is made to fail instead."""
    save_some_games(data)
    with playing(data) as tray:
        expect(tray, "Bo", Ann=1000, Bo=0)
        usual = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.prlimit(tray.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
        mend = partial(resource.prlimit, tray.pid, resource.RLIMIT_FSIZE, usual)
        _play_unsaved(tray, data, "disk I/O error", mend)
