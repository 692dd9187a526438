import csv
import io
import sqlite3
from contextlib import closing

import pytest

from dicetray_core.games.journal import Journal, Source
from dicetray_core.history import History, Restored, reset_dice, restore
from dicetray_core.store import Store, database
from dicetray_scorer import new_game, replay
from tests.firmware.history.games import SAMPLES, WIN, bones, played, save


def counts(folder):
    return [face.count for face in History(folder).fairness("pips").faces]


def test_games_and_players(tmp_path, history):
    teams = bones({"Red": ["ann", "Cy"], "Blue": ["Di"]}, "throw 1 2 3 4 5", "bank")
    save(tmp_path, bones("Ann, Bo", *WIN), teams, bones("Cy, Ed", "throw 1 2 2 3 3"), bones())
    assert [(game["id"], game["winners"], game["scores"]) for game in history("--json")] == [
        (3, [], {}),
        (2, ["Red"], {"Red": 1000, "Blue": 0}),
        (1, ["Bo"], {"Bo": 800, "Ann": 0}),
    ]
    assert [game["id"] for game in history("--player", "ANN", "--json")] == [2, 1]
    assert "Red 1000, Blue 0" in history()
    ann = history("players", "--json")[0]
    assert ann == {
        "player": "Ann",
        "game": "bones",
        "games": 2,
        "wins": 1,
        "turns": 2,
        "bust_rate": 0.5,
        "best_turn": 1000,
        "title": "Bones",
    }


def test_an_empty_folder_is_left_empty(tmp_path, history):
    assert history() == history("players") == "No games yet.\n"
    assert "Too few throws" in history("dice")
    assert not list(tmp_path.iterdir())


def test_each_real_die_counts_once(tmp_path):
    journal = bones("Ann, Bo", "throw 1 1 5 2 3", "keep 1 1", "throw 6 6 5", "pass")
    played(journal, "throw 2 2 3 4 6", source=Source.VIRTUAL)
    played(journal, "throw 2 2 3 4 6", source=Source.TYPED)
    with Store(tmp_path) as store:
        store.save(played(journal, "throw 4 4 4 4 4"))
        assert counts(tmp_path) == [2, 1, 1, 5, 2, 2]
        journal.undo()
        store.save(journal)
        assert counts(tmp_path) == [2, 1, 1, 0, 2, 2]
        reset_dice(tmp_path, "pips")
        store.save(played(journal, "throw 3 3 2 2 6"))
        assert counts(tmp_path) == [0, 2, 2, 0, 0, 1]


def test_bones_are_held_to_the_chances_in_the_settings(tmp_path, history):
    game = new_game("astragali", "Ann", rounds=100, chances="25,25,25,25")
    save(tmp_path, played(Journal(game), *["throw convex flat concave sinuous"] * 90))
    assert history("dice", "astragali", "--json")[0]["verdict"] == "as assumed"
    assert "convex comes up too often" in history("dice", "astragali", "--set", "chances=10,40,40,10")
    assert history("dice", "astragali", "--reset", "--yes", "--json")[0]["dice"] == 0


def test_an_exported_record_replays(tmp_path, history):
    save(tmp_path, journal := bones("Zoë, Bo", *WIN))
    assert replay(history("export", 1)) == journal.game


def test_no_name_becomes_a_formula(tmp_path, history):
    names = ["=1+1", "@cmd", "-2", "+x", 'a;=b"']
    save(tmp_path, bones(names, *WIN))
    rows = csv.DictReader(io.StringIO(history("csv").removeprefix("\ufeff")))
    assert {row["player"] for row in rows} == {"'=1+1", "'@cmd", "'-2", "'+x", "a;'=b\""}


def test_a_backup_adds_its_games_once_and_leaves_the_table_alone(tmp_path, history):
    save(tmp_path, bones("Ann, Bo", *WIN), bones("Cy, Di", *WIN))
    history("backup", backup := tmp_path / "copy")
    assert "exists already" in history("backup", backup, status=2)
    with Store(other := tmp_path / "other") as store:
        store.save(journal := bones("Ed", "throw 1 2 2 3 3"))
        assert "Restored 2 games; 0 already" in history("restore", backup, data=other)
        assert "Restored 0 games; 2 already" in history("restore", backup, data=other)
        store.save(played(journal, "pass"))
        assert store.latest().game == journal.game
    assert [game["players"] for game in history("--json", data=other)] == [
        ["Ed"],
        ["Di", "Cy"],
        ["Bo", "Ann"],
    ]
    assert counts(other)[5] == counts(tmp_path)[5] == 8


def test_bad_backups(tmp_path, history):
    save(tmp_path, bones("Ann, Bo", *WIN), bones("Cy, Di", *WIN))
    history("backup", backup := tmp_path / "copy")
    with closing(sqlite3.connect(":memory:")) as other:
        other.executescript(
            "CREATE TABLE notes (text); INSERT INTO notes VALUES ('milk'); PRAGMA user_version = 1"
        )
        foreign = other.serialize()
    for content in (b"", b"game bones", backup.read_bytes()[:5000], foreign):
        (bad := tmp_path / "bad").write_bytes(content)
        assert "not a dicetray backup" in history("restore", bad, status=2)
    with closing(sqlite3.connect(backup)) as copy, copy:
        copy.execute("UPDATE moves SET line = 'throw 7' WHERE game_id = 2")
    assert "Restored 1 game; 0 already here, and 1 could not" in history(
        "restore", backup, data=tmp_path / "new"
    )


def test_deleting_a_player_leaves_no_trace_and_keeps_the_others_games(tmp_path, history):
    joined = bones("Cy, Di", "join Marguerite", "leave marguerite", *WIN)
    save(tmp_path, bones("Marguerite, Bo", *WIN), bones("MARGUERITE", *WIN), joined)
    assert "--yes" in history("delete", "--player", "marguerite", status=2)
    assert "from 3 games" in history("delete", "--player", "marguerite", "--yes")
    assert not any(b"arguerite" in file.read_bytes().lower() for file in tmp_path.rglob("*.*"))
    assert [each["player"] for each in history("players", "--json")] == ["Bo", "Di", "Cy"]
    assert replay(history("export", 1)).scores == {"Former player 1": 0, "Bo": 800}


def test_deleting_also_clears_the_copies_that_a_power_cut_left_unfinished(tmp_path, history):
    save(tmp_path, bones("Marguerite, Bo", *WIN), bones("Cy, Di", *WIN))
    for left in (".games.sqlite.new", "backups/.games-2.sqlite.new"):
        (tmp_path / left).write_bytes((tmp_path / database.FILE).read_bytes())
    history("delete", 1, "--yes")
    assert not any(b"Marguerite" in file.read_bytes() for file in tmp_path.rglob("*.*"))


def test_deleting_beside_a_playing_tray(tmp_path, history):
    with Store(tmp_path) as store:
        store.save(before := bones("Ann, Bo", "pass"))
        store.save(bones("Cy, Di", "pass"))
        assert "on the table" in history("delete", 2, "--yes", status=2)
        assert "at the table" in history("delete", "--player", "Cy", "--yes", status=2)
        history("delete", 1, "--yes")
        assert [game["id"] for game in history("--json")] == [2]
        assert (store.current(before), store.damage, store.warning) == (None, "", "")


@pytest.mark.parametrize(
    "words",
    [
        ("export", 9),
        ("export", 10**30),
        ("delete",),
        ("--player", "Nobody"),
        ("dice", "--reset"),
        ("restore", "none"),
    ],
)
def test_faults_get_one_line(tmp_path, history, words):
    save(tmp_path, bones("Ann, Bo", *WIN))
    history(*words, status=2)


def test_a_damaged_file_is_told_of_and_left(tmp_path, history):
    (tmp_path / database.FILE).write_bytes(b"junk" * 500)
    assert "cannot use" in history(status=2)
    assert (tmp_path / database.FILE).read_bytes() == b"junk" * 500


def test_the_first_format_of_backup_restores_and_gives_the_same_results(tmp_path):
    def results(text):
        columns = ("game", "player", "team", "score", "won", "turns", "busts", "best_turn")
        heading, *rows = csv.reader(io.StringIO(text))
        return heading[:10], [[row[heading.index(column)] for column in columns] for row in rows]

    done = []
    assert restore(tmp_path, SAMPLES / "backup-1.sqlite", done.append) == Restored(7, 0, 0)
    assert done == [games / 7 for games in range(1, 8)]
    assert results(History(tmp_path).results_csv()) == results((SAMPLES / "results.csv").read_text("utf-8"))


@pytest.mark.parametrize(
    "damage", ["setup = setup || 'pass'", "played = 99", "played_at = 'soon'", "counted_from = 0.5"]
)
def test_a_game_whose_row_is_damaged_is_left_out(tmp_path, history, damage):
    save(tmp_path, bones("Ann, Bo", *WIN))
    history("backup", backup := tmp_path / "copy")
    with closing(sqlite3.connect(backup)) as copy, copy:
        copy.execute(f"UPDATE games SET {damage}")
    restored = restore(tmp_path / "new", backup)
    assert (restored.added, restored.present, restored.damaged) == (0, 0, 1)


def test_a_backup_whose_schema_is_no_longer_text_is_called_damaged(tmp_path):
    spoilt = (
        (SAMPLES / "backup-1.sqlite").read_bytes().replace(b"CREATE TABLE moves", b"CREATE \xffABLE moves")
    )
    (tmp_path / "spoilt").write_bytes(spoilt)
    restored = restore(tmp_path, tmp_path / "spoilt")
    assert (restored.damaged, "The backup is damaged" in str(restored)) == (7, True)
