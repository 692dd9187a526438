"""Ways in which games were once lost."""

import csv
import io
import resource
import shutil
import signal
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest

from dicetray_core.games.journal import Journal
from dicetray_core.history import History, back_up, delete_player, reset_dice, restore
from dicetray_core.store import Store, StoreError, checks, copies, database, summary
from dicetray_core.store.salvage import SalvageReader
from dicetray_scorer import new_game
from tests.firmware.history.games import DAMAGE, PAGE, SAMPLES, WIN, bones, played, save


def six_long_games(folder):
    games = [bones(f"Ann, Guest {number}", *["pass"] * 120, *WIN) for number in range(6)]
    save(folder, *games)
    return [game.record() for game in reversed(games)]


def records(folder):
    past = History(folder)
    return [past.journal(game.id).record() for game in past.games(100)]


@pytest.mark.parametrize("started_first", [True, False])
def test_a_backup_brings_back_what_a_rescue_could_not(tmp_path, started_first):
    games = six_long_games(data := tmp_path / "data")
    back_up(data, tmp_path / "backup")
    shutil.rmtree(data / copies.FOLDER)
    (data / copies.MIRROR).unlink()
    DAMAGE["12 KB cut off"](data / database.FILE)
    if started_first:
        with Store(data) as store:
            assert "Restore a backup" in store.damage
        assert records(data) != games
    assert restore(data, tmp_path / "backup").added
    assert records(data) == games


def test_the_empty_rows_of_an_earlier_rescue_are_filled(tmp_path):
    shutil.copy(SAMPLES / "backup-1.sqlite", tmp_path / database.FILE)
    with closing(sqlite3.connect(tmp_path / database.FILE)) as old:
        old.executescript("DELETE FROM moves; DELETE FROM results; UPDATE games SET played = 0, over = 0")
    assert restore(tmp_path, SAMPLES / "backup-1.sqlite").added == History(tmp_path).count() == 7


@pytest.mark.parametrize("damage", DAMAGE)
def test_the_tray_mends_itself_even_if_one_of_its_backups_is_damaged_too(tmp_path, damage):
    games = six_long_games(tmp_path)
    results = History(tmp_path).results_csv()
    for also in copies.existing(tmp_path):
        DAMAGE[damage](tmp_path / database.FILE)
        DAMAGE[damage](also)
        with Store(tmp_path) as store:
            assert "6 rescued, with the tray's own backup" in store.damage
        assert (records(tmp_path), History(tmp_path).results_csv()) == (games, results)


def test_a_large_store_is_checked_while_play_goes_on(tmp_path, monkeypatch):
    games = six_long_games(tmp_path)
    monkeypatch.setattr(checks, "MOST_BYTES_AT_ONCE", 0)
    DAMAGE["one legal throw for another"](tmp_path / database.FILE)
    monkeypatch.setattr(checks, "GAMES_AT_ONCE", 2)
    with Store(tmp_path) as store:
        store.save(bones())
        assert not store.damage
        for _ in range(15):
            store.tend(0)
        assert "6 rescued" in store.damage
    assert records(tmp_path) == games


def test_a_backup_is_kept_from_each_of_the_last_days_of_play(tmp_path):
    for day in (1, 2, 3, 4, 0):
        with Store(tmp_path, now=lambda day=day: datetime(2030, 1, 1 + day, 12).timestamp()) as store:
            store.save(bones("Ann, Bo", *WIN))
    held = {path.name: len(SalvageReader(path).headers) for path in copies.backups(tmp_path)}
    assert held == {"games-2030-01-03.sqlite": 2, "games-2030-01-04.sqlite": 3, "games-2030-01-05.sqlite": 5}
    delete_player(tmp_path, "Ann")
    assert not [path for path in tmp_path.rglob("*.sqlite") if b"Ann" in path.read_bytes()]


def test_an_old_copy_put_in_the_stores_place_costs_no_game(tmp_path):
    save(tmp_path, first := bones("Ann, Bo", *WIN))
    old = (tmp_path / database.FILE).read_bytes()
    save(tmp_path, second := bones("Cy, Di", *WIN))
    (tmp_path / database.FILE).write_bytes(old)
    save(tmp_path)
    assert records(tmp_path) == [second.record(), first.record()]


@pytest.mark.parametrize(("order", "second"), [(1, (2, 1, 1)), (-1, (0, 2, 0))])
def test_a_copy_that_goes_further_extends_the_game(tmp_path, two_backups, order, second):
    _, restored = (restore(tmp_path / "new", backup) for backup in two_backups[::order])
    assert (restored.added, restored.present, restored.extended) == second
    assert records(tmp_path / "new") == records(tmp_path / "first")
    assert [game.winners for game in History(tmp_path / "new").games()] == [["Di"], ["Bo"], ["Flo"]]


def test_copies_that_have_parted_ways_are_both_kept_once(tmp_path, two_backups):
    restore(data := tmp_path / "new", two_backups[0])
    with Store(data) as store:
        store.save(played(store.latest(), "pass"))
    assert "1 game went differently here and in the backup" in str(restore(data, two_backups[1]))
    assert restore(data, two_backups[1]).added == 0
    assert sorted(game.over for game in History(data).games(player="Ann")) == [False, True]
    back_up(data, tmp_path / "both")
    assert restore(tmp_path / "third", tmp_path / "both").added == 4


def test_a_move_that_crosses_with_a_restore_loses_neither(tmp_path, two_backups):
    restore(data := tmp_path / "new", two_backups[0])
    with Store(data) as store:
        store.save(journal := store.latest())
        restore(data, two_backups[1])
        store.save(played(journal, "pass"))
    assert sorted(game.over for game in History(data).games(player="Ann")) == [False, True]


def test_a_deleted_player_stays_deleted_in_a_game_that_a_restore_extends(tmp_path, two_backups):
    restore(data := tmp_path / "new", two_backups[0])
    delete_player(data, "Ann")
    assert restore(data, two_backups[1]).extended == 1
    assert History(data).games()[1].scores == {"Bo": 800, "Former player 1": 0}


def test_a_backup_with_a_damaged_end_gives_up_what_can_be_read(tmp_path):
    games = six_long_games(tmp_path / "data")
    back_up(tmp_path / "data", backup := tmp_path / "backup")
    DAMAGE["12 KB cut off"](backup)
    restored = restore(tmp_path / "new", backup)
    assert (restored.added + restored.damaged, "The backup is damaged" in str(restored)) == (6, True)
    assert records(tmp_path / "new") == games[-restored.added :] != games


def test_a_backup_of_a_damaged_store_is_whole(tmp_path):
    games = six_long_games(tmp_path / "data")
    DAMAGE["cut in half"](tmp_path / "data" / database.FILE)
    back_up(tmp_path / "data", tmp_path / "backup")
    restore(tmp_path / "new", tmp_path / "backup")
    assert records(tmp_path / "new") == games


def test_a_full_destination_is_named_and_no_half_backup_is_left(tmp_path, history, monkeypatch):
    six_long_games(tmp_path)
    (stick := tmp_path / "stick").mkdir()
    monkeypatch.setattr(shutil, "disk_usage", lambda path: shutil._ntuple_diskusage(1, 1, 0))
    limit, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10 * PAGE, limit[1]))
    try:
        with pytest.raises(StoreError, match=f"cannot write {stick}/backup: the disk is full"):
            back_up(tmp_path, stick / "backup")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limit)
        signal.signal(signal.SIGXFSZ, handler)
    assert not list(stick.iterdir())


def test_a_score_past_64_bits_is_kept_exactly(tmp_path, history):
    rules = {"triple": 1, "five_kind": 10**9, "triple_ones": 10**9, "roll_off": False}
    huge = played(Journal(new_game("bones", "Ann, Bo", **rules)), *["throw 1 1 1 1 1"] * 10, "bank")
    with Store(tmp_path) as store:
        store.save(huge)
        store.save(bones("Ann, Cy", *WIN))
        assert (store.warning, store.damage) == ("", "")
    score = huge.game.scores["Ann"]
    assert score > 2**63
    assert [game["scores"]["Ann"] for game in history("--json")] == [0, score]
    assert history("players", "--json")[0]["best_turn"] == score
    assert f",{score}," in history("csv")


def test_a_game_that_cannot_be_written_is_not_damage_and_holds_up_no_other(tmp_path, monkeypatch):
    with Store(tmp_path) as store:
        with monkeypatch.context() as patch:
            patch.setattr(summary, "_stored", lambda _: 2**64)
            store.save(bones("Ann, Bo", *WIN))
        assert store.warning.startswith("Not saving this game")
        store.save(after := bones("Cy, Di", *WIN))
        assert (store.warning, store.damage, records(tmp_path)) == ("", "", [after.record()])


def test_a_new_set_of_dice_outlives_a_rescue(tmp_path):
    save(tmp_path, bones("Ann, Bo", *WIN))
    reset_dice(tmp_path, "pips")
    DAMAGE["emptied"](tmp_path / database.FILE)
    save(tmp_path)
    assert (History(tmp_path).count(), History(tmp_path).fairness("pips").dice) == (1, 0)


def test_a_player_who_left_is_in_the_finished_game_and_the_csv(tmp_path, history):
    start = Journal(new_game("bones", "Cy, Ann, Bo", roll_off=False, target=800, on_board=0))
    save(tmp_path, played(start, "throw 5 5 5 2 3", "bank", "leave Cy", *WIN))
    (game,) = history("--json")
    assert (game["scores"], game["left"]) == ({"Bo": 800, "Ann": 0}, {"Cy": 500})
    assert "Cy 500 (left)" in history()
    rows = {row["player"]: row for row in csv.DictReader(io.StringIO(history("csv")))}
    assert [rows["Cy"][column] for column in ("score", "won", "turns", "left")] == ["500", "0", "1", "1"]


def test_questions_name_what_they_delete(tmp_path, history):
    with Store(tmp_path, now=lambda: 1_700_000_000) as store:
        store.save(bones("Ann, Bo", *WIN))
        store.save(bones("Ann, Cy", *WIN))
    started = History(tmp_path).games()[0].started
    assert f"the Bones of {started} with Bo and Ann" in history("delete", 1, status=2)
    assert f"all 2 of their games ({started[:10]})" in history("delete", "--player", "ann", status=2)
