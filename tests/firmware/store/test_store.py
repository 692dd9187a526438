import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from dicetray_firmware.journal import Entry, Journal, Source
from dicetray_firmware.store import Store, StoreError, database
from dicetray_scorer import new_game, parse_move


def journal_of(*lines, **settings):
    journal = Journal(new_game("bones", "Ann, Bo", roll_off=False, **settings))
    for line in lines:
        journal.play(Entry(parse_move(line), Source.REAL))
    return journal


def query(folder, sql):
    with closing(sqlite3.connect(folder / database.FILE)) as saved, saved:
        return saved.execute(sql).fetchall()


def test_a_game_resumes_with_its_settings_and_its_redo(tmp_path):
    journal = journal_of("throw 1 2 3 4 5", "bank", "throw 1 2 2 3 3", target=3000)
    with Store(tmp_path) as store:
        store.save(journal)
        journal.undo()
        store.save(journal)
    with Store(tmp_path) as store:
        resumed = store.latest()
    assert resumed.states == journal.states
    assert (resumed.redo().source, resumed.game.turn_points) == (Source.REAL, 100)


def test_a_new_move_replaces_those_undone(tmp_path):
    journal = journal_of("throw 1 2 3 4 5", "bank", "pass")
    with Store(tmp_path) as store:
        store.save(journal)
        journal.rewind(1)
        journal.play(Entry(parse_move("pass")))
        store.save(journal)
    assert query(tmp_path, "SELECT line, player, source FROM moves") == [
        ("throw 1 2 3 4 5", "Ann", "real"),
        ("pass", "Ann", "typed"),
    ]


def test_results_come_with_the_win_and_go_with_its_undo(tmp_path):
    journal = journal_of("throw 1 2 3 4 5", "bank", target=1000)
    with Store(tmp_path) as store:
        store.save(journal)
        assert query(tmp_path, "SELECT player, score, won FROM results") == [("Ann", 1000, 1), ("Bo", 0, 0)]
        journal.undo()
        store.save(journal)
        assert query(tmp_path, "SELECT * FROM results") == []


def test_the_latest_game_does_not_depend_on_the_clock_and_unplayed_games_are_not_kept(tmp_path):
    times = iter(range(1000, 0, -1))
    first, unplayed, second = journal_of("pass"), journal_of(), journal_of("pass", "pass")
    with Store(tmp_path, now=lambda: next(times)) as store:
        for journal in (first, unplayed, second, first):
            store.save(journal)
        assert [store.latest(back).played for back in (0, 1)] == [1, 2]
        assert store.latest(2) is None


def test_a_saved_move_survives_a_kill(tmp_path):
    script = f"""
import os, pathlib
from dicetray_firmware.journal import Entry, Journal
from dicetray_firmware.store import Store
from dicetray_scorer import Pass, new_game
store, journal = Store(pathlib.Path({str(tmp_path)!r})), Journal(new_game("bones", "Ann, Bo", roll_off=False))
journal.play(Entry(Pass()))
store.save(journal)
assert store._database.execute("PRAGMA synchronous").fetchone() == (2,)
os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -9
    with Store(tmp_path) as store:
        assert store.latest().game.to_play == "Bo"
    assert query(tmp_path, "PRAGMA journal_mode") == [("wal",)]


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"noise" * 999, lambda data: data[:5000], lambda data: data[:4096] + b"\xff" * 20_000],
)
def test_a_damaged_file_is_set_aside_and_play_goes_on(tmp_path, damage):
    with Store(tmp_path) as store:
        store.save(journal_of("pass"))
    path = tmp_path / database.FILE
    path.write_bytes(damaged := damage(path.read_bytes()))
    with Store(tmp_path) as store:
        assert store.latest() is None
        assert "games.damaged-1.sqlite" in store.damage
        store.save(journal_of("pass", "pass"))
        assert (store.warning, store.latest().played) == ("", 2)
    assert (tmp_path / "games.damaged-1.sqlite").read_bytes() == damaged


def test_the_moves_before_a_damaged_one_are_rescued(tmp_path):
    with Store(tmp_path) as store:
        store.save(journal_of("throw 1 2 3 4 5", "bank", "pass"))
    query(tmp_path, "UPDATE moves SET line = 'p?ss' WHERE number = 2")
    with Store(tmp_path) as store:
        rescued = store.latest()
        store.save(rescued)
        assert store.damage
        assert store.latest().game.scores == {"Ann": 1000, "Bo": 0}


def test_a_full_disk_warns_and_the_moves_are_saved_once_there_is_room(tmp_path):
    journal = journal_of()
    with Store(tmp_path) as store:
        store.save(journal)
        store._database.execute("PRAGMA max_page_count = 1")
        for _ in range(500):
            journal.play(Entry(parse_move("pass")))
        store.save(journal)
        assert "disk is full" in store.warning
        journal.play(Entry(parse_move("pass")))
        store.save(journal)
        assert (store.warning, store.damage, store.latest().played) == ("", "", 501)


def test_a_folder_that_cannot_be_made_warns(tmp_path):
    (tmp_path / "file").touch()
    with Store(tmp_path / "file" / "data") as store:
        store.save(journal_of("pass"))
        assert store.warning.startswith("Not saving")
        assert store.latest() is None


@pytest.fixture
def users_folder():
    """No folder is read-only to root, so root steps down for a while."""
    user = os.geteuid()
    os.seteuid(user or 65534)
    with TemporaryDirectory() as folder:
        yield Path(folder)
    os.seteuid(user)


def test_a_read_only_folder_warns_and_still_resumes(users_folder):
    with Store(users_folder) as store:
        store.save(journal_of("pass"))
    for path in (*users_folder.iterdir(), users_folder):
        path.chmod(0o555)
    with Store(users_folder) as store:
        journal = store.latest()
        store.save(journal)
        assert (journal.played, store.warning[:10], store.damage) == (1, "Not saving", "")


def test_a_second_tray_is_refused(tmp_path):
    with Store(tmp_path), pytest.raises(StoreError, match="already playing"):
        Store(tmp_path)


def test_a_newer_format_is_refused_and_left_alone(tmp_path):
    query(tmp_path, "PRAGMA user_version = 2")
    before = (tmp_path / database.FILE).read_bytes()
    with pytest.raises(StoreError, match="newer"):
        Store(tmp_path)
    assert (tmp_path / database.FILE).read_bytes() == before


def test_format_1_still_opens(tmp_path):
    with closing(sqlite3.connect(tmp_path / database.FILE)) as saved:
        saved.executescript((Path(__file__).parent / "format-1.sql").read_text())
    with Store(tmp_path) as store:
        journal = store.latest()
        assert (journal.game.scores, journal.game.rules.target, journal.can_redo) == (
            {"Ann": 800, "Bo": 0},
            3000,
            True,
        )
        assert not store.damage
