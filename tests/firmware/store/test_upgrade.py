import shutil
import sqlite3
from contextlib import closing

import pytest

from dicetray_core.history import History, restore
from dicetray_core.store import Store, database, rows
from soak.trials.old_store import SAMPLE, digest, multiplied
from tests.firmware.history.games import WIN, bones, save


def version(folder):
    with closing(sqlite3.connect(folder / database.FILE)) as saved:
        return saved.execute("PRAGMA user_version").fetchone()[0]


@pytest.fixture
def old(tmp_path):
    """A store of format 1 as it was, and a copy in `data`."""
    shutil.copytree(multiplied(SAMPLE, tmp_path / "old", 20), tmp_path / "data")
    return tmp_path / "old" / database.FILE


def test_an_upgrade_keeps_every_row_and_one_that_is_cut_short_changes_nothing(tmp_path, old, monkeypatch):
    def cut_short(saved, game_id):
        if game_id > 10:
            raise KeyboardInterrupt
        return 0

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(rows, "stored_sum", cut_short)
        database.open_for_writing(tmp_path / "data" / database.FILE)
    assert version(tmp_path / "data") == 1
    with Store(tmp_path / "data") as store:
        assert not store.damage
    assert (version(tmp_path / "data"), digest(tmp_path / "data" / database.FILE)) == (2, digest(old))


def test_the_history_leaves_the_store_of_an_older_tray_that_is_playing_as_it_is(tmp_path, old):
    from filelock import FileLock

    with FileLock(tmp_path / "data" / database.LOCK):
        assert (History(tmp_path / "data").count(), version(tmp_path / "data")) == (20, 1)


def test_an_old_backup_knows_its_games_in_an_upgraded_store(tmp_path, old):
    restored = restore(tmp_path / "data", old)
    assert (restored.added, restored.present) == (0, 20)


def test_an_old_store_with_a_spoilt_version_is_rescued_as_it_is_upgraded(tmp_path, old):
    with (tmp_path / "data" / database.FILE).open("r+b") as file:
        file.seek(60)
        file.write(b"\x55" * 4)
    with Store(tmp_path / "data") as store:
        assert "20 rescued" in store.damage
    assert History(tmp_path / "data").results_csv() == History(old.parent).results_csv()


def test_an_upgrade_finds_the_players_who_left(tmp_path):
    save(tmp_path / "new", bones("Cy, Ann, Bo", "pass", "leave Cy", *WIN))
    with closing(sqlite3.connect(shutil.copy(SAMPLE, tmp_path / database.FILE))) as old:
        old.execute("ATTACH ? AS new", [str(tmp_path / "new" / database.FILE)])
        old.executescript(
            "PRAGMA foreign_keys = ON; DELETE FROM main.games;"
            f"INSERT INTO main.games SELECT {', '.join(rows.Header._fields[:9])} FROM new.games;"
            "INSERT INTO main.moves SELECT * FROM new.moves; INSERT INTO main.turns SELECT * FROM new.turns;"
            "INSERT INTO main.faces SELECT * FROM new.faces; INSERT INTO main.results"
            " SELECT game_id, player, team, score, won FROM new.results WHERE NOT gone"
        )
    before = digest(tmp_path / database.FILE)
    assert (History(tmp_path).games()[0].left, digest(tmp_path / database.FILE)) == ({"Cy": 0}, before)
