"""The saved games are damaged, or their disk is full or read-only."""

import os
import random
import resource
import shutil
import signal
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from dicetray_core.store import Store
from soak.trials.disk import STORE, overwrite, saved_games
from soak.trials.process import ProcessEnded, TrayProcess
from soak.trials.trial import (
    CannotTry,
    Trial,
    await_no_trouble,
    await_tick,
    expect,
    expect_on_disk,
    play_turn,
    playing,
    save_some_games,
    warning,
)

PAGE = 4096
NOISE = random.Random(0).randbytes(1 << 20)
Damage = Callable[[Path], object]


def _noise(start: int, length: int) -> Damage:
    return lambda path: overwrite(path, start, NOISE[:length])


def _all_noise(path: Path) -> None:
    overwrite(path, 0, NOISE[: path.stat().st_size])


def _noise_in_summaries(path: Path) -> None:
    overwrite(path, 5 * PAGE, NOISE[: 3 * PAGE])


def _cut(length: int) -> Damage:
    return lambda path: os.truncate(path, length)


def damaged_at_rest(damage: Damage, data: Path) -> str:
    """All four games must be left."""
    save_some_games(data, 3)
    before = saved_games(data)
    damage(data / STORE)
    damaged = (data / STORE).read_bytes()
    with playing(data) as tray:
        said = warning(tray, "saved games were damaged")
        play_turn(tray)
        expect(tray, "Ann", Ann=1000, Bo=1000)
    assert (data / "games.damaged-1.sqlite").read_bytes() == damaged, "the damaged file is not kept"
    assert saved_games(data)[:-1] == before[:-1], "earlier games are lost"
    expect_on_disk(data, 4, Ann=1000, Bo=1000)
    return said


def damaged_in_play(damage: Damage, data: Path) -> str:
    save_some_games(data, 3)
    with playing(data) as tray:
        play_turn(tray)
        tray.ask("/api/press", {"button": "undo"})
        await_tick(tray)
        damage(data / STORE)
        said = warning(tray, "saved games were damaged")
        tray.ask("/api/move", {"move": "bank"})
        expect_on_disk(data, 4, Ann=1000, Bo=1000)
    return said


def lost_in_play(damage: Damage, data: Path) -> str:
    save_some_games(data, 3)
    with TrayProcess(data, "--camera", "none") as tray:
        tray.start()
        play_turn(tray)
        await_tick(tray)
        damage(data / STORE)
        play_turn(tray)
        await_tick(tray)
    expect_on_disk(data, 4, Ann=2000, Bo=1000)
    return "every game is there again"


def log_damaged_after_a_kill(data: Path) -> str:
    save_some_games(data, 3)
    with TrayProcess(data, "--camera", "none") as tray:
        tray.start()
        play_turn(tray)
        await_tick(tray)
    _all_noise(data / f"{STORE}-wal")
    with playing(data) as tray:
        expect(tray, "Ann", Ann=1000, Bo=1000)
    expect_on_disk(data, 4, Ann=1000, Bo=1000)
    return "nothing: the log held no move that the file lacked"


def every_page(data: Path) -> str:
    """Of a larger store: spoilt, half spoilt, or the first that is cut off. Every game must come back."""
    save_some_games(data / "sound", 30)
    sound = saved_games(data / "sound")
    pages, noticed = (data / "sound" / STORE).stat().st_size // PAGE, 0
    for page in range(pages):
        for damage in (
            _noise(page * PAGE, PAGE),
            _noise(page * PAGE + PAGE // 2, PAGE // 2),
            _cut(page * PAGE),
        ):
            shutil.copytree(data / "sound", data / "tried")
            damage(data / "tried" / STORE)
            with Store(data / "tried") as store:
                assert not store.warning, store.warning
            assert saved_games(data / "tried") == sound, f"page {page}: {store.damage or 'nothing was said'}"
            noticed += bool(store.damage)
            shutil.rmtree(data / "tried")
    return f"all {len(sound)} games are whole in each of {3 * pages} cases; {noticed} needed a rescue"


def newer_format(data: Path) -> str:
    save_some_games(data)
    overwrite(data / STORE, 60, (3).to_bytes(4))
    before = (data / STORE).read_bytes()
    with TrayProcess(data, "--camera", "none") as tray:
        with suppress(ProcessEnded):
            tray.start()
        assert (tray.end(signal.SIGTERM), tray.log.count("\n")) == (2, 1), tray.log
    assert (data / STORE).read_bytes() == before
    return tray.log.strip()


def _mount(*words: str | Path) -> None:
    subprocess.run(["mount", *words], check=True)


@contextmanager
def _small_disk(data: Path) -> Iterator[None]:
    if not os.environ.get("SOAK_OWN_MOUNTS"):
        raise CannotTry("`unshare --map-root-user --mount` does not work here")
    _mount("-t", "tmpfs", "-o", "size=1m", "tmpfs", data)
    try:
        save_some_games(data)
        yield
    finally:
        subprocess.run(["umount", data], check=True)


def _fill(data: Path) -> None:
    with suppress(OSError), (data / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(PAGE))


def _play_unsaved(tray: TrayProcess, data: Path, cause: str, mend: Callable[[], object]) -> str:
    """Two games wait for the disk, and are saved with no further move."""
    play_turn(tray)
    tray.ask("/api/game", {"game": "bones", "players": ["Cy", "Di"], "settings": {"roll_off": False}})
    for _ in range(200):  # A full disk takes moves for as long as the file has room inside.
        tray.ask("/api/move", {"move": "pass"})
    play_turn(tray)
    said = warning(tray, cause)
    assert cause in tray.ask("/api/state")["troubles"]["store"]
    mend()
    await_no_trouble(tray)
    expect_on_disk(data, 5, Cy=1000, Di=0)
    assert saved_games(data)[-2].game.scores == {"Ann": 1000, "Bo": 1000}
    return said


def full(data: Path, *, at_start: bool) -> str:
    with _small_disk(data):
        if at_start:
            _fill(data)
        with playing(data) as tray:
            expect(tray, "Bo", Ann=1000, Bo=0)
            _fill(data)
            return _play_unsaved(tray, data, "disk is full", (data / "filler").unlink)


def read_only(data: Path) -> str:
    with _small_disk(data):
        _mount("-o", "remount,ro", data)
        with playing(data) as tray:
            return _play_unsaved(tray, data, "read-only", lambda: _mount("-o", "remount,rw", data))


def read_only_and_damaged(data: Path) -> str:
    with _small_disk(data):
        _noise(0, 100)(data / STORE)
        _mount("-o", "remount,ro", data)
        with playing(data) as tray:
            said = _play_unsaved(tray, data, "read-only", lambda: _mount("-o", "remount,rw", data))
            return f"{said}; then {warning(tray, 'damaged')}"


def writes_fail_in_play(data: Path) -> str:
    """A disk cannot be made read-only under an open file, so every write is made to fail instead."""
    save_some_games(data)
    with playing(data) as tray:
        expect(tray, "Bo", Ann=1000, Bo=0)
        usual = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.prlimit(tray.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
        mend = partial(resource.prlimit, tray.pid, resource.RLIMIT_FSIZE, usual)
        return _play_unsaved(tray, data, "disk I/O error", mend)


TRIALS: dict[str, Trial] = {
    "store: noise in the header": partial(damaged_at_rest, _noise(0, 100)),
    "store: noise in the format's number": partial(damaged_at_rest, _noise(60, 4)),
    "store: noise in the first page": partial(damaged_at_rest, _noise(0, PAGE)),
    "store: noise in middle pages": partial(damaged_at_rest, _noise_in_summaries),
    "store: nothing but noise": partial(damaged_at_rest, _all_noise),
    "store: truncated to five pages": partial(damaged_at_rest, _cut(5 * PAGE)),
    "store: truncated to nothing": partial(damaged_at_rest, _cut(0)),
    "store: every page in turn": every_page,
    "store: noise in the log, after a kill": log_damaged_after_a_kill,
    "store: noise in the header, in play": partial(damaged_in_play, _noise(0, 100)),
    "store: noise in middle pages, in play": partial(damaged_in_play, _noise_in_summaries),
    "store: nothing but noise, in play": partial(damaged_in_play, _all_noise),
    "store: truncated, in play": partial(damaged_in_play, _cut(PAGE + 100)),
    "store: noise in the log, in play": partial(lost_in_play, lambda path: _all_noise(Path(f"{path}-wal"))),
    "store: deleted, in play": partial(lost_in_play, Path.unlink),
    "store: a newer format": newer_format,
    "disk: full": partial(full, at_start=True),
    "disk: full, in play": partial(full, at_start=False),
    "disk: read-only": read_only,
    "disk: read-only, with a damaged store": read_only_and_damaged,
    "disk: writes fail, in play": writes_fail_in_play,
}
