import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from dicetray_core.games.journal import Entry, Journal, Source
from dicetray_core.games.opponents import throw
from dicetray_core.store import Store, StoreError, copies, database, rescue
from dicetray_scorer import Bank, Join, Leave, Pass, new_game, parse_move


def journal_of(*lines, **settings):
    journal = Journal(new_game("bones", "Ann, Bo", roll_off=False, **settings))
    for line in lines:
        journal.play(Entry(parse_move(line), Source.REAL))
    return journal


def query(folder, sql):
    with closing(sqlite3.connect(folder / database.FILE)) as saved, saved:
        return saved.execute(sql).fetchall()


def drop_other_copies(folder):
    """So that only what can be read of the store itself is left, as in a release's data folder."""
    shutil.rmtree(folder / copies.FOLDER)
    (folder / copies.MIRROR).unlink()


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


def test_a_saved_move_outlives_a_kill_before_the_next_tick_and_a_spoilt_header(tmp_path):
    journal = journal_of("throw 1 2 3 4 5")
    with Store(tmp_path / "playing") as store:
        store.save(journal)
        store.tend(0)
        journal.play(Entry(Bank()))
        store.save(journal)
        killed = shutil.copytree(tmp_path / "playing", tmp_path / "killed")
    (killed / f"{database.FILE}-wal").unlink()
    with (killed / database.FILE).open("r+b") as file:
        file.write(bytes(range(16)))
    with Store(killed) as store:
        assert store.latest().states == journal.states


@pytest.mark.parametrize("plays_on", [False, True])
def test_a_game_whose_only_move_is_withdrawn_is_not_taken_for_a_lost_one(tmp_path, plays_on):
    journal = journal_of("throw 1 2 3 4 5")
    with Store(tmp_path) as store:
        store.save(journal)
        store.tend(0)
        store.tend(0)  # The dated backup now has the throw too.
        journal.rewrite(0, [])
        store.save(journal)
        if plays_on:
            journal.play(Entry(Pass()))
            store.save(journal)
        store.save(journal_of("throw 2 2 3 3 4"))
    assert store.damage == store.warning == ""
    wanted = [("pass",)] * plays_on + [("throw 2 2 3 3 4",)]
    for file in (tmp_path / database.FILE, *copies.existing(tmp_path)):
        with closing(sqlite3.connect(file)) as saved:
            assert sorted(saved.execute("SELECT line FROM moves")) == wanted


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
from dicetray_core.games.journal import Entry, Journal
from dicetray_core.store import Store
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
    [
        lambda data: b"noise" * 999,
        lambda data: data[:5000],
        lambda data: data[:4096] + b"\xff" * 20_000,
        lambda _: b"",
    ],
)
def test_a_damaged_file_is_set_aside_and_play_goes_on(tmp_path, damage):
    with Store(tmp_path) as store:
        store.save(journal_of("pass"))
    path = tmp_path / database.FILE
    path.write_bytes(damaged := damage(path.read_bytes()))
    drop_other_copies(tmp_path)
    with Store(tmp_path) as store:
        assert store.latest() is None
        assert "games.damaged-1.sqlite" in store.damage
        store.save(journal_of("pass", "pass"))
        assert (store.warning, store.latest().played) == ("", 2)
    assert (tmp_path / "games.damaged-1.sqlite").read_bytes() == damaged


@pytest.mark.parametrize("spoilt", [range(100), range(60, 64), range(4096), range(6 * 4096, 9 * 4096)])
def test_earlier_games_are_rescued_with_their_figures(tmp_path, spoilt):
    with Store(tmp_path) as store:
        for journal in (journal_of("throw 1 2 3 4 5", "bank", target=1000), journal_of("pass"), journal_of()):
            store.save(journal)
    tables = {
        table: query(tmp_path, f"SELECT * FROM {table}") for table in ("games", "moves", "turns", "results")
    }
    if spoilt.start:  # SQLite reads nothing of a file without its first bytes, so that needs a copy.
        drop_other_copies(tmp_path)
    with (tmp_path / database.FILE).open("r+b") as file:
        file.seek(spoilt.start)
        file.write(b"\x55" * len(spoilt))
    with Store(tmp_path) as store:
        assert "2 rescued" in store.damage
    assert {table: query(tmp_path, f"SELECT * FROM {table}") for table in tables} == tables


def test_a_store_cut_within_its_list_of_deleted_games_is_rescued(tmp_path):
    with Store(tmp_path) as store:
        store.save(journal_of("pass"))
    query(tmp_path, "INSERT INTO deleted VALUES ('some game')")
    ((page,),) = query(tmp_path, "SELECT rootpage FROM sqlite_master WHERE name = 'deleted'")
    os.truncate(tmp_path / database.FILE, 4096 * page - 100)
    with Store(tmp_path) as store:
        assert (store.warning, store.latest().played) == ("", 1)


def test_a_store_that_was_vacuumed_is_rescued_too(tmp_path):
    with Store(tmp_path) as store:
        store.save(journal_of("pass"))
    query(tmp_path, "VACUUM")
    drop_other_copies(tmp_path)
    with (tmp_path / database.FILE).open("r+b") as file:
        file.seek(60)
        file.write(b"noise")
    with Store(tmp_path) as store:
        assert (store.latest().played, "1 rescued" in store.damage) == (1, True)


def test_the_game_on_the_table_outlives_the_whole_file(tmp_path):
    journal = journal_of("throw 1 2 3 4 5", "bank", "pass")
    journal.undo()
    with Store(tmp_path) as store:
        store.save(journal)
        store.tend(0)
    for _ in range(rescue.MOST_KEPT + 1):
        shutil.rmtree(tmp_path / copies.FOLDER)
        (tmp_path / database.FILE).write_bytes(b"noise")
        with Store(tmp_path) as store:
            resumed = store.latest()
            assert (resumed.states, resumed.can_redo) == (journal.states, True)
    assert len(list(tmp_path.glob("*.damaged-*"))) == rescue.MOST_KEPT


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(b"noise")])
def test_harm_in_mid_game_is_noticed_and_the_game_written_again(tmp_path, harm):
    with Store(tmp_path) as store:
        store.save(journal_of("pass"))
        store.tend(0)
        harm(tmp_path / database.FILE)
        store.tend(1)
        assert query(tmp_path, "SELECT line FROM moves") == [("pass",)]


def test_no_move_is_left_only_in_the_log(tmp_path):
    with Store(tmp_path / "data") as store:
        store.save(journal_of("pass"))
        store.tend(0)
        shutil.copy(tmp_path / "data" / database.FILE, tmp_path)
    assert query(tmp_path, "SELECT line FROM moves") == [("pass",)]


def test_figures_kept_up_move_by_move_equal_those_counted_afresh(tmp_path):
    journal, luck = journal_of(), random.Random(1)
    with Store(tmp_path / "stepwise") as store:
        for _ in range(200):
            moves = [Bank(), Pass(), Join("Cy"), Leave("Cy"), throw(journal.game, luck)]
            if journal.played and luck.random() < 0.3:
                journal.undo()
            else:
                journal.play(Entry(luck.choice([*filter(journal.game.allows, moves)]), Source.REAL))
            store.save(journal)
    with Store(tmp_path / "afresh") as store:
        store.save(journal)
    for table in ("SELECT * FROM turns", "SELECT * FROM faces"):
        assert query(tmp_path / "stepwise", table) == query(tmp_path / "afresh", table) != []


def test_the_moves_before_a_damaged_one_are_rescued(tmp_path):
    with Store(tmp_path) as store:
        store.save(journal_of("throw 1 2 3 4 5", "bank", "pass"))
    query(tmp_path, "UPDATE moves SET line = 'p?ss' WHERE number = 2")
    drop_other_copies(tmp_path)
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


def test_games_played_meanwhile_are_saved_once_the_disk_is_mended_with_no_further_move(tmp_path):
    (folder := tmp_path / "data").touch()
    with Store(folder) as store:
        store.save(journal_of("pass"))
        store.save(journal_of("pass", "pass"))
        folder.unlink()
        store.tend(0)
        assert (store.warning, [store.latest(back).played for back in (0, 1)]) == ("", [2, 1])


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
        assert (journal.played, "is read-only" in store.warning, store.damage) == (1, True, "")


def test_moves_left_in_the_log_are_read_where_its_index_cannot_be_made(users_folder):
    with Store(users_folder / "live") as store:
        store.save(journal_of("pass"))
        for name in (database.FILE, f"{database.FILE}-wal"):
            shutil.copy(users_folder / "live" / name, users_folder)
    users_folder.chmod(0o555)
    with Store(users_folder) as store:
        assert store.latest().played == 1


def test_a_second_tray_is_refused(tmp_path):
    with Store(tmp_path), pytest.raises(StoreError, match="already playing"):
        Store(tmp_path)


def test_a_newer_format_is_refused_and_left_alone(tmp_path):
    query(tmp_path, "PRAGMA user_version = 3")
    before = (tmp_path / database.FILE).read_bytes()
    with pytest.raises(StoreError, match="newer"):
        Store(tmp_path)
    assert (tmp_path / database.FILE).read_bytes() == before


@pytest.mark.parametrize("version", [1, 2])
def test_every_format_still_opens(tmp_path, version):
    with closing(sqlite3.connect(tmp_path / database.FILE)) as saved:
        saved.executescript((Path(__file__).parent / f"format-{version}.sql").read_text())
    with Store(tmp_path) as store:
        journal = store.latest()
        assert (journal.game.scores, journal.game.rules.target, journal.can_redo) == (
            {"Ann": 800, "Bo": 0},
            3000,
            True,
        )
        assert not store.damage


def test_a_corrected_throw_is_saved_though_the_moves_after_it_are_the_same(tmp_path):
    journal = journal_of("throw 1 2 3 4 6", "join Cy")
    with closing(Store(tmp_path)) as store:
        store.save(journal)
        journal.rewrite(0, [Entry(parse_move("throw 1 1 3 4 6")), journal.entries[1]])
        store.save(journal)
    with closing(Store(tmp_path)) as store:
        assert store.latest().record() == journal.record()


def test_an_older_copy_under_the_log_of_a_killed_tray_is_mended(tmp_path):
    live, killed = tmp_path / "live", tmp_path / "killed"
    first, second = journal_of("throw 6 6 6 2 3", "bank"), journal_of("throw 1 2 3 4 5")
    with Store(live) as store:
        store.save(first)
        store.tend(1)
        older = (live / database.FILE).read_bytes()
        for journal, line in ((first, "throw 5 5 5 2 3"), (second, "bank"), (second, "throw 1 1 2 3 4")):
            journal.play(Entry(parse_move(line)))
            store.save(journal)
            store.tend(2)
        shutil.copytree(live, killed)
    (killed / database.FILE).write_bytes(older)
    with Store(killed) as store:
        assert store.latest().record() == second.record()
    assert query(killed, "PRAGMA integrity_check") == [("ok",)]
    assert query(killed, "SELECT count(*) FROM games") == [(2,)]
